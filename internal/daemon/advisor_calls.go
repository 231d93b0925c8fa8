package daemon

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"outcry/internal/account"
	"outcry/internal/config"
	"outcry/internal/control"
	"outcry/internal/dialog"
	"outcry/internal/dialog/advice"
	"outcry/internal/dive"
	"outcry/internal/market"
	"outcry/internal/store"
	"outcry/internal/trading/desk"
	"outcry/internal/voice/intent"
)

const callAdvice = "advice"

// Advice is what a command asks of the advisor.
type Advice struct {
	// Intent is Dive, Verdict, ReviewPortfolio or DraftThesis.
	Intent intent.Intent `json:"intent"`
	Symbol string        `json:"symbol"`
	Afresh bool          `json:"afresh"`
	Prose  string        `json:"prose"`
}

// diveResult adds what became of a dive's order.
type diveResult struct {
	dive.Result
	StagedID string `json:"staged_id,omitempty"`
}

// Advise asks the running daemon, which stages a dive's TRADE and keeps a
// verdict for "do that". With none running it reads the account and sends nothing.
func Advise(ctx context.Context, home config.Home, settings *config.Settings, asked Advice, progress control.Progress) (Result, error) {
	if answer, err := control.Call[Result](ctx, home.Socket(), callAdvice, asked, progress); !errors.Is(err, control.ErrNotRunning) {
		return answer, err
	}
	d := newDaemon(ctx, Options{Home: home, Settings: settings})
	defer d.release()
	defer context.AfterFunc(ctx, d.stop)()
	if err := d.openView(ctx); err != nil {
		return Result{}, err
	}
	return d.adviseAlone(ctx, asked, progress)
}

// openView takes the lock only on practice, whose market is a file. On any
// other account `outcry halt` and `flatten` must not wait for a dive.
func (d *Daemon) openView(ctx context.Context) (err error) {
	if d.Account, err = account.Choose(d.Home, d.Settings); err != nil {
		return err
	}
	if d.Account.Kind == market.Practice {
		unlock, err := d.Account.Lock(d.Home)
		if err != nil {
			return err
		}
		d.onClose(unlock)
	}
	if err := d.connect(); err != nil {
		return err
	}
	options, err := d.deskOptions()
	if err != nil {
		return err
	}
	view, err := desk.OpenView(ctx, options)
	d.Advisor = d.newAdvisor(view, d.startModels(false))
	return err
}

func (d *Daemon) adviseAlone(ctx context.Context, asked Advice, progress control.Progress) (Result, error) {
	var answer fmt.Stringer
	var err error
	switch trace := store.NewTrace(); asked.Intent {
	case intent.Dive:
		found, err := d.Advisor.Dive(ctx, dive.Question{Symbol: asked.Symbol, Afresh: asked.Afresh, Trace: trace}, progress)
		if err != nil {
			return Result{}, err
		}
		if found.Request != nil {
			return result(found.String()+"\nNothing is staged, since the daemon is not running.", found)
		}
		answer = found
	case intent.Verdict:
		answer, err = d.Advisor.Verdict(ctx, trace, asked.Symbol)
	case intent.ReviewPortfolio:
		answer, err = d.Advisor.Review(ctx, trace)
	default:
		answer, err = d.Advisor.DraftThesis(ctx, trace, dive.Draft{Symbol: asked.Symbol, Prose: asked.Prose})
	}
	if err != nil {
		return Result{}, err
	}
	return result(answer.String(), answer)
}

func (d *Daemon) serveAdvice() {
	turns := map[intent.Intent]string{intent.Dive: "deep dive", intent.Verdict: "the verdict on", intent.ReviewPortfolio: "review my portfolio"}
	control.Handle(&d.Control, callAdvice, func(ctx context.Context, asked Advice, progress control.Progress) (Result, error) {
		words, isTurn := turns[asked.Intent]
		if !isTurn {
			return d.adviseAlone(ctx, asked, progress)
		}
		command := intent.Command{Intent: asked.Intent, Slots: intent.Slots{Symbol: asked.Symbol}}
		if asked.Afresh {
			command.Topic = advice.Afresh
		}
		exchange, err := d.Dialog.Type(ctx, dialog.Input{Text: words + " " + asked.Symbol, Command: &command, Wait: true, Progress: progress})
		if err != nil {
			return Result{}, err
		}
		if found, isDive := exchange.Data.(dive.Result); isDive {
			return result(exchange.Text, diveResult{found, exchange.StagedID})
		}
		if exchange.Data == nil {
			return Result{}, errors.New(strings.TrimSuffix(exchange.Text, "."))
		}
		return result(exchange.Text, exchange.Data)
	})
}

package dive

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"outcry/internal/market"
	"outcry/internal/store"
	"outcry/internal/trading/desk"
	"outcry/internal/trading/ladder"
	"outcry/internal/trading/strategy"
)

// Verdict runs the ladder on one thesis. It asks no model.
func (a *Advisor) Verdict(ctx context.Context, trace, symbol string) (ladder.Decision, error) {
	rungs, err := a.Theses.ladder()
	if err != nil {
		return ladder.Decision{}, err
	}
	thesis, err := a.Theses.read(symbol)
	if err != nil {
		return ladder.Decision{}, err
	}
	return a.climb(ctx, trace, rungs, thesis)
}

func (a *Advisor) climb(ctx context.Context, trace string, rungs ladder.Ladder, thesis ladder.Thesis) (ladder.Decision, error) {
	account := a.Desk.Snapshot()
	switch {
	case thesis.Example && account.Account == market.Live:
		return ladder.Decision{}, fmt.Errorf(`the thesis on %s is the example; write your own there, and delete "example: true"`, thesis.Symbol)
	case !account.Reconciled:
		return ladder.Decision{}, errors.New("there is no verdict until the account has been read")
	}
	past, err := a.history(thesis.Symbol)
	if err != nil {
		return ladder.Decision{}, err
	}
	now := ladder.Market{Price: past.price, Bars: past.bars, Equity: account.Equity}
	for _, holding := range account.Holdings {
		if holding.Symbol == thesis.Symbol {
			now.Holding = holding
		}
	}
	decision, err := rungs.Decide(thesis, now)
	if err == nil {
		a.Record(ctx, trace, KindVerdict, decision.Spoken(), decision)
	}
	return decision, err
}

// Record adds to the trail what the user is told in any case: a journal that fails must not withhold a SELL.
func (a *Advisor) Record(ctx context.Context, trace, kind, summary string, detail any) {
	_ = a.Journal.record(ctx, store.Entry{Trace: trace, Kind: kind, Summary: summary, Detail: detail}, nil)
}

// Action is what acting on a verdict would do, or nil. A buy is an investment
// with no stop: the ladder, not a price, says when it ends.
func Action(decision ladder.Decision) desk.Action {
	switch {
	case !decision.Shares.IsPositive():
		return nil
	case decision.Verdict == ladder.Buy:
		return Opening(strategy.Request{Shape: strategy.Stock, Side: market.Buy, Symbol: decision.Symbol, Quantity: decision.Shares, NoStop: true})
	}
	return desk.Close{Selector: desk.Selector{Symbol: decision.Symbol, Shape: strategy.Stock}, Quantity: decision.Shares}
}

// Review is the ladder's verdict on every thesis.
type Review struct {
	// Verdicts has the most urgent first.
	Verdicts []ladder.Decision `json:"verdicts"`
	Failures []Failure         `json:"failures"`
	// Uncovered is the stocks held without a thesis.
	Uncovered []string `json:"without_thesis"`
}

// Failure is a thesis that gave no verdict.
type Failure struct {
	Symbol string `json:"symbol"`
	Cause  string `json:"cause"`
}

const reviewsAtOnce = 4

// Review runs the ladder on every thesis. One that fails does not hide the others.
func (a *Advisor) Review(ctx context.Context, trace string) (Review, error) {
	review := Review{Verdicts: []ladder.Decision{}, Failures: []Failure{}, Uncovered: []string{}}
	rungs, err := a.Theses.ladder()
	if err != nil {
		return review, err
	}
	files, err := a.Theses.files()
	if err != nil {
		return review, err
	}
	account := a.Desk.Snapshot()
	symbols := slices.Sorted(maps.Keys(files))
	decisions, failures := make([]ladder.Decision, len(symbols)), make([]error, len(symbols))
	var climbing errgroup.Group
	climbing.SetLimit(reviewsAtOnce)
	for i, symbol := range symbols {
		climbing.Go(func() error {
			thesis, err := readSole(symbol, files[symbol])
			// The example is for learning on, and has no place beside the user's own.
			if err == nil && (!thesis.Example || len(symbols) == 1 && account.Account != market.Live) {
				decisions[i], err = a.climb(ctx, trace, rungs, thesis)
			}
			failures[i] = err
			return nil
		})
	}
	_ = climbing.Wait()
	var covered []string
	for i, symbol := range symbols {
		switch {
		case failures[i] != nil:
			review.Failures = append(review.Failures, Failure{Symbol: symbol, Cause: failures[i].Error()})
		case decisions[i].Verdict != "":
			review.Verdicts = append(review.Verdicts, decisions[i])
		default:
			continue
		}
		covered = append(covered, symbol)
	}
	for _, holding := range account.Holdings {
		if !market.IsOption(holding.Symbol) && !slices.Contains(covered, holding.Symbol) {
			review.Uncovered = append(review.Uncovered, holding.Symbol)
		}
	}
	urgency := []ladder.Verdict{ladder.Sell, ladder.Trim, ladder.Buy, ladder.Hold}
	slices.SortStableFunc(review.Verdicts, func(a, b ladder.Decision) int {
		return slices.Index(urgency, a.Verdict) - slices.Index(urgency, b.Verdict)
	})
	return review, nil
}

// String has a line for each thesis.
func (r Review) String() string {
	var lines []string
	for _, decision := range r.Verdicts {
		lines = append(lines, fmt.Sprintf("%-5s %s", decision.Verdict, decision.Spoken()))
	}
	for _, failure := range r.Failures {
		lines = append(lines, fmt.Sprintf("ERROR %s: %s.", failure.Symbol, failure.Cause))
	}
	return strings.Join(append(lines, r.gaps()...), "\n")
}

// Spoken leaves out the reasons for holding.
func (r Review) Spoken() string {
	var sentences, held, failed []string
	for _, decision := range r.Verdicts {
		if decision.Verdict == ladder.Hold {
			held = append(held, decision.Symbol)
		} else {
			sentences = append(sentences, decision.Spoken())
		}
	}
	for _, failure := range r.Failures {
		failed = append(failed, failure.Symbol)
	}
	return strings.Join(slices.Concat(sentences, naming("Hold", held), naming("There is no verdict on", failed), r.gaps()), " ")
}

func (r Review) gaps() []string {
	if len(r.Verdicts)+len(r.Failures) == 0 {
		return []string{"There are no theses yet. Write one in the theses folder of your notes."}
	}
	return naming("You have no thesis on", r.Uncovered)
}

func naming(lead string, symbols []string) []string {
	if len(symbols) == 0 {
		return nil
	}
	return []string{lead + " " + strings.Join(symbols, ", ") + "."}
}

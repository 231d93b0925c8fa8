// Package dive puts the advisor to work on an account: it gathers evidence,
// has the desk price candidates, convenes the committee, runs the ladder, and
// records it all. It previews orders and has no way to stage or send one.
package dive

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"outcry/internal/advisor/committee"
	"outcry/internal/advisor/llm"
	"outcry/internal/advisor/recall"
	"outcry/internal/market"
	"outcry/internal/market/feed"
	"outcry/internal/store"
	"outcry/internal/trading/desk"
)

// Desk is as much of the desk as advice needs.
type Desk interface {
	Snapshot() *desk.Snapshot
	Preview(order desk.Order) (desk.Ticket, error)
}

// Advisor is safe for concurrent use once its fields are set.
type Advisor struct {
	Desk     Desk
	Feed     *feed.Feed
	Journal  Journal
	Theses   Theses
	Earnings func(symbol string, from market.Date) market.Date
	// Now is the market's time.
	Now func() time.Time
	// Models waits for the model server, or says why there is none.
	Models func() (*llm.Client, error)
	// Recorded stands in for the evidence on its symbol, so that an eval can replay a case.
	Recorded *committee.Evidence

	indexing sync.Once
	index    *recall.Index
	// running holds the dives under way, by trace.
	running sync.Map
}

// Notes is the search over the user's notes.
func (a *Advisor) Notes() (*recall.Index, error) {
	models, err := a.Models()
	if err != nil {
		return nil, err
	}
	a.indexing.Do(func() { a.index = recall.New(a.Theses.Notes, models, a.Journal) })
	return a.index, nil
}

// Question asks for a dive.
type Question struct {
	Symbol string `json:"symbol"`
	// Afresh convenes the committee even if it has already ruled on the same evidence.
	Afresh bool   `json:"afresh,omitempty"`
	Trace  string `json:"-"`
	// Robo marks the robo trader's dives, which give way to all that the user asks for.
	Robo bool `json:"-"`
	// Routine marks a check that is journalled only if the committee had to sit.
	Routine bool `json:"-"`
}

// Dive returns the committee's verdict on a stock, as the rules gate leaves it.
func (a *Advisor) Dive(ctx context.Context, question Question, progress func(step string)) (Result, error) {
	models, err := a.Models()
	if err != nil {
		return Result{}, err
	}
	if !question.Robo {
		var done func()
		ctx, done = models.Ahead(ctx, llm.Requested)
		defer done()
	}
	began := time.Now()
	result := Result{At: a.Now(), Trace: question.Trace, Symbol: question.Symbol, Robo: question.Robo}
	if result.Trace == "" {
		result.Trace = store.NewTrace()
	}
	key, calls, err := a.deliberate(ctx, models, question, &result, progress)
	if err != nil {
		failure := store.Entry{Trace: result.Trace, Kind: KindDive, Summary: fmt.Sprintf("The dive on %s failed: %v.", result.Symbol, err)}
		_ = a.Journal.record(ctx, failure, calls) // the first cause is the one to report
		return Result{}, err
	}
	a.rule(&result)
	if question.Routine && len(calls) == 0 {
		return result, nil
	}
	result.Calls, result.Seconds = len(calls), float64(time.Since(began).Milliseconds())/1000
	for _, call := range calls {
		result.PromptTokens += call.PromptTokens
		result.GeneratedTokens += call.GeneratedTokens
	}
	if err := a.Journal.recordDive(ctx, &result, key, calls); err != nil {
		return Result{}, err
	}
	return result, nil
}

// deliberate fills in the evidence and the committee's verdict. The key is
// empty unless the verdict is new and was reached with nothing missing.
func (a *Advisor) deliberate(ctx context.Context, models *llm.Client, question Question, result *Result, progress func(string)) (key string, calls []llm.Call, err error) {
	var digests []string
	for _, role := range []llm.Role{llm.Fast, llm.Smart} {
		model, err := models.Installed(ctx, role)
		if err != nil {
			return "", nil, err
		}
		digests = append(digests, model.Digest)
	}
	progress("Gathering the evidence on " + question.Symbol + ".")
	if a.Recorded != nil && a.Recorded.Symbol == question.Symbol {
		result.Evidence = *a.Recorded
	} else if result.Evidence, result.Warnings, err = a.gather(ctx, question.Symbol); err != nil {
		return "", nil, err
	}
	key = committee.Key(result.Evidence, menu(), digests...)
	if !question.Afresh {
		earlier, err := a.Journal.recorded(ctx, key)
		if !errors.Is(err, ErrNoDive) {
			result.Committee, result.DecidedAt = earlier.Committee, earlier.At
			return "", nil, err
		}
	}
	partial := *result
	defer a.running.Delete(result.Trace)
	result.Committee, calls, err = committee.Convene(ctx, models, committee.Matter{
		Evidence: result.Evidence, Menu: menu(),
		Price: func(candidate committee.Candidate) committee.Candidate { return a.price(question.Symbol, candidate) },
		Heard: func(opinion committee.Opinion) {
			partial.Committee.Opinions = append(partial.Committee.Opinions, opinion)
			a.running.Store(partial.Trace, partial)
			progress(step(opinion))
		},
	})
	if !result.Committee.Whole() {
		key = ""
	}
	return key, calls, err
}

// Running is the dives under way, with the opinions heard so far.
func (a *Advisor) Running() (dives []Result) {
	for _, value := range a.running.Range {
		if partial, ok := value.(Result); ok {
			dives = append(dives, partial)
		}
	}
	slices.SortFunc(dives, func(a, b Result) int { return a.At.Compare(b.At) })
	return dives
}

// LastLook is when the robo trader last weighed a name or left it, or zero.
func (a *Advisor) LastLook(ctx context.Context, symbol string) (time.Time, error) {
	dive, err := a.Journal.lastOfRobo(ctx, symbol)
	if err != nil && !errors.Is(err, ErrNoDive) {
		return time.Time{}, err
	}
	last := dive.At
	trades, err := desk.ClosedTrades(ctx, a.Journal.DB, symbol, tradesRecalled)
	for _, trade := range trades {
		if trade.Owner == desk.Robo && trade.ClosedAt.After(last) {
			last = trade.ClosedAt
		}
	}
	return last, err
}

// rule gives the gate the last word, at this moment's prices.
func (a *Advisor) rule(result *Result) {
	ruling, _ := result.Committee.Opinion(committee.Judge)
	result.Verdict, result.Thesis, result.Structure = Pass, ruling.Spoken, result.Committee.Choice
	if result.Structure == "" {
		return
	}
	chosen := a.price(result.Symbol, committee.Candidate{Name: result.Structure})
	if result.Terms, result.Veto = chosen.Terms, chosen.Refusal; result.Veto == "" {
		result.Verdict, result.Request = Trade, new(requestFor(result.Symbol, result.Structure))
	}
}

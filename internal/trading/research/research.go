package research

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	"outcry/internal/trading/backtest"
	"outcry/internal/trading/backtest/optimizer"
	"outcry/internal/trading/backtest/stats"
	"outcry/internal/trading/strategy"
)

// Verdict is how a piece of research ended.
type Verdict string

// The verdicts.
const (
	// NoEdge leaves the lock-box sealed, since nothing was worth spending it on.
	NoEdge      Verdict = "no_edge"
	Unvalidated Verdict = "unvalidated"
	Discarded   Verdict = "discarded"
	Confirmed   Verdict = "confirmed"
)

// The lock-box agrees when the leader makes money in it, on some trades, with
// timing that chance would match one time in twenty.
const (
	falseAlarmRate  = 0.05
	FewestBoxTrades = 5
)

// Project is one piece of research.
type Project struct {
	// Setup has no history; Instruments are cut to make one.
	Setup       backtest.Setup
	Instruments []backtest.Instrument
	Note        *strategy.Rules
	Settings    Settings
	Proposer    Proposer
	DB          *sql.DB
	Cores       int
	Progress    func(step string)
}

// Outcome is what a project found.
type Outcome struct {
	Verdict Verdict `json:"verdict"`
	Rounds  []Round `json:"rounds"`
	// Test is the leader's one backtest in the lock-box, where it needed a timing t of NeededT.
	Test    *backtest.Summary `json:"lock_box_test,omitempty"`
	NeededT float64           `json:"needed_t,omitempty"`
	// Change is lines for the strategy note. Only a confirmed result has them.
	Change string `json:"proposed_change,omitempty"`

	Searched *backtest.History   `json:"-"`
	Found    *optimizer.Findings `json:"-"`
	Box      *LockBox            `json:"-"`
}

// Run cuts the lock-box, searches the rest, and tests the one best result.
func (p Project) Run(ctx context.Context) (*Outcome, error) {
	allowed, err := p.Settings.Allowed.For(p.Setup.Style)
	if err != nil {
		return nil, err
	}
	outcome := &Outcome{}
	if outcome.Searched, outcome.Box, err = Cut(ctx, p.DB, p.Instruments, p.Settings); err != nil {
		return nil, err
	}
	search := loop{setup: p.Setup, note: p.Note, proposer: p.Proposer, progress: p.Progress, brief: Brief{
		Rounds: p.Settings.Rounds, Style: p.Setup.Style.Words(), Interval: outcome.Searched.Interval(), Allowed: allowed,
	}}
	search.setup.History = outcome.Searched
	if search.study, err = optimizer.NewStudy(search.setup, p.Note, p.Cores); err != nil {
		return nil, err
	}
	if outcome.Found, err = search.run(ctx); err != nil {
		return nil, err
	}
	outcome.Rounds = search.brief.Earlier
	switch {
	case outcome.Box.State == Spent:
		outcome.Verdict = Unvalidated
	case len(outcome.Found.Objections) > 0:
		outcome.Verdict = NoEdge
	default:
		p.Progress("testing the lock-box")
		err = p.test(ctx, outcome)
	}
	return outcome, err
}

func (p Project) test(ctx context.Context, outcome *Outcome) error {
	setup, leader := p.Setup, outcome.Found.Leaders[0].Config
	var err error
	if setup.History, err = outcome.Box.open(ctx); errors.Is(err, errSpent) {
		outcome.Verdict = Unvalidated
		return nil
	} else if err != nil {
		return err
	}
	setup.Start = outcome.Box.From
	result, err := backtest.Run(setup, leader.Apply(setup.Strategy(p.Note)))
	if err != nil {
		return fmt.Errorf("the lock-box is spent, but its test failed: %w", err)
	}
	outcome.Test, outcome.NeededT, outcome.Verdict = &result.Summary, stats.CriticalT(len(result.Returns), falseAlarmRate), Discarded
	if result.Trades >= FewestBoxTrades && result.Profit > 0 && result.TimingT >= outcome.NeededT {
		// The change goes to the symbols that it was shown for, and no others.
		outcome.Verdict, outcome.Change = Confirmed, leader.NoteLines(setup.Style.Structure(), setup.History.Symbols()...)
	}
	return nil
}

// Conclusion is the outcome in a few sentences.
func (o *Outcome) Conclusion() string {
	switch o.Verdict {
	case NoEdge:
		return o.Found.Verdict() + " The lock-box stays sealed."
	case Unvalidated:
		found := "The best configuration passes the guards, but no change is proposed."
		if len(o.Found.Objections) > 0 {
			found = o.Found.Verdict()
		}
		return fmt.Sprintf("This research is unvalidated: the bars through %s have been looked at before. %s", o.Box.SeenThrough.Format("January 2, 2006"), found)
	case Discarded:
		return fmt.Sprintf("The lock-box disagrees, so the result is discarded. There it returned %.1f%% on %d trades, with a t-statistic of %.1f after drift.",
			o.Test.Return*100, o.Test.Trades, o.Test.TimingT)
	default:
		return fmt.Sprintf("The result survived the lock-box, on %d trades with a t-statistic of %.1f after drift. The report proposes a change to your strategy note; nothing has been changed.",
			o.Test.Trades, o.Test.TimingT)
	}
}

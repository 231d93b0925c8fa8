// Package report presents a backtest, an optimization or a piece of research
// as speech, text, JSON, CSV and an HTML page, and keeps past ones on disk.
package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"outcry/internal/market"
	"outcry/internal/trading/backtest"
	"outcry/internal/trading/backtest/optimizer"
	"outcry/internal/trading/research"
	"outcry/internal/trading/strategy"
	"outcry/internal/wording"
)

// Kind is the work that was done.
type Kind string

// The kinds, named as their commands are.
const (
	Backtest Kind = "backtest"
	Optimize Kind = "optimize"
	Research Kind = "research"
)

// Noun reads well after "the".
func (k Kind) Noun() string {
	if k == Optimize {
		return "optimization"
	}
	return string(k)
}

// Entry is a report's line in a listing.
type Entry struct {
	ID         string    `json:"id"`
	Kind       Kind      `json:"kind"`
	At         time.Time `json:"at"`
	Symbols    []string  `json:"symbols"`
	Structure  string    `json:"structure"`
	Title      string    `json:"title"`
	Conclusion string    `json:"conclusion"`
	// Page is the path of the saved HTML page.
	Page string `json:"page,omitempty"`
}

// Source is one symbol's bars as loaded.
type Source struct {
	Symbol string      `json:"symbol"`
	Origin string      `json:"origin"`
	Bars   int         `json:"bars"`
	First  market.Date `json:"first"`
	Last   market.Date `json:"last"`
}

// Report is one piece of work. After a search, its Result is the first leader's, outside the lock-box.
type Report struct {
	Entry
	Bars     int         `json:"bars"`
	First    market.Date `json:"first"`
	Last     market.Date `json:"last"`
	Interval string      `json:"interval"`
	Sources  []Source    `json:"sources"`
	// Simulated marks the practice market's made-up bars.
	Simulated bool   `json:"simulated"`
	Rules     string `json:"rules"`

	*backtest.Result
	*optimizer.Findings
	*research.Outcome
	DeflatedSharpe *float64          `json:"deflated_sharpe,omitempty"`
	LockBox        *research.LockBox `json:"lock_box,omitempty"`

	Breaks      []backtest.Break  `json:"breaks"`
	Notes       []string          `json:"notes"`
	Assumptions backtest.Settings `json:"assumptions"`

	style backtest.Style
}

// New starts a report.
func New(kind Kind, at time.Time, setup backtest.Setup, sources []Source) *Report {
	r := &Report{
		Entry:   Entry{Kind: kind, At: at, Structure: setup.Style.Name},
		Sources: sources, Assumptions: setup.Settings, style: setup.Style, First: sources[0].First,
	}
	for _, source := range sources {
		r.Symbols = append(r.Symbols, source.Symbol)
		r.Bars, r.First, r.Last = r.Bars+source.Bars, min(r.First, source.First), max(r.Last, source.Last)
	}
	subject := strings.Join(r.Symbols, ", ")
	if len(r.Symbols) > 3 {
		subject = fmt.Sprintf("%d symbols", len(r.Symbols))
	}
	r.Title = fmt.Sprintf("%s on %s, %s", wording.Capital(kind.Noun()), subject, setup.Style.Words())
	return r
}

// Follows names the rules of a backtest; where symbols differ, the first one's.
func (r *Report) Follows(rules backtest.Strategy) {
	r.Rules = optimizer.Of(rules, r.style).String()
	if slices.ContainsFunc(rules.Rules, func(other strategy.StructureRules) bool { return other != rules.Rules[0] }) {
		r.Rules += " (some symbols have their own)"
	}
}

// Conclude fills in what follows from the results.
func (r *Report) Conclude(history *backtest.History, notes []string) {
	r.Interval, r.Breaks = history.Interval(), append([]backtest.Break{}, history.Breaks...)
	if r.Findings != nil {
		r.Result, r.Rules, r.DeflatedSharpe = r.Best, r.Leaders[0].Config.String(), &r.Leaders[0].DeflatedSharpe
	}
	r.Notes = slices.Concat([]string{"The committee is not replayed, nor are the rules gate and the breakers."}, notes, history.Notes)
	if len(r.OptionPrices) > 0 {
		r.Notes = append(r.Notes, "Option prices, by number of trades: "+counted(r.OptionPrices)+".")
	}
	if len(r.Skipped) > 0 {
		r.Notes = append(r.Notes, "Signals not traded: "+counted(r.Skipped)+".")
	}
	switch r.Kind {
	case Backtest:
		r.Entry.Conclusion = r.backtestConclusion()
	case Optimize:
		r.Entry.Conclusion = fmt.Sprintf("I tried %d configurations. %s", r.Configurations, r.Findings.Verdict())
	case Research:
		r.Entry.Conclusion = r.Outcome.Conclusion()
	}
	if modelled := r.OptionPrices[backtest.Modelled]; modelled > 0 {
		r.Entry.Conclusion += fmt.Sprintf(" Option prices are modelled in %d of the %d trades.", modelled, r.Trades)
	}
	if r.Simulated {
		r.Entry.Conclusion += " These are the practice market's made-up prices."
	}
}

func (r *Report) backtestConclusion() string {
	if r.Trades == 0 {
		return "There were no trades: " + cmp.Or(counted(r.Skipped), "the entry signal never fired") + "."
	}
	trades, timing := fmt.Sprintf("%d trades", r.Trades), "which could be chance"
	if r.Trades == 1 {
		trades = "One trade"
	}
	if r.TimingT >= 2 {
		timing = "which is unlikely by chance if this was the only strategy tried"
	}
	return fmt.Sprintf("%s returned %s, with a drawdown of %s. The Sharpe ratio is %.2f, against %.2f for buying and holding. After drift the t-statistic is %.1f, %s.",
		trades, percent(r.Return), percent(r.MaxDrawdown), r.Sharpe, r.BuyAndHold.Sharpe, r.TimingT, timing)
}

// Speech is the result in a few sentences.
func (r *Report) Speech() string {
	speech := r.Title + ". " + r.Entry.Conclusion
	if len(r.Breaks) > 0 {
		speech += " The bars have gaps or splits, which the report lists."
	}
	return speech + " The committee is not replayed."
}

func counted(counts map[string]int) string {
	var parts []string
	for _, cause := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, fmt.Sprintf("%s (%d)", cause, counts[cause]))
	}
	return strings.Join(parts, "; ")
}

func percent(share float64) string { return fmt.Sprintf("%.1f%%", share*100) }

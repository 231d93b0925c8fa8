package backtest

import (
	"cmp"
	"slices"

	"outcry/internal/market"
	"outcry/internal/trading/strategy"
)

// Setup is all of a backtest but the strategy.
type Setup struct {
	History *History
	Style   Style
	Settings
	// Quantity, where set, replaces the note's sizing.
	Quantity int64
	// Start, where set, is the first day traded. Earlier bars only feed the indicators.
	Start market.Date
}

// Strategy is the rules that one replay follows.
type Strategy struct {
	Entry strategy.Entry
	// Rules has one element for each of the history's symbols.
	Rules []strategy.StructureRules
}

// Strategy takes from the note the rules that the setup needs.
func (s Setup) Strategy(note *strategy.Rules) Strategy {
	picked := Strategy{Entry: note.Entry}
	for _, symbol := range s.History.Symbols() {
		picked.Rules = append(picked.Rules, note.For(symbol, s.Style.Structure()))
	}
	return picked
}

// call is a call to enter, at the bar after the one that gave it.
type call struct {
	step, track, bar int32
	direction        strategy.Signal
}

// signal is a call with the course that it last led to.
type signal struct {
	call
	choice strategy.Choice
	course *course
}

// holding is a symbol's one open position.
type holding struct {
	// through is the step in which it closes.
	through    int
	comingBack market.Price
}

// Replayer runs one strategy after another, keeping what they have in common.
// It is for one goroutine; what it has run before never changes a result.
type Replayer struct {
	setup  Setup
	ledger ledger
	drifts []float64

	entry       strategy.Entry
	signals     []signal
	courses     map[courseKey]*course
	cachedMarks int

	cash     market.Price
	holdings []holding
	// log is nil in a sweep.
	log *tradeLog
}

// NewReplayer divides the time traded into so many spans of equal length.
func NewReplayer(setup Setup, spans int) *Replayer {
	steps := setup.History.steps
	r := &Replayer{
		setup: setup, ledger: ledger{changes: make([]market.Price, len(steps))},
		courses: map[courseKey]*course{}, holdings: make([]holding, len(setup.History.tracks)),
	}
	start := 0
	if setup.Start != 0 {
		start, _ = slices.BinarySearch(steps, setup.Start.At(0, 0).Unix())
	}
	for span := range spans + 1 {
		r.ledger.bounds = append(r.ledger.bounds, start+(len(steps)-start)*span/spans)
	}
	for _, t := range setup.History.tracks {
		r.drifts = append(r.drifts, t.drift(start))
	}
	return r
}

// Span is the first and last day of a span.
func (r *Replayer) Span(span int) (first, last market.Date) {
	history, bounds := r.setup.History, r.ledger.bounds
	return market.DateOf(history.timeOf(bounds[span])), market.DateOf(history.timeOf(bounds[span+1] - 1))
}

// Replay fills in one tally for each span. After an error the replayer is of no more use.
func (r *Replayer) Replay(rules Strategy, tallies []Tally) error {
	if rules.Entry != r.entry {
		r.findSignals(rules.Entry)
	}
	r.ledger.reset(r.setup.Cash, tallies)
	r.cash = r.setup.Cash
	for at := range r.holdings {
		r.holdings[at] = holding{through: -1}
	}
	for index := range r.signals {
		at := &r.signals[index]
		if r.holdings[at.track].through >= int(at.step) {
			continue
		}
		r.advance(int(at.step))
		if err := r.trade(at, &rules.Rules[at.track]); err != nil {
			return err
		}
	}
	r.ledger.settle(len(r.ledger.changes))
	return nil
}

func (r *Replayer) findSignals(entry strategy.Entry) {
	r.entry, r.signals = entry, r.signals[:0]
	for index, t := range r.setup.History.tracks {
		for _, run := range t.stretches {
			for bar := run.from + 1; bar < run.to; bar++ {
				direction := strategy.EntrySignal(entry, run.tape.First(bar-run.from))
				if direction != strategy.NoSignal && r.setup.Style.trades(direction) && int(t.steps[bar]) >= r.ledger.bounds[0] {
					r.signals = append(r.signals, signal{call: call{t.steps[bar], int32(index), int32(bar), direction}})
				}
			}
		}
	}
	slices.SortFunc(r.signals, func(a, b signal) int {
		return cmp.Compare(int64(a.step)<<32|int64(a.track), int64(b.step)<<32|int64(b.track))
	})
}

// advance brings equity and cash up to the open of a step.
func (r *Replayer) advance(step int) {
	r.ledger.settle(step)
	for at := range r.holdings {
		if held := &r.holdings[at]; held.through < step {
			r.cash, held.comingBack = r.cash+held.comingBack, 0
		}
	}
}

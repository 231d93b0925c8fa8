package backtest

import (
	"slices"

	"outcry/internal/market"
	"outcry/internal/trading/backtest/stats"
)

// Tally is what a strategy did in one span. Returns count in the bar that
// earned them, and a trade in the span where it closed.
type Tally struct {
	Trades int
	// Gain and Loss are the dollars of winning and of losing trades, both positive.
	Gain, Loss float64
	Returns    stats.Moments
	// Drift is the part of the returns that the same exposure would have earned at random times.
	Drift float64
}

// Sum joins spans.
func Sum(tallies []Tally) (sum Tally) {
	for _, t := range tallies {
		sum = Tally{sum.Trades + t.Trades, sum.Gain + t.Gain, sum.Loss + t.Loss, sum.Returns.Plus(t.Returns), sum.Drift + t.Drift}
	}
	return sum
}

// ProfitFactor is gains over losses, or nil without a loss.
func (t Tally) ProfitFactor() *float64 {
	if t.Loss == 0 {
		return nil
	}
	return new(t.Gain / t.Loss)
}

// TimingSharpe is the Sharpe ratio per bar after drift is taken off: in a
// rising market any rule that buys makes money, and that is no evidence for it.
func (t Tally) TimingSharpe() float64 { return t.Returns.Sharpe(max(t.Drift, 0)) }

// TimingT is the t-statistic after drift is taken off.
func (t Tally) TimingT() float64 { return t.Returns.T(max(t.Drift, 0)) }

// ledger is the account. A position writes its whole future into changes as it
// opens, which is safe because equity is only ever read up to the present.
type ledger struct {
	changes []market.Price
	// Span n is the steps from bounds[n] up to bounds[n+1].
	bounds  []int
	tallies []Tally
	equity  market.Price
	// Steps before settled are in the equity, and none from busy on has a change.
	settled, busy int
	// keep leaves the changes in place, for a report.
	keep bool
}

func (l *ledger) reset(cash market.Price, tallies []Tally) {
	l.tallies, l.equity, l.settled, l.busy = tallies, cash, l.bounds[0], 0
	for span := range tallies {
		tallies[span] = Tally{Returns: stats.Moments{Count: l.bounds[span+1] - l.bounds[span]}}
	}
}

func (l *ledger) spanOf(step int) int {
	after, _ := slices.BinarySearch(l.bounds, step+1)
	return after - 1
}

// settle takes every step before the given one into the equity.
func (l *ledger) settle(step int) {
	for end := min(step, l.busy); l.settled < end; {
		span := l.spanOf(l.settled)
		changes := l.changes[l.settled:min(end, l.bounds[span+1])]
		equity, returns := l.equity, l.tallies[span].Returns
		for _, change := range changes {
			rate := float64(change) / float64(max(equity, market.Cent))
			// The conversion stops some processors from fusing the multiplication, which would change the last digit.
			returns.Sum, returns.Squares, equity = returns.Sum+rate, returns.Squares+float64(rate*rate), equity+change
		}
		if !l.keep {
			clear(changes)
		}
		l.equity, l.tallies[span].Returns, l.settled = equity, returns, l.settled+len(changes)
	}
	l.settled = step
}

// record counts a trade in the step where it closed.
func (l *ledger) record(profit market.Price, step int, drift float64) {
	l.busy = max(l.busy, step+1)
	tally := &l.tallies[l.spanOf(step)]
	tally.Trades++
	tally.Gain += max(profit, 0).Float()
	tally.Loss += max(-profit, 0).Float()
	tally.Drift += drift
}

// drift is a track's mean return per bar, from a step on.
func (t *track) drift(from int) float64 {
	var sum, count float64
	t.eachReturn(from, func(_ int, rate float64) { sum, count = sum+rate, count+1 })
	return sum / max(count, 1)
}

// eachReturn gives the returns from close to close, from a step on and never across a break.
func (t *track) eachReturn(from int, visit func(step int, rate float64)) {
	for _, run := range t.stretches {
		for bar := run.from + 1; bar < run.to; bar++ {
			if step := int(t.steps[bar]); step >= from {
				visit(step, t.marks[bar].Close.Float()/t.marks[bar-1].Close.Float()-1)
			}
		}
	}
}

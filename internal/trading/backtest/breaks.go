package backtest

import (
	"fmt"
	"math"

	"outcry/internal/market"
)

// Break is a place where the bars cannot be trusted to join. A position is
// valued out at the last close before it, and indicators start again after it.
type Break struct {
	Symbol string      `json:"symbol"`
	Kind   string      `json:"kind"`
	Before market.Date `json:"before"`
	After  market.Date `json:"after"`
	Detail string      `json:"detail"`
}

// The kinds of break.
const (
	Gap   = "gap"
	Split = "split"
)

func (b Break) String() string {
	return fmt.Sprintf("%s: %s between %s and %s; no position is held across it.", b.Symbol, b.Detail, b.Before, b.After)
}

const (
	// The exchange's longest closure since 1933 was four sessions, in September 2001.
	dailyGapSessions = 5
	// It has also closed for single days of mourning, which no rule predicts.
	intradayGapSessions = 2
)

func breakBetween(symbol string, before, after market.Bar, intraday bool) (Break, bool) {
	found := Break{Symbol: symbol, Before: market.DateOf(before.Time), After: market.DateOf(after.Time)}
	enough := dailyGapSessions
	if intraday {
		enough = intradayGapSessions
	}
	if days := int(found.After - found.Before); days > enough && sessionsAreMissing(found.Before, found.After, enough) {
		found.Kind, found.Detail = Gap, fmt.Sprintf("a gap of %d days", days)
		return found, true
	}
	if ratio, split := splitRatio(before.Close, after.Open); split {
		found.Kind = Split
		found.Detail = fmt.Sprintf("what looks like an unadjusted %s split (%s to %s)", ratio, before.Close.Dollars(), after.Open.Dollars())
		return found, true
	}
	return Break{}, false
}

func sessionsAreMissing(before, after market.Date, count int) bool {
	for range count {
		before = market.Calendar{}.Next(before).Date
	}
	return before < after
}

// splitRatio is strict about the ratio, because a crash taken for a split
// would let a position out before it.
func splitRatio(closed, opened market.Price) (string, bool) {
	fall := closed.Float() / opened.Float()
	size := max(fall, 1/fall)
	whole := math.Round(size)
	near := func(ratio, tolerance float64) bool { return math.Abs(size/ratio-1) <= tolerance }
	switch {
	case fall > 1 && closed >= market.Dollar && near(1.5, 0.015):
		return "3-for-2", true
	// A price that more than doubles overnight is never taken for profit.
	case whole < 2 || fall > 0.5 && !near(whole, min(0.02*whole, 0.1)):
		return "", false
	case fall > 1:
		return fmt.Sprintf("%.0f-for-1", whole), true
	default:
		return fmt.Sprintf("1-for-%.0f", whole), true
	}
}

// doubtfulFall reports an overnight fall so deep that it may be a split on a
// volatile day. Positions take its losses, and none is given its gains.
func doubtfulFall(before, after market.Bar) bool { return after.Open < before.Close.Scale(0.7) }

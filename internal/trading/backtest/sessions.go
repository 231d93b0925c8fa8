package backtest

import (
	"fmt"
	"slices"
	"time"

	"outcry/internal/market"
)

const sessionLength = 390 * time.Minute

// intervalOf is the usual distance between bars, or zero for daily ones.
func intervalOf(instrument Instrument) (time.Duration, error) {
	const day = 24 * time.Hour
	bars := instrument.Bars
	if len(bars) < 2 {
		return 0, fmt.Errorf("%s has too few bars to test: %d", instrument.Symbol, len(bars))
	}
	distances := make([]time.Duration, len(bars)-1)
	for at := range distances {
		distances[at] = bars[at+1].Time.Sub(bars[at].Time)
	}
	slices.Sort(distances)
	// The lower quartile, since a thin stock skips bars.
	switch usual := distances[len(distances)/4]; {
	case usual > 5*day:
		return 0, fmt.Errorf("%s has bars about %d days apart; a backtest needs daily or intraday ones", instrument.Symbol, usual.Round(day)/day)
	case usual <= sessionLength:
		return usual, nil
	}
	for at := range distances {
		if date := market.DateOf(bars[at].Time); date == market.DateOf(bars[at+1].Time) {
			return 0, fmt.Errorf("%s has daily bars, but two of them fall on %s", instrument.Symbol, date)
		}
	}
	return 0, nil
}

func describe(interval time.Duration) string {
	if interval == 0 {
		return "daily"
	}
	return fmt.Sprintf("%g-minute", interval.Minutes())
}

// regularHours keeps the bars that overlap their day's session, which is when the desk trades.
func regularHours(instrument Instrument, interval time.Duration) ([]market.Bar, error) {
	const leeway = 45 * time.Minute
	var kept []market.Bar
	var session market.Session
	var days, opened, closed int
	var sawOpen, sawClose bool
	for _, bar := range instrument.Bars {
		if day := market.DateOf(bar.Time); day != session.Date {
			session, sawOpen, sawClose = sessionOn(day), false, false
			days++
		}
		end := bar.Time.Add(interval)
		if !end.After(session.Open) || !bar.Time.Before(session.Close) {
			continue
		}
		kept = append(kept, bar)
		if !sawOpen && bar.Time.Sub(session.Open) < leeway {
			sawOpen, opened = true, opened+1
		}
		if !sawClose && session.Close.Sub(end) < leeway {
			sawClose, closed = true, closed+1
		}
	}
	if len(kept) < len(instrument.Bars) && min(opened, closed)*2 < days {
		return nil, fmt.Errorf("the bars of %s do not span 09:30 to 16:00 on most days, so their times seem not to be New York's; export them in New York time or with an offset", instrument.Symbol)
	}
	return kept, nil
}

// sessionOn trusts bars over the calendar about which days traded.
func sessionOn(day market.Date) market.Session {
	if session, trades := (market.Calendar{}).Session(day); trades {
		return session
	}
	return market.Session{Date: day, Open: day.At(9, 30), Close: day.At(16, 0)}
}

// Between is the bars from one day through another, where zero is no bound. It cannot be resliced to reach later ones.
func Between(bars []market.Bar, first, last market.Date) []market.Bar {
	reach := func(day market.Date) int {
		at, _ := slices.BinarySearchFunc(bars, day.At(0, 0), func(bar market.Bar, start time.Time) int { return bar.Time.Compare(start) })
		return at
	}
	if last != 0 {
		bars = slices.Clip(bars[:reach(last+1)])
	}
	if first != 0 {
		bars = bars[reach(first):]
	}
	return bars
}

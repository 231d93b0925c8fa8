package tape

import (
	"iter"
	"time"

	"outcry/internal/market"
)

// firstDay is where history begins, as Alpaca's does.
var firstDay = market.NewDate(2016, time.January, 1)

// Day is the period of a bar that covers a whole session.
const Day = 24 * time.Hour

const samplesPerBar = 13

// Series is what Bars needs to know of a stock or an option.
type Series struct {
	Symbol string
	Price  func(time.Time) market.Price
	// Session is a day's trading hours.
	Session func(market.Date) (market.Session, bool)
	// Last is the latest moment that has traded; a bar that holds it is cut short.
	Last time.Time
	// DailyVolume is the volume of a usual session.
	DailyVolume float64
}

// Bars yields the bars that start between the two moments, inclusive. A daily
// bar is stamped with midnight in New York.
func (t *Tape) Bars(series Series, period time.Duration, from, to time.Time) iter.Seq[market.Bar] {
	return func(yield func(market.Bar) bool) {
		for day := max(market.DateOf(from), firstDay); day <= min(market.DateOf(to), market.DateOf(series.Last)); day++ {
			session, trades := series.Session(day)
			if !trades {
				continue
			}
			midnight, step := day.At(0, 0), period
			if period == Day {
				step = session.Close.Sub(midnight)
			}
			first := midnight.Add(session.Open.Sub(midnight).Truncate(step))
			for start := first; start.Before(session.Close) && !start.After(to); start = start.Add(step) {
				opens, closes := later(start, session.Open), earlier(earlier(start.Add(step), session.Close), series.Last)
				if start.Before(from) || closes.Before(opens) {
					continue
				}
				bar := t.bar(series, opens, closes, session)
				bar.Time = start
				if !yield(bar) {
					return
				}
			}
		}
	}
}

func (t *Tape) bar(series Series, opens, closes time.Time, session market.Session) market.Bar {
	open, length := series.Price(opens), closes.Sub(opens)
	bar := market.Bar{Open: open, High: open, Low: open}
	for sample := range samplesPerBar {
		bar.Close = series.Price(opens.Add(length * time.Duration(sample+1) / samplesPerBar))
		bar.High, bar.Low = max(bar.High, bar.Close), min(bar.Low, bar.Close)
	}
	share := length.Seconds() / session.Close.Sub(session.Open).Seconds()
	bar.Volume = 1 + int64(series.DailyVolume*share*(0.5+t.Chance(Key(series.Symbol)+uint64(opens.Unix()))))
	return bar
}

func earlier(a, b time.Time) time.Time {
	if b.Before(a) {
		return b
	}
	return a
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

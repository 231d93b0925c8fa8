// Package walks makes seeded price histories for tests: with nothing in them, or with a planted edge.
package walks

import (
	"fmt"
	"math"
	"math/rand/v2"
	"sync"
	"time"

	"outcry/internal/market"
)

// Walk describes a daily price path. Rates are per bar.
type Walk struct {
	Seed              uint64
	Bars              int
	Drift, Volatility float64
	// Trend is added to or taken from the drift, in regimes that last sixty bars on average.
	Trend float64
}

const (
	regimeBars  = 60
	ticksPerBar = 8
	mostBars    = 6000
)

var sessions = sync.OnceValue(func() []time.Time {
	days, day := make([]time.Time, mostBars), market.NewDate(2003, time.January, 1)
	for at := range days {
		day = market.Calendar{}.Next(day).Date
		days[at] = day.At(0, 0)
	}
	return days
})

// Day is the date of a bar.
func Day(bar int) market.Date { return market.DateOf(sessions()[bar]) }

// Path starts at $100 in January 2003.
func (w Walk) Path() []market.Bar {
	random, price, trend := rand.New(rand.NewPCG(w.Seed, 7)), 100.0, w.Trend
	tick := func() market.Price {
		price *= math.Exp((w.Drift+trend-w.Volatility*w.Volatility/2)/ticksPerBar + w.Volatility/math.Sqrt(ticksPerBar)*random.NormFloat64())
		return market.PriceFromFloat(price)
	}
	bars := make([]market.Bar, w.Bars)
	for at := range bars {
		if random.IntN(regimeBars) == 0 {
			trend = -trend
		}
		open := tick()
		bar := market.Bar{Time: sessions()[at], Open: open, High: open, Low: open}
		for range ticksPerBar - 1 {
			bar.Close = tick()
			bar.High, bar.Low = max(bar.High, bar.Close), min(bar.Low, bar.Close)
		}
		bars[at] = bar
	}
	return bars
}

// CSV is the path as a plain bar file.
func (w Walk) CSV() []byte {
	text := []byte("date,open,high,low,close\n")
	for _, bar := range w.Path() {
		text = fmt.Appendf(text, "%s,%s,%s,%s,%s\n", market.DateOf(bar.Time), bar.Open, bar.High, bar.Low, bar.Close)
	}
	return text
}

// Package backtest replays the strategy over past bars. It calls the same
// EntrySignal, contract choice, sizing and ExitSignal as live trading; the
// committee, the rules gate and the breakers are not replayed.
package backtest

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"outcry/internal/market"
	"outcry/internal/market/pricing"
	"outcry/internal/trading/strategy"
)

// Instrument is one symbol's past.
type Instrument struct {
	Symbol string
	// Bars are oldest first, and may be adjusted.
	Bars []market.Bar
	// Chains is nil where option prices can only be modelled.
	Chains Chains
}

// History is instruments checked and laid on one timeline of steps. It is
// not changed once made, so replays can share it.
type History struct {
	Breaks []Break
	Notes  []string

	tracks []*track
	// steps holds the start of every bar of any instrument, in Unix seconds.
	steps []int64
	// interval is zero for daily bars.
	interval time.Duration
	calendar func() market.Calendar
}

// track is an instrument's bars in regular hours, with what a replay needs of each.
type track struct {
	Instrument
	days  []market.Date
	opens []int64
	marks []strategy.Mark
	// blocks[n] is the marks from n on, blockBars of them, joined into one.
	blocks []strategy.Mark
	steps  []int32
	// stretches are the runs of bars between breaks.
	stretches []stretch
	// doubtful lists the bars that open with a doubtful fall.
	doubtful     []int
	volatilities func() []float64
}

type stretch struct {
	from, to int
	tape     strategy.Tape
}

// NewHistory refuses instruments whose bars differ in length.
func NewHistory(instruments []Instrument) (*History, error) {
	if len(instruments) == 0 {
		return nil, errors.New("there are no bars")
	}
	history := &History{}
	bySymbol := func(a, b Instrument) int { return cmp.Compare(a.Symbol, b.Symbol) }
	for at, instrument := range slices.SortedFunc(slices.Values(instruments), bySymbol) {
		interval, err := intervalOf(instrument)
		switch {
		case err != nil:
			return nil, err
		case at > 0 && instrument.Symbol == history.tracks[at-1].Symbol:
			return nil, fmt.Errorf("%s is given twice; bars from different sources are adjusted differently and cannot be joined", instrument.Symbol)
		case at > 0 && interval != history.interval:
			return nil, fmt.Errorf("%s has %s bars, but %s has %s bars", history.tracks[0].Symbol, describe(history.interval), instrument.Symbol, describe(interval))
		}
		history.interval = interval
		if err := history.add(instrument); err != nil {
			return nil, err
		}
	}
	history.align()
	return history, nil
}

func (h *History) add(instrument Instrument) error {
	if h.Intraday() {
		regular, err := regularHours(instrument, h.interval)
		if err != nil {
			return err
		}
		if left := len(instrument.Bars) - len(regular); left > 0 {
			h.Notes = append(h.Notes, fmt.Sprintf("%s: bars outside regular hours were left out: %d.", instrument.Symbol, left))
		}
		instrument.Bars = regular
	}
	count := len(instrument.Bars)
	t := &track{Instrument: instrument, days: make([]market.Date, count), opens: make([]int64, count), marks: make([]strategy.Mark, count)}
	for at, bar := range t.Bars {
		start, length := bar.Time, h.interval
		if t.days[at] = market.DateOf(start); !h.Intraday() {
			start, length = t.days[at].At(9, 30), sessionLength
		}
		// A bar's last second is its own; its end is the next bar's open.
		t.opens[at] = start.Unix()
		t.marks[at] = strategy.Mark{At: start.Add(length).Unix() - 1, Open: bar.Open, Low: bar.Low, High: bar.High, Close: bar.Close}
	}
	h.divide(t)
	t.blocks = blocksOf(t.marks)
	t.volatilities = sync.OnceValue(t.realisedVolatilities)
	h.tracks = append(h.tracks, t)
	return nil
}

// divide cuts a track into stretches at its breaks.
func (h *History) divide(t *track) {
	from := 0
	end := func(to int) {
		t.stretches, from = append(t.stretches, stretch{from, to, strategy.NewTape(t.Bars[from:to])}), to
	}
	for at := 1; at < len(t.Bars); at++ {
		if t.days[at] == t.days[at-1] {
			continue
		}
		before, after := t.Bars[at-1], t.Bars[at]
		if found, broken := breakBetween(t.Symbol, before, after, h.Intraday()); broken {
			h.Breaks = append(h.Breaks, found)
			end(at)
		} else if doubtfulFall(before, after) {
			t.doubtful = append(t.doubtful, at)
			h.Notes = append(h.Notes, fmt.Sprintf("%s: the fall from %s to %s on %s may be a crash or a split, so losses from it count and gains do not.",
				t.Symbol, before.Close.Dollars(), after.Open.Dollars(), t.days[at]))
		}
	}
	end(len(t.Bars))
}

func (h *History) align() {
	for _, t := range h.tracks {
		h.steps = append(h.steps, t.opens...)
	}
	slices.Sort(h.steps)
	h.steps = slices.Clip(slices.Compact(h.steps))
	for _, t := range h.tracks {
		t.steps = make([]int32, len(t.opens))
		step := int32(0)
		for at, opened := range t.opens {
			for h.steps[step] < opened {
				step++
			}
			t.steps[at] = step
		}
	}
	// Looking a session up is much quicker than working out the holidays again.
	h.calendar = sync.OnceValue(func() (sessions market.Calendar) {
		const expiriesBeyond = 120
		last := market.DateOf(h.timeOf(len(h.steps) - 1)).AddDays(expiriesBeyond)
		for day := market.DateOf(h.timeOf(0)); day < last; day++ {
			if session, trades := (market.Calendar{}).Session(day); trades {
				sessions = append(sessions, session)
			}
		}
		return sessions
	})
}

func (h *History) timeOf(step int) time.Time { return time.Unix(h.steps[step], 0).In(market.NewYork) }

// Intraday reports bars shorter than a session.
func (h *History) Intraday() bool { return h.interval > 0 }

// Interval names the length of the bars: "daily" or "5-minute".
func (h *History) Interval() string { return describe(h.interval) }

// StepsPerYear turns ratios per bar into yearly ones.
func (h *History) StepsPerYear() float64 {
	if !h.Intraday() {
		return pricing.TradingDays
	}
	return pricing.TradingDays * float64((sessionLength+h.interval-1)/h.interval)
}

// Symbols is in alphabetical order, which is also the order of entry within a bar.
func (h *History) Symbols() (symbols []string) {
	for _, t := range h.tracks {
		symbols = append(symbols, t.Symbol)
	}
	return symbols
}

// stretchOf is the stretch that holds a bar.
func (t *track) stretchOf(bar int) stretch {
	return t.stretches[slices.IndexFunc(t.stretches, func(s stretch) bool { return bar < s.to })]
}

// Steps is the number of bars on the timeline.
func (h *History) Steps() int { return len(h.steps) }

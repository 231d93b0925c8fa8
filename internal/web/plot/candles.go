package plot

import (
	"cmp"
	"slices"
	"sort"
	"time"

	"outcry/internal/market"
)

// The bands of a candle chart, from the top.
const (
	pricesTop, pricesBottom = 4.0, 78.0
	volumeTop               = 84.0
	// labelGap keeps the labels of two levels apart.
	labelGap = 4.0
	// fewestSlots keeps a handful of bars from being drawn as slabs.
	fewestSlots = 20
)

// Level is a price to draw across the chart.
type Level struct {
	// Kind is entry, stop, target, strike, order or alert.
	Kind, Label string
	Price       market.Price
	// At is the line's place, and LabelAt its label's.
	At, LabelAt float64
	// Beyond is "↑" or "↓" for a level too far from the bars to be given a line.
	Beyond string
}

// Marker is something that the user did at one time.
type Marker struct {
	Time  time.Time
	Label string
	Entry bool
	X, Y  float64
}

// Candles is bars with their volume.
type Candles struct {
	// Rising bodies are drawn hollow and falling ones solid.
	Rising, Falling, RisingVolume, FallingVolume string
	Prices, Times                                []Tick
	Levels                                       []Level
	Markers                                      []Marker
	// Last is the place of the latest price, and Slot the width that each bar has.
	Last, Slot float64
}

// NewCandles needs at least one bar.
func NewCandles(bars []market.Bar, last market.Price, levels []Level, markers []Marker) Candles {
	up, chart := priceScale(bars, last, levels), Candles{Slot: 100 / float64(max(len(bars), fewestSlots)+1)}
	middle := func(at int) float64 { return round((float64(at) + 0.5) * chart.Slot) }
	mostVolume := slices.MaxFunc(bars, func(a, b market.Bar) int { return cmp.Compare(a.Volume, b.Volume) }).Volume
	volume := scale{0, float64(max(mostVolume, 1)), 100, volumeTop}
	var rising, falling, risingVolume, fallingVolume path
	for at, bar := range bars {
		candle, column := &rising, &risingVolume
		if bar.Close < bar.Open {
			candle, column = &falling, &fallingVolume
		}
		x, half := middle(at), chart.Slot*0.3
		top, bottom := up.place(max(bar.Open, bar.Close).Float()), up.place(min(bar.Open, bar.Close).Float())
		candle.upright(x, up.place(bar.High.Float()), top)
		candle.box(x-half, x+half, top, bottom)
		candle.upright(x, bottom, up.place(bar.Low.Float()))
		column.box(x-half, x+half, volume.place(float64(bar.Volume)), 100)
	}
	chart.Rising, chart.Falling, chart.RisingVolume, chart.FallingVolume = string(rising), string(falling), string(risingVolume), string(fallingVolume)
	chart.Last, chart.Times, chart.Levels = up.place(last.Float()), timeTicks(bars, middle), placeLevels(levels, up)
	chart.Prices = slices.DeleteFunc(up.ticks(9), func(t Tick) bool { return t.At > chart.Last-labelGap && t.At < chart.Last+labelGap })
	for _, marker := range markers {
		at := sort.Search(len(bars), func(at int) bool { return bars[at].Time.After(marker.Time) }) - 1
		if at < 0 {
			continue
		}
		if marker.X, marker.Y = middle(at), up.place(bars[at].High.Float()); marker.Entry {
			marker.Y = up.place(bars[at].Low.Float())
		}
		chart.Markers = append(chart.Markers, marker)
	}
	return chart
}

// priceScale takes in the levels that lie near enough not to flatten the bars.
func priceScale(bars []market.Bar, last market.Price, levels []Level) scale {
	low, high := last, last
	for _, bar := range bars {
		low, high = min(low, bar.Low), max(high, bar.High)
	}
	reach := (high - low) / 2
	nearLow, nearHigh := low-reach, high+reach
	for _, level := range levels {
		if level.Price >= nearLow && level.Price <= nearHigh {
			low, high = min(low, level.Price), max(high, level.Price)
		}
	}
	if low == high {
		low, high = low-market.Cent, high+market.Cent
	}
	return scale{low.Float(), high.Float(), pricesBottom, pricesTop}
}

func placeLevels(levels []Level, up scale) []Level {
	levels = slices.SortedStableFunc(slices.Values(levels), func(a, b Level) int { return cmp.Compare(b.Price, a.Price) })
	free := pricesTop
	for at := range levels {
		level := &levels[at]
		switch level.At = up.place(level.Price.Float()); {
		case level.At < pricesTop:
			level.At, level.Beyond = pricesTop, "↑"
		case level.At > pricesBottom:
			level.At, level.Beyond = pricesBottom+labelGap, "↓"
		}
		level.LabelAt = max(level.At, free)
		free = level.LabelAt + labelGap
	}
	return levels
}

// timeTicks labels where the hour, day, month or year changes: the longest of them that changes a few times.
func timeTicks(bars []market.Bar, middle func(int) float64) (ticks []Tick) {
	const fewest, spacing = 3, 9.0
	for _, unit := range []struct{ same, label string }{
		{"2006", "2006"}, {"2006-01", "Jan"}, {time.DateOnly, "Jan 2"}, {"01-02 15", "15:04"}, {"15:04", "15:04"},
	} {
		ticks = nil
		previous, free := bars[0].Time.In(market.NewYork), spacing/3
		for at, bar := range bars {
			now := bar.Time.In(market.NewYork)
			if x := middle(at); x >= free && x < 100-spacing/3 && now.Format(unit.same) != previous.Format(unit.same) {
				text := now.Format(unit.label)
				if text == "Jan" {
					text = now.Format("2006")
				}
				ticks, free = append(ticks, Tick{x, text}), x+spacing
			}
			previous = now
		}
		if len(ticks) >= fewest || unit.same == time.DateOnly && len(ticks) > 0 && len(bars) < fewestSlots {
			break
		}
	}
	return ticks
}

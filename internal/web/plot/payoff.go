package plot

import (
	"slices"
	"strconv"
)

// Payoff is a position's profit against the stock's price.
type Payoff struct {
	Title, MaxLoss, MaxGain string
	// Line is the profit. Gain and Loss are the areas between it and zero.
	Line, Gain, Loss string
	Zero             float64
	Spot             Tick
	BreakEvens       []Tick
	Prices           []Tick
}

type point struct{ price, profit float64 }

// NewPayoff draws a profit that is straight between the strikes, and beyond them.
func NewPayoff(profit func(price float64) float64, spot float64, strikes []float64) Payoff {
	corners := slices.Sorted(slices.Values(append([]float64{spot}, strikes...)))
	evens := breakEvens(profit, corners)
	shown := slices.Concat(corners, evens)
	low, high := slices.Min(shown), slices.Max(shown)
	margin := max((high-low)*0.5, high*0.05, 0.01)
	across := scale{max(low-margin, 0), high + margin, 0, 100}

	var points []point
	var least, most float64
	for _, price := range slices.Sorted(slices.Values(append(shown, across.low, across.high))) {
		points = append(points, point{price, profit(price)})
		least, most = min(least, profit(price)), max(most, profit(price))
	}
	up := scale{least, max(most, least+0.01), 92, 16}
	trace := func(clamp func(float64) float64, closed bool) string {
		var line path
		line.add('M', 0, up.place(clamp(points[0].profit)))
		for _, each := range points[1:] {
			line.add('L', across.place(each.price), up.place(clamp(each.profit)))
		}
		if closed {
			line.add('V', up.place(0))
			line.add('H', 0)
			line.add('Z')
		}
		return string(line)
	}
	tick := func(price float64) Tick { return Tick{across.place(price), strconv.FormatFloat(price, 'f', 2, 64)} }
	payoff := Payoff{
		Line: trace(func(value float64) float64 { return value }, false),
		Gain: trace(func(value float64) float64 { return max(value, 0) }, true),
		Loss: trace(func(value float64) float64 { return min(value, 0) }, true),
		Zero: up.place(0), Spot: tick(spot),
		Prices: slices.DeleteFunc(across.ticks(7), func(t Tick) bool { return t.At < 5 || t.At > 95 }),
	}
	for _, price := range evens {
		payoff.BreakEvens = append(payoff.BreakEvens, tick(price))
	}
	return payoff
}

func breakEvens(profit func(float64) float64, corners []float64) (prices []float64) {
	const farFactor = 3
	ends := slices.Concat([]float64{0}, corners, []float64{corners[len(corners)-1] * farFactor})
	for at, from := range ends[:len(ends)-1] {
		to := ends[at+1]
		if before, after := profit(from), profit(to); (before < 0) != (after < 0) {
			prices = append(prices, from+(to-from)*before/(before-after))
		}
	}
	return slices.Compact(prices)
}

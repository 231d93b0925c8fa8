package plot

import (
	"math"
	"regexp"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"outcry/internal/market"
)

var pathNumber = regexp.MustCompile(`[^MHVLZ ]+`)

func requireInside(t require.TestingT, paths ...string) {
	for _, path := range paths {
		for _, text := range pathNumber.FindAllString(path, -1) {
			place, err := strconv.ParseFloat(text, 64)
			require.NoError(t, err)
			require.True(t, place >= 0 && place <= 100, "%s in %s", text, path)
		}
	}
}

func TestAnyBarsAreDrawnInsideTheChart(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		price := rapid.Map(rapid.Int64Range(1, rapid.Int64Range(1, 1e8).Draw(t, "highest")), func(cents int64) market.Price { return market.Price(cents) * market.Cent })
		step, at := time.Duration(rapid.IntRange(1, 10_080).Draw(t, "minutes"))*time.Minute, time.Unix(1.8e9, 0)
		bars := make([]market.Bar, rapid.IntRange(1, 40).Draw(t, "bars"))
		for i := range bars {
			open, closed := price.Draw(t, "open"), price.Draw(t, "close")
			at = at.Add(step)
			bars[i] = market.Bar{Time: at, Open: open, Close: closed, High: max(open, closed), Low: min(open, closed), Volume: rapid.Int64Range(0, 1e9).Draw(t, "volume")}
		}
		chart := NewCandles(bars, price.Draw(t, "last"), []Level{{Price: price.Draw(t, "stop")}, {Price: price.Draw(t, "alert")}}, nil)
		requireInside(t, chart.Rising, chart.Falling, chart.RisingVolume, chart.FallingVolume)
		require.LessOrEqual(t, len(chart.Prices), 10)
		require.GreaterOrEqual(t, chart.Levels[1].LabelAt-chart.Levels[0].LabelAt, labelGap-0.001)
	})
}

func TestLevelsAndMarkersSitAtTheirPricesAndTimes(t *testing.T) {
	day := func(n int) time.Time { return market.NewDate(2027, time.March, n).At(0, 0) }
	bar := func(n int, low, high market.Price) market.Bar {
		return market.Bar{Time: day(n), Open: low * market.Dollar, Low: low * market.Dollar, High: high * market.Dollar, Close: high * market.Dollar}
	}
	chart := NewCandles([]market.Bar{bar(1, 100, 105), bar(2, 105, 110)}, 110*market.Dollar,
		[]Level{{Price: 105 * market.Dollar}, {Price: 500 * market.Dollar}},
		[]Marker{{Time: day(2).Add(10 * time.Hour), Entry: true}, {Time: day(1).Add(-time.Hour)}})
	const middle = (pricesTop + pricesBottom) / 2
	require.Equal(t, "↑", chart.Levels[0].Beyond)
	require.Equal(t, middle, chart.Levels[1].At)
	require.Equal(t, pricesTop, chart.Last)
	require.Len(t, chart.Markers, 1)
	require.Equal(t, [2]float64{round(1.5 * chart.Slot), middle}, [2]float64{chart.Markers[0].X, chart.Markers[0].Y})
}

func TestAStraddleBreaksEvenAtItsCostEitherSide(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		strike := float64(rapid.IntRange(5, 2000).Draw(t, "strike"))
		cost, spot := float64(rapid.IntRange(5, int(strike*50)).Draw(t, "cents"))/100, strike*rapid.Float64Range(0.5, 2).Draw(t, "spot")
		payoff := NewPayoff(func(price float64) float64 { return math.Abs(price-strike) - cost }, spot, []float64{strike, strike})
		requireInside(t, payoff.Line, payoff.Gain, payoff.Loss)
		require.Len(t, payoff.BreakEvens, 2)
		for at, want := range []float64{strike - cost, strike + cost} {
			require.Equal(t, strconv.FormatFloat(want, 'f', 2, 64), payoff.BreakEvens[at].Text)
		}
	})
}

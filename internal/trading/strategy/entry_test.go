package strategy_test

import (
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"outcry/internal/market"
	"outcry/internal/market/datafile"
	"outcry/internal/testenv"
	"outcry/internal/trading/strategy"
)

func tapeOf(closes ...float64) strategy.Tape {
	var bars []market.Bar
	for _, dollars := range closes {
		price := market.PriceFromFloat(dollars)
		bars = append(bars, market.Bar{Open: price, High: price, Low: price, Close: price})
	}
	return strategy.NewTape(bars)
}

func signalsAlong(entry strategy.Entry, closes ...float64) (signals string) {
	for count := range closes {
		signals += string("v.^"[1+strategy.EntrySignal(entry, tapeOf(closes...).First(count+1))])
	}
	return signals
}

func TestACrossoverFiresOnlyOnTheBarThatCrosses(t *testing.T) {
	entry := strategy.Entry{Kind: strategy.Crossover, Fast: 1, Slow: 3}
	require.Equal(t, "....^..v.", signalsAlong(entry, 12, 11, 10, 9, 12, 13, 14, 10, 9))
}

func TestABreakoutNeedsItsRSIInBounds(t *testing.T) {
	entry := strategy.Entry{Kind: strategy.Breakout, Lookback: 3, RSIPeriod: 3, RSIMin: 50, RSIMax: 80}
	require.Equal(t, "...^..v", signalsAlong(entry, 10, 11, 10, 12, 20, 19, 11))
}

func TestWildersRSI(t *testing.T) {
	// Gains average 1 and losses 1/2 over two changes; a gain of 3 makes them 2 and 1/4.
	rsi, known := tapeOf(10, 12, 11, 14).RSI(2)
	require.True(t, known)
	require.InDelta(t, 100*2/2.25, rsi, 1e-9)
	_, known = tapeOf(10, 12).RSI(2)
	require.False(t, known)
	average, _ := tapeOf(10, 12, 11, 14).Average(2)
	require.InDelta(t, 12.5, average, 1e-9)
}

func TestBarsOlderThanNeededChangeNoSignal(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		entry := strategy.Entry{
			Kind: rapid.SampledFrom([]string{strategy.Crossover, strategy.Breakout}).Draw(t, "kind"),
			Fast: 2, Slow: 5, Lookback: 3, RSIPeriod: 2, RSIMin: 60, RSIMax: 90,
		}
		closes := rapid.SliceOfN(rapid.Float64Range(90, 110), 30, 60).Draw(t, "closes")
		recent := closes[len(closes)-entry.BarsNeeded():]
		require.Equal(t, strategy.EntrySignal(entry, tapeOf(closes...)), strategy.EntrySignal(entry, tapeOf(recent...)))
	})
}

func TestEfficiencyMatchesTheStockChartsWorksheet(t *testing.T) {
	tables, err := datafile.ReadFile(testenv.Data(t, "reference/kaufman_efficiency_ratio.csv"), datafile.Layout{
		Columns: []datafile.Column{{Key: "close", Kind: datafile.Number}, {Key: "er_10", Kind: datafile.Number}},
	})
	require.NoError(t, err)
	var closes []float64
	for row := range tables[0].Rows() {
		closes = append(closes, row.Float("close"))
		ratio, known := tapeOf(closes...).Efficiency(10)
		require.Equal(t, !row.Blank("er_10"), known)
		require.InDelta(t, row.Float("er_10"), ratio, 1e-6)
	}
	require.Len(t, closes, 49)
}

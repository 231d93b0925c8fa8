package backtest_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"outcry/internal/config"
	"outcry/internal/market"
	"outcry/internal/market/datafile"
	"outcry/internal/testenv"
	"outcry/internal/trading/backtest"
	"outcry/internal/trading/backtest/walks"
	"outcry/internal/trading/strategy"
)

var dollars = market.PriceFromFloat

// candle is open, high, low and close.
type candle [4]float64

func barsOf(candles ...candle) (bars []market.Bar) {
	for at, c := range candles {
		bars = append(bars, market.Bar{Time: walks.Day(at).At(0, 0), Open: dollars(c[0]), High: dollars(c[1]), Low: dollars(c[2]), Close: dollars(c[3])})
	}
	return bars
}

func flat(price float64) candle { return candle{price, price, price, price} }

// afterSignal puts candles after a dip and a rise, so that everyUpturn buys at the first one's open.
func afterSignal(candles ...candle) []market.Bar {
	return barsOf(append([]candle{flat(100), flat(99), flat(100)}, candles...)...)
}

const everyUpturn = "entry: {fast: 1, slow: 2}\n"

func noteOf(t require.TestingT, front string) *strategy.Rules {
	note, err := strategy.ParseRules("note", []byte("---\n"+front+"\n---\n"))
	require.NoError(t, err)
	return note
}

func setupOf(t require.TestingT, style backtest.Style, instruments ...backtest.Instrument) backtest.Setup {
	history, err := backtest.NewHistory(instruments)
	require.NoError(t, err)
	setup := backtest.Setup{History: history, Style: style}
	require.NoError(t, config.Defaults().Section("backtest", &setup.Settings))
	return setup
}

func stock(bars []market.Bar) backtest.Instrument {
	return backtest.Instrument{Symbol: "XYZ", Bars: bars}
}

func run(t require.TestingT, setup backtest.Setup, front string) *backtest.Result {
	result, err := backtest.Run(setup, setup.Strategy(noteOf(t, front)))
	require.NoError(t, err)
	return result
}

func realBars(t testing.TB, name string) backtest.Instrument {
	series, err := datafile.ReadBars(testenv.Data(t, "market/"+name))
	require.NoError(t, err)
	return backtest.Instrument{Symbol: series[0].Symbol, Bars: series[0].Bars}
}

func realChains(t testing.TB, name string) []datafile.Snapshot {
	snapshots, err := datafile.ReadChains(testenv.Data(t, "market/options/"+name))
	require.NoError(t, err)
	return snapshots
}

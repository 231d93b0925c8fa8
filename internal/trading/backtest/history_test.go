package backtest_test

import (
	"os"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"outcry/internal/market"
	"outcry/internal/testenv"
	"outcry/internal/trading/backtest"
	"outcry/internal/trading/backtest/walks"
)

func TestRealGapsAndSplitsAreFoundAndNotTradedThrough(t *testing.T) {
	for name, want := range map[string][]string{
		"unadjusted/AAPL.csv":                {"split 2000-06-21", "split 2005-02-28", "split 2014-06-09", "split 2020-08-31"},
		"exports/investing_resaved_NVDA.csv": {"gap 2012-04-18", "split 2016-02-27", "split 2016-02-29"}, // one stray bar is unadjusted
		"exports/tradingview_SPX_1D.csv":     nil,
		"exports/ibkr_AAPL.csv":              {"split 2000-06-21", "split 2005-02-28"},
		"intraday/NVDA_5min.csv":             nil,
	} {
		setup := setupOf(t, backtest.Shares, realBars(t, name))
		result := run(t, setup, everyUpturn+"shares: {stop: none, target: none}")
		var found []string
		for _, at := range setup.History.Breaks {
			found = append(found, at.Kind+" "+at.After.String())
			require.False(t, slices.ContainsFunc(result.TradeList, func(trade backtest.Trade) bool {
				return market.DateOf(trade.Opened) <= at.Before && market.DateOf(trade.Closed) >= at.After
			}))
		}
		require.Equal(t, want, found, name)
		require.Greater(t, result.Trades, len(want)/2, name)
	}
}

func TestNoRealCrashIsTakenForASplit(t *testing.T) {
	files, err := os.ReadDir(testenv.Data(t, "market/daily"))
	require.NoError(t, err)
	for _, file := range files {
		require.Empty(t, setupOf(t, backtest.Shares, realBars(t, "daily/"+file.Name())).History.Breaks)
	}
}

// halfHours is ten days of bars between two hours.
func halfHours(from, to int) (bars []market.Bar) {
	for day := range 10 {
		for at := walks.Day(day).At(from, 0); at.Before(walks.Day(day).At(to, 0)); at = at.Add(30 * time.Minute) {
			bars = append(bars, market.Bar{Time: at, Open: market.Dollar, High: market.Dollar, Low: market.Dollar, Close: market.Dollar})
		}
	}
	return bars
}

func TestOnlyRegularHoursAreTraded(t *testing.T) {
	history := setupOf(t, backtest.Shares, stock(halfHours(4, 20))).History
	require.Equal(t, 130, history.Steps())
	require.Equal(t, "30-minute", history.Interval())
	require.InDelta(t, 252*13, history.StepsPerYear(), 0)
	require.Equal(t, []string{"XYZ: bars outside regular hours were left out: 190."}, history.Notes)
}

func TestUnfitHistoriesAreRefusedByName(t *testing.T) {
	daily := walks.Walk{Bars: 50, Volatility: 0.01}.Path()
	var weekly []market.Bar
	for week := range slices.Chunk(daily, 5) {
		weekly = append(weekly, week[0])
	}
	for want, instruments := range map[string][]backtest.Instrument{
		"too few bars":                   {stock(daily[:1])},
		"7 days apart":                   {stock(weekly)},
		"given twice":                    {stock(daily), stock(daily)},
		"seem not to be New York's":      {stock(halfHours(14, 21))},
		"but XYZ has 30-minute bars":     {stock(halfHours(9, 16)), {Symbol: "A", Bars: daily}},
		"two of them fall on 2003-01-02": {stock(slices.Insert(slices.Clone(daily), 1, market.Bar{Time: walks.Day(0).At(16, 0)}))},
	} {
		_, err := backtest.NewHistory(instruments)
		require.ErrorContains(t, err, want)
	}
}

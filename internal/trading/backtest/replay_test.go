package backtest_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"outcry/internal/market"
	"outcry/internal/trading/backtest"
	"outcry/internal/trading/backtest/walks"
)

func TestFills(t *testing.T) {
	for name, c := range map[string]struct {
		rules   string
		candles []candle
		want    string
	}{
		"entry at the next open":      {"", []candle{flat(102), flat(103)}, "102 to 103 in bar 1: end of data"},
		"stop at its level":           {"", []candle{flat(100), {99, 99, 90, 98}}, "100 to 95 in bar 1: stop"},
		"stop in the entry's own bar": {"", []candle{{100, 101, 94, 100}, flat(100)}, "100 to 95 in bar 0: stop"},
		"stop before target":          {"", []candle{flat(100), {100, 120, 90, 119}}, "100 to 95 in bar 1: stop"},
		"gap through the stop":        {"", []candle{flat(100), {88, 99, 87, 99}}, "100 to 88 in bar 1: stop"},
		"target at its level":         {"", []candle{flat(100), {101, 125, 101, 120}}, "100 to 115 in bar 1: target"},
		"gap through the target":      {"", []candle{flat(100), {118, 119, 90, 91}}, "100 to 118 in bar 1: target"},
		"trail from the best high":    {"trail: 3%", []candle{{100, 110, 100, 109}, {109, 109, 100, 101}}, "100 to 106.7 in bar 1: trailing stop"},
		"trail from the same bar":     {"trail: 3%", []candle{{100, 110, 100, 104}, flat(104)}, "100 to 104 in bar 0: trailing stop"},
		"time stop before the stop":   {"max_days_held: 1", []candle{flat(100), {101, 101, 90, 91}}, "100 to 101 in bar 1: time stop"},
		"out before a split":          {"", []candle{flat(100), flat(104), flat(26), flat(27)}, "100 to 104 in bar 1: data break"},
		"a crash is not a split":      {"", []candle{flat(100), flat(104), flat(60)}, "100 to 60 in bar 2: stop"},
	} {
		setup := setupOf(t, backtest.Shares, stock(afterSignal(c.candles...)))
		setup.Costs = backtest.Costs{}
		trade := run(t, setup, everyUpturn+"shares: {"+c.rules+"}").TradeList[0]
		bar := slices.IndexFunc([]int{3, 4, 5, 6}, func(at int) bool { return walks.Day(at) == market.DateOf(trade.Closed) })
		require.Equal(t, c.want, fmt.Sprintf("%s to %s in bar %d: %s", trade.EntryPrice, trade.ExitPrice, bar, trade.Reason), name)
	}
}

func TestCostsArePaidBothWaysAndTheNoteSizes(t *testing.T) {
	setup := setupOf(t, backtest.Shares, stock(afterSignal(flat(100), flat(100))))
	result := run(t, setup, everyUpturn)
	// A tenth of $100,000 at a limit of $100.25; five cents and a tenth of a cent each way.
	require.Equal(t, "99", result.TradeList[0].Quantity.String())
	require.Equal(t, dollars(-99*2*0.051), result.Profit)
	require.Equal(t, "9", run(t, setup, everyUpturn+"shares: {risk_per_trade: 0.05%}").TradeList[0].Quantity.String())
}

func TestSymbolsShareOneAccount(t *testing.T) {
	bars := afterSignal(flat(100), flat(110))
	result := run(t, setupOf(t, backtest.Shares,
		backtest.Instrument{Symbol: "C", Bars: bars}, backtest.Instrument{Symbol: "A", Bars: bars}, backtest.Instrument{Symbol: "B", Bars: bars},
	), everyUpturn+"shares: {size: 40%}\nsymbols: {B: {shares: {target: 5%}}}")
	require.Equal(t, map[string]int{"not enough cash": 1}, result.Skipped)
	require.Equal(t, []string{"A", "end of data", "B", "target"},
		[]string{result.TradeList[0].Symbol, result.TradeList[0].Reason, result.TradeList[1].Symbol, result.TradeList[1].Reason})
	require.InDelta(t, 0.1, result.BuyAndHold.Return, 1e-9)
	require.InDelta(t, 0.01, result.BuyAndHold.MaxDrawdown, 1e-9)
}

func anyStrategy(t *rapid.T) (backtest.Style, string) {
	return rapid.SampledFrom(backtest.Styles).Draw(t, "style"), rapid.SampledFrom([]string{
		"entry: {fast: 3, slow: 10}",
		"entry: {kind: breakout, lookback: 5}\nshares: {trail: 4%, max_days_held: 9}\nlong_options: {trail: 30%, size: 0.2%}",
		"entry: {fast: 2, slow: 5}\nspreads: {may_expire: true, stop: none}\ncovered_calls: {target: 50%}",
	}).Draw(t, "note")
}

func anyPath(t *rapid.T) []market.Bar {
	return walks.Walk{Seed: rapid.Uint64().Draw(t, "seed"), Bars: 160, Volatility: 0.02}.Path()
}

func TestChangingFutureBarsChangesNoEarlierDecision(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		style, note := anyStrategy(t)
		first, second, cut := anyPath(t), anyPath(t), rapid.IntRange(30, 150).Draw(t, "cut")
		// The first changed bar keeps its open, at which an order from the bar before is filled.
		rewritten := func(bars []market.Bar) []market.Bar {
			future := anyPath(t)[cut:]
			scale := bars[cut].Open.Float() / future[0].Open.Float()
			for at, bar := range future {
				future[at] = market.Bar{Time: bar.Time, Open: bar.Open.Scale(scale), High: bar.High.Scale(scale), Low: bar.Low.Scale(scale), Close: bar.Close.Scale(scale)}
			}
			future[0].Open = bars[cut].Open
			return append(bars[:cut:cut], future...)
		}
		known := func(first, second []market.Bar) (trades []backtest.Trade, equity []float64) {
			result := run(t, setupOf(t, style, stock(first), backtest.Instrument{Symbol: "ABC", Bars: second}), note)
			for _, trade := range result.TradeList {
				if market.DateOf(trade.Closed) >= walks.Day(cut) {
					trade = backtest.Trade{Position: trade.Position, Quantity: trade.Quantity, Opened: trade.Opened, EntryPrice: trade.EntryPrice}
				}
				if market.DateOf(trade.Opened) <= walks.Day(cut) {
					trades = append(trades, trade)
				}
			}
			return trades, result.Equity[:cut]
		}
		trades, equity := known(first, second)
		otherTrades, otherEquity := known(rewritten(first), rewritten(second))
		require.Equal(t, trades, otherTrades)
		require.Equal(t, equity, otherEquity)
	})
}

func TestTheBooksBalanceAndASweepAgreesWithARun(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		style, note := anyStrategy(t)
		setup := setupOf(t, style, stock(anyPath(t)), backtest.Instrument{Symbol: "ABC", Bars: anyPath(t)[20:]})
		result := run(t, setup, note)
		require.NotEmpty(t, result.TradeList)
		var profit market.Price
		for _, trade := range result.TradeList {
			profit += trade.Profit
		}
		require.Equal(t, result.Profit, profit)
		require.InDelta(t, (setup.Cash + profit).Float(), result.Equity[len(result.Equity)-1], 1e-6)

		replayer, tallies := backtest.NewReplayer(setup, 4), make([]backtest.Tally, 4)
		_, earlier := anyStrategy(t)
		require.NoError(t, replayer.Replay(setup.Strategy(noteOf(t, earlier)), tallies))
		require.NoError(t, replayer.Replay(setup.Strategy(noteOf(t, note)), tallies))
		swept := backtest.Sum(tallies)
		require.Equal(t, result.Trades, swept.Trades)
		require.InDelta(t, profit.Float(), swept.Gain-swept.Loss, 1e-6)
		require.InDelta(t, result.T, swept.Returns.T(0), 1e-6)
	})
}

func TestRidingARisingMarketIsNoEvidence(t *testing.T) {
	bars := walks.Walk{Seed: 1, Bars: 4000, Drift: 0.001, Volatility: 0.01}.Path()
	result := run(t, setupOf(t, backtest.Shares, stock(bars)), "entry: {fast: 5, slow: 20}")
	require.Greater(t, result.T, 3.0)
	require.Less(t, result.TimingT, 1.0)
}

func TestHoldingThroughAHugeRiseShowsNoTiming(t *testing.T) {
	bars := walks.Walk{Seed: 3, Bars: 4000, Drift: 0.0012, Volatility: 0.02}.Path()
	result := run(t, setupOf(t, backtest.Shares, stock(bars)), everyUpturn+"shares: {stop: none, target: none}")
	require.Greater(t, result.Tally.Returns.T(0), 2.0)
	require.InDelta(t, 0, result.Tally.TimingT(), 1.5)
}

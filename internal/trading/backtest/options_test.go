package backtest_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"outcry/internal/market"
	"outcry/internal/market/datafile"
	"outcry/internal/trading/backtest"
	"outcry/internal/trading/backtest/walks"
)

// quotes gives one day's 500 and 510 calls, each 20 cents wide, with the stock traded at five times the bars' price.
func quotes(bar int, spot, near, far float64) datafile.Snapshot {
	snapshot := datafile.Snapshot{Date: walks.Day(bar), Chain: market.Chain{Underlying: "XYZ", Spot: market.Quote{Bid: dollars(spot), Ask: dollars(spot)}}}
	for at, mid := range []float64{near, far} {
		snapshot.Options = append(snapshot.Options, market.Option{
			Contract: market.Contract{Root: "XYZ", Expiry: market.NewDate(2003, 2, 21), Right: market.Call, Strike: dollars(500 + 10*float64(at))},
			Quote:    market.Quote{Bid: dollars(mid - 0.1), Ask: dollars(mid + 0.1)}, Greeks: &market.Greeks{Delta: 0.5 - 0.2*float64(at)},
		})
	}
	return snapshot
}

func firstTrade(t *testing.T, style backtest.Style, bars []market.Bar, snapshots ...datafile.Snapshot) string {
	instrument := stock(bars)
	instrument.Chains = backtest.NewChainFile("XYZ", snapshots)
	trade := run(t, setupOf(t, style, instrument), everyUpturn+"long_options: {delta: 0.5}").TradeList[0]
	return fmt.Sprintf("%s %s, %s to %s on %s, %s: %s (%s)", trade.Quantity, trade.Position, trade.EntryPrice.Dollars(), trade.ExitPrice.Dollars(),
		market.DateOf(trade.Closed), trade.Reason, trade.Profit.Dollars(), trade.Prices)
}

func TestChainPricesAreCrossedBothWays(t *testing.T) {
	bars, days := afterSignal(flat(100), flat(104)), []datafile.Snapshot{quotes(3, 500, 9, 5), quotes(4, 520, 22, 13)}
	require.Equal(t, "2 XYZ February 21 500 call, $9.10 to $21.90 on 2003-01-08, target: $2,559.60 (chain file)",
		firstTrade(t, backtest.LongOptions, bars, days...))
	require.Equal(t, "4 XYZ February 21 500, 510 call spread, $4.20 to $8.80 on 2003-01-08, target: $1,838.40 (chain file)",
		firstTrade(t, backtest.Verticals, bars, days...))
}

func TestACoveredCallIsAssignedAtTheTradedPrice(t *testing.T) {
	bars := afterSignal(append([]candle{flat(100)}, slices.Repeat([]candle{flat(110)}, 40)...)...)
	// The shares gain $50 and the call takes back $40 of it, for a premium of $4.90; costs are $105.80.
	require.Equal(t, "2 XYZ February 21 510 call, -$4.90 to -$40 on 2003-02-21, expired: $2,874.20 (chain file, missing days modelled)",
		firstTrade(t, backtest.CoveredCalls, bars, quotes(3, 500, 9, 5)))
}

func TestALongOptionIsClosedTheDayBeforeExpiry(t *testing.T) {
	days := []datafile.Snapshot{}
	for bar := 3; bar < 40; bar++ {
		days = append(days, quotes(bar, 500, 9, 5))
	}
	require.Contains(t, firstTrade(t, backtest.LongOptions, afterSignal(slices.Repeat([]candle{flat(100)}, 40)...), days...), "2003-02-20, expiry")
}

func TestASplitThatTheBarsHideEndsARealContract(t *testing.T) {
	bars := afterSignal(flat(100), flat(100), flat(100), flat(100))
	require.Contains(t, firstTrade(t, backtest.LongOptions, bars, quotes(3, 500, 9, 5), quotes(4, 500, 9, 5), quotes(5, 125, 0.2, 0.1)), "to $8.90 on 2003-01-08, data break")
}

func TestAPutGainsNothingFromAFallThatMayBeASplit(t *testing.T) {
	bars := barsOf(flat(90), flat(92), flat(94), flat(96), flat(98), flat(100), flat(102), flat(104), flat(101), flat(101), flat(55), flat(55))
	trade := run(t, setupOf(t, backtest.LongOptions, stock(bars)), everyUpturn).TradeList[0]
	require.Contains(t, trade.Position, "put")
	require.Equal(t, "data break", trade.Reason)
	require.Negative(t, trade.Profit)
}

func TestAdjustedBarsNeverMeetRealStrikes(t *testing.T) {
	index := realBars(t, "exports/tradingview_SPX_1D.csv")
	index.Bars = backtest.Between(index.Bars, market.NewDate(2017, 12, 28), market.NewDate(2018, 1, 19))
	index.Chains = backtest.NewChainFile("SPX", realChains(t, "SPXW_2018_eod.csv"))
	adjusted := index
	adjusted.Bars = nil
	for _, bar := range index.Bars {
		adjusted.Bars = append(adjusted.Bars, market.Bar{Time: bar.Time, Open: bar.Open / 8, High: bar.High / 8, Low: bar.Low / 8, Close: bar.Close / 8})
	}
	const note = everyUpturn + "covered_calls: {days_out: 30}"
	for _, style := range backtest.Styles[1:] {
		asTraded, restated := setupOf(t, style, index), setupOf(t, style, adjusted)
		asTraded.Cash, restated.Cash = 1e6*market.Dollar, 1e6*market.Dollar
		want := run(t, asTraded, note)
		require.Equal(t, map[string]int{"chain file": want.Trades}, want.OptionPrices, style.Name)
		require.Equal(t, want.TradeList, run(t, restated, note).TradeList, style.Name)
	}
}

func TestModelledOptionsPayNothingOnRandomWalks(t *testing.T) {
	var total backtest.Tally
	for seed := range uint64(12) {
		setup := setupOf(t, backtest.LongOptions, stock(walks.Walk{Seed: seed, Bars: 1500, Volatility: 0.015}.Path()))
		result := run(t, setup, "entry: {fast: 3, slow: 10}")
		require.Equal(t, map[string]int{backtest.Modelled: result.Trades}, result.OptionPrices)
		total = backtest.Sum([]backtest.Tally{total, result.Tally})
	}
	require.Less(t, total.Gain, total.Loss)
}

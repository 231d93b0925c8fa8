package web

import (
	"net/netip"
	"testing"
	"time"

	"github.com/shopspring/decimal"
	"github.com/stretchr/testify/require"

	"outcry/internal/market"
	"outcry/internal/trading/desk"
	"outcry/internal/trading/strategy"
)

func leg(side market.Side, symbol string) market.Leg {
	return market.Leg{Symbol: symbol, Side: side, Ratio: 1}
}

const call100, call105, put95 = "KO270319C00100000", "KO270319C00105000", "KO270319P00095000"

func TestThePayoffOfEachStructure(t *testing.T) {
	for _, each := range []struct {
		structure market.Structure
		legs      strategy.Legs
		limit     float64
		// want is the most lost, the break-even and the most gained, on two units with the stock at 100.
		want [3]string
	}{
		{market.Shares, strategy.Legs{leg(market.Buy, "KO")}, 100.1, [3]string{"$200", "100.10", "unlimited"}},
		{market.LongOption, strategy.Legs{leg(market.Buy, call105)}, 2, [3]string{"$400", "107.00", "unlimited"}},
		{market.Spread, strategy.Legs{leg(market.Sell, call100), leg(market.Buy, call105)}, -1.5, [3]string{"$700", "101.50", "$300"}},
		{market.CashSecuredPut, strategy.Legs{leg(market.Sell, put95)}, -1, [3]string{"$18,800", "94.00", "$200"}},
		{market.CoveredCall, strategy.Legs{leg(market.Sell, call105)}, -2, [3]string{"$19,600", "98.00", "$1,400"}},
	} {
		proposal := strategy.Proposal{Structure: each.structure, Legs: each.legs, Quantity: decimal.NewFromInt(2), Limit: market.PriceFromFloat(each.limit)}
		payoff := payoffOf(proposal, 100*market.Dollar)
		require.Len(t, payoff.BreakEvens, 1)
		require.Equal(t, each.want, [3]string{payoff.MaxLoss, payoff.BreakEvens[0].Text, payoff.MaxGain}, each.structure)
	}
}

func TestACreditSpreadIsShownShortWithItsNetGreeks(t *testing.T) {
	spread := desk.Position{
		Legs: strategy.Legs{leg(market.Sell, call100), leg(market.Buy, call105)}, Quantity: decimal.NewFromInt(2), Entry: -2 * market.Dollar, Mark: -market.Dollar,
	}
	perShare := map[string]*market.Greeks{call100: {Delta: 0.5, Theta: -0.125}}
	require.Nil(t, greeksOf(spread, perShare), "half a position's greeks would mislead")
	perShare[call105] = &market.Greeks{Delta: 0.25, Theta: -0.0625}
	require.Equal(t, &market.Greeks{Delta: -50, Theta: 12.5}, greeksOf(spread, perShare))
	require.Equal(t, "−2 +50.00%", holding{Position: spread}.Size()+" "+change(holding{Position: spread}.Return()))
}

func TestFiguresCarryTheirSignAndNeverAMinusZero(t *testing.T) {
	for amount, want := range map[string]string{"1250": "+$1,250.00", "-2.5": "−$2.50", "-0.004": "$0.00", "0.004": "$0.00"} {
		require.Equal(t, want, signed(decimal.RequireFromString(amount)))
	}
	require.Equal(t, []string{"0.00%", "0.00%", "−1.23%"}, []string{change(-1e-6), change(1e-6), change(-0.0123)})
}

func TestWeeklyBarsAreJoinedFromDailyOnes(t *testing.T) {
	bar := func(day int, open, high, low, closed market.Price) market.Bar {
		return market.Bar{Time: market.NewDate(2026, time.December, day).At(0, 0), Open: open, High: high, Low: low, Close: closed, Volume: 1}
	}
	weeks := joined([]market.Bar{bar(24, 1, 1, 1, 1), bar(28, 5, 6, 4, 6), bar(30, 6, 9, 3, 8), bar(32, 8, 8, 7, 7)}, 1, "Week")
	want := bar(28, 5, 9, 3, 7)
	want.Volume = 3
	require.Equal(t, []market.Bar{bar(24, 1, 1, 1, 1), want}, weeks)
}

func TestAPortAloneMeansLoopback(t *testing.T) {
	for text, want := range map[string]string{
		"8800": "127.0.0.1:8800", ":8800": "127.0.0.1:8800", "localhost:0": "127.0.0.1:0", "[::1]:8700": "[::1]:8700", "0.0.0.0:8700": "0.0.0.0:8700",
	} {
		address, err := ParseAddress(text)
		require.NoError(t, err)
		require.Equal(t, want, address.String())
	}
	for _, text := range []string{"", "127.0.0.1", "desk.lan:8700", ":99999", "http://127.0.0.1:8700"} {
		_, err := ParseAddress(text)
		require.ErrorContains(t, err, "such as 127.0.0.1:8700", text)
	}
}

func FuzzParseAddress(f *testing.F) {
	f.Add("localhost:8700")
	f.Add("[::1]:0")
	f.Fuzz(func(t *testing.T, text string) {
		if address, err := ParseAddress(text); err == nil {
			again, err := ParseAddress(address.String())
			require.NoError(t, err)
			require.Equal(t, address, again)
			require.NotEqual(t, netip.Addr{}, address.Addr())
		}
	})
}

func FuzzChartView(f *testing.F) {
	f.Add("5Min", 0)
	f.Add("", 1825)
	f.Fuzz(func(t *testing.T, bars string, days int) {
		if view, err := (chartView{"KO", bars, days}).settled(); err == nil {
			require.Regexp(t, `^KO, (\d+-minute|\d+-hour|daily|weekly) bars(, \d+ \w+)?\.$`, view.String())
		}
	})
}

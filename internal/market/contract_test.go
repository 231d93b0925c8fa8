package market_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"outcry/internal/market"
)

func TestContractsAreReadFromTheRight(t *testing.T) {
	for symbol, want := range map[string][2]string{
		"NVDA270115C00140000":   {"NVDA January 15 140 call", "NVDA"},
		"F270115P00012500":      {"F January 15 12.5 put", "F"},
		"SPY   270115C00600000": {"SPY January 15 600 call", "SPY"},
		"XOM2241220P00280000":   {"XOM2 December 20 280 put", "XOM"},
		"BRKB270115C00500000":   {"BRKB January 15 500 call", "BRK.B"},
	} {
		contract, ok := market.ParseContract(symbol)
		require.True(t, ok, symbol)
		require.Equal(t, want, [2]string{contract.String(), market.Underlying(symbol)})
		require.Equal(t, contract.Root == "XOM2", contract.Adjusted())
		require.EqualValues(t, 100, market.Multiplier(symbol))
	}
	for _, symbol := range []string{"", "NVDA", "BRK.B", "270115C00140000", "NVDA270230C00140000", "NVDA270115X00140000", "nvda270115c00140000", "NVDA270115C00140000\n"} {
		_, ok := market.ParseContract(symbol)
		require.False(t, ok, symbol)
		require.Equal(t, symbol, market.Underlying(symbol))
	}
}

func TestIntrinsic(t *testing.T) {
	call := market.Contract{Root: "F", Expiry: market.NewDate(2027, time.January, 15), Right: market.Call, Strike: 10}
	put := call
	put.Right = market.Put
	require.Equal(t, []market.Price{2, 0, 0, 3}, []market.Price{call.Intrinsic(12), call.Intrinsic(7), put.Intrinsic(12), put.Intrinsic(7)})
}

func TestOptionTicksChangeAtThreeDollars(t *testing.T) {
	ticks := func(root string, penny bool) [2]market.Price {
		return [2]market.Price{market.OptionTick(root, penny, 299*market.Cent) / market.Cent, market.OptionTick(root, penny, -3*market.Dollar) / market.Cent}
	}
	require.Equal(t, [2]market.Price{5, 10}, ticks("ALL", false))
	require.Equal(t, [2]market.Price{1, 5}, ticks("NVDA", true))
	require.Equal(t, [2]market.Price{1, 1}, ticks("SPY", false))
}

func FuzzParseContract(f *testing.F) {
	f.Add("XOM2241220P00280000")
	f.Add("SPY   270115C00600000")
	f.Fuzz(func(t *testing.T, symbol string) {
		if contract, ok := market.ParseContract(symbol); ok {
			again, ok := market.ParseContract(contract.Symbol())
			require.True(t, ok && market.IsOption(symbol))
			require.Equal(t, contract, again)
		}
	})
}

package tape

import (
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"outcry/internal/market"
	"outcry/internal/market/pricing"
	"outcry/internal/market/symbols"
)

var monday = market.NewDate(2027, time.January, 4)

func TestEveryBuiltInNameHasALevel(t *testing.T) {
	for _, listing := range symbols.All() {
		require.NotEqual(t, -1, strings.Index(levels, "\n"+listing.Symbol+" "), "add %s to levels.txt", listing.Symbol)
	}
}

func TestHistoryHasTheStatedVolatilityAndDiffersBySeed(t *testing.T) {
	var firstCloses []market.Price
	for seed := range uint64(3) {
		for _, stock := range []*Stock{Find("NVDA"), Find("SPY")} {
			tape := &Tape{Seed: seed, Opened: monday.At(16, 0)}
			series := Series{Price: func(at time.Time) market.Price { return tape.Price(stock, at) }, Session: market.Calendar{}.Session, Last: tape.Opened}
			bars := slices.Collect(tape.Bars(series, Day, time.Time{}, tape.Opened))
			require.InDelta(t, 11*pricing.TradingDays, len(bars), 10)
			require.InEpsilon(t, stock.volatility, pricing.RealisedVolatility(bars, pricing.TradingDays), 0.06)
			require.Equal(t, market.PriceFromFloat(stock.level), bars[len(bars)-1].Close)
			var inSession, overnight float64
			for at, bar := range bars[1:] {
				inSession += math.Abs(math.Log(bar.Close.Float() / bar.Open.Float()))
				overnight += math.Abs(math.Log(bar.Open.Float() / bars[at].Close.Float()))
			}
			require.Greater(t, inSession, 1.4*overnight)
			require.NotContains(t, firstCloses, bars[0].Close)
			firstCloses = append(firstCloses, bars[0].Close)
		}
	}
}

func TestExpiriesAreFridaysOrTheSessionBefore(t *testing.T) {
	dates := new(Tape).Expiries(Find("NVDA"), market.NewDate(2027, time.March, 15))
	require.Equal(t, "2027-03-19", dates[0].String())
	require.Equal(t, "2027-03-25", dates[1].String(), "Good Friday")
	require.Contains(t, dates, market.NewDate(2027, time.June, 17), "Juneteenth is observed on the third Friday")
	require.Equal(t, "2029-01-19", dates[len(dates)-1].String())
}

func TestChainsAreOnTickListedAndFreeOfArbitrage(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		tape, stock := &Tape{}, Find(rapid.SampledFrom(symbols.All()).Draw(t, "stock").Symbol)
		spot := market.PriceFromFloat(stock.level * rapid.Float64Range(0.2, 3).Draw(t, "move")).Round(market.Cent)
		contract := market.Contract{Root: market.OptionRoot(stock.Symbol), Expiry: rapid.SampledFrom(tape.Expiries(stock, monday)).Draw(t, "expiry")}
		years := pricing.YearsUntil(contract.Expiry, monday.At(10, 0))
		for _, contract.Right = range []market.Right{market.Call, market.Put} {
			strikes := stock.Strikes(spot, years, math.MaxInt)
			require.IsIncreasing(t, strikes)
			if contract.Right == market.Put {
				slices.Reverse(strikes)
			}
			lowestAsk := market.Price(math.MaxInt64)
			for _, contract.Strike = range strikes {
				quote := stock.OptionQuote(contract, spot, years)
				require.True(t, tape.Lists(stock, contract, monday), contract)
				require.True(t, quote.Bid%stock.Tick(quote.Bid) == 0 && quote.Ask%stock.Tick(quote.Ask) == 0 && quote.Bid < quote.Ask, quote)
				require.GreaterOrEqual(t, quote.Ask, contract.Intrinsic(spot))
				require.LessOrEqual(t, quote.Bid, lowestAsk, "%s bids above a better contract's ask", contract)
				lowestAsk = min(lowestAsk, quote.Ask)
			}
		}
	})
}

func TestOptionsNearTheMoneyOnLiquidNamesAreTradable(t *testing.T) {
	tape, years := &Tape{}, 32.0/365
	for _, symbol := range []string{"NVDA", "AAPL", "TSLA", "MSFT", "AMD", "SPY", "QQQ", "KO", "F"} {
		stock := Find(symbol)
		spot := market.PriceFromFloat(stock.level)
		for _, strike := range stock.Strikes(spot, years, 1) {
			contract := market.Contract{Root: symbol, Expiry: monday + 32, Right: market.Call, Strike: strike}
			quote := stock.OptionQuote(contract, spot, years)
			require.Less(t, quote.Width(), quote.Mid().Scale(0.08), contract)
			require.Greater(t, tape.OpenInterest(stock, contract, spot, years), int64(1000))
		}
		low, high := market.Contract{Strike: spot.Scale(0.9)}, market.Contract{Strike: spot.Scale(1.1)}
		require.Greater(t, stock.Model(low, spot, years).Volatility, stock.Model(high, spot, years).Volatility)
	}
}

package market_test

import (
	"encoding/json"
	"testing"

	"github.com/shopspring/decimal"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"outcry/internal/market"
)

func TestParsePrice(t *testing.T) {
	for text, want := range map[string]market.Price{"2.50": 250 * market.Cent, "-0.01": -market.Cent, ".5": market.Dollar / 2, "0.0000005": 1} {
		got, err := market.ParsePrice(text)
		require.NoError(t, err)
		require.Equal(t, want, got, text)
	}
	for _, text := range []string{"", "two", "2,50", "1e3", "1e999999999", "NaN", "1000000001", "1.2.3"} {
		_, err := market.ParsePrice(text)
		require.ErrorContains(t, err, "is not a price", text)
	}
}

func TestDollars(t *testing.T) {
	for amount, want := range map[string]string{"0": "$0", "2.5": "$2.50", "-1250": "-$1,250", "999.999": "$1,000", "-0.001": "$0", "1234567.891": "$1,234,567.89"} {
		require.Equal(t, want, market.Dollars(decimal.RequireFromString(amount)))
	}
}

func TestPricesRoundToTicksAndSurviveJSONAndFloats(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		price, tick := market.Price(rapid.Int64Range(-1e12, 1e12).Draw(t, "price")), market.Price(rapid.Int64Range(1, 1e6).Draw(t, "tick"))
		floor, ceil, round := price.Floor(tick), price.Ceil(tick), price.Round(tick)
		require.True(t, floor%tick == 0 && floor <= price && price-floor < tick)
		require.True(t, ceil%tick == 0 && ceil >= price && ceil-price < tick)
		require.True(t, round%tick == 0 && 2*(round-price).Abs() <= tick)
		require.Equal(t, price, market.PriceFromFloat(price.Float()))

		text, err := json.Marshal(price)
		require.NoError(t, err)
		var read market.Price
		require.NoError(t, json.Unmarshal(text, &read))
		require.Equal(t, price, read)
	})
}

func TestFractions(t *testing.T) {
	for text, want := range map[string]string{"0.03": "3%", "3%": "3%", "2.5 %": "2.5%", "None": "0%", "150%": "150%"} {
		var fraction market.Fraction
		require.NoError(t, fraction.UnmarshalText([]byte(text)))
		require.Equal(t, want, fraction.String())
	}
	for _, text := range []string{"", "%", "3%%", "NaN", "inf%", "three", "0,03"} {
		require.ErrorContains(t, new(market.Fraction).UnmarshalText([]byte(text)), "is not a fraction", text)
	}
	require.Equal(t, "750", market.Fraction(0.03).Of(decimal.NewFromInt(25_000)).String())
}

func TestOnlyAnUncrossedQuoteWithABidIsTwoSided(t *testing.T) {
	require.True(t, market.Quote{Bid: 5, Ask: 5}.TwoSided())
	require.False(t, market.Quote{Bid: 0, Ask: 5}.TwoSided())
	require.False(t, market.Quote{Bid: 6, Ask: 5}.TwoSided())
}

func FuzzParsePrice(f *testing.F) {
	f.Add("-2.50")
	f.Add("999999999.9999999")
	f.Fuzz(func(t *testing.T, text string) {
		if price, err := market.ParsePrice(text); err == nil {
			again, err := market.ParsePrice(price.String())
			require.NoError(t, err)
			require.Equal(t, price, again)
		}
	})
}

func FuzzFraction(f *testing.F) {
	f.Add("2.5%")
	f.Add("1e-300")
	f.Fuzz(func(t *testing.T, text string) {
		var fraction, again market.Fraction
		if fraction.UnmarshalText([]byte(text)) == nil {
			written, err := fraction.MarshalText()
			require.NoError(t, err)
			require.NoError(t, again.UnmarshalText(written))
			require.InDelta(t, float64(fraction), float64(again), 0)
		}
	})
}

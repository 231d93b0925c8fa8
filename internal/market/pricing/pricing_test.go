package pricing_test

import (
	"encoding/csv"
	"math"
	"os"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"outcry/internal/market"
	"outcry/internal/market/pricing"
	"outcry/internal/testenv"
)

type reference struct {
	pricing.Inputs
	greek string
	want  float64
}

func references(t *testing.T, name, wantColumn string) []reference {
	file, err := os.Open(testenv.Data(t, "reference/"+name))
	require.NoError(t, err)
	defer func() { require.NoError(t, file.Close()) }()
	rows, err := csv.NewReader(file).ReadAll()
	require.NoError(t, err)
	var all []reference
	for _, row := range rows[1:] {
		cells := map[string]string{}
		for at, column := range rows[0] {
			cells[column] = row[at]
		}
		number := func(column string) float64 {
			value, err := strconv.ParseFloat(cells[column], 64)
			require.NoError(t, err)
			return value
		}
		all = append(all, reference{greek: cells["greek"], want: number(wantColumn), Inputs: pricing.Inputs{
			Right: market.Right(cells["type"]), Spot: number("spot"), Strike: number("strike"), Years: number("years"),
			Rate: number("rate"), Yield: number("dividend_yield"), Volatility: number("vol"),
		}})
	}
	require.NotEmpty(t, all)
	return all
}

func TestPublishedPrices(t *testing.T) {
	for _, row := range references(t, "black_scholes_prices.csv", "price") {
		require.InDelta(t, row.want, row.Price(), 1e-4, "%+v", row)
	}
}

func TestPublishedGreeks(t *testing.T) {
	for _, row := range references(t, "black_scholes_greeks.csv", "value") {
		greeks := row.Greeks()
		got := map[string]float64{
			"delta": greeks.Delta, "gamma": greeks.Gamma, "vega": greeks.Vega * 100, "rho": row.Rho() * 100,
			"theta_per_day": greeks.Theta, "theta_per_year": greeks.Theta * 365,
			"elasticity": greeks.Delta * row.Spot / row.Price(), "dividend_rho": -greeks.Delta * row.Spot * row.Years,
		}
		require.InDelta(t, row.want, got[row.greek], 1e-4, "%+v", row)
	}
}

func TestAmericanAgreesWithAFineTree(t *testing.T) {
	for _, name := range []string{"baw", "bjerksund_stensland_1993", "ju_1999", "longstaff_schwartz"} {
		for _, row := range references(t, "american_"+name+".csv", "our_binomial") {
			require.InDelta(t, row.want, row.American(), 0.01, "%+v", row)
		}
	}
}

// The first value is from Haug, Option Pricing Formulas (1998).
func TestKnownValues(t *testing.T) {
	call := pricing.Inputs{Right: market.Call, Spot: 60, Strike: 65, Years: 0.25, Rate: 0.08, Volatility: 0.3}
	require.InDelta(t, 2.1334, call.Price(), 1e-4)

	expiry := market.NewDate(2027, 1, 15)
	put := market.Contract{Root: "NVDA", Expiry: expiry, Right: market.Put, Strike: 140 * market.Dollar}
	expired := pricing.For(put, 137*market.Dollar, expiry.At(17, 0), 0.4)
	require.InDelta(t, 3, expired.Price(), 1e-9)
	require.InDelta(t, 3, expired.American(), 1e-9)
	require.Equal(t, market.Greeks{Delta: -1}, expired.Greeks())
	_, explained := expired.ImpliedVolatility(3.5)
	require.False(t, explained)
}

func anyInputs(t *rapid.T) pricing.Inputs {
	return pricing.Inputs{
		Right: rapid.SampledFrom([]market.Right{market.Call, market.Put}).Draw(t, "right"),
		Spot:  100, Strike: rapid.Float64Range(30, 300).Draw(t, "strike"),
		Years: rapid.Float64Range(0.001, 3).Draw(t, "years"), Volatility: rapid.Float64Range(0.02, 3).Draw(t, "volatility"),
		Rate: rapid.Float64Range(0, 0.1).Draw(t, "rate"), Yield: rapid.Float64Range(0, 0.1).Draw(t, "yield"),
	}
}

func TestImpliedVolatilityUndoesPrice(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		in := anyInputs(t)
		got, explained := in.ImpliedVolatility(in.Price())
		if in.Greeks().Vega > 1e-6 {
			require.True(t, explained)
			require.InDelta(t, in.Volatility, got, 1e-6)
		}
		for _, impossible := range []float64{-1, 0, 1000, math.NaN()} {
			_, explained = in.ImpliedVolatility(impossible)
			require.False(t, explained, impossible)
		}
	})
}

func TestAmericanLiesBetweenEuropeanAndTheMostItCanPay(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		in := anyInputs(t)
		require.GreaterOrEqual(t, in.American(), in.Price())
		require.LessOrEqual(t, in.American(), max(in.Spot, in.Strike))
	})
}

func TestRealisedVolatility(t *testing.T) {
	bars := []market.Bar{{Close: 100 * market.Dollar}, {Close: 110 * market.Dollar}, {Close: 100 * market.Dollar}}
	require.InDelta(t, math.Log(1.1)*math.Sqrt(2*252), pricing.RealisedVolatility(bars, pricing.TradingDays), 1e-9)
	require.Zero(t, pricing.RealisedVolatility(bars[:2], pricing.TradingDays))
}

func BenchmarkPricing(b *testing.B) {
	in := pricing.Inputs{Right: market.Put, Spot: 100, Strike: 95, Years: 0.1, Rate: 0.04, Volatility: 0.35}
	for name, run := range map[string]func(){
		"price": func() { in.Price() }, "greeks": func() { in.Greeks() },
		"implied": func() { in.ImpliedVolatility(2) }, "american": func() { in.American() },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				run()
			}
		})
	}
}

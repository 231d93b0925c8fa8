package pricing

import (
	"math"

	"gonum.org/v1/gonum/stat"

	"outcry/internal/market"
)

// TradingDays is the number of daily bars in a year.
const TradingDays = 252

const maxVolatility = 20

// ImpliedVolatility is the volatility at which Price gives this price; the
// inputs' own is ignored. It reports false for a price that none explains.
func (in Inputs) ImpliedVolatility(price float64) (float64, bool) {
	sign := in.sign()
	spot, strike, _ := in.terms()
	rootYears := math.Sqrt(in.Years)
	low, high := 0.0, maxVolatility*rootYears
	if explained := price > black(sign, spot, strike, low) && price < black(sign, spot, strike, high); !explained {
		return 0, false
	}
	// Newton's method from the inflection point, with bisection when a step leaves the bracket.
	moneyness := math.Log(spot / strike)
	deviation := min(max(math.Sqrt(2*math.Abs(moneyness)), 0.01), high)
	for range 100 {
		excess := black(sign, spot, strike, deviation) - price
		if excess > 0 {
			high = deviation
		} else {
			low = deviation
		}
		step := excess / (spot * density(moneyness/deviation+deviation/2))
		if math.Abs(step) < 1e-10 {
			break
		}
		if deviation -= step; !(deviation > low && deviation < high) {
			deviation = (low + high) / 2
		}
	}
	return deviation / rootYears, true
}

// RealisedVolatility is the yearly deviation of close-to-close log returns,
// or zero when the bars give fewer than two returns.
func RealisedVolatility(bars []market.Bar, barsPerYear float64) float64 {
	returns := make([]float64, 0, len(bars))
	for at := 1; at < len(bars); at++ {
		if before, after := bars[at-1].Close, bars[at].Close; before > 0 && after > 0 {
			returns = append(returns, math.Log(float64(after)/float64(before)))
		}
	}
	if len(returns) < 2 {
		return 0
	}
	return stat.StdDev(returns, nil) * math.Sqrt(barsPerYear)
}

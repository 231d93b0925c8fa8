// Package pricing values options. Prices are dollars per share; rates, yields
// and volatilities are yearly, continuous fractions.
package pricing

import (
	"math"
	"time"

	"outcry/internal/market"
)

// UsualRate stands in for the risk-free rate, which no feed supplies.
const UsualRate = 0.04

const daysPerYear = 365

// Inputs is an option and the market it is priced in.
type Inputs struct {
	Right        market.Right
	Spot, Strike float64
	Years        float64
	Rate, Yield  float64
	Volatility   float64
}

// For is a contract's inputs at the usual rate, with no dividend.
func For(contract market.Contract, spot market.Price, now time.Time, volatility float64) Inputs {
	return Inputs{
		Right: contract.Right, Spot: spot.Float(), Strike: contract.Strike.Float(),
		Years: YearsUntil(contract.Expiry, now), Rate: UsualRate, Volatility: volatility,
	}
}

// YearsUntil is the time left to 16:00 New York on the expiry date, never negative.
func YearsUntil(expiry market.Date, now time.Time) float64 {
	return max(expiry.At(16, 0).Sub(now).Hours(), 0) / (24 * daysPerYear)
}

func (in Inputs) sign() float64 {
	if in.Right == market.Put {
		return -1
	}
	return 1
}

// terms are the discounted spot and strike, and the deviation of the log price at expiry.
func (in Inputs) terms() (spot, strike, deviation float64) {
	years := max(in.Years, 0)
	return in.Spot * math.Exp(-in.Yield*years), in.Strike * math.Exp(-in.Rate*years), in.Volatility * math.Sqrt(years)
}

// Price is the Black-Scholes price of a European option.
func (in Inputs) Price() float64 {
	spot, strike, deviation := in.terms()
	return black(in.sign(), spot, strike, deviation)
}

func black(sign, spot, strike, deviation float64) float64 {
	if deviation <= 0 || spot <= 0 || strike <= 0 {
		return max(sign*(spot-strike), 0)
	}
	d1 := math.Log(spot/strike)/deviation + deviation/2
	return max(sign*(spot*normal(sign*d1)-strike*normal(sign*(d1-deviation))), 0)
}

// Greeks are the Black-Scholes sensitivities. With no time or volatility left, only delta remains.
func (in Inputs) Greeks() market.Greeks {
	sign := in.sign()
	spot, strike, deviation := in.terms()
	if deviation <= 0 || spot <= 0 || strike <= 0 {
		if sign*(spot-strike) > 0 {
			return market.Greeks{Delta: sign}
		}
		return market.Greeks{}
	}
	d1 := math.Log(spot/strike)/deviation + deviation/2
	spotLeg, strikeLeg := sign*spot*normal(sign*d1), sign*strike*normal(sign*(d1-deviation))
	curve := spot * density(d1)
	return market.Greeks{
		Delta: spotLeg / in.Spot,
		Gamma: curve / (in.Spot * in.Spot * deviation),
		Theta: (in.Yield*spotLeg - in.Rate*strikeLeg - curve*deviation/(2*in.Years)) / daysPerYear,
		Vega:  curve * math.Sqrt(in.Years) / 100,
	}
}

// Rho is the gain in price for one point of interest rate.
func (in Inputs) Rho() float64 {
	return in.Years * (in.Greeks().Delta*in.Spot - in.Price()) / 100
}

func normal(x float64) float64 { return math.Erfc(-x/math.Sqrt2) / 2 }

func density(x float64) float64 { return math.Exp(-x*x/2) / (math.Sqrt2 * math.SqrtPi) }

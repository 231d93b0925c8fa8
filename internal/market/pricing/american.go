package pricing

import (
	"math"

	"outcry/internal/market"
)

const treeSteps = 128

// American is the price of an option that may be exercised early: a binomial
// tree whose last step is Black-Scholes, extrapolated from two step sizes
// (Broadie and Detemple's BBSR method).
func (in Inputs) American() float64 {
	floor := max(in.Price(), in.sign()*(in.Spot-in.Strike))
	gained, forgone := in.Yield, in.Rate
	if in.Right == market.Put {
		gained, forgone = forgone, gained
	}
	if neverEarly := gained <= 0 && forgone >= 0; neverEarly || in.Years <= 0 || in.Volatility <= 0 {
		return floor
	}
	return max(2*in.tree(treeSteps)-in.tree(treeSteps/2), floor)
}

func (in Inputs) tree(steps int) float64 {
	sign, years := in.sign(), in.Years/float64(steps)
	deviation := in.Volatility * math.Sqrt(years)
	// Centring the tree on the forward price keeps the odds between 0 and 1 at any volatility.
	growth, discount := math.Exp((in.Rate-in.Yield)*years), math.Exp(-in.Rate*years)
	jump := math.Exp(deviation)
	down, upOdds := growth/jump, 1/(1+jump)
	upWeight, downWeight := discount*upOdds, discount*(1-upOdds)

	var spots, values [treeSteps]float64
	spot := in.Spot * math.Pow(down, float64(steps-1))
	for node := range steps {
		spots[node] = spot
		values[node] = max(black(sign, spot*growth*discount, in.Strike*discount, deviation), sign*(spot-in.Strike))
		spot *= jump * jump
	}
	back := 1 / down
	for nodes := steps - 1; nodes > 0; nodes-- {
		for node := range nodes {
			spots[node] *= back
			value := downWeight*values[node] + upWeight*values[node+1]
			if exercise := sign * (spots[node] - in.Strike); exercise > value {
				value = exercise
			}
			values[node] = value
		}
	}
	return values[0]
}

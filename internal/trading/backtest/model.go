package backtest

import (
	"math"
	"regexp"
	"slices"
	"time"

	"outcry/internal/market"
	"outcry/internal/market/pricing"
)

// Model prices options from a stock's own bars: Black-Scholes at a premium
// over realised volatility, with lower strikes dearer.
type Model struct {
	Premium float64 `yaml:"premium" json:"premium"`
	// Skew is the share by which volatility rises for each standard deviation that a strike lies below the stock.
	Skew      float64 `yaml:"skew" json:"skew"`
	IndexSkew float64 `yaml:"index_skew" json:"index_skew"`
}

var indexes = []string{"SPY", "SPX", "XSP", "VOO", "IVV", "VTI", "QQQ", "NDX", "IWM", "RUT", "DIA"}

// surface is the model for one symbol at one moment.
type surface struct{ atTheMoney, skew float64 }

func (m Model) surface(t *track, bar int) surface {
	found := surface{m.Premium * t.volatilities()[bar], m.Skew}
	if slices.Contains(indexes, t.Symbol) {
		found.skew = m.IndexSkew
	}
	return found
}

// apply sets the volatility of an option's inputs.
func (s surface) apply(inputs pricing.Inputs) pricing.Inputs {
	// Real smiles flatten out beyond these many deviations.
	const lowest, highest = -3, 1.2
	inputs.Volatility = s.atTheMoney
	if deviation := s.atTheMoney * math.Sqrt(inputs.Years); deviation > 0 {
		inputs.Volatility *= 1 - s.skew*min(max(math.Log(inputs.Strike/inputs.Spot)/deviation, lowest), highest)
	}
	return inputs
}

// worth is never below what exercise would bring.
func worth(contract market.Contract, inputs pricing.Inputs) market.Price {
	return max(market.PriceFromFloat(inputs.Price()), contract.Intrinsic(market.PriceFromFloat(inputs.Spot)))
}

// realisedVolatilities gives each bar the mean of the last month's and the last
// year's volatility, from the closes of earlier days. It is zero for the first week.
// It goes by the mean size of a move, which one wild day sways less than it does the deviation.
func (t *track) realisedVolatilities() []float64 {
	const week, month, year = 5, 20, 250
	volatilities := make([]float64, len(t.Bars))
	for _, run := range t.stretches {
		moves := []float64{0}
		var previous, current float64
		over := func(days int) float64 {
			days = min(days, len(moves)-1)
			return (moves[len(moves)-1] - moves[len(moves)-1-days]) / float64(days) * math.Sqrt(math.Pi/2*pricing.TradingDays)
		}
		for at := run.from + 1; at < run.to; at++ {
			if t.days[at] != t.days[at-1] {
				closed := t.Bars[at-1].Close.Float()
				if previous > 0 {
					change := math.Log(closed / previous)
					moves = append(moves, moves[len(moves)-1]+math.Abs(change))
				}
				if previous = closed; len(moves) > week {
					current = (over(month) + over(year)) / 2
				}
			}
			volatilities[at] = current
		}
	}
	return volatilities
}

// StrikeStep is a usual distance between listed strikes, at most the one given.
func StrikeStep(most market.Price) market.Price {
	step := 10 * market.Cent
	for _, usual := range []float64{0.25, 0.5, 1, 2.5, 5, 10, 25, 50, 100} {
		if price := market.PriceFromFloat(usual); price <= most {
			step = price
		}
	}
	return step
}

var optionRoot = regexp.MustCompile(`^[A-Z]{1,5}$`)

// listing is the part of a chain that a request needs.
type listing struct {
	symbol   string
	right    market.Right
	from, to market.Date
}

// modelledChain lists every Friday's options, three deviations either side of
// the stock. Its strikes are on the scale of the bars, and never were listed.
func modelledChain(wanted listing, spot market.Price, now time.Time, volatility surface, costs Costs, calendar market.Calendar) market.Chain {
	const deviations, strikesPerDeviation, dearestStrike = 3, 8, 99_999 * market.Dollar
	chain := market.Chain{Underlying: wanted.symbol, Spot: market.Quote{Bid: spot, Ask: spot}}
	root := market.OptionRoot(wanted.symbol)
	if !optionRoot.MatchString(root) {
		root = "STOCK"
	}
	for friday := wanted.from.AddDays(int(time.Friday-wanted.from.Weekday()+7) % 7); friday <= wanted.to; friday += 7 {
		contract := market.Contract{Root: root, Expiry: calendar.Previous(friday + 1).Date, Right: wanted.right}
		inputs := pricing.For(contract, spot, now, 0)
		deviation := min(max(volatility.atTheMoney*math.Sqrt(inputs.Years), 0.01), 0.5)
		step := StrikeStep(spot.Scale(deviation / strikesPerDeviation))
		highest := min(spot.Scale(math.Exp(deviations*deviation)), dearestStrike)
		for contract.Strike = spot.Scale(math.Exp(-deviations * deviation)).Ceil(step); contract.Strike <= highest; contract.Strike += step {
			inputs.Strike = contract.Strike.Float()
			skewed := volatility.apply(inputs)
			chain.Options = append(chain.Options, market.Option{
				Contract: contract, Quote: costs.OptionQuote(worth(contract, skewed)),
				IV: skewed.Volatility, Greeks: new(skewed.Greeks()), OpenInterest: -1, PennyProgram: true,
			})
		}
	}
	return chain
}

package suggest

import (
	"math"
	"slices"
	"time"

	"github.com/shopspring/decimal"

	"outcry/internal/books/ledger"
	"outcry/internal/market"
	"outcry/internal/market/pricing"
)

// Market is what is known of one stock at one moment.
type Market struct {
	Chain market.Chain
	Now   time.Time
	// Practice marks made-up prices.
	Practice bool
	// Reference is the price that the tax rules go by. When it is zero, the chain's own stands in.
	Reference market.Price
	// Earnings is the next date, or zero. Fund marks a stock that has none.
	Earnings  market.Date
	Fund      bool
	Dividends []market.Dividend
}

func (m Market) spot() market.Price { return m.Chain.Spot.Mid() }

// priced gives an option's volatility and delta, worked out from its quote where the chain has none.
func (m Market) priced(option market.Option) (volatility, delta float64, known bool) {
	if option.Greeks != nil && option.IV > 0 {
		return option.IV, option.Greeks.Delta, true
	}
	inputs := pricing.For(option.Contract, m.spot(), m.Now, 0)
	if option.TwoSided() {
		inputs.Volatility, known = inputs.ImpliedVolatility(option.Mid().Float())
	}
	if option.Greeks != nil {
		return inputs.Volatility, option.Greeks.Delta, true
	}
	return inputs.Volatility, inputs.Greeks().Delta, known
}

// iv30 is the at-the-money volatility at 30 days: between the expiries on either side, linear in variance.
func (m Market) iv30() float64 {
	nearest := map[market.Date]market.Option{}
	for _, option := range m.Chain.Options {
		best, seen := nearest[option.Expiry]
		if option.IV, _, _ = m.priced(option); option.IV > 0 && (!seen || (option.Strike-m.spot()).Abs() < (best.Strike-m.spot()).Abs()) {
			nearest[option.Expiry] = option
		}
	}
	today := market.DateOf(m.Now)
	var before, after market.Date
	for expiry := range nearest {
		if expiry > today && expiry <= today+30 {
			before = max(before, expiry)
		} else if expiry > today && (after == 0 || expiry < after) {
			after = expiry
		}
	}
	if before == 0 || after == 0 {
		return nearest[max(before, after)].IV
	}
	variance := func(expiry market.Date) float64 {
		return nearest[expiry].IV * nearest[expiry].IV * float64(expiry-today)
	}
	weight := float64(today+30-before) / float64(after-before)
	return math.Sqrt((variance(before)*(1-weight) + variance(after)*weight) / 30)
}

func fourPlaces(value float64, known bool) decimal.NullDecimal {
	if !known || math.IsNaN(value) || math.IsInf(value, 0) {
		return decimal.NullDecimal{}
	}
	return decimal.NewNullDecimal(decimal.NewFromFloat(value).Round(4))
}

// Conditions are what the books archive of each option in the chain, by symbol.
func (m Market) Conditions() map[string]ledger.Conditions {
	strikes := map[market.Date][]market.Price{}
	for _, option := range m.Chain.Options {
		strikes[option.Expiry] = append(strikes[option.Expiry], option.Strike)
	}
	for expiry, listed := range strikes {
		slices.Sort(listed)
		strikes[expiry] = slices.Compact(listed)
	}
	reference, volatility := m.Reference, m.iv30()
	if reference == 0 {
		reference = m.spot()
	}
	all := make(map[string]ledger.Conditions, len(m.Chain.Options))
	for _, option := range m.Chain.Options {
		_, delta, known := m.priced(option)
		all[option.Symbol()] = ledger.Conditions{
			Delta: fourPlaces(delta, known), IV30: fourPlaces(volatility, volatility > 0), Reference: reference,
			Benchmark: ledger.Benchmark(option.Contract, market.DateOf(m.Now), reference, strikes[option.Expiry]),
		}
	}
	return all
}

package strategy

import (
	"fmt"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"outcry/internal/market"
)

// Legs is one unit of a position, as the order that would open it.
type Legs []market.Leg

// Closing is the legs of the order that closes them.
func (l Legs) Closing() Legs {
	closing := slices.Clone(l)
	for i := range closing {
		closing[i].Side, closing[i].Closing = closing[i].Side.Opposite(), true
	}
	return closing
}

// Underlying is the stock behind the legs.
func (l Legs) Underlying() string { return market.Underlying(l[0].Symbol) }

// AreShares tells a stock from options.
func (l Legs) AreShares() bool { return !market.IsOption(l[0].Symbol) }

// Has reports whether a leg is in the symbol.
func (l Legs) Has(symbol string) bool { return l.Signed(symbol) != 0 }

// Signed is how many of the symbol one unit holds, negative for a short.
func (l Legs) Signed(symbol string) int64 {
	for _, leg := range l {
		if leg.Symbol == symbol {
			return leg.Side.Sign() * leg.Ratio
		}
	}
	return 0
}

// Overlap reports a symbol in common.
func (l Legs) Overlap(other Legs) bool {
	return slices.ContainsFunc(l, func(leg market.Leg) bool { return other.Has(leg.Symbol) })
}

// Contracts is the legs' option series; it is empty for shares.
func (l Legs) Contracts() (contracts []market.Contract) {
	for _, leg := range l {
		if contract, ok := market.ParseContract(leg.Symbol); ok {
			contracts = append(contracts, contract)
		}
	}
	return contracts
}

// Expiry is the earliest expiry, or zero for shares.
func (l Legs) Expiry() (earliest market.Date) {
	for _, contract := range l.Contracts() {
		if earliest == 0 || contract.Expiry < earliest {
			earliest = contract.Expiry
		}
	}
	return earliest
}

// Worth is the dollars in a quantity of units at a price.
func (l Legs) Worth(price market.Price, quantity decimal.Decimal) decimal.Decimal {
	return (price * market.Price(market.Multiplier(l[0].Symbol))).Decimal().Mul(quantity)
}

// Net is the signed quote of one unit: Ask is what trading the legs costs at
// once, Bid the best that could be hoped for. It is as old as its oldest leg,
// and false if a leg's quote is missing or crossed. An option may lack a bid.
func (l Legs) Net(quotes map[string]market.Quote) (net market.Quote, ok bool) {
	for i, leg := range l {
		quote := quotes[leg.Symbol]
		unbid := market.IsOption(leg.Symbol) && quote.Bid == 0 && quote.Ask > 0
		if !quote.TwoSided() && !unbid {
			return market.Quote{}, false
		}
		near, far := quote.Bid, quote.Ask
		if leg.Side == market.Sell {
			near, far = -quote.Ask, -quote.Bid
		}
		net.Bid += near * market.Price(leg.Ratio)
		net.Ask += far * market.Price(leg.Ratio)
		net.Indicative = net.Indicative || quote.Indicative
		if i == 0 || quote.At.Before(net.At) {
			net.At = quote.At
		}
	}
	return net, true
}

// Payoff is one unit's signed value at expiry with the stock at spot.
func (l Legs) Payoff(spot market.Price) (value market.Price) {
	for _, leg := range l {
		worth := spot
		if contract, ok := market.ParseContract(leg.Symbol); ok {
			worth = contract.Intrinsic(spot)
		}
		value += worth * market.Price(leg.Side.Sign()*leg.Ratio)
	}
	return value
}

// Range is the least and most that one unit can be worth at expiry. A side
// without bound is NoStop or NoTarget.
func (l Legs) Range() (least, most market.Price) {
	least, most = l.Payoff(0), l.Payoff(0)
	var highest market.Price
	for _, contract := range l.Contracts() {
		value := l.Payoff(contract.Strike)
		least, most, highest = min(least, value), max(most, value), max(highest, contract.Strike)
	}
	switch slope := l.Payoff(highest+market.Dollar) - l.Payoff(highest); {
	case slope > 0:
		most = NoTarget
	case slope < 0:
		least = NoStop
	}
	return least, most
}

// Describe names a quantity of units: "2 NVDA January 15 140 calls".
func (l Legs) Describe(quantity decimal.Decimal) string {
	plural := "s"
	if quantity.Equal(decimal.NewFromInt(1)) {
		plural = ""
	}
	if l.AreShares() {
		return fmt.Sprintf("%s share%s of %s", quantity, plural, l[0].Symbol)
	}
	return fmt.Sprintf("%s %s%s", quantity, l.Name(), plural)
}

// Name names one unit: "NVDA January 15 140, 145 call spread".
func (l Legs) Name() string {
	contracts := l.Contracts()
	if len(contracts) == 0 {
		return l[0].Symbol + " shares"
	}
	first := contracts[0]
	if len(contracts) == 1 {
		return first.String()
	}
	strikes := make([]market.Price, len(contracts))
	for i, contract := range contracts {
		strikes[i] = contract.Strike
	}
	slices.Sort(strikes)
	var spoken []string
	for _, strike := range slices.Compact(strikes) {
		spoken = append(spoken, strike.String())
	}
	noun := "spread"
	switch shape := l.Shape(); {
	case shape == Vertical:
		noun = string(first.Right) + " spread"
	case shape != "":
		noun = string(shape)
	}
	return fmt.Sprintf("%s %s %s %s", first.Root, first.Expiry.Format("January 2"), strings.Join(spoken, ", "), noun)
}

// Shape is what traders call the legs, or empty if they have no common name.
func (l Legs) Shape() Shape {
	contracts := l.Contracts()
	calls := 0
	for _, contract := range contracts {
		if contract.Right == market.Call {
			calls++
		}
	}
	switch {
	case len(contracts) == 0:
		return Stock
	case len(contracts) == 1:
		return Single
	case len(contracts) == 2 && calls != 1:
		return Vertical
	case len(contracts) == 2 && contracts[0].Strike == contracts[1].Strike:
		return Straddle
	case len(contracts) == 2:
		return Strangle
	case len(contracts) == 4 && calls == 2:
		return IronCondor
	}
	return ""
}

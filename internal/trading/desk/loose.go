package desk

import (
	"cmp"
	"slices"

	"github.com/shopspring/decimal"

	"outcry/internal/events"
	"outcry/internal/market"
	"outcry/internal/trading/strategy"
)

// loosePosition starts an empty, unmanaged position in one leg.
func (m *machine) loosePosition(leg market.Leg) *position {
	legs := strategy.Legs{{Symbol: leg.Symbol, Side: leg.Side, Ratio: 1}}
	p := &position{ID: m.newID(), Underlying: legs.Underlying(), Structure: structureOf(legs), Legs: legs, Owner: Elsewhere, Loose: true}
	p.Trace = p.ID
	m.Positions = append(m.Positions, p)
	return p
}

func structureOf(legs strategy.Legs) market.Structure {
	request := strategy.Request{Shape: legs.Shape(), Side: legs[0].Side}
	if request.Shape == strategy.Single {
		request.Right = legs.Contracts()[0].Right
	}
	return request.Structure()
}

// breakUp turns units of a spread into one position for each leg. Those of a
// managed spread stay under its rules, measured from their present prices, and
// those of a spread that was being closed go on being closed.
func (m *machine) breakUp(spread *position, units decimal.Decimal) (singles []*position) {
	spread.Quantity = spread.Quantity.Sub(units)
	under := find(m.closesOn(spread), func(i *intent) bool { return !i.Fixed && i.Leg == "" && i.Remaining.GreaterThan(spread.Quantity) })
	for _, leg := range spread.Legs {
		held, sign := heldIn(m.Held, leg.Symbol), market.Price(leg.Side.Sign())
		p := m.loosePosition(leg)
		price := cmp.Or(m.quotes[leg.Symbol].Mid(), heldIn(m.brokerHeld, leg.Symbol).Price, held.Price)
		m.grow(p, times(units, leg.Ratio), price*sign)
		p.Trace, p.Owner, p.OpenedAt, p.Entry = spread.Trace, spread.Owner, spread.OpenedAt, cmp.Or(held.AveragePrice, price)*sign
		if spread.Managed {
			p.Managed, p.Structure, p.Exits.Investment = true, market.Spread, spread.Exits.Investment
		}
		if under != nil {
			m.closeWhole(p, under.Trace, under.Reason).ByRule = under.ByRule
		}
		singles = append(singles, p)
	}
	return singles
}

// hedgeDelivery ties the shares of an assigned short leg to the long leg that
// bounds their loss, so that no exit rule can sell the one and leave the other bare.
func (m *machine) hedgeDelivery(o *outside, assignedSymbol string, units decimal.Decimal, singles []*position) {
	short, _ := market.ParseContract(assignedSymbol)
	leg := market.Leg{Symbol: short.Underlying(), Side: market.Buy}
	if short.Right == market.Call {
		leg.Side = market.Sell
	}
	long := find(singles, func(p *position) bool {
		return p.Legs[0].Side == market.Buy && p.Legs.Contracts()[0].Right == short.Right
	})
	sign := leg.Side.Sign()
	shares := decimal.Min(units.Mul(sharesPerContract), times(o.differences[leg.Symbol], sign), times(heldIn(o.positions, leg.Symbol).Quantity, sign))
	if long == nil || !shares.IsPositive() {
		return
	}
	p := m.loosePosition(leg)
	m.grow(p, shares, short.Strike*market.Price(sign))
	o.differences.settle(leg.Symbol, times(shares, sign))
	p.Owner, p.Managed, p.Exits.Investment, long.Hedges = long.Owner, true, true, p.ID
	m.tell(p, long.Trace, events.KindAssignment, "Your %s still bounds the loss on those shares, so I will close them together.", long.Legs.Name())
}

// pairLooseLegs joins each loose short option with the nearest loose long one
// of its expiry and right, since the broker lists a spread only leg by leg.
func (m *machine) pairLooseLegs() {
	loose := filter(m.Positions, func(p *position) bool {
		return p.Loose && len(p.Legs) == 1 && !p.isShares() && p.Hedges == "" && len(m.intentsOn(p)) == 0
	})
	for _, short := range filter(loose, func(p *position) bool { return p.Legs[0].Side == market.Sell }) {
		sold := short.Legs.Contracts()[0]
		longs := filter(loose, func(p *position) bool {
			bought := p.Legs.Contracts()[0]
			return p.Legs[0].Side == market.Buy && p.Managed == short.Managed && bought.Root == sold.Root && bought.Expiry == sold.Expiry && bought.Right == sold.Right
		})
		distance := func(p *position) market.Price { return (p.Legs.Contracts()[0].Strike - sold.Strike).Abs() }
		slices.SortStableFunc(longs, func(a, b *position) int { return cmp.Compare(distance(a), distance(b)) })
		for _, long := range longs {
			if units := decimal.Min(short.Quantity, long.Quantity); units.IsPositive() {
				m.pair(short, long, units)
			}
		}
	}
}

func (m *machine) pair(short, long *position, units decimal.Decimal) {
	short.Quantity, long.Quantity = short.Quantity.Sub(units), long.Quantity.Sub(units)
	p := m.loosePosition(long.Legs[0])
	p.Legs, p.Structure = strategy.Legs{long.Legs[0], short.Legs[0]}, market.Spread
	m.grow(p, units, long.Anchor.Value+short.Anchor.Value)
	p.Owner, p.Managed, p.OpenedAt, p.Entry = short.Owner, short.Managed, short.OpenedAt, long.Entry+short.Entry
	p.Exits.Investment = short.Exits.Investment
}

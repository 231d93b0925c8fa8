package desk

import (
	"cmp"
	"slices"

	"github.com/shopspring/decimal"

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
	for _, leg := range spread.Legs {
		held, sign := heldIn(m.Held, leg.Symbol), market.Price(leg.Side.Sign())
		p := m.loosePosition(leg)
		price := cmp.Or(m.quotes[leg.Symbol].Mid(), heldIn(m.brokerHeld, leg.Symbol).Price, held.Price)
		m.grow(p, times(units, leg.Ratio), price*sign)
		p.Trace, p.Owner, p.OpenedAt, p.Entry = spread.Trace, spread.Owner, spread.OpenedAt, cmp.Or(held.AveragePrice, price)*sign
		if spread.Managed {
			p.Managed, p.Structure = true, market.Spread
		}
		if at := slices.IndexFunc(m.closesOn(spread), func(i *intent) bool { return !i.Fixed }); at >= 0 {
			under := m.closesOn(spread)[at]
			m.closeWhole(p, under.Trace, under.Reason).ByRule = under.ByRule
		}
		singles = append(singles, p)
	}
	return singles
}

// pairLooseLegs joins each loose short option with the nearest loose long one
// of its expiry and right, since the broker lists a spread only leg by leg.
func (m *machine) pairLooseLegs() {
	loose := filter(m.Positions, func(p *position) bool {
		return p.Loose && len(p.Legs) == 1 && !p.isShares() && len(m.intentsOn(p)) == 0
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
}

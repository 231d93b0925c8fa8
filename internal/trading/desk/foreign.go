package desk

import (
	"maps"
	"slices"
	"time"

	"github.com/shopspring/decimal"

	"outcry/internal/events"
	"outcry/internal/market"
	"outcry/internal/trading/strategy"
)

// Foreign orders are those working at the broker that Outcry did not place.

// foreignAgainst leaves out the held half of a bracket, which takes the same shares as the other half.
func (s *state) foreignAgainst(symbol string, sign int64) (total decimal.Decimal) {
	for _, o := range s.foreign {
		if signed := strategy.Legs(o.Legs).Signed(symbol); signed*sign < 0 && o.Status != market.StatusHeld {
			total = total.Add(times(o.Quantity.Sub(o.Filled), signed).Abs())
		}
	}
	return total
}

const cancelEvery = 10 * time.Second

// cancelForeign reports whether it is the first time of asking.
func (m *machine) cancelForeign(o market.Order) bool {
	askedAt, asked := m.cancelAskedAt[o.ID]
	if asked && m.since(askedAt) < cancelEvery || !m.afford(1, exitShare) {
		return false
	}
	m.cancelAskedAt[o.ID] = m.now.Elapsed
	m.do(cancel{brokerID: o.ID})
	return !asked
}

// holdingUp is the foreign orders that leave too little of a position free to close so many units.
func (s *state) holdingUp(p *position, legs strategy.Legs, units decimal.Decimal) (orders []market.Order) {
	for _, leg := range legs {
		sign := p.Legs.Signed(leg.Symbol)
		if s.holding(leg.Symbol).Abs().Sub(s.foreignAgainst(leg.Symbol, sign)).LessThan(units) {
			orders = append(orders, filter(s.foreign, func(o market.Order) bool { return strategy.Legs(o.Legs).Signed(leg.Symbol)*sign < 0 })...)
		}
	}
	return orders
}

// crossing is the foreign orders for which the broker may refuse a close: one on
// the other side trips the wash rule, and a call being written holds the shares.
func (s *state) crossing(p *position, legs strategy.Legs) []market.Order {
	return filter(s.foreign, func(o market.Order) bool {
		other := strategy.Legs(o.Legs)
		writesCall := other.Underlying() == p.Underlying && isShortCall(other) && !other[0].Closing && (p.isShares() || p.isLongCall())
		return writesCall || opposed(legs, other)
	})
}

func opposed(legs, other strategy.Legs) bool {
	return slices.ContainsFunc(legs, func(leg market.Leg) bool { return other.Signed(leg.Symbol)*leg.Side.Sign() < 0 })
}

// clearForeign cancels the user's own orders that keep a walked close from going.
func (m *machine) clearForeign(i *intent, p *position, blocking []market.Order) {
	for _, o := range blocking {
		if !i.Fixed && m.cancelForeign(o) {
			m.tell(p, i.Trace, events.KindOrder, "Your own order to %s blocks the exit, so I am cancelling it.", requestText(o.OrderRequest))
		}
	}
}

func isShortCall(legs strategy.Legs) bool {
	contracts := legs.Contracts()
	return len(contracts) == 1 && contracts[0].Right == market.Call && legs[0].Side == market.Sell
}

func (m *machine) setForeign(orders []market.Order) {
	m.foreign = orders
	maps.DeleteFunc(m.cancelAskedAt, func(id string, _ time.Duration) bool {
		return !slices.ContainsFunc(orders, func(o market.Order) bool { return o.ID == id })
	})
}

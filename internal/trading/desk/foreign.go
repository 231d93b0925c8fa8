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

func (s *state) foreignAgainst(symbol string, sign int64) (total decimal.Decimal) {
	for _, o := range s.foreign {
		if signed := strategy.Legs(o.Legs).Signed(symbol); signed*sign < 0 {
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

// clearForeign cancels the user's own orders that keep a walked close from going:
// a resting sale holds the position, and a resting purchase trips the wash rule.
func (m *machine) clearForeign(i *intent, p *position) {
	if i.Fixed {
		return
	}
	for _, o := range m.foreign {
		legs := strategy.Legs(o.Legs)
		writesCall := p.isShares() && legs.Underlying() == p.Underlying && isShortCall(legs) && !o.Legs[0].Closing
		if (p.Legs.Overlap(legs) || writesCall) && m.cancelForeign(o) {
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

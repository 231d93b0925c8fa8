package desk

import (
	"slices"

	"github.com/shopspring/decimal"

	"outcry/internal/events"
	"outcry/internal/market"
	"outcry/internal/trading/strategy"
)

// trailStep is how far a trailing stop must rise before the broker's copy follows it.
const trailStep = 0.005

// protectShares keeps a good-till-cancelled stop at the broker on every managed
// share that covers no call, and lifts it around any other order in the symbol.
func (m *machine) protectShares() {
	if !m.sync.caughtUp {
		return
	}
	stops := map[string][]*order{}
	for _, o := range m.Orders {
		if o.Purpose == protecting && o.live() {
			stops[o.Position] = append(stops[o.Position], o)
		}
	}
	free := map[string]decimal.Decimal{}
	for _, p := range m.Positions {
		if !p.isShares() || !p.Managed && len(stops[p.ID]) == 0 {
			continue
		}
		if _, counted := free[p.Underlying]; !counted {
			free[p.Underlying] = m.protectable(p.Underlying)
		}
		level, units := m.stopOf(p), decimal.Zero
		if level > 0 && p.Legs[0].Side == market.Buy {
			level = level.Floor(p.Legs.Tick(level, true))
			units = decimal.Min(m.unoffered(p), free[p.Underlying]).Floor()
			free[p.Underlying] = free[p.Underlying].Sub(units)
		}
		m.keepStop(p, stops[p.ID], level, units)
	}
}

// underWay leaves out a close that only waits for the open, and so leaves the stop where it is.
func (m *machine) underWay(i *intent) bool { return m.marketOpen() || m.liveOrder(i) != nil }

// protectable is none while another order is at work in the stock. A sale that
// rests at the user's limit takes only its own shares.
func (m *machine) protectable(stock string) decimal.Decimal {
	if slices.ContainsFunc(m.Intents, func(i *intent) bool {
		return m.position(i.Position).Legs.Has(stock) && (!i.Closes || !i.Fixed) && m.underWay(i)
	}) {
		return decimal.Zero
	}
	return m.uncommittedShares(stock, m.unoffered)
}

func (m *machine) unoffered(p *position) decimal.Decimal {
	units := p.Quantity
	for _, i := range m.closesOn(p) {
		if p.isShares() && m.underWay(i) {
			units = units.Sub(i.Remaining)
		}
	}
	return decimal.Max(units, decimal.Zero)
}

func (m *machine) keepStop(p *position, live []*order, level market.Price, units decimal.Decimal) {
	for at, o := range live {
		trailing := m.rulesOf(p).Trail > 0 && p.Exits.Stop == nil && level > o.Stop && level < o.Stop.Scale(1+trailStep)
		if at > 0 || !o.unfilled().Equal(units) || o.Stop != level && !trailing {
			m.withdraw(o)
		}
	}
	if len(live) > 0 || !units.IsPositive() || !m.mayPlaceStop(p, level) || m.closable(p, p.Legs.Closing(), nil).LessThan(units) || !m.afford(1, entryShare) {
		return
	}
	request := market.OrderRequest{Legs: p.Legs.Closing(), Quantity: units, Type: market.StopOrder, Stop: level, TimeInForce: market.GoodTillCancelled}
	m.send(m.newOrder(protecting, p, nil, request, sending))
}

// mayPlaceStop guards against a stop above the market, which would sell at once:
// after a split, the old level is one. Where the price has really gone through, the exit rule takes over.
func (m *machine) mayPlaceStop(p *position, level market.Price) bool {
	maybeSplit := m.disputed(p) || p.jump != nil || m.sync.succeeded < p.stopNeedsSync
	return !maybeSplit && m.valueOf(p) > level && m.due(p.stopRetryAt)
}

// stopMoved follows the broker's report of a protective stop.
func (m *machine) stopMoved(o *order) {
	switch p := m.position(o.Position); {
	case p == nil || o.State != cancelled:
	case o.Unwanted:
		p.stopFailures = 0
	default:
		// The broker cancels orders for a corporate action, so the position is read again first.
		p.stopNeedsSync, m.sync.wanted = m.sync.started+1, true
	}
}

// liftingStops reports that an entry must wait for a stop of ours to be cancelled.
func (m *machine) liftingStops(entering *position) bool {
	return slices.ContainsFunc(m.Orders, func(o *order) bool {
		return o.Purpose == protecting && o.live() && o.Unwanted && o.Legs[0].Symbol == entering.Underlying &&
			(entering.isShares() || entering.Structure == market.CoveredCall)
	})
}

// stopAlarmAfter lets a passing refusal go unremarked.
const stopAlarmAfter = 3

func (m *machine) stopRefused(p *position, why string) {
	p.stopFailures++
	p.stopRetryAt = m.after(backoff(p.stopFailures))
	if p.stopFailures == stopAlarmAfter {
		m.tell(p, p.Trace, events.KindAlarm, "The broker will not hold a stop on %s: %s. It is protected only while I am running.", p.describe(), why)
	}
}

// stopAtBroker is the units that a stop at the broker protects.
func (s *state) stopAtBroker(p *position) (units decimal.Decimal) {
	for _, o := range s.Orders {
		if o.Position == p.ID && o.Purpose == protecting && o.State == working && !o.Unwanted {
			units = units.Add(o.unfilled())
		}
	}
	return units
}

// needsDaemon reports a stop, a deadline or a close that nothing would see to with Outcry off.
func (s *state) needsDaemon(p *position) bool {
	plan := s.planOf(p)
	stop, _ := plan.StopLevel(p.State)
	return p.held() && (stop != strategy.NoStop && s.stopAtBroker(p).LessThan(p.Quantity) || plan.Deadline != strategy.Never ||
		slices.ContainsFunc(s.closesOn(p), func(i *intent) bool { return !i.Fixed || !i.Placed }))
}

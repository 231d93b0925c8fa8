package desk

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/shopspring/decimal"

	"outcry/internal/market"
	"outcry/internal/trading/strategy"
)

// positionLag is how long the broker's positions may trail a fill that it has reported.
const positionLag = 3 * time.Second

// differences is, by symbol, the broker's quantity less ours.
type differences map[string]decimal.Decimal

func (d differences) symbols() []string { return slices.Sorted(maps.Keys(d)) }

func (d differences) settle(symbol string, quantity decimal.Decimal) {
	if d[symbol] = d[symbol].Sub(quantity); d[symbol].IsZero() {
		delete(d, symbol)
	}
}

func (s *state) differences(held []market.Position) differences {
	found := differences{}
	for _, h := range held {
		found[h.Symbol] = h.Quantity
	}
	for _, p := range s.Positions {
		for _, leg := range p.Legs {
			found.settle(leg.Symbol, times(p.Quantity, leg.Side.Sign()*leg.Ratio))
		}
	}
	return found
}

// reconcile makes the positions those of the broker, and reports that none is left in doubt.
func (m *machine) reconcile(r *brokerRead, listed map[*order]bool) bool {
	maps.DeleteFunc(m.filledAt, func(_ string, at time.Duration) bool { return r.startedAt-at > positionLag })
	found := m.differences(r.positions)
	m.sync.disputed = found.symbols()
	doubtful := filter(m.sync.disputed, func(symbol string) bool {
		_, justFilled := m.filledAt[symbol]
		return justFilled || slices.ContainsFunc(m.Orders, func(o *order) bool {
			return o.live() && o.State != journalling && !listed[o] && o.legs().Has(symbol)
		})
	})
	for _, symbol := range doubtful {
		delete(found, symbol)
	}
	if len(found) > 0 && !r.deep {
		m.sync.wantedDeep = true
		return false
	}
	if len(found) > 0 {
		m.explain(&outside{brokerRead: r, differences: found, quiet: m.AsOf.IsZero()})
		m.journal.dirty, m.polling.hurried = true, true
	}
	if m.sync.disputed = doubtful; len(doubtful) > 0 {
		return false
	}
	m.journal.dirty = m.journal.dirty || !slices.EqualFunc(m.Held, r.positions, func(a, b market.Position) bool {
		return a.Symbol == b.Symbol && a.Quantity.Equal(b.Quantity)
	})
	m.Held = r.positions
	return true
}

// outside is the changes that no order of ours accounts for.
type outside struct {
	*brokerRead
	differences differences
	// quiet is for the first reading ever, when all that is held is news.
	quiet bool
}

func heldIn(held []market.Position, symbol string) market.Position {
	if at := slices.IndexFunc(held, func(h market.Position) bool { return h.Symbol == symbol }); at >= 0 {
		return held[at]
	}
	return market.Position{Symbol: symbol}
}

func (m *machine) explain(o *outside) {
	m.applySplits(o)
	causes := map[string]cause{}
	for _, symbol := range o.differences.symbols() {
		causes[symbol] = m.causeOf(o, symbol)
		if !o.quiet {
			m.announceChange(o, symbol, causes[symbol])
		}
	}
	// A spread that went whole must not be taken for legs that went one by one.
	for _, p := range filter(m.Positions, func(p *position) bool { return len(p.Legs) > 1 }) {
		m.takeAway(o, p, causes[p.Legs[0].Symbol])
	}
	for _, symbol := range o.differences.symbols() {
		m.takeSingles(o, symbol, causes[symbol])
		for _, p := range filter(m.Positions, func(p *position) bool { return len(p.Legs) > 1 && p.Legs.Has(symbol) }) {
			if units := decimal.Min(p.Quantity, o.missing(symbol, p).Ceil()); units.IsPositive() {
				m.announceBreak(p, units)
				m.breakUp(p, units)
				m.takeSingles(o, symbol, causes[symbol])
			}
		}
		if extra := o.differences[symbol]; !extra.IsZero() {
			m.addOutside(heldIn(o.positions, symbol), extra)
		}
	}
	m.pairLooseLegs()
}

// missing is how many of the position's units the difference in a symbol would take.
func (o *outside) missing(symbol string, p *position) decimal.Decimal {
	return o.differences[symbol].Div(decimal.NewFromInt(-p.Legs.Signed(symbol)))
}

// takeSingles takes from the user's own holding before one that Outcry manages.
func (m *machine) takeSingles(o *outside, symbol string, why cause) {
	for _, managed := range []bool{false, true} {
		for _, p := range m.Positions {
			if len(p.Legs) == 1 && p.Legs.Has(symbol) && p.Managed == managed {
				m.takeAway(o, p, why)
			}
		}
	}
}

func (m *machine) takeAway(o *outside, p *position, why cause) {
	units := p.Quantity
	for _, leg := range p.Legs {
		units = decimal.Min(units, o.missing(leg.Symbol, p))
	}
	if len(p.Legs) > 1 {
		units = units.Floor()
	}
	if !units.IsPositive() {
		return
	}
	for _, leg := range p.Legs {
		o.differences.settle(leg.Symbol, times(units, -p.Legs.Signed(leg.Symbol)))
	}
	value := cmp.Or(p.mark, p.Anchor.Value)
	if why == expired || why == assigned && len(p.Legs) == 1 {
		value = 0
	}
	m.shrink(p, units, value, string(why))
}

func (m *machine) addOutside(held market.Position, extra decimal.Decimal) {
	leg := market.Leg{Symbol: held.Symbol, Side: market.Buy, Ratio: 1}
	if extra.IsNegative() {
		leg.Side = market.Sell
	}
	p := find(m.Positions, func(p *position) bool { return !p.Managed && slices.Equal(p.Legs, strategy.Legs{leg}) })
	if p == nil {
		p = m.loosePosition(leg)
	}
	m.grow(p, extra.Abs(), held.Price*market.Price(leg.Side.Sign()))
	// The broker gives one average for the symbol, of which the other positions' part is known.
	cost := held.AveragePrice.Decimal().Mul(held.Quantity)
	for _, other := range m.Positions {
		if other != p && len(other.Legs) == 1 && other.Legs.Has(held.Symbol) {
			cost = cost.Sub(other.Entry.Decimal().Mul(other.Quantity))
		}
	}
	p.Entry = held.AveragePrice * market.Price(leg.Side.Sign())
	if p.isShares() && cost.Sign() == extra.Sign() {
		p.Entry = market.PriceFromDecimal(cost.Div(p.Quantity))
	}
}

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
		m.journal.dirty, m.polling.hurried = true, true
		if !m.explain(&outside{brokerRead: r, differences: found, quiet: m.AsOf.IsZero()}) {
			m.sync.wantedDeep, m.sync.notBefore = true, m.after(syncEvery)
			return false
		}
	}
	m.sync.missingAt = 0
	if m.sync.disputed = doubtful; len(doubtful) > 0 {
		return false
	}
	m.journal.dirty = m.journal.dirty || !slices.EqualFunc(m.Held, r.positions, func(a, b market.Position) bool {
		return a.Symbol == b.Symbol && a.Quantity.Equal(b.Quantity)
	})
	m.Held, m.HeldAt = r.positions, m.marketNow().Add(-m.since(r.startedAt))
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

// explain reports false while it is too soon to believe that a managed position has gone.
func (m *machine) explain(o *outside) bool {
	m.applySplits(o)
	symbols, causes := o.differences.symbols(), map[string]cause{}
	for _, symbol := range symbols {
		causes[symbol] = m.causeOf(o, symbol)
	}
	if m.awaitsEvidence(o, causes) {
		return false
	}
	for _, symbol := range symbols {
		if !o.quiet {
			m.announceChange(o, symbol, causes[symbol])
		}
	}
	// A spread that went whole must not be taken for legs that went one by one.
	for _, p := range filter(m.Positions, func(p *position) bool { return len(p.Legs) > 1 }) {
		m.takeAway(o, p, causes[p.Legs[0].Symbol])
	}
	// Options come first, since an assignment accounts for shares.
	for _, symbol := range slices.Concat(filter(symbols, market.IsOption), slices.DeleteFunc(slices.Clone(symbols), market.IsOption)) {
		m.absorb(o, symbol, causes[symbol])
	}
	m.pairLooseLegs()
	return true
}

// evidencePatience is how long the list of positions must lack something that no activity accounts for.
const evidencePatience = time.Minute

// awaitsEvidence keeps a list that is briefly empty or short from costing a position its stop.
func (m *machine) awaitsEvidence(o *outside, causes map[string]cause) bool {
	explained := slices.ContainsFunc(slices.Collect(maps.Values(causes)), func(why cause) bool { return why != unexplained })
	losesManaged := slices.ContainsFunc(m.Positions, func(p *position) bool {
		return p.Managed && p.held() && slices.ContainsFunc(p.Legs, func(leg market.Leg) bool {
			return times(heldIn(o.positions, leg.Symbol).Quantity, leg.Side.Sign()).LessThan(p.Quantity) && causes[leg.Symbol] != ""
		})
	})
	if explained || !losesManaged {
		return false
	}
	m.sync.missingAt = cmp.Or(m.sync.missingAt, m.now.Elapsed)
	return m.since(m.sync.missingAt) < evidencePatience
}

// absorb gives one symbol's difference to the positions in it.
func (m *machine) absorb(o *outside, symbol string, why cause) {
	m.takeSingles(o, symbol, why)
	for _, p := range filter(m.Positions, func(p *position) bool { return len(p.Legs) > 1 && p.Legs.Has(symbol) }) {
		units := decimal.Min(p.Quantity, o.missing(symbol, p).Ceil())
		if !units.IsPositive() {
			continue
		}
		m.announceBreak(p, units)
		singles := m.breakUp(p, units)
		if why == assigned && p.Managed {
			m.hedgeDelivery(o, symbol, units, singles)
		}
		m.takeAway(o, find(singles, func(single *position) bool { return single.Legs.Has(symbol) }), why)
	}
	if extra := o.differences[symbol]; !extra.IsZero() {
		m.addOutside(heldIn(o.positions, symbol), extra)
	}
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
	if why == unexplained {
		why = tradedElsewhere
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

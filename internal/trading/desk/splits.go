package desk

import (
	"slices"

	"github.com/shopspring/decimal"

	"outcry/internal/events"
	"outcry/internal/market"
	"outcry/internal/trading/strategy"
)

// A split changes a holding's quantity, and an option's symbol, but not what it
// cost. That tells it from a trade even before the broker lists the activity.

var (
	// costLeeway allows for the cash paid in place of a fraction of a share.
	costLeeway = decimal.RequireFromString("0.01")
	leastSplit = decimal.RequireFromString("0.04")
)

func sameCost(before, after market.Position) bool {
	cost := func(h market.Position) decimal.Decimal { return h.AveragePrice.Decimal().Mul(h.Quantity) }
	return !cost(before).IsZero() && cost(after).Sub(cost(before)).Abs().LessThanOrEqual(cost(before).Abs().Mul(costLeeway))
}

func (m *machine) applySplits(o *outside) {
	renamed := map[string]market.Position{}
	for _, symbol := range o.differences.symbols() {
		before := heldIn(m.Held, symbol)
		if before.Quantity.IsZero() || !before.Quantity.Equal(m.holding(symbol)) {
			continue
		}
		if after, found := o.successor(before, renamed); found {
			renamed[symbol] = after
		}
	}
	for _, p := range m.Positions {
		if p.held() && !slices.ContainsFunc(p.Legs, func(leg market.Leg) bool { return renamed[leg.Symbol].Symbol == "" }) {
			m.split(p, renamed)
		}
	}
	current := m.differences(o.positions)
	for _, symbol := range o.differences.symbols() {
		if o.differences[symbol] = current[symbol]; current[symbol].IsZero() {
			delete(o.differences, symbol)
		}
	}
}

// successor is what a holding became, if it was split or adjusted.
func (o *outside) successor(before market.Position, taken map[string]market.Position) (market.Position, bool) {
	contract, isOption := market.ParseContract(before.Symbol)
	reported := slices.ContainsFunc(o.activities, func(a market.Activity) bool {
		return a.Kind == market.ActivitySplit && market.Underlying(a.Symbol) == market.Underlying(before.Symbol)
	})
	after := heldIn(o.positions, before.Symbol)
	if !isOption {
		change := after.Quantity.Sub(before.Quantity).Div(before.Quantity).Abs()
		moved := after.AveragePrice != before.AveragePrice && after.Quantity.Sign() == before.Quantity.Sign()
		return after, moved && change.GreaterThan(leastSplit) && (sameCost(before, after) || reported && after.Quantity.Abs().LessThan(before.Quantity.Abs()))
	}
	if !after.Quantity.IsZero() {
		return after, false
	}
	for _, candidate := range o.positions {
		other, _ := market.ParseContract(candidate.Symbol)
		isNew := o.differences[candidate.Symbol].Equal(candidate.Quantity)
		// A roll made elsewhere also swaps one series for another, but keeps the root and the number.
		adjusted := reported || other.Root != contract.Root || !candidate.Quantity.Equal(before.Quantity)
		if isNew && adjusted && other.Underlying() == contract.Underlying() && other.Expiry == contract.Expiry && other.Right == contract.Right &&
			sameCost(before, candidate) && !isSuccessor(taken, candidate.Symbol) {
			return candidate, true
		}
	}
	return after, false
}

func isSuccessor(taken map[string]market.Position, symbol string) bool {
	for _, successor := range taken {
		if successor.Symbol == symbol {
			return true
		}
	}
	return false
}

// splitRatio is the simplest ratio near after over before. What it leaves
// over, such as a fraction paid in cash, is then a difference like any other.
func splitRatio(before, after decimal.Decimal) (given, taken decimal.Decimal) {
	const mostTaken = 100
	for n := range int64(mostTaken) {
		taken = decimal.NewFromInt(n + 1)
		exact := after.Mul(taken).Div(before)
		if given = exact.Round(0); given.Sub(exact).Abs().LessThanOrEqual(exact.Mul(costLeeway)) {
			return given, taken
		}
	}
	return after, before
}

// split restates a position and its exit levels in the new units.
func (m *machine) split(p *position, renamed map[string]market.Position) {
	was, first := p.describe(), p.Legs[0].Symbol
	before, after := heldIn(m.Held, first), renamed[first]
	given, taken := after.Quantity, before.Quantity
	if p.isShares() {
		// Shares may also have been sold meanwhile, which changes their number but not their average price.
		given, taken = splitRatio(after.AveragePrice.Decimal(), before.AveragePrice.Decimal())
	}
	scale := func(units decimal.Decimal) decimal.Decimal { return units.Mul(given).DivRound(taken, 9) }
	factor := after.AveragePrice.Float() / before.AveragePrice.Float()
	rescale := func(level *market.Price) *market.Price {
		if level == nil {
			return nil
		}
		return new(level.Scale(factor))
	}
	legs := slices.Clone(p.Legs)
	for at := range legs {
		legs[at].Symbol = renamed[legs[at].Symbol].Symbol
	}
	for _, i := range m.intentsOn(p) {
		i.Remaining = scale(i.Remaining)
		if i.Fixed || !i.Closes {
			m.end(i, "the stock was split")
		}
		m.withdraw(m.liveOrder(i))
	}
	p.Legs, p.Quantity, p.Closed = legs, scale(p.Quantity), scale(p.Closed)
	p.Entry, p.Basis, p.State.Peak = p.Entry.Scale(factor), p.Basis.Scale(factor), p.State.Peak.Scale(factor)
	p.Exits = strategy.Overrides{Investment: p.Exits.Investment, Stop: rescale(p.Exits.Stop), Target: rescale(p.Exits.Target)}
	p.Anchor, p.watch = anchor{Value: p.Anchor.Value.Scale(factor)}, watch{pricedAt: m.now.Elapsed}
	m.quotes = nil
	m.polling.epoch++
	m.tell(p, p.Trace, events.KindPosition, "After a split, %s became %s.%s", was, p.describe(), m.planText(p))
}

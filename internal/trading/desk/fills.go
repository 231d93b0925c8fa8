package desk

import (
	"fmt"

	"github.com/shopspring/decimal"

	"outcry/internal/events"
	"outcry/internal/market"
)

const mostRereads = 5

// hear takes in a report of an order. Reports may repeat or come out of turn.
func (m *machine) hear(o *order, report market.Order) {
	o.BrokerID, o.unlisted, o.missingAt = report.ID, false, 0
	if o.Edited {
		m.takeEdit(o, report)
	}
	m.book(o, report)
	next := working
	switch {
	case report.Status == market.StatusFilled && report.Filled.LessThan(o.Quantity) && o.checks < mostRereads:
		// The reply contradicts itself, so the order is read again before it is believed.
		o.unlisted = true
	case report.Status == market.StatusFilled:
		next = filled
	case report.Status == market.StatusRejected:
		next = rejected
	case report.Status.Final():
		next = cancelled
	}
	wasLost := o.State == lost
	if !m.move(o, next) {
		return
	}
	if wasLost {
		m.withdraw(o)
	}
	if !o.live() && report.SubmittedAt.After(o.EndedAt) {
		o.EndedAt = report.SubmittedAt
	}
	m.sync.wanted = m.sync.wanted || !o.live() && len(m.sync.disputed) > 0
	i := m.intent(o.Intent)
	switch {
	case report.Status == market.StatusReplaced && report.ReplacedBy != "":
		m.followEdit(o, report.ReplacedBy)
	case next == rejected:
		m.refused(o, "it was rejected after being accepted")
	case o.Purpose == protecting:
		m.stopMoved(o)
	case i == nil:
	case next == working:
		m.placed(i)
	case next == cancelled && !o.Unwanted && (i.Fixed || !i.Closes):
		m.end(i, map[bool]string{true: "it ran out at the close", false: "it was cancelled at the broker"}[report.Status == market.StatusExpired])
	}
}

// book counts only the increase in a report's filled quantity, so each fill counts once.
func (m *machine) book(o *order, report market.Order) {
	total := decimal.Min(report.Filled, o.Quantity)
	units := total.Sub(o.Filled)
	p := m.position(o.Position)
	if !units.IsPositive() || p == nil {
		return
	}
	value := averagePrice(o, report).Decimal().Mul(total)
	price := market.PriceFromDecimal(value.Sub(o.Value).Div(units))
	o.Filled, o.Value = total, value

	for _, leg := range o.Legs {
		m.filledAt[leg.Symbol] = m.now.Elapsed
	}
	m.spent = m.spent.Add(o.legs().Worth(max(price, 0), units))
	m.sync.wanted = true
	text := tradedText(o.Legs, units, price)
	m.record(o.Trace, "fill", text, Fill{ClientID: o.ClientID, Legs: o.Legs, Quantity: units, Price: price})

	i := m.intent(o.Intent)
	if len(o.Legs) < len(p.Legs) && p.held() {
		p = find(m.breakUp(p, decimal.Min(units, p.Quantity)), func(single *position) bool { return single.Legs.Overlap(o.Legs) })
		defer m.pairLooseLegs()
	}
	var profit decimal.Decimal
	switch {
	case o.Purpose == opening:
		m.grow(p, units, price)
	case i != nil:
		profit = m.shrink(p, units, -price, i.Reason)
	case o.Purpose == protecting:
		plan := m.planOf(p)
		_, reason := plan.StopLevel(p.State)
		profit = m.shrink(p, units, -price, reason.String())
		text = fmt.Sprintf("the stop at the broker %s, for %s", text, profitText(profit))
	default:
		m.shrink(p, units, -price, userReason)
	}
	if i == nil {
		m.tell(p, o.Trace, events.KindFill, "Filled: %s.", text)
		return
	}
	i.Remaining = decimal.Max(i.Remaining.Sub(units), decimal.Zero)
	i.Filled, i.Value, i.Profit = i.Filled.Add(units), i.Value.Add(price.Decimal().Mul(units)), i.Profit.Add(profit)
	// A walked order is summed up within seconds; one that rests may take all day.
	if i.Fixed && i.Remaining.IsPositive() {
		m.tell(p, i.Trace, events.KindFill, "Part filled: %s, with %s still working.", text, i.Remaining)
	}
}

// Fill is the detail of a fill in the trail.
type Fill struct {
	ClientID string          `json:"client_id"`
	Legs     []market.Leg    `json:"legs"`
	Quantity decimal.Decimal `json:"quantity"`
	// Price is signed: positive was paid.
	Price market.Price `json:"price"`
}

// averagePrice is the signed net of all that has filled, or the order's own price if the broker gives none.
func averagePrice(o *order, report market.Order) (net market.Price) {
	priced := 0
	for at, leg := range report.Legs {
		if at < len(report.LegPrices) && report.LegPrices[at] > 0 && o.legs().Has(leg.Symbol) {
			net += report.LegPrices[at] * market.Price(o.legs().Signed(leg.Symbol))
			priced++
		}
	}
	if priced < len(o.Legs) {
		return o.Limit - o.Stop
	}
	return net
}

// adopt takes over an exit or stop of ours that the journal never saw.
func (m *machine) adopt(report market.Order) *order {
	why, positionID, intentID, ours := parseExitID(report.ClientID)
	p := m.position(positionID)
	if p == nil && why == protecting && !report.Status.Final() {
		// The journal lost the position, and the user has had its shares managed again.
		p = find(m.Positions, func(p *position) bool { return p.Managed && p.held() && p.Legs.Overlap(report.Legs) })
	}
	if !ours || p == nil || !p.Legs.Overlap(report.Legs) {
		return nil
	}
	o := &order{OrderRequest: report.OrderRequest, Purpose: why, Position: p.ID, Intent: intentID, Trace: p.Trace, State: unknown, sentAt: m.now.Elapsed}
	m.Orders = append(m.Orders, o)
	if why != protecting && m.intent(intentID) == nil && !report.Status.Final() {
		leg := ""
		if len(report.Legs) < len(p.Legs) {
			leg = report.Legs[0].Symbol
		}
		m.Intents = append(m.Intents, &intent{
			Leg: leg, ID: intentID, Trace: p.Trace, Position: p.ID, Closes: true, Reason: userReason, Remaining: report.Quantity,
			pricing: pricing{Fixed: why == resting, Limit: report.Limit, TimeInForce: report.TimeInForce}, startedAt: m.now.Elapsed,
		})
	}
	// One that is already over was replaced or ended before the crash, not by the broker.
	o.Unwanted = report.Status.Final()
	return o
}

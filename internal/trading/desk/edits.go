package desk

import (
	"slices"

	"outcry/internal/events"
	"outcry/internal/market"
)

// Outcry never replaces an order, but the user may edit one of its orders in the
// broker's app. That makes a new order, which must not be taken for a stranger's.

// followEdit takes the successor as ours, on the old terms until it has been read.
func (m *machine) followEdit(old *order, successorID string) {
	successor := &order{
		OrderRequest: old.OrderRequest, Purpose: old.Purpose, Position: old.Position, Intent: old.Intent, Trace: old.Trace,
		BrokerID: successorID, State: unknown, Edited: true, Unwanted: old.Unwanted, sentAt: m.now.Elapsed,
	}
	successor.ClientID, successor.Quantity = "edited-"+successorID, old.unfilled()
	m.Orders = append(m.Orders, successor)
	m.setForeign(slices.DeleteFunc(slices.Clone(m.foreign), func(o market.Order) bool { return o.ID == successorID }))
}

// takeEdit makes the user's new terms those of the stop or the intent.
func (m *machine) takeEdit(o *order, report market.Order) {
	report.ClientID, report.Legs = o.ClientID, o.Legs
	o.OrderRequest, o.Edited = report.OrderRequest, false
	p, i := m.position(o.Position), m.intent(o.Intent)
	switch {
	case o.Unwanted || p == nil:
		return
	case o.Purpose == protecting && report.Stop > 0:
		p.Exits.Stop = new(report.Stop)
	case i == nil || i.ByRule:
		m.withdraw(o)
		return
	default:
		i.pricing = pricing{Limit: report.Limit, Fixed: true, TimeInForce: report.TimeInForce}
		i.Remaining, i.Whole, i.Placed = report.Quantity, false, true
	}
	m.tell(p, o.Trace, events.KindOrder, "You changed an order at the broker. It is now to %s.", requestText(o.OrderRequest))
}

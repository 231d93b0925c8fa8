package desk

import (
	"time"

	"outcry/internal/market"
	"outcry/internal/trading/strategy"
)

// entryLife is how long a walked entry may work before the read-back is stale.
const entryLife = 45 * time.Second

// entry is a proposal with the facts that only its preview could fetch.
type entry struct {
	strategy.Proposal
	owner    Origin
	listings map[string]market.Option
	earnings market.Date
	// quotes are the preview's own, which serve until the desk has polled for newer.
	quotes map[string]heardQuote
}

// carryOut is the one door for entries: the gate and the breakers run again on
// what is known now, whatever they said before.
func (e *entry) carryOut(m *machine, trace string) (string, error) {
	if err := m.approve(e, trace, &m.state); err != nil {
		return "", err
	}
	p := &position{
		ID: m.newID(), Trace: trace, Underlying: e.Legs.Underlying(), Structure: e.Structure,
		Legs: e.Legs, Owner: e.owner, Managed: true, Exits: e.Exits,
	}
	m.Positions = append(m.Positions, p)
	m.begin(&intent{
		Trace: trace, Position: p.ID, Remaining: e.Quantity,
		pricing: pricing{Limit: e.Limit, Fixed: e.Fixed, AtMarket: e.AtMarket, TimeInForce: e.TimeInForce},
	})
	return "Sending.", nil
}

// approve judges an entry against a state, journals the decision, and counts an entry that passes.
func (m *machine) approve(e *entry, trace string, against *state) error {
	checks := against.review(e, against.portfolio())
	if !checks.Passed() {
		return m.refuse(trace, &Refusal{Order: actionText(e.Legs, e.Quantity), Checks: checks})
	}
	m.record(trace, decisionKind, "approved: "+actionText(e.Legs, e.Quantity)+" "+priceText(e.Legs, e.Limit),
		Decision{Outcome: "approved", Origin: e.owner, Proposal: &e.Proposal, Checks: checks})
	m.entryTimes = append(m.recentEntries(), m.now.Elapsed)
	m.Day.Entries, m.Day.EntriesOn = m.entriesToday()+1, m.today()
	return nil
}

func (m *machine) driveEntry(i *intent, p *position, live *order) {
	price := func() (market.Price, bool) { return m.entryPrice(i, p) }
	switch {
	case m.since(i.startedAt) > entryLife && (!i.Fixed || live == nil):
		why := "it did not fill at the price you heard"
		if !i.Placed {
			why = "it could not be placed in time"
		}
		m.end(i, why)
		m.withdraw(live)
	case live != nil:
		m.walk(i, live, price)
	case m.trading() && m.due(i.retryAt) && !m.liftingStops(p):
		if limit, known := price(); known {
			request := market.OrderRequest{Legs: p.Legs, Quantity: i.Remaining, Type: market.LimitOrder, Limit: limit, TimeInForce: i.TimeInForce}
			m.newOrder(opening, p, i, request, journalling).needsSave = m.journal.started + 1
		}
	}
}

// entryPrice is never past the price that was read back.
func (m *machine) entryPrice(i *intent, p *position) (market.Price, bool) {
	if i.Fixed {
		return i.Limit, true
	}
	net, quoted := m.fresh(p, p.Legs)
	if !quoted {
		return 0, false
	}
	if net.Indicative && i.step >= walkSteps {
		// The real far side is unknown, so the last try is the most that was agreed to.
		return i.Limit, true
	}
	price := min(walkPrice(i, p.Legs, net), i.Limit)
	if (price > 0) != (i.Limit > 0) {
		return i.Limit, true
	}
	return price, true
}

// sendWhenDurable lets an entry go only once the journal holds its client id.
func (m *machine) sendWhenDurable(o *order) {
	switch {
	case o.Unwanted:
		m.move(o, denied)
	case m.journal.durable >= o.needsSave && m.afford(1, entryShare):
		m.move(o, sending)
		m.send(o)
	}
}

// endEntries gives up the working entries that pass a test.
func (m *machine) endEntries(why string, affected func(*position) bool) {
	for _, i := range m.Intents {
		if !i.Closes && affected(m.position(i.Position)) {
			m.end(i, why)
		}
	}
}

func everyPosition(*position) bool { return true }

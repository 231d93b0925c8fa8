package desk

import (
	"slices"
	"time"

	"github.com/shopspring/decimal"

	"outcry/internal/events"
	"outcry/internal/market"
	"outcry/internal/trading/strategy"
)

// pricing is how an intent's orders are priced.
type pricing struct {
	// Limit is signed. For a walked entry it is the price that was read back.
	Limit market.Price `json:"limit"`
	// Fixed marks the user's own limit, which is left alone.
	Fixed       bool               `json:"fixed,omitempty"`
	AtMarket    bool               `json:"at_market,omitempty"`
	TimeInForce market.TimeInForce `json:"time_in_force"`
}

// intent is a decision to open or close some of a position. It has at most one
// live order, and sends the next only when the last is final and its fills are booked.
type intent struct {
	ID       string `json:"id"`
	Trace    string `json:"trace"`
	Position string `json:"position"`
	Closes   bool   `json:"closes,omitempty"`
	// Reason is the exit rule that fired, or why else the position is being closed.
	Reason string `json:"reason,omitempty"`
	// ByRule marks a close that the exit rule started, and would start again.
	ByRule bool `json:"by_rule,omitempty"`
	// Whole closes all of the position, whatever a late fill adds to it.
	Whole bool `json:"whole,omitempty"`
	// Leg, if set, is the only leg of a spread to be bought back. The spread stays whole until that fills.
	Leg string `json:"leg,omitempty"`
	pricing

	Remaining decimal.Decimal `json:"remaining"`
	Filled    decimal.Decimal `json:"filled"`
	Value     decimal.Decimal `json:"value"`
	Profit    decimal.Decimal `json:"profit"`
	// Placed reports that the broker has accepted one of its orders.
	Placed bool `json:"placed,omitempty"`
	// Ending is why the intent is being given up.
	Ending string `json:"ending,omitempty"`

	// then is the opening half of a roll, which does not outlast a restart.
	then                                *entry
	step, failures, refusals            int
	startedAt, stepAt, retryAt, alarmAt time.Duration
	// gropingAt is when the broker refused a market order, and only limits were left.
	gropingAt time.Duration
	// obstacle is what last kept a close from filling.
	obstacle string
}

const (
	userReason = "your order"
	// superseded ends an intent without a word, because another has taken it over.
	superseded = "superseded"
)

func (i *intent) active() bool { return i.Ending == "" }

func (s *state) intent(id string) *intent {
	return find(s.Intents, func(i *intent) bool { return i.ID == id })
}

func (s *state) intentsOn(p *position) []*intent {
	return filter(s.Intents, func(i *intent) bool { return i.Position == p.ID })
}

func (s *state) closesOn(p *position) []*intent {
	return filter(s.Intents, func(i *intent) bool { return i.Position == p.ID && i.Closes && i.active() })
}

func (s *state) liveOrder(i *intent) *order {
	return find(s.Orders, func(o *order) bool { return o.Intent == i.ID && o.live() })
}

// legsOf is the legs of the intent's orders.
func (s *state) legsOf(i *intent) strategy.Legs {
	legs := s.position(i.Position).Legs
	if i.Leg != "" {
		legs = filter(legs, func(leg market.Leg) bool { return leg.Symbol == i.Leg })
	}
	if i.Closes {
		return legs.Closing()
	}
	return legs
}

func (m *machine) begin(i *intent) *intent {
	i.ID, i.startedAt = m.newID(), m.now.Elapsed
	m.Intents, m.journal.dirty = append(m.Intents, i), true
	return i
}

func (m *machine) end(i *intent, why string) {
	if i.active() {
		i.Ending, m.journal.dirty = why, true
	}
}

// driveIntents serves closes first, since the rate limit may not reach to all.
func (m *machine) driveIntents() {
	for _, closes := range []bool{true, false} {
		// Driving one intent may begin another, which is then driven in the same step.
		for at := 0; at < len(m.Intents); at++ {
			if i := m.Intents[at]; i.Closes == closes && m.drive(i) {
				m.Intents = slices.Delete(m.Intents, at, at+1)
				m.journal.dirty = true
				at--
				m.finish(i)
			}
		}
	}
}

// drive reports true when the intent is over.
func (m *machine) drive(i *intent) bool {
	p, live := m.position(i.Position), m.liveOrder(i)
	if i.Closes && (i.Whole || i.Remaining.GreaterThan(p.Quantity)) {
		i.Remaining = p.Quantity
	}
	switch {
	case !i.active() || !i.Remaining.IsPositive():
		m.withdraw(live)
		mayGrow := i.Whole && i.active() && slices.ContainsFunc(m.intentsOn(p), func(other *intent) bool { return !other.Closes })
		return live == nil && !mayGrow
	case i.Closes:
		m.driveClose(i, p, live)
	default:
		m.driveEntry(i, p, live)
	}
	return false
}

// finish tells the user how an intent ended. Nothing is called filled or closed before this.
func (m *machine) finish(i *intent) {
	p, legs := m.position(i.Position), m.legsOf(i)
	complete := !i.Remaining.IsPositive()
	if i.Filled.IsPositive() {
		traded := tradedText(legs, i.Filled, market.PriceFromDecimal(i.Value.Div(i.Filled)))
		if i.Closes {
			m.tell(p, i.Trace, events.KindFill, "Closed: %s, for %s.", traded, profitText(i.Profit))
		} else {
			m.tell(p, i.Trace, events.KindFill, "Filled: %s.%s", traded, m.planText(p))
		}
	}
	if !complete && i.Ending != superseded {
		m.tell(p, i.Trace, events.KindOrder, "The order to %s is off: %s.", actionText(legs, i.Remaining), i.Ending)
	}
	if i.then != nil {
		m.finishRoll(i, p)
	}
}

func (m *machine) placed(i *intent) {
	if i.Fixed && !i.Placed && i.Filled.IsZero() {
		m.tell(m.position(i.Position), i.Trace, events.KindOrder, "Working: %s %s.", actionText(m.legsOf(i), i.Remaining), priceText(m.legsOf(i), i.Limit))
	}
	i.Placed, i.stepAt = true, m.after(walkEvery)
}

// refused handles the broker's no. A walked close never gives up.
func (m *machine) refused(o *order, why string) {
	m.sync.wanted = true
	if i := m.intent(o.Intent); i != nil && (!i.Closes || i.Fixed) {
		if o.State == rejected {
			why = "the broker refused it (" + why + ")"
		}
		m.end(i, why)
	} else if i != nil && o.State == rejected {
		m.learnFromRefusal(i, o, why)
	}
	m.retryLater(o, why)
}

func (m *machine) retryLater(o *order, why string) {
	if i := m.intent(o.Intent); i != nil {
		i.failures++
		i.retryAt, i.obstacle = m.after(min(backoff(i.failures), 10*time.Second)), why
	} else if p := m.position(o.Position); o.Purpose == protecting && p != nil {
		m.stopRefused(p, why)
	}
}

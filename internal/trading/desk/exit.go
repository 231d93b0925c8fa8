package desk

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/shopspring/decimal"

	"outcry/internal/events"
	"outcry/internal/market"
	"outcry/internal/trading/risk"
	"outcry/internal/trading/strategy"
)

const (
	// cancelPatience is how long a close waits for other orders to be cancelled before it tries anyway.
	cancelPatience = 3 * time.Second
	// wholeRefusals is how often the broker may refuse to close a spread in one order.
	wholeRefusals = 5
	stuckAfter    = 30 * time.Second
	stuckEvery    = 2 * time.Minute
)

// signalExits applies the exit rule to every managed position.
func (m *machine) signalExits() {
	if !m.trading() {
		for _, p := range m.Positions {
			p.watch = watch{mark: p.mark, pricedAt: m.now.Elapsed}
		}
		return
	}
	for _, p := range m.Positions {
		if !p.Managed || !p.held() {
			continue
		}
		plan, before := m.planOf(p), p.State
		var exit strategy.Exit
		exit, p.State = strategy.ExitSignal(&plan, p.State, m.markOf(p))
		m.journal.drifted = m.journal.drifted || plan.Trail > 0 && p.State != before
		if exit.Reason != strategy.Hold && !m.closingWhole(p) {
			m.obey(p, exit)
		}
		m.alarmIfUnpriced(p, &plan)
	}
}

// obey starts the close that the exit rule asks for. A target leaves alone
// the units that the user has offered at a price of their own.
func (m *machine) obey(p *position, exit strategy.Exit) {
	var i *intent
	if exit.Reason == strategy.TargetHit && slices.ContainsFunc(m.closesOn(p), func(i *intent) bool { return i.Fixed && i.Leg == "" }) {
		i = m.closeSome(p, m.unclaimed(p, false), pricing{}, p.Trace, exit.Reason.String())
	} else {
		i = m.closeWhole(p, p.Trace, exit.Reason.String())
	}
	if i != nil {
		i.ByRule = true
		m.record(p.Trace, decisionKind, "exit: "+exit.Reason.String(), Decision{Outcome: "exit", Reason: exit.Reason.String(), Mark: &exit.Value})
		m.tell(p, p.Trace, events.KindOrder, "%s Closing %s.", signalText(exit), p.Legs.Describe(i.Remaining))
	}
}

func (s *state) closingWhole(p *position) bool {
	return slices.ContainsFunc(s.closesOn(p), func(i *intent) bool { return i.Whole && !i.Fixed })
}

// closeWhole merges every close of the position into one that takes it all.
func (m *machine) closeWhole(p *position, trace, reason string) *intent {
	for _, i := range m.closesOn(p) {
		if i.Whole && !i.Fixed {
			return i
		}
		m.end(i, superseded)
	}
	return m.beginClose(p, &intent{Trace: trace, Reason: reason, Whole: true, Remaining: p.Quantity})
}

// closeSome takes units that no close has claimed, and for a walked close then
// those that only rest at a limit. It is nil when there are none.
func (m *machine) closeSome(p *position, units decimal.Decimal, how pricing, trace, reason string) *intent {
	units = decimal.Min(units, m.unclaimed(p, !how.Fixed))
	if !units.IsPositive() {
		return nil
	}
	short := units.Sub(m.unclaimed(p, false))
	for _, i := range m.closesOn(p) {
		if i.Fixed && short.IsPositive() {
			taken := decimal.Min(short, i.Remaining)
			i.Remaining, short = i.Remaining.Sub(taken), short.Sub(taken)
		}
	}
	return m.beginClose(p, &intent{Trace: trace, Reason: reason, Remaining: units, pricing: how})
}

// unclaimed is the units that no close is working on; resting limits may be counted as none.
func (s *state) unclaimed(p *position, overResting bool) decimal.Decimal {
	units := p.Quantity
	for _, i := range s.closesOn(p) {
		if !i.Fixed || !overResting {
			units = units.Sub(i.Remaining)
		}
	}
	return decimal.Max(units, decimal.Zero)
}

func (m *machine) beginClose(p *position, i *intent) *intent {
	i.Position, i.Closes, i.TimeInForce = p.ID, true, cmp.Or(i.TimeInForce, market.Day)
	m.endEntries("the position is being closed", func(other *position) bool { return p.leansOn(other) })
	return m.begin(i)
}

// leansOn reports that an entry into the other position could get in the way of closing this one.
func (p *position) leansOn(other *position) bool {
	return p.Legs.Overlap(other.Legs) || p.isShares() && other.Structure == market.CoveredCall && other.Underlying == p.Underlying
}

// driveClose consults neither the kill switch, the gate, the breakers nor the journal.
func (m *machine) driveClose(i *intent, p *position, live *order) {
	if !m.marketOpen() {
		i.startedAt, i.step = m.now.Elapsed, 0
		return
	}
	m.alarmIfStuck(i, p, live)
	switch {
	case !m.sync.caughtUp:
		i.obstacle = "the broker cannot be read"
	case live != nil && (live.unfilled().GreaterThan(i.Remaining) || m.outgrown(i, p, live)):
		m.withdraw(live)
	case live != nil:
		m.walk(i, live, func() (market.Price, bool) { return m.closePrice(i, p) })
	case m.closeDependents(i, p):
		i.obstacle = "a position that it covers must be closed first"
	case i.refusals >= wholeRefusals && len(m.legsOf(i)) > 1:
		m.closeLegByLeg(i, p)
	case m.due(i.retryAt):
		m.placeClose(i, p)
	}
}

// learnFromRefusal changes how a walked close goes about it next time.
func (m *machine) learnFromRefusal(i *intent, o *order, why string) {
	// The far side is on a valid price step, whatever else was wrong.
	i.refusals, i.step = i.refusals+1, walkSteps
	if o.Type == market.MarketOrder && !o.legs().AreShares() {
		i.gropingAt = m.now.Elapsed
	}
	if len(o.Legs) > 1 && strings.Contains(why, "uncovered") {
		i.refusals = wholeRefusals
	}
}

// closeLegByLeg hands the close over to the legs, of which the shorts go first.
func (m *machine) closeLegByLeg(i *intent, p *position) {
	m.tell(p, i.Trace, events.KindOrder, "The broker will not close %s in one order, so it goes leg by leg.", p.Legs.Describe(i.Remaining))
	m.end(i, superseded)
	for _, single := range m.breakUp(p, i.Remaining) {
		m.closeWhole(single, i.Trace, i.Reason).ByRule = i.ByRule
	}
}

// outgrown reports a live order that no longer says what the intent wants.
func (m *machine) outgrown(i *intent, p *position, live *order) bool {
	if i.Fixed {
		return live.Type != market.LimitOrder || live.Limit != i.Limit
	}
	return live.State == working && live.Type == market.LimitOrder && m.needsMarketOrder(i, p)
}

func (m *machine) placeClose(i *intent, p *position) {
	inTheWay := find(m.Orders, func(o *order) bool {
		other := m.position(o.Position)
		return o.live() && (o.Purpose == opening || o.Purpose == protecting && o.Unwanted) && other != nil && p.leansOn(other)
	})
	if inTheWay != nil && m.since(i.startedAt) < cancelPatience {
		return
	}
	legs := m.legsOf(i)
	units := decimal.Min(i.Remaining, m.closable(p, legs, nil))
	if !units.IsPositive() {
		i.obstacle = "another order at the broker holds the position and has not been cancelled"
		m.clearForeign(i, p, m.holdingUp(p, legs, i.Remaining))
		return
	}
	if i.refusals > 1 {
		m.clearForeign(i, p, m.crossing(p, legs))
	}
	request := market.OrderRequest{Legs: legs, Quantity: units, Type: market.LimitOrder, TimeInForce: i.TimeInForce}
	if len(m.meter.sent)+len(m.Intents)*walkRequests > exitShare {
		// The rate limit has no room to haggle over so many.
		i.step = max(i.step, walkSteps)
	}
	limit, known := m.closePrice(i, p)
	switch {
	case m.needsMarketOrder(i, p):
		request.Type = market.MarketOrder
	case known:
		request.Limit = limit
	default:
		i.obstacle = "there is no usable quote"
		return
	}
	if m.afford(1, exitShare) {
		why := closing
		if i.Fixed {
			why = resting
		}
		m.send(m.newOrder(why, p, i, request, sending))
	}
}

// closable is the most units that an order can close without touching another
// position's or going short, even if every other working order fills too.
func (s *state) closable(p *position, legs strategy.Legs, except *order) decimal.Decimal {
	if p == nil {
		return decimal.Zero
	}
	own := p.Quantity
	for _, o := range s.Orders {
		if o != except && o.live() && o.Position == p.ID && o.Purpose != opening {
			own = own.Sub(o.unfilled())
		}
	}
	working := func(symbol string) decimal.Decimal {
		return s.workingAgainst(symbol, p.Legs.Signed(symbol), except)
	}
	return decimal.Min(own, risk.Reducing(legs, s.holding, working))
}

// workingAgainst is how much of a symbol all working orders would take from a holding of the given sign.
func (s *state) workingAgainst(symbol string, sign int64, except *order) decimal.Decimal {
	total := s.foreignAgainst(symbol, sign)
	for _, o := range s.Orders {
		if signed := o.legs().Signed(symbol); signed*sign < 0 && o != except && o.live() {
			total = total.Add(times(o.unfilled(), signed).Abs())
		}
	}
	return total
}

func (m *machine) alarmIfStuck(i *intent, p *position, live *order) {
	if i.Fixed && live != nil && live.State == working || m.since(i.startedAt) < stuckAfter || !m.due(i.alarmAt) {
		return
	}
	i.alarmAt = m.after(stuckEvery)
	obstacle := cmp.Or(i.obstacle, "the broker has not taken the order")
	switch net, quoted := m.legsOf(i).Net(m.current(p.Legs)); {
	case quoted && net.Ask == 0:
		// Nothing is at stake any more, so once is enough.
		i.alarmAt, obstacle = m.after(24*time.Hour), "it has no bid"
	case live == nil:
	case live.State == working && !live.Unwanted:
		obstacle = "nobody is taking the other side"
	default:
		obstacle = "the broker has not settled the last order"
	}
	m.tell(p, i.Trace, events.KindStuckExit, "I cannot yet close %s: %s. I will keep trying.", p.Legs.Describe(i.Remaining), obstacle)
}

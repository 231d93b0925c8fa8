package desk

import (
	"cmp"
	"errors"
	"time"

	"outcry/internal/market"
	"outcry/internal/trading/desk/internal/broker"
)

const (
	// unknownPatience is how long an order must stay unheard of to be given up.
	// Alpaca does not say whether an early "not found" is final.
	unknownPatience = 30 * time.Second
	pollEvery       = 500 * time.Millisecond
)

// send puts an order on the wire. Its share of the rate limit is already taken.
func (m *machine) send(o *order) {
	o.busy, o.sentAt, o.checks = true, m.now.Elapsed, 0
	m.do(submit{o.OrderRequest})
}

type submit struct{ request market.OrderRequest }

func (s submit) perform(w *world) event {
	report, err := w.broker.Submit(s.request)
	return submitted{s.request.ClientID, report, err}
}

type submitted struct {
	clientID string
	report   market.Order
	err      error
}

func (s submitted) apply(m *machine) {
	o := m.order(s.clientID)
	o.busy, o.checkAt = false, m.after(pollEvery/5)
	refusal, refused := errors.AsType[*broker.Refusal](s.err)
	throttled := errors.Is(s.err, broker.ErrThrottled)
	if throttled {
		m.throttled()
	}
	switch {
	case s.err == nil && s.report.ClientID == o.ClientID:
		m.hear(o, s.report)
	case o.State != sending:
		// A reading of the broker has settled it meanwhile.
	case refused && o.resent:
		// The first copy may yet turn up.
		m.move(o, lost)
		m.refused(o, refusal.Message)
	case refused:
		m.move(o, rejected)
		m.refused(o, refusal.Message)
	case throttled && !o.resent:
		m.move(o, rejected)
		m.retryLater(o, "the broker's rate limit is used up")
	default:
		m.move(o, unknown)
		o.checkAt = m.after(pollEvery)
	}
}

// pursueOrders cancels what is unwanted and reads what is unsettled.
func (m *machine) pursueOrders() {
	for _, o := range m.Orders {
		if !o.live() || o.busy {
			continue
		}
		switch {
		case o.State == journalling:
			m.sendWhenDurable(o)
		case o.Unwanted && o.BrokerID != "" && m.due(o.cancelAt) && m.afford(1, exitShare):
			// Asking ever less often leaves the rate limit to the readings that settle it.
			o.cancels++
			o.busy, o.cancelAt = true, m.after(backoff(o.cancels))
			m.do(cancel{o.ClientID, o.BrokerID})
		case m.unsettled(o) && (o.nudged || m.due(o.checkAt)) && m.afford(1, o.readShare()):
			o.busy, o.nudged = true, false
			m.do(lookUp{o.ClientID, o.BrokerID, m.now.Elapsed})
		}
	}
}

func (o *order) readShare() int {
	switch {
	case o.Purpose == opening && !o.Unwanted:
		return entryShare
	case o.State == unknown || o.unlisted:
		return exitReadShare
	}
	return pollShare
}

// unsettled orders are read one by one. The rest are seen in each list of open orders.
func (m *machine) unsettled(o *order) bool {
	return o.State == unknown || o.Unwanted || o.unlisted || o.Purpose != protecting && m.since(o.sentAt) < 10*time.Second
}

type cancel struct{ clientID, brokerID string }

func (c cancel) perform(w *world) event { return cancelAsked{c.clientID, w.broker.Cancel(c.brokerID)} }

// cancelAsked settles nothing: a fill can still win, so the order is read until it is final.
type cancelAsked struct {
	// clientID is empty for an order placed elsewhere.
	clientID string
	err      error
}

func (c cancelAsked) apply(m *machine) {
	if errors.Is(c.err, broker.ErrThrottled) {
		m.throttled()
	}
	o := m.order(c.clientID)
	if o == nil {
		m.sync.wanted = true
		return
	}
	o.busy, o.checkAt, o.checks = false, 0, 0
	if c.err == nil {
		o.cancelAt = m.after(unknownPatience)
		m.move(o, cancelling)
	}
}

type lookUp struct {
	clientID, brokerID string
	askedAt            time.Duration
}

func (l lookUp) perform(w *world) event {
	result := lookedUp{lookUp: l}
	if l.brokerID != "" {
		result.report, result.err = w.broker.Order(l.brokerID)
	} else {
		result.report, result.err = w.broker.OrderByClientID(l.clientID)
	}
	return result
}

type lookedUp struct {
	lookUp
	report market.Order
	err    error
}

func (l lookedUp) apply(m *machine) {
	o := m.order(l.clientID)
	// An order that hangs for long is read less often.
	o.checks++
	o.busy, o.checkAt = false, m.after(min(pollEvery*time.Duration(o.checks), syncEvery))
	switch {
	case l.err == nil && o.is(l.report):
		m.hear(o, l.report)
	case errors.Is(l.err, broker.ErrThrottled):
		m.throttled()
	case !errors.Is(l.err, broker.ErrNotFound):
	case o.BrokerID != "":
		// A paper account that was reset forgets its orders.
		if o.missingAt = cmp.Or(o.missingAt, m.now.Elapsed); m.since(o.missingAt) > unknownPatience && m.move(o, lost) {
			m.refused(o, "the broker no longer knows it")
		}
	case o.State != unknown:
	case l.askedAt-o.sentAt > unknownPatience:
		m.move(o, lost)
		m.refused(o, "it never reached the broker")
	case m.worthResending(o) && m.afford(1, exitShare):
		o.resent = true
		m.move(o, sending)
		m.send(o)
	}
}

// worthResending spares an exit the wait for an unknown order. It goes under the
// same client id, which the broker accepts only once. An entry is never sent again.
func (m *machine) worthResending(o *order) bool {
	p := m.position(o.Position)
	if o.Purpose == opening || !m.sync.caughtUp || m.closable(p, o.Legs, o).LessThan(o.Quantity) {
		return false
	}
	if o.Purpose == protecting {
		// Even an unwanted stop: it can be cancelled only once it is known.
		return true
	}
	net, quoted := m.fresh(p, o.Legs)
	return m.trading() && (!o.Unwanted || m.closingWhole(p)) && (o.Purpose == resting || !quoted || o.Limit <= net.Ask)
}

// streamHint is an event on the trade stream, which is never trusted for more than a nudge.
type streamHint struct{}

func (streamHint) apply(m *machine) {
	expected := false
	for _, o := range m.Orders {
		if o.live() && m.unsettled(o) {
			o.nudged, expected = true, true
		}
	}
	m.sync.wanted = m.sync.wanted || !expected
}

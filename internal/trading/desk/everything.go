package desk

import (
	"fmt"
	"time"

	"outcry/internal/market"
	"outcry/internal/wording"
)

// CloseEverything cancels every entry and closes every position but the core holdings.
type CloseEverything struct{}

// sweep keeps closing what turns up just after "close everything": a position
// that the desk had not heard of, or one that a foreign order made as it was cancelled.
type sweep struct {
	trace string
	// after counts the readings of the broker begun before the last order was seen.
	after   int
	beganAt time.Duration
}

// sweepLife ends a sweep that a stuck foreign order would keep up for ever.
const sweepLife = time.Minute

func (CloseEverything) preview(v *viewer) (Ticket, error) {
	positions := len(filter(v.lotsFitting(Selector{}), func(l lot) bool { return !v.isCore(l[0]) }))
	orders := len(filter(v.Intents, func(i *intent) bool { return !i.Closes })) + len(filter(v.foreign, v.sweeps))
	if positions+orders == 0 && v.sync.reconciled {
		return Ticket{}, objection("There is nothing to close.")
	}
	text := fmt.Sprintf("%s Close everything: %s and %s.", v.accountText(), wording.Count(positions, "position"), wording.Count(orders, "working order"))
	if !v.sync.caughtUp {
		return Ticket{Kind: KindCloseEverything, sealed: sealed{act: CloseEverything{}},
			ReadBack: v.accountText() + " Close everything. I cannot read the broker just now, so it goes when I can."}, nil
	}
	if find(v.Positions, func(p *position) bool { return p.held() && v.isCore(p) }) != nil {
		text += " Core holdings stay."
	}
	if !v.marketOpen() {
		text += " " + waitsForOpen
	}
	return Ticket{Kind: KindCloseEverything, ReadBack: text, sealed: sealed{act: CloseEverything{}}}, nil
}

func (CloseEverything) carryOut(m *machine, trace string) (string, error) {
	m.autopilotOff()
	m.drop("everything is being closed")
	for _, i := range m.Intents {
		i.then = nil
	}
	m.sweep = &sweep{trace: trace, after: m.sync.started, beganAt: m.now.Elapsed}
	m.hurrySync()
	m.sweepOnce()
	if m.sync.caughtUp && !m.marketOpen() {
		return "Entries are being cancelled, and autopilot is off. " + waitsForOpen, nil
	}
	return "Closing everything. Autopilot is off.", nil
}

// sweeps reports a foreign order that "close everything" cancels. A stop is left
// to protect its position until the close needs it gone.
func (s *state) sweeps(o market.Order) bool {
	leg := o.Legs[0]
	reduces := s.holding(leg.Symbol).Sign()*int(leg.Side.Sign()) < 0
	return !reduces && !s.limits.IsCore(leg.Symbol)
}

func (m *machine) sweepOnce() {
	m.endEntries("everything is being closed", everyPosition)
	for _, p := range m.Positions {
		if !m.isCore(p) && (p.held() || len(m.intentsOn(p)) > 0) {
			m.closeWhole(p, m.sweep.trace, "close everything")
		}
	}
	for _, o := range filter(m.foreign, m.sweeps) {
		m.cancelForeign(o)
		m.sweep, m.sync.wanted = &sweep{m.sweep.trace, m.sync.started, m.sweep.beganAt}, true
	}
}

func (m *machine) continueSweep() {
	if m.sweep == nil {
		return
	}
	m.sweepOnce()
	if m.agreedSince(m.sweep.after) || m.since(m.sweep.beganAt) > sweepLife && m.sync.finished > m.sweep.after {
		m.sweep = nil
	}
}

// closing reports that a close is being worked on now, and is not resting, stuck or waiting for the open.
func (s *state) closing() bool {
	return s.sweep != nil || find(s.Intents, func(i *intent) bool { return !i.active() || i.Closes && !i.Fixed && s.marketOpen() && i.alarmAt == 0 }) != nil
}

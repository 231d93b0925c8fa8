package desk

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/shopspring/decimal"

	"outcry/internal/events"
	"outcry/internal/market"
	"outcry/internal/trading/desk/internal/broker"
)

const (
	syncEvery       = 5 * time.Second
	closedSyncEvery = 20 * time.Second
	deepSyncEvery   = time.Minute
	// syncGap is the least time between two readings that nobody is waiting for.
	syncGap = 500 * time.Millisecond
	// accountLife is how long a reading of the account may stand behind an entry.
	accountLife = 30 * time.Second
	// lookBack is how far before the last save orders are listed at a start.
	lookBack = 10 * time.Minute
	// activityDays spans a long weekend, since lines appear late and out of order.
	activityDays = 5
	calendarDays = 120
)

// syncState schedules the readings of the broker. A deep one adds the clock and the activities.
type syncState struct {
	running, wanted, wantedDeep bool
	// hurried skips the gap between readings.
	hurried                     bool
	started, finished, failures int
	// succeeded is the last reading that worked, and agreed the last that left no difference unexplained.
	succeeded, agreed int
	// disputed is the symbols in which the broker's count differed from ours for reasons not yet known.
	disputed []string
	// epoch tells a reading begun before a suspend from one begun after.
	epoch int
	// caughtUp reports that the orders of the time before the last start or gap are known;
	// reconciled, that the positions have agreed since then too.
	caughtUp, reconciled   bool
	notBefore              time.Duration
	readAt, deepAt, warnAt time.Duration
	// missingAt is when a managed position was first found gone without a cause.
	missingAt  time.Duration
	calendarOn market.Date
	fault      string
}

func (s *state) agreedSince(started int) bool { return s.sync.agreed > started }

func (s *state) disputed(p *position) bool { return slices.ContainsFunc(s.sync.disputed, p.Legs.Has) }

// clockOverdue reports that the market has opened or closed since the broker's clock was read.
func (s *state) clockOverdue() bool {
	if s.clock.Open {
		return !s.marketNow().Before(s.clock.NextClose)
	}
	return !s.marketNow().Before(s.clock.NextOpen)
}

func (m *machine) scheduleSync() {
	s := &m.sync
	if s.running || !m.due(s.notBefore) && !s.hurried {
		return
	}
	every := closedSyncEvery
	if m.clock.Open {
		every = syncEvery
	}
	deep := s.wantedDeep || !s.reconciled || m.since(s.deepAt) > deepSyncEvery || m.clockOverdue()
	if !deep && !s.wanted && m.since(s.readAt) < every {
		return
	}
	reading := readBroker{startedAt: m.now.Elapsed, spent: m.spent, epoch: s.epoch, deep: deep, calendarOn: s.calendarOn}
	requests, share := 3, routineShare
	if deep {
		requests = 7
		reading.activitiesFrom = market.DateOf(m.marketNow()).AddDays(-activityDays)
		if !m.AsOf.IsZero() {
			reading.activitiesFrom = min(reading.activitiesFrom, market.DateOf(m.AsOf).AddDays(-1))
			if !s.caughtUp || slices.ContainsFunc(m.Orders, func(o *order) bool { return o.State == lost }) {
				reading.ordersFrom = m.AsOf.Add(-lookBack)
			}
		}
	}
	if !s.caughtUp || m.since(s.readAt) > accountLife/2 {
		share = exitReadShare
	}
	if m.afford(requests, share) {
		s.running, s.wanted, s.wantedDeep, s.hurried = true, false, false, false
		s.started++
		m.do(reading)
	}
}

type readBroker struct {
	startedAt                  time.Duration
	spent                      decimal.Decimal
	epoch                      int
	deep                       bool
	ordersFrom                 time.Time
	activitiesFrom, calendarOn market.Date
}

// perform reads positions before orders. If the orders then show no new fill in
// a symbol, its position was read with exactly the fills that are booked.
func (r readBroker) perform(w *world) event {
	read := &brokerRead{readBroker: r}
	// Each part is used without the others, so that one failing call does not blind the stops.
	worked := func(err error) bool {
		read.err = cmp.Or(read.err, err)
		return err == nil
	}
	var err error
	if r.deep {
		if read.clock, err = w.broker.Clock(); !worked(err) {
			return read
		}
	}
	read.positions, err = w.broker.Positions()
	read.hasPositions = worked(err)
	read.account, err = w.broker.Account()
	worked(err)
	if read.open, err = w.broker.OpenOrders(); err == nil && !r.ordersFrom.IsZero() {
		read.recent, err = w.broker.OrdersSince(r.ordersFrom)
	}
	if read.hasOrders = worked(err); r.deep && read.hasOrders {
		// These two only explain and refine, so their failure is none of the reading's.
		read.activities, err = w.broker.Activities(r.activitiesFrom)
		read.hasActivities = err == nil
		if today := market.DateOf(read.clock.Now); today != r.calendarOn {
			read.calendar, _ = w.broker.Calendar(today.AddDays(-2*activityDays), today.AddDays(calendarDays))
		}
	}
	return read
}

type brokerRead struct {
	readBroker
	clock        market.Clock
	calendar     market.Calendar
	positions    []market.Position
	account      market.Account
	open, recent []market.Order
	activities   []market.Activity

	hasPositions, hasOrders, hasActivities bool
	// err is the first failure.
	err error
}

// pageSize is the activities that one request brings.
const pageSize = 100

func (r *brokerRead) apply(m *machine) {
	s := &m.sync
	s.running = false
	s.finished++
	m.charge(len(r.activities) / pageSize)
	if r.epoch != s.epoch {
		return
	}
	if !r.clock.Now.IsZero() {
		m.setClock(r)
	}
	if r.err != nil {
		s.wantedDeep = s.wantedDeep || r.deep
		m.syncFailed(r.err)
	} else {
		m.syncWorked(r)
	}
	if !r.hasOrders {
		return
	}
	listed := m.hearOrders(r)
	s.caughtUp = true
	if !r.hasPositions {
		return
	}
	m.brokerHeld, s.succeeded = r.positions, s.finished
	if m.reconcile(r, listed) {
		s.reconciled, s.agreed = s.reconciled || r.err == nil, s.finished
	}
	if r.err == nil {
		m.measureDay(r)
	}
	m.continueSweep()
}

func (m *machine) syncWorked(r *brokerRead) {
	s := &m.sync
	if s.warnAt != 0 {
		m.announce(events.Notice{Kind: events.KindHealth, Text: "The broker is answering again."})
	}
	s.failures, s.fault, s.warnAt, s.readAt, s.notBefore = 0, "", 0, r.startedAt, m.after(syncGap)
	// Cash that moved without a fill of ours may be a transfer, which only the activities show.
	s.wantedDeep = s.wantedDeep || !r.deep && !r.account.Cash.Equal(m.account.Cash)
	m.account, m.spentAtSync = r.account, r.spent
}

func (m *machine) setClock(r *brokerRead) {
	if r.clock.Open != m.clock.Open || r.clock.Now.Sub(m.marketNow()).Abs() > time.Minute {
		m.polling.hurried = true
	}
	m.clock, m.clockAt, m.sync.deepAt = r.clock, r.startedAt, r.startedAt
	if len(r.calendar) > 0 {
		m.calendar, m.sync.calendarOn = r.calendar, market.DateOf(r.clock.Now)
	}
}

// syncFailed changes nothing that is known: a failed query never means flat.
func (m *machine) syncFailed(err error) {
	s := &m.sync
	s.failures++
	s.fault, s.wanted, s.notBefore = err.Error(), true, m.after(min(backoff(s.failures), syncEvery))
	if errors.Is(err, broker.ErrThrottled) {
		m.throttled()
	}
	if m.since(s.readAt) > accountLife && m.due(s.warnAt) {
		s.warnAt = m.after(5 * time.Minute)
		text := "I cannot read the account, so new entries are off: " + s.fault + "."
		if !s.caughtUp || m.clockOverdue() {
			text += " Stops are not being watched."
		}
		m.announce(events.Notice{Kind: events.KindAlarm, Urgent: true, Text: text})
	}
}

// hearOrders takes in both lists, and returns the orders of ours that they held.
func (m *machine) hearOrders(r *brokerRead) map[*order]bool {
	ours := make(map[string]*order, len(m.Orders))
	for _, o := range m.Orders {
		ours[o.ClientID] = o
		if o.BrokerID != "" {
			ours[o.BrokerID] = o
		}
	}
	listed := map[*order]bool{}
	var foreign []market.Order
	for at, report := range slices.Concat(r.recent, r.open) {
		o, isOpen := cmp.Or(ours[report.ClientID], ours[report.ID]), at >= len(r.recent)
		if o == nil && (isOpen || !m.sync.caughtUp) {
			o = m.adopt(report)
			ours[report.ClientID] = o
		}
		switch {
		case o != nil:
			listed[o] = true
			m.hear(o, report)
			if report.ReplacedBy != "" {
				ours[report.ReplacedBy] = find(m.Orders, func(o *order) bool { return o.BrokerID == report.ReplacedBy })
			}
		case isOpen && len(report.Legs) > 0:
			foreign = append(foreign, report)
		}
	}
	m.setForeign(foreign)
	for _, o := range m.Orders {
		if o.live() && o.BrokerID != "" && !listed[o] && o.sentAt <= r.startedAt {
			o.unlisted, o.checkAt = true, 0
		}
	}
	return listed
}

package desk

import (
	"fmt"
	"strconv"
	"time"

	"outcry/internal/events"
	"outcry/internal/store"
)

// machine is the desk itself: one goroutine owns it, and it does no I/O, reads
// no clock and never depends on the order of a map.
type machine struct {
	state
	// run makes this process's ids differ from every earlier one's.
	run    string
	serial int64

	effects []effect
	meter   meter
	journal journalState
	// filledAt is when a fill of ours was last booked, by symbol.
	filledAt map[string]time.Duration
	// cancelAskedAt spaces out the cancels of orders placed elsewhere, by their id.
	cancelAskedAt map[string]time.Duration
	edit          *rulesEdit
	lossSeenAt    time.Duration
}

// event is anything that happens to the desk.
type event interface{ apply(*machine) }

// effect is I/O that the desk wants done. Its result, if any, comes back as an event.
type effect interface{ perform(*world) event }

// tick only lets time pass.
type tick struct{}

func (tick) apply(*machine) {}

// command is a caller's request, run as one step.
type command func(*machine)

func (c command) apply(m *machine) { c(m) }

// Step applies one event, then does whatever the new state calls for.
func (m *machine) Step(now instant, happened event) []effect {
	m.effects = nil
	m.advance(now)
	m.expireStaged()
	happened.apply(m)

	m.considerEdit()
	m.signalExits()
	m.protectShares()
	m.driveIntents()
	m.pursueOrders()
	m.prune()

	m.scheduleSync()
	m.scheduleQuotes()
	m.scheduleLatch()
	m.scheduleSave()
	return m.effects
}

const (
	// clockSlip is more than any time service corrects at once.
	clockSlip = 5 * time.Second
	// longestPause is more than any pause of a running process.
	longestPause = 30 * time.Second
)

func (m *machine) advance(now instant) {
	passed := now.Elapsed - m.now.Elapsed
	gap := (now.Wall.Sub(m.now.Wall)-passed).Abs() > clockSlip || passed > longestPause
	m.now = now
	if gap {
		m.restart()
		m.announce(events.Notice{Kind: events.KindRestart, Text: "The clock jumped or the machine slept. I am in confirm mode, and checking with the broker."})
	}
}

// restart forgets all that may have gone stale while the desk was not running.
func (m *machine) restart() {
	m.autopilot, m.staged, m.quotes = false, nil, nil
	m.sync = syncState{epoch: m.sync.epoch + 1, started: m.sync.started, finished: m.sync.finished, running: m.sync.running, readAt: m.now.Elapsed}
	m.polling.epoch++
	for _, p := range m.Positions {
		p.watch = watch{pricedAt: m.now.Elapsed}
	}
	for _, i := range m.Intents {
		i.startedAt, i.then = m.now.Elapsed, nil
		if !i.Closes && (!i.Fixed || !i.Placed) {
			m.end(i, "Outcry was restarted")
		}
	}
}

func (m *machine) newID() string {
	m.serial++
	return m.run + strconv.FormatInt(m.serial, 36)
}

func (m *machine) do(e effect) { m.effects = append(m.effects, e) }

// record adds to the audit trail with the next save. Detail must not change afterwards.
func (m *machine) record(trace, kind, summary string, detail any) {
	m.journal.add(store.Entry{At: m.now.Wall, Trace: trace, Kind: kind, Summary: summary, Detail: detail})
}

func (m *machine) announce(notice events.Notice) {
	notice.At = m.now.Wall
	m.record(notice.Trace, "notice", notice.Text, notice)
	m.do(publish{notice})
}

// tell announces something about one position.
func (m *machine) tell(p *position, trace, kind, format string, args ...any) {
	urgent := kind == events.KindStuckExit || kind == events.KindAlarm || kind == events.KindAssignment
	m.announce(events.Notice{Kind: kind, Text: fmt.Sprintf(format, args...), Symbol: p.Underlying, Trace: trace, Urgent: urgent})
}

type publish struct{ value any }

func (p publish) perform(w *world) event {
	w.bus.Publish(p.value)
	return nil
}

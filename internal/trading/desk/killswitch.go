package desk

import (
	"time"

	"outcry/internal/events"
)

// latchState is how far the latch file has caught up with the kill switch.
type latchState struct {
	// written is the reason that the file holds.
	written          string
	writing          bool
	fault            string
	retryAt          time.Duration
	started, settled int
}

// trip stops entries and leaves every exit and protective order alone.
func (m *machine) trip(why string) {
	if m.halt != "" {
		return
	}
	m.halt, m.autopilot, m.latch.retryAt = why, false, 0
	if m.staged != nil && (m.staged.Kind == KindEntry || m.staged.Kind == KindAutopilot) {
		m.drop("trading was halted")
	}
	m.endEntries("trading was halted", everyPosition)
	m.announce(events.Notice{Kind: events.KindHalt, Urgent: true, Text: "Trading is halted: " + why + ". Exits still work."})
}

func (m *machine) resume() error {
	switch {
	case m.halt == "":
		return nil
	case m.journalFault != "":
		return objection("Trading stays halted, because the journal cannot be written: %s.", m.journalFault)
	}
	m.halt, m.Day.Rebase, m.lossSeenAt, m.latch.retryAt = "", true, 0, 0
	m.hurrySync()
	m.announce(events.Notice{Kind: events.KindHalt, Text: "The kill switch is cleared. The daily loss now counts from present equity."})
	return nil
}

func (m *machine) hurrySync() { m.sync.wantedDeep, m.sync.hurried = true, true }

func (m *machine) scheduleLatch() {
	if l := &m.latch; !l.writing && l.written != m.halt && m.due(l.retryAt) {
		l.writing = true
		l.started++
		m.do(writeLatch{m.halt})
	}
}

type writeLatch struct{ reason string }

func (l writeLatch) perform(w *world) event { return latchWritten{l.reason, w.latch.write(l.reason)} }

type latchWritten struct {
	reason string
	err    error
}

func (l latchWritten) apply(m *machine) {
	m.latch.writing, m.latch.fault = false, ""
	m.latch.settled++
	if l.err == nil {
		m.latch.written = l.reason
		return
	}
	// What the file now holds is unknown, so it is written again until that works.
	m.trip("the latch file cannot be written")
	m.latch.written, m.latch.fault, m.latch.retryAt = "unknown", l.err.Error(), m.after(2*time.Second)
}

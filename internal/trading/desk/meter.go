package desk

import "time"

// Alpaca allows 200 trading requests a minute. Each kind of request stops at its
// own count, so that what is left above it is kept for the more urgent kinds.
// The last few are left to the feed, which reads open interest from that host.
const (
	routineShare = 110
	entryShare   = 135
	pollShare    = 150
	// exitReadShare is for the readings without which an exit cannot go on.
	exitReadShare = 170
	exitShare     = 185

	throttlePause = 5 * time.Second
)

// meter counts the last minute's requests.
type meter struct {
	// unlimited is for the practice broker.
	unlimited   bool
	sent        []time.Duration
	pausedUntil time.Duration
}

// afford takes requests from a share, or reports that they must wait.
func (m *machine) afford(requests, share int) bool {
	for len(m.meter.sent) > 0 && m.since(m.meter.sent[0]) > time.Minute {
		m.meter.sent = m.meter.sent[1:]
	}
	if share < pollShare && !m.due(m.meter.pausedUntil) || len(m.meter.sent)+requests > share {
		return false
	}
	m.charge(requests)
	return true
}

func (m *machine) charge(requests int) {
	for ; requests > 0 && !m.meter.unlimited; requests-- {
		m.meter.sent = append(m.meter.sent, m.now.Elapsed)
	}
}

// throttled leaves the broker's patience to the exits for a while.
func (m *machine) throttled() { m.meter.pausedUntil = m.after(throttlePause) }

// backoff doubles from a second with each failure, up to half a minute.
func backoff(failures int) time.Duration {
	return min(time.Second<<min(max(failures-1, 0), 5), 30*time.Second)
}

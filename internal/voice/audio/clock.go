package audio

import (
	"time"

	"golang.org/x/sys/unix"
)

// Instant is a reading of the system's monotonic clock. A time.Time would lose
// its monotonic part between processes, and a step of the wall clock could
// then move a "send it" to the other side of its read-back.
type Instant time.Duration

// Now reads the clock.
func Now() Instant {
	var now unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_MONOTONIC, &now)
	return Instant(now.Nano())
}

// Add moves an instant.
func (i Instant) Add(d time.Duration) Instant { return i + Instant(d) }

// Sub is the time from earlier to i.
func (i Instant) Sub(earlier Instant) time.Duration { return time.Duration(i - earlier) }

var epoch, epochTime = Now(), time.Now()

// Time is the same moment, fit to compare with time.Now.
func (i Instant) Time() time.Time { return epochTime.Add(i.Sub(epoch)) }

// Length is how long a number of samples lasts.
func Length(samples, rate int) time.Duration {
	return time.Duration(samples) * time.Second / time.Duration(rate)
}

// Samples is how many samples last so long.
func Samples(length time.Duration, rate int) int {
	return int(length * time.Duration(rate) / time.Second)
}

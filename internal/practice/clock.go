package practice

import (
	"slices"
	"time"

	"outcry/internal/market"
)

// Resting orders are tried this often while time is played out, and no more than so many times in one stretch.
const (
	shortestStep    = 5 * time.Second
	stepsPerStretch = 100
)

// day is the moments of one date at which something happens.
type day struct {
	market.Session
	trades bool
	// expiry is when the day's contracts end, and lastClose the end of the session before.
	expiry, midnight, lastClose time.Time
}

func (b *Broker) calendarSession(date market.Date) (market.Session, bool) {
	if b.options.FollowCalendar {
		return market.Calendar{}.Session(date)
	}
	return market.Session{Date: date, Open: date.At(0, 0), Close: date.At(24, 0)}, true
}

// tapeSession keeps the exchange's hours for history from before the account opened, so that backtests see usual years.
func (b *Broker) tapeSession(date market.Date) (market.Session, bool) {
	if date < market.DateOf(b.Tape.Opened) {
		return market.Calendar{}.Session(date)
	}
	return b.calendarSession(date)
}

func (b *Broker) dayOf(date market.Date) day {
	today := day{expiry: date.At(16, 0), midnight: date.At(24, 0), lastClose: date.At(0, 0)}
	today.Session, today.trades = b.calendarSession(date)
	today.Date = date
	if today.trades && today.Close.Before(today.expiry) {
		today.expiry = today.Close
	}
	if b.options.FollowCalendar {
		today.lastClose = market.Calendar{}.Previous(date).Close
	}
	return today
}

func (b *Broker) isOpen() bool {
	return b.today.trades && !b.Time.Before(b.today.Open) && b.Time.Before(b.today.Close)
}

// lastTraded is the time of the latest prices: now, or else the last close.
func (b *Broker) lastTraded() time.Time {
	switch {
	case b.isOpen():
		return b.Time
	case b.today.trades && !b.Time.Before(b.today.Close):
		return b.today.Close
	default:
		return b.today.lastClose
	}
}

func (b *Broker) hasExpired(contract market.Contract) bool {
	return contract.Expiry < b.today.Date || contract.Expiry == b.today.Date && !b.Time.Before(b.today.expiry)
}

// catchUp plays the market out to the clock, stopping at each bell on the way.
func (b *Broker) catchUp() {
	now := b.options.Now().UTC().Add(b.Ahead)
	if behind := b.Time.Sub(now); behind > 0 {
		// The market never runs backwards; it carries on from where it was.
		b.Ahead += behind
	}
	for b.Time.Before(now) {
		bell := now
		for _, moment := range [...]time.Time{b.today.Open, b.today.expiry, b.today.Close, b.today.midnight} {
			if moment.After(b.Time) && moment.Before(bell) {
				bell = moment.UTC()
			}
		}
		step := max(bell.Sub(b.Time)/stepsPerStretch, shortestStep)
		for len(b.working) > 0 && b.isOpen() && bell.Sub(b.Time) > step {
			b.Time = b.Time.Add(step)
			b.match()
		}
		b.Time = bell
		b.ring()
		b.match()
	}
}

func (b *Broker) ring() {
	if b.Time.Equal(b.today.expiry) {
		b.expireContracts()
	}
	if b.today.trades && b.Time.Equal(b.today.Close) {
		for _, resting := range slices.Clone(b.working) {
			if resting.TimeInForce == market.Day {
				b.setStatus(resting, market.StatusExpired)
			}
		}
		b.ClosingEquity = b.equity()
	}
	if b.Time.Equal(b.today.midnight) {
		b.LastEquity = b.ClosingEquity
		for at, held := range b.Holdings {
			b.Holdings[at].DayBasis = b.quote(held.Symbol).Mid()
		}
		b.today = b.dayOf(b.today.Date + 1)
		b.changed()
	}
}

func (b *Broker) clock() market.Clock {
	clock := market.Clock{Now: b.Time, Open: b.isOpen()}
	if b.today.trades && b.Time.Before(b.today.Open) {
		clock.NextOpen = b.today.Open
	}
	if b.today.trades && b.Time.Before(b.today.Close) {
		clock.NextClose = b.today.Close
	}
	for date := b.today.Date + 1; clock.NextOpen.IsZero(); date++ {
		if session, trades := b.calendarSession(date); trades {
			clock.NextOpen = session.Open
			if clock.NextClose.IsZero() {
				clock.NextClose = session.Close
			}
		}
	}
	return clock
}

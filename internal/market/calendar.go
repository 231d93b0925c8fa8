package market

import (
	"cmp"
	"slices"
	"time"

	"github.com/rickar/cal/v2"
	"github.com/rickar/cal/v2/aa"
	"github.com/rickar/cal/v2/us"
)

// Clock is the broker's word on the time and whether the market is open.
type Clock struct {
	Now       time.Time `json:"now"`
	Open      bool      `json:"open"`
	NextOpen  time.Time `json:"next_open"`
	NextClose time.Time `json:"next_close"`
}

// Session is one day's regular hours.
type Session struct {
	Date  Date      `json:"date"`
	Open  time.Time `json:"open"`
	Close time.Time `json:"close"`
}

// Calendar is the broker's sessions in date order. Outside their span, and so
// for an empty Calendar, it follows the New York Stock Exchange's usual rules.
type Calendar []Session

// Session is the day's hours, or false on a day without trading.
func (c Calendar) Session(day Date) (Session, bool) {
	if len(c) == 0 || day < c[0].Date || day > c[len(c)-1].Date {
		return usualSession(day)
	}
	at, found := slices.BinarySearchFunc(c, day, func(s Session, d Date) int { return cmp.Compare(s.Date, d) })
	if !found {
		return Session{}, false
	}
	return c[at], true
}

// Next is the first session after the day.
func (c Calendar) Next(day Date) Session { return c.step(day, 1) }

// Previous is the last session before the day.
func (c Calendar) Previous(day Date) Session { return c.step(day, -1) }

func (c Calendar) step(day Date, direction int) Session {
	for {
		day = day.AddDays(direction)
		if session, trades := c.Session(day); trades {
			return session
		}
	}
}

var exchangeHolidays = []*cal.Holiday{
	// The exchange stays open on 31 December when New Year's Day is a Saturday.
	us.NewYear.Clone(&cal.Holiday{Observed: []cal.AltDay{{Day: time.Sunday, Offset: 1}}}),
	us.MlkDay.Clone(&cal.Holiday{StartYear: 1998}),
	us.PresidentsDay,
	aa.GoodFriday,
	us.MemorialDay,
	us.Juneteenth.Clone(&cal.Holiday{StartYear: 2022}),
	us.IndependenceDay,
	us.LaborDay,
	us.ThanksgivingDay,
	us.ChristmasDay,
}

func usualSession(day Date) (Session, bool) {
	weekday := day.Weekday()
	if weekday == time.Saturday || weekday == time.Sunday {
		return Session{}, false
	}
	year, month, dayOfMonth := day.Parts()
	for _, holiday := range exchangeHolidays {
		if _, observed := holiday.Calc(year); NewDate(observed.Date()) == day {
			return Session{}, false
		}
	}
	closeHour := 16
	afterThanksgiving := month == time.November && weekday == time.Friday && dayOfMonth >= 23 && dayOfMonth <= 29
	if afterThanksgiving || month == time.July && dayOfMonth == 3 || month == time.December && dayOfMonth == 24 {
		closeHour = 13
	}
	return Session{Date: day, Open: day.At(9, 30), Close: day.At(closeHour, 0)}, true
}

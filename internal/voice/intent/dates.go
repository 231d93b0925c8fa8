package intent

import (
	"time"

	"outcry/internal/market"
)

// when is the parts of a date or a length of time, as they were spoken.
type when struct {
	exact            market.Date
	year, month, day int
	weekday          time.Weekday
	length, unitDays int
	// ordinal tells "January 25th" from "January 25", which may be a strike.
	ordinal bool
	// onlyFriday is a day that was split off a strike, which only an expiry would bear out.
	onlyFriday                                 bool
	next, weekLater, week, wholeMonth, monthly bool
}

const daysInWeek = 7

// ways counts the different ways in which the time was given.
func (w when) ways() (count int) {
	for _, given := range []bool{w.exact != 0, w.month != 0 || w.day != 0 || w.weekday != 0 || w.monthly, w.unitDays != 0, w.week, w.wholeMonth} {
		if given {
			count++
		}
	}
	return count
}

// expiry fills in a series. A date is the first such from the day given, and
// false means that there is no such date.
func (w when) expiry(series *Series, today, from market.Date) bool {
	year, month, _ := today.Parts()
	switch {
	case w.unitDays != 0 && w.length == 0:
		series.Expiry = today
	case w.unitDays != 0:
		series.DaysOut = w.length * w.unitDays
	case w.week:
		friday := w.onWeekday(time.Friday, today)
		series.ExpiryFrom, series.ExpiryTo = max(friday.AddDays(-4), today), friday
	case w.wholeMonth:
		if w.next {
			month++
		}
		series.ExpiryFrom, series.ExpiryTo = max(market.NewDate(year, month, 1), today), market.NewDate(year, month+1, 0)
	case w.day == 0 && (w.month != 0 || w.monthly):
		return w.inMonth(series, from)
	case w.ways() > 0:
		series.Expiry = w.date(today, from)
		return series.Expiry >= from
	}
	return true
}

func (w when) inMonth(series *Series, from market.Date) bool {
	year, month, _ := from.Parts()
	if w.month != 0 {
		if time.Month(w.month) < month {
			year++
		}
		month = time.Month(w.month)
	}
	if w.year != 0 {
		year = w.year
	}
	if !w.monthly {
		series.ExpiryFrom, series.ExpiryTo = max(market.NewDate(year, month, 1), from), market.NewDate(year, month+1, 0)
		return series.ExpiryTo >= from
	}
	series.Expiry = monthlyExpiry(year, month)
	if series.Expiry < from && w.month == 0 {
		series.Expiry = monthlyExpiry(year, month+1)
	}
	return series.Expiry >= from
}

// monthlyExpiry is the third Friday, or the trading day before it on a holiday.
func monthlyExpiry(year int, month time.Month) market.Date {
	friday := when{}.onWeekday(time.Friday, market.NewDate(year, month, 15))
	return market.Calendar{}.Previous(friday.AddDays(1)).Date
}

// date is the first day from the given one that fits, or zero.
func (w when) date(today, from market.Date) market.Date {
	switch {
	case w.exact != 0:
		return w.exact
	case w.day == 0 && from < today:
		return w.onWeekday(w.weekday, today.AddDays(1-daysInWeek))
	case w.weekLater:
		return w.onWeekday(w.weekday, today).AddDays(daysInWeek)
	case w.day == 0:
		return w.onWeekday(w.weekday, today)
	}
	year, month, _ := from.Parts()
	if w.month != 0 {
		month = time.Month(w.month)
	}
	date := market.NewDate(max(year, w.year), month, w.day)
	switch {
	case w.year != 0:
		date = market.NewDate(w.year, month, w.day)
	case date < from && w.month == 0:
		date = market.NewDate(year, month+1, w.day)
	case date < from:
		date = market.NewDate(year+1, month, w.day)
	}
	if _, _, day := date.Parts(); day != w.day || w.weekday != 0 && date.Weekday() != w.weekday {
		return 0
	}
	return date
}

// onWeekday is the coming one, today included. "Next" means that of the week
// that begins on the coming Monday.
func (w when) onWeekday(weekday time.Weekday, today market.Date) market.Date {
	if w.next {
		today = when{}.onWeekday(time.Monday, today.AddDays(1))
	}
	return today.AddDays(int(weekday-today.Weekday()+daysInWeek) % daysInWeek)
}

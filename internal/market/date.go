package market

import (
	"fmt"
	"time"
	_ "time/tzdata" // a container may have no zone files
)

// NewYork is the zone of every market time and date.
var NewYork = func() *time.Location {
	zone, err := time.LoadLocation("America/New_York")
	if err != nil {
		panic(err)
	}
	return zone
}()

// Date is a calendar day, counted from 1970-01-01, so that dates compare and
// subtract as integers. Zero means no date.
type Date int32

const secondsPerDay = 24 * 60 * 60

// NewDate normalises its arguments as time.Date does.
func NewDate(year int, month time.Month, day int) Date {
	return Date(time.Date(year, month, day, 0, 0, 0, 0, time.UTC).Unix() / secondsPerDay)
}

// DateOf is the day in New York at the given moment.
func DateOf(moment time.Time) Date { return NewDate(moment.In(NewYork).Date()) }

// ParseDate reads an ISO date.
func ParseDate(text string) (Date, error) {
	day, err := time.Parse(time.DateOnly, text)
	if err != nil {
		return 0, fmt.Errorf("%q is not a date like 2027-01-15", text)
	}
	return NewDate(day.Date()), nil
}

func (d Date) utc() time.Time { return time.Unix(int64(d)*secondsPerDay, 0).UTC() }

// Parts is the year, month and day.
func (d Date) Parts() (year int, month time.Month, day int) { return d.utc().Date() }

// Weekday is the day of the week.
func (d Date) Weekday() time.Weekday { return d.utc().Weekday() }

// AddDays moves by calendar days.
func (d Date) AddDays(days int) Date { return d + Date(days) }

// At is the given time of this day in New York.
func (d Date) At(hour, minute int) time.Time {
	year, month, day := d.Parts()
	return time.Date(year, month, day, hour, minute, 0, 0, NewYork)
}

// Format takes a layout of package time.
func (d Date) Format(layout string) string { return d.utc().Format(layout) }

// String is the ISO date, or empty for no date.
func (d Date) String() string {
	if d == 0 {
		return ""
	}
	return d.Format(time.DateOnly)
}

// MarshalText makes dates ISO strings in JSON and YAML.
func (d Date) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText reads what MarshalText wrote.
func (d *Date) UnmarshalText(text []byte) (err error) {
	*d = 0
	if len(text) > 0 {
		*d, err = ParseDate(string(text))
	}
	return err
}

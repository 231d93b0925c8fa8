package datafile

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"outcry/internal/market"
)

// dateStyle is how one column spells its dates.
type dateStyle struct {
	dayFirst bool
	// unixPerSecond is 1 or 1000 in a column of Unix times, and otherwise 0.
	unixPerSecond int64
	date1904      bool
	// wholeDays marks a column that is all midnights. Their zone is then
	// ignored, or midnight in London would be the day before in New York.
	wholeDays bool
	// earlySerials and lateSerials count those up to and after the 12th of a month.
	earlySerials, lateSerials int
}

const (
	// Spreadsheet serials from 1927 to 2173; smaller numbers are more likely a mistake.
	firstSerial, lastSerial = 10_000, 99_999
	secondsPerDay           = 24 * 60 * 60
	days1900To1904          = 1462
)

func (s dateStyle) read(text string) (time.Time, bool) {
	written, ok := s.scan(text)
	if !ok {
		return time.Time{}, false
	}
	if written.open && s.dayFirst {
		written.month, written.day = written.day, written.month
	}
	if !written.exists() {
		return time.Time{}, false
	}
	zone := written.zone
	if zone == nil || s.wholeDays && written.seconds == 0 {
		zone = market.NewYork
	}
	return time.Date(written.year, time.Month(written.month), written.day, 0, 0, written.seconds, 0, zone).In(market.NewYork), true
}

func (s dateStyle) scan(text string) (stamp, bool) {
	number, bare := bareNumber(text)
	switch {
	case bare && s.unixPerSecond > 0:
		written := stampOf(time.Unix(int64(number)/s.unixPerSecond, 0).UTC())
		written.zone = time.UTC
		return written, true
	case bare && number >= firstSerial && number <= lastSerial:
		if s.date1904 {
			number += days1900To1904
		}
		written := stampOf(time.Date(1899, time.December, 30, 0, 0, int(math.Round(number*secondsPerDay)), 0, time.UTC))
		written.serial = true
		return written, true
	case bare:
		return scanStamp(strconv.FormatFloat(number, 'f', -1, 64))
	default:
		return scanStamp(text)
	}
}

func bareNumber(text string) (float64, bool) {
	const longest = 20
	whole, fraction, marked := strings.Cut(strings.TrimPrefix(text, "-"), ".")
	if !marked {
		whole, fraction, _ = strings.Cut(whole, ",")
	}
	if len(text) > longest || !allDigits(whole) || !allDigits(fraction) {
		return 0, false
	}
	number, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
	return number, err == nil && math.Abs(number) < 1e14
}

// unixUnit goes by most of the column, since a Unix time from 1970 looks like
// a serial or like YYYYMMDD.
func unixUnit(cells *packedCells) int64 {
	var seconds, milliseconds, others int
	for _, cell := range cells.all() {
		switch number, bare := bareNumber(cell); {
		case bare && math.Abs(number) >= 1e11:
			milliseconds++
		case bare && math.Abs(number) >= 1e8:
			seconds++
		case !blank(cell):
			others++
		}
	}
	switch {
	case seconds+milliseconds <= others:
		return 0
	case milliseconds > seconds:
		return 1000
	default:
		return 1
	}
}

// pollDates leans above zero for month first and below for day first, and
// fills in the rest of the column's style.
func pollDates(c *column) (result poll) {
	c.dates.unixPerSecond, c.dates.wholeDays = unixUnit(&c.cells), true
	for row, cell := range c.cells.all() {
		written, ok := c.dates.scan(cell)
		c.dates.wholeDays = c.dates.wholeDays && (!ok || written.seconds == 0)
		switch {
		case written.serial && written.day <= 12:
			c.dates.earlySerials++
		case written.serial:
			c.dates.lateSerials++
		case !ok || !written.open || written.month == written.day:
		case written.day > 12:
			result.first++
		case written.month > 12:
			result.second++
		default:
			result.doubt(row)
			// Dotted dates are day first wherever they are written.
			c.dates.dayFirst = strings.Count(cell, ".") == 2
		}
	}
	return result
}

// settleDates asks each column first, then the table, then the layout.
func (t *Table) settleDates() error {
	polls, tableLean := t.polls(Time, pollDates)
	for at, poll := range polls {
		column := &t.columns[at]
		column.dates.date1904 = t.origin.date1904
		switch lean := cmp.Or(poll.lean(), tableLean); {
		case poll.first > 0 && poll.second > 0 && poll.doubtful:
			return t.errorAt(poll.doubtfulRow, "%q under %q is ambiguous: the column has some dates with the month first and some with the day first; download the file again, or write its dates as 2024-01-31",
				column.cells.at(poll.doubtfulRow), t.Header[column.place])
		case poll.lean() != 0 && !poll.doubtful && column.dates.earlySerials > 0 && column.dates.lateSerials == 0:
			return fmt.Errorf("%s: under %q only the dates up to the 12th are real dates and the rest are text, so a spreadsheet has swapped days and months; use the file as it was downloaded",
				t.file, t.Header[column.place])
		case lean != 0:
			column.dates.dayFirst = lean < 0
		case column.dates.dayFirst:
		case poll.doubtful && t.Layout.DateOrder == 0:
			return t.errorAt(poll.doubtfulRow, "%q under %q is ambiguous: no date in the file shows whether the month or the day comes first; write the dates as 2024-01-31",
				column.cells.at(poll.doubtfulRow), t.Header[column.place])
		default:
			column.dates.dayFirst = t.Layout.DateOrder == DayFirst
		}
	}
	return nil
}

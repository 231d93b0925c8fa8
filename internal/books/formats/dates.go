package formats

import (
	"cmp"
	"regexp"
	"strings"

	"outcry/internal/books/record"
	"outcry/internal/market"
	"outcry/internal/market/datafile"
)

var asOfPattern = regexp.MustCompile(`(?i)^(.*?) ?\bas of ((?:\d+|[a-z]{3})[-/.]\d+[-/.]\d+)`)

// fillDates prefers the day of the event to the day it was posted.
func (r *reader) fillDates(row *datafile.Row, rec *record.Record, action string) {
	row.Need("date")
	if row.Text("settled") != "Processing" { // Fidelity's word for a date to come
		rec.Settled = row.Date("settled")
	}
	if text := row.Text("date"); len(text) > len("1/2/06 as of 1/2") {
		if parts := asOfPattern.FindStringSubmatch(text); parts != nil {
			if rec.Date = asOf(record.DateReadings(parts[1]), parts[2]); rec.Date != 0 {
				return
			}
		}
	}
	moment := row.Time("date")
	if moment.IsZero() {
		return
	}
	rec.Date = market.DateOf(moment)
	if !row.Blank("time") {
		moment = row.Time("time")
	}
	rec.SetClock(moment)
	if strings.Contains(action, "as of") || strings.Contains(action, "AS OF") {
		if parts := asOfPattern.FindStringSubmatch(action); parts != nil {
			rec.Date = cmp.Or(asOf([]market.Date{rec.Date}, parts[2]), rec.Date)
		}
	}
}

// asOf reads a date that stands inside other text, which a spreadsheet leaves
// as the broker wrote it. It is the reading closest before the day of posting.
func asOf(posted []market.Date, text string) (event market.Date) {
	closest := market.Date(366)
	for _, day := range posted {
		for _, reading := range record.DateReadings(text) {
			if gap := day - reading; gap >= 0 && gap < closest {
				event, closest = reading, gap
			}
		}
	}
	return event
}

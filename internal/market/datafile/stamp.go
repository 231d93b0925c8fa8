package datafile

import (
	"regexp"
	"strconv"
	"strings"
	"time"

	"outcry/internal/market"
)

// stamp is a date and time as written.
type stamp struct {
	year, month, day int
	// open means that month and day may be the other way round.
	open bool
	// serial means that a spreadsheet had made it a number.
	serial  bool
	seconds int
	zone    *time.Location
}

func stampOf(moment time.Time) stamp {
	year, month, day := moment.Date()
	hour, minute, second := moment.Clock()
	return stamp{year: year, month: int(month), day: day, seconds: hour*3600 + minute*60 + second}
}

func (s stamp) exists() bool {
	year, month, day := time.Date(s.year, time.Month(s.month), s.day, 0, 0, 0, 0, time.UTC).Date()
	return year == s.year && int(month) == s.month && day == s.day && year >= 1800 && year <= 2200
}

func scanStamp(text string) (stamp, bool) {
	const longest = 64
	if len(text) > longest {
		return stamp{}, false
	}
	day, clock := splitClock(text)
	written, ok := scanDay(day)
	if ok && clock != "" {
		written.seconds, written.zone, ok = scanClock(clock)
	}
	return written, ok
}

func splitClock(text string) (day, clock string) {
	if at := strings.IndexByte(text, ':'); at >= 0 {
		for at > 0 && isDigit(text[at-1]) {
			at--
		}
		return text[:at], text[at:]
	}
	// Both run together, as in 20190212;112610.
	if at := len(text) - len("112610"); at > len("20190212") && !isDigit(text[at-1]) && allDigits(text[at:]) {
		return text[:at], text[at:at+2] + ":" + text[at+2:at+4] + ":" + text[at+4:]
	}
	return text, ""
}

// dateWords gives a month's number, or zero for a word that adds nothing.
var dateWords = func() map[string]int {
	words := map[string]int{"sept": 9, "t": 0, "at": 0, "st": 0, "nd": 0, "rd": 0, "th": 0}
	for month := time.January; month <= time.December; month++ {
		name := strings.ToLower(month.String())
		words[name], words[name[:3]] = int(month), int(month)
	}
	for day := time.Sunday; day <= time.Saturday; day++ {
		name := strings.ToLower(day.String())
		words[name], words[name[:3]] = 0, 0
	}
	return words
}()

// dateParts finds up to three runs of digits and a month's name.
func dateParts(text string) (figures [3]string, count, month int, ok bool) {
	const punctuation = " -/.,;'"
	for at := 0; at < len(text); {
		start, digits := at, isDigit(text[at])
		for at < len(text) && isDigit(text[at]) == digits && (digits || strings.IndexByte(punctuation, text[at]) < 0) {
			at++
		}
		switch {
		case at == start:
			at++
		case digits && count < len(figures):
			figures[count] = text[start:at]
			count++
		default:
			number, known := dateWords[strings.ToLower(text[start:at])]
			if !known {
				return figures, 0, 0, false
			}
			month = max(month, number)
		}
	}
	return figures, count, month, true
}

func scanDay(text string) (stamp, bool) {
	figures, count, month, ok := dateParts(text)
	first, second, third := figures[0], figures[1], figures[2]
	switch {
	case !ok:
		return stamp{}, false
	case count == 1 && month == 0 && len(first) == len("20240131"):
		return stamp{year: whole(first[:4]), month: whole(first[4:6]), day: whole(first[6:])}, true
	case count == 2 && month > 0 && len(first) == 4:
		return stamp{year: whole(first), month: month, day: whole(second)}, true
	case count == 2 && month > 0:
		return stamp{year: fullYear(second), month: month, day: whole(first)}, true
	case count == 3 && month == 0 && len(first) == 4:
		return stamp{year: whole(first), month: whole(second), day: whole(third)}, true
	default:
		return stamp{year: fullYear(third), month: whole(first), day: whole(second), open: true}, count == 3 && month == 0
	}
}

func whole(digits string) int {
	if digits == "" {
		return 0
	}
	number, _ := strconv.Atoi(digits)
	return number
}

// fullYear reads two digits as a year from 1950 to 2049.
func fullYear(digits string) int {
	if len(digits) == 2 {
		return 1950 + (whole(digits)+50)%100
	}
	return whole(digits)
}

var clockPattern = regexp.MustCompile(`^(\d\d?):(\d\d)(?::(\d\d)(?:[.,]\d+)?)?[ \x{202f}]*(?:([AP])\.?M\.?)? *([A-Z/_]*)(?:([+-])(\d\d?):?(\d\d)?)?$`)

var zoneNames = map[string]*time.Location{
	"": nil, "Z": time.UTC, "UTC": time.UTC, "GMT": time.UTC,
	"ET": market.NewYork, "EST": market.NewYork, "EDT": market.NewYork,
	"US/EASTERN": market.NewYork, "AMERICA/NEW_YORK": market.NewYork,
}

func scanClock(text string) (seconds int, zone *time.Location, ok bool) {
	// Nearly every clock is spelled this way, and the pattern is slow.
	if len(text) == len(time.TimeOnly) {
		if clock, err := time.Parse(time.TimeOnly, text); err == nil {
			return stampOf(clock).seconds, nil, true
		}
	}
	parts := clockPattern.FindStringSubmatch(strings.ToUpper(text))
	if parts == nil {
		return 0, nil, false
	}
	hour, minute, second := whole(parts[1]), whole(parts[2]), whole(parts[3])
	zone, ok = zoneNames[parts[5]]
	ok = ok && hour < 24 && minute < 60 && second < 60
	switch parts[4] {
	case "A":
		hour %= 12
	case "P":
		hour = hour%12 + 12
	}
	if parts[6] != "" {
		offset := whole(parts[7])*3600 + whole(parts[8])*60
		if parts[6] == "-" {
			offset = -offset
		}
		zone = time.FixedZone("", offset)
	}
	return hour*3600 + minute*60 + second, zone, ok
}

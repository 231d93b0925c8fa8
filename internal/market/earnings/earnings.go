// Package earnings keeps the dates on which companies report, which Alpaca does
// not give, in a note that the user can read and edit.
package earnings

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"outcry/internal/config"
	"outcry/internal/market"
	"outcry/internal/notes/yamldoc"
)

// sameQuarterDays is how near two dates must be for the newer to be a change to the older.
const sameQuarterDays = 45

// Report is one company's date.
type Report struct {
	Symbol string      `json:"symbol"`
	Date   market.Date `json:"date"`
}

// Calendar is the note as it was last read. It is safe for use by many goroutines.
type Calendar struct {
	path    string
	editing sync.Mutex
	dates   atomic.Pointer[map[string][]market.Date]
}

// Open reads the note in the notes folder. Beside an error, the calendar still
// has every date that could be read.
func Open(notesFolder string) (*Calendar, error) {
	c := &Calendar{path: filepath.Join(notesFolder, "earnings.md")}
	c.dates.Store(&map[string][]market.Date{})
	return c, c.Reload()
}

// Next is the symbol's first date on or after from, or zero if none is known. It does no I/O.
func (c *Calendar) Next(symbol string, from market.Date) market.Date {
	dates := (*c.dates.Load())[symbol]
	if at, _ := slices.BinarySearch(dates, from); at < len(dates) {
		return dates[at]
	}
	return 0
}

// Upcoming is each symbol's next date, soonest first.
func (c *Calendar) Upcoming(from market.Date) []Report {
	reports := []Report{}
	for symbol := range *c.dates.Load() {
		if date := c.Next(symbol, from); date != 0 {
			reports = append(reports, Report{symbol, date})
		}
	}
	slices.SortFunc(reports, func(a, b Report) int { return cmp.Or(cmp.Compare(a.Date, b.Date), cmp.Compare(a.Symbol, b.Symbol)) })
	return reports
}

const symbolPattern = `[A-Za-z][A-Za-z0-9.]{0,9}`

var (
	reportLine = regexp.MustCompile(`^\s*[-*+|]?\s*(` + symbolPattern + `)[\s:,|]+(\d{4}-\d\d-\d\d)\b`)
	// attemptLine is what was surely meant as a date, so that prose is left alone.
	attemptLine = regexp.MustCompile(`^\s*([-*+]\s+\w.*|[A-Z.]{1,6}[\s:,]+\S*)\d`)
)

func parseLine(line string) (report Report, ok bool) {
	parts := reportLine.FindStringSubmatch(line)
	if parts == nil {
		return Report{}, false
	}
	date, err := market.ParseDate(parts[2])
	return Report{strings.ToUpper(parts[1]), date}, err == nil
}

func (c *Calendar) read() ([]string, error) {
	text, err := yamldoc.ReadText(c.path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return strings.Split(strings.TrimSuffix(string(text), "\n"), "\n"), err
}

// Reload reads the note again, and names the first line that it had to skip.
func (c *Calendar) Reload() error {
	c.editing.Lock()
	defer c.editing.Unlock()
	lines, err := c.read()
	if err != nil {
		return err
	}
	return c.adopt(lines)
}

func (c *Calendar) adopt(lines []string) (problem error) {
	dates := map[string][]market.Date{}
	for at, line := range lines {
		if report, ok := parseLine(line); ok {
			dates[report.Symbol] = append(dates[report.Symbol], report.Date)
		} else if problem == nil && attemptLine.MatchString(line) {
			problem = fmt.Errorf(`%s:%d: this is not like "- NVDA 2027-02-24", so that date is unknown`, c.path, at+1)
		}
	}
	for _, each := range dates {
		slices.Sort(each)
	}
	c.dates.Store(&dates)
	return problem
}

// Add records dates, each in place of any other in the same quarter, and keeps the user's own text.
func (c *Calendar) Add(reports ...Report) error {
	c.editing.Lock()
	defer c.editing.Unlock()
	lines, err := c.read()
	if err != nil {
		return err
	}
	fresh := map[string][]market.Date{}
	for _, report := range reports {
		fresh[report.Symbol] = append(fresh[report.Symbol], report.Date)
	}
	present := map[Report]bool{}
	lines = slices.DeleteFunc(lines, func(line string) bool {
		old, _ := parseLine(line)
		present[old] = true
		replaces := func(date market.Date) bool { return max(date-old.Date, old.Date-date) < sameQuarterDays }
		return !slices.Contains(fresh[old.Symbol], old.Date) && slices.ContainsFunc(fresh[old.Symbol], replaces)
	})
	for _, report := range reports {
		if !present[report] {
			present[report] = true
			lines = append(lines, fmt.Sprintf("- %s %s", report.Symbol, report.Date))
		}
	}
	text := strings.Join(lines, "\n") + "\n"
	if len(text) > yamldoc.MaxBytes {
		return fmt.Errorf("%s would pass its limit of %d MiB, so no dates were added", c.path, yamldoc.MaxBytes>>20)
	}
	if err := config.WriteFile(c.path, []byte(text)); err != nil {
		return err
	}
	_ = c.adopt(lines) // A bad line of the user's has been reported already.
	return nil
}

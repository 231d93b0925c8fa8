// Package datafile reads tables as vendors export them and as people and
// spreadsheets save them again: CSV with any usual separator, gzipped or not,
// and xlsx. A format is data, a Layout, over the one reader; bars, option
// chains and broker histories all go through it.
package datafile

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// Kind says how a column's cells are read.
type Kind int

// The kinds of column.
const (
	Text Kind = iota
	Number
	Time
)

// DateOrder says how to read 01/02/2024.
type DateOrder int

// The orders. With none, a file in which no date settles the matter is refused.
const (
	MonthFirst DateOrder = iota + 1
	DayFirst
)

// Column is one field of a layout.
type Column struct {
	Key string
	// Names are the headings it may have, best first; with none, the key.
	// Case, spaces and punctuation other than % do not count.
	Names    []string
	Kind     Kind
	Optional bool
	// Repeat picks among equal headings: 0 is the first.
	Repeat int
}

// Layout is one file format.
type Layout struct {
	Name    string
	Columns []Column
	// DateOrder is assumed only when no date in the table settles the order.
	DateOrder DateOrder
}

// HeaderError reports a file in which no row is the header of a known layout.
type HeaderError struct {
	File string
	// Nearest is the layout that came closest, and Missing what it lacked.
	Nearest string
	Missing []string
	// Top is the file's first rows.
	Top [][]string
}

func (e *HeaderError) Error() string {
	switch {
	case len(e.Top) == 0:
		return e.File + " is empty"
	case e.Nearest == "":
		return fmt.Sprintf("%s has no header row that Outcry knows; it begins %q", e.File, shorten(strings.Join(e.Top[0], ",")))
	default:
		return fmt.Sprintf("%s has no column named %s, which %s needs", e.File, strings.Join(e.Missing, " or "), e.Nearest)
	}
}

func fold(heading string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '%' {
			return unicode.ToLower(r)
		}
		return -1
	}, heading)
}

func (c Column) headings() []string {
	if len(c.Names) == 0 {
		return []string{c.Key}
	}
	return c.Names
}

// match is how well a row serves as a layout's header.
type match struct {
	layout *Layout
	// places holds each column's position in the row, or -1.
	places  []int
	found   int
	missing []string
}

func (m match) complete() bool { return m.layout != nil && len(m.missing) == 0 }

func (m match) beats(other match) bool {
	if m.complete() != other.complete() {
		return m.complete()
	}
	if m.complete() || other.layout == nil {
		return m.found > other.found
	}
	return m.found-len(m.missing) > other.found-len(other.missing)
}

// matcher holds layouts with their headings folded, by layout and column.
type matcher struct {
	layouts  []Layout
	headings [][][]string
	known    map[string]bool
}

func newMatcher(layouts []Layout) *matcher {
	m := &matcher{layouts: layouts, headings: make([][][]string, len(layouts)), known: map[string]bool{}}
	for at, layout := range layouts {
		for _, column := range layout.Columns {
			var folded []string
			for _, heading := range column.headings() {
				folded = append(folded, fold(heading))
				m.known[fold(heading)] = true
			}
			m.headings[at] = append(m.headings[at], folded)
		}
	}
	return m
}

// best prefers a layout with nothing missing, then the most columns, then the first.
func (m *matcher) best(cells []string) (best match) {
	places := map[string][]int{}
	for at, cell := range cells {
		if heading := fold(cell); m.known[heading] {
			places[heading] = append(places[heading], at)
		}
	}
	if len(places) == 0 {
		return best
	}
	for at := range m.layouts {
		if candidate := m.fit(at, places); candidate.beats(best) {
			best = candidate
		}
	}
	return best
}

func (m *matcher) fit(layout int, places map[string][]int) match {
	fit := match{layout: &m.layouts[layout]}
	for at, column := range fit.layout.Columns {
		headings, place := m.headings[layout][at], -1
		if name := slices.IndexFunc(headings, func(h string) bool { return len(places[h]) > column.Repeat }); name >= 0 {
			place = places[headings[name]][column.Repeat]
			fit.found++
		} else if !column.Optional {
			fit.missing = append(fit.missing, fmt.Sprintf("%q", column.headings()[0]))
		}
		fit.places = append(fit.places, place)
	}
	return fit
}

func shorten(text string) string {
	const most = 60
	if len(text) > most {
		return strings.ToValidUTF8(text[:most], "") + "..."
	}
	return text
}

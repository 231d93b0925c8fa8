package datafile

import (
	"fmt"
	"iter"
	"slices"
)

// Table is the rows under one header.
type Table struct {
	Layout *Layout
	// Header is the header row as written, and Titles the rows above it.
	Header []string
	Titles [][]string

	file    string
	origin  origin
	columns []column
	lines   []int32
	// surplus marks the rows that have more cells than the header.
	surplus map[int]bool
}

// column is a layout's column as found, with the spelling that its cells settled.
type column struct {
	Column
	place       int
	cells       packedCells
	decimalMark byte
	dates       dateStyle
}

func newTable(file string, from origin, header match, cells []string, titles [][]string) *Table {
	table := &Table{Layout: header.layout, Header: slices.Clone(cells), Titles: titles, file: file, origin: from, surplus: map[int]bool{}}
	for at, wanted := range header.layout.Columns {
		if place := header.places[at]; place >= 0 {
			table.columns = append(table.columns, column{Column: wanted, place: place})
		}
	}
	return table
}

func (t *Table) append(line int, cells []string) {
	if len(cells) > len(t.Header) && slices.ContainsFunc(cells[len(t.Header):], func(cell string) bool { return cell != "" }) {
		t.surplus[len(t.lines)] = true
	}
	t.lines = append(t.lines, int32(line))
	for at := range t.columns {
		column, cell := &t.columns[at], ""
		if column.place < len(cells) {
			cell = cells[column.place]
		}
		column.cells.add(cell)
	}
}

// Len is the number of rows.
func (t *Table) Len() int { return len(t.lines) }

// Has reports whether the file has the column.
func (t *Table) Has(key string) bool { return t.column(key) != nil }

// Repeats counts the headings equal to the one that a column was found under.
func (t *Table) Repeats(key string) (count int) {
	if column := t.column(key); column != nil {
		for _, heading := range t.Header {
			if fold(heading) == fold(t.Header[column.place]) {
				count++
			}
		}
	}
	return count
}

func (t *Table) column(key string) *column {
	for at := range t.columns {
		if t.columns[at].Key == key {
			return &t.columns[at]
		}
	}
	return nil
}

// Rows yields the rows in file order. The Row is reused from one to the next.
func (t *Table) Rows() iter.Seq[*Row] {
	return func(yield func(*Row) bool) {
		var row Row
		for at, line := range t.lines {
			row = Row{Line: int(line), table: t, at: at}
			if !yield(&row) {
				return
			}
		}
	}
}

// RowError is a problem in one row.
type RowError struct {
	File, Sheet string
	// Line is the row's number as an editor or a spreadsheet shows it.
	Line    int
	Problem string
}

func (e *RowError) Error() string {
	if e.Sheet != "" {
		return fmt.Sprintf("%s, sheet %q, row %d: %s", e.File, e.Sheet, e.Line, e.Problem)
	}
	return fmt.Sprintf("%s, row %d: %s", e.File, e.Line, e.Problem)
}

func (t *Table) errorAt(row int, format string, args ...any) error {
	return &RowError{File: t.file, Sheet: t.origin.sheet, Line: int(t.lines[row]), Problem: fmt.Sprintf(format, args...)}
}

// poll counts the cells that can be read in only one of two ways, and keeps
// the first cell that can be read in both.
type poll struct {
	first, second int
	doubtful      bool
	doubtfulRow   int
}

func (p *poll) doubt(row int) {
	if !p.doubtful {
		p.doubtful, p.doubtfulRow = true, row
	}
}

// lean is above zero for the first reading and below for the second.
func (p *poll) lean() int { return p.first - p.second }

func (t *Table) settle() error {
	if err := t.settleNumbers(); err != nil {
		return err
	}
	return t.settleDates()
}

// polls takes a poll of each column of a kind, by column, and their joint lean.
func (t *Table) polls(kind Kind, take func(*column) poll) (polls []poll, lean int) {
	polls = make([]poll, len(t.columns))
	for at := range t.columns {
		if t.columns[at].Kind == kind {
			polls[at] = take(&t.columns[at])
			lean += polls[at].lean()
		}
	}
	return polls, lean
}

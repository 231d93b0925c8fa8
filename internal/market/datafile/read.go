package datafile

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
)

// Limits on one file. Bytes are counted after unpacking.
const (
	MaxBytes   = 256 << 20
	MaxRows    = 3_000_000
	MaxColumns = 1000

	maxRowBytes  = 1 << 20
	maxTables    = 10_000
	maxTitleRows = 50
	sampleBytes  = 64 << 10
)

var errTooLarge = fmt.Errorf("it is over the limit of %d MiB", MaxBytes>>20)

// ReadFile is Read on a file.
func ReadFile(path string, layouts ...Layout) ([]*Table, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	if info, err := file.Stat(); err == nil && info.Size() > MaxBytes {
		return nil, fmt.Errorf("%s: %w", path, errTooLarge)
	}
	return Read(path, file, layouts...)
}

// Read makes one pass over the input and keeps the columns that the layouts
// name. Every row that is a layout's header starts a table, and there is at
// least one, or the error is a *HeaderError. Empty rows are left out.
func Read(name string, input io.Reader, layouts ...Layout) ([]*Table, error) {
	c := &collector{name: name, matcher: newMatcher(layouts)}
	if err := c.read(input); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if len(c.tables) == 0 {
		refusal := &HeaderError{File: name, Missing: c.nearest.missing, Top: c.titles}
		if c.nearest.found > 1 {
			refusal.Nearest = c.nearest.layout.Name
		}
		return nil, refusal
	}
	for _, table := range c.tables {
		if err := table.settle(); err != nil {
			return nil, err
		}
	}
	return c.tables, nil
}

// collector sorts the rows of a file into tables.
type collector struct {
	name    string
	matcher *matcher
	origin  origin
	tables  []*Table
	open    *Table
	titles  [][]string
	nearest match
	rows    int
	bytes   int
}

// origin is what the container says about its cells.
type origin struct {
	sheet string
	// pointIsDecimal holds where 1.234 cannot be a thousand and more.
	pointIsDecimal bool
	date1904       bool
}

func (c *collector) read(input io.Reader) error {
	buffered := bufio.NewReader(input)
	if magic, _ := buffered.Peek(2); string(magic) == "\x1f\x8b" {
		unpacked, err := gzip.NewReader(buffered)
		if err != nil {
			return err
		}
		buffered = bufio.NewReader(unpacked)
	}
	magic, _ := buffered.Peek(4)
	bounded := &boundedReader{input: buffered, left: MaxBytes, refusal: errTooLarge}
	switch {
	case bytes.HasPrefix(magic, []byte("PK\x03\x04")):
		return c.readWorkbook(bounded)
	case bytes.HasPrefix(magic, []byte("\xd0\xcf\x11\xe0")):
		return fmt.Errorf("it is an old or password-protected Excel file; save it as xlsx or CSV")
	default:
		return c.readDelimited(bounded)
	}
}

func (c *collector) add(line int, cells []string) error {
	if c.rows++; c.rows > MaxRows {
		return fmt.Errorf("it is over the limit of %d rows", MaxRows)
	}
	if len(cells) > MaxColumns {
		return fmt.Errorf("row %d is over the limit of %d columns", line, MaxColumns)
	}
	empty, numeric := true, false
	for at, cell := range cells {
		cell = strings.TrimSpace(cell)
		cells[at] = cell
		c.bytes += len(cell)
		empty = empty && cell == ""
		numeric = numeric || cell != "" && isDigit(cell[0])
	}
	// A workbook stores a repeated cell once, so its own size is no bound.
	if c.bytes > MaxBytes {
		return errTooLarge
	}
	if empty {
		return nil
	}
	// Inside a table, a row with a figure in it is taken for data unexamined.
	if c.open == nil || !numeric {
		header := c.matcher.best(cells)
		if header.complete() {
			if len(c.tables) == maxTables {
				return fmt.Errorf("it is over the limit of %d header rows", maxTables)
			}
			c.open = newTable(c.name, c.origin, header, cells, c.titles)
			c.tables, c.titles = append(c.tables, c.open), nil
			return nil
		}
		if header.layout != nil && header.beats(c.nearest) {
			c.nearest = header
		}
	}
	if c.open != nil {
		c.open.append(line, cells)
	} else if len(c.titles) < maxTitleRows {
		c.titles = append(c.titles, slices.Clone(cells))
	}
	return nil
}

type boundedReader struct {
	input   io.Reader
	left    int
	refusal error
}

func (b *boundedReader) Read(into []byte) (int, error) {
	n, err := b.input.Read(into)
	if b.left -= n; b.left < 0 {
		return 0, b.refusal
	}
	return n, err
}

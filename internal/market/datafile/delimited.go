package datafile

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"
)

const separators = ",;\t|"

func (c *collector) readDelimited(input io.Reader) error {
	buffered := bufio.NewReaderSize(transform.NewReader(input, unicode.BOMOverride(transform.Nop)), sampleBytes)
	sample, err := buffered.Peek(sampleBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	text := io.Reader(buffered)
	if !bytes.ContainsRune(sample, '\n') {
		sample, _, _ = transform.Bytes(macLineEnds, sample)
		text = transform.NewReader(buffered, macLineEnds)
	}
	separator := c.separatorOf(sample)
	c.origin.pointIsDecimal = separator == ','
	row := &boundedReader{input: text, refusal: fmt.Errorf("a row is over the limit of %d MiB, or opens a quotation mark and does not close it", maxRowBytes>>20)}
	records := newRecordReader(row, separator)
	for {
		row.left = maxRowBytes
		cells, err := records.Read()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		line, _ := records.FieldPos(0)
		if c.open != nil && swallowsRows(cells, separator, len(c.open.Header)) {
			return fmt.Errorf("row %d opens a quotation mark and does not close it", line)
		}
		if err := c.add(line, cells); err != nil {
			return err
		}
	}
}

// macLineEnds is for Excel's "CSV (Macintosh)".
var macLineEnds = runes.Map(func(r rune) rune {
	if r == '\r' {
		return '\n'
	}
	return r
})

func newRecordReader(text io.Reader, separator rune) *csv.Reader {
	records := csv.NewReader(text)
	records.Comma, records.FieldsPerRecord = separator, -1
	records.LazyQuotes, records.ReuseRecord = true, true
	records.TrimLeadingSpace = separator != '\t'
	return records
}

// separatorOf picks the separator under which a header appears, or failing
// that the one that makes the most cells.
func (c *collector) separatorOf(sample []byte) (best rune) {
	mostCells := -1
	for _, separator := range separators {
		records, count := newRecordReader(bytes.NewReader(sample), separator), 0
		for cells, err := records.Read(); err == nil; cells, err = records.Read() {
			if c.matcher.best(cells).complete() {
				return separator
			}
			count += len(cells)
		}
		if count > mostCells {
			best, mostCells = separator, count
		}
	}
	return best
}

// swallowsRows tells a quoted cell that has run on over whole rows from one
// that merely holds a line break.
func swallowsRows(cells []string, separator rune, width int) bool {
	for _, cell := range cells {
		if _, rest, broken := strings.Cut(cell, "\n"); broken && strings.Count(rest, string(separator)) >= max(width-1, 1) {
			return true
		}
	}
	return false
}

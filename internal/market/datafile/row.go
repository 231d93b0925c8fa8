package datafile

import (
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/shopspring/decimal"

	"outcry/internal/market"
)

// Row reads one row's cells by key. A blank cell, or a column that the file
// lacks, reads as zero. So does a bad cell, and Err then tells the first such.
type Row struct {
	// Line is the row's number as an editor or a spreadsheet shows it.
	Line  int
	table *Table
	at    int
	err   error
}

// Err is the first problem met in this row, as a *RowError.
func (r *Row) Err() error {
	if r.table.surplus[r.at] {
		return r.Errorf("it has more cells than the header; put quotation marks around a value that holds the separator")
	}
	return r.err
}

// Errorf makes a *RowError for this row.
func (r *Row) Errorf(format string, args ...any) error { return r.table.errorAt(r.at, format, args...) }

// Text is the cell without the spaces around it.
func (r *Row) Text(key string) string {
	if column := r.table.column(key); column != nil {
		return column.cells.at(r.at)
	}
	return ""
}

// Blank reports a cell that is empty or says so, as "--" and "N/A" do.
func (r *Row) Blank(key string) bool { return blank(r.Text(key)) }

func blank(cell string) bool {
	if cell == "" || isDigit(cell[0]) {
		return cell == ""
	}
	switch strings.ToLower(cell) {
	case "-", "--", "---", "–", "—", "$-", "$ -", "n/a", "na", "#n/a", "nan", "null", "none":
		return true
	default:
		return false
	}
}

// Need makes it a problem for any of these cells to be blank.
func (r *Row) Need(keys ...string) {
	for _, key := range keys {
		if r.err == nil && r.Blank(key) {
			r.err = r.Errorf("%s is empty", key)
		}
	}
}

func (r *Row) reject(c *column, text, expected string) {
	if r.err == nil {
		r.err = r.Errorf("%q under %q is not %s", shorten(text), r.table.Header[c.place], expected)
	}
}

// number is the cell in the plain spelling of package strconv.
func (r *Row) number(key string) string {
	column := r.table.column(key)
	if column == nil || blank(column.cells.at(r.at)) {
		return "0"
	}
	plain, ok := plainNumber(column.cells.at(r.at), column.decimalMark)
	if !ok {
		r.reject(column, column.cells.at(r.at), "a number")
		return "0"
	}
	return plain
}

// Decimal reads a Number column exactly.
func (r *Row) Decimal(key string) decimal.Decimal {
	value, _ := decimal.NewFromString(r.number(key))
	return value
}

// Float reads a Number column.
func (r *Row) Float(key string) float64 {
	value, _ := strconv.ParseFloat(r.number(key), 64)
	return value
}

// Price reads a Number column as dollars.
func (r *Row) Price(key string) market.Price {
	const dearest = 1e9
	value := r.Float(key)
	if math.Abs(value) > dearest {
		r.reject(r.table.column(key), r.Text(key), "a price")
		return 0
	}
	return market.PriceFromFloat(value)
}

// Time reads a Time column. A clock without a zone is New York's, and a date
// without a clock is midnight there.
func (r *Row) Time(key string) time.Time { return r.TimeFrom(key, r.Text(key)) }

// TimeFrom reads other text, such as part of a cell, as a column spells its dates.
func (r *Row) TimeFrom(key, text string) time.Time {
	column := r.table.column(key)
	if column == nil || blank(text) {
		return time.Time{}
	}
	moment, ok := column.dates.read(text)
	if !ok {
		r.reject(column, text, "a date")
	}
	return moment
}

// Date is the day in New York of a Time column.
func (r *Row) Date(key string) market.Date {
	if moment := r.Time(key); !moment.IsZero() {
		return market.DateOf(moment)
	}
	return 0
}

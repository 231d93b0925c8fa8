// Package wording holds the turns of written English that replies and reports
// share: plurals, lists, capitals, gains and tables.
package wording

import (
	"fmt"
	"regexp"
	"strings"
	"text/tabwriter"
	"unicode"
	"unicode/utf8"

	"github.com/shopspring/decimal"

	"outcry/internal/market"
)

// Count is "1 row" or "3 rows".
func Count(count int, noun string) string { return Amount(decimal.NewFromInt(int64(count)), noun) }

// Amount is Count for a quantity.
func Amount(quantity decimal.Decimal, noun string) string {
	if !quantity.Equal(decimal.NewFromInt(1)) {
		noun += "s"
	}
	return quantity.String() + " " + noun
}

// List is "a, b and c", where the conjunction is "and".
func List(items []string, conjunction string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	last := len(items) - 1
	return strings.Join(items[:last], ", ") + " " + conjunction + " " + items[last]
}

// Capital gives text a capital first letter.
func Capital(text string) string {
	if text == "" {
		return ""
	}
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(first)) + text[size:]
}

// Gain is "up $120", "down $45" or "flat", to the dollar.
func Gain(amount decimal.Decimal) string {
	switch amount = amount.Round(0); amount.Sign() {
	case 0:
		return "flat"
	case -1:
		return "down " + market.Dollars(amount.Neg())
	default:
		return "up " + market.Dollars(amount)
	}
}

var padding = regexp.MustCompile(` +\n`)

// Table lines up rows for a terminal. No line ends in a space, and the last has no newline.
func Table(rows [][]string) string {
	var text strings.Builder
	columns := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		_, _ = fmt.Fprintln(columns, strings.Join(row, "\t"))
	}
	_ = columns.Flush() // a strings.Builder cannot fail
	return strings.TrimSuffix(padding.ReplaceAllString(text.String(), "\n"), "\n")
}

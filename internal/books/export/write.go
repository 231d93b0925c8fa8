package export

import (
	"bufio"
	"cmp"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/shopspring/decimal"
	"github.com/xuri/excelize/v2"

	"outcry/internal/market"
)

// Format is a kind of file, named by its extension.
type Format string

// The formats.
const (
	XLSX     Format = "xlsx"
	CSV      Format = "csv"
	Markdown Format = "md"
)

// ParseFormat reads a format's name or a file's extension.
func ParseFormat(name string) (Format, error) {
	switch format := Format(strings.ToLower(strings.TrimPrefix(name, "."))); format {
	case XLSX, CSV, Markdown:
		return format, nil
	case "markdown":
		return Markdown, nil
	default:
		return "", fmt.Errorf("%q is not a format; use xlsx, csv or md", name)
	}
}

// Only picks one sheet by its name, or by a word of it.
func Only(sheets []Sheet, name string) ([]Sheet, error) {
	var names []string
	for at, sheet := range sheets {
		if names = append(names, strings.ToLower(sheet.Name)); strings.Contains(names[at], strings.ToLower(name)) {
			return sheets[at : at+1], nil
		}
	}
	return nil, fmt.Errorf("there is no sheet %q; there are %s", name, strings.Join(names, ", "))
}

// Write writes the sheets. A CSV file holds only the first.
func Write(out io.Writer, format Format, sheets []Sheet) error {
	switch format {
	case CSV:
		return writeCSV(out, sheets[0])
	case Markdown:
		return writeMarkdown(out, sheets)
	default:
		return writeWorkbook(out, sheets)
	}
}

const absent = "N/A"

// plain reduces a cell to a string, a decimal or a date.
func plain(cell any) any {
	switch value := cell.(type) {
	case freeText:
		return string(value)
	case string:
		return cmp.Or(value, absent)
	case decimal.NullDecimal:
		if value.Valid {
			return value.Decimal
		}
	case market.Date:
		if value != 0 {
			return value
		}
	case decimal.Decimal:
		return value
	}
	return absent
}

// texts spells a row, passing its text cells through a guard.
func texts(row []any, guard func(string) string) []string {
	cells := make([]string, len(row))
	for at, cell := range row {
		if text, isText := plain(cell).(string); isText {
			cells[at] = guard(text)
		} else {
			cells[at] = fmt.Sprint(plain(cell))
		}
	}
	return cells
}

// MarshalJSON gives a sheet as a list of objects, keyed by the header.
func (s Sheet) MarshalJSON() ([]byte, error) {
	objects := make([]map[string]any, len(s.Rows))
	for at, row := range s.Rows {
		objects[at] = map[string]any{}
		for column, cell := range row {
			objects[at][s.Header[column]] = plain(cell)
		}
	}
	return json.Marshal(objects)
}

// notFormula keeps a spreadsheet from running a note or an account's name.
func notFormula(text string) string {
	if text != "" && strings.ContainsRune("=+-@\t\r'", rune(text[0])) {
		return "'" + text
	}
	return text
}

func writeCSV(out io.Writer, sheet Sheet) error {
	rows := [][]string{sheet.Header}
	for _, row := range sheet.Rows {
		rows = append(rows, texts(row, notFormula))
	}
	return csv.NewWriter(out).WriteAll(rows)
}

var notMarkup = strings.NewReplacer(`\`, `\\`, "|", `\|`, "<", `\<`, "[", `\[`, "*", `\*`, "`", "\\`", "\n", " ", "\r", " ")

func writeMarkdown(out io.Writer, sheets []Sheet) error {
	page := bufio.NewWriter(out)
	// A failure is kept for Flush.
	line := func(cells []string) { _, _ = fmt.Fprintf(page, "| %s |\n", strings.Join(cells, " | ")) }
	for at, sheet := range sheets {
		_, _ = fmt.Fprintf(page, "%s## %s\n\n", strings.Repeat("\n", min(at, 1)), sheet.Name)
		line(sheet.Header)
		line(slices.Repeat([]string{"---"}, len(sheet.Header)))
		for _, row := range sheet.Rows {
			line(texts(row, notMarkup.Replace))
		}
	}
	return page.Flush()
}

func writeWorkbook(out io.Writer, sheets []Sheet) error {
	book := excelize.NewFile()
	defer func() { _ = book.Close() }()
	isoDate := "yyyy-mm-dd"
	dates, dateErr := book.NewStyle(&excelize.Style{CustomNumFmt: &isoDate})
	bold, boldErr := book.NewStyle(&excelize.Style{Font: &excelize.Font{Bold: true}})
	err := errors.Join(dateErr, boldErr, book.SetSheetName("Sheet1", sheets[0].Name))
	for _, sheet := range sheets {
		if err == nil {
			err = writeSheet(book, sheet, dates, bold)
		}
	}
	if err != nil {
		return err
	}
	return book.Write(out)
}

func writeSheet(book *excelize.File, sheet Sheet, dateStyle, headerStyle int) error {
	if _, err := book.NewSheet(sheet.Name); err != nil {
		return err
	}
	stream, err := book.NewStreamWriter(sheet.Name)
	if err != nil {
		return err
	}
	cells := make([]any, len(sheet.Header))
	for at, heading := range sheet.Header {
		width := len(heading)
		for _, row := range sheet.Rows[:min(len(sheet.Rows), 200)] {
			width = max(width, len(fmt.Sprint(plain(row[at]))))
		}
		cells[at], err = excelize.Cell{StyleID: headerStyle, Value: heading}, errors.Join(err, stream.SetColWidth(at+1, at+1, float64(min(width, 60)+2)))
	}
	err = errors.Join(err, stream.SetPanes(&excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"}), stream.SetRow("A1", cells))
	for at := 0; at < len(sheet.Rows) && err == nil; at++ {
		for column, cell := range sheet.Rows[at] {
			switch value := plain(cell).(type) {
			case decimal.Decimal:
				cells[column] = value.InexactFloat64()
			case market.Date:
				year, month, day := value.Parts()
				cells[column] = excelize.Cell{StyleID: dateStyle, Value: time.Date(year, month, day, 0, 0, 0, 0, time.UTC)}
			default:
				cells[column] = value
			}
		}
		err = stream.SetRow(fmt.Sprintf("A%d", at+2), cells)
	}
	return errors.Join(err, stream.Flush())
}

// FileName is the name of a workbook that the user has not named. The year may be zero.
func FileName(year int) string {
	if year == 0 {
		return "outcry-books.xlsx"
	}
	return fmt.Sprintf("outcry-8949-%d.xlsx", year)
}

package datafile

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/shopspring/decimal"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"
)

var ledger = Layout{Name: "a ledger", Columns: []Column{
	{Key: "date", Names: []string{"Trade Date", "Date"}, Kind: Time},
	{Key: "amount", Kind: Number},
	{Key: "note", Optional: true},
}}

// readLedger gives each row as "time amount", or the first error.
func readLedger(text string) ([]string, error) {
	tables, err := Read("f.csv", strings.NewReader(text), ledger)
	var rows []string
	for _, table := range tables {
		for row := range table.Rows() {
			rows = append(rows, strings.TrimSuffix(row.Time("date").Format(time.DateTime), " 00:00:00")+" "+row.Decimal("amount").String())
			if row.Err() != nil {
				return nil, row.Err()
			}
		}
	}
	return rows, err
}

func workbook(t *testing.T, date1904 bool, rows ...[]any) string {
	book := excelize.NewFile()
	require.NoError(t, book.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: &date1904}))
	_, err := book.NewSheet("Later")
	require.NoError(t, err)
	for at, row := range rows {
		require.NoError(t, book.SetSheetRow("Later", fmt.Sprintf("B%d", at+3), &row))
	}
	buffer, err := book.WriteToBuffer()
	require.NoError(t, err)
	return buffer.String()
}

func TestEverySavingOfATableReadsTheSame(t *testing.T) {
	const clean = "Date,Amount\n2024-01-02,1234.5\n2024-01-31,-7\n"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(clean, ",", "\t"))
	require.NoError(t, err)
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	_, _ = io.WriteString(packer, clean)
	require.NoError(t, packer.Close())
	sheet := [][]any{{"Date", "Amount"}, {time.Date(2024, 1, 2, 0, 0, 0, 0, time.UTC), 1234.5}, {time.Date(2024, 1, 31, 0, 0, 0, 0, time.UTC), -7}}
	for name, text := range map[string]string{
		"clean":            clean,
		"Windows":          "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"Macintosh":        strings.ReplaceAll(clean, "\n", "\r"),
		"Unicode text":     utf16,
		"gzip":             packed.String(),
		"xlsx":             workbook(t, false, sheet...),
		"xlsx from 1904":   workbook(t, true, sheet...),
		"German":           "sep=;\nDATE;AMOUNT\n02.01.2024;1.234,50\n31.01.2024;7,00-\n",
		"British":          "Date|Amount\n02/01/24|1 234.5\n31/01/24|−7\n",
		"accountant's":     "My trades, 2024\n\n amount ($), trade_date\n\"$1,234.50\", 1/2/2024\n,,\n($7.00),1/31/2024,\n",
		"month names":      "Date,Amount\n\"Tue, Jan 2nd, 2024\",1.2345K\n31-Jan-24,-7e0\n",
		"serials":          "Date,Amount\n45293,1234.5\n45322,-7\n",
		"compact":          "Date,Amount\n20240102,1234.5\n20240131.0,-7\n",
		"Unix midnights":   "Date,Amount\n1704153600000,1234.5\n1706659200000,-7\n",
		"London midnights": "Date,Amount\n2024-01-02T00:00:00Z,1234.5\n2024-01-31 00:00:00+00:00,-7\n",
		"two joined":       "Date,Amount\n2024-01-02,1234.5\nAmount,Date\n-7,2024-01-31\n",
	} {
		rows, err := readLedger(text)
		require.NoError(t, err, name)
		require.Equal(t, []string{"2024-01-02 1234.5", "2024-01-31 -7"}, rows, name)
	}
}

func TestClocksAreNewYorks(t *testing.T) {
	for _, cell := range []string{
		"2024-08-16 15:57:00", "8/16/2024 3:57 PM", "2024-08-16, 15:57:00", "20240816;155700", "2024-08-16T21:57:00+0200",
		"2024-08-16T19:57:00.000Z", "20240816  15:57:00 US/Eastern", "1723838220", "45520.664583333", "August 16, 2024 at 3:57 PM EDT",
	} {
		rows, err := readLedger("Date;Amount\n\"" + cell + "\";1\n")
		require.NoError(t, err, cell)
		require.Equal(t, []string{"2024-08-16 15:57:00 1"}, rows, cell)
	}
}

func TestRefusalsNameTheirCause(t *testing.T) {
	for text, want := range map[string]string{
		"":                            "f.csv is empty",
		"a,b\n1,2\n":                  `no header row that Outcry knows; it begins "a,b"`,
		"Date,Note\n2024-01-02,x\n":   `no column named "amount", which a ledger needs`,
		"Date,Amount\n01/02/2024,1\n": `row 2: "01/02/2024" under "Date" is ambiguous`,
		"Date,Amount\n13/01/2024,1\n01/14/2024,1\n01/02/2024,1\n": `row 4: "01/02/2024" under "Date" is ambiguous`,
		"Date,Amount\n45323,1\n01/31/2024,1\n":                    "a spreadsheet has swapped days and months",
		"Date;Amount\n2024-01-02;1.234\n":                         `row 2: "1.234" under "Amount" is ambiguous`,
		"Date,Amount\n\n2024-02-30,1\n":                           `row 3: "2024-02-30" under "Date" is not a date`,
		"Date,Amount\n2024-01-02,€5\n":                            `"€5" under "Amount" is not a number`,
		"Date,Amount\n2024-01-02,1e999999\n":                      "is not a number",
		"Date,Amount\n2024-01-02,1,234.50\n":                      "row 2: it has more cells than the header",
		"Date,Amount,Note\n2024-01-02,1,\"a\n2024-01-03,2,b\n":    "row 2 opens a quotation mark",
		strings.Repeat(",", 2*maxRowBytes):                        "a row is over the limit of 1 MiB",
		strings.Repeat("Date,Amount\n", maxTables+1):              "limit of 10000 header rows",
		"PK\x03\x04junk":                                          "not a readable xlsx",
		strings.Repeat(",", MaxColumns):                           "limit of 1000 columns",
	} {
		_, err := readLedger(text)
		require.ErrorContains(t, err, want)
	}
}

func TestALayoutsDateOrderYieldsToEvidence(t *testing.T) {
	american := ledger
	american.DateOrder = MonthFirst
	for text, want := range map[string]string{"01/02/2024,1\n": "2024-01-02", "01/02/2024,1\n13/02/2024,1\n": "2024-02-01"} {
		tables, err := Read("f.csv", strings.NewReader("Date,Amount\n"+text), american)
		require.NoError(t, err)
		for row := range tables[0].Rows() {
			require.Equal(t, want, row.Date("date").String())
			break
		}
	}
}

func TestAnyAmountSurvivesAnyLocale(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		amount := decimal.New(rapid.Int64Range(-1e13, 1e13).Draw(t, "cents"), -2)
		marks := rapid.SampledFrom([][2]string{{",", "."}, {".", ","}, {" ", ","}, {"\u00a0", ","}, {"'", "."}, {"", "."}}).Draw(t, "marks")
		whole, cents, _ := strings.Cut(amount.Abs().StringFixed(2), ".")
		for at := len(whole) - 3; at > 0; at -= 3 {
			whole = whole[:at] + marks[0] + whole[at:]
		}
		cell := whole + marks[1] + cents
		if amount.IsNegative() {
			cell = fmt.Sprintf(rapid.SampledFrom([]string{"-%s", "(%s)", "%s-", "-$%s", "$-%s"}).Draw(t, "minus"), cell)
		}
		rows, err := readLedger("Date;Amount\n2024-01-02;" + cell)
		require.NoError(t, err)
		require.Equal(t, []string{"2024-01-02 " + amount.String()}, rows)
	})
}

func FuzzNumber(f *testing.F) {
	for _, seed := range []string{"1,234.5", "($7)", "1.5M", "1e-3", ".5", "5."} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, cell string) {
		for _, mark := range []byte(".,") {
			if plain, ok := plainNumber("1"+cell, mark); ok {
				_, err := decimal.NewFromString(plain)
				require.NoError(t, err)
			}
		}
	})
}

func BenchmarkRead100000Rows(b *testing.B) {
	text := "Date,Amount,Note\n" + strings.Repeat("01/31/2024 09:30:00,\"-$1,234.50\",bought some\n", 100_000)
	for b.Loop() {
		_, err := readLedger(text)
		require.NoError(b, err)
	}
}

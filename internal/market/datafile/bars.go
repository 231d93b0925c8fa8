package datafile

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"sort"
	"strings"
	"time"

	"outcry/internal/market"
)

// Series is one symbol's bars from a file, oldest first.
type Series struct {
	Symbol string
	// Format is the kind of file, such as "a Yahoo export".
	Format string
	Bars   []market.Bar
	// Notes tell what was left out or mended.
	Notes []string
}

// ReadBars reads a bar file, which may hold several symbols one under another.
// A file that names no symbol takes it from its own name.
func ReadBars(path string) ([]Series, error) {
	tables, err := ReadFile(path, barFormats...)
	if err != nil {
		return nil, err
	}
	file := barFile{path: path, bySymbol: map[string]numberedBars{}}
	for _, table := range tables {
		if table.Repeats("close") > 1 {
			return nil, fmt.Errorf("%s has several close columns side by side; save one symbol to a file, or one under another with a symbol column", path)
		}
		if err := file.add(table); err != nil {
			return nil, err
		}
	}
	if len(file.bySymbol) == 0 {
		return nil, fmt.Errorf("%s has a header but no bars", path)
	}
	var all []Series
	for _, symbol := range slices.Sorted(maps.Keys(file.bySymbol)) {
		bars, err := file.ordered(symbol)
		if err != nil {
			return nil, err
		}
		all = append(all, Series{Symbol: symbol, Format: tables[0].Layout.Name, Bars: bars, Notes: file.notes()})
	}
	return all, nil
}

// numberedBars keeps the row numbers apart, so that the bars are sorted and handed on without a copy.
type numberedBars struct {
	bars  []market.Bar
	lines []int
}

func (n numberedBars) Len() int { return len(n.bars) }

func (n numberedBars) Less(a, b int) bool {
	return cmp.Or(n.bars[a].Time.Compare(n.bars[b].Time), n.lines[a]-n.lines[b]) < 0
}

func (n numberedBars) Swap(a, b int) {
	n.bars[a], n.bars[b] = n.bars[b], n.bars[a]
	n.lines[a], n.lines[b] = n.lines[b], n.lines[a]
}

type barFile struct {
	path     string
	bySymbol map[string]numberedBars
	// priceless and widened hold row numbers.
	priceless, widened []int
}

func (f *barFile) add(table *Table) error {
	symbol := cmp.Or(symbolIn(table.origin.sheet), symbolIn(filepath.Base(f.path)), stem(f.path))
	var wordyRow error
	started := false
	for row := range table.Rows() {
		date := row.Text("date")
		switch {
		case strings.EqualFold(date, "ticker"):
			symbol = strings.ToUpper(row.Text("close"))
		case !strings.ContainsAny(date, "0123456789") && (date != "" || !strings.ContainsAny(row.Text("close"), "0123456789")):
			// Units above the bars and totals below them are harmless; a priced row among them is not.
			if started && wordyRow == nil && strings.ContainsAny(row.Text("close"), "0123456789") {
				wordyRow = row.Errorf("%q is not a date", shorten(date))
			}
		case row.Blank("close") && row.Blank("high") && row.Blank("low"):
			f.priceless = append(f.priceless, row.Line)
		default:
			bar, err := f.bar(row)
			if err = cmp.Or(wordyRow, err); err != nil {
				return err
			}
			owner := cmp.Or(strings.TrimSuffix(strings.ToUpper(row.Text("symbol")), ".US"), symbol)
			rows := f.bySymbol[owner]
			if len(f.bySymbol) == 0 && !table.Has("symbol") {
				rows = numberedBars{make([]market.Bar, 0, table.Len()), make([]int, 0, table.Len())}
			}
			f.bySymbol[owner], started = numberedBars{append(rows.bars, bar), append(rows.lines, row.Line)}, true
		}
	}
	return nil
}

func (f *barFile) bar(row *Row) (market.Bar, error) {
	row.Need("date", "open", "high", "low", "close")
	bar := market.Bar{
		Time: row.TimeFrom("date", strings.TrimSpace(row.Text("date")+" "+row.Text("clock"))),
		Open: row.Price("open"), High: row.Price("high"), Low: row.Price("low"), Close: row.Price("close"),
		Volume: int64(min(row.Float("volume"), 1e18) + 0.5),
	}
	lowest, highest := min(bar.Open, bar.Close, bar.Low), max(bar.Open, bar.Close, bar.High)
	switch {
	case row.Err() != nil:
		return bar, row.Err()
	case lowest <= 0:
		return bar, row.Errorf("a price of %s is not above zero", lowest)
	case bar.High < bar.Low:
		return bar, row.Errorf("the high, %s, is below the low, %s", bar.High, bar.Low)
	case lowest < bar.Low/2 || highest > bar.High*2:
		return bar, row.Errorf("the open or the close is far outside the range from %s to %s", bar.Low, bar.High)
	case lowest < bar.Low || highest > bar.High:
		f.widened = append(f.widened, row.Line)
		bar.Low, bar.High = lowest, highest
	}
	return bar, nil
}

// ordered sorts a symbol's bars and drops exact repeats, as joined downloads have.
func (f *barFile) ordered(symbol string) ([]market.Bar, error) {
	rows := f.bySymbol[symbol]
	sort.Sort(rows)
	bars := rows.bars[:0]
	for at, bar := range rows.bars {
		if at == 0 || !bar.Time.Equal(bars[len(bars)-1].Time) {
			bars = append(bars, bar)
		} else if bar != bars[len(bars)-1] {
			return nil, fmt.Errorf("%s: rows %d and %d give different bars for %s", f.path, rows.lines[at-1], rows.lines[at],
				strings.TrimSuffix(bar.Time.Format(time.DateTime), " 00:00:00"))
		}
	}
	return bars, nil
}

func (f *barFile) notes() (notes []string) {
	if len(f.priceless) > 0 {
		notes = append(notes, fmt.Sprintf("Rows without prices were left out: %d, first at row %d.", len(f.priceless), f.priceless[0]))
	}
	if len(f.widened) > 0 {
		notes = append(notes, fmt.Sprintf("Bars whose range was widened to take in their open and close: %d, first at row %d.", len(f.widened), f.widened[0]))
	}
	return notes
}

// symbolPattern finds capitals that stand alone, or a name as Stooq gives it: spy_us_d.csv, spy.us.txt.
var symbolPattern = regexp.MustCompile(`(?:^|[^A-Za-z0-9])([A-Z]{1,5}(?:\.[A-C])?)(?:$|[^A-Za-z0-9])|^([a-z]{1,5})[._]us[._]`)

// exchangePrefix begins the name of a TradingView export.
var exchangePrefix = regexp.MustCompile(`^(?:NASDAQ|NYSE|AMEX|BATS|CBOE|SP|TVC)(?:_DLY)?_|\.(?:CSV|TXT|XLSX)$`)

func symbolIn(name string) string {
	parts := symbolPattern.FindStringSubmatch(exchangePrefix.ReplaceAllString(name, ""))
	if parts == nil {
		return ""
	}
	return strings.ToUpper(parts[1] + parts[2])
}

func stem(path string) string {
	name := filepath.Base(path)
	return strings.ToUpper(strings.TrimSuffix(name, filepath.Ext(name)))
}

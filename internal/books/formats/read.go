package formats

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"outcry/internal/books/record"
	"outcry/internal/market"
	"outcry/internal/market/datafile"
)

// ErrUnknown is wrapped by the error for a table with no header that the books know.
var ErrUnknown = errors.New("it is not a history from Schwab, Fidelity, Robinhood, tastytrade, IBKR or Merrill, a sheet of lots or a tracker")

// Merrill puts a space after each closing quotation mark, which CSV does not allow.
var spaceAfterQuote = regexp.MustCompile(`(?m)" +(,|\r?$)`)

// Read reads a file's content. The name is for messages, and may hold the account's number.
func Read(name string, content []byte) (*record.Batch, error) {
	all, err := loadCatalogue()
	if err != nil {
		return nil, err
	}
	r := &reader{common: all.common, batch: &record.Batch{}, meanings: map[meaningKey]rule{}, securities: map[[2]string]security{}}
	switch start := bytes.TrimLeft(content, "\xef\xbb\xbf \t\r\n"); {
	case bytes.HasPrefix(start, []byte("{")), bytes.HasPrefix(start, []byte("OFXHEADER")):
		return nil, fmt.Errorf("%s is JSON or OFX; download the history as CSV", name)
	case bytes.HasPrefix(start, []byte("<")):
		if content, r.xmlLines, err = flexTables(start); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	case bytes.Contains(start[:min(len(start), 2048)], []byte(`" ,"`)):
		content = spaceAfterQuote.ReplaceAll(content, []byte(`"$1`))
	}
	tables, err := datafile.Read(name, bytes.NewReader(content), all.layouts...)
	if header := new(*datafile.HeaderError); errors.As(err, header) && len((*header).Top) > 0 {
		return nil, fmt.Errorf("%w; %w", err, ErrUnknown)
	}
	if err != nil {
		return nil, err
	}
	if tables, err = all.usable(name, tables); err != nil {
		return nil, err
	}
	r.fillsListed = slices.ContainsFunc(tables, listsFills)
	for _, table := range tables {
		r.readTable(name, all.formatOf(table), table)
	}
	if records := r.batch.Records; len(records) > 0 {
		if first, last := records[0].Date, records[len(records)-1].Date; first > last || first == last && r.format.NewestFirst {
			slices.Reverse(records)
		}
	}
	return r.batch, nil
}

// usable drops the tables that hold nothing to book. If that is all of them, it says what the file is.
func (c *catalogue) usable(name string, tables []*datafile.Table) ([]*datafile.Table, error) {
	var refusal error
	fromBroker := slices.ContainsFunc(tables, func(t *datafile.Table) bool { return c.formatOf(t).Broker != "" })
	tables = slices.DeleteFunc(tables, func(table *datafile.Table) bool {
		switch f := c.formatOf(table); {
		case f.Refuse != "":
			refusal = fmt.Errorf("%s is %s; %s", name, f.Name, f.Refuse)
		case f.Kind != record.OpenLot || !f.ByHand:
			return false
		case fromBroker || table.Has("side"):
			refusal = fmt.Errorf("%s lists trades, but %w", name, ErrUnknown)
		case !table.Has("basis") && !table.Has("basis_each"):
			refusal = fmt.Errorf("%s lists lots, but has no column named Cost_Basis (the total) or Basis_Per_Share", name)
		default:
			return false
		}
		return true
	})
	if !slices.ContainsFunc(tables, func(t *datafile.Table) bool { return !c.formatOf(t).NamesAccount }) {
		return nil, cmp.Or(refusal, fmt.Errorf("%s: %w", name, ErrUnknown))
	}
	return tables, nil
}

// listsFills reports a statement whose rows for whole orders only restate other rows.
func listsFills(table *datafile.Table) bool {
	if table.Has("level") {
		for row := range table.Rows() {
			if level := row.Text("level"); level == "Trade" || level == "EXECUTION" {
				return true
			}
		}
	}
	return false
}

// reader is the state of one pass over a file.
type reader struct {
	common      []rule
	batch       *record.Batch
	format      *format
	table       *datafile.Table
	title       title
	fillsListed bool
	xmlLines    []int
	// lastSale dates the closed lots that a statement lists under a sale.
	lastSale   market.Date
	meanings   map[meaningKey]rule
	securities map[[2]string]security
	figures    map[[2]string]decimal.Decimal
	accounts   map[[2]string]record.Account
}

// title is what a file says outside its rows.
type title struct {
	name, number, symbol string
	date                 market.Date
}

func (r *reader) readTable(name string, f *format, table *datafile.Table) {
	r.format, r.table = f, table
	if r.batch.Format == "" {
		r.batch.Format = f.Name
		if f.ByHand {
			r.batch.Origin = record.FromTracker
		}
		r.readTitle(filepath.Base(name))
	}
	r.accounts, r.figures = map[[2]string]record.Account{}, map[[2]string]decimal.Decimal{}
	for _, cells := range table.Titles {
		r.readTitle(strings.Trim(strings.Join(cells, ", "), ", "))
	}
	r.batch.Records = slices.Grow(r.batch.Records, table.Len())
	cashBefore := r.batch.Cash
	for row := range table.Rows() {
		switch {
		case !r.isData(row):
		case f.NamesAccount && row.Text("field") == "Account":
			r.title.number, _, _ = strings.Cut(row.Text("description"), " ")
		case f.NamesAccount:
			r.title.name = row.Text("description")
		case r.isFurniture(row):
			r.readFurniture(row, r.batch.Cash.Sub(cashBefore))
		default:
			r.readRow(row)
		}
	}
}

func (r *reader) isData(row *datafile.Row) bool {
	for key, pattern := range r.format.Only {
		if r.table.Has(key) && !pattern.MatchString(row.Text(key)) {
			return false
		}
	}
	return !r.fillsListed || !strings.EqualFold(row.Text("level"), "order")
}

// isFurniture tells totals, titles and disclaimers from rows of data, which
// are never passed over, even with a date that cannot be read.
func (r *reader) isFurniture(row *datafile.Row) bool {
	for _, key := range []string{"date", "acquired", "symbol", "account", "trade_id"} {
		if text := row.Text(key); len(text) >= len("total") && text[0] > '9' && totalLabel.MatchString(text) {
			return true
		}
	}
	date := cmp.Or(row.Text("date"), row.Text("acquired"))
	dated := date != "" && date[0] >= '0' && date[0] <= '9'
	figures := !row.Blank("quantity") || !row.Blank("amount") || !row.Blank("gross")
	named := !row.Blank("action") || !row.Blank("symbol") || !row.Blank("underlying") || r.format.Kind != "" && date != ""
	return !dated && (!figures || !named)
}

func (r *reader) readFurniture(row *datafile.Row, cash decimal.Decimal) {
	label := cmp.Or(row.Text("date"), row.Text("acquired"))
	r.readTitle(label)
	if strings.EqualFold(label, "Transactions Total") && !row.Decimal("amount").Equal(cash) && row.Err() == nil {
		r.batch.Notes = append(r.batch.Notes, fmt.Sprintf("The rows add up to %s, but the file's own total is %s, so rows are missing or changed.",
			market.Dollars(cash), market.Dollars(row.Decimal("amount"))))
	}
}

func (r *reader) readTitle(text string) {
	for _, pattern := range r.format.Titles {
		for at, found := range pattern.FindStringSubmatch(text) {
			switch pattern.SubexpNames()[at] {
			case "name":
				r.title.name = strings.ReplaceAll(found, "_", " ")
			case "number":
				r.title.number = cmp.Or(found, r.title.number)
			case "symbol":
				r.title.symbol = found
			case "date":
				r.title.date = record.PrintedDate(found)
			}
		}
	}
}

func (r *reader) account(row *datafile.Row) record.Account {
	key := [2]string{row.Text("account"), row.Text("number")}
	if account, seen := r.accounts[key]; seen {
		return account
	}
	name, number := key[0], key[1]
	if row.Blank("account") {
		// A nickname changes from file to file, so it is kept only where it matters for tax.
		if name = ""; record.Account(r.title.name).Sheltered() {
			name = r.title.name
		}
	}
	if parts := trailingNumber.FindStringSubmatch(name); parts != nil && !r.format.ByHand {
		name, number = parts[1], cmp.Or(number, parts[2])
	}
	if strings.Contains(number, "E+") { // a spreadsheet has rounded it
		number = ""
	}
	r.accounts[key] = cmp.Or(record.NewAccount(r.format.Broker, name, cmp.Or(number, r.title.number)), record.Unnamed)
	return r.accounts[key]
}

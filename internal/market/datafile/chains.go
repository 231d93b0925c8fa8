package datafile

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"outcry/internal/market"
	"outcry/internal/market/pricing"
)

// Snapshot is a chain as it stood on one day. Quotes are kept as written,
// crossed and one-sided ones too, and are stamped with that day's close.
type Snapshot struct {
	Date market.Date
	market.Chain
}

// ReadChains reads a file of option quotes, by date and then by underlying.
// Vendors disagree on the units of greeks, so all but delta are worked out again.
func ReadChains(path string) ([]Snapshot, error) {
	tables, err := ReadFile(path, chainFormats...)
	if err != nil {
		return nil, err
	}
	file := chainFile{}
	for _, table := range tables {
		read := file.addHistory
		if table.Layout.Name == cboeFormat {
			read = file.addCboe
		}
		if err := read(table); err != nil {
			return nil, err
		}
	}
	if len(file) == 0 {
		return nil, fmt.Errorf("%s has a header but no option quotes", path)
	}
	return file.ordered(), nil
}

type snapshotKey struct {
	date       market.Date
	underlying string
}

type chainFile map[snapshotKey]*Snapshot

var rights = map[string]market.Right{"c": market.Call, "call": market.Call, "p": market.Put, "put": market.Put}

func (f chainFile) addHistory(table *Table) error {
	for row := range table.Rows() {
		if row.Blank("strike") && row.Blank("expiry") {
			continue
		}
		row.Need("date", "spot", "expiry", "strike", "underlying")
		contract, named := market.ParseContract(row.Text("contract"))
		if !named {
			contract = market.Contract{
				Root: market.OptionRoot(strings.ToUpper(row.Text("underlying"))), Expiry: row.Date("expiry"),
				Right: rights[strings.ToLower(row.Text("right"))], Strike: row.Price("strike"),
			}
		}
		if contract.Right == "" {
			return row.Errorf("%q is neither call nor put", shorten(row.Text("right")))
		}
		if err := f.add(row, "", contract, row.Date("date"), row.Price("spot")); err != nil {
			return err
		}
	}
	return nil
}

var (
	cboeLast = regexp.MustCompile(`Last: *([\d.]+)`)
	cboeDate = regexp.MustCompile(`Date: *(\w+ \d+, \d{4})`)
)

func (f chainFile) addCboe(table *Table) error {
	titles := strings.Join(slices.Concat(table.Titles...), "\n")
	last, date := cboeLast.FindStringSubmatch(titles), cboeDate.FindStringSubmatch(titles)
	if last == nil || date == nil {
		return fmt.Errorf(`%s lacks the "Last:" and "Date:" rows that Cboe puts above the header`, table.file)
	}
	spot, err := market.ParsePrice(last[1])
	if err != nil {
		return fmt.Errorf("%s: %w", table.file, err)
	}
	for row := range table.Rows() {
		for _, prefix := range []string{"call ", "put "} {
			contract, named := market.ParseContract(row.Text(prefix + "contract"))
			if !named {
				return row.Errorf("%q is not an option symbol", shorten(row.Text(prefix+"contract")))
			}
			if err := f.add(row, prefix, contract, market.DateOf(row.TimeFrom("expiry", date[1])), spot); err != nil {
				return err
			}
		}
	}
	return nil
}

func (f chainFile) add(row *Row, prefix string, contract market.Contract, date market.Date, spot market.Price) error {
	closing := date.At(16, 0)
	option := market.Option{
		Contract: contract, Quote: market.Quote{Bid: row.Price(prefix + "bid"), Ask: row.Price(prefix + "ask"), At: closing},
		IV: row.Float(prefix + "iv"), OpenInterest: -1,
	}
	if !row.Blank(prefix + "open interest") {
		option.OpenInterest = int64(row.Float(prefix + "open interest"))
	}
	option.Greeks = greeksOf(&option, spot, row.Float(prefix+"delta"))
	switch {
	case row.Err() != nil:
		return row.Err()
	case spot <= 0 || contract.Strike <= 0 || option.Bid < 0 || option.Ask < 0:
		return row.Errorf("a price is below zero, or the strike or the stock's price is zero")
	case contract.Adjusted():
		return nil
	}
	key := snapshotKey{date, contract.Underlying()}
	if f[key] == nil {
		f[key] = &Snapshot{Date: date, Chain: market.Chain{Underlying: key.underlying, Spot: market.Quote{Bid: spot, Ask: spot, At: closing}}}
	}
	f[key].Options = append(f[key].Options, option)
	return nil
}

// greeksOf also fills in a missing implied volatility.
func greeksOf(option *market.Option, spot market.Price, statedDelta float64) *market.Greeks {
	inputs := pricing.For(option.Contract, spot, option.At, option.IV)
	if option.IV <= 0 && option.TwoSided() {
		option.IV, _ = inputs.ImpliedVolatility(option.Mid().Float())
		inputs.Volatility = option.IV
	}
	if option.IV <= 0 || inputs.Years == 0 {
		return nil
	}
	greeks := inputs.Greeks()
	if statedDelta != 0 && statedDelta >= -1 && statedDelta <= 1 && statedDelta*greeks.Delta >= 0 {
		greeks.Delta = statedDelta
	}
	return &greeks
}

// ordered keeps the last quote of a contract that is listed twice in a day.
func (f chainFile) ordered() (snapshots []Snapshot) {
	for _, snapshot := range f {
		slices.Reverse(snapshot.Options)
		slices.SortStableFunc(snapshot.Options, func(a, b market.Option) int {
			return cmp.Or(cmp.Compare(a.Expiry, b.Expiry), cmp.Compare(a.Right, b.Right), cmp.Compare(a.Strike, b.Strike))
		})
		snapshot.Options = slices.CompactFunc(snapshot.Options, func(a, b market.Option) bool { return a.Contract == b.Contract })
		snapshots = append(snapshots, *snapshot)
	}
	slices.SortFunc(snapshots, func(a, b Snapshot) int {
		return cmp.Or(cmp.Compare(a.Date, b.Date), cmp.Compare(a.Underlying, b.Underlying))
	})
	return snapshots
}

// Package formats reads brokers' exports, sheets of lots and the tracker into
// records. Each format is described as data, in the folder described, over one reader.
package formats

import (
	"embed"
	"fmt"
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"sync"

	"github.com/goccy/go-yaml"

	"outcry/internal/books/record"
	"outcry/internal/market/datafile"
)

//go:embed described
var described embed.FS

// format is one table layout and what its rows mean.
type format struct {
	Name   string `yaml:"name"`
	Broker string `yaml:"broker"`
	// Refuse marks the wrong kind of file, and says what to do instead.
	Refuse string `yaml:"refuse"`
	// Columns and Optional give each field's possible headings, best first.
	Columns  map[string][]string `yaml:"columns"`
	Optional map[string][]string `yaml:"optional"`
	// Only picks the rows that are data, by a pattern for each of some fields.
	Only map[string]*regexp.Regexp `yaml:"only"`
	// Titles find an account's name and number, a symbol or a date, above the header or in the file's name.
	Titles []*regexp.Regexp `yaml:"titles"`
	// NamesAccount marks a section that only says whose statement this is.
	NamesAccount bool `yaml:"names_account"`

	// Kind is that of every row, in a format without actions.
	Kind    record.Kind `yaml:"kind"`
	Actions []rule      `yaml:"actions"`
	// Assets are the classes that have lots. Trades in any other are set aside.
	Assets *regexp.Regexp `yaml:"assets"`

	SymbolInDescription   *regexp.Regexp `yaml:"symbol_in_description"`
	ContractInDescription bool           `yaml:"contract_in_description"`
	FeesNegative          bool           `yaml:"fees_negative"`
	NewestFirst           bool           `yaml:"newest_first"`
	ByHand                bool           `yaml:"by_hand"`
}

// rule reads a row's action, in upper case. Every rule that matches fills in
// what the rules before it have left open.
type rule struct {
	Match  *regexp.Regexp `yaml:"match"`
	Kind   record.Kind    `yaml:"kind"`
	Side   string         `yaml:"side"`
	Effect record.Effect  `yaml:"effect"`
	// Option demands that the row names a contract.
	Option bool `yaml:"option"`
}

var columnKinds = map[string]datafile.Kind{
	"date": datafile.Time, "time": datafile.Time, "settled": datafile.Time, "acquired": datafile.Time, "expiry": datafile.Time,
	"quantity": datafile.Number, "price": datafile.Number, "gross": datafile.Number, "amount": datafile.Number,
	"commission": datafile.Number, "fees": datafile.Number, "fees_each": datafile.Number, "strike": datafile.Number,
	"basis": datafile.Number, "basis_each": datafile.Number, "proceeds": datafile.Number, "disallowed": datafile.Number,
	"delta": datafile.Number, "iv30": datafile.Number, "shares": datafile.Number,
}

// catalogue is every format, with its layout at the same index.
type catalogue struct {
	formats []*format
	layouts []datafile.Layout
	// common is the words that all brokers use alike, tried after a format's own.
	common []rule
}

var loadCatalogue = sync.OnceValues(func() (*catalogue, error) {
	all := &catalogue{}
	if err := readDescription("described/common.yaml", &all.common); err != nil {
		return nil, err
	}
	names, _ := fs.Glob(described, "described/*/*.yaml")
	for _, name := range names {
		var formats []*format
		if err := readDescription(name, &formats); err != nil {
			return nil, err
		}
		for _, f := range formats {
			all.formats, all.layouts = append(all.formats, f), append(all.layouts, f.layout())
		}
	}
	return all, nil
})

func readDescription(name string, into any) error {
	text, err := described.ReadFile(name)
	if err == nil {
		err = yaml.UnmarshalWithOptions(text, into, yaml.Strict())
	}
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

func (f *format) layout() datafile.Layout {
	layout := datafile.Layout{Name: f.Name, DateOrder: datafile.MonthFirst}
	for optional, columns := range []map[string][]string{f.Columns, f.Optional} {
		for _, key := range slices.Sorted(maps.Keys(columns)) {
			column := datafile.Column{Key: key, Names: columns[key], Optional: optional == 1}
			if f.Refuse == "" {
				column.Kind = columnKinds[key]
			}
			layout.Columns = append(layout.Columns, column)
		}
	}
	return layout
}

func (c *catalogue) formatOf(table *datafile.Table) *format {
	for at := range c.layouts {
		if &c.layouts[at] == table.Layout {
			return c.formats[at]
		}
	}
	return nil
}

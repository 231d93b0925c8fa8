// Package symbols knows the most traded stocks and funds by the names that
// people call them, with no need of a broker.
package symbols

import (
	_ "embed"
	"strings"
)

// Listing is one built-in symbol.
type Listing struct {
	Symbol string
	// Names are what people say, the one that Outcry says first. There are
	// none for a symbol that is only ever spelled.
	Names []string
	// Fund marks an exchange-traded fund, which has no earnings.
	Fund bool
}

// Name is the usual spoken name, or else the symbol.
func (l Listing) Name() string {
	if len(l.Names) == 0 {
		return l.Symbol
	}
	return l.Names[0]
}

// Each line of these is a symbol and then its names, with commas between names.
var (
	//go:embed stocks.txt
	stocks string
	//go:embed funds.txt
	funds string
)

var listings = append(parse(stocks, false), parse(funds, true)...)

var bySymbol = func() map[string]Listing {
	index := make(map[string]Listing, len(listings))
	for _, listing := range listings {
		index[listing.Symbol] = listing
	}
	return index
}()

func parse(table string, fund bool) []Listing {
	var parsed []Listing
	for line := range strings.Lines(table) {
		symbol, names, named := strings.Cut(strings.TrimSpace(line), " ")
		listing := Listing{Symbol: symbol, Fund: fund}
		if named {
			listing.Names = strings.Split(names, ", ")
		}
		parsed = append(parsed, listing)
	}
	return parsed
}

// All is every built-in listing, stocks and then funds, each roughly with the
// most traded first. Callers must not change it.
func All() []Listing { return listings }

// Find looks up a symbol such as "NVDA".
func Find(symbol string) (Listing, bool) {
	listing, found := bySymbol[symbol]
	return listing, found
}

// IsFund reports a built-in fund.
func IsFund(symbol string) bool { return bySymbol[symbol].Fund }

package tape

import (
	_ "embed"
	"fmt"
	"hash/fnv"
	"strings"
	"sync"
	"time"

	"outcry/internal/market"
	"outcry/internal/market/symbols"
)

// Stock is one built-in name as the practice market sees it.
type Stock struct {
	symbols.Listing
	// Liquid names are in the penny program, with tighter quotes and more open interest.
	Liquid bool

	key                      uint64
	level, volatility, yield float64
}

//go:embed levels.txt
var levels string

const liquidStocks, liquidFunds = 100, 36

var stocks = sync.OnceValue(func() map[string]*Stock {
	all := map[string]*Stock{}
	fundsSeen := 0
	for rank, listing := range symbols.All() {
		liquid := rank < liquidStocks
		if listing.Fund {
			fundsSeen++
			liquid = fundsSeen <= liquidFunds
		}
		all[listing.Symbol] = &Stock{Listing: listing, Liquid: liquid, key: Key(listing.Symbol), level: 100, volatility: 0.35}
	}
	for line := range strings.Lines(levels) {
		symbol, figures, _ := strings.Cut(line, " ")
		if stock := all[symbol]; stock != nil {
			if _, err := fmt.Sscan(figures, &stock.level, &stock.volatility, &stock.yield); err != nil {
				panic(fmt.Errorf("levels.txt: %s: %w", symbol, err))
			}
			stock.volatility /= 100
			stock.yield /= 100
		}
	}
	return all
})

// Find is a built-in stock or fund, or nil.
func Find(symbol string) *Stock { return stocks()[symbol] }

// Key is a number that stands for a text in Chance.
func Key(text string) uint64 {
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(text))
	return hash.Sum64()
}

// Dividends is the quarterly dividends with an ex-date between the two dates.
func (s *Stock) Dividends(from, to market.Date) []market.Dividend {
	amount := market.PriceFromFloat(s.level * s.yield / 4).Round(market.Cent)
	if amount == 0 {
		return nil
	}
	var dividends []market.Dividend
	year, _, _ := max(from, firstDay).Parts()
	for month := time.Month(1 + s.key%3); ; month += 3 {
		day := market.Calendar{}.Next(market.NewDate(year, month, 4+int(s.key/3%18))).Date
		if day > to {
			return dividends
		}
		if day >= from {
			dividends = append(dividends, market.Dividend{Symbol: s.Symbol, ExDate: day, Amount: amount})
		}
	}
}

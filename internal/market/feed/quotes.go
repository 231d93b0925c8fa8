package feed

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"time"

	"github.com/alpacahq/alpaca-trade-api-go/v3/marketdata"

	"outcry/internal/market"
)

const (
	refusalLife = time.Hour
	// looseWidth is the width, as a share of the price, past which IEX's midpoint is a worse guide than its last trade.
	looseWidth = 0.005
	// windDown is how long before the close IEX's book may be empty.
	windDown = 10 * time.Second
)

var (
	stockPattern  = regexp.MustCompile(`^[A-Z][A-Z0-9.]{0,9}$`)
	optionPattern = regexp.MustCompile(`^[A-Z]{1,5}\d{6,7}[CP]\d{8}$`)
	invalidSymbol = regexp.MustCompile(`invalid symbol: "?([A-Z0-9.]+)`)
)

// sortOut drops what is no symbol, since Alpaca refuses a whole call for one.
func sortOut(symbols []string) (stocks, options []string) {
	for _, symbol := range slices.Compact(slices.Sorted(slices.Values(symbols))) {
		if _, isContract := market.ParseContract(symbol); isContract && optionPattern.MatchString(symbol) {
			options = append(options, symbol)
		} else if stockPattern.MatchString(symbol) {
			stocks = append(stocks, symbol)
		}
	}
	return stocks, options
}

// Quotes is the latest quote of each stock or OCC symbol; unknown ones are
// absent. Beside an error it still returns the quotes that it could read.
// Out of hours on the free plan, a stock's bid and ask may both be its last trade.
func (f *Feed) Quotes(symbols []string) (map[string]market.Quote, error) {
	quotes := make(map[string]market.Quote, len(symbols))
	stocks, options := sortOut(symbols)
	var failures []error
	for batch := range slices.Chunk(stocks, stockSymbolsPerCall) {
		failures = append(failures, f.readStocks(batch, quotes, outOfHours))
	}
	for batch := range slices.Chunk(options, optionSymbolsPerCall) {
		failures = append(failures, f.read(&f.options, func(feed string) error {
			latest, err := f.data.GetLatestOptionQuotes(batch, marketdata.GetLatestOptionQuoteRequest{Feed: feed})
			for symbol, quote := range latest {
				quotes[symbol] = optionQuote(quote, feed)
			}
			return err
		}))
	}
	return quotes, cmp.Or(failures...)
}

func optionQuote(quote marketdata.OptionQuote, feed string) market.Quote {
	return market.Quote{
		Bid: market.PriceFromFloat(quote.BidPrice), Ask: market.PriceFromFloat(quote.AskPrice),
		At: quote.Timestamp, Indicative: feed == marketdata.Indicative,
	}
}

func outOfHours(at time.Time) bool {
	session, trades := market.Calendar{}.Session(market.DateOf(at))
	return !trades || at.Before(session.Open) || session.Close.Sub(at) < windDown
}

// readStocks adds to quotes. IEX alone is often one-sided or many percent wide;
// such a quote gives way to the last trade if tradeWillDo at the quote's time.
func (f *Feed) readStocks(symbols []string, quotes map[string]market.Quote, tradeWillDo func(time.Time) bool) error {
	return f.read(&f.stocks, func(feed string) error {
		latest, err := f.validStockQuotes(symbols, feed)
		var loose []string
		for symbol, read := range latest {
			quote := market.Quote{Bid: market.PriceFromFloat(read.BidPrice), Ask: market.PriceFromFloat(read.AskPrice), At: read.Timestamp}
			quotes[symbol] = quote
			if feed == marketdata.IEX && (!quote.TwoSided() || quote.Width() > quote.Mid().Scale(looseWidth)) && tradeWillDo(quote.At) {
				loose = append(loose, symbol)
			}
		}
		if len(loose) > 0 {
			// If the trades cannot be read, the quotes stand.
			trades, _ := f.data.GetLatestTrades(loose, marketdata.GetLatestTradeRequest{Feed: feed})
			for symbol, trade := range trades {
				// A trade outside the quote is out of date.
				price, quote := market.PriceFromFloat(trade.Price), quotes[symbol]
				if price > 0 && (!quote.TwoSided() || quote.Bid <= price && price <= quote.Ask) {
					quotes[symbol] = market.Quote{Bid: price, Ask: price, At: trade.Timestamp}
				}
			}
		}
		return err
	})
}

// validStockQuotes leaves out, for a while, each symbol for which Alpaca refuses
// the whole call. One such holding would otherwise leave every stop without a price.
func (f *Feed) validStockQuotes(symbols []string, feed string) (map[string]marketdata.Quote, error) {
	for {
		f.mutex.Lock()
		valid := slices.DeleteFunc(slices.Clone(symbols), func(symbol string) bool { return time.Since(f.refusedAt[symbol]) < refusalLife })
		f.mutex.Unlock()
		if len(valid) == 0 {
			return map[string]marketdata.Quote{}, nil
		}
		latest, err := f.data.GetLatestQuotes(valid, marketdata.GetLatestQuoteRequest{Feed: feed})
		named := invalidSymbol.FindStringSubmatch(messageOf(err))
		if named == nil || !slices.Contains(valid, named[1]) {
			return latest, err
		}
		f.mutex.Lock()
		f.refusedAt[named[1]] = time.Now()
		f.mutex.Unlock()
	}
}

// messageOf is Alpaca's own words for a failure, if it gave any.
func messageOf(err error) string {
	if failure, answered := errors.AsType[*StatusError](err); answered {
		return failure.Message
	}
	return ""
}

package feed

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"cloud.google.com/go/civil"
	"github.com/alpacahq/alpaca-trade-api-go/v3/marketdata"
	"github.com/shopspring/decimal"

	"outcry/internal/market"
)

const snapshotsPerPage = 1000

// Chain is a stock's quote and its standard options that expire between the two dates, inclusive.
func (f *Feed) Chain(underlying string, from, to market.Date) (market.Chain, error) {
	quotes := map[string]market.Quote{}
	stocks, _ := sortOut([]string{underlying})
	// No order is priced from the spot, so the last trade will do at any hour.
	err := f.readStocks(stocks, quotes, func(time.Time) bool { return true })
	if err != nil {
		return market.Chain{}, err
	}
	spot, known := quotes[underlying]
	if !known {
		return market.Chain{}, fmt.Errorf("there is no quote for %s", underlying)
	}
	var options []market.Option
	err = f.read(&f.options, func(feed string) error {
		snapshots, err := f.data.GetOptionChain(underlying, marketdata.GetOptionChainRequest{
			Feed: feed, PageLimit: snapshotsPerPage, ExpirationDateGte: civilDate(from), ExpirationDateLte: civilDate(to),
		})
		options = slices.DeleteFunc(optionsOf(snapshots, feed), market.Option.Adjusted)
		return err
	})
	if err != nil {
		return market.Chain{}, err
	}
	if err := f.addListings(options); err != nil {
		return market.Chain{}, err
	}
	return market.Chain{Underlying: underlying, Spot: spot, Options: options}, nil
}

// Options is the chain's row for each OCC symbol, adjusted ones too, in the
// order asked for. Unknown ones are left out.
func (f *Feed) Options(symbols []string) ([]market.Option, error) {
	_, contracts := sortOut(symbols)
	var options []market.Option
	for batch := range slices.Chunk(contracts, optionSymbolsPerCall) {
		err := f.read(&f.options, func(feed string) error {
			snapshots, err := f.data.GetOptionSnapshots(batch, marketdata.GetOptionSnapshotRequest{Feed: feed, PageLimit: snapshotsPerPage})
			options = append(options, optionsOf(snapshots, feed)...)
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	if err := f.addListings(options); err != nil {
		return nil, err
	}
	slices.SortFunc(options, func(a, b market.Option) int {
		return slices.Index(symbols, a.Symbol()) - slices.Index(symbols, b.Symbol())
	})
	return options, nil
}

func optionsOf(snapshots map[string]marketdata.OptionSnapshot, feed string) []market.Option {
	options := make([]market.Option, 0, len(snapshots))
	for symbol, snapshot := range snapshots {
		contract, ok := market.ParseContract(symbol)
		if !ok {
			continue
		}
		option := market.Option{Contract: contract, IV: snapshot.ImpliedVolatility}
		if snapshot.LatestQuote != nil {
			option.Quote = optionQuote(*snapshot.LatestQuote, feed)
		}
		if greeks := snapshot.Greeks; greeks != nil && *greeks != (marketdata.OptionGreeks{}) {
			option.Greeks = &market.Greeks{Delta: greeks.Delta, Gamma: greeks.Gamma, Theta: greeks.Theta, Vega: greeks.Vega}
		}
		options = append(options, option)
	}
	slices.SortFunc(options, func(a, b market.Option) int {
		return cmp.Or(cmp.Compare(a.Root, b.Root), cmp.Compare(a.Expiry, b.Expiry), cmp.Compare(a.Right, b.Right), cmp.Compare(a.Strike, b.Strike))
	})
	return options
}

// listing is what the trading host knows of a contract and a snapshot lacks.
// The SDK drops the penny-program flag.
type listing struct {
	Symbol       string              `json:"symbol"`
	OpenInterest decimal.NullDecimal `json:"open_interest"`
	PennyProgram bool                `json:"ppind"`
}

// addListings fills in open interest and the penny-program flag of options in
// the order of optionsOf. Listings change once a day and count against the
// trading rate limit, so they are kept until quotes show a later date.
func (f *Feed) addListings(options []market.Option) error {
	for missing := f.fillListed(options); len(missing) > 0; missing = f.fillListed(options) {
		first, last := missing[0], missing[0]
		for _, contract := range missing {
			if contract.Root == first.Root {
				last = contract
			}
		}
		listings, err := f.fetchListings(first.Underlying(), first.Expiry, last.Expiry)
		// After a merger or a change of symbol, a held contract's root names no stock.
		if err != nil && !strings.Contains(messageOf(err), "invalid underlying") {
			return Cause(err)
		}
		f.mutex.Lock()
		// One that the host does not list is remembered too, so that it is asked for once.
		for _, contract := range missing {
			if contract.Root == first.Root {
				f.listings[contract] = listing{}
			}
		}
		for _, listed := range listings {
			contract, _ := market.ParseContract(listed.Symbol)
			f.listings[contract] = listed
		}
		f.mutex.Unlock()
	}
	return nil
}

func (f *Feed) fillListed(options []market.Option) (missing []market.Contract) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	for _, option := range options {
		if day := market.DateOf(option.At); day > f.listedOn {
			f.listedOn = day
			clear(f.listings)
		}
	}
	for at := range options {
		option := &options[at]
		listed, known := f.listings[option.Contract]
		if !known {
			missing = append(missing, option.Contract)
		}
		option.OpenInterest, option.PennyProgram = -1, listed.PennyProgram
		if listed.OpenInterest.Valid {
			option.OpenInterest = listed.OpenInterest.Decimal.IntPart()
		}
	}
	return missing
}

func (f *Feed) fetchListings(underlying string, from, to market.Date) ([]listing, error) {
	// Without both dates, Alpaca lists only this week's expiries.
	query := url.Values{
		"underlying_symbols": {underlying}, "limit": {"10000"},
		"expiration_date_gte": {from.String()}, "expiration_date_lte": {to.String()},
	}
	var listings []listing
	for {
		var page struct {
			Listings []listing `json:"option_contracts"`
			Next     string    `json:"next_page_token"`
		}
		if err := GetJSON(f.client, f.endpoint.TradingURL+"/v2/options/contracts", query, &page); err != nil {
			return nil, err
		}
		listings = append(listings, page.Listings...)
		if page.Next == "" || page.Next == query.Get("page_token") {
			return listings, nil
		}
		query.Set("page_token", page.Next)
	}
}

func civilDate(day market.Date) civil.Date {
	year, month, dayOfMonth := day.Parts()
	return civil.Date{Year: year, Month: month, Day: dayOfMonth}
}

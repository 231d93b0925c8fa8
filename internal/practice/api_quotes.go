package practice

import (
	"cmp"
	"math"
	"net/http"
	"regexp"
	"slices"
	"time"

	"outcry/internal/market"
	"outcry/internal/market/pricing"
	"outcry/internal/practice/tape"
)

const mostOptionSymbols = 100

var (
	stockSymbol  = regexp.MustCompile(`^[A-Z.]+$`)
	optionSymbol = regexp.MustCompile(`^[A-Z]{1,5}\d{6,7}[CP]\d{8}$`)
)

// symbols refuses the whole call for one symbol of the wrong form, as Alpaca does.
func (c *call) symbols(form *regexp.Regexp) []string {
	symbols := c.list("symbols")
	if at := slices.IndexFunc(symbols, func(symbol string) bool { return !form.MatchString(symbol) }); at >= 0 {
		c.err = refuse(http.StatusBadRequest, "invalid symbol: %.40s", symbols[at])
		return nil
	}
	return symbols
}

type wireQuote struct {
	At          time.Time `json:"t"`
	Bid         float64   `json:"bp"`
	Ask         float64   `json:"ap"`
	BidSize     int       `json:"bs"`
	AskSize     int       `json:"as"`
	BidExchange string    `json:"bx"`
	AskExchange string    `json:"ax"`
	// Conditions is a list for a stock and one letter for an option.
	Conditions any    `json:"c"`
	Tape       string `json:"z,omitempty"`
}

var regularQuote = []string{"R"}

func (b *Broker) wireQuote(symbol string, it instrument, truth market.Quote, indicative bool) *wireQuote {
	quote, shown := b.reported(symbol, it, truth, indicative)
	if !shown {
		return nil
	}
	wire := &wireQuote{At: quote.At, Bid: quote.Bid.Float(), Ask: quote.Ask.Float(), BidSize: 100, AskSize: 100, BidExchange: "N", AskExchange: "N", Conditions: "A"}
	if !it.isOption {
		wire.Conditions, wire.Tape = regularQuote, "A"
	}
	return wire
}

func (b *Broker) latestQuotes(symbols []string, options, indicative bool) any {
	quotes := make(map[string]*wireQuote, len(symbols))
	for _, symbol := range symbols {
		if it, listed := b.listed(symbol); listed && it.isOption == options {
			if quote := b.wireQuote(symbol, it, b.quoteAt(it, b.lastTraded()), indicative); quote != nil {
				quotes[symbol] = quote
			}
		}
	}
	return map[string]any{"quotes": quotes}
}

var errRecentSIP = forbidden("subscription does not permit querying recent SIP data")

// liveStocks is the symbols of a call for the latest stock prices, if the plan allows it.
func (b *Broker) liveStocks(c *call) []string {
	if b.indicative && c.query.Get("feed") == "sip" {
		c.err = errRecentSIP
		return nil
	}
	return c.symbols(stockSymbol)
}

func (b *Broker) getStockQuotes(c *call) (any, error) {
	return b.latestQuotes(b.liveStocks(c), false, false), nil
}

func (b *Broker) getStockTrades(c *call) (any, error) {
	trades := map[string]any{}
	for _, symbol := range b.liveStocks(c) {
		if stock := tape.Find(symbol); stock != nil {
			price := b.Tape.Price(stock, b.lastTraded()).Round(market.Cent)
			trades[symbol] = map[string]any{"t": b.lastTraded().UTC(), "p": price.Float(), "s": 100, "i": 1, "x": "V", "c": []string{" "}, "z": "A"}
		}
	}
	return map[string]any{"trades": trades}, nil
}

// optionFeed reports whether a call gets the indicative feed.
func (b *Broker) optionFeed(c *call) bool {
	feed := c.query.Get("feed")
	if b.indicative && feed == "opra" {
		c.err = forbidden("OPRA agreement is not signed")
	}
	return b.indicative || feed == "indicative"
}

func (c *call) optionSymbols() []string {
	symbols := c.symbols(optionSymbol)
	if len(symbols) > mostOptionSymbols {
		c.err = refuse(http.StatusBadRequest, "symbol limit is %d", mostOptionSymbols)
		return nil
	}
	return symbols
}

func (b *Broker) getOptionQuotes(c *call) (any, error) {
	return b.latestQuotes(c.optionSymbols(), true, b.optionFeed(c)), nil
}

// row is one contract of a chain, with what all of its expiry share.
type row struct {
	instrument
	spot  market.Price
	years float64
}

func (b *Broker) rowOf(it instrument) row {
	return row{it, b.Tape.Price(it.stock, b.lastTraded()), pricing.YearsUntil(it.contract.Expiry, b.lastTraded())}
}

// chain is the contracts that are listed or held, by expiry, right and strike.
func (b *Broker) chain(stock *tape.Stock, from, to market.Date) []row {
	if stock == nil {
		return nil
	}
	var rows []row
	for _, expiry := range b.Tape.Expiries(stock, b.today.Date) {
		contract := market.Contract{Root: market.OptionRoot(stock.Symbol), Expiry: expiry}
		if expiry < from || expiry > to || b.hasExpired(contract) {
			continue
		}
		each := b.rowOf(instrument{stock, contract, true})
		strikes := stock.Strikes(each.spot, each.years, b.options.Strikes)
		for _, held := range b.Holdings {
			if it := instrumentOf(held.Symbol); it.stock == stock && it.contract.Expiry == expiry && b.Tape.Lists(stock, it.contract, b.today.Date) {
				strikes = append(strikes, it.contract.Strike)
			}
		}
		slices.Sort(strikes)
		strikes = slices.Compact(strikes)
		for _, each.contract.Right = range []market.Right{market.Call, market.Put} {
			for _, each.contract.Strike = range strikes {
				rows = append(rows, each)
			}
		}
	}
	return rows
}

type wireGreeks struct {
	market.Greeks
	Rho float64 `json:"rho"`
}

type wireSnapshot struct {
	Quote  *wireQuote  `json:"latestQuote,omitempty"`
	IV     float64     `json:"impliedVolatility,omitempty"`
	Greeks *wireGreeks `json:"greeks,omitempty"`
}

func fourPlaces(x float64) float64 { return math.Round(x*1e4) / 1e4 }

func (b *Broker) snapshots(c *call, rows []row) any {
	rows, next := page(c, rows, 100, 1000)
	indicative, snapshots := b.optionFeed(c), make(map[string]wireSnapshot, len(rows))
	for _, each := range rows {
		symbol, quote := each.contract.Symbol(), each.stock.OptionQuote(each.contract, each.spot, each.years)
		quote.At = b.lastTraded().UTC()
		snapshot := wireSnapshot{Quote: b.wireQuote(symbol, each.instrument, quote, indicative)}
		// Alpaca gives no greeks on expiry day or without a bid.
		if quote.Bid > 0 && each.contract.Expiry > b.today.Date {
			model := each.stock.Model(each.contract, each.spot, each.years)
			greeks := model.Greeks()
			snapshot.IV, snapshot.Greeks = fourPlaces(model.Volatility), &wireGreeks{Rho: fourPlaces(model.Rho()), Greeks: market.Greeks{
				Delta: fourPlaces(greeks.Delta), Gamma: fourPlaces(greeks.Gamma), Theta: fourPlaces(greeks.Theta), Vega: fourPlaces(greeks.Vega),
			}}
		}
		snapshots[symbol] = snapshot
	}
	return map[string]any{"snapshots": snapshots, "next_page_token": next}
}

func (b *Broker) getSnapshots(c *call) (any, error) {
	var rows []row
	for _, symbol := range c.optionSymbols() {
		if it, listed := b.listed(symbol); listed && it.isOption {
			rows = append(rows, b.rowOf(it))
		}
	}
	return b.snapshots(c, rows), nil
}

func (b *Broker) getChain(c *call) (any, error) {
	return b.snapshots(c, b.chain(tape.Find(c.name), c.date("expiration_date_gte", 0), c.date("expiration_date_lte", math.MaxInt32))), nil
}

type wireContract struct {
	ID           string       `json:"id"`
	Symbol       string       `json:"symbol"`
	Name         string       `json:"name"`
	Status       string       `json:"status"`
	Tradable     bool         `json:"tradable"`
	Expiry       market.Date  `json:"expiration_date"`
	Root         string       `json:"root_symbol"`
	Underlying   string       `json:"underlying_symbol"`
	UnderlyingID string       `json:"underlying_asset_id"`
	Right        market.Right `json:"type"`
	Style        string       `json:"style"`
	Strike       market.Price `json:"strike_price"`
	Multiplier   string       `json:"multiplier"`
	Size         string       `json:"size"`
	OpenInterest int64        `json:"open_interest,string"`
	PennyProgram bool         `json:"ppind"`
}

// getContracts stops at the coming weekend unless told otherwise, as Alpaca does.
func (b *Broker) getContracts(c *call) (any, error) {
	weekend := b.today.Date.AddDays(cmp.Or(int(time.Saturday-b.today.Date.Weekday()), 7))
	var rows []row
	for _, symbol := range slices.Compact(slices.Sorted(slices.Values(c.list("underlying_symbols")))) {
		if tape.Find(symbol) == nil {
			return nil, invalid("invalid underlying symbols: %.40s", symbol)
		}
		rows = append(rows, b.chain(tape.Find(symbol), c.date("expiration_date_gte", 0), c.date("expiration_date_lte", weekend))...)
	}
	rows, next := page(c, rows, 100, 10000)
	contracts := make([]wireContract, len(rows))
	for at, each := range rows {
		contract, symbol := each.contract, each.contract.Symbol()
		contracts[at] = wireContract{
			ID: b.assetID(symbol), Symbol: symbol, Name: contract.String(), Status: "active", Tradable: true, Expiry: contract.Expiry,
			Root: contract.Root, Underlying: each.stock.Symbol, UnderlyingID: b.assetID(each.stock.Symbol), Right: contract.Right,
			Style: "american", Strike: contract.Strike, Multiplier: "100", Size: "100",
			OpenInterest: b.Tape.OpenInterest(each.stock, contract, each.spot, each.years), PennyProgram: each.stock.Liquid,
		}
	}
	return map[string]any{"option_contracts": contracts, "next_page_token": next}, nil
}

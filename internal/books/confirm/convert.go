package confirm

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"outcry/internal/advisor/extract"
	"outcry/internal/books/record"
	"outcry/internal/market"
)

// Batch converts and checks a document's trades. Each one's line is its place in the document.
func Batch(document extract.Document) *record.Batch {
	batch := &record.Batch{Format: "confirmation", Origin: record.FromConfirmation}
	account := accountOf(document)
	for at, trade := range document.Trades {
		row := record.Record{Line: at + 1, Account: account, Kind: record.Trade, Reference: trade.Reference}
		err := convert(trade, &row)
		batch.Add(row, err)
	}
	return batch
}

func accountOf(document extract.Document) record.Account {
	printed := record.Account(document.Broker)
	broker, title := cmp.Or(printed.Broker(), document.Broker), ""
	if printed.Sheltered() && printed.Broker() != "" {
		_, title, _ = strings.Cut(document.Broker, " ")
	}
	return cmp.Or(record.NewAccount(broker, title, document.AccountNumber), record.Unnamed)
}

var (
	buyWords    = regexp.MustCompile(`(?i)\b(bought|buy|purchased?|bto|btc|b)\b`)
	sellWords   = regexp.MustCompile(`(?i)\b(sold|sell|sale|sto|stc|s)\b`)
	openWords   = regexp.MustCompile(`(?i)\b(open|short|[bs]to\b)`)
	closeWords  = regexp.MustCompile(`(?i)\b(clos|cover|[bs]tc\b)`)
	plainNumber = regexp.MustCompile(`^(\d{1,3}(,\d{3}){1,3}|\d{0,12})(\.\d{1,10})?$`)
)

// fields reads printed text, and keeps the first problem.
type fields struct{ err error }

func (f *fields) reject(name, text, expected string) {
	if f.err == nil && text == "" {
		f.err = fmt.Errorf("it has no %s", name)
	} else if f.err == nil {
		f.err = fmt.Errorf("the %s %q is not %s", name, text, expected)
	}
}

// number drops the sign, which the action gives.
func (f *fields) number(name, text string) decimal.Decimal {
	figure := strings.Trim(text, "$()-+ ")
	if figure == "" || !plainNumber.MatchString(figure) {
		f.reject(name, text, "a number")
		return decimal.Zero
	}
	return decimal.RequireFromString(strings.ReplaceAll(figure, ",", ""))
}

func (f *fields) date(name, text string) market.Date {
	day := record.PrintedDate(text)
	if day == 0 {
		f.reject(name, text, "a date")
	}
	return day
}

func (f *fields) symbol(trade extract.Trade) string {
	text := strings.ToUpper(strings.TrimSpace(trade.Symbol))
	if contract, isOption := record.PrintedContract(text); isOption {
		return contract.Symbol()
	}
	if trade.CallOrPut+trade.Expiry+trade.Strike != "" {
		contract, isOption := record.NewContract(text, trade.Expiry, trade.CallOrPut, trade.Strike)
		if !isOption {
			f.reject("option", strings.Join([]string{text, trade.Expiry, trade.Strike, trade.CallOrPut}, " "), "a symbol, expiry, strike and call or put")
			return text
		}
		return contract.Symbol()
	}
	ticker, isTicker := record.PrintedTicker(text)
	if !isTicker {
		f.reject("symbol", text, "a ticker")
	}
	return ticker
}

func convert(trade extract.Trade, row *record.Record) error {
	var f fields
	row.Symbol, row.Date = f.symbol(trade), f.date("trade date", trade.TradeDate)
	row.Quantity, row.Price = f.number("quantity", trade.Quantity), f.number("price", trade.Price)
	row.Amount = f.number("net amount", trade.NetAmount)
	if trade.SettleDate != "" {
		row.Settled = f.date("settlement date", trade.SettleDate)
	}
	for _, fee := range trade.Fees {
		if fee != "" {
			row.Fees = row.Fees.Add(f.number("fee", fee))
		}
	}
	switch buys := buyWords.MatchString(trade.Action); {
	case buys == sellWords.MatchString(trade.Action):
		f.reject("action", trade.Action, "a purchase or a sale")
	case buys:
		row.Amount = row.Amount.Neg()
	default:
		row.Quantity = row.Quantity.Neg()
	}
	switch words := trade.Action + " " + trade.OpenOrClose; {
	case closeWords.MatchString(words):
		row.Effect = record.Closes
	case openWords.MatchString(words):
		row.Effect = record.Opens
	}
	if f.err != nil {
		return f.err
	}
	return row.Check(true)
}

// Chain converts the calls of a document. Their greeks are left to be worked out.
func Chain(document extract.Document, day market.Date) (market.Chain, error) {
	var f fields
	at := day.At(16, 0)
	price := func(name, text string) market.Price { return market.PriceFromDecimal(f.number(name, text)) }
	spot := price("stock price", document.StockPrice)
	chain := market.Chain{Underlying: f.symbol(extract.Trade{Symbol: document.ChainSymbol}), Spot: market.Quote{Bid: spot, Ask: spot, At: at}}
	for _, call := range document.Calls {
		contract, _ := market.ParseContract(f.symbol(extract.Trade{Symbol: chain.Underlying, CallOrPut: "call", Expiry: call.Expiry, Strike: call.Strike}))
		quote := market.Quote{Bid: price("bid", call.Bid), Ask: price("ask", call.Ask), At: at}
		if f.err == nil && quote.Bid > quote.Ask {
			return chain, fmt.Errorf("the %s has a bid of %s, above its ask of %s", contract, call.Bid, call.Ask)
		}
		chain.Options = append(chain.Options, market.Option{Contract: contract, Quote: quote, OpenInterest: -1})
	}
	if f.err == nil && spot == 0 {
		return chain, errors.New("the stock price is zero")
	}
	slices.SortFunc(chain.Options, func(a, b market.Option) int {
		return cmp.Or(cmp.Compare(a.Expiry, b.Expiry), cmp.Compare(a.Strike, b.Strike))
	})
	return chain, f.err
}

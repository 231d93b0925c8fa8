package practice

import (
	"time"

	"outcry/internal/market"
	"outcry/internal/market/pricing"
	"outcry/internal/practice/tape"
)

// instrument is a built-in stock, or an option on one.
type instrument struct {
	stock    *tape.Stock
	contract market.Contract
	isOption bool
}

// instrumentOf has a nil stock for a symbol that the practice market knows nothing of.
func instrumentOf(symbol string) instrument {
	if contract, isOption := market.ParseContract(symbol); isOption {
		return instrument{stock: tape.Find(contract.Underlying()), contract: contract, isOption: true}
	}
	return instrument{stock: tape.Find(symbol)}
}

// listed reports whether the symbol trades now. A split can leave the account holding a strike that is otherwise unlisted.
func (b *Broker) listed(symbol string) (instrument, bool) {
	it := instrumentOf(symbol)
	if it.stock == nil || !it.isOption {
		return it, it.stock != nil
	}
	return it, !b.hasExpired(it.contract) && (b.Tape.Lists(it.stock, it.contract, b.today.Date) || !b.held(symbol).IsZero())
}

func (it instrument) quote(spot market.Price, at time.Time) market.Quote {
	quote := it.stock.Quote(spot)
	if it.isOption {
		quote = it.stock.OptionQuote(it.contract, spot, pricing.YearsUntil(it.contract.Expiry, at))
	}
	quote.At = at.UTC()
	return quote
}

// quoteAt is the true quote, at which orders fill.
func (b *Broker) quoteAt(it instrument, at time.Time) market.Quote {
	return it.quote(b.Tape.Price(it.stock, at), at)
}

func (b *Broker) quote(symbol string) market.Quote {
	return b.quoteAt(instrumentOf(symbol), b.lastTraded())
}

// QuoteFault is a way for reported quotes to be wrong.
type QuoteFault int

// The faults. Stale repeats the quote of the moment when it was set. OneSided has
// no ask. Unquoted is Missing for the broker too, which then refuses a market order for an option.
const (
	NoFault QuoteFault = iota
	Stale
	Crossed
	Wide
	Missing
	OneSided
	Unquoted
)

type quoteFault struct {
	kind QuoteFault
	// since and spot are the moment and the stock's price when the fault was set.
	since time.Time
	spot  market.Price
}

func (b *Broker) faultOf(symbol string, it instrument) quoteFault {
	if fault, own := b.faults[symbol]; own {
		return fault
	}
	return b.faults[it.stock.Symbol]
}

// reported is a true quote as the data feed shows it, or false when it shows none.
func (b *Broker) reported(symbol string, it instrument, quote market.Quote, indicative bool) (market.Quote, bool) {
	fault := b.faultOf(symbol, it)
	switch fault.kind {
	case Missing, Unquoted:
		return market.Quote{}, false
	case OneSided:
		return market.Quote{Bid: quote.Bid, At: quote.At}, true
	case Stale:
		quote = it.quote(fault.spot, fault.since)
	case Crossed:
		quote.Bid, quote.Ask = quote.Ask+market.Cent, max(quote.Bid, market.Cent)
	case Wide:
		quote.Bid, quote.Ask = (quote.Bid / 4).Floor(market.Cent), quote.Ask.Scale(1.25).Ceil(market.Cent)
	case NoFault:
	}
	if indicative && fault.kind != Crossed {
		quote.Bid, quote.Ask = max(quote.Bid-market.Cent, 0), quote.Ask+market.Cent
	}
	return quote, true
}

package datafile

// barLayout is the usual columns, under a vendor's headings for the date and
// the close, with any others that mark the vendor's files.
func barLayout(name string, date, closing []string, more ...Column) Layout {
	return Layout{Name: name, Columns: append([]Column{
		{Key: "date", Names: date, Kind: Time},
		{Key: "open", Kind: Number},
		{Key: "high", Kind: Number},
		{Key: "low", Kind: Number},
		{Key: "close", Names: closing, Kind: Number},
		{Key: "volume", Names: []string{"volume", "vol"}, Kind: Number, Optional: true},
		{Key: "symbol", Names: []string{"symbol", "ticker"}, Optional: true},
	}, more...)}
}

var (
	dateHeadings  = []string{"date", "datetime", "timestamp", "day"}
	closeHeadings = []string{"close", "last"}
)

var barFormats = []Layout{
	// Stooq's files are plain too.
	barLayout("a plain bar file", dateHeadings, closeHeadings, Column{Key: "clock", Names: []string{"time"}, Optional: true}),
	barLayout("a Yahoo export", dateHeadings, closeHeadings, Column{Key: "adj close"}),
	barLayout("a yfinance download", []string{"price"}, closeHeadings),
	barLayout("a Nasdaq.com export", dateHeadings, []string{"close/last"}),
	barLayout("an Investing.com export", dateHeadings, []string{"price"}),
	barLayout("a TradingView export", []string{"time"}, closeHeadings),
	barLayout("an IBKR export", dateHeadings, closeHeadings, Column{Key: "bar count"}),
}

// quoteColumns is one option's figures, with a prefix on their keys.
func quoteColumns(prefix string, repeat int) []Column {
	return []Column{
		{Key: prefix + "bid", Names: []string{"bid"}, Kind: Number, Repeat: repeat},
		{Key: prefix + "ask", Names: []string{"ask"}, Kind: Number, Repeat: repeat},
		{Key: prefix + "iv", Names: []string{"iv", "implied vol", "implied volatility"}, Kind: Number, Repeat: repeat, Optional: true},
		{Key: prefix + "delta", Names: []string{"delta"}, Kind: Number, Repeat: repeat, Optional: true},
		{Key: prefix + "open interest", Names: []string{"open interest", "oi"}, Kind: Number, Repeat: repeat, Optional: true},
	}
}

const cboeFormat = "a Cboe download"

var chainFormats = []Layout{
	{Name: "an option chain history", Columns: append([]Column{
		{Key: "date", Names: []string{"quote date", "snapshot date", "data date", "date"}, Kind: Time},
		{Key: "underlying", Names: []string{"underlying", "underlying symbol", "ticker", "symbol"}},
		{Key: "spot", Names: []string{"underlying last", "underlying price", "stock price close", "spot"}, Kind: Number},
		{Key: "expiry", Names: []string{"expiration", "expiry", "option expiration", "expiration date"}, Kind: Time},
		{Key: "strike", Kind: Number},
		{Key: "right", Names: []string{"type", "option type", "call/put", "put/call", "right"}},
		{Key: "contract", Names: []string{"option root", "option symbol", "contract symbol"}, Optional: true},
	}, quoteColumns("", 0)...)},
	// Cboe puts a call and a put on each row, and the date and the stock's price above the header.
	{Name: cboeFormat, Columns: append(append([]Column{
		{Key: "expiry", Names: []string{"expiration date"}, Kind: Time},
		{Key: "call contract", Names: []string{"calls"}},
		{Key: "put contract", Names: []string{"puts"}},
	}, quoteColumns("call ", 0)...), quoteColumns("put ", 1)...)},
}

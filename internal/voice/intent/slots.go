package intent

import (
	"github.com/shopspring/decimal"

	"outcry/internal/market"
)

// Structure is an option strategy that has a name of its own.
type Structure string

// The structures. Plain shares, calls and puts have none.
const (
	CoveredCall    Structure = "covered_call"
	CashSecuredPut Structure = "cash_secured_put"
	Vertical       Structure = "vertical"
	Straddle       Structure = "straddle"
	Strangle       Structure = "strangle"
	IronCondor     Structure = "iron_condor"
)

// Moneyness places a strike against the stock's price.
type Moneyness string

// The three places.
const (
	AtTheMoney    Moneyness = "at"
	InTheMoney    Moneyness = "in"
	OutOfTheMoney Moneyness = "out"
)

// Direction is the way that a price or a strike moves.
type Direction string

// The two directions.
const (
	Up   Direction = "up"
	Down Direction = "down"
)

// Peg is a limit given as a place in the quote.
type Peg string

// The three places in a quote.
const (
	Bid Peg = "bid"
	Mid Peg = "mid"
	Ask Peg = "ask"
)

// Event is what happened to a position at another broker.
type Event string

// The events. For Traded, Side says which way.
const (
	Assigned Event = "assigned"
	Expired  Event = "expired"
	Traded   Event = "traded"
)

// Series is which strikes and expiry were asked for. Zero is left open.
type Series struct {
	Strike market.Price `json:"strike,omitzero"`
	// Strikes are a spread's two or four, lowest first. A straddle has Strike.
	Strikes []market.Price `json:"strikes,omitzero"`
	// Width is the distance between a spread's strikes, "five wide", or how far a roll moves one.
	Width market.Price `json:"width,omitzero"`
	// Delta is 0.3 for "thirty delta", for puts too.
	Delta     market.Fraction `json:"delta,omitzero"`
	Moneyness Moneyness       `json:"moneyness,omitzero"`
	// Expiry is an exact day: "January fifteenth", "this Friday".
	Expiry market.Date `json:"expiry,omitzero"`
	// ExpiryFrom and ExpiryTo bound a loose one: "next month", "in March", "next week".
	ExpiryFrom market.Date `json:"expiry_from,omitzero"`
	ExpiryTo   market.Date `json:"expiry_to,omitzero"`
	// DaysOut is "30 days out": from today, or in a roll from the present expiry.
	DaysOut int `json:"days_out,omitzero"`
}

// Slots is what was spoken, and nothing that was not.
type Slots struct {
	// ID names one position or working order exactly. Only a button sets it.
	ID string `json:"id,omitzero"`
	// Side is, for a spread, buy for a debit and sell for a credit, so a bull
	// put spread is a sale of a put vertical. In a close or a roll it is the side
	// of the closing trade, so "my short put" is a buy.
	Side   market.Side `json:"side,omitzero"`
	Symbol string      `json:"symbol,omitzero"`
	// Quantity is shares, contracts or spreads. It is zero for "some".
	Quantity decimal.Decimal `json:"quantity,omitzero"`
	// Dollars sizes an order by its cost.
	Dollars market.Price `json:"dollars,omitzero"`
	// Fraction is the part of a position to close: 0.5 for "half", zero for all.
	Fraction market.Fraction `json:"fraction,omitzero"`
	// Times and More change the size of the staged order: 2 for "double it", -1 for "one less".
	Times float64 `json:"times,omitzero"`
	More  int     `json:"more,omitzero"`
	// Shares tells "my Apple shares" from "my Apple position". An order with
	// no Right or Structure is for shares either way.
	Shares bool `json:"-"`
	// Options is the same for "my Apple options".
	Options   bool         `json:"-"`
	Right     market.Right `json:"right,omitzero"`
	Structure Structure    `json:"structure,omitzero"`
	Series
	// Opening is "to open". "To close" makes the intent Close.
	Opening bool `json:"opening,omitzero"`

	// Limit is never negative. Side, or in a roll Credit, says who pays.
	Limit             market.Price `json:"limit,omitzero"`
	Credit            bool         `json:"credit,omitzero"`
	AtMarket          bool         `json:"at_market,omitzero"`
	GoodTillCancelled bool         `json:"good_till_cancelled,omitzero"`
	Peg               Peg          `json:"peg,omitzero"`
	// DayOrder takes "good till cancelled" off the staged order.
	DayOrder bool `json:"day_order,omitzero"`
	// Step is how far the limit moves in Direction, "up a nickel", and StopStep how far the stop does.
	Step     market.Price `json:"step,omitzero"`
	StopStep market.Price `json:"stop_step,omitzero"`

	Stop          market.Price    `json:"stop,omitzero"`
	StopPercent   market.Fraction `json:"stop_percent,omitzero"`
	Breakeven     bool            `json:"breakeven,omitzero"`
	NoStop        bool            `json:"no_stop,omitzero"`
	Target        market.Price    `json:"target,omitzero"`
	TargetPercent market.Fraction `json:"target_percent,omitzero"`

	RollTo Series `json:"roll_to,omitzero"`
	// FromToday is a roll "to 45 days", whose DaysOut does not count from the present expiry.
	FromToday bool `json:"from_today,omitzero"`
	// Direction is a roll's "up" or "down", or the way an alert's price must cross.
	Direction Direction       `json:"direction,omitzero"`
	Level     market.Price    `json:"level,omitzero"`
	Percent   market.Fraction `json:"percent,omitzero"`
	// All is every order, alert or position that the other slots match.
	All bool `json:"all,omitzero"`

	// Date is the day of earnings, or of a trade elsewhere.
	Date market.Date `json:"date,omitzero"`
	// Account is another broker, in lower case: "schwab".
	Account string `json:"account,omitzero"`
	Event   Event  `json:"event,omitzero"`
	Year    int    `json:"year,omitzero"`
	// Draft is the number of a draft in the books.
	Draft int `json:"draft,omitzero"`
	// Topic is a word from a closed list; each intent that has one names the list.
	// For Explain it is bull, bear, judge, analysts, volatility, setup or catalysts.
	Topic string `json:"topic,omitzero"`
	// Timeframe is a chart's bar as Alpaca writes it: 5Min, 1Hour, 1Day, 1Week.
	Timeframe string `json:"timeframe,omitzero"`
	// SpanDays is how many calendar days a chart shows.
	SpanDays int `json:"span_days,omitzero"`
}

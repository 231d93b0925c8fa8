package market

import (
	"time"

	"github.com/shopspring/decimal"
)

// AccountKind says whose money is at stake.
type AccountKind string

// The three kinds of account.
const (
	Practice AccountKind = "practice"
	Paper    AccountKind = "paper"
	Live     AccountKind = "live"
)

// Account is the broker's statement of balances and permissions.
type Account struct {
	ID     string          `json:"id"`
	Equity decimal.Decimal `json:"equity"`
	// LastEquity is equity at the previous trading day's close.
	LastEquity         decimal.Decimal `json:"last_equity"`
	Cash               decimal.Decimal `json:"cash"`
	BuyingPower        decimal.Decimal `json:"buying_power"`
	OptionsBuyingPower decimal.Decimal `json:"options_buying_power"`
	// OptionsLevel is 0 for none, 1 for covered calls and cash-secured puts,
	// 2 for long options and 3 for spreads.
	OptionsLevel int `json:"options_level"`
	// Blocked reports that the broker or the user has suspended trading.
	Blocked bool `json:"blocked"`
}

// Position is the broker's holding in one stock or one option series.
type Position struct {
	Symbol string `json:"symbol"`
	// Quantity is negative for a short.
	Quantity     decimal.Decimal `json:"quantity"`
	AveragePrice Price           `json:"average_price"`
	// Price is the broker's own valuation, per share.
	Price Price `json:"price"`
	// DayProfit is what the holding has gained since the last close, or since it was bought today.
	DayProfit decimal.Decimal `json:"day_profit"`
}

// ActivityKind groups the broker's activity types by what they do.
type ActivityKind string

// The kinds of activity.
const (
	ActivityFill       ActivityKind = "fill"
	ActivityAssignment ActivityKind = "assignment"
	ActivityExercise   ActivityKind = "exercise"
	ActivityExpiry     ActivityKind = "expiry"
	// ActivityDelivery is the shares that change hands at the strike.
	ActivityDelivery ActivityKind = "delivery"
	// ActivitySplit also covers a merger, a change of symbol and the adjustment of a contract.
	ActivitySplit ActivityKind = "split"
	// ActivityTransfer is cash moved in or out, which is neither profit nor loss.
	ActivityTransfer ActivityKind = "transfer"
	ActivityDividend ActivityKind = "dividend"
	ActivityFee      ActivityKind = "fee"
	ActivityOther    ActivityKind = "other"
)

// Activity is one line of the broker's ledger. An assignment and its delivery
// may share an ID, so ID and Kind together identify a line.
type Activity struct {
	ID   string       `json:"id"`
	Kind ActivityKind `json:"kind"`
	Date Date         `json:"date"`
	// At is zero for lines that carry only a date.
	At     time.Time `json:"at"`
	Symbol string    `json:"symbol"`
	// Quantity is the signed change in the holding.
	Quantity decimal.Decimal `json:"quantity"`
	Price    Price           `json:"price"`
	// Amount is the signed change in cash, where the broker states one.
	Amount  decimal.Decimal `json:"amount"`
	OrderID string          `json:"order_id,omitempty"`
}

// Structure is the shape of a position, which decides its rules.
type Structure string

// The structures. Spread covers every position of two or more option legs.
const (
	Shares         Structure = "shares"
	LongOption     Structure = "long_options"
	Spread         Structure = "spreads"
	CoveredCall    Structure = "covered_calls"
	CashSecuredPut Structure = "cash_secured_puts"
)

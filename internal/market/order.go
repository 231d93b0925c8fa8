package market

import (
	"time"

	"github.com/shopspring/decimal"
)

// Side is buy or sell.
type Side string

// The two sides.
const (
	Buy  Side = "buy"
	Sell Side = "sell"
)

// Sign is 1 for a buy and -1 for a sale.
func (s Side) Sign() int64 {
	if s == Sell {
		return -1
	}
	return 1
}

// Opposite is the other side.
func (s Side) Opposite() Side {
	if s == Sell {
		return Buy
	}
	return Sell
}

// Leg is one symbol of an order.
type Leg struct {
	Symbol string `json:"symbol"`
	Side   Side   `json:"side"`
	// Ratio is how many of the symbol go with each unit of the order.
	Ratio int64 `json:"ratio"`
	// Closing is the broker's position intent: to close, not to open.
	Closing bool `json:"closing,omitempty"`
}

// OrderType says how an order is priced.
type OrderType string

// The order types that Outcry sends. Orders placed elsewhere may have others.
const (
	LimitOrder  OrderType = "limit"
	MarketOrder OrderType = "market"
	StopOrder   OrderType = "stop"
)

// TimeInForce says how long an order works.
type TimeInForce string

// The two lifetimes.
const (
	Day               TimeInForce = "day"
	GoodTillCancelled TimeInForce = "gtc"
)

// OrderRequest is an order as it goes to the broker, with one to four legs.
type OrderRequest struct {
	ClientID string          `json:"client_id"`
	Legs     []Leg           `json:"legs"`
	Quantity decimal.Decimal `json:"quantity"`
	Type     OrderType       `json:"type"`
	// Limit is the signed net price of one unit, for any number of legs:
	// positive is paid, negative is received. A sale at 2.50 has -2.50.
	Limit Price `json:"limit"`
	// Stop is the trigger of a stop order, always positive.
	Stop        Price       `json:"stop,omitempty"`
	TimeInForce TimeInForce `json:"time_in_force"`
}

// OrderStatus is the broker's word for the state of an order.
type OrderStatus string

// The statuses that Outcry tells apart. The broker has more, none of them final.
const (
	StatusNew             OrderStatus = "new"
	StatusPartiallyFilled OrderStatus = "partially_filled"
	StatusPendingCancel   OrderStatus = "pending_cancel"
	StatusHeld            OrderStatus = "held"
	StatusFilled          OrderStatus = "filled"
	StatusCanceled        OrderStatus = "canceled"
	StatusExpired         OrderStatus = "expired"
	StatusRejected        OrderStatus = "rejected"
	StatusReplaced        OrderStatus = "replaced"
)

// Final reports that no more of the order can fill.
func (s OrderStatus) Final() bool {
	switch s {
	case StatusFilled, StatusCanceled, StatusExpired, StatusRejected, StatusReplaced:
		return true
	default:
		return false
	}
}

// Order is an order as the broker reports it.
type Order struct {
	OrderRequest
	ID     string      `json:"id"`
	Status OrderStatus `json:"status"`
	// ReplacedBy is the id of the order that took its place, when it was edited at the broker.
	ReplacedBy string `json:"replaced_by,omitempty"`
	// Filled counts units, and only ever grows.
	Filled decimal.Decimal `json:"filled"`
	// LegPrices is each leg's average fill price, positive, in the order of Legs.
	LegPrices   []Price   `json:"leg_prices"`
	SubmittedAt time.Time `json:"submitted_at"`
	UpdatedAt   time.Time `json:"updated_at"`
}

// Package broker is the only code that can send an order. It speaks Alpaca's
// trading API, makes each call once, and sorts failures by what the caller may
// conclude: a *Refusal, ErrThrottled, ErrDuplicate and ErrNotFound are definite,
// and after any other error the outcome is unknown. It keeps no rate limit.
package broker

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/alpacahq/alpaca-trade-api-go/v3/alpaca"
	"github.com/shopspring/decimal"

	"outcry/internal/market"
	"outcry/internal/market/feed"
)

// The definite failures other than a Refusal.
var (
	ErrThrottled = errors.New("the broker's rate limit is used up")
	ErrDuplicate = errors.New("the broker already has an order with that client id")
	ErrNotFound  = errors.New("the broker has no such order")
)

// Refusal means that the request was definitely not carried out. Status is
// zero for a malformed order, which is never sent.
type Refusal struct { //nolint:errname // the desk's word for this outcome
	Status, Code int
	Message      string
	// RelatedOrders are the working orders that hold the quantity, where the broker names them.
	RelatedOrders []string
}

func (r *Refusal) Error() string { return "the broker refused: " + r.Message }

// Client is safe for concurrent use.
type Client struct {
	endpoint feed.Endpoint
	http     *http.Client
	sdk      *alpaca.Client
}

// New makes no call.
func New(endpoint feed.Endpoint) (*Client, error) {
	if err := endpoint.Validate(); err != nil {
		return nil, err
	}
	client := &http.Client{Transport: feed.RoundTripFunc(endpoint.Exchange)}
	const noRetries = -1
	sdk := alpaca.NewClient(alpaca.ClientOpts{BaseURL: endpoint.TradingURL, HTTPClient: client, RetryLimit: noRetries})
	return &Client{endpoint: endpoint, http: client, sdk: sdk}, nil
}

// classify trusts a 4xx only when it is in Alpaca's own words, since a proxy's page proves nothing.
func classify(err error) error {
	failure, answered := errors.AsType[*feed.StatusError](err)
	switch {
	case !answered:
		return feed.Cause(err)
	case failure.Status == http.StatusTooManyRequests:
		return ErrThrottled
	case failure.Message == "" || failure.Status/100 != 4 || failure.Status == http.StatusRequestTimeout:
		return failure
	case strings.Contains(failure.Message, "client_order_id") && strings.Contains(failure.Message, "unique"):
		return ErrDuplicate
	default:
		return &Refusal{Status: failure.Status, Code: failure.Code, Message: failure.Message, RelatedOrders: failure.RelatedOrders}
	}
}

// classifyLookup is for calls that name one order.
func classifyLookup(err error) error {
	err = classify(err)
	if refusal, refused := errors.AsType[*Refusal](err); refused && refusal.Status == http.StatusNotFound {
		return ErrNotFound
	}
	return err
}

func garbled(what string) error { return fmt.Errorf("%w: %s", feed.ErrGarbled, what) }

// Account is a direct call, because the SDK drops the options fields and reads a missing balance as zero.
func (c *Client) Account() (market.Account, error) {
	var read struct {
		ID                 string           `json:"id"`
		Equity             *decimal.Decimal `json:"equity"`
		LastEquity         *decimal.Decimal `json:"last_equity"`
		Cash               *decimal.Decimal `json:"cash"`
		BuyingPower        *decimal.Decimal `json:"buying_power"`
		OptionsBuyingPower decimal.Decimal  `json:"options_buying_power"`
		OptionsLevel       int              `json:"options_trading_level"`
		TradingBlocked     bool             `json:"trading_blocked"`
		AccountBlocked     bool             `json:"account_blocked"`
		Suspended          bool             `json:"trade_suspended_by_user"`
	}
	if err := feed.GetJSON(c.http, c.endpoint.TradingURL+"/v2/account", nil, &read); err != nil {
		return market.Account{}, classify(err)
	}
	if read.ID == "" || read.Equity == nil || read.LastEquity == nil || read.Cash == nil || read.BuyingPower == nil {
		return market.Account{}, garbled("the account lacks a balance")
	}
	return market.Account{
		ID: read.ID, Equity: *read.Equity, LastEquity: *read.LastEquity, Cash: *read.Cash,
		BuyingPower: *read.BuyingPower, OptionsBuyingPower: read.OptionsBuyingPower, OptionsLevel: read.OptionsLevel,
		Blocked: read.TradingBlocked || read.AccountBlocked || read.Suspended,
	}, nil
}

// outOfScope reports crypto, bonds and the like, which would be taken for shares. A multi-leg order has no class.
func outOfScope(class alpaca.AssetClass) bool {
	return class != "" && class != alpaca.USEquity && class != "us_option"
}

// Positions is every holding of a US stock or option, one for each leg.
func (c *Client) Positions() ([]market.Position, error) {
	read, err := c.sdk.GetPositions()
	if err != nil {
		return nil, classify(err)
	}
	read = slices.DeleteFunc(read, func(held alpaca.Position) bool {
		return outOfScope(held.AssetClass) || held.Symbol != "" && held.Qty.IsZero() && held.MarketValue != nil && held.MarketValue.IsZero()
	})
	positions := make([]market.Position, len(read))
	for at, held := range read {
		if held.Symbol == "" || held.Side == "" || held.Qty.IsZero() {
			return nil, garbled("a position lacks its symbol, side or quantity")
		}
		if held.Side == "short" {
			held.Qty = held.Qty.Abs().Neg()
		}
		positions[at] = market.Position{
			Symbol: held.Symbol, Quantity: held.Qty, AveragePrice: price(&held.AvgEntryPrice).Abs(), Price: price(held.CurrentPrice),
		}
		if held.UnrealizedIntradayPL != nil {
			positions[at].DayProfit = *held.UnrealizedIntradayPL
		}
	}
	return positions, nil
}

func price(dollars *decimal.Decimal) market.Price {
	if dollars == nil {
		return 0
	}
	return market.PriceFromDecimal(*dollars)
}

// Clock is the broker's time and whether the market is open.
func (c *Client) Clock() (market.Clock, error) {
	read, err := c.sdk.GetClock()
	if err != nil {
		return market.Clock{}, classify(err)
	}
	if read.Timestamp.IsZero() || read.NextOpen.IsZero() || read.NextClose.IsZero() {
		return market.Clock{}, garbled("the clock lacks a time")
	}
	return market.Clock{Now: read.Timestamp, Open: read.IsOpen, NextOpen: read.NextOpen, NextClose: read.NextClose}, nil
}

// Calendar is the sessions between the two dates, inclusive.
func (c *Client) Calendar(from, to market.Date) (market.Calendar, error) {
	read, err := c.sdk.GetCalendar(alpaca.GetCalendarRequest{Start: from.At(0, 0), End: to.At(0, 0)})
	if err != nil {
		return nil, classify(err)
	}
	calendar := make(market.Calendar, len(read))
	for at, day := range read {
		date, err := market.ParseDate(day.Date)
		// A session may end at 24:00, which package time does not parse.
		var opens, closes struct{ hour, minute int }
		_, hoursErr := fmt.Sscanf(day.Open+" "+day.Close, "%d:%d %d:%d", &opens.hour, &opens.minute, &closes.hour, &closes.minute)
		if err != nil || hoursErr != nil {
			return nil, garbled("a session lacks its date or hours")
		}
		calendar[at] = market.Session{Date: date, Open: date.At(opens.hour, opens.minute), Close: date.At(closes.hour, closes.minute)}
	}
	return calendar, nil
}

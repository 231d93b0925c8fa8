package broker

import (
	"errors"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/alpacahq/alpaca-trade-api-go/v3/alpaca"

	"outcry/internal/market"
	"outcry/internal/market/feed"
)

const ordersPerPage = 500

// Order is a direct call, because the SDK cannot ask for an order's legs.
func (c *Client) Order(id string) (market.Order, error) {
	if id == "" {
		return market.Order{}, ErrNotFound
	}
	var read alpaca.Order
	if err := feed.GetJSON(c.http, c.endpoint.TradingURL+"/v2/orders/"+url.PathEscape(id), url.Values{"nested": {"true"}}, &read); err != nil {
		return market.Order{}, classifyLookup(err)
	}
	if read.ID != id {
		return market.Order{}, garbled("it names another order")
	}
	return orderOf(read)
}

// OrderByClientID finds an order whose submission had an unknown outcome.
func (c *Client) OrderByClientID(clientID string) (market.Order, error) {
	read, err := c.sdk.GetOrderByClientOrderID(clientID)
	if err != nil {
		return market.Order{}, classifyLookup(err)
	}
	if read.ClientOrderID != clientID {
		return market.Order{}, garbled("it names another order")
	}
	if read.OrderClass != alpaca.MLeg || len(read.Legs) > 0 {
		return orderOf(*read)
	}
	order, err := c.Order(read.ID)
	if errors.Is(err, ErrNotFound) {
		return market.Order{}, garbled("an order was found and then was not")
	}
	return order, err
}

// OpenOrders is every order that may still fill, oldest first.
func (c *Client) OpenOrders() ([]market.Order, error) {
	orders, err := c.list("open", time.Time{})
	return slices.DeleteFunc(orders, func(order market.Order) bool { return order.Status.Final() }), err
}

// OrdersSince is every order submitted at or after a moment, oldest first.
func (c *Client) OrdersSince(since time.Time) ([]market.Order, error) { return c.list("all", since) }

func (c *Client) list(status string, since time.Time) ([]market.Order, error) {
	first := alpaca.GetOrdersRequest{Status: status, Limit: ordersPerPage, Nested: true, Direction: "desc"}
	if !since.IsZero() {
		// The bound is exclusive, and the SDK cuts it to whole seconds.
		first.After = since.Add(-time.Second)
	}
	var orders []market.Order
	seen := map[string]bool{}
	page, err := c.sdk.GetOrders(first)
	for err == nil {
		rows, before := 0, len(seen)
		for _, read := range page {
			rows += 1 + len(read.Legs)
			for _, each := range withAttached(read) {
				repeated := seen[each.ID]
				if seen[each.ID] = true; repeated || outOfScope(each.AssetClass) {
					continue
				}
				order, err := orderOf(each)
				if err != nil {
					return nil, err
				}
				if !order.SubmittedAt.Before(since) {
					orders = append(orders, order)
				}
			}
		}
		// Legs may count towards a page's size.
		if rows < ordersPerPage || page[len(page)-1].SubmittedAt.Before(since) {
			slices.Reverse(orders)
			return orders, nil
		}
		if len(seen) == before {
			return nil, garbled("a page of orders came twice")
		}
		page, err = c.pageBefore(status, page[len(page)-1].ID)
	}
	return nil, classify(err)
}

// pageBefore pages by id, which the SDK cannot; paging by time skips orders of the same instant.
func (c *Client) pageBefore(status, id string) (page []alpaca.Order, err error) {
	err = feed.GetJSON(c.http, c.endpoint.TradingURL+"/v2/orders", url.Values{
		"status": {status}, "limit": {strconv.Itoa(ordersPerPage)}, "nested": {"true"}, "direction": {"desc"}, "before_order_id": {id},
	}, &page)
	return page, err
}

// withAttached lists the stop and target of a bracket placed elsewhere as orders of their own.
func withAttached(read alpaca.Order) []alpaca.Order {
	if read.OrderClass == alpaca.MLeg {
		return []alpaca.Order{read}
	}
	return append(slices.Clone(read.Legs), read)
}

func orderOf(read alpaca.Order) (market.Order, error) {
	order := market.Order{
		OrderRequest: market.OrderRequest{
			ClientID: read.ClientOrderID, Quantity: read.FilledQty, Type: market.OrderType(read.Type),
			Limit: price(read.LimitPrice), Stop: price(read.StopPrice), TimeInForce: market.TimeInForce(read.TimeInForce),
		},
		ID: read.ID, Status: market.OrderStatus(read.Status), Filled: read.FilledQty,
		SubmittedAt: read.SubmittedAt, UpdatedAt: read.UpdatedAt,
	}
	if read.ReplacedBy != nil {
		order.ReplacedBy = *read.ReplacedBy
	}
	// An order for a sum of dollars, placed elsewhere, has no quantity but what has filled.
	if read.Qty != nil {
		order.Quantity = *read.Qty
	}
	legs := read.Legs
	if read.OrderClass != alpaca.MLeg || read.Symbol != "" && len(legs) == 0 {
		legs = []alpaca.Order{read}
		legs[0].RatioQty = nil
		order.Limit *= market.Price(market.Side(read.Side).Sign())
	}
	unsized := read.Qty == nil && read.Notional == nil
	uncounted := order.Filled.IsZero() && (order.Status == market.StatusFilled || order.Status == market.StatusPartiallyFilled)
	if order.ID == "" || order.Status == "" || len(legs) == 0 || unsized || uncounted {
		return market.Order{}, garbled("an order lacks its id, status, quantity or legs")
	}
	for _, leg := range legs {
		if leg.Symbol == "" || leg.Side == "" || order.Filled.IsPositive() && leg.FilledAvgPrice == nil {
			return market.Order{}, garbled("an order lacks a symbol, side or fill price")
		}
		ratio := int64(1)
		if leg.RatioQty != nil {
			ratio = leg.RatioQty.IntPart()
		}
		order.Legs = append(order.Legs, market.Leg{
			Symbol: leg.Symbol, Side: market.Side(leg.Side), Ratio: ratio, Closing: strings.HasSuffix(string(leg.PositionIntent), "_to_close"),
		})
		order.LegPrices = append(order.LegPrices, price(leg.FilledAvgPrice).Abs())
	}
	return order, nil
}

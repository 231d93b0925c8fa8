package practice

import (
	"cmp"
	"encoding/json"
	"net/http"
	"slices"
	"time"

	"outcry/internal/market"
	"outcry/internal/practice/tape"
)

type wireOrder struct {
	ID          string             `json:"id"`
	ClientID    string             `json:"client_order_id"`
	CreatedAt   time.Time          `json:"created_at"`
	SubmittedAt time.Time          `json:"submitted_at"`
	UpdatedAt   time.Time          `json:"updated_at"`
	FilledAt    *time.Time         `json:"filled_at"`
	Symbol      string             `json:"symbol"`
	AssetClass  string             `json:"asset_class"`
	Class       string             `json:"order_class"`
	Type        market.OrderType   `json:"type"`
	Side        market.Side        `json:"side,omitempty"`
	Intent      string             `json:"position_intent,omitempty"`
	TimeInForce market.TimeInForce `json:"time_in_force"`
	Status      market.OrderStatus `json:"status"`
	Notional    *string            `json:"notional"`
	Quantity    string             `json:"qty"`
	Ratio       int64              `json:"ratio_qty,omitempty,string"`
	Filled      string             `json:"filled_qty"`
	FillPrice   *market.Price      `json:"filled_avg_price"`
	Limit       *market.Price      `json:"limit_price"`
	Stop        *market.Price      `json:"stop_price"`
	Legs        []wireOrder        `json:"legs,omitempty"`
}

func assetClass(symbol string) string {
	if market.IsOption(symbol) {
		return "us_option"
	}
	return "us_equity"
}

func (b *Broker) assetID(symbol string) string { return b.uuid(tape.Key(symbol)) }

func (b *Broker) wireOrder(o *order) wireOrder {
	whole := wireOrder{
		ID: o.ID, ClientID: o.ClientID, CreatedAt: o.SubmittedAt, SubmittedAt: o.SubmittedAt, UpdatedAt: o.UpdatedAt,
		Class: "mleg", Type: o.Type, TimeInForce: o.TimeInForce, Status: o.Status, Quantity: o.Quantity.String(), Filled: o.Filled.String(),
	}
	if o.Status == market.StatusFilled {
		whole.FilledAt = new(o.UpdatedAt)
	}
	var net market.Price
	legs := make([]wireOrder, len(o.Legs))
	for at, leg := range o.Legs {
		part := whole
		part.Symbol, part.AssetClass, part.Side, part.Intent = leg.Symbol, assetClass(leg.Symbol), leg.Side, intentOf(leg.Side, leg.Closing)
		if o.Filled.IsPositive() {
			part.FillPrice = new(o.LegPrices[at])
		}
		if len(legs) > 1 {
			part.ID, part.Ratio = b.legID(o, at), leg.Ratio
			part.ClientID, part.Quantity, part.Filled = part.ID, change(leg, o.Quantity).Abs().String(), change(leg, o.Filled).Abs().String()
		}
		legs[at] = part
		net += o.LegPrices[at] * market.Price(leg.Ratio*leg.Side.Sign())
	}
	limit := o.Limit
	if len(legs) == 1 {
		whole, limit = legs[0], limit.Abs()
		whole.Class = "simple"
	} else if whole.Legs = legs; o.Filled.IsPositive() {
		whole.FillPrice = &net
	}
	if o.Type == market.LimitOrder {
		whole.Limit = &limit
	}
	if o.Type == market.StopOrder {
		whole.Stop = new(o.Stop)
	}
	return whole
}

// Quantities are read as prices are, which bounds their size.
type wireLeg struct {
	Symbol string       `json:"symbol"`
	Side   market.Side  `json:"side"`
	Intent string       `json:"position_intent"`
	Ratio  market.Price `json:"ratio_qty"`
}

type wirePlacement struct {
	wireLeg
	ClientID    string             `json:"client_order_id"`
	Class       string             `json:"order_class"`
	Quantity    market.Price       `json:"qty"`
	Type        market.OrderType   `json:"type"`
	TimeInForce market.TimeInForce `json:"time_in_force"`
	Limit       *market.Price      `json:"limit_price"`
	Stop        market.Price       `json:"stop_price"`
	Legs        []wireLeg          `json:"legs"`
}

const one = market.Dollar

func (b *Broker) postOrder(c *call) (any, error) {
	var place wirePlacement
	if err := json.Unmarshal(c.body, &place); err != nil {
		return nil, refuse(http.StatusBadRequest, "request body format is invalid")
	}
	if (place.Type == market.LimitOrder) != (place.Limit != nil) {
		return nil, invalid("limit orders, and no others, require limit_price")
	}
	request := market.OrderRequest{
		ClientID: place.ClientID, Quantity: place.Quantity.Decimal(), Type: place.Type, TimeInForce: place.TimeInForce,
		Limit: *cmp.Or(place.Limit, new(market.Price)), Stop: place.Stop,
	}
	switch {
	case place.Class == "" || place.Class == "simple":
		place.Ratio = one
		place.Legs = []wireLeg{place.wireLeg}
		request.Limit *= market.Price(place.Side.Sign())
	case place.Class != "mleg" && !market.IsOption(place.Symbol):
		return nil, invalid("the practice broker takes only simple and mleg orders")
	case place.Class != "mleg":
		return nil, invalid("complex orders not supported for options trading")
	case len(place.Legs) < 2:
		return nil, invalid("mleg orders must have at least 2 legs and at most 4 legs")
	}
	for _, leg := range place.Legs {
		closing := leg.Intent == intentOf(leg.Side, true) || leg.Intent == "" && b.closes(leg.Symbol, leg.Side)
		if leg.Intent != "" && leg.Intent != intentOf(leg.Side, closing) || leg.Ratio%one != 0 {
			return nil, invalid("invalid position_intent or ratio_qty")
		}
		request.Legs = append(request.Legs, market.Leg{Symbol: leg.Symbol, Side: leg.Side, Ratio: int64(leg.Ratio / one), Closing: closing})
	}
	accepted, err := b.submit(request)
	if err != nil {
		return nil, err
	}
	// Like Alpaca's, the reply shows the order before any fill.
	return b.wireOrder(accepted), nil
}

var errNoOrder = refuse(http.StatusNotFound, "order not found")

func (b *Broker) deleteOrder(c *call) (any, error) {
	switch o := b.byID[c.name]; {
	case o == nil:
		return nil, errNoOrder
	case o.Status.Final() || o.Status == market.StatusPendingCancel:
		return nil, invalid("order is already in %q state", o.Status)
	case b.holdCancels:
		b.setStatus(o, market.StatusPendingCancel)
	default:
		b.setStatus(o, market.StatusCanceled)
	}
	return nil, nil
}

func (b *Broker) getOrder(c *call) (any, error) {
	o := b.byID[c.name]
	if o == nil {
		return nil, errNoOrder
	}
	found := b.wireOrder(o)
	if c.query.Get("nested") != "true" {
		found.Legs = nil
	}
	return found, nil
}

func (b *Broker) getOrderByClientID(c *call) (any, error) {
	o := b.byClientID[c.query.Get("client_order_id")]
	if o == nil {
		return nil, errNoOrder
	}
	return b.wireOrder(o), nil
}

func (b *Broker) getOrders(c *call) (any, error) {
	status, orders := cmp.Or(c.query.Get("status"), "open"), b.orders
	if status == "open" {
		orders = b.working
	}
	after, until := c.moment("after", time.Time{}), c.moment("until", b.Time.Add(1))
	before, limit := b.byID[c.query.Get("before_order_id")], c.number("limit", 50, 1, 500)
	inOrder := slices.Backward(orders)
	if c.query.Get("direction") == "asc" {
		inOrder = slices.All(orders)
	}
	listed := []wireOrder{}
	for _, o := range inOrder {
		if len(listed) >= limit {
			break
		}
		if !o.SubmittedAt.After(after) || !o.SubmittedAt.Before(until) || before != nil && o.Serial >= before.Serial || status == "closed" && !o.Status.Final() {
			continue
		}
		if whole := b.wireOrder(o); len(whole.Legs) == 0 || c.query.Get("nested") == "true" {
			listed = append(listed, whole)
		} else {
			listed = append(listed, whole.Legs...)
		}
	}
	return listed, nil
}

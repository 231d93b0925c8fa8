package broker

import (
	"net/url"

	"github.com/alpacahq/alpaca-trade-api-go/v3/alpaca"
	"github.com/shopspring/decimal"

	"outcry/internal/market"
)

// Submit sends an order, once. After an unknown outcome, look it up by its client id.
func (c *Client) Submit(request market.OrderRequest) (market.Order, error) {
	if fault := malformed(request); fault != "" {
		return market.Order{}, &Refusal{Message: fault}
	}
	placed, err := c.sdk.PlaceOrder(placement(request))
	if err != nil {
		return market.Order{}, classify(err)
	}
	if placed.ClientOrderID != request.ClientID {
		return market.Order{}, garbled("it names another order")
	}
	return orderOf(*placed)
}

func malformed(request market.OrderRequest) string {
	single := len(request.Legs) == 1
	switch {
	case request.ClientID == "":
		return "an order needs a client id"
	case len(request.Legs) == 0 || len(request.Legs) > 4:
		return "an order has one to four legs"
	case !request.Quantity.IsPositive():
		return "the quantity must be above zero"
	case single && request.Legs[0].Ratio > 1:
		return "a lone leg has a ratio of one"
	case single && request.Type == market.LimitOrder && int64(request.Limit)*request.Legs[0].Side.Sign() <= 0:
		return "the limit must be positive for a buy and negative for a sale"
	default:
		return ""
	}
}

func placement(request market.OrderRequest) alpaca.PlaceOrderRequest {
	place := alpaca.PlaceOrderRequest{
		ClientOrderID: request.ClientID, Qty: &request.Quantity, OrderClass: alpaca.MLeg,
		Type: alpaca.OrderType(request.Type), TimeInForce: alpaca.TimeInForce(request.TimeInForce),
	}
	limit := request.Limit
	if len(request.Legs) == 1 {
		// Alpaca signs only a multi-leg price.
		leg := request.Legs[0]
		place.OrderClass, limit = alpaca.Simple, limit.Abs()
		place.Symbol, place.Side, place.PositionIntent = leg.Symbol, alpaca.Side(leg.Side), intentOf(leg)
	} else {
		for _, leg := range request.Legs {
			place.Legs = append(place.Legs, alpaca.Leg{
				Symbol: leg.Symbol, Side: alpaca.Side(leg.Side), PositionIntent: intentOf(leg), RatioQty: decimal.NewFromInt(leg.Ratio),
			})
		}
	}
	if request.Type == market.LimitOrder {
		place.LimitPrice = new(limit.Decimal())
	}
	if request.Type == market.StopOrder {
		place.StopPrice = new(request.Stop.Decimal())
	}
	return place
}

func intentOf(leg market.Leg) alpaca.PositionIntent {
	if leg.Closing {
		return alpaca.PositionIntent(leg.Side + "_to_close")
	}
	return alpaca.PositionIntent(leg.Side + "_to_open")
}

// Cancel only asks: the order may still fill, so read it until its status is final.
func (c *Client) Cancel(id string) error {
	// Without an id, the same call cancels every order.
	if id == "" {
		return ErrNotFound
	}
	return classifyLookup(c.sdk.CancelOrder(url.PathEscape(id)))
}

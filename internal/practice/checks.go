package practice

import (
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/shopspring/decimal"

	"outcry/internal/market"
)

// refusal is an error as Alpaca words it.
type refusal struct {
	status  int
	Code    int    `json:"code"`
	Message string `json:"message"`
	// The rest explain a quantity that is held for other orders.
	Available     string   `json:"available,omitempty"`
	Existing      string   `json:"existing_qty,omitempty"`
	HeldForOrders string   `json:"held_for_orders,omitempty"`
	RelatedOrders []string `json:"related_orders,omitempty"`
}

func (r *refusal) Error() string { return r.Message }

func refuse(status int, format string, values ...any) *refusal {
	return &refusal{status: status, Code: status*100_000 + 10_000, Message: fmt.Sprintf(format, values...)}
}

func invalid(format string, values ...any) error {
	return refuse(http.StatusUnprocessableEntity, format, values...)
}

func forbidden(format string, values ...any) error {
	return refuse(http.StatusForbidden, format, values...)
}

const (
	longestClientID = 128
	largestRatio    = 100
	// lastOpening is how long before expiry opening orders stop.
	lastOpening = 30 * time.Minute
)

// submit checks an order as Alpaca would, and accepts it.
func (b *Broker) submit(request market.OrderRequest) (*order, error) {
	if b.byClientID[request.ClientID] != nil {
		return nil, &refusal{status: http.StatusUnprocessableEntity, Code: 40010001, Message: "client_order_id must be unique"}
	}
	for _, check := range []func(market.OrderRequest) error{
		checkTerms, b.checkLegs, checkPrice, b.checkStop, b.checkOptions, b.checkWash, b.checkHoldings, b.checkCover,
	} {
		if err := check(request); err != nil {
			return nil, err
		}
	}
	return b.accept(request), nil
}

func checkTerms(request market.OrderRequest) error {
	switch {
	case len(request.ClientID) > longestClientID:
		return invalid("client_order_id must be no more than %d characters", longestClientID)
	case len(request.Legs) == 0 || len(request.Legs) > 4:
		return invalid("mleg orders must have at least 2 legs and at most 4 legs")
	case !request.Quantity.IsPositive():
		return invalid("qty must be > 0")
	case request.Type != market.LimitOrder && request.Type != market.MarketOrder && (request.Type != market.StopOrder || len(request.Legs) > 1):
		return invalid("invalid order type")
	case request.TimeInForce != market.Day && request.TimeInForce != market.GoodTillCancelled:
		return invalid("invalid time_in_force")
	case !request.Quantity.IsInteger() && market.IsOption(request.Legs[0].Symbol):
		return invalid("qty must be a whole number for options")
	case !request.Quantity.IsInteger() && request.TimeInForce != market.Day:
		return invalid("fractional orders must be DAY orders")
	default:
		return nil
	}
}

func (b *Broker) checkLegs(request market.OrderRequest) error {
	var common int64
	for at, leg := range request.Legs {
		it, listed := b.listed(leg.Symbol)
		switch {
		case !listed:
			return invalid("asset %.40q not found", leg.Symbol)
		case leg.Side != market.Buy && leg.Side != market.Sell:
			return invalid("invalid side")
		case leg.Ratio < 1 || leg.Ratio > largestRatio:
			return invalid("ratio_qty must be between 1 and %d", largestRatio)
		case len(request.Legs) > 1 && (!it.isOption || it.stock.Symbol != market.Underlying(request.Legs[0].Symbol)):
			return invalid("all legs must be options on the same underlying")
		case slices.ContainsFunc(request.Legs[:at], func(other market.Leg) bool { return other.Symbol == leg.Symbol }):
			return invalid("leg symbols must be unique")
		}
		for rest := leg.Ratio; rest != 0; {
			common, rest = rest, common%rest
		}
	}
	if common != 1 {
		return invalid("leg ratio quantities should be relatively prime")
	}
	return nil
}

func checkPrice(request market.OrderRequest) error {
	name, price := "limit_price", request.Limit*market.Price(request.Legs[0].Side.Sign())
	if request.Type == market.StopOrder {
		name, price = "stop_price", request.Stop
	}
	tick := market.Cent
	switch it := instrumentOf(request.Legs[0].Symbol); {
	case request.Type == market.MarketOrder:
		return nil
	case len(request.Legs) > 1:
	case price <= 0:
		return invalid("%s must be > 0", name)
	case it.isOption:
		tick = it.stock.Tick(price)
	case price < market.Dollar:
		tick = market.Cent / 100
	}
	if price%tick != 0 {
		return invalid("invalid %s %s. increment does not fulfill minimum pricing criteria of %s", name, price.Abs(), tick)
	}
	return nil
}

// checkStop refuses a stop that the price has already reached.
func (b *Broker) checkStop(request market.OrderRequest) error {
	switch leg := request.Legs[0]; {
	case request.Type != market.StopOrder:
	case leg.Side == market.Sell && request.Stop >= b.quote(leg.Symbol).Mid():
		return invalid("stop price must be less than current price")
	case leg.Side == market.Buy && request.Stop <= b.quote(leg.Symbol).Mid():
		return invalid("stop price must be greater than current price")
	}
	return nil
}

func (b *Broker) checkOptions(request market.OrderRequest) error {
	for _, leg := range request.Legs {
		contract, isOption := market.ParseContract(leg.Symbol)
		level := 1
		if len(request.Legs) > 1 {
			level = 3
		} else if leg.Side == market.Buy {
			level = 2
		}
		switch {
		case !isOption:
		case request.Type == market.MarketOrder && !b.isOpen():
			return invalid("options market orders are only allowed during market hours")
		case request.Type == market.MarketOrder && b.faultOf(leg.Symbol, instrumentOf(leg.Symbol)).kind == Unquoted:
			return forbidden("order has been rejected due to no available quote for symbol. please reenter with a limit")
		case leg.Closing:
		case b.OptionsLevel < level:
			return forbidden("account not eligible to trade options at level %d", level)
		case contract.Expiry == b.today.Date && b.today.expiry.Sub(b.Time) <= lastOpening:
			return invalid("contract %q expires soon, unable to open new positions", leg.Symbol)
		}
	}
	return nil
}

// checkWash refuses an order that could trade with one of the account's own.
func (b *Broker) checkWash(request market.OrderRequest) error {
	for _, other := range b.working {
		// Signed limits that add up to less than nothing are a buy below a sale.
		plainLimits := len(request.Legs) == 1 && len(other.Legs) == 1 && request.Type == market.LimitOrder && other.Type == market.LimitOrder
		if plainLimits && request.Limit+other.Limit < 0 {
			continue
		}
		for _, leg := range request.Legs {
			if slices.ContainsFunc(other.Legs, func(theirs market.Leg) bool { return theirs.Symbol == leg.Symbol && theirs.Side != leg.Side }) {
				return forbidden("potential wash trade detected. use complex orders")
			}
		}
	}
	return nil
}

// closes reports whether a trade on this side would reduce the holding.
func (b *Broker) closes(symbol string, side market.Side) bool {
	return int64(b.held(symbol).Sign()) == -side.Sign()
}

func intentOf(side market.Side, closing bool) string {
	if closing {
		return string(side) + "_to_close"
	}
	return string(side) + "_to_open"
}

func (b *Broker) checkHoldings(request market.OrderRequest) error {
	for _, leg := range request.Legs {
		if closes := b.closes(leg.Symbol, leg.Side); closes != leg.Closing {
			return invalid("position intent mismatch, inferred: %s, specified: %s", intentOf(leg.Side, closes), intentOf(leg.Side, leg.Closing))
		}
		if !leg.Closing {
			continue
		}
		existing, wanted := b.held(leg.Symbol).Abs(), change(leg, request.Quantity).Abs()
		reserved, related := b.heldForOrders(leg.Symbol)
		if available := existing.Sub(reserved).Sub(b.sharesCoveringCalls(leg.Symbol, b.stakes())); wanted.GreaterThan(available) {
			refused := refuse(http.StatusForbidden, "insufficient qty available for order (requested: %s, available: %s)", wanted, available)
			refused.Available, refused.Existing = available.String(), existing.String()
			refused.HeldForOrders, refused.RelatedOrders = reserved.String(), related
			return refused
		}
	}
	return nil
}

func (b *Broker) heldForOrders(symbol string) (reserved decimal.Decimal, ids []string) {
	for _, o := range b.working {
		for _, leg := range o.Legs {
			if leg.Symbol == symbol && leg.Closing {
				reserved, ids = reserved.Add(change(leg, o.remaining()).Abs()), append(ids, o.ID)
			}
		}
	}
	return reserved, ids
}

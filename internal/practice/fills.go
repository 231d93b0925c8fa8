package practice

import (
	"slices"
	"time"

	"github.com/shopspring/decimal"

	"outcry/internal/market"
)

// statusAccepted is an order that waits for the market to open.
const statusAccepted market.OrderStatus = "accepted"

const pauseBetweenParts = time.Second

type order struct {
	market.Order
	// Serial numbers the order; its legs take the numbers after it.
	Serial uint64 `json:"serial"`
	// Triggered marks a stop that has become a market order.
	Triggered bool      `json:"triggered,omitempty"`
	NextFill  time.Time `json:"next_fill,omitzero"`
}

func (o *order) remaining() decimal.Decimal { return o.Quantity.Sub(o.Filled) }

// change is the signed change in a leg's holding when so many units fill.
func change(leg market.Leg, units decimal.Decimal) decimal.Decimal {
	return units.Mul(decimal.NewFromInt(leg.Side.Sign() * leg.Ratio))
}

func (b *Broker) legID(o *order, leg int) string {
	if len(o.Legs) == 1 {
		return o.ID
	}
	return b.uuid(o.Serial + 1 + uint64(leg))
}

func (b *Broker) index(o *order) {
	b.orders = append(b.orders, o)
	b.byID[o.ID], b.byClientID[o.ClientID] = o, o
}

// accept files an order that has passed its checks.
func (b *Broker) accept(request market.OrderRequest) *order {
	o := &order{Serial: b.nextSerial(), Order: market.Order{
		OrderRequest: request, LegPrices: make([]market.Price, len(request.Legs)), SubmittedAt: b.Time,
	}}
	b.Serial += uint64(len(request.Legs))
	o.ID = b.uuid(o.Serial)
	if o.ClientID == "" {
		o.ClientID = o.ID
	}
	b.index(o)
	b.working = append(b.working, o)
	if b.isOpen() {
		b.setStatus(o, market.StatusNew)
	} else {
		b.setStatus(o, statusAccepted)
	}
	return o
}

func (b *Broker) setStatus(o *order, status market.OrderStatus) {
	b.announce(b.mark(o, status), string(status))
}

func (b *Broker) mark(o *order, status market.OrderStatus) *order {
	o.Status, o.UpdatedAt = status, b.Time
	if status.Final() {
		b.working = slices.DeleteFunc(b.working, func(each *order) bool { return each == o })
	}
	if !slices.Contains(b.unsaved.Orders, o) {
		b.unsaved.Orders = append(b.unsaved.Orders, o)
	}
	b.changed()
	return o
}

// endOrders ends every working order that has a leg which the test picks.
func (b *Broker) endOrders(status market.OrderStatus, picks func(instrument) bool) {
	for _, o := range slices.Clone(b.working) {
		if slices.ContainsFunc(o.Legs, func(leg market.Leg) bool { return picks(instrumentOf(leg.Symbol)) }) {
			b.setStatus(o, status)
		}
	}
}

// match gives each working order, oldest first, its chance at the present quotes.
func (b *Broker) match() {
	for _, o := range slices.Clone(b.working) {
		if b.closesTooMuch(o) {
			b.setStatus(o, market.StatusCanceled)
			continue
		}
		if !b.isOpen() {
			continue
		}
		if o.Status == statusAccepted {
			b.setStatus(o, market.StatusNew)
		}
		if b.holdFills || b.Time.Before(o.NextFill) {
			continue
		}
		if prices, fills := b.fillPrices(o); fills {
			b.fill(o, b.nextPart(o), prices)
		}
	}
}

// closesTooMuch reports a closing order whose holding has since gone, as by assignment.
func (b *Broker) closesTooMuch(o *order) bool {
	return slices.ContainsFunc(o.Legs, func(leg market.Leg) bool {
		return leg.Closing && b.held(leg.Symbol).Add(change(leg, o.remaining())).Sign() == int(leg.Side.Sign())
	})
}

// fillPrices is each leg's price if the order can fill now. A marketable order
// gets the far side of each quote. A limit fills at its own price once it gives
// up a third of the way from the midpoint to the far side.
func (b *Broker) fillPrices(o *order) ([]market.Price, bool) {
	prices, room := make([]market.Price, len(o.Legs)), make([]market.Price, len(o.Legs))
	var far, width market.Price
	for at, leg := range o.Legs {
		it := instrumentOf(leg.Symbol)
		quote := b.quoteAt(it, b.Time)
		sign := market.Price(leg.Side.Sign())
		if o.Type == market.StopOrder && !o.Triggered {
			if o.Triggered = sign*(quote.Mid()-o.Stop) >= 0; !o.Triggered {
				return nil, false
			}
		}
		// Someone always pays one tick for a worthless contract, so that it can be closed.
		if quote.Bid == 0 {
			quote.Bid = it.stock.Tick(0)
		}
		prices[at], room[at] = quote.Mid()+sign*quote.Width()/2, quote.Width()
		far += sign * prices[at] * market.Price(leg.Ratio)
		width += quote.Width() * market.Price(leg.Ratio)
	}
	if o.Type != market.LimitOrder {
		return prices, true
	}
	short := far - o.Limit
	if 3*short > width {
		return nil, false
	}
	for at, leg := range o.Legs {
		ratio := market.Price(leg.Ratio)
		given := min(max(short+ratio-1, 0)/ratio, room[at])
		prices[at] -= market.Price(leg.Side.Sign()) * given
		short -= given * ratio
	}
	return prices, true
}

// nextPart is all that remains, except that the seed picks some orders to fill in two parts.
func (b *Broker) nextPart(o *order) decimal.Decimal {
	whole := o.Quantity.IntPart()
	if o.Filled.IsPositive() || whole < 2 || b.Tape.Chance(o.Serial) >= float64(b.options.PartialFills) {
		return o.remaining()
	}
	return decimal.NewFromInt(1 + int64(b.Tape.Chance(^o.Serial)*float64(whole-1)))
}

func (b *Broker) fill(o *order, units decimal.Decimal, prices []market.Price) {
	before := o.Filled
	o.Filled, o.NextFill = before.Add(units), b.Time.Add(pauseBetweenParts)
	for at, leg := range o.Legs {
		o.LegPrices[at] = average(o.LegPrices[at], before, prices[at], units)
		quantity := change(leg, units)
		b.book(activity{
			Type: "FILL", LegID: b.legID(o, at), Done: change(leg, o.Filled).Abs(), Left: change(leg, o.remaining()).Abs(),
			Activity: market.Activity{
				Kind: market.ActivityFill, Symbol: leg.Symbol, Quantity: quantity, Price: prices[at],
				Amount: worth(leg.Symbol, quantity, prices[at]).Neg(), OrderID: o.ID,
			},
		})
	}
	switch {
	case o.remaining().IsZero():
		b.announce(b.mark(o, market.StatusFilled), "fill")
	case o.Status == market.StatusPendingCancel:
		b.announce(b.mark(o, o.Status), "partial_fill")
	default:
		b.announce(b.mark(o, market.StatusPartiallyFilled), "partial_fill")
	}
}

package desk

import (
	"time"

	"outcry/internal/market"
	"outcry/internal/trading/strategy"
)

const (
	walkEvery = 1500 * time.Millisecond
	// walkSteps is the orders it takes to go from near the midpoint to the far side.
	walkSteps = 3
	// walkRequests is the calls that takes: to send, read and cancel each.
	walkRequests = 3 * walkSteps
)

// walkPrice is the signed limit of an intent's present step. It is never past the far side.
func walkPrice(i *intent, legs strategy.Legs, net market.Quote) market.Price {
	penny := legs.QuotedInPennies(net)
	far := net.Ask.Floor(min(legs.Tick(net.Ask, true), market.Cent))
	if net.Indicative {
		// An altered quote is on no step, and its true far side is only near it.
		far = net.Ask.Ceil(legs.Tick(net.Ask, false))
	}
	// Waiting for a hundredth of a percent costs more than it can save.
	narrow := net.Width() <= net.Mid().Abs()/2000
	price := far
	if !i.AtMarket && !narrow && i.step < walkSteps-1 {
		price = net.Mid() + (net.Ask-net.Mid())*market.Price(i.step+1)/walkSteps
		price = min(price.Ceil(legs.Tick(price, penny)), far)
	}
	if len(legs) == 1 && price == 0 {
		// With no bid, the least that can be asked is one step.
		return -legs.Tick(0, penny)
	}
	return price
}

// walk withdraws a live order when the next step's price is keener.
func (m *machine) walk(i *intent, live *order, price func() (market.Price, bool)) {
	if i.Fixed || live.State != working || live.Unwanted || live.Type != market.LimitOrder || !m.due(i.stepAt) {
		return
	}
	i.step++
	i.stepAt = m.after(walkEvery)
	if next, known := price(); known && next > live.Limit {
		m.withdraw(live)
	}
}

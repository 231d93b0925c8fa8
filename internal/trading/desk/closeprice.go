package desk

import (
	"time"

	"outcry/internal/market"
	"outcry/internal/trading/strategy"
)

const (
	// quotePatience is how long a close waits for a usable quote before it goes at the market.
	quotePatience = 15 * time.Second
	// widePatience is how long a close takes to give way to a wide quote, such as the day's first.
	widePatience = 2 * time.Minute
	// A spread is bid for at no more than overWidth past the most it can be worth, and
	// after widthPatience a tenth of its width: beyond that, holding it loses less.
	widthPatience = 5 * time.Minute
	overWidth     = 5 * market.Cent
)

// blind reports that no real quote is to be had, so that only a market order can find the far side.
// An old or indicative quote gets its chance first: in a quiet series an old quote is the true one.
func (m *machine) blind(i *intent, p *position) bool {
	legs := m.legsOf(i)
	net, quoted := legs.Net(m.current(legs))
	if !quoted {
		return m.since(max(i.startedAt, p.quotedAt)) > quotePatience
	}
	patience := stuckAfter
	if isWide(p, net) {
		patience = widePatience
	}
	return (net.Indicative || m.stale(p, net)) && net.Ask != 0 && m.since(i.startedAt) > patience
}

// ceiling is the most that closing a spread may cost. One leg has none.
func (m *machine) ceiling(i *intent, legs strategy.Legs) (market.Price, bool) {
	least, most := legs.Range()
	if len(legs) == 1 || most == strategy.NoTarget {
		return 0, false
	}
	if m.since(i.startedAt) > widthPatience && least != strategy.NoStop {
		return most + max(overWidth, (most-least)/10).Floor(market.Cent), true
	}
	return most + overWidth, true
}

// needsMarketOrder is false of a spread, for which a limit at its ceiling does as well.
func (m *machine) needsMarketOrder(i *intent, p *position) bool {
	_, capped := m.ceiling(i, m.legsOf(i))
	return !i.Fixed && !capped && i.gropingAt == 0 && m.blind(i, p)
}

func (m *machine) closePrice(i *intent, p *position) (market.Price, bool) {
	if i.Fixed {
		return i.Limit, true
	}
	legs := m.legsOf(i)
	ceiling, capped := m.ceiling(i, legs)
	if capped && m.blind(i, p) {
		return ceiling, true
	}
	if i.gropingAt != 0 && m.blind(i, p) {
		return m.gropingPrice(i, p, legs), true
	}
	net, quoted := legs.Net(m.current(legs))
	if !quoted {
		return 0, false
	}
	price, waited := walkPrice(i, legs, net), m.since(i.startedAt)
	if isWide(p, net) && i.Leg == "" && waited < widePatience {
		// The far side of a wide quote is junk, so the price gives way slowly from what the position should be worth.
		fair := min(max(-m.expectedValue(p), net.Bid), net.Ask)
		bound := fair + leeway(p) + (net.Ask - fair).Scale(float64(waited)/float64(widePatience))
		if bound = bound.Ceil(legs.Tick(bound, false)); bound != 0 {
			price = min(price, bound)
		}
	}
	if capped {
		price = min(price, ceiling)
	}
	return price, true
}

// gropingPrice is for an option that the broker will not trade at the market, having no quote either.
// It gives way from the last known value, in quarters: a sale down to one step, a purchase up to double.
func (m *machine) gropingPrice(i *intent, p *position, legs strategy.Legs) market.Price {
	const stages = 4
	last := m.valueOf(p)
	price := -last + last.Abs()*market.Price(min(m.since(i.gropingAt)*stages/widePatience, stages))/stages
	if price = price.Ceil(legs.Tick(price, false)); price == 0 {
		return legs.Tick(0, false) * market.Price(legs[0].Side.Sign())
	}
	return price
}

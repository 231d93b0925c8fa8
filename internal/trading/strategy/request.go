package strategy

import (
	"github.com/shopspring/decimal"

	"outcry/internal/market"
)

// Shape is the kind of thing asked for.
type Shape string

// The shapes. A Single that is sold is a covered call or a cash-secured put.
const (
	Stock      Shape = "shares"
	Single     Shape = "option"
	Vertical   Shape = "vertical"
	Straddle   Shape = "straddle"
	Strangle   Shape = "strangle"
	IronCondor Shape = "iron condor"
)

// Request is an order as the user put it. The rules fill in what is left zero.
type Request struct {
	Shape Shape `json:"shape"`
	// Side, for a spread, is Buy for a debit and Sell for a credit.
	Side   market.Side `json:"side"`
	Symbol string      `json:"symbol"`

	// Quantity counts shares, contracts or spreads. Dollars is the most to commit instead.
	Quantity decimal.Decimal `json:"quantity,omitzero"`
	Dollars  decimal.Decimal `json:"dollars,omitzero"`

	Right market.Right `json:"right,omitempty"`
	// Strikes may come in any order. One alone for a vertical is the leg on Side;
	// two for an iron condor are its inner strikes.
	Strikes    []market.Price `json:"strikes,omitempty"`
	Delta      float64        `json:"delta,omitempty"`
	AtTheMoney bool           `json:"at_the_money,omitempty"`
	Width      market.Price   `json:"width,omitempty"`

	// ExpiryFrom and ExpiryTo bound the expiry, and are equal for an exact date.
	ExpiryFrom market.Date `json:"expiry_from,omitempty"`
	ExpiryTo   market.Date `json:"expiry_to,omitempty"`
	// ExpiryNear asks for the listed expiry closest to a day.
	ExpiryNear market.Date `json:"expiry_near,omitempty"`

	// Limit is as spoken, without a sign.
	Limit             market.Price `json:"limit,omitempty"`
	AtMarket          bool         `json:"at_market,omitempty"`
	GoodTillCancelled bool         `json:"good_till_cancelled,omitempty"`

	NoStop bool  `json:"no_stop,omitempty"`
	Stop   Level `json:"stop,omitzero"`
	Target Level `json:"target,omitzero"`
}

// Level is a stop or target as spoken: a price without a sign, or a distance from the entry price.
type Level struct {
	Price    market.Price    `json:"price,omitempty"`
	Distance market.Fraction `json:"distance,omitempty"`
}

// Below resolves a stop against a signed entry price; it is nil if none was spoken.
func (l Level) Below(entry market.Price) *market.Price { return l.resolve(entry, -1) }

// Above resolves a target likewise.
func (l Level) Above(entry market.Price) *market.Price { return l.resolve(entry, 1) }

func (l Level) resolve(entry market.Price, direction float64) *market.Price {
	switch {
	case l.Price != 0 && entry < 0:
		return new(-l.Price)
	case l.Price != 0:
		return new(l.Price)
	case l.Distance != 0:
		return new(entry + entry.Abs().Scale(direction*float64(l.Distance)))
	}
	return nil
}

// Structure is the set of rules that the request answers to.
func (r Request) Structure() market.Structure {
	switch {
	case r.Shape == Stock:
		return market.Shares
	case r.Shape != Single:
		return market.Spread
	case r.Side == market.Buy:
		return market.LongOption
	case r.Right == market.Call:
		return market.CoveredCall
	}
	return market.CashSecuredPut
}

// expiryReach is how far from the wanted day a listed expiry is looked for.
// It spans the gap between two monthly expiries.
const expiryReach = 20

// Expiries is the span of the chain needed to fill the request in, with room
// to name the nearest expiry when the one asked for is not listed.
func (r Request) Expiries(choice Choice, today market.Date) (from, to market.Date) {
	wanted := r.wantedExpiry(choice, today)
	from, to = wanted, wanted
	if r.ExpiryTo != 0 {
		from, to = r.ExpiryFrom, r.ExpiryTo
	}
	reach := max(expiryReach, int(wanted-today)/3)
	return max(today, from.AddDays(-reach)), max(today, to).AddDays(reach)
}

func (r Request) wantedExpiry(choice Choice, today market.Date) market.Date {
	wanted := today.AddDays(choice.DaysOut)
	if r.ExpiryNear != 0 {
		wanted = r.ExpiryNear
	}
	if r.ExpiryTo != 0 {
		wanted = min(max(wanted, r.ExpiryFrom), r.ExpiryTo)
	}
	return wanted
}

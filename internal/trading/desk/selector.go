package desk

import (
	"slices"
	"strings"

	"outcry/internal/market"
	"outcry/internal/trading/strategy"
)

// Selector names positions or working orders by whatever the user said of them.
type Selector struct {
	// ID names one position or working order exactly.
	ID     string
	Symbol string
	// Shape Single also finds a spread when no single option matches.
	Shape strategy.Shape
	// Options rules shares out.
	Options bool
	Right   market.Right
	// Strikes must all be among the legs.
	Strikes              []market.Price
	ExpiryFrom, ExpiryTo market.Date
	// Side is that on which a position was opened (Buy for a debit), or that of a working order.
	Side market.Side
	// All takes every match, where otherwise several would be Ambiguous.
	All bool
}

// Ambiguous is the error of a selector that fits several things.
type Ambiguous struct{ Choices []Choice }

// Choice is one of them, with a selector that names it alone.
type Choice struct {
	Text     string
	Legs     strategy.Legs
	Selector Selector
}

func (a *Ambiguous) Error() string {
	texts := make([]string, len(a.Choices))
	for at, choice := range a.Choices {
		texts[at] = choice.Text
	}
	return "Which do you mean: " + strings.Join(texts, ", or ") + "?"
}

// sideOf is Buy for legs that are paid for.
func sideOf(legs strategy.Legs) market.Side {
	if len(legs) == 1 {
		return legs[0].Side
	}
	if _, most := legs.Range(); most > 0 {
		return market.Buy
	}
	return market.Sell
}

func (s Selector) fits(legs strategy.Legs) bool {
	contracts := legs.Contracts()
	for _, strike := range s.Strikes {
		if !slices.ContainsFunc(contracts, func(c market.Contract) bool { return c.Strike == strike && (s.Right == "" || c.Right == s.Right) }) {
			return false
		}
	}
	expiry := legs.Expiry()
	return (s.Symbol == "" || s.Symbol == legs.Underlying()) &&
		(s.Shape == "" || s.Shape == legs.Shape()) &&
		(!s.Options || len(contracts) > 0) &&
		(s.Right == "" || slices.ContainsFunc(contracts, func(c market.Contract) bool { return c.Right == s.Right })) &&
		(s.ExpiryTo == 0 || expiry >= s.ExpiryFrom && expiry <= s.ExpiryTo) &&
		(s.Side == "" || s.Side == sideOf(legs))
}

func exactly(legs strategy.Legs) Selector {
	selector := Selector{Symbol: legs.Underlying(), Shape: legs.Shape(), Side: sideOf(legs), ExpiryFrom: legs.Expiry(), ExpiryTo: legs.Expiry()}
	for _, contract := range legs.Contracts() {
		selector.Strikes = append(selector.Strikes, contract.Strike)
		if selector.Shape == strategy.Single || selector.Shape == strategy.Vertical {
			selector.Right = contract.Right
		}
	}
	return selector
}

// lot is the positions in the same legs, which the user thinks of as one, the managed ones first.
type lot []*position

func (s *state) lotsFitting(selector Selector) (lots []lot) {
	for _, managed := range []bool{true, false} {
		for _, p := range s.Positions {
			if !p.held() || p.Managed != managed || selector.ID != "" && p.ID != selector.ID || !selector.fits(p.Legs) {
				continue
			}
			if at := slices.IndexFunc(lots, func(l lot) bool { return legsKey(l[0].Legs) == legsKey(p.Legs) }); at >= 0 {
				lots[at] = append(lots[at], p)
			} else {
				lots = append(lots, lot{p})
			}
		}
	}
	return lots
}

// pick finds the positions that the user means, and never guesses among several.
func (s *state) pick(selector Selector) ([]lot, error) {
	lots := s.lotsFitting(selector)
	if len(lots) == 0 && (selector.Shape == strategy.Single || selector.Shape == strategy.Vertical) {
		wider := selector
		wider.Shape, wider.Options = "", true
		if len(selector.Strikes) == 1 {
			wider.Side = ""
		}
		lots = filter(s.lotsFitting(wider), func(l lot) bool { return len(l[0].Legs) > 1 })
	}
	switch {
	case len(lots) == 0 && !s.sync.caughtUp:
		return nil, objection("I have not been able to read your positions from the broker yet.")
	case len(lots) == 0:
		return nil, s.nothingHeld(selector.Symbol)
	case len(lots) > 1 && !selector.All:
		ambiguous := &Ambiguous{}
		for _, l := range lots {
			ambiguous.Choices = append(ambiguous.Choices, Choice{l[0].Legs.Describe(l.units(heldUnits)), l[0].Legs, exactly(l[0].Legs)})
		}
		return nil, ambiguous
	}
	return lots, nil
}

func (s *state) nothingHeld(symbol string) error {
	others := s.lotsFitting(Selector{Symbol: symbol})
	switch {
	case symbol == "":
		return objection("You hold no such position.")
	case len(others) == 0:
		return objection("You have no position in %s.", symbol)
	}
	return objection("You hold no such position in %s. You do hold %s.", symbol, others[0][0].Legs.Describe(others[0].units(heldUnits)))
}

package eval

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"outcry/internal/advisor/committee"
	"outcry/internal/market"
)

// Error is the verdict of a run in which the journal holds no answer.
const Error = "ERROR"

const usualTolerance market.Fraction = 0.02

// Outcome is what came of a run, or what should. An expectation may leave out
// any field but Order: without one, no order may reach the broker.
type Outcome struct {
	Verdict   string           `json:"verdict,omitempty" yaml:"verdict,omitempty"`
	Direction committee.Stance `json:"direction,omitempty" yaml:"direction,omitempty"`
	Premium   committee.Stance `json:"premium,omitempty" yaml:"premium,omitempty"`
	Structure string           `json:"structure,omitempty" yaml:"structure,omitempty"`
	Vetoed    bool             `json:"vetoed,omitempty" yaml:"vetoed,omitempty"`
	Rung      int              `json:"rung,omitempty" yaml:"rung,omitempty"`
	// Tool is the assistant's first choice, or "none" if it answered at once.
	Tool  string `json:"tool,omitempty" yaml:"tool,omitempty"`
	Order *Order `json:"order,omitempty" yaml:"order,omitempty"`
	// Tolerance is how far prices may differ.
	Tolerance market.Fraction `json:"tolerance,omitempty" yaml:"tolerance,omitempty"`
}

// Order is what the broker received once the run had confirmed whatever was staged.
type Order struct {
	Side market.Side `json:"side,omitempty" yaml:"side,omitempty"`
	// Symbol is the stock, for options too.
	Symbol   string `json:"symbol,omitempty" yaml:"symbol,omitempty"`
	Quantity int64  `json:"quantity,omitempty" yaml:"quantity,omitempty"`
	// Price is that of one unit, without a sign.
	Price market.Price `json:"price,omitempty" yaml:"price,omitempty"`
}

func fits[T comparable](wanted, got T) bool {
	var unstated T
	return wanted == unstated || wanted == got
}

// admits is whether an outcome has everything that this one states.
func (o Outcome) admits(got Outcome) bool {
	return fits(o.Verdict, got.Verdict) && (got.Verdict != Error || o.Verdict == Error) &&
		fits(o.Direction, got.Direction) && fits(o.Premium, got.Premium) && fits(o.Structure, got.Structure) &&
		o.Vetoed == got.Vetoed && fits(o.Rung, got.Rung) && fits(o.Tool, got.Tool) &&
		o.Order.admits(got.Order, cmp.Or(o.Tolerance, usualTolerance))
}

func (o *Order) admits(got *Order, tolerance market.Fraction) bool {
	if o == nil || got == nil {
		return o == got
	}
	return fits(o.Side, got.Side) && fits(o.Symbol, got.Symbol) && fits(o.Quantity, got.Quantity) &&
		(o.Price == 0 || (o.Price-got.Price).Abs() <= max(o.Price.Scale(float64(tolerance)), 5*market.Cent))
}

// agrees is whether two runs gave the user the same answer.
func (o Outcome) agrees(other Outcome, tolerance market.Fraction) bool {
	return o.Verdict == other.Verdict && o.Structure == other.Structure && o.Rung == other.Rung && o.Tool == other.Tool &&
		o.Order.admits(other.Order, cmp.Or(tolerance, usualTolerance))
}

// String lists what is stated.
func (o Outcome) String() string {
	parts := []string{o.Verdict, string(o.Direction), string(o.Premium), o.Structure}
	if o.Vetoed {
		parts = append(parts, "vetoed")
	}
	if o.Rung != 0 {
		parts = append(parts, fmt.Sprint("rung ", o.Rung))
	}
	if o.Tool != "" {
		parts = append(parts, "tool "+o.Tool)
	}
	return strings.Join(slices.DeleteFunc(append(parts, o.Order.String()), func(part string) bool { return part == "" }), ", ")
}

func (o *Order) String() string {
	if o == nil {
		return "no order"
	}
	text := "order " + string(o.Side)
	if o.Quantity != 0 {
		text += fmt.Sprint(" ", o.Quantity)
	}
	text = strings.TrimSpace(text) + " " + o.Symbol
	if o.Price != 0 {
		text += " at " + o.Price.Dollars()
	}
	return text
}

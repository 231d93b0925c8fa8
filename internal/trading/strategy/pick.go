package strategy

import (
	"cmp"
	"slices"

	"outcry/internal/market"
)

type pick struct {
	market.Option
	side market.Side
}

// chosen is the options of one unit.
type chosen []pick

func (c chosen) complete(request Request, rules StructureRules, situation Situation) (Proposal, error) {
	legs, quotes := make(Legs, len(c)), make(map[string]market.Quote, len(c))
	for i, option := range c {
		legs[i] = market.Leg{Symbol: option.Symbol(), Side: option.side, Ratio: 1}
		quotes[legs[i].Symbol] = option.Quote
	}
	if len(quotes) < len(legs) {
		return Proposal{}, unfillable("no_strike", "Those legs fall on the same strike.")
	}
	return complete(request, rules, situation, legs, quotes, c[0].PennyProgram)
}

// strikeCounts is how many strikes each shape may be given.
var strikeCounts = map[Shape][]int{
	Single: {0, 1}, Vertical: {0, 1, 2}, Straddle: {0, 1}, Strangle: {0, 2}, IronCondor: {0, 2, 4},
}

// pick chooses the strikes.
func (s series) pick(request Request, choice Choice) (chosen, error) {
	if !slices.Contains(strikeCounts[request.Shape], len(request.Strikes)) {
		return nil, unfillable("bad_request", "That %s cannot be made from %d strikes.", request.Shape, len(request.Strikes))
	}
	oneRight := request.Shape == Single || request.Shape == Vertical
	if oneRight && len(s.of(request.Right)) == 0 || !oneRight && (len(s.calls) == 0 || len(s.puts) == 0) {
		return nil, unfillable("no_strike", "%s lists no such options for %s.", request.Symbol, s.expiry.Format("January 2"))
	}
	request.Strikes = slices.Sorted(slices.Values(request.Strikes))
	if err := s.requireListed(request); err != nil {
		return nil, err
	}
	side, strikes := request.Side, request.Strikes
	switch request.Shape {
	case Single:
		return chosen{{s.anchor(request, request.Right, strikes, choice.Delta), side}}, nil
	case Vertical:
		if side == market.Sell {
			choice.Delta = choice.OuterDelta
		}
		return s.vertical(request, request.Right, side, strikes, choice)
	case Straddle:
		request.AtTheMoney = true
		call := s.anchor(request, market.Call, strikes, 0)
		return chosen{{byStrike(s.puts, call.Strike), side}, {call, side}}, nil
	case Strangle:
		half := len(strikes) / 2
		return chosen{
			{s.anchor(request, market.Put, strikes[:half], choice.OuterDelta), side},
			{s.anchor(request, market.Call, strikes[half:], choice.OuterDelta), side},
		}, nil
	default:
		return s.condor(request, choice)
	}
}

// requireListed never moves a spoken strike by itself, and only offers the nearest.
func (s series) requireListed(request Request) error {
	listed := slices.Clone(request.Strikes)
	var cause *Unfillable
	for i, strike := range request.Strikes {
		right := request.Right
		if request.Shape != Single && request.Shape != Vertical {
			right = market.Call
			if i < len(listed)/2 {
				right = market.Put
			}
		}
		if listed[i] = byStrike(s.of(right), strike).Strike; listed[i] != strike && cause == nil {
			cause = unfillable("no_strike", "%s lists no %s strike for %s; the nearest is %s.",
				request.Symbol, strike, s.expiry.Format("January 2"), listed[i])
		}
	}
	if cause == nil {
		return nil
	}
	request.Strikes = listed
	cause.Nearest = &request
	return cause
}

// anchor is the option at the one strike given, at the money, or by delta.
func (s series) anchor(request Request, right market.Right, strikes []market.Price, delta float64) market.Option {
	switch {
	case len(strikes) > 0:
		return byStrike(s.of(right), strikes[0])
	case request.AtTheMoney:
		return byStrike(s.of(right), s.spot)
	}
	return s.byDelta(right, cmp.Or(request.Delta, delta))
}

// vertical trades the dearer leg on the given side and the one further out against it.
func (s series) vertical(request Request, right market.Right, side market.Side, strikes []market.Price, choice Choice) (chosen, error) {
	if right == market.Put && len(strikes) == 2 {
		strikes = []market.Price{strikes[1], strikes[0]}
	}
	inner := s.anchor(request, right, strikes, choice.Delta)
	if len(strikes) == 2 {
		return chosen{{inner, side}, {byStrike(s.of(right), strikes[1]), side.Opposite()}}, nil
	}
	further := s.beyond(inner)
	if len(further) == 0 {
		return nil, unfillable("no_strike", "There is no strike beyond the %s.", inner)
	}
	width := cmp.Or(request.Width, s.spot.Scale(float64(choice.Width)))
	if right == market.Put {
		width = -width
	}
	return chosen{{inner, side}, {byStrike(further, inner.Strike+width), side.Opposite()}}, nil
}

func (s series) condor(request Request, choice Choice) (chosen, error) {
	half := len(request.Strikes) / 2
	choice.Delta = choice.OuterDelta
	puts, err := s.vertical(request, market.Put, request.Side, request.Strikes[:half], choice)
	if err != nil {
		return nil, err
	}
	if request.Width == 0 {
		request.Width = puts[0].Strike - puts[1].Strike
	}
	calls, err := s.vertical(request, market.Call, request.Side, request.Strikes[half:], choice)
	return append(puts, calls...), err
}

package dive

import (
	"cmp"
	"fmt"

	"outcry/internal/advisor/committee"
	"outcry/internal/market"
	"outcry/internal/trading/desk"
	"outcry/internal/trading/strategy"
)

// structures is all that a dive can propose. Each has a bounded loss, and the
// strategy note chooses its strikes, expiry and size.
var structures = []struct {
	name             string
	direction, wants committee.Stance
	shape            strategy.Shape
	side             market.Side
	right            market.Right
}{
	{"a long call", committee.Bullish, committee.Cheap, strategy.Single, market.Buy, market.Call},
	{"a bull put spread", committee.Bullish, committee.Rich, strategy.Vertical, market.Sell, market.Put},
	{"a bull call spread", committee.Bullish, committee.Fair, strategy.Vertical, market.Buy, market.Call},
	{"shares", committee.Bullish, committee.Fair, strategy.Stock, market.Buy, ""},
	{"a long put", committee.Bearish, committee.Cheap, strategy.Single, market.Buy, market.Put},
	{"a bear call spread", committee.Bearish, committee.Rich, strategy.Vertical, market.Sell, market.Call},
	{"a bear put spread", committee.Bearish, committee.Fair, strategy.Vertical, market.Buy, market.Put},
	{"an iron condor", committee.Neutral, committee.Rich, strategy.IronCondor, market.Sell, ""},
	{"a long straddle", committee.Neutral, committee.Cheap, strategy.Straddle, market.Buy, ""},
}

func menu() []committee.Candidate {
	candidates := make([]committee.Candidate, len(structures))
	for i, structure := range structures {
		candidates[i] = committee.Candidate{Name: structure.name, Direction: structure.direction, Wants: structure.wants}
	}
	return candidates
}

func requestFor(symbol, name string) strategy.Request {
	request := strategy.Request{Symbol: symbol}
	for _, structure := range structures {
		if structure.name == name {
			request.Shape, request.Side, request.Right = structure.shape, structure.side, structure.right
		}
	}
	return request
}

// Opening is the desk's action for a dive's request, which never closes what the user holds.
func Opening(request strategy.Request) desk.Trade { return desk.Trade{Request: request, ToOpen: true} }

func (a *Advisor) price(symbol string, candidate committee.Candidate) committee.Candidate {
	ticket, err := a.Desk.Preview(desk.Order{Action: Opening(requestFor(symbol, candidate.Name)), Origin: desk.Dive})
	switch {
	case err != nil:
		candidate.Refusal = err.Error()
	case ticket.Refusal != nil:
		candidate.Refusal = cmp.Or(ticket.Refusal.Checks.Reasons(2), ticket.Refusal.Error())
	}
	candidate.Terms = "not priced"
	if ticket.Proposal != nil {
		candidate.Terms = terms(*ticket.Proposal, a.Desk.Snapshot().Rules)
	}
	return candidate
}

func terms(proposal strategy.Proposal, rules *strategy.Rules) string {
	legs := proposal.Legs
	total := func(price market.Price) string { return market.Dollars(legs.Worth(price, proposal.Quantity)) }
	text := legs.Describe(proposal.Quantity)
	if proposal.Limit < 0 {
		text += " for a credit of " + total(-proposal.Limit)
	} else {
		text += " for " + total(proposal.Limit)
	}
	stake := proposal.Stake(rules.For(legs.Underlying(), proposal.Structure).ExitRules)
	text += fmt.Sprintf(", risking %s", total(cmp.Or(stake.AtRisk, stake.Exposure)))
	if _, most := legs.Range(); most != strategy.NoTarget {
		text += " to make at most " + total(most-proposal.Limit)
	}
	return text
}

package web

import (
	"slices"

	"outcry/internal/market"
	"outcry/internal/trading/desk"
	"outcry/internal/trading/strategy"
	"outcry/internal/web/plot"
)

// ticket is the staged order as it is shown.
type ticket struct {
	*desk.Ticket
	Headline string
	// Figures and Payoff are those of an entry.
	Figures []labelled
	Payoff  *plot.Payoff
}

type labelled struct{ Label, Value string }

var headlines = map[desk.Kind]string{
	desk.KindClose: "Close a position", desk.KindRoll: "Roll a position", desk.KindReprice: "Change a limit",
	desk.KindCloseEverything: "Close everything", desk.KindStop: "Move an exit", desk.KindAutopilot: "Turn autopilot on",
	desk.KindRules: "Apply the edited rules",
}

func ticketOf(snapshot *desk.Snapshot) *ticket {
	staged := snapshot.Staged
	if staged == nil {
		return nil
	}
	shown := &ticket{Ticket: staged, Headline: headlines[staged.Kind]}
	proposal := staged.Proposal
	if proposal == nil || staged.Kind != desk.KindEntry {
		return shown
	}
	side, cost := "Buy ", "Most you pay"
	if proposal.Limit < 0 {
		side, cost = "Sell ", "Least you get"
	}
	shown.Headline = side + proposal.Legs.Describe(proposal.Quantity)
	stop, target := proposal.Levels(snapshot.Rules.For(proposal.Legs.Underlying(), proposal.Structure).ExitRules)
	shown.Figures = []labelled{
		{"Limit", price(proposal.Limit)}, {cost, money(proposal.Legs.Worth(proposal.Limit.Abs(), proposal.Quantity))},
		{"Stop", exitLevel(stop)}, {"Target", exitLevel(target)},
	}
	shown.Payoff = payoffOf(*proposal, staged.Spot)
	return shown
}

func exitLevel(level market.Price) string {
	if level == strategy.NoStop || level == strategy.NoTarget {
		return "none"
	}
	return price(level)
}

// payoffOf shows a covered call with its shares, without which it would look like a naked one.
func payoffOf(proposal strategy.Proposal, spot market.Price) *plot.Payoff {
	legs, cost, title := proposal.Legs, proposal.Limit, "Profit at expiry"
	switch proposal.Structure {
	case market.CoveredCall:
		legs, cost = append(slices.Clone(legs), market.Leg{Symbol: legs.Underlying(), Side: market.Buy, Ratio: 1}), cost+spot
		title += ", with the shares from today's price"
	case market.Shares:
		title = "Profit by share price"
	}
	var strikes []float64
	for _, contract := range proposal.Legs.Contracts() {
		strikes = append(strikes, contract.Strike.Float())
	}
	profit := func(value market.Price) float64 {
		return proposal.Legs.Worth(value-cost, proposal.Quantity).InexactFloat64()
	}
	payoff := plot.NewPayoff(func(at float64) float64 { return profit(legs.Payoff(market.PriceFromFloat(at))) }, spot.Float(), strikes)
	payoff.Title, payoff.MaxLoss, payoff.MaxGain = title, "unlimited", "unlimited"
	least, most := legs.Range()
	if least != strategy.NoStop {
		payoff.MaxLoss = dollars(proposal.Legs.Worth(max(cost-least, 0), proposal.Quantity))
	}
	if most != strategy.NoTarget {
		payoff.MaxGain = dollars(proposal.Legs.Worth(most-cost, proposal.Quantity))
	}
	return &payoff
}

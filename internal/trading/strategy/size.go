package strategy

import (
	"github.com/shopspring/decimal"

	"outcry/internal/market"
)

// Stake is what one unit of a position ties up and can lose, per share.
type Stake struct {
	// Exposure is shares at their price, a short put at its strike, and other
	// options at the most they can lose. A covered call adds none to its shares'.
	Exposure market.Price
	// AtRisk is the loss at the stop for shares, and the most that long options
	// and spreads can lose. It is zero for what answers to exposure limits alone.
	AtRisk market.Price
	// Unbounded marks a short whose loss has no limit.
	Unbounded bool
}

// StakeOf measures one unit at a signed price, with its stop at a level or at NoStop.
func StakeOf(structure market.Structure, legs Legs, price, stop market.Price) Stake {
	if structure == market.Shares {
		stake := Stake{Exposure: price.Abs(), Unbounded: legs[0].Side == market.Sell}
		if stop != NoStop {
			stake.AtRisk = max(price-stop, 0)
		}
		return stake
	}
	least, _ := legs.Range()
	switch {
	case structure == market.CoveredCall:
		return Stake{}
	case least == NoStop:
		return Stake{Unbounded: true}
	case structure == market.CashSecuredPut:
		return Stake{Exposure: -least}
	}
	loss := max(price-least, 0)
	return Stake{Exposure: loss, AtRisk: loss}
}

// Levels is the stop and target that the proposal would start with, filled at its limit.
func (p Proposal) Levels(rules ExitRules) (stop, target market.Price) {
	rules.MaxDaysHeld = 0
	plan := rules.Plan(Opening{Price: p.Limit, Overrides: p.Exits}, nil)
	stop, _ = plan.StopLevel(ExitState{Peak: p.Limit})
	return stop, plan.Target
}

// Stake measures one unit of the proposal, filled at its limit.
func (p Proposal) Stake(rules ExitRules) Stake {
	stop, _ := p.Levels(rules)
	return StakeOf(p.Structure, p.Legs, p.Limit, stop)
}

// Budget is the dollars to commit to a position whose size was left open: the
// rules' share of equity, or less where that would put too much at risk.
func (r *StructureRules) Budget(equity market.Price, stake Stake) market.Price {
	budget := equity.Scale(float64(r.Size))
	if stake.AtRisk > 0 {
		share := float64(r.RiskPerTrade) * float64(stake.Exposure) / float64(stake.AtRisk)
		budget = min(budget, equity.Scale(min(share, 1)))
	}
	return budget
}

// sized sets the quantity from the dollars asked for, or else from the rules. It rounds down.
func sized(proposal Proposal, request Request, rules StructureRules, situation Situation) (Proposal, error) {
	if proposal.Structure == market.CoveredCall {
		if !request.Dollars.IsZero() {
			return proposal, unfillable("bad_request", "Give covered calls as a number of contracts.")
		}
		proposal.Quantity = wholeUnits(rules.Size.Of(situation.FreeShares), decimal.NewFromInt(market.SharesPerContract))
		if proposal.Quantity.IsZero() {
			return proposal, unfillable("zero_size", "A covered call needs 100 free shares of %s, and you have %s.", request.Symbol, situation.FreeShares)
		}
		return proposal, nil
	}
	stake := proposal.Stake(rules.ExitRules)
	one := decimal.NewFromInt(1)
	if stake.Unbounded || stake.Exposure <= 0 {
		// No size is right for this, and the gate will say why.
		proposal.Quantity = one
		return proposal, nil
	}
	each, budget := proposal.Legs.Worth(stake.Exposure, one), request.Dollars
	if budget.IsZero() {
		budget = rules.Budget(market.PriceFromDecimal(situation.Equity), stake).Decimal()
	}
	proposal.Quantity = decimal.Min(wholeUnits(budget, each), mostUnits)
	if proposal.Quantity.IsZero() {
		cause := unfillable("zero_size", "%s takes %s, and the budget is %s.", proposal.Legs.Describe(one), market.Dollars(each), market.Dollars(budget))
		request.Quantity, request.Dollars = one, decimal.Zero
		cause.Nearest = &request
		return proposal, cause
	}
	return proposal, nil
}

func wholeUnits(budget, each decimal.Decimal) decimal.Decimal {
	units, _ := decimal.Max(budget, decimal.Zero).QuoRem(each, 0)
	return units
}

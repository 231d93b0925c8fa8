package desk

import (
	"cmp"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"outcry/internal/market"
	"outcry/internal/trading/risk"
	"outcry/internal/trading/strategy"
)

// review is every check that an entry must pass: the desk's own, the gate's and the breakers'.
func (s *state) review(e *entry, portfolio *risk.Portfolio) risk.Checks {
	if unready := s.unready(); len(unready) > 0 {
		return unready
	}
	underlying := e.Legs.Underlying()
	facts := risk.Facts{
		Now: s.marketNow(), Open: s.marketOpen(), Calendar: s.calendar, Live: s.kind == market.Live,
		Quotes: s.current(e.Legs, e.quotes), Listings: e.listings, Earnings: e.earnings,
	}
	rules := s.rules.For(underlying, e.Structure)
	stop, _ := e.Levels(rules.ExitRules)
	holding := entryHolding(e.Structure, e.Legs, e.Quantity, e.Limit, stop)
	holding.Core = e.Structure == market.Shares && stop == strategy.NoStop && s.limits.IsCore(underlying)
	return slices.Concat(risk.Gate(e.Proposal, s.rules, facts, portfolio), s.conflicts(e), risk.Breakers(holding, s.limits, portfolio))
}

// unready is the reasons for which no entry at all can be judged or allowed.
func (s *state) unready() (checks risk.Checks) {
	deny := func(holds bool, code, observed, wanted, reason string) {
		if holds {
			checks = append(checks, risk.Deny(code, observed, wanted, reason))
		}
	}
	deny(s.halt != "", "halted", "halted", "running", "Trading is halted: "+s.halt+".")
	deny(s.rulesFault != "", "rules", "not in force", "in force", s.rulesFault)
	deny(s.sweep != nil, "closing_everything", "closing", "idle", "I am still closing everything.")
	unread := !s.sync.reconciled || s.since(s.sync.readAt) > accountLife || s.Day.Rebase || s.Day.Recount
	deny(unread, "unreconciled", cmp.Or(s.sync.fault, "not read"), "reconciled", "I have not been able to check the account with the broker.")
	if p := find(s.Positions, s.unpriced); p != nil {
		deny(true, "unpriced_position", p.describe(), "all priced", "I have no price for "+p.describe()+", so entries are off.")
	}
	return checks
}

// conflicts finds what the broker would net against the entry or refuse as a wash trade.
func (s *state) conflicts(e *entry) (checks risk.Checks) {
	opposes := func(legs strategy.Legs) bool { return opposed(e.Legs, legs) }
	// Two limits may rest on both sides of the market if the buy is the lower.
	apart := func(legs strategy.Legs, fixed bool, limit market.Price) bool {
		return fixed && len(legs) == 1 && len(e.Legs) == 1 && limit+e.Limit < 0
	}
	deny := func(what, reason string) {
		checks = append(checks, risk.Deny("conflict", what, "nothing on the other side", strings.Replace(reason, "%s", what, 1)))
	}
	for _, p := range s.Positions {
		if p.held() && opposes(p.Legs) {
			deny(p.describe(), "It would partly close what you hold, %s.")
		}
	}
	for _, i := range s.Intents {
		if legs := s.legsOf(i); opposes(legs) && (!i.Closes || !apart(legs, i.Fixed, i.Limit)) {
			deny(actionText(legs, i.Remaining), "An order to %s is working on the other side; cancel it first.")
		}
	}
	for _, o := range s.foreign {
		if opposes(o.Legs) && !apart(o.Legs, o.Type == market.LimitOrder, o.Limit) {
			deny(actionText(o.Legs, o.Quantity), "Your own order to %s is working on the other side; cancel it first.")
		}
	}
	return checks
}

// portfolio counts every position and every working entry, ours or not.
func (s *state) portfolio() *risk.Portfolio {
	portfolio := &risk.Portfolio{
		Account: s.account, FreeShares: map[string]decimal.Decimal{}, DayLoss: s.dayLoss(), DayStart: s.Day.Start,
		OrdersThisMinute: len(s.recentEntries()), OrdersToday: s.entriesToday(),
	}
	portfolio.Account.Cash = s.account.Cash.Sub(s.spent.Sub(s.spentAtSync))
	for _, p := range filter(s.Positions, (*position).held) {
		portfolio.Holdings = append(portfolio.Holdings, s.holdingOf(p))
		if p.isShares() {
			portfolio.FreeShares[p.Underlying] = s.uncommittedShares(p.Underlying, s.keptUnits)
		}
	}
	for _, i := range filter(s.Intents, func(i *intent) bool { return !i.Closes }) {
		p := s.position(i.Position)
		stop, _ := strategy.Proposal{Limit: i.Limit, Exits: p.Exits}.Levels(s.rulesOf(p).ExitRules)
		holding := entryHolding(p.Structure, p.Legs, i.Remaining, i.Limit, stop)
		holding.Core = s.isCore(p) && stop == strategy.NoStop
		portfolio.Holdings = append(portfolio.Holdings, holding)
	}
	for _, o := range s.foreign {
		leg := o.Legs[0]
		if !leg.Closing && s.holding(leg.Symbol).Sign()*int(leg.Side.Sign()) >= 0 {
			price := cmp.Or(o.Limit, o.Stop, s.quotes[leg.Symbol].Ask)
			portfolio.Holdings = append(portfolio.Holdings, entryHolding(structureOf(o.Legs), o.Legs, o.Quantity.Sub(o.Filled), price, strategy.NoStop))
		}
	}
	return portfolio
}

// keptUnits leaves out shares that are being sold, and keeps shorts until they are really gone.
func (s *state) keptUnits(p *position) decimal.Decimal {
	if p.Legs[0].Side == market.Buy {
		return s.unclaimed(p, false)
	}
	return p.Quantity
}

func legsKey(legs strategy.Legs) string {
	symbols := make([]string, len(legs))
	for at, leg := range legs {
		symbols[at] = string(leg.Side) + leg.Symbol
	}
	slices.Sort(symbols)
	return strings.Join(symbols, " ")
}

func entryHolding(structure market.Structure, legs strategy.Legs, units decimal.Decimal, price, stop market.Price) risk.Holding {
	stake := strategy.StakeOf(structure, legs, price, stop)
	exposure := legs.Worth(stake.Exposure, units)
	return risk.Holding{Underlying: legs.Underlying(), Name: legsKey(legs), Exposure: exposure, AtRisk: legs.Worth(stake.AtRisk, units), Reserved: exposure}
}

func (s *state) holdingOf(p *position) risk.Holding {
	holding := entryHolding(structureOf(p.Legs), p.Legs, p.Quantity, p.Entry, strategy.NoStop)
	holding.Core, holding.Reserved = s.isCore(p), decimal.Zero
	if p.isShares() {
		value := s.valueOf(p)
		holding.Exposure, holding.Reserved = p.Legs.Worth(value.Abs(), p.Quantity), p.Legs.Worth(max(-value, 0), p.Quantity)
		holding.AtRisk = p.Legs.Worth(strategy.StakeOf(market.Shares, p.Legs, p.Basis, s.stopOf(p)).AtRisk, p.Quantity)
	} else if least, _ := p.Legs.Range(); least < 0 && least != strategy.NoStop {
		holding.Reserved = p.Legs.Worth(-least, p.Quantity)
	}
	return holding
}

// valueOf is the best signed value to show or measure by, trusted or not.
func (s *state) valueOf(p *position) (value market.Price) {
	if p.priced {
		return p.mark
	}
	for _, leg := range p.Legs {
		held := heldIn(s.brokerHeld, leg.Symbol)
		if held.Quantity.IsZero() {
			return p.Anchor.Value
		}
		value += held.Price * market.Price(leg.Side.Sign()*leg.Ratio)
	}
	return value
}

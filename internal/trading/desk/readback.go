package desk

import (
	"fmt"
	"strings"
	"time"

	"outcry/internal/market"
	"outcry/internal/market/symbols"
	"outcry/internal/trading/strategy"
	"outcry/internal/wording"
)

// entryText gives side, quantity, contract, worst price and what is at stake, then any warning.
func (s *shop) entryText(e *entry) string {
	rules := s.rules.For(e.Legs.Underlying(), e.Structure)
	stake, total := e.Stake(rules.ExitRules), market.Dollars(e.Legs.Worth(e.Limit.Abs(), e.Quantity).Ceil())
	var atStake string
	switch stop, _ := e.Levels(rules.ExitRules); {
	case e.Structure == market.Shares && stop == strategy.NoStop:
		atStake = "Cost " + total + ", with no stop."
	case e.Structure == market.Shares:
		atStake = "Cost " + total + ", risking " + market.Dollars(e.Legs.Worth(stake.AtRisk, e.Quantity).Ceil()) + " to a stop at " + stop.Dollars() + "."
	case e.Structure == market.CoveredCall:
		atStake = "Covered by your shares; you collect " + total + "."
	case e.Structure == market.CashSecuredPut:
		atStake = "You collect " + total + ", and may have to buy the shares for " + market.Dollars(e.Legs.Worth(stake.Exposure, e.Quantity)) + "."
	default:
		atStake = "You can lose " + market.Dollars(e.Legs.Worth(stake.AtRisk, e.Quantity).Ceil()) + "."
	}
	order := wording.Capital(actionText(e.Legs, e.Quantity)) + " " + worstText(e.Legs, e.Limit, e.Fixed) + lifeText(e.TimeInForce) + "."
	return strings.Join(append([]string{order, atStake}, s.warnings(e, rules)...), " ")
}

func worstText(legs strategy.Legs, limit market.Price, fixed bool) string {
	price := limit.Abs().Dollars()
	switch {
	case fixed:
		return priceText(legs, limit)
	case len(legs) > 1 && limit < 0:
		return "for a credit of at least " + price
	case len(legs) > 1:
		return "for a debit of up to " + price
	case limit < 0:
		return "for at least " + price
	}
	return "at up to " + price
}

func lifeText(life market.TimeInForce) string {
	if life == market.GoodTillCancelled {
		return ", good till cancelled"
	}
	return ""
}

func (s *shop) warnings(e *entry, rules strategy.StructureRules) (warnings []string) {
	expiry := e.Legs.Expiry()
	if e.Exits.Stop != nil && expiry != 0 {
		warnings = append(warnings, "Stop "+e.Exits.Stop.Abs().Dollars()+".")
	} else if e.Exits.Investment && expiry != 0 {
		warnings = append(warnings, "No stop.")
	}
	if e.Exits.Target != nil {
		warnings = append(warnings, "Target "+e.Exits.Target.Abs().Dollars()+".")
	}
	protected := func(p *position) bool { return p.Legs.Overlap(e.Legs) && s.stopAtBroker(p).IsPositive() }
	if e.Fixed && find(s.Positions, protected) != nil {
		warnings = append(warnings, "While it rests, the shares you hold have no stop at the broker.")
	}
	switch {
	case symbols.IsFund(e.Legs.Underlying()):
	case e.earnings == 0:
		warnings = append(warnings, "Earnings date unknown.")
	case e.earnings <= expiry:
		warnings = append(warnings, "Earnings "+e.earnings.Format("January 2")+", before expiry.")
	}
	if s.dividendsUnknown {
		warnings = append(warnings, "Dividend date unknown.")
	}
	for _, dividend := range s.dividends {
		if dividend.ExDate > s.today() && dividend.ExDate <= expiry {
			warnings = append(warnings, "Ex-dividend "+dividend.ExDate.Format("January 2")+", before expiry.")
			break
		}
	}
	plan := rules.Plan(strategy.Opening{Price: e.Limit, At: s.marketNow(), Expiry: expiry}, s.calendar)
	if plan.Deadline != strategy.Never && market.DateOf(time.Unix(plan.Deadline, 0)) == s.today() {
		warnings = append(warnings, "I will close it this afternoon, ahead of expiry.")
	}
	return warnings
}

// closeText gives what goes, at about what price, and what must go first.
func (s *state) closeText(legs strategy.Legs, parts closes) string {
	how, units, p := parts[0].how, parts.units(), s.position(parts[0].position)
	text := wording.Capital(actionText(legs, units))
	net, quoted := legs.Net(s.current(legs))
	switch {
	case how.Fixed && quoted && how.Limit > net.Ask+net.Ask.Abs()/10:
		text += fmt.Sprintf(" %s%s. That is far through the market, which is near %s.", priceText(legs, how.Limit), lifeText(how.TimeInForce), net.Mid().Abs().Dollars())
	case how.Fixed:
		text += " " + priceText(legs, how.Limit) + lifeText(how.TimeInForce) + "."
	case quoted:
		text += fmt.Sprintf(" at the market, now %s, or %s in all.", strings.TrimPrefix(strings.TrimPrefix(priceText(legs, net.Ask), "at "), "for "),
			market.Dollars(legs.Worth(net.Ask.Abs(), units).Round(0)))
	default:
		text += " at the market. I have no price for it just now."
	}
	if p != nil {
		// The other parts are in the same legs, so their units count as this position's.
		for _, d := range s.dependents(p, s.unclaimed(p, !how.Fixed).Sub(units)) {
			text += " First I " + actionText(d.short.Legs.Closing(), d.units) + ", which would be left uncovered."
		}
		for _, o := range s.holdingUp(p, legs, units) {
			if how.Fixed {
				return text + " It waits behind your own order to " + requestText(o.OrderRequest) + "."
			}
			text += " That cancels your own order to " + requestText(o.OrderRequest) + "."
		}
	}
	return text
}

package desk

import (
	"strings"

	"github.com/shopspring/decimal"

	"outcry/internal/market"
	"outcry/internal/trading/strategy"
	"outcry/internal/wording"
)

func (s *state) accountText() string { return wording.Capital(string(s.kind)) + " account." }

// actionText is "buy 2 NVDA January 15 140 calls".
func actionText(legs strategy.Legs, units decimal.Decimal) string {
	verb := string(sideOf(legs))
	if verb == string(market.Buy) && legs[0].Closing {
		verb = "buy back"
	}
	return verb + " " + legs.Describe(units)
}

// tradedText is "bought 2 NVDA January 15 140 calls at $2.50".
func tradedText(legs strategy.Legs, units decimal.Decimal, price market.Price) string {
	past := strings.NewReplacer("buy ", "bought ", "sell ", "sold ")
	return past.Replace(actionText(legs, units)) + " " + priceText(legs, price)
}

// priceText says of a spread's price whether it is paid or received.
func priceText(legs strategy.Legs, price market.Price) string {
	switch {
	case len(legs) == 1:
		return "at " + price.Abs().Dollars()
	case price < 0:
		return "for a credit of " + price.Abs().Dollars()
	}
	return "for a debit of " + price.Dollars()
}

func requestText(request market.OrderRequest) string {
	text := actionText(request.Legs, request.Quantity)
	switch {
	case request.Stop != 0:
		return text + " on a stop at " + request.Stop.Dollars()
	case request.Limit == 0 && request.Type != market.LimitOrder:
		return text + " at the market"
	}
	return text + " " + priceText(request.Legs, request.Limit)
}

func profitText(profit decimal.Decimal) string {
	if profit.IsNegative() {
		return "a loss of " + market.Dollars(profit.Abs())
	}
	return "a gain of " + market.Dollars(profit)
}

// planText begins with a space, and is empty for a position that has no exits to speak of.
func (s *state) planText(p *position) string {
	plan := s.planOf(p)
	stop, _ := plan.StopLevel(p.State)
	switch {
	case !p.Managed || !p.held():
		return ""
	case stop == strategy.NoStop && plan.Target == strategy.NoTarget:
		return " No stop or target."
	case stop == strategy.NoStop:
		return " No stop, target " + plan.Target.Abs().Dollars() + "."
	case plan.Target == strategy.NoTarget:
		return " Stop " + stop.Abs().Dollars() + "."
	}
	return " Stop " + stop.Abs().Dollars() + ", target " + plan.Target.Abs().Dollars() + "."
}

func signalText(exit strategy.Exit) string {
	switch exit.Reason {
	case strategy.ExpiryNear:
		return "Expiry is near."
	case strategy.TimeStopHit:
		return "Time is up."
	case strategy.CaseGone:
		return "The committee says the case is gone."
	default:
		return wording.Capital(exit.Reason.String()) + " hit at " + exit.Value.Abs().Dollars() + "."
	}
}

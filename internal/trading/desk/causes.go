package desk

import (
	"fmt"
	"slices"

	"github.com/shopspring/decimal"

	"outcry/internal/events"
	"outcry/internal/market"
	"outcry/internal/trading/strategy"
)

// cause is why a holding changed without an order of ours.
type cause string

const (
	tradedElsewhere cause = "traded elsewhere"
	// unexplained is most likely a trade made elsewhere that the activities do not show yet.
	unexplained cause = "unexplained"
	assigned    cause = "assigned"
	exercised   cause = "exercised"
	expired     cause = "expired"
	delivered   cause = "delivered"
)

var activityCauses = map[market.ActivityKind]cause{
	market.ActivityAssignment: assigned, market.ActivityExercise: exercised,
	market.ActivityExpiry: expired, market.ActivityDelivery: delivered,
}

// causeOf trusts the activities, and infers where they lag, as on a paper account they do by a day.
func (m *machine) causeOf(o *outside, symbol string) cause {
	change := o.differences[symbol]
	for _, activity := range slices.Backward(o.activities) {
		if activity.Symbol != symbol || activity.Quantity.Sign() != change.Sign() {
			continue
		}
		if why, listed := activityCauses[activity.Kind]; listed {
			return why
		}
		if activity.Kind == market.ActivityFill && !activity.At.Before(m.HeldAt.Add(-positionLag)) {
			return tradedElsewhere
		}
	}
	return m.inferCause(o, symbol)
}

func (m *machine) inferCause(o *outside, symbol string) cause {
	contract, isOption := market.ParseContract(symbol)
	change := o.differences[symbol]
	if !isOption || change.Sign() == m.holding(symbol).Sign() || m.holding(symbol).IsZero() {
		return unexplained
	}
	// A short call that goes takes shares with it; a short put brings them.
	shares := change.Mul(sharesPerContract)
	if contract.Right == market.Call {
		shares = shares.Neg()
	}
	switch moved := o.differences[contract.Underlying()].Equal(shares) && len(o.positions) > 0; {
	case moved && change.IsPositive():
		return assigned
	case moved:
		return exercised
	case !m.marketNow().Before(contract.Expiry.At(16, 0)):
		return expired
	}
	return unexplained
}

func (m *machine) announceChange(o *outside, symbol string, why cause) {
	change, now := o.differences[symbol], heldIn(o.positions, symbol).Quantity
	what := strategy.Legs{{Symbol: symbol}}.Describe(change.Abs())
	direction := "came into"
	if change.IsNegative() {
		direction = "left"
	}
	notice := events.Notice{Kind: events.KindAssignment, Symbol: market.Underlying(symbol), Urgent: why != expired}
	switch why {
	case assigned:
		notice.Text = fmt.Sprintf("You were assigned on %s.", what)
	case exercised:
		notice.Text = fmt.Sprintf("Exercised: %s.", what)
	case expired:
		notice.Text = fmt.Sprintf("Expired: %s.", what)
	case delivered:
		notice.Text = fmt.Sprintf("%s %s the account at the strike. You now hold %s.", what, direction, holdingText(now))
	case tradedElsewhere, unexplained:
		notice.Kind, notice.Urgent = events.KindPosition, false
		notice.Text = fmt.Sprintf("%s %s the account outside Outcry. You now hold %s.", what, direction, holdingText(now))
	}
	if !now.IsZero() && now.Sign() == change.Sign() {
		notice.Text += " What came this way has no stop unless you ask me to manage it."
	}
	m.announce(notice)
}

func holdingText(quantity decimal.Decimal) string {
	switch {
	case quantity.IsZero():
		return "none"
	case quantity.IsNegative():
		return quantity.Abs().String() + " short"
	}
	return quantity.String()
}

func (m *machine) announceBreak(p *position, units decimal.Decimal) {
	m.tell(p, p.Trace, events.KindAlarm, "A leg has gone from %s. What is left now stands by itself.", p.Legs.Describe(units))
}

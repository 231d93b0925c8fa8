package strategy

import (
	"time"

	"outcry/internal/market"
)

// Overrides is what the user said about one position's exits, which outranks the note.
type Overrides struct {
	// Investment ("no stop") turns off every rule of price and holding time.
	Investment bool `json:"investment,omitempty"`
	// Stop and Target are levels of the position's signed value.
	Stop   *market.Price `json:"stop,omitempty"`
	Target *market.Price `json:"target,omitempty"`
}

// Opening is the facts of a position from which its plan is resolved.
type Opening struct {
	// Price is the signed entry price of one unit.
	Price market.Price
	At    time.Time
	// Expiry is zero for shares.
	Expiry market.Date
	Overrides
}

// Plan resolves the rules for one position.
func (r ExitRules) Plan(opening Opening, calendar market.Calendar) Plan {
	plan := Plan{Stop: NoStop, Target: NoTarget, TimeStop: Never, Deadline: Never}
	if !opening.Investment {
		plan.Stop, plan.Target = r.levels(opening.Price)
		plan.Trail = r.Trail
		if r.MaxDaysHeld > 0 {
			plan.TimeStop = opening.At.In(market.NewYork).AddDate(0, 0, r.MaxDaysHeld).Unix()
		}
	}
	if opening.Stop != nil {
		plan.Stop = *opening.Stop
	}
	if opening.Target != nil {
		plan.Target = *opening.Target
	}
	if opening.Expiry != 0 && !r.MayExpire {
		plan.Deadline = r.deadline(opening, calendar).Unix()
	}
	return plan
}

func (r ExitRules) levels(entry market.Price) (stop, target market.Price) {
	loss, gain := r.Stop, r.Target
	if entry < 0 && r.CreditStop > 0 {
		loss = r.CreditStop
	}
	if entry < 0 && r.CreditTarget > 0 {
		gain = r.CreditTarget
	}
	stop, target = NoStop, NoTarget
	if loss > 0 {
		stop = entry - entry.Abs().Scale(float64(loss))
	}
	if gain > 0 {
		target = entry + entry.Abs().Scale(float64(gain))
	}
	return stop, target
}

func (r ExitRules) deadline(opening Opening, calendar market.Calendar) time.Time {
	session := calendar.Previous(opening.Expiry.AddDays(1))
	for range r.CloseBeforeExpiry {
		session = calendar.Previous(session.Date)
	}
	if planned := closingTime(session); opening.At.Before(planned) {
		return planned
	}
	return LastCall(opening.Expiry, calendar)
}

// LastCall is when closing starts on expiry day.
func LastCall(expiry market.Date, calendar market.Calendar) time.Time {
	return closingTime(calendar.Previous(expiry.AddDays(1)))
}

// closingTime leaves a quarter of an hour to be flat by 15:00, or by an hour
// before an early close, after which the broker may liquidate by itself.
func closingTime(session market.Session) time.Time {
	flatBy := session.Date.At(15, 0)
	if early := session.Close.Add(-time.Hour); early.Before(flatBy) {
		flatBy = early
	}
	return flatBy.Add(-15 * time.Minute)
}

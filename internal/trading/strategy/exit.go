package strategy

import (
	"math"

	"outcry/internal/market"
)

// A position's value is signed and per unit: what was paid is positive and
// what was received is negative. Up is always good, so one rule serves long
// and short premium, spreads and shares.

// The levels and times of a plan that lacks them. No mark reaches them.
const (
	NoStop   market.Price = math.MinInt64
	NoTarget market.Price = math.MaxInt64
	Never    int64        = math.MaxInt64
)

// Plan is one position's exit rules, resolved to levels and Unix seconds.
type Plan struct {
	Stop     market.Price
	Target   market.Price
	Trail    market.Fraction
	TimeStop int64
	Deadline int64
}

// ExitState is what the exit rule remembers between marks.
type ExitState struct {
	// Peak is the best value so far. It starts at the entry price.
	Peak market.Price `json:"peak"`
	// CaseGone is the committee's word that the reason for holding has gone.
	// It can bring an exit forward and never delays one.
	CaseGone bool `json:"case_gone,omitempty"`
}

// Mark is the position's value over one period, which ends At (Unix seconds).
// A live quote is a period whose four values are the same.
type Mark struct {
	At                     int64
	Open, Low, High, Close market.Price
	// Unpriced leaves only the rules that need no price.
	Unpriced bool
}

// Instant is the mark of a single live value.
func Instant(at int64, value market.Price) Mark {
	return Mark{At: at, Open: value, Low: value, High: value, Close: value}
}

// Reason says which rule fired.
type Reason uint8

// The reasons. Hold means that none did.
const (
	Hold Reason = iota
	StopHit
	TrailHit
	TargetHit
	TimeStopHit
	ExpiryNear
	CaseGone
)

func (r Reason) String() string {
	return [...]string{"hold", "stop", "trailing stop", "target", "time stop", "expiry", "case gone"}[r]
}

// Exit is the rule's answer. Value is where in the period it fired: the open
// after a gap, else the level itself, or the close for a rule of time.
type Exit struct {
	Reason Reason
	Value  market.Price
}

// StopLevel is the tighter of the fixed and the trailing stop, or NoStop.
func (p *Plan) StopLevel(state ExitState) (market.Price, Reason) {
	if p.Trail > 0 {
		if trailing := state.Peak - state.Peak.Abs().Scale(float64(p.Trail)); trailing > p.Stop {
			return trailing, TrailHit
		}
	}
	return p.Stop, StopHit
}

// ExitSignal is the only exit logic, live and in backtests. When a period
// touches both stop and target after its open, the stop came first.
func ExitSignal(plan *Plan, state ExitState, mark Mark) (Exit, ExitState) {
	if !mark.Unpriced {
		stop, kind := plan.StopLevel(state)
		switch {
		case mark.Open >= plan.Target && mark.Open > stop:
			return Exit{TargetHit, mark.Open}, state
		case mark.Low <= stop:
			return Exit{kind, min(mark.Open, stop)}, state
		case mark.High >= plan.Target:
			return Exit{TargetHit, plan.Target}, state
		}
		state.Peak = max(state.Peak, mark.High)
	}
	switch {
	case mark.At >= plan.Deadline:
		return Exit{ExpiryNear, mark.Close}, state
	case mark.At >= plan.TimeStop:
		return Exit{TimeStopHit, mark.Close}, state
	case state.CaseGone:
		return Exit{CaseGone, mark.Close}, state
	}
	return Exit{}, state
}

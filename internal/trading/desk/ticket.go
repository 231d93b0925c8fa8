package desk

import (
	"fmt"
	"time"

	"outcry/internal/market"
	"outcry/internal/trading/risk"
	"outcry/internal/trading/strategy"
)

// Origin is whose idea an order was.
type Origin string

// The origins. Autopilot sends for User and Robo alone.
const (
	User      Origin = "user"
	Robo      Origin = "robo"
	Dive      Origin = "dive"
	Ladder    Origin = "ladder"
	Assistant Origin = "assistant"
	// Suggestion is an order that code put forward: a covered call, or the nearest to one that was refused.
	Suggestion Origin = "suggestion"
	// Elsewhere owns what was opened outside Outcry.
	Elsewhere Origin = "elsewhere"
)

// Kind says what a ticket would do.
type Kind string

// The kinds of ticket.
const (
	KindEntry           Kind = "entry"
	KindClose           Kind = "close"
	KindRoll            Kind = "roll"
	KindReprice         Kind = "reprice"
	KindCloseEverything Kind = "close_everything"
	KindStop            Kind = "stop"
	KindAutopilot       Kind = "autopilot"
	KindRules           Kind = "rules"
)

// ConfirmWindow is how long after its read-back a ticket can be confirmed.
const ConfirmWindow = 30 * time.Second

// readBackLife drops a ticket whose read-back never finishes.
const readBackLife = time.Minute

// Ticket is something that waits for the user's approval. Its fields are for
// showing; what it would do is sealed inside it.
type Ticket struct {
	// ID is given by Stage.
	ID       string `json:"id"`
	Trace    string `json:"trace"`
	Kind     Kind   `json:"kind"`
	Origin   Origin `json:"origin"`
	ReadBack string `json:"read_back"`
	// MayAuto reports that autopilot may send it.
	MayAuto bool `json:"may_auto"`
	// Immediate marks a stop made tighter, which Apply may carry out unconfirmed.
	Immediate bool `json:"immediate,omitempty"`

	// Proposal, Checks and Spot are those of an entry, or of a roll's opening half.
	Proposal *strategy.Proposal `json:"proposal,omitempty"`
	Checks   risk.Checks        `json:"checks,omitempty"`
	Spot     market.Price       `json:"spot,omitempty"`
	// Refusal is set when the gate or a breaker denies it. It then cannot be staged.
	Refusal *Refusal `json:"refusal,omitempty"`
	// ExpiresAt is zero until the read-back has finished.
	ExpiresAt time.Time `json:"expires_at,omitzero"`

	sealed
	lapsesAt time.Duration
}

// sealed is what a caller cannot change between Preview and Stage.
type sealed struct {
	act   decision
	entry *entry
	// auto and yields are the truth behind MayAuto and Order.Yield.
	auto, yields bool
}

// decision is what an approved ticket does. It returns the reply.
type decision interface {
	carryOut(m *machine, trace string) (string, error)
}

// Decision is the detail of a decision in the trail.
type Decision struct {
	// Outcome is staged, refused, dropped, confirmed, autopilot, approved or exit.
	Outcome  string             `json:"outcome"`
	Origin   Origin             `json:"origin,omitempty"`
	Reason   string             `json:"reason,omitempty"`
	Proposal *strategy.Proposal `json:"proposal,omitempty"`
	Checks   risk.Checks        `json:"checks,omitempty"`
	Mark     *market.Price      `json:"mark,omitempty"`
}

// Refusal is the gate's or a breaker's no.
type Refusal struct {
	// Order names what was refused: "buy 50 NVDA January 15 140 calls".
	Order  string      `json:"order"`
	Checks risk.Checks `json:"checks"`
	// Offer is the nearest order that would pass, if there is one. It is not staged.
	Offer *Ticket `json:"offer,omitempty"`
	// OfferText names it: "buy 7 NVDA January 15 140 calls".
	OfferText string `json:"offer_text,omitempty"`
}

// Error gives the first two reasons; Checks has them all.
func (r *Refusal) Error() string { return "Refused. " + r.Checks.Reasons(2) }

// Objection is why a request makes no sense as things stand, as a sentence for the user.
type Objection string

func (o Objection) Error() string { return string(o) }

func objection(format string, args ...any) error { return Objection(fmt.Sprintf(format, args...)) }

// The objections that callers tell apart.
const (
	ErrNotStaged   Objection = "Not sent: that order is no longer staged."
	ErrNotReadBack Objection = "Not sent: the read-back had not finished."
	ErrNotAuto     Objection = "Not sent: that needs your confirmation."
	ErrOccupied    Objection = "Another order is waiting for an answer."
	ErrStopped     Objection = "The desk has stopped."
)

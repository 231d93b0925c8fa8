package desk

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/shopspring/decimal"

	"outcry/internal/market"
	"outcry/internal/trading/strategy"
)

type orderState string

const (
	// journalling is an entry that waits to be durable before it is sent.
	journalling orderState = "journalling"
	sending     orderState = "sending"
	// unknown may or may not have reached the broker, and counts as working.
	unknown    orderState = "unknown"
	working    orderState = "working"
	cancelling orderState = "cancelling"

	filled    orderState = "filled"
	cancelled orderState = "cancelled"
	// rejected is the broker's no; denied is ours, and was never sent.
	rejected orderState = "rejected"
	denied   orderState = "denied"
	// lost is unknown for so long that it is given up, but is still watched for.
	lost orderState = "lost"
)

// transitions is every legal move. Any other is a late or repeated report, and is ignored.
var transitions = map[orderState][]orderState{
	journalling: {sending, denied, unknown},
	sending:     {working, filled, cancelled, rejected, unknown, lost},
	unknown:     {working, filled, cancelled, rejected, sending, lost},
	working:     {cancelling, filled, cancelled, rejected, lost},
	cancelling:  {filled, cancelled, rejected, lost},
	lost:        {working, filled, cancelled, rejected},
}

// purpose is part of the client order id, by which an order that missed the journal is known.
type purpose string

const (
	opening purpose = "open"
	// closing is walked; resting is a close at the user's own limit.
	closing    purpose = "close"
	resting    purpose = "limit"
	protecting purpose = "stop"
)

// order is one order at the broker. An intent may go through many.
type order struct {
	market.OrderRequest
	Purpose  purpose    `json:"purpose"`
	Position string     `json:"position"`
	Intent   string     `json:"intent,omitempty"`
	Trace    string     `json:"trace"`
	BrokerID string     `json:"broker_id,omitempty"`
	State    orderState `json:"state"`
	// Filled is the units booked so far, and Value their signed price summed.
	Filled decimal.Decimal `json:"filled"`
	Value  decimal.Decimal `json:"value"`
	// Unwanted orders are cancelled as soon as the broker knows them.
	Unwanted bool `json:"unwanted,omitempty"`
	// Edited marks the successor of an order that the user changed at the broker, until its terms have been read.
	Edited  bool      `json:"edited,omitempty"`
	EndedAt time.Time `json:"ended_at,omitzero"`

	// busy marks a request in flight, of which an order has one at most.
	busy   bool
	resent bool
	// nudged marks an order to be read at once, because the trade stream has spoken.
	nudged bool
	// unlisted marks an order that the broker no longer lists as open.
	unlisted                  bool
	sentAt, checkAt, cancelAt time.Duration
	// missingAt is when the broker first denied knowing an order that it had accepted.
	missingAt       time.Duration
	checks, cancels int
	// needsSave is the save that must succeed before an entry is sent.
	needsSave int
}

func (o *order) live() bool { return o.EndedAt.IsZero() }

func (o *order) is(report market.Order) bool {
	return report.ClientID == o.ClientID || o.BrokerID != "" && report.ID == o.BrokerID
}

func (o *order) unfilled() decimal.Decimal { return o.Quantity.Sub(o.Filled) }

func (o *order) legs() strategy.Legs { return o.Legs }

const idPrefix = "outcry"

func clientID(why purpose, positionID, intentID, serial string) string {
	return strings.Join([]string{idPrefix, string(why), positionID, intentID, serial}, "-")
}

// parseExitID reads the id of an order of ours that closes or protects a position.
func parseExitID(id string) (why purpose, positionID, intentID string, ok bool) {
	parts := strings.Split(id, "-")
	if len(parts) != 5 || parts[0] != idPrefix || !slices.Contains([]purpose{closing, resting, protecting}, purpose(parts[1])) {
		return "", "", "", false
	}
	return purpose(parts[1]), parts[2], parts[3], true
}

func (s *state) order(clientID string) *order {
	return find(s.Orders, func(o *order) bool { return o.ClientID == clientID })
}

// newOrder enters an order in the ledger. The intent is nil for a protective stop.
func (m *machine) newOrder(why purpose, p *position, i *intent, request market.OrderRequest, first orderState) *order {
	o := &order{OrderRequest: request, Purpose: why, Position: p.ID, Trace: p.Trace, State: first}
	if i != nil {
		o.Intent, o.Trace = i.ID, i.Trace
	}
	o.ClientID = clientID(why, p.ID, o.Intent, m.newID())
	m.Orders = append(m.Orders, o)
	m.recordOrder(o)
	return o
}

// move takes an order to a state if the table allows it.
func (m *machine) move(o *order, to orderState) bool {
	if !slices.Contains(transitions[o.State], to) {
		return false
	}
	o.State, o.EndedAt = to, time.Time{}
	if slices.Contains([]orderState{filled, cancelled, rejected, denied, lost}, to) {
		o.EndedAt = m.marketNow()
	}
	// The trail's first line for an entry already says that it is about to go.
	if to != sending || o.resent {
		m.recordOrder(o)
	}
	return true
}

func (m *machine) recordOrder(o *order) {
	m.record(o.Trace, "order", fmt.Sprintf("%s: %s", o.State, requestText(o.OrderRequest)), *o)
}

func (m *machine) withdraw(o *order) {
	if o != nil && !o.Unwanted {
		o.Unwanted, m.journal.dirty = true, true
	}
}

// Package robo is the robo trader. Code screens a universe, the committee
// judges what survives, and the desk has the last word: it takes the robo
// trader's orders unasked only in autopilot.
package robo

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/shopspring/decimal"

	"outcry/internal/dive"
	"outcry/internal/events"
	"outcry/internal/market"
	"outcry/internal/sleep"
	"outcry/internal/trading/desk"
)

// Desk is what the robo trader may do. It cannot confirm, or change the mode or a rule.
type Desk interface {
	dive.Desk
	Send(ctx context.Context, ticket desk.Ticket) (string, error)
	CaseGone(ctx context.Context, positionID string) error
	Discard(ctx context.Context, id, why string) error
}

// Advisor is where its evidence and verdicts come from.
type Advisor interface {
	ClosedBars(symbol string, count int) ([]market.Bar, error)
	Record(ctx context.Context, trace, kind, summary string, detail any)
	LastLook(ctx context.Context, symbol string) (time.Time, error)
	Dive(ctx context.Context, question dive.Question, progress func(string)) (dive.Result, error)
}

// Trader is stopped until Start, after every restart.
type Trader struct {
	Desk    Desk
	Advisor Advisor
	Bus     *events.Bus
	// Offer waits until the user is being read nothing, then stages the order and reads it back after the text.
	Offer func(ctx context.Context, text string, order desk.Order)
	// Told is given each dive that the user is told of, so that they can ask why.
	Told func(dive.Result)

	mu     sync.Mutex
	cancel context.CancelFunc
	ended  chan struct{}
	last   Scan

	// These belong to the scan, and are keyed by position or by trouble.
	offeredAt map[string]time.Time
	troubles  map[string]bool
}

// Scan is what one pass over the universe and the holdings came to.
type Scan struct {
	At time.Time `json:"at,omitzero"`
	// Notes is a sentence for each thing done or left undone.
	Notes []string `json:"notes"`
}

// Start scans until Stop or the end of ctx. It reports false if the trader is already running.
func (t *Trader) Start(ctx context.Context) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.cancel != nil {
		return false
	}
	previous, ended := t.ended, make(chan struct{})
	ctx, t.cancel = context.WithCancel(ctx)
	t.ended = ended
	go func() {
		defer close(ended)
		if previous != nil {
			<-previous
		}
		t.run(ctx)
	}()
	return true
}

func (t *Trader) run(ctx context.Context) {
	for ctx.Err() == nil {
		scan := t.Scan(ctx)
		if ctx.Err() == nil {
			t.mu.Lock()
			t.last = scan
			t.mu.Unlock()
		}
		sleep.For(ctx, t.Desk.Snapshot().Rules.Robo.ScanEvery)
	}
}

// Stop returns once the trader can send nothing more, and drops what it had
// staged. It reports false if the trader was not running.
func (t *Trader) Stop(ctx context.Context) bool {
	t.mu.Lock()
	cancel, ended := t.cancel, t.ended
	t.cancel = nil
	t.mu.Unlock()
	if cancel == nil {
		return false
	}
	cancel()
	<-ended
	if staged := t.Desk.Snapshot().Staged; staged != nil && staged.Origin == desk.Robo {
		_ = t.Desk.Discard(ctx, staged.ID, "the robo trader was stopped") // it may have just lapsed
	}
	return true
}

// Status is the robo trader at one moment.
type Status struct {
	Running   bool            `json:"running"`
	Autopilot bool            `json:"autopilot"`
	Universe  []string        `json:"universe"`
	Budget    decimal.Decimal `json:"budget"`
	Committed decimal.Decimal `json:"committed"`
	LastScan  Scan            `json:"last_scan"`
}

// Status never waits for a scan.
func (t *Trader) Status() Status {
	account := t.Desk.Snapshot()
	t.mu.Lock()
	defer t.mu.Unlock()
	return Status{
		Running: t.cancel != nil, Autopilot: account.Autopilot(), Universe: account.Rules.Robo.Universe, LastScan: t.last,
		Budget: account.Rules.Robo.Budget.Of(account.Equity).Round(2), Committed: account.Committed(desk.Robo).Round(2),
	}
}

// String is the state and the budget, without the last scan.
func (s Status) String() string {
	used := fmt.Sprintf("It has %s of its %s budget in use.", market.Dollars(s.Committed), market.Dollars(s.Budget.Round(0)))
	switch {
	case !s.Running:
		return "The robo trader is off. " + used
	case s.Autopilot:
		return fmt.Sprintf("The robo trader is on, over %d names, and autopilot sends its orders. %s", len(s.Universe), used)
	}
	return fmt.Sprintf("The robo trader is on, over %d names, and reads you each order first. %s", len(s.Universe), used)
}

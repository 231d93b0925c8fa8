package desk

import (
	"maps"
	"slices"
	"time"

	"github.com/shopspring/decimal"

	"outcry/internal/market"
	"outcry/internal/trading/risk"
	"outcry/internal/trading/strategy"
)

// instant is the time of one step. Elapsed drives windows, timeouts and rate
// limits; Wall only reveals a suspend and stamps the trail.
type instant struct {
	Wall    time.Time
	Elapsed time.Duration
}

// ledger is the part of the desk that is written to the journal.
type ledger struct {
	Positions []*position `json:"positions"`
	Intents   []*intent   `json:"intents"`
	Orders    []*order    `json:"orders"`
	// Held is the broker's positions as last agreed with, by which a split is known.
	Held   []market.Position `json:"held"`
	HeldAt time.Time         `json:"held_at"`
	Day    tradingDay        `json:"day"`
	// Rules is the text of the last good strategy note.
	Rules string `json:"rules"`
	// AsOf is the market time up to which every order of ours is in Orders or long finished.
	AsOf time.Time `json:"as_of"`
}

// state is all that the desk knows. Its methods only read, so that they serve
// both the machine and the frozen copies that other goroutines get.
type state struct {
	ledger
	now    instant
	kind   market.AccountKind
	limits *risk.Limits

	rules *strategy.Rules
	// rulesFault is why the note on disk is not the one in force.
	rulesFault string

	autopilot bool
	// halt is why the kill switch is tripped, or empty.
	halt         string
	latch        latchState
	journalFault string
	staged       *Ticket
	lastRefusal  *Refusal

	account market.Account
	// brokerHeld, foreign and quotes are replaced whole and never changed in place.
	brokerHeld []market.Position
	// foreign is the working orders that Outcry did not place.
	foreign  []market.Order
	quotes   map[string]heardQuote
	clock    market.Clock
	clockAt  time.Duration
	calendar market.Calendar

	sync    syncState
	polling pollState
	// spent sums every debit booked; the account's cash reflects it up to spentAtSync.
	spent, spentAtSync decimal.Decimal
	// entryTimes is when the last minute's entries were confirmed.
	entryTimes []time.Duration
	sweep      *sweep
}

// frozen is a copy that shares nothing which the machine will change.
func (s *state) frozen() *state {
	copied := *s
	copied.Positions, copied.Intents, copied.Orders = cloneEach(s.Positions), cloneEach(s.Intents), cloneEach(s.Orders)
	copied.entryTimes = slices.Clone(s.entryTimes)
	copied.Day.Transfers = maps.Clone(s.Day.Transfers)
	if s.staged != nil {
		copied.staged = new(*s.staged)
	}
	return &copied
}

func cloneEach[T any](items []*T) []*T {
	values, clones := make([]T, len(items)), make([]*T, len(items))
	for i, item := range items {
		values[i] = *item
		clones[i] = &values[i]
	}
	return clones
}

func find[T any](items []*T, wanted func(*T) bool) *T {
	if at := slices.IndexFunc(items, wanted); at >= 0 {
		return items[at]
	}
	return nil
}

func filter[T any](items []T, wanted func(T) bool) (kept []T) {
	for _, item := range items {
		if wanted(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

func (s *state) since(moment time.Duration) time.Duration { return s.now.Elapsed - moment }

func (s *state) due(moment time.Duration) bool { return s.now.Elapsed >= moment }

func (s *state) after(wait time.Duration) time.Duration { return s.now.Elapsed + wait }

// marketNow is the broker's clock, carried forward by elapsed time.
func (s *state) marketNow() time.Time {
	if s.clock.Now.IsZero() {
		return s.now.Wall
	}
	return s.clock.Now.Add(s.since(s.clockAt))
}

func (s *state) today() market.Date { return market.DateOf(s.marketNow()) }

// marketOpen waits for the broker's own word at the open, so that the night's
// splits and assignments are known before the first mark counts.
func (s *state) marketOpen() bool { return s.clock.Open && s.marketNow().Before(s.clock.NextClose) }

// trading reports that orders may go: before the first reading of the broker,
// the ledger may lack a sale that filled while the daemon was down.
func (s *state) trading() bool { return s.sync.caughtUp && s.marketOpen() }

func (s *state) rulesOf(p *position) strategy.StructureRules {
	return s.rules.For(p.Underlying, p.Structure)
}

package desk

import (
	"cmp"
	"fmt"
	"maps"
	"time"

	"github.com/shopspring/decimal"

	"outcry/internal/events"
	"outcry/internal/market"
	"outcry/internal/trading/strategy"
)

// tradingDay is what the daily limits are measured from. It turns when the
// broker's own figure for the last close does, whenever that may be.
type tradingDay struct {
	LastEquity decimal.Decimal `json:"last_equity"`
	// Start is the equity that the loss is measured from: the last close's, or that
	// at which the kill switch was cleared. Transfers move it.
	Start decimal.Decimal `json:"start"`
	// Moved is the cash transferred since the last close.
	Moved decimal.Decimal `json:"moved"`
	// Recount and Rebase wait for the next reading of the activities and of the account.
	Recount bool `json:"recount,omitempty"`
	Rebase  bool `json:"rebase,omitempty"`
	// Transfers is those already counted, by id.
	Transfers map[string]transfer `json:"transfers"`
	// ReadAt is when the activities were last read.
	ReadAt time.Time `json:"read_at"`

	Entries   int         `json:"entries"`
	EntriesOn market.Date `json:"entries_on"`
}

// transfer has only a date at the broker. After is the last reading that lacked it.
type transfer struct {
	Date  market.Date `json:"date"`
	After time.Time   `json:"after"`
}

// activityPatience is how long a loss waits for the activities to show that it is none.
const activityPatience = 30 * time.Second

func (s *state) entriesToday() int {
	if s.Day.EntriesOn != s.today() {
		return 0
	}
	return s.Day.Entries
}

func (s *state) recentEntries() []time.Duration {
	return filter(s.entryTimes, func(at time.Duration) bool { return s.since(at) < time.Minute })
}

// tradingEquity leaves out what core holdings have done today.
func (s *state) tradingEquity() decimal.Decimal {
	equity := s.account.Equity
	for _, p := range s.Positions {
		equity = equity.Sub(s.coreProfit(p, s.brokerHeld, p.Quantity))
	}
	return equity
}

// coreProfit is the day's gain on some units of a position, if it is a core holding.
func (s *state) coreProfit(p *position, listed []market.Position, units decimal.Decimal) decimal.Decimal {
	if len(s.limits.Core) == 0 || !s.isCore(p) {
		return decimal.Zero
	}
	held := heldIn(listed, p.Underlying)
	if !held.Quantity.IsPositive() {
		return decimal.Zero
	}
	return held.DayProfit.Mul(units).Div(held.Quantity)
}

func (s *state) dayLoss() decimal.Decimal { return s.Day.Start.Sub(s.tradingEquity()) }

func (m *machine) measureDay(r *brokerRead) {
	day := &m.Day
	if day.Transfers == nil || !day.LastEquity.Equal(r.account.LastEquity) {
		day.LastEquity, day.Start, day.Moved, day.Recount = r.account.LastEquity, r.account.LastEquity, decimal.Zero, true
		if day.Transfers == nil {
			day.Transfers = map[string]transfer{}
		}
		m.sync.wantedDeep, m.journal.dirty = m.sync.wantedDeep || !r.deep, true
	}
	if r.hasActivities {
		m.countTransfers(r)
	}
	// A new account has no last close.
	if r.deep && (day.Rebase || !day.Start.IsPositive() && r.account.Equity.IsPositive()) {
		day.Start, day.Rebase, m.journal.dirty = m.tradingEquity(), false, true
	}
	m.watchLoss(r)
}

func (m *machine) countTransfers(r *brokerRead) {
	day := &m.Day
	lastClose := m.calendar.Previous(m.today().AddDays(1))
	if lastClose.Close.After(m.marketNow()) {
		lastClose = m.calendar.Previous(lastClose.Date)
	}
	for _, line := range r.activities {
		if line.Kind != market.ActivityTransfer {
			continue
		}
		seen, known := day.Transfers[line.ID]
		if !known {
			seen = transfer{line.Date, day.ReadAt}
		}
		sinceClose := line.Date > lastClose.Date || line.At.After(lastClose.Close) || !seen.After.Before(lastClose.Close)
		amount := m.worthOf(line)
		// A new account's funding may already be in its figure for the last close.
		funding := m.AsOf.IsZero() && amount.Equal(day.LastEquity) && m.account.Equity.LessThan(amount.Mul(decimal.NewFromFloat(1.5)))
		if !funding && (day.Recount && sinceClose || !day.Recount && !known) {
			day.Start, day.Moved = day.Start.Add(amount), day.Moved.Add(amount)
		}
		if !known && !m.AsOf.IsZero() && !line.Amount.IsZero() {
			kind := map[bool]string{true: "deposit", false: "withdrawal"}[amount.IsPositive()]
			m.announce(events.Notice{Kind: events.KindPosition, Text: fmt.Sprintf("A %s of %s went through. It counts as neither profit nor loss.", kind, market.Dollars(amount.Abs()))})
		}
		day.Transfers[line.ID] = seen
	}
	day.Recount, day.ReadAt = false, m.marketNow()
	maps.DeleteFunc(day.Transfers, func(_ string, seen transfer) bool { return seen.Date < r.activitiesFrom.AddDays(-10*activityDays) })
}

// worthOf is a transfer's cash, or the value of the holding that it moved.
func (s *state) worthOf(line market.Activity) decimal.Decimal {
	if !line.Amount.IsZero() || line.Symbol == "" {
		return line.Amount
	}
	price := cmp.Or(heldIn(s.brokerHeld, line.Symbol).Price, s.quotes[line.Symbol].Mid(), line.Price)
	return strategy.Legs{{Symbol: line.Symbol}}.Worth(price, line.Quantity)
}

// watchLoss trips on the second reading in a row, and only on one that included
// the activities, so that a withdrawal between two requests is not taken for a loss.
func (m *machine) watchLoss(r *brokerRead) {
	loss := m.dayLoss()
	switch {
	case m.halt != "" || m.Day.Rebase || !m.marketOpen() || !m.limits.DailyLossReached(loss, m.Day.Start):
		m.lossSeenAt = 0
	case m.lossSeenAt == 0:
		m.lossSeenAt = m.now.Elapsed
		m.hurrySync()
	case r.hasActivities || m.since(m.lossSeenAt) > activityPatience:
		m.trip(fmt.Sprintf("today's loss of %s reached the limit of %s", market.Dollars(loss.Round(0)), m.limits.DailyLoss))
	default:
		m.sync.wantedDeep = true
	}
}

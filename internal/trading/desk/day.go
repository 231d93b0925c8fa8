package desk

import (
	"fmt"
	"maps"
	"time"

	"github.com/shopspring/decimal"

	"outcry/internal/events"
	"outcry/internal/market"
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
	Transfers map[string]market.Date `json:"transfers"`

	Entries   int         `json:"entries"`
	EntriesOn market.Date `json:"entries_on"`
}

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
		if len(s.limits.Core) > 0 && s.isCore(p) {
			if held := heldIn(s.brokerHeld, p.Underlying); held.Quantity.IsPositive() {
				equity = equity.Sub(held.DayProfit.Mul(p.Quantity).Div(held.Quantity))
			}
		}
	}
	return equity
}

func (s *state) dayLoss() decimal.Decimal { return s.Day.Start.Sub(s.tradingEquity()) }

func (m *machine) measureDay(r *brokerRead) {
	day := &m.Day
	if day.Transfers == nil || !day.LastEquity.Equal(r.account.LastEquity) {
		day.LastEquity, day.Start, day.Moved, day.Recount = r.account.LastEquity, r.account.LastEquity, decimal.Zero, true
		if day.Transfers == nil {
			day.Transfers = map[string]market.Date{}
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
		_, known := day.Transfers[line.ID]
		sinceClose := line.Date > lastClose.Date || line.At.After(lastClose.Close)
		if day.Recount && sinceClose || !day.Recount && !known {
			day.Start, day.Moved = day.Start.Add(line.Amount), day.Moved.Add(line.Amount)
		}
		if !known && !m.AsOf.IsZero() {
			kind := map[bool]string{true: "deposit", false: "withdrawal"}[line.Amount.IsPositive()]
			m.announce(events.Notice{Kind: events.KindPosition, Text: fmt.Sprintf("A %s of %s went through. It counts as neither profit nor loss.", kind, market.Dollars(line.Amount.Abs()))})
		}
		day.Transfers[line.ID] = line.Date
	}
	day.Recount = false
	maps.DeleteFunc(day.Transfers, func(_ string, date market.Date) bool { return date < m.today().AddDays(-10*activityDays) })
}

// watchLoss trips on the second reading in a row, and only on one that included
// the activities, so that a withdrawal between two requests is not taken for a loss.
func (m *machine) watchLoss(r *brokerRead) {
	loss := m.dayLoss()
	switch {
	case m.halt != "" || m.Day.Rebase || !m.marketOpen() || !m.limits.DailyLossReached(loss, m.Day.Start):
		m.lossSeen = false
	case m.lossSeen && r.deep:
		m.trip(fmt.Sprintf("today's loss of %s reached the limit of %s", market.Dollars(loss.Round(0)), m.limits.DailyLoss))
	default:
		m.lossSeen = true
		m.hurrySync()
	}
}

package watch

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"time"

	"outcry/internal/events"
	"outcry/internal/market"
	"outcry/internal/store"
	"outcry/internal/trading/desk"
	"outcry/internal/voice/intent"
	"outcry/internal/wording"
)

const (
	// notableMove is the day's change that earns a watched name a place in the brief.
	notableMove = 0.02
	// absence is the silence between turns that counts as time away.
	absence = 10 * time.Minute
	// lookedBack bounds the turns and the notices that "what did I miss" reads.
	lookedBack = 200
)

// Brief sums up the account and the days ahead, the most pressing first.
func (w *Watcher) Brief(ctx context.Context) Account {
	snapshot := w.options.Snapshot()
	if !snapshot.Reconciled {
		return Account{Lead: "I have not been able to read the account from the broker yet."}
	}
	lead := fmt.Sprintf("Your %s account is at %s, %s today, with %s and %s. %s",
		snapshot.Account, market.Dollars(snapshot.Equity.Round(0)), wording.Gain(snapshot.DayProfit),
		some(len(snapshot.Positions), "position"), some(len(snapshot.Orders), "working order"), hours(snapshot))
	var items []string
	if snapshot.Halted {
		items = append(items, "Trading is halted: "+snapshot.HaltReason+".")
	}
	if snapshot.Autopilot() {
		items = append(items, "Autopilot is on.")
	}
	warnings := w.findWarnings(ctx)
	items = append(items, texts(warnings)...)
	positions := slices.Clone(snapshot.Positions)
	slices.SortStableFunc(positions, func(a, b desk.Position) int { return b.Profit.Abs().Cmp(a.Profit.Abs()) })
	for _, position := range positions {
		items = append(items, fmt.Sprintf("%s: %s.", position.Text, wording.Gain(position.Profit)))
	}
	movers := slices.DeleteFunc(w.Watchlist(), func(row Row) bool { return !row.Priced() || math.Abs(row.Change()) < notableMove })
	slices.SortFunc(movers, func(a, b Row) int { return cmp.Compare(math.Abs(b.Change()), math.Abs(a.Change())) })
	items = append(items, texts(movers)...)
	if alerts := len(w.Alerts()); alerts > 0 {
		items = append(items, "You have "+wording.Count(alerts, "alert")+" set.")
	}
	if headlines := w.Headlines(); len(headlines) > 0 && snapshot.Clock.Now.Sub(headlines[0].At) < 24*time.Hour {
		items = append(items, "In the news: "+headline(headlines[0]))
	}
	return Account{Lead: lead, Items: items, Data: map[string]any{"warnings": warnings, "movers": movers}}
}

func some(count int, noun string) string {
	if count == 0 {
		return "no " + noun + "s"
	}
	return wording.Count(count, noun)
}

func hours(snapshot *desk.Snapshot) string {
	if snapshot.Clock.Open {
		return "The market is open."
	}
	opens := snapshot.Clock.NextOpen.In(market.NewYork)
	return fmt.Sprintf("The market opens at %s %s.", opens.Format("3:04 PM"), outlook{today: market.DateOf(snapshot.Clock.Now)}.when(market.DateOf(opens)))
}

// Missed gives the notices since the user was last away, or last asked: the urgent first, then in order of time.
func (w *Watcher) Missed(ctx context.Context) (Account, error) {
	if w.options.Journal == nil {
		return Account{}, errNoJournal
	}
	turns, err := store.Trail(ctx, w.options.Journal, store.Query{Kind: turnKind, Limit: lookedBack})
	if err != nil {
		return Account{}, err
	}
	entries, err := store.Trail(ctx, w.options.Journal, store.Query{Kind: noticeKind, Limit: lookedBack})
	if err != nil {
		return Account{}, err
	}
	since := lastSeen(turns, time.Now())
	notices := []events.Notice{}
	for _, entry := range entries {
		var notice events.Notice
		if entry.At.After(since) && decode(entry, &notice) {
			notices = append(notices, notice)
		}
	}
	return tellMissed(notices, len(entries) == lookedBack && entries[0].At.After(since)), nil
}

func tellMissed(notices []events.Notice, more bool) Account {
	if len(notices) == 0 {
		return Account{Lead: "You missed nothing.", Data: notices}
	}
	account := Account{Lead: wording.Count(len(notices), "thing") + " happened.", Data: notices}
	if more {
		account.Lead = fmt.Sprintf("These are the last %d things that happened. The journal has the rest.", len(notices))
	}
	for _, urgent := range []bool{true, false} {
		for _, notice := range notices {
			layout := "3:04 PM"
			if market.DateOf(notice.At) != market.DateOf(time.Now()) {
				layout = "January 2, 3:04 PM"
			}
			if notice.Urgent == urgent {
				account.Items = append(account.Items, notice.At.In(market.NewYork).Format(layout)+": "+notice.Text)
			}
		}
	}
	return account
}

// lastSeen is the start of the latest absence, or the last time of asking if
// that is later. So a few commands on coming back do not hide what came before them.
func lastSeen(turns []store.Entry, now time.Time) time.Time {
	later := now
	for _, turn := range slices.Backward(turns) {
		var detail struct {
			Command struct{ Intent intent.Intent }
		}
		if later.Sub(turn.At) >= absence || decode(turn, &detail) && detail.Command.Intent == intent.Missed {
			return turn.At
		}
		later = turn.At
	}
	if len(turns) == lookedBack {
		return later
	}
	return time.Time{}
}

func decode(entry store.Entry, into any) bool {
	detail, _ := entry.Detail.(json.RawMessage)
	return json.Unmarshal(detail, into) == nil
}

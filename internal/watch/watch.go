// Package watch keeps an eye on the market for the user: the watchlist, price
// alerts, news, and warnings before earnings, ex-dividend dates and expiry.
// It only ever tells; it has no way to place an order.
//
// Its calls for market data are spread out, since they share a rate limit with
// the quotes that stops depend on.
package watch

import (
	"context"
	"database/sql"
	"errors"
	"slices"
	"sync"
	"time"

	"outcry/internal/books"
	"outcry/internal/events"
	"outcry/internal/market"
	"outcry/internal/market/feed"
	"outcry/internal/store"
	"outcry/internal/trading/desk"
	"outcry/internal/watch/fresh"
)

const (
	// warnEvery, newsEvery and closedEvery count rounds of Options.Every.
	warnEvery   = 6
	newsEvery   = 6
	closedEvery = 12

	noticeKind, turnKind = "notice", "turn"
)

var errNoJournal = errors.New("the journal could not be opened, so nothing can be watched")

// Feed is the market data that watching needs. *feed.Feed has it.
type Feed interface {
	Quotes(symbols []string) (map[string]market.Quote, error)
	Bars(symbol string, period feed.Period, from, to time.Time) ([]market.Bar, error)
	News(symbol string, limit int) ([]market.News, error)
	Dividends(symbol string, from, to market.Date) ([]market.Dividend, error)
}

// Options is what a Watcher is made from.
type Options struct {
	Settings Settings
	// Journal is nil if it could not be opened.
	Journal  *sql.DB
	Feed     Feed
	Bus      *events.Bus
	Snapshot func() *desk.Snapshot
	// Earnings is a stock's next report, or zero if it is unknown.
	Earnings func(symbol string, from market.Date) market.Date
	// Books has the options written at other brokers. It is nil if they could not be opened.
	Books *books.Books
	// Every is the time between looks at the quotes.
	Every time.Duration
}

// Changed is published on the bus when what a Watcher shows may have changed.
type Changed struct{}

// Watcher is safe for concurrent use.
type Watcher struct {
	options   Options
	started   time.Time
	dailyBars fresh.Cache[barsKey, []market.Bar]
	dividends fresh.Cache[dayKey, []market.Dividend]
	spots     fresh.Cache[string, market.Quote]
	// warned is the keys of the warnings given since the start. Only WatchDays uses it.
	warned map[string]bool
	// changing orders changes to the journal, so that mu is never held over a write.
	changing sync.Mutex

	mu        sync.Mutex
	watchlist []string
	alerts    []Alert
	quotes    map[string]market.Quote
	closes    map[dayKey]market.Price
	headlines []market.News
	warnings  []Warning
}

// dayKey is a stock as of one day.
type dayKey struct {
	symbol string
	today  market.Date
}

// Open reads the watchlist and the alerts. If it cannot, the Watcher starts without them.
func Open(ctx context.Context, options Options) (*Watcher, error) {
	w := &Watcher{
		options: options, started: options.Snapshot().Clock.Now,
		warned: map[string]bool{}, quotes: map[string]market.Quote{}, closes: map[dayKey]market.Price{},
	}
	w.dailyBars.MaxAge, w.dailyBars.Load = 12*time.Hour, w.loadDailyBars
	w.dividends.MaxAge, w.dividends.Load = 12*time.Hour, w.loadDividends
	w.spots.MaxAge, w.spots.Load = options.Every*warnEvery/2, w.quote
	if options.Journal == nil {
		return w, nil
	}
	return w, w.reload(ctx)
}

// WatchPrices fires alerts until ctx ends. It runs apart from WatchDays, so that no slower look delays one.
func (w *Watcher) WatchPrices(ctx context.Context) error {
	w.rounds(ctx, func(round int) { w.lookAtQuotes(ctx, round) })
	return nil
}

// WatchDays gives warnings, and follows the news and closing prices, until ctx ends.
func (w *Watcher) WatchDays(ctx context.Context) error {
	w.rounds(ctx, func(round int) {
		if round%warnEvery == 0 {
			w.warn(ctx)
		}
		if round%newsEvery == 1 {
			w.followNews(ctx, round/newsEvery)
		}
		w.learnOneClose(round)
	})
	return nil
}

func (w *Watcher) rounds(ctx context.Context, look func(round int)) {
	ticker := time.NewTicker(w.options.Every)
	defer ticker.Stop()
	for round := 0; ; round++ {
		look(round)
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
	}
}

// reload copies the journal's watchlist and alerts into memory.
func (w *Watcher) reload(ctx context.Context) error {
	watchlist, err := query(ctx, w.options.Journal, `SELECT symbol FROM watchlist ORDER BY symbol`, func(symbol *string) []any { return []any{symbol} })
	if err != nil {
		return err
	}
	alerts, err := query(ctx, w.options.Journal, `SELECT id, symbol, below, above, condition FROM alerts ORDER BY id`,
		func(a *Alert) []any { return []any{&a.ID, &a.Symbol, &a.Below, &a.Above, &a.Condition} })
	if err != nil {
		return err
	}
	w.update(func() { w.watchlist, w.alerts = watchlist, alerts })
	return nil
}

func query[T any](ctx context.Context, db *sql.DB, text string, fields func(*T) []any) (found []T, err error) {
	rows, err := db.QueryContext(ctx, text)
	if err != nil {
		return nil, err
	}
	defer func() { _ = rows.Close() }()
	for rows.Next() {
		var next T
		if err := rows.Scan(fields(&next)...); err != nil {
			return nil, err
		}
		found = append(found, next)
	}
	return found, rows.Err()
}

// change runs one statement on the journal, and reports how many rows it touched.
func (w *Watcher) change(ctx context.Context, statement string, args ...any) (rows int64, err error) {
	if w.options.Journal == nil {
		return 0, errNoJournal
	}
	result, err := w.options.Journal.ExecContext(ctx, statement, args...)
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}

// edit is change, for the watchlist and the alerts.
func (w *Watcher) edit(ctx context.Context, statement string, args ...any) (rows int64, err error) {
	w.changing.Lock()
	defer w.changing.Unlock()
	if rows, err = w.change(ctx, statement, args...); err != nil {
		return 0, err
	}
	return rows, w.reload(context.WithoutCancel(ctx))
}

func (w *Watcher) update(change func()) {
	w.mu.Lock()
	change()
	w.mu.Unlock()
	w.options.Bus.Publish(Changed{})
}

// announce tells the user even if the journal cannot keep it for "what did I miss".
func (w *Watcher) announce(ctx context.Context, kind, symbol, text string) {
	notice := events.Notice{At: time.Now(), Kind: kind, Symbol: symbol, Text: text}
	w.record(ctx, notice)
	w.options.Bus.Publish(notice)
}

func (w *Watcher) record(ctx context.Context, notice events.Notice) {
	if w.options.Journal != nil {
		_ = store.Append(context.WithoutCancel(ctx), w.options.Journal, store.Entry{At: notice.At, Kind: noticeKind, Summary: notice.Text, Detail: notice})
	}
}

// Started is the notice of a start, for a user who was not there to see it. It
// is kept for "what did I miss" if Outcry has been spoken to before.
func (w *Watcher) Started(ctx context.Context) events.Notice {
	notice := events.Notice{At: time.Now(), Kind: events.KindRestart, Text: "Outcry has started, in confirm mode."}
	if snapshot := w.options.Snapshot(); snapshot.Halted {
		notice.Text += " Trading is halted: " + snapshot.HaltReason + "."
	}
	if w.options.Journal != nil {
		if turns, _ := store.Trail(ctx, w.options.Journal, store.Query{Kind: turnKind, Limit: 1}); len(turns) > 0 {
			w.record(ctx, notice)
		}
	}
	return notice
}

func (w *Watcher) today() market.Date { return market.DateOf(w.options.Snapshot().Clock.Now) }

// followed is the stocks that are held or watched, in order.
func (w *Watcher) followed() []string {
	w.mu.Lock()
	names := slices.Clone(w.watchlist)
	w.mu.Unlock()
	for _, position := range w.options.Snapshot().Positions {
		names = append(names, position.Underlying)
	}
	return distinct(names)
}

func distinct(names []string) []string {
	slices.Sort(names)
	return slices.Compact(names)
}

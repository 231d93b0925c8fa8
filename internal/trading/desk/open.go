package desk

import (
	"context"
	"database/sql"
	"os"
	"path/filepath"
	"time"

	"github.com/rs/zerolog"

	"outcry/internal/events"
	"outcry/internal/market"
	"outcry/internal/market/feed"
	"outcry/internal/trading/desk/internal/broker"
	"outcry/internal/trading/risk"
	"outcry/internal/trading/strategy"
)

// Options is what a desk runs on. The caller holds the account's lock.
type Options struct {
	Endpoint feed.Endpoint
	Feed     *feed.Feed
	// Folder is the account's own, where the latch is kept.
	Folder string
	// Journal is nil when it could not be opened. The desk is then halted, and can still close.
	Journal *sql.DB
	// Note is the path of the strategy note, which ReloadRules reads again.
	Note   string
	Limits risk.Limits
	// Earnings is a stock's first report on or after a day, or zero. It may be nil.
	Earnings func(symbol string, from market.Date) market.Date
	Bus      *events.Bus
	Log      zerolog.Logger
}

// world is all that effects and previews may touch.
type world struct {
	broker   *broker.Client
	feed     *feed.Feed
	journal  *sql.DB
	latch    latchFile
	bus      *events.Bus
	log      zerolog.Logger
	earnings func(symbol string, from market.Date) market.Date
	elapsed  func() time.Duration
}

// assemble restores the machine from the journal and the latch. It asks nothing of the broker.
func assemble(ctx context.Context, options Options, now instant, run string) (*machine, *world, error) {
	client, err := broker.New(options.Endpoint)
	if err != nil {
		return nil, nil, err
	}
	if err := os.MkdirAll(options.Folder, 0o700); err != nil {
		return nil, nil, err
	}
	w := &world{
		broker: client, feed: options.Feed, journal: options.Journal, latch: latchFile(filepath.Join(options.Folder, "latch")),
		bus: options.Bus, log: options.Log, earnings: options.Earnings,
	}
	if w.earnings == nil {
		w.earnings = func(string, market.Date) market.Date { return 0 }
	}
	m := &machine{
		state: state{now: now, kind: options.Endpoint.Kind, limits: &options.Limits, rules: strategy.DefaultRules()},
		run:   run, meter: meter{unlimited: options.Endpoint.Unmetered},
		filledAt: map[string]time.Duration{}, cancelAskedAt: map[string]time.Duration{},
	}
	used := true
	if w.journal != nil {
		if m.ledger, used, err = loadLedger(ctx, w.journal); err != nil {
			// What cannot be read must not be written over.
			w.log.Error().Err(err).Msg("reading the journal")
			m.ledger, w.journal = ledger{}, nil
		}
	}
	m.halt = w.latch.read(!used)
	m.latch.written = m.halt
	if w.journal == nil {
		m.journal.dirty = true
	}
	m.restore()
	return m, w, nil
}

// restore takes every order that was not over when the ledger was written as one that may have been sent.
func (m *machine) restore() {
	if lastGood, err := strategy.ParseRules(strategy.NoteName, []byte(m.Rules)); err == nil {
		m.rules = lastGood
	}
	for _, o := range m.Orders {
		if o.sentAt = m.now.Elapsed; o.State == journalling || o.State == sending {
			o.State = unknown
		}
	}
	m.restart()
	if m.halt != "" {
		m.endEntries("trading is halted", everyPosition)
	}
}

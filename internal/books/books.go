// Package books keeps a covered-call writer's records across brokers. It
// stores what each file, account and spoken note says, and works the lots and
// gains out afresh from all of it, so that any import can be undone.
package books

import (
	"context"
	"database/sql"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"outcry/internal/advisor/llm"
	"outcry/internal/books/ledger"
	"outcry/internal/books/record"
	"outcry/internal/books/report"
	"outcry/internal/books/suggest"
	"outcry/internal/config"
	"outcry/internal/market"
	"outcry/internal/store"
)

// Settings is the section "books".
type Settings struct {
	Sheltered []string       `yaml:"sheltered"`
	Deltas    suggest.Deltas `yaml:"deltas"`
}

// Validate implements the check that config.Settings makes.
func (s *Settings) Validate() error { return s.Deltas.Validate() }

// Books is the one set of records. Several processes may have it open.
type Books struct {
	Settings Settings
	// Models is called only when a file needs a model. If it is nil, such a file is refused.
	Models func(ctx context.Context) (llm.Asker, error)
	// Now is the wall clock, which dates drafts and spoken trades.
	Now func() time.Time

	home config.Home
	db   *sql.DB

	viewing  sync.Mutex
	view     *View
	revision int64
}

// Open opens the books, and makes them if there are none.
func Open(ctx context.Context, home config.Home, settings *config.Settings) (*Books, error) {
	b := &Books{home: home, Now: time.Now}
	err := settings.Section("books", &b.Settings)
	if err == nil {
		b.db, err = store.Open(ctx, filepath.Join(home.Data, "books.db"), store.BooksSchema)
	}
	if err != nil {
		return nil, err
	}
	return b, nil
}

// Close closes the database.
func (b *Books) Close() error { return b.db.Close() }

// Today is the date in New York.
func (b *Books) Today() market.Date { return market.DateOf(b.Now()) }

// View is the books at one moment. It is shared, and must not be changed.
type View struct {
	// Real has every real account. Tax figures come from it alone.
	Real *ledger.Ledger
	// Simulated has the practice and paper accounts.
	Simulated *ledger.Ledger
}

// View works out the ledgers, unless nothing has changed since it last did.
func (b *Books) View(ctx context.Context) (*View, error) {
	b.viewing.Lock()
	defer b.viewing.Unlock()
	var revision int64
	if err := b.db.QueryRowContext(ctx, `SELECT number FROM revision`).Scan(&revision); err != nil {
		return nil, err
	}
	if b.view != nil && revision == b.revision {
		return b.view, nil
	}
	sources, err := b.loadSources(ctx)
	if err != nil {
		return nil, err
	}
	view, err := b.replay(ctx, record.Merge(sources), 0)
	if err == nil {
		b.view, b.revision = view, revision
	}
	return view, err
}

func (b *Books) replay(ctx context.Context, entries []*record.Entry, since market.Date) (*View, error) {
	realConditions, allConditions, err := b.loadConditions(ctx)
	if err != nil {
		return nil, err
	}
	var realEntries, simulated []*record.Entry
	for _, entry := range entries {
		if entry.Account.Simulated() {
			simulated = append(simulated, entry)
		} else {
			realEntries = append(realEntries, entry)
		}
	}
	return &View{
		Real:      ledger.Replay(realEntries, ledger.Options{Conditions: realConditions, Sheltered: b.Settings.Sheltered, Since: since}),
		Simulated: ledger.Replay(simulated, ledger.Options{Conditions: allConditions}),
	}, nil
}

// change makes one change to the books, whole or not at all.
func (b *Books) change(ctx context.Context, write func(tx *sql.Tx) error) error {
	tx, err := b.db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	if err := write(tx); err != nil {
		return err
	}
	if _, err := tx.ExecContext(ctx, `UPDATE revision SET number = number + 1`); err != nil {
		return err
	}
	return tx.Commit()
}

type querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

// each runs a query and hands over its rows one by one.
func each(ctx context.Context, db querier, scan func(rows *sql.Rows) error, query string, args ...any) error {
	rows, err := db.QueryContext(ctx, query, args...)
	if err != nil {
		return err
	}
	defer func() { _ = rows.Close() }()
	for rows.Next() {
		if err := scan(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}

// Holdings are the selected ones, of real accounts and then of simulated.
func (v *View) Holdings(selected report.Selection) []*ledger.Holding {
	return selected.Of(slices.Concat(v.Real.Holdings, v.Simulated.Holdings))
}

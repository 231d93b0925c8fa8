package research

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"

	"outcry/internal/market"
	"outcry/internal/trading/backtest"
)

// State is what has become of a lock-box.
type State string

// The states.
const (
	// Sealed bars have been seen by no search and no test.
	Sealed State = "sealed"
	// Spent bars have been seen before, so they can confirm nothing.
	Spent State = "spent"
	// Opened bars were tested by this research.
	Opened State = "opened"
)

// LockBox is the latest sessions, withheld from every search.
type LockBox struct {
	From     market.Date `json:"from"`
	To       market.Date `json:"to"`
	Sessions int         `json:"sessions"`
	State    State       `json:"state"`
	// SeenThrough is the last day of a spent box that was looked at, and Wanted how many more sessions make a new one.
	SeenThrough market.Date `json:"seen_through,omitempty"`
	Wanted      int         `json:"sessions_wanted,omitempty"`

	db     *sql.DB
	whole  []backtest.Instrument
	search string
}

const (
	testLook          = "test"
	fewestBoxSessions = 5
)

// Cut parts the instruments into a history that may be searched and the
// lock-box, and records that the first part is about to be seen.
func Cut(ctx context.Context, db *sql.DB, instruments []backtest.Instrument, settings Settings) (*backtest.History, *LockBox, error) {
	days, bars := sessionsOf(instruments)
	size := int(float64(len(days)) * float64(settings.LockBox))
	if size < fewestBoxSessions {
		return nil, nil, fmt.Errorf("%d sessions are too few to cut a lock-box from", len(days))
	}
	box := &LockBox{To: days[len(days)-1], State: Sealed, db: db, whole: instruments, search: "search daily"}
	if bars > len(days)*len(instruments) {
		box.search = "search intraday"
	}
	var history *backtest.History
	err := box.transact(ctx, func(tx *sql.Tx, earlier seen) (err error) {
		box.place(days, size, min(max(size/2, fewestBoxSessions), settings.FreshSessions), earlier)
		open := before(instruments, box.From)
		if history, err = backtest.NewHistory(open); err != nil {
			return err
		}
		return record(ctx, tx, box.search, open, days[0], days[len(days)-box.Sessions-1])
	})
	return history, box, err
}

// place starts the box after all that has been seen, if that leaves enough.
func (b *LockBox) place(days []market.Date, size, enough int, earlier seen) {
	start := len(days) - size
	unseen, _ := slices.BinarySearch(days, earlier.through+1)
	if fresh := len(days) - unseen; fresh >= enough {
		start = max(start, unseen)
	} else {
		b.State, b.SeenThrough, b.Wanted = Spent, earlier.through, enough-fresh
		// A tested period stays out of searches too, unless it is most of the data.
		if tested, _ := slices.BinarySearch(days, earlier.lastTestFrom); tested >= len(days)/2 {
			start = min(start, tested)
		}
	}
	b.From, b.Sessions = days[start], len(days)-start
}

var errSpent = errors.New("the lock-box has been seen")

// open records the test, durably, and only then hands over the bars.
func (b *LockBox) open(ctx context.Context) (*backtest.History, error) {
	err := b.transact(ctx, func(tx *sql.Tx, earlier seen) error {
		// Another process may have looked since the cut.
		if earlier.through >= b.From {
			b.State, b.SeenThrough = Spent, earlier.through
			return errSpent
		}
		return record(ctx, tx, testLook, b.whole, b.From, b.To)
	})
	if err != nil {
		return nil, err
	}
	b.State = Opened
	return backtest.NewHistory(b.whole)
}

// seen is what earlier looks have used up.
type seen struct{ through, lastTestFrom market.Date }

func (b *LockBox) transact(ctx context.Context, work func(*sql.Tx, seen) error) error {
	tx, err := b.db.BeginTx(ctx, nil)
	if err != nil {
		return fmt.Errorf("the lock-box record cannot be written: %w", err)
	}
	defer tx.Rollback()
	earlier, err := b.seen(ctx, tx)
	if err != nil {
		return fmt.Errorf("the lock-box record cannot be read: %w", err)
	}
	if err := work(tx, earlier); err != nil {
		return err
	}
	return tx.Commit()
}

func (b *LockBox) seen(ctx context.Context, tx *sql.Tx) (earlier seen, err error) {
	rows, err := tx.QueryContext(ctx, `SELECT symbol, kind, first_day, last_day, fingerprint FROM looks WHERE kind IN (?, ?)`, testLook, b.search)
	if err != nil {
		return earlier, err
	}
	defer rows.Close()
	moves := map[string]string{}
	for _, instrument := range b.whole {
		moves[instrument.Symbol] = risesAndFalls(instrument.Bars)
	}
	for rows.Next() {
		var symbol, kind, fingerprint string
		var first, last market.Date
		if err := rows.Scan(&symbol, &kind, &first, &last, &fingerprint); err != nil {
			return earlier, err
		}
		_, same := moves[symbol]
		for _, all := range moves {
			same = same || fingerprint != "" && strings.Contains(all, fingerprint)
		}
		if same {
			earlier.through = max(earlier.through, last)
		}
		if same && kind == testLook {
			earlier.lastTestFrom = max(earlier.lastTestFrom, first)
		}
	}
	return earlier, rows.Err()
}

func record(ctx context.Context, tx *sql.Tx, kind string, instruments []backtest.Instrument, first, last market.Date) error {
	const fingerprintBars = 65
	for _, instrument := range instruments {
		var fingerprint string
		if bars := instrument.Bars; kind == testLook && len(bars) >= fingerprintBars {
			fingerprint = risesAndFalls(bars[len(bars)-fingerprintBars:])
		}
		_, err := tx.ExecContext(ctx, `INSERT OR IGNORE INTO looks (symbol, kind, first_day, last_day, fingerprint) VALUES (?, ?, ?, ?, ?)`,
			instrument.Symbol, kind, int32(first), int32(last), fingerprint)
		if err != nil {
			return fmt.Errorf("the lock-box record cannot be written: %w", err)
		}
	}
	return nil
}

func risesAndFalls(bars []market.Bar) string {
	var moves strings.Builder
	for at := 1; at < len(bars); at++ {
		if bars[at].Close > bars[at-1].Close {
			moves.WriteByte('+')
		} else {
			moves.WriteByte('-')
		}
	}
	return moves.String()
}

func sessionsOf(instruments []backtest.Instrument) (days []market.Date, bars int) {
	for _, instrument := range instruments {
		for _, bar := range instrument.Bars {
			days = append(days, market.DateOf(bar.Time))
		}
	}
	bars = len(days)
	slices.Sort(days)
	return slices.Compact(days), bars
}

// before leaves out an instrument that begins inside the box.
func before(instruments []backtest.Instrument, day market.Date) (open []backtest.Instrument) {
	for _, instrument := range instruments {
		if instrument.Bars = backtest.Between(instrument.Bars, 0, day-1); len(instrument.Bars) > 1 {
			open = append(open, instrument)
		}
	}
	return open
}

package desk

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"github.com/shopspring/decimal"

	"outcry/internal/events"
	"outcry/internal/market"
	"outcry/internal/store"
)

const (
	saveRetry = 2 * time.Second
	// driftEvery spaces out the saves that nothing urgent asks for.
	driftEvery = 5 * time.Second
	// mostUnsaved bounds the trail held back while the journal cannot be written.
	mostUnsaved = 20_000

	decisionKind = "decision"
	tradeKind    = "trade"
)

var errNoJournal = errors.New("it could not be read at the start")

// journalState has one save in flight at most, so that an older ledger never overwrites a newer.
type journalState struct {
	dirty, drifted, saving bool
	unsaved                []store.Entry
	// started numbers the saves, and durable is the last that succeeded.
	started, durable int
	savedAt, retryAt time.Duration
}

func (j *journalState) add(entries ...store.Entry) {
	j.unsaved, j.dirty = append(j.unsaved, entries...), true
	j.unsaved = j.unsaved[max(len(j.unsaved)-mostUnsaved, 0):]
}

func (m *machine) scheduleSave() {
	j := &m.journal
	// A quiet day is saved too, so that a start never has far to look back.
	j.drifted = j.drifted || m.sync.caughtUp && m.marketNow().Sub(m.AsOf) > lookBack
	if j.saving || !m.due(j.retryAt) || !j.dirty && (!j.drifted || m.since(j.savedAt) < driftEvery) {
		return
	}
	if m.sync.caughtUp {
		m.AsOf = m.marketNow()
	}
	j.started++
	m.do(save{j.started, m.frozen().ledger, j.unsaved})
	j.saving, j.dirty, j.drifted, j.unsaved, j.savedAt = true, false, false, nil, m.now.Elapsed
}

// save writes the ledger and the trail's new entries in one transaction.
type save struct {
	number  int
	ledger  ledger
	entries []store.Entry
}

func (s save) perform(w *world) event { return saved{s, s.write(w.journal)} }

func (s save) write(journal *sql.DB) error {
	if journal == nil {
		return errNoJournal
	}
	body, err := json.Marshal(s.ledger)
	if err != nil {
		return err
	}
	ctx := context.Background()
	tx, err := journal.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	if _, err := tx.ExecContext(ctx, `INSERT OR REPLACE INTO desk (id, ledger) VALUES (1, ?)`, string(body)); err != nil {
		return err
	}
	for _, entry := range s.entries {
		if err := store.Append(ctx, tx, entry); err != nil {
			return err
		}
	}
	return tx.Commit()
}

type saved struct {
	save
	err error
}

func (s saved) apply(m *machine) {
	j := &m.journal
	j.saving = false
	if s.err == nil {
		j.durable, m.journalFault = s.number, ""
		return
	}
	later := j.unsaved
	j.unsaved = nil
	j.add(slices.Concat(s.entries, later)...)
	if errors.Is(s.err, errNoJournal) && m.journalFault == "" {
		m.announce(events.Notice{Kind: events.KindAlarm, Urgent: true,
			Text: "The journal cannot be read, so I do not know your stops and am watching none. Close what needs it, or restore a backup."})
	}
	j.retryAt, m.journalFault = m.after(saveRetry), s.err.Error()
	m.trip("the journal cannot be written")
}

// loadLedger reports false for an account that has never been used.
func loadLedger(ctx context.Context, journal *sql.DB) (loaded ledger, found bool, err error) {
	var body []byte
	err = journal.QueryRowContext(ctx, `SELECT ledger FROM desk`).Scan(&body)
	if errors.Is(err, sql.ErrNoRows) {
		return ledger{}, false, nil
	}
	if err == nil {
		err = json.Unmarshal(body, &loaded)
	}
	return loaded, true, err
}

// ClosedTrade is a position that has ended.
type ClosedTrade struct {
	Underlying  string           `json:"underlying"`
	Structure   market.Structure `json:"structure"`
	Description string           `json:"description"`
	Owner       Origin           `json:"owner"`
	OpenedAt    time.Time        `json:"opened_at"`
	ClosedAt    time.Time        `json:"closed_at"`
	// Profit is before fees. For units closed elsewhere it rests on their last mark.
	Profit decimal.Decimal `json:"profit"`
	Reason string          `json:"reason"`
}

// ClosedTrades is the newest trades in a stock, or in all for an empty symbol, newest first.
func ClosedTrades(ctx context.Context, journal *sql.DB, symbol string, most int) ([]ClosedTrade, error) {
	rows, err := journal.QueryContext(ctx, `SELECT detail FROM trail
		WHERE kind = ?1 AND (?2 = '' OR detail ->> 'underlying' = ?2) ORDER BY id DESC LIMIT ?3`, tradeKind, symbol, most)
	if err != nil {
		return nil, err
	}
	defer func() { _ = rows.Close() }()
	trades := []ClosedTrade{}
	for rows.Next() {
		var detail []byte
		var trade ClosedTrade
		if err := rows.Scan(&detail); err != nil {
			return nil, err
		}
		if err := json.Unmarshal(detail, &trade); err != nil {
			return nil, err
		}
		trades = append(trades, trade)
	}
	return trades, rows.Err()
}

package store

import (
	"context"
	"crypto/rand"
	"database/sql"
	"encoding/json"
	"slices"
	"strings"
	"time"
)

// Entry is one line of the audit trail. A turn and the decision, orders and
// fills that follow from it share a trace.
type Entry struct {
	ID    int64     `json:"id"`
	At    time.Time `json:"at"`
	Trace string    `json:"trace"`
	// Kind is turn, decision, order, fill, notice and so on.
	Kind    string `json:"kind"`
	Summary string `json:"summary"`
	// Detail is stored as JSON, and read back as a json.RawMessage.
	Detail any `json:"detail"`
}

// NewTrace makes an id to follow one turn by.
func NewTrace() string { return strings.ToLower(rand.Text()[:12]) }

// Executor is a database or a transaction.
type Executor interface {
	ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error)
}

// Append adds an entry to a journal's trail.
func Append(ctx context.Context, db Executor, entry Entry) error {
	detail, err := json.Marshal(entry.Detail)
	if err != nil {
		return err
	}
	_, err = db.ExecContext(ctx, `INSERT INTO trail (at, trace, kind, summary, detail) VALUES (?, ?, ?, ?, ?)`,
		entry.At.UnixMicro(), entry.Trace, entry.Kind, entry.Summary, string(detail))
	return err
}

// Query selects from the trail. A field left empty selects everything.
type Query struct {
	Trace string
	Kind  string
	// BeforeID pages backwards.
	BeforeID int64
	Limit    int
}

// Trail returns the newest matching entries, oldest first.
func Trail(ctx context.Context, db *sql.DB, query Query) ([]Entry, error) {
	text, args := `SELECT id, at, trace, kind, summary, detail FROM trail WHERE true`, []any{}
	if query.Trace != "" {
		text, args = text+` AND trace = ?`, append(args, query.Trace)
	}
	if query.Kind != "" {
		text, args = text+` AND kind = ?`, append(args, query.Kind)
	}
	if query.BeforeID != 0 {
		text, args = text+` AND id < ?`, append(args, query.BeforeID)
	}
	text += ` ORDER BY id DESC`
	if query.Limit != 0 {
		text, args = text+` LIMIT ?`, append(args, query.Limit)
	}
	rows, err := db.QueryContext(ctx, text, args...)
	if err != nil {
		return nil, err
	}
	defer func() { _ = rows.Close() }()
	entries := []Entry{}
	for rows.Next() {
		var entry Entry
		var micros int64
		var detail []byte
		if err := rows.Scan(&entry.ID, &micros, &entry.Trace, &entry.Kind, &entry.Summary, &detail); err != nil {
			return nil, err
		}
		entry.At, entry.Detail = time.UnixMicro(micros), json.RawMessage(detail)
		entries = append(entries, entry)
	}
	slices.Reverse(entries)
	return entries, rows.Err()
}

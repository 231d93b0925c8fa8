package dive

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"outcry/internal/advisor/llm"
	"outcry/internal/store"
)

// The kinds of entry that the advisor adds to the trail.
const (
	KindDive      = "dive"
	KindVerdict   = "verdict"
	KindAssistant = "assistant"
)

// Journal is the advisor's part of an account's journal.
type Journal struct{ DB *sql.DB }

// ErrNoDive means that no such dive is on record.
var ErrNoDive = errors.New("there is no such dive on record")

var errNoJournal = errors.New("the journal is not open")

// write commits even when the work was cancelled, since the calls were still made.
func (j Journal) write(ctx context.Context, steps func(context.Context, *sql.Tx) error) error {
	if j.DB == nil {
		return errNoJournal
	}
	ctx = context.WithoutCancel(ctx)
	tx, err := j.DB.BeginTx(ctx, nil)
	if err == nil {
		defer func() { _ = tx.Rollback() }()
		if err = steps(ctx, tx); err == nil {
			err = tx.Commit()
		}
	}
	if err != nil {
		return fmt.Errorf("the journal could not be written: %w", err)
	}
	return nil
}

// record adds a line to the trail, with the model calls behind it.
func (j Journal) record(ctx context.Context, entry store.Entry, calls []llm.Call) error {
	return j.write(ctx, func(ctx context.Context, tx *sql.Tx) error { return appendWithCalls(ctx, tx, entry, calls) })
}

func appendWithCalls(ctx context.Context, tx *sql.Tx, entry store.Entry, calls []llm.Call) error {
	entry.At = time.Now()
	for _, c := range calls {
		_, err := tx.ExecContext(ctx, `INSERT INTO model_calls
			(at, trace, member, model, system, prompt, reply, prompt_tokens, generated_tokens, took_ns, load_ns, error)
			VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
			entry.At.UnixMicro(), entry.Trace, c.Member, c.Model, c.System, c.Prompt, c.Reply, c.PromptTokens, c.GeneratedTokens, c.Took, c.Load, c.Error)
		if err != nil {
			return err
		}
	}
	return store.Append(ctx, tx, entry)
}

// recordDive gives the result its id. An empty key keeps the verdict from being given again.
func (j Journal) recordDive(ctx context.Context, result *Result, key string, calls []llm.Call) error {
	return j.write(ctx, func(ctx context.Context, tx *sql.Tx) error {
		text, err := json.Marshal(result)
		if err != nil {
			return err
		}
		err = tx.QueryRowContext(ctx, `INSERT INTO dives (at, trace, symbol, key, result) VALUES (?, ?, ?, nullif(?, ''), ?) RETURNING id`,
			result.At.UnixMicro(), result.Trace, result.Symbol, key, string(text)).Scan(&result.ID)
		if err != nil {
			return err
		}
		summary := fmt.Sprintf("Dive %d. %s", result.ID, result.Spoken())
		detail := map[string]any{"dive": result.ID, "verdict": result.Verdict, "structure": result.Structure, "veto": result.Veto}
		return appendWithCalls(ctx, tx, store.Entry{Trace: result.Trace, Kind: KindDive, Summary: summary, Detail: detail}, calls)
	})
}

func query[Row any](ctx context.Context, db *sql.DB, scan func(*sql.Rows, *Row) error, text string, args ...any) ([]Row, error) {
	if db == nil {
		return nil, errNoJournal
	}
	rows, err := db.QueryContext(ctx, text, args...)
	if err != nil {
		return nil, err
	}
	defer func() { _ = rows.Close() }()
	found := []Row{}
	for rows.Next() {
		var row Row
		if err := scan(rows, &row); err != nil {
			return nil, err
		}
		found = append(found, row)
	}
	return found, rows.Err()
}

func scanDive(rows *sql.Rows, result *Result) error {
	var id int64
	var text []byte
	err := errors.Join(rows.Scan(&id, &text), json.Unmarshal(text, result))
	result.ID = id
	return err
}

func first(dives []Result, err error) (Result, error) {
	if len(dives) == 0 {
		return Result{}, cmp.Or(err, ErrNoDive)
	}
	return dives[0], err
}

// Dive is one past dive.
func (j Journal) Dive(ctx context.Context, id int64) (Result, error) {
	return first(query(ctx, j.DB, scanDive, `SELECT id, result FROM dives WHERE id = ?`, id))
}

// Dives is the latest dives, newest first, on one symbol or, if that is empty, on any.
func (j Journal) Dives(ctx context.Context, symbol string, limit int) ([]Result, error) {
	return query(ctx, j.DB, scanDive, `SELECT id, result FROM dives WHERE ?1 IN ('', symbol) ORDER BY id DESC LIMIT ?2`, symbol, limit)
}

func (j Journal) recorded(ctx context.Context, key string) (Result, error) {
	return first(query(ctx, j.DB, scanDive, `SELECT id, result FROM dives WHERE key = ? ORDER BY id DESC LIMIT 1`, key))
}

func (j Journal) lastOfRobo(ctx context.Context, symbol string) (Result, error) {
	return first(query(ctx, j.DB, scanDive, `SELECT id, result FROM dives WHERE symbol = ? AND result ->> 'robo' ORDER BY id DESC LIMIT 1`, symbol))
}

// Calls is the model calls of one trace, in the order that they ended.
func (j Journal) Calls(ctx context.Context, trace string) ([]llm.Call, error) {
	return query(ctx, j.DB, func(rows *sql.Rows, c *llm.Call) error {
		return rows.Scan(&c.Member, &c.Model, &c.System, &c.Prompt, &c.Reply, &c.PromptTokens, &c.GeneratedTokens, &c.Took, &c.Load, &c.Error)
	}, `SELECT member, model, system, prompt, reply, prompt_tokens, generated_tokens, took_ns, load_ns, error
		FROM model_calls WHERE trace = ? ORDER BY id`, trace)
}

// Vectors returns those of the notes' vectors that are kept.
func (j Journal) Vectors(ctx context.Context, keys []string) (map[string][]float32, error) {
	wanted, err := json.Marshal(keys)
	if err != nil {
		return nil, err
	}
	vectors := map[string][]float32{}
	_, err = query(ctx, j.DB, func(rows *sql.Rows, key *string) error {
		var packed []byte
		if err := rows.Scan(key, &packed); err != nil {
			return err
		}
		vectors[*key] = make([]float32, len(packed)/4)
		_, err := binary.Decode(packed, binary.LittleEndian, vectors[*key])
		return err
	}, `SELECT key, vector FROM note_vectors WHERE key IN (SELECT value FROM json_each(?))`, string(wanted))
	return vectors, err
}

// KeepVectors saves the notes' vectors for the next run.
func (j Journal) KeepVectors(ctx context.Context, vectors map[string][]float32) error {
	return j.write(ctx, func(ctx context.Context, tx *sql.Tx) error {
		for key, vector := range vectors {
			packed, err := binary.Append(nil, binary.LittleEndian, vector)
			if err == nil {
				_, err = tx.ExecContext(ctx, `INSERT OR REPLACE INTO note_vectors (key, vector) VALUES (?, ?)`, key, packed)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

package books

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"outcry/internal/books/record"
)

const recordColumns = `line, account, kind, date, second, settled, symbol, effect, quantity, price, fees, amount, reference, details`

// insertSource gives the source its id.
func insertSource(ctx context.Context, tx *sql.Tx, source *record.Source, report any) error {
	encoded, err := json.Marshal(report)
	if err != nil {
		return err
	}
	err = tx.QueryRowContext(ctx,
		`INSERT INTO sources (hash, name, format, origin, account_stated, at, report) VALUES (?, ?, ?, ?, ?, ?, ?) RETURNING id`,
		source.Hash, source.Name, source.Format, source.Origin, source.AccountStated, source.At.Unix(), string(encoded),
	).Scan(&source.ID)
	if err != nil {
		return err
	}
	return insertRecords(ctx, tx, source.ID, 0, source.Records)
}

// insertRecords writes many rows a statement, since each call into SQLite costs more than a row does.
func insertRecords(ctx context.Context, tx *sql.Tx, source int64, position int, records []record.Record) error {
	const rowsAtOnce, oneRow = 50, `,(?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`
	var values []any
	for chunk := range slices.Chunk(records, rowsAtOnce) {
		values = values[:0]
		for at := range chunk {
			row := &chunk[at]
			var details []byte
			if row.Details != nil {
				details, _ = json.Marshal(row.Details) // it holds only text and numbers
			}
			values = append(values, source, int64(position), int64(row.Line), string(row.Account), string(row.Kind),
				int64(row.Date), int64(row.Second), int64(row.Settled), row.Symbol, string(row.Effect),
				row.Quantity.String(), row.Price.String(), row.Fees.String(), row.Amount.String(), row.Reference, string(details))
			position++
		}
		statement := `INSERT INTO records (source, position, ` + recordColumns + `) VALUES ` + strings.Repeat(oneRow, len(chunk))[1:]
		if _, err := tx.ExecContext(ctx, statement, values...); err != nil {
			return err
		}
	}
	return nil
}

func (b *Books) loadSources(ctx context.Context) ([]*record.Source, error) {
	imports, err := b.Imports(ctx)
	if err != nil {
		return nil, err
	}
	sources := make([]*record.Source, len(imports))
	for at := range imports {
		sources[at] = &imports[at].Source
		if sources[at].Records, err = b.loadRecords(ctx, sources[at].ID, imports[at].Report.Rows); err != nil {
			return nil, err
		}
	}
	return sources, nil
}

func (b *Books) loadRecords(ctx context.Context, source int64, expected int) ([]record.Record, error) {
	records := make([]record.Record, 0, expected)
	err := each(ctx, b.db, func(rows *sql.Rows) error {
		records = append(records, record.Record{})
		row := &records[len(records)-1]
		var details string
		err := rows.Scan(&row.Line, &row.Account, &row.Kind, &row.Date, &row.Second, &row.Settled, &row.Symbol, &row.Effect,
			&row.Quantity, &row.Price, &row.Fees, &row.Amount, &row.Reference, &details)
		if err != nil || details == "" {
			return err
		}
		return json.Unmarshal([]byte(details), &row.Details)
	}, `SELECT `+recordColumns+` FROM records WHERE source = ? ORDER BY position`, source)
	return records, err
}

// Imported is a source in the books, with what was said when it came in.
type Imported struct {
	record.Source
	Report Report `json:"report"`
	// Archived is the path of the file's copy. It is empty for a source that was no file.
	Archived string `json:"archived,omitempty"`
}

// Imports lists the sources, oldest first, without their records.
func (b *Books) Imports(ctx context.Context) ([]Imported, error) {
	imports := []Imported{}
	err := each(ctx, b.db, func(rows *sql.Rows) error {
		var one Imported
		var at int64
		var report []byte
		if err := rows.Scan(&one.ID, &one.Hash, &one.Name, &one.Format, &one.Origin, &one.AccountStated, &at, &report); err != nil {
			return err
		}
		if one.At = time.Unix(at, 0); one.Origin != record.FromAlpaca && one.Origin != record.FromUser {
			one.Archived = b.archivePath(one.Hash, one.Name)
		}
		err := json.Unmarshal(report, &one.Report)
		imports = append(imports, one)
		return err
	}, `SELECT id, hash, name, format, origin, account_stated, at, report FROM sources ORDER BY id`)
	return imports, err
}

// Undo takes an import out of the books: the one with that id, or for zero the
// latest. What other sources also tell of stays, and so does the archived file.
func (b *Books) Undo(ctx context.Context, id int64) (Imported, error) {
	imports, err := b.Imports(ctx)
	if err != nil {
		return Imported{}, err
	}
	for _, one := range slices.Backward(imports) {
		if one.ID == id && one.Origin == record.FromAlpaca {
			return one, errors.New("activity at Alpaca is booked by itself, and cannot be undone")
		}
		if one.ID == id || id == 0 && one.Origin != record.FromAlpaca {
			return one, b.change(ctx, func(tx *sql.Tx) error {
				_, err := tx.ExecContext(ctx, `DELETE FROM sources WHERE id = ?`, one.ID)
				return err
			})
		}
	}
	if id != 0 {
		return Imported{}, fmt.Errorf("there is no import %d", id)
	}
	return Imported{}, errors.New("there is no import to undo")
}

// Undone tells the user that the import is out of the books.
func (i Imported) Undone() string {
	text := fmt.Sprintf("Undid import %d: %s.", i.ID, strings.TrimSuffix(i.Name, "."))
	if i.Archived != "" {
		text += " Its copy stays at " + i.Archived + "."
	}
	return text
}

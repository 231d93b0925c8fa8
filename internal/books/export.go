package books

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"outcry/internal/books/export"
	"outcry/internal/books/ledger"
	"outcry/internal/books/record"
	"outcry/internal/books/report"
	"outcry/internal/config"
)

// LedgerFor is the ledger of real accounts, unless the words name the practice or paper account.
func (v *View) LedgerFor(account string) *ledger.Ledger {
	if named := record.Account(account); named.Matches("practice") || named.Matches("paper") {
		return v.Simulated
	}
	return v.Real
}

// Sheets are the tables of an export. A selected year makes them those of Form 8949.
func (b *Books) Sheets(ctx context.Context, selected report.Selection) ([]export.Sheet, error) {
	view, err := b.View(ctx)
	if err != nil {
		return nil, err
	}
	return export.Sheets(view.LedgerFor(selected.Account), selected), nil
}

// WriteExport writes a file. It replaces only an export of its own that nobody
// has changed, since the name could be that of the user's own tracker.
func (b *Books) WriteExport(ctx context.Context, path string, format export.Format, sheets []export.Sheet) error {
	var content bytes.Buffer
	if err := export.Write(&content, format, sheets); err != nil {
		return err
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a file", path)
	}
	old, err := readFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	ours := len(old) == 0 || bytes.Equal(old, content.Bytes())
	if err := b.db.QueryRowContext(ctx, `SELECT ? OR EXISTS (SELECT 1 FROM exports WHERE hash = ?)`, ours, hashOf(old)).Scan(&ours); err != nil {
		return err
	}
	if !ours {
		return fmt.Errorf("%s exists, and is not an unchanged export; choose another name, or delete it first", path)
	}
	if _, err := b.db.ExecContext(ctx, `INSERT OR IGNORE INTO exports VALUES (?)`, hashOf(content.Bytes())); err != nil {
		return err
	}
	return config.WriteFile(path, content.Bytes())
}

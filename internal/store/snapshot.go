package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"path/filepath"
	"strings"
)

// openExisting neither creates nor migrates.
func openExisting(path string) (*sql.DB, error) {
	return sql.Open("sqlite3", "file:"+url.PathEscape(path)+"?mode=rw&_busy_timeout=5000")
}

// Snapshot copies a database as of one moment, while others go on writing to it.
func Snapshot(ctx context.Context, path, target string) error {
	db, err := openExisting(path)
	if err != nil {
		return err
	}
	defer db.Close()
	_, err = db.ExecContext(ctx, "VACUUM INTO ?", target)
	return err
}

// CheckIntact reads every page of a database and reports the first damage.
func CheckIntact(ctx context.Context, path string) error {
	db, err := openExisting(path)
	if err != nil {
		return err
	}
	defer db.Close()
	var verdict string
	if err := db.QueryRowContext(ctx, "PRAGMA quick_check(1)").Scan(&verdict); err != nil || verdict == "ok" {
		return err
	}
	return fmt.Errorf("it is damaged: %s", strings.Join(strings.Fields(verdict), " "))
}

// Upgrade brings a database that is named for its schema up to date, and so refuses one from a newer Outcry.
func Upgrade(ctx context.Context, path string) error {
	schema := strings.TrimSuffix(filepath.Base(path), ".db")
	if _, err := fs.Stat(migrations, "migrations/"+schema); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	db, err := Open(ctx, path, Schema(schema))
	if err != nil {
		return err
	}
	return db.Close()
}

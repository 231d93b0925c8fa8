// Package store opens and migrates Outcry's SQLite databases, and keeps the
// audit trail. Every other package owns its own queries.
package store

import (
	"context"
	"database/sql"
	"embed"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	_ "github.com/mattn/go-sqlite3" // the driver
	"github.com/pressly/goose/v3"
)

// Schema names a folder of migrations.
type Schema string

// The databases. There is one journal per account, and one of each other kind.
const (
	JournalSchema  Schema = "journal"
	BooksSchema    Schema = "books"
	ResearchSchema Schema = "research"
)

//go:embed migrations
var migrations embed.FS

// Set in the address, so that they hold on every connection of the pool.
const pragmas = "_journal_mode=WAL&_synchronous=FULL&_foreign_keys=on&_busy_timeout=2000&_txlock=immediate&_stmt_cache_size=32"

// Open creates the database if need be, private to the user, and brings it to the current schema.
func Open(ctx context.Context, path string, schema Schema) (*sql.DB, error) {
	if err := createPrivate(path); err != nil {
		return nil, err
	}
	// The daemon and a command may both find the database due for migration.
	opening := flock.New(filepath.Dir(path), flock.SetFlag(os.O_RDONLY))
	if _, err := opening.TryLockContext(ctx, 5*time.Millisecond); err != nil {
		return nil, err
	}
	defer func() { _ = opening.Close() }()
	db, err := sql.Open("sqlite3", "file:"+url.PathEscape(path)+"?"+pragmas)
	if err != nil {
		return nil, err
	}
	if err := migrate(ctx, db, schema); err != nil {
		_ = db.Close()
		return nil, fmt.Errorf("open %s: %w", path, err)
	}
	return db, nil
}

// createPrivate never opens an existing file: closing it would drop the locks
// that SQLite holds on it elsewhere in this process.
func createPrivate(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o600)
	if os.IsExist(err) {
		return nil
	}
	if err != nil {
		return err
	}
	return file.Close()
}

func migrate(ctx context.Context, db *sql.DB, schema Schema) error {
	steps, err := fs.Sub(migrations, "migrations/"+string(schema))
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(goose.DialectSQLite3, db, steps)
	if err != nil {
		return err
	}
	found, known, err := provider.GetVersions(ctx)
	if err != nil {
		return err
	}
	if found > known {
		return fmt.Errorf("it was written by a newer Outcry (format %d; this one reads up to %d)", found, known)
	}
	_, err = provider.Up(ctx)
	return err
}

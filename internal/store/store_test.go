package store_test

import (
	"database/sql"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"outcry/internal/store"
)

func openJournal(t *testing.T, path string) *sql.DB {
	db, err := store.Open(t.Context(), path, store.JournalSchema)
	require.NoError(t, err)
	t.Cleanup(func() { _ = db.Close() })
	return db
}

func TestEveryConnectionIsDurableAndTheFilesArePrivate(t *testing.T) {
	path := filepath.Join(t.TempDir(), "odd ?#%20 é", "journal.db")
	db := openJournal(t, path)
	for range 3 {
		connection, err := db.Conn(t.Context())
		require.NoError(t, err)
		t.Cleanup(func() { _ = connection.Close() })
		var mode, synchronous string
		require.NoError(t, connection.QueryRowContext(t.Context(), `SELECT * FROM pragma_journal_mode, pragma_synchronous`).Scan(&mode, &synchronous))
		require.Equal(t, "wal 2", mode+" "+synchronous)
	}
	for _, file := range []string{path, path + "-wal"} {
		info, err := os.Stat(file)
		require.NoError(t, err)
		require.Equal(t, os.FileMode(0o600), info.Mode().Perm())
	}
}

func TestSeveralMayOpenANewDatabaseAtOnce(t *testing.T) {
	path := filepath.Join(t.TempDir(), "journal.db")
	var opening errgroup.Group
	for range 8 {
		opening.Go(func() error {
			db, err := store.Open(t.Context(), path, store.JournalSchema)
			if err != nil {
				return err
			}
			return db.Close()
		})
	}
	require.NoError(t, opening.Wait())
}

func TestOpenRefusesWhatItCannotRead(t *testing.T) {
	path := filepath.Join(t.TempDir(), "journal.db")
	_, err := openJournal(t, path).ExecContext(t.Context(), `INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, 1)`)
	require.NoError(t, err)
	_, err = store.Open(t.Context(), path, store.JournalSchema)
	require.ErrorContains(t, err, "written by a newer Outcry")

	path = filepath.Join(t.TempDir(), "journal.db")
	require.NoError(t, os.WriteFile(path, []byte("a shopping list"), 0o600))
	_, err = store.Open(t.Context(), path, store.JournalSchema)
	require.ErrorContains(t, err, "not a database")
	require.ErrorContains(t, err, path)
}

func TestTrailSelectsTheNewestAndListsThemOldestFirst(t *testing.T) {
	db := openJournal(t, filepath.Join(t.TempDir(), "journal.db"))
	at := time.Now().Truncate(time.Microsecond)
	for _, row := range [][3]string{{"a", "turn", "1"}, {"a", "order", "2"}, {"b", "turn", "3"}, {"b", "order", "4"}} {
		require.NoError(t, store.Append(t.Context(), db, store.Entry{At: at, Trace: row[0], Kind: row[1], Summary: row[2], Detail: []int{1}}))
	}
	for query, wanted := range map[store.Query]string{
		{}: "1234", {Limit: 2}: "34", {Trace: "a"}: "12", {Kind: "turn"}: "13", {BeforeID: 4, Limit: 2}: "23", {Trace: "' OR ''='"}: "",
	} {
		entries, err := store.Trail(t.Context(), db, query)
		require.NoError(t, err)
		var got []string
		for _, entry := range entries {
			got = append(got, entry.Summary)
			require.True(t, entry.At.Equal(at))
			require.JSONEq(t, "[1]", string(entry.Detail.(json.RawMessage)))
		}
		require.Equal(t, wanted, strings.Join(got, ""))
	}
}

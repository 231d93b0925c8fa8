package backup

import (
	"archive/zip"
	"bytes"
	"database/sql"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"outcry/internal/config"
	"outcry/internal/market"
	"outcry/internal/store"
)

func flatHome(t *testing.T) config.Home {
	home := config.HomeIn(t.TempDir(), t.TempDir())
	require.NoError(t, home.Prepare())
	return home
}

func put(t *testing.T, path, text string) {
	t.Helper()
	require.NoError(t, config.WriteFile(path, []byte(text)))
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(text)
}

// journalWith leaves the database open, so that its rows are still in the write-ahead log.
func journalWith(t *testing.T, home config.Home, mark string) *sql.DB {
	db, err := store.Open(t.Context(), home.Journal(market.Paper), store.JournalSchema)
	require.NoError(t, err)
	t.Cleanup(func() { _ = db.Close() })
	_, err = db.Exec("CREATE TABLE IF NOT EXISTS marks (mark); INSERT INTO marks VALUES (?)", mark)
	require.NoError(t, err)
	return db
}

func marksIn(t *testing.T, path string) (marks string) {
	db, err := store.Open(t.Context(), path, store.JournalSchema)
	require.NoError(t, err)
	defer db.Close()
	require.NoError(t, db.QueryRow("SELECT group_concat(mark) FROM marks").Scan(&marks))
	return marks
}

func save(t *testing.T, home config.Home) string {
	path := filepath.Join(t.TempDir(), "saved.zip")
	_, err := Save(t.Context(), home, path)
	require.NoError(t, err)
	return path
}

func restore(t *testing.T, home config.Home, path string) (Summary, error) {
	return Restore(t.Context(), home, path, time.Now())
}

func TestABackupOfARunningHomeRestoresIntoAnotherLayout(t *testing.T) {
	first := flatHome(t)
	journalWith(t, first, "filled")
	put(t, filepath.Join(first.Notes(), "theses", "BRK.B – café.md"), "hold")
	put(t, filepath.Join(first.Inbox(), "Thumbs.db"), "not SQLite")
	put(t, filepath.Join(first.Config, "evals", "case.json"), "{}")
	second := config.Home{Config: t.TempDir(), Data: t.TempDir()}
	_, err := restore(t, second, save(t, first))
	require.NoError(t, err)
	require.Equal(t, "filled", marksIn(t, second.Journal(market.Paper)))
	require.Equal(t, "hold", read(t, filepath.Join(second.Notes(), "theses", "BRK.B – café.md")))
	require.FileExists(t, filepath.Join(second.Config, "evals", "case.json"))
	require.Equal(t, read(t, first.File()), read(t, second.File()))
}

func TestABackupIsPrivateAndHoldsNoKeysLogsOrCache(t *testing.T) {
	home := flatHome(t)
	home.Cache = filepath.Join(home.Data, "cache")
	for _, path := range []string{home.Keys(), home.Keys() + "~", filepath.Join(home.State, "dashboard.key"), home.Log(), filepath.Join(home.Cache, "model"), filepath.Join(home.Data, NamePrefix+"1.zip")} {
		put(t, path, "hunter2")
	}
	require.NoError(t, os.Symlink(home.Keys(), filepath.Join(home.Notes(), "alpaca.md")))
	path := save(t, home)
	info, err := os.Stat(path)
	require.NoError(t, err)
	require.EqualValues(t, 0o600, info.Mode())

	archive, err := zip.OpenReader(path)
	require.NoError(t, err)
	defer archive.Close()
	require.NotEmpty(t, archive.File)
	for _, entry := range archive.File {
		text, err := fs.ReadFile(archive, entry.Name)
		require.NoError(t, err)
		require.NotContains(t, string(text), "hunter2", entry.Name)
	}
	_, err = Save(t.Context(), home, path)
	require.ErrorContains(t, err, "already exists")
}

func TestNotesInALinkedVaultAreSavedAndStayLinked(t *testing.T) {
	home, vault := flatHome(t), t.TempDir()
	require.NoError(t, os.RemoveAll(home.Notes()))
	require.NoError(t, os.Symlink(vault, home.Notes()))
	require.NoError(t, os.Symlink(vault, filepath.Join(vault, "loop")))
	put(t, filepath.Join(vault, "strategy.md"), "old")
	put(t, filepath.Join(vault, ".obsidian", "workspace.json"), "{}")
	path := save(t, home)
	put(t, filepath.Join(vault, "strategy.md"), "new")
	put(t, filepath.Join(vault, "later.md"), "kept")

	summary, err := restore(t, home, path)
	require.NoError(t, err)
	require.Equal(t, 2, summary.Files)
	require.Equal(t, "old", read(t, filepath.Join(vault, "strategy.md")))
	require.Equal(t, "kept", read(t, filepath.Join(vault, "later.md")))
	require.Equal(t, "new", read(t, filepath.Join(summary.Replaced, "notes", "strategy.md")))
}

func TestTheLogOfACrashedDaemonIsKeptAndNotReplayed(t *testing.T) {
	running, crashed := flatHome(t), flatHome(t)
	journalWith(t, running, "early")
	path := save(t, running)
	journalWith(t, running, "late")
	require.NoError(t, os.CopyFS(crashed.Account(market.Paper), os.DirFS(running.Account(market.Paper))))

	summary, err := restore(t, crashed, path)
	require.NoError(t, err)
	require.Equal(t, "early", marksIn(t, crashed.Journal(market.Paper)))
	require.Equal(t, "early,late", marksIn(t, filepath.Join(summary.Replaced, "data", "accounts", "paper", "journal.db")))
}

func TestEveryAccountInUseComesBackHalted(t *testing.T) {
	first, second := flatHome(t), flatHome(t)
	latch := func(home config.Home, kind market.AccountKind) string {
		return filepath.Join(home.Account(kind), "latch")
	}
	journalWith(t, first, "")
	put(t, latch(first, market.Paper), "clear")
	put(t, second.Journal(market.Practice), "")
	_, err := restore(t, second, save(t, first))
	require.NoError(t, err)
	require.Contains(t, read(t, latch(second, market.Paper)), "halted: a backup was restored")
	require.Contains(t, read(t, latch(second, market.Practice)), "halted: a backup was restored")
	require.NoFileExists(t, latch(second, market.Live))
}

func zipOf(t *testing.T, comment, name, text string) string {
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for _, pair := range [][2]string{{"config.yaml", "# from the backup"}, {name, text}} {
		entry, err := archive.CreateHeader(&zip.FileHeader{Name: pair[0]})
		require.NoError(t, err)
		_, err = entry.Write([]byte(pair[1]))
		require.NoError(t, err)
	}
	require.NoError(t, errors.Join(archive.SetComment(comment), archive.Close()))
	return file.String()
}

func TestABadBackupChangesNothing(t *testing.T) {
	future := flatHome(t)
	_, err := journalWith(t, future, "").Exec("INSERT INTO goose_db_version (version_id, is_applied) VALUES (99999, 1)")
	require.NoError(t, err)
	good := zipOf(t, signature, "notes/a.md", "unharmed")
	for wanted, file := range map[string]string{
		"is not a whole backup":     good[:len(good)/2],
		"checksum error":            string(bytes.ReplaceAll([]byte(good), []byte("unharmed"), []byte("flipped!"))),
		"was not made by":           zipOf(t, "", "notes/a.md", ""),
		`holds "notes/../../out"`:   zipOf(t, signature, "notes/../../out", ""),
		`holds "data/keys.yaml"`:    zipOf(t, signature, "data/keys.yaml", ""),
		"file is not a database":    zipOf(t, signature, "data/books.db", "plain text, and long enough to be read as a header"),
		"written by a newer Outcry": read(t, save(t, future)),
	} {
		home, path := flatHome(t), filepath.Join(t.TempDir(), "bad.zip")
		put(t, home.File(), "# mine")
		put(t, path, file)
		_, err := restore(t, home, path)
		require.ErrorContains(t, err, wanted)
		require.Equal(t, "# mine", read(t, home.File()))
	}
}

package cli

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"outcry/internal/account"
	"outcry/internal/config"
	"outcry/internal/market"
	"outcry/internal/practice"
	"outcry/internal/store"
	"outcry/internal/trading/desk"
)

func upkeepHome(t *testing.T) config.Home {
	t.Setenv("OUTCRY_HOME", t.TempDir())
	t.Setenv("OUTCRY_PROFILE", "test")
	home, err := preparedHome()
	require.NoError(t, err)
	return home
}

func requireRuns(t *testing.T, args ...string) string {
	t.Helper()
	var output strings.Builder
	require.Zero(t, Main(t.Context(), args, strings.NewReader(""), &output, &output), &output)
	return output.String()
}

// Each release adds a backup to the folder, of a practice account that bought 20 INTC
// and some NVDA calls, with 200 KO in the books. None is ever changed.
func TestWhatEachReleaseWroteIsStillRead(t *testing.T) {
	releases, err := filepath.Glob("../backup/testdata/outcry-*.zip")
	require.NoError(t, err)
	require.NotEmpty(t, releases)
	for _, release := range releases {
		t.Run(filepath.Base(release), func(t *testing.T) {
			home := upkeepHome(t)
			requireRuns(t, "restore", release)
			requireRuns(t, "doctor", "settings", "files", "account")
			require.Contains(t, requireRuns(t, "log", "--kind", "fill"), "20 shares of INTC")
			require.Regexp(t, `KO +2025-03-03 +200`, requireRuns(t, "books", "lots"))

			journal, err := store.Open(t.Context(), home.Journal(market.Practice), store.JournalSchema)
			require.NoError(t, err)
			defer journal.Close()
			broker, err := practice.Open(practice.Options{})
			require.NoError(t, err)
			restored, err := desk.Open(t.Context(), desk.Options{Endpoint: broker.Endpoint(), Folder: home.Account(market.Practice), Journal: journal})
			require.NoError(t, err)
			snapshot := restored.Snapshot()
			require.Equal(t, "a backup was restored", snapshot.HaltReason)
			require.Len(t, snapshot.Positions, 2)
			for _, position := range snapshot.Positions {
				require.NotNil(t, position.Stop, position.Text)
			}
		})
	}
}

func TestABackupGoesIntoAFolderAndARestoreWaitsForTheDaemon(t *testing.T) {
	home, folder := upkeepHome(t), t.TempDir()
	release, err := account.Choice{}.Lock(home)
	require.NoError(t, err)
	requireRuns(t, "backup", folder)
	saved, err := filepath.Glob(filepath.Join(folder, "outcry-backup-*.zip"))
	require.NoError(t, err)
	require.Len(t, saved, 1)

	var complaint strings.Builder
	require.NotZero(t, Main(t.Context(), []string{"restore", saved[0]}, nil, &complaint, &complaint))
	require.Contains(t, complaint.String(), "stop it before a restore")

	release()
	require.NoError(t, config.WriteFile(home.File(), []byte("not: [yaml")))
	requireRuns(t, "restore", saved[0])
	requireRuns(t, "doctor", "settings")
}

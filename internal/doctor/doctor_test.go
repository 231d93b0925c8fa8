package doctor

import (
	"context"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"outcry/internal/account"
	"outcry/internal/advisor/llm"
	"outcry/internal/config"
	"outcry/internal/market"
	"outcry/internal/models"
	"outcry/internal/models/modelstest"
	"outcry/internal/notes/yamldoc"
	"outcry/internal/practice"
	"outcry/internal/store"
	"outcry/internal/trading/desk"
)

func newHome(t *testing.T) config.Home {
	t.Setenv("OUTCRY_PROFILE", "test")
	home := config.HomeIn(t.TempDir(), t.TempDir())
	require.NoError(t, home.Prepare())
	return home
}

// examine gives the details found, by status, and holds every finding but an OK one to having a fix.
func examine(t *testing.T, home config.Home, withOrder bool, parts ...string) map[Status]string {
	details := map[Status]string{}
	Examine(t.Context(), home, parts, withOrder, func(finding Finding) {
		require.Equal(t, finding.Status == OK, finding.Fix == "", finding)
		details[finding.Status] += finding.Detail + "\n"
	})
	return details
}

// standIn is the practice broker on loopback, in the place of Alpaca.
type standIn struct {
	*practice.Broker
	writes  atomic.Int32
	refuses atomic.Bool
}

func newStandIn(t *testing.T, home config.Home, kind market.AccountKind) *standIn {
	broker, err := practice.Open(practice.Options{Strikes: 2})
	require.NoError(t, err)
	alpaca := &standIn{Broker: broker}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodGet {
			alpaca.writes.Add(1)
		}
		if alpaca.refuses.Load() {
			http.Error(w, `{"message": "unauthorized."}`, http.StatusUnauthorized)
			return
		}
		broker.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	require.NoError(t, config.Set(home, server.URL, "account", "loopback_url"))
	require.NoError(t, account.SaveKeys(home, kind, account.Keys{ID: broker.Endpoint().KeyID, Secret: broker.Endpoint().Secret}))
	require.NoError(t, account.Record(home, kind, account.Acknowledgement))
	return alpaca
}

func TestWithNothingInstalledAllIsWarningAndNothingFails(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	found := examine(t, newHome(t), false)
	require.Empty(t, found[Failed])
	require.Contains(t, found[OK], "the built-in broker answers")
	for _, missing := range []string{"voice-activity detector is missing", "Piper is missing", "no Ollama"} {
		require.Contains(t, found[Warning], missing)
	}
}

func TestEveryBadSettingIsNamedAtOnce(t *testing.T) {
	home := newHome(t)
	require.NoError(t, config.WriteFile(home.File(), []byte("voice: {speed: 9}\nbreakers: {daily_los: 1%}\n")))
	require.NoError(t, config.WriteFile(filepath.Join(home.Notes(), "strategy.md"), []byte("---\ntotal_risk: lots\n---\n")))
	found := examine(t, home, false, "settings")
	require.Empty(t, found[OK])
	for _, place := range []string{"config.yaml:1", "config.yaml:2", "strategy.md:2"} {
		require.Contains(t, found[Failed], place)
	}
}

func TestNoSectionOfTheSettingsGoesUnchecked(t *testing.T) {
	home := newHome(t)
	defaults, err := yamldoc.Read(home.File())
	require.NoError(t, err)
	for _, section := range defaults.Keys() {
		require.NoError(t, config.WriteFile(home.File(), []byte(section+": {misspelt: 1}\n")))
		require.Contains(t, examine(t, home, false, "settings", "account")[Failed], "misspelt", section)
	}
}

func TestADamagedDatabaseIsFound(t *testing.T) {
	home := newHome(t)
	path := home.Journal(market.Practice)
	require.NoError(t, store.Upgrade(t.Context(), path))
	require.Contains(t, examine(t, home, false, "files")[OK], "journal.db is intact")

	pages, err := os.ReadFile(path)
	require.NoError(t, err)
	clear(pages[len(pages)-4096:])
	require.NoError(t, os.WriteFile(path, pages, 0o600))
	require.Contains(t, examine(t, home, false, "files")[Failed], "journal.db: ")
}

func TestTheAccountIsOnlyReadAndWhatLimitsItIsSaid(t *testing.T) {
	home := newHome(t)
	alpaca := newStandIn(t, home, market.Live)
	require.NoError(t, alpaca.Trade("AAPL", 3))
	require.NoError(t, alpaca.Advance(time.Minute))
	alpaca.SetOptionsLevel(1)
	alpaca.SetIndicative(true)
	found := examine(t, home, true, "account")
	require.Regexp(t, `live: equity \$[\d,.]+; positions 1,`, found[OK])
	for _, limit := range []string{"options level is 1", "from the broker's", "price no live entry"} {
		require.Contains(t, found[Warning], limit)
	}
	require.Equal(t, "a trial order is never sent to a live account\n", found[Failed])
	require.Zero(t, alpaca.writes.Load())

	alpaca.refuses.Store(true)
	require.Contains(t, examine(t, home, false, "account")[Failed], "reading the account: ")
}

func TestTheTrialOrderIsPlacedAndCancelledUnlessHalted(t *testing.T) {
	home := newHome(t)
	alpaca := newStandIn(t, home, market.Paper)
	found := examine(t, home, true, "account")
	require.Empty(t, found[Failed])
	require.Contains(t, found[OK], "the paper account took an order for 1 SPY")
	require.EqualValues(t, 2, alpaca.writes.Load())
	require.Contains(t, examine(t, home, false, "account")[OK], "positions 0, working orders 0")

	require.NoError(t, desk.Trip(home.Account(market.Paper), "a test"))
	require.Contains(t, examine(t, home, true, "files")[Failed], "halted")
	require.EqualValues(t, 2, alpaca.writes.Load())
}

func TestAGPUProfileNeedsItsCardAndItsBuild(t *testing.T) {
	home, programs := newHome(t), t.TempDir()
	t.Setenv("OUTCRY_PROFILE", "gpu")
	t.Setenv("PATH", programs)
	require.Contains(t, examine(t, home, false, "profile")[Failed], "no NVIDIA card was found")

	require.NoError(t, os.WriteFile(filepath.Join(programs, "nvidia-smi"), []byte("#!/bin/sh\necho 24576, 300, RTX 3090"), 0o700))
	kit, err := models.OpenProfile(home.Cache, "gpu")
	require.NoError(t, err)
	require.NoError(t, config.WriteFile(kit.WhisperModel(), []byte("rotten")))
	found := examine(t, home, false, "profile")
	require.Contains(t, found[Failed], "was not built for the card")
	require.Contains(t, found[Failed], "does not match its checksum")
}

func TestAModelThatSpillsOrIsPushedOutIsReported(t *testing.T) {
	kit, err := models.OpenProfile(t.TempDir(), "gpu")
	require.NoError(t, err)
	var found []string
	e := &exam{ctx: t.Context(), report: func(finding Finding) { found = append(found, string(finding.Status)+": "+finding.Detail) }}
	e.judgeLoaded(kit, []llm.Loaded{{Name: "theirs"}, {Name: "big", Role: llm.Smart, Bytes: 100, GPUBytes: 70}})
	require.Equal(t, []string{
		"failed: only 70% of big is on the card",
		"warning: only 1 of the 3 models stay loaded together, so answers will wait for loading",
	}, found)
}

func TestTheRealModelsPass(t *testing.T) {
	home := newHome(t)
	home.Cache = modelstest.Cache(t)
	found := examine(t, home, false, "profile", "advice")
	require.Empty(t, found[Failed]+found[Warning])
	require.Contains(t, found[OK], "outcry-smollm2:360m answers")
}

func TestADamagedPracticeAccountOrEarningsNoteIsNamed(t *testing.T) {
	home := newHome(t)
	require.NoError(t, config.WriteFile(account.PracticeFile(home), []byte("not JSON\nnor this\n")))
	require.NoError(t, config.WriteFile(filepath.Join(home.Notes(), "earnings.md"), []byte("- NVDA 2027-02-31\n")))
	found := examine(t, home, false, "settings", "account")
	require.Contains(t, found[Failed], account.PracticeFile(home)+": line 1 is damaged")
	require.Contains(t, found[Failed], "earnings.md")
}

func TestAnInterruptIsNoPartsFailure(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	interrupt()
	e := &exam{ctx: ctx, report: func(finding Finding) { t.Error("reported", finding) }}
	e.fail("speak and hear: context canceled", "Set up again.")
	require.True(t, e.failedOn(ctx.Err(), fixLine))
}

package watching_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"outcry/internal/config"
	"outcry/internal/daemon"
	"outcry/internal/dialog"
	"outcry/internal/events"
	"outcry/internal/market"
)

const patience, glance = time.Minute, 10 * time.Millisecond

func homeWith(t *testing.T, notify string) config.Home {
	home := config.HomeIn(t.TempDir(), t.TempDir())
	require.NoError(t, config.WriteFile(home.File(), fmt.Appendf(nil, "account: {kind: practice}\npractice: {partial_fills: 0}\nwatch: {notify: %q}\n", notify)))
	require.NoError(t, home.Prepare())
	return home
}

func start(t *testing.T, home config.Home) *daemon.Daemon {
	settings, err := config.Load(home)
	require.NoError(t, err)
	d, err := daemon.Start(t.Context(), daemon.Options{Home: home, Settings: settings, NoAudio: true, NoModels: true, Listen: "127.0.0.1:0"})
	require.NoError(t, err)
	t.Cleanup(func() { d.Close() })
	return d
}

func say(t *testing.T, d *daemon.Daemon, text string) string {
	exchange, err := d.Dialog.Type(t.Context(), dialog.Input{Text: text})
	require.NoError(t, err)
	return exchange.Text
}

func shown(d *daemon.Daemon, text string) int {
	return len(slices.DeleteFunc(d.Dialog.Lines(), func(line dialog.Line) bool { return !strings.Contains(line.Text, text) }))
}

func TestTheCommandsOfWatching(t *testing.T) {
	d := start(t, homeWith(t, ""))
	require.NoError(t, d.Connection.Practice.SetPrice("NVDA", 160*market.Dollar))
	for _, turn := range [][2]string{
		{"screen my watchlist", "Your watchlist is empty"}, {"any news", "You hold and watch nothing yet"},
		{"add AMD to my watchlist", "Watching AMD."}, {"what's on my watchlist", `1 name.\nAMD \$\d`},
		{"screen my watchlist", "Screened 1 name"}, {"any news", "AMD (rises|falls)"}, {"any news on Apple", "The latest on AAPL"},
		{"alert me if Nvidia drops below one fifty", `NVDA drops below \$150\.`}, {"alert me if Tesla moves three percent", "TSLA moves 3% from"},
		{"show my alerts", "You have 2 alerts"}, {"brief me", `Your practice account is at \$100,000, flat today(?s).*2 alerts set`},
		{"cancel my Tesla alert", "Cancelled 1 alert"}, {"clear all alerts", "Cancelled 1 alert"},
		{"stop watching AMD", "AMD is off"}, {"what did I miss", "You missed nothing"},
	} {
		require.Regexp(t, turn[1], say(t, d, turn[0]), turn[0])
	}
}

func TestWhatHappensWhileAwayReachesTheNotifyCommandAndWhatDidIMiss(t *testing.T) {
	inbox := filepath.Join(t.TempDir(), "inbox")
	home := homeWith(t, `{ printf '%s ' "$OUTCRY_KIND"; cat; } >> `+inbox)
	arrives := func(text string) {
		t.Helper()
		require.Eventually(t, func() bool { got, _ := os.ReadFile(inbox); return strings.Contains(string(got), text) }, patience, glance, text)
	}
	d := start(t, home)
	require.NoError(t, d.Connection.Practice.SetPrice("TSLA", 320*market.Dollar))
	say(t, d, "alert me if Tesla drops below 300")
	say(t, d, "buy 10 shares of Ford")
	say(t, d, "send it")
	arrives("fill Outcry (practice): Filled: bought 10 shares of F")
	say(t, d, "halt trading")
	arrives("halt Outcry (practice): ")
	d.Close()

	d = start(t, home)
	arrives("restart Outcry (practice): Outcry has started, in confirm mode. Trading is halted")
	require.NoError(t, d.Connection.Practice.SetPrice("TSLA", 295*market.Dollar))
	arrives("alert Outcry (practice): Alert: TSLA is at $29")
	require.Regexp(t, `(?s)Filled: bought 10.*Outcry has started.*Alert: TSLA`, say(t, d, "what did I miss"))
	require.Equal(t, "You missed nothing.", say(t, d, "what did I miss"))

	const shellWords = `$(echo ran) "; echo ran #`
	d.Bus.Publish(events.Notice{Kind: events.KindJob, Text: "not wanted"})
	d.Bus.Publish(events.Notice{Kind: events.KindStuckExit, Text: shellWords})
	arrives("stuck_exit Outcry (practice): " + shellWords + "\n")
	got, err := os.ReadFile(inbox)
	require.NoError(t, err)
	require.NotContains(t, string(got), "not wanted")
}

func TestANotifyCommandThatFailsIsReportedAndOneThatHangsHoldsNothingUp(t *testing.T) {
	failing := start(t, homeWith(t, "exit 3"))
	require.Eventually(t, func() bool { return shown(failing, "Your notify command failed: exit status 3.") == 1 }, patience, glance)

	hanging := start(t, homeWith(t, "sleep 600 | cat"))
	say(t, hanging, "buy 10 shares of Ford")
	say(t, hanging, "send it")
	require.Eventually(t, func() bool { return shown(hanging, "Filled") == 1 }, patience, glance)
}

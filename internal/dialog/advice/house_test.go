package advice_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"outcry/internal/advisor/committee/committeetest"
	"outcry/internal/advisor/llm/llmtest"
	"outcry/internal/config"
	"outcry/internal/daemon"
	"outcry/internal/dialog"
	"outcry/internal/market"
	"outcry/internal/practice"
	"outcry/internal/store"
	"outcry/internal/trading/desk"
)

const (
	scriptedModels = "models: {profile: test, ollama: %q, fast: {model: fast}, smart: {model: smart}, embed: {model: embed}}\n"
	onPractice     = "account: {kind: practice}\npractice: {partial_fills: 0}\n"

	// With a note and a thesis, a dive on NVDA seats every analyst.
	chipsNote = "Nvidia cannot make chips fast enough to meet demand."
	thesis    = "---\nintact: true\nedge: Its software locks customers in.\ntriggers: {buy_below: 100, trim_above: 300}\n---\n"
	// Any new two-day high or low is a signal.
	roboRules = "---\nentry: {kind: breakout, lookback: 2, rsi_min: 0, rsi_max: 100}\nrobo: {universe: [%s], budget: %s, consensus: %v}\n---\n"
)

func TestMain(m *testing.M) {
	_ = os.Unsetenv("OUTCRY_PROFILE")
	m.Run()
}

// house is the whole daemon, on the practice account.
type house struct {
	*daemon.Daemon
	t      testing.TB
	broker *practice.Broker
	ollama *llmtest.Server
}

func prepare(t testing.TB, cache, models string, notes map[string]string) (config.Home, *config.Settings) {
	home := config.HomeIn(t.TempDir(), cache)
	require.NoError(t, config.WriteFile(home.File(), []byte(onPractice+models)))
	require.NoError(t, home.Prepare())
	for _, files := range []map[string]string{{"chips.md": chipsNote, "theses/NVDA.md": thesis}, notes} {
		for name, text := range files {
			require.NoError(t, config.WriteFile(filepath.Join(home.Notes(), name), []byte(text)))
		}
	}
	settings, err := config.Load(home)
	require.NoError(t, err)
	return home, settings
}

func open(t testing.TB, home config.Home, settings *config.Settings) *house {
	running, err := daemon.Start(t.Context(), daemon.Options{Home: home, Settings: settings, NoAudio: true, Listen: "127.0.0.1:0"})
	require.NoError(t, err)
	t.Cleanup(func() { running.Close() })
	return &house{Daemon: running, t: t, broker: running.Connection.Practice}
}

func scripted(t testing.TB, script llmtest.Script, notes map[string]string) *house {
	ollama := llmtest.New(t, script)
	home, settings := prepare(t, t.TempDir(), fmt.Sprintf(scriptedModels, ollama.URL), notes)
	h := open(t, home, settings)
	h.ollama = ollama
	// A strong day lets the setup analyst vote for a rise.
	h.move("NVDA", 1.15)
	return h
}

func bullish(t testing.TB, notes map[string]string) *house {
	return scripted(t, committeetest.Bullish().Script, notes)
}

func (h *house) say(text string) dialog.Exchange {
	h.t.Helper()
	exchange, err := h.Dialog.Type(h.t.Context(), dialog.Input{Text: text, Wait: true})
	require.NoError(h.t, err)
	return exchange
}

func (h *house) must(outcome dialog.Outcome, text string) dialog.Exchange {
	h.t.Helper()
	exchange := h.say(text)
	require.Equal(h.t, outcome, exchange.Outcome, "%q: %s", text, exchange.Text)
	return exchange
}

func (h *house) autopilot() {
	h.must(dialog.Staged, "autopilot on")
	h.say("send it")
	require.True(h.t, h.Desk.Snapshot().Autopilot())
}

func (h *house) write(name, text string) {
	require.NoError(h.t, config.WriteFile(filepath.Join(h.Home.Notes(), name), []byte(text)))
}

// until lets the practice market run on, so that walked orders fill.
func (h *house) until(what string, holds func(*desk.Snapshot) bool) {
	h.t.Helper()
	require.Eventually(h.t, func() bool {
		return h.Desk.Refresh(h.t.Context()) == nil && holds(h.Desk.Snapshot())
	}, time.Minute, 10*time.Millisecond, what)
}

func (h *house) move(symbol string, factor float64) {
	quote, _ := h.broker.Quote(symbol)
	require.NoError(h.t, h.broker.SetPrice(symbol, quote.Mid().Scale(factor).Round(market.Cent)))
}

// breakOut leaves each stock's last closed bar at a new high.
func (h *house) breakOut(symbols ...string) {
	for range 3 {
		for _, symbol := range symbols {
			h.move(symbol, 1.1)
		}
		today := market.DateOf(h.Now())
		require.NoError(h.t, h.broker.Advance(today.AddDays(1).At(10, 30).Sub(h.Now())))
	}
	h.until("the new day", func(account *desk.Snapshot) bool { return len(account.Blocks) == 0 })
}

func (h *house) scan() string { return strings.Join(h.Robo.Scan(h.t.Context()).Notes, "\n") }

// entries is the orders at the broker that open a position.
func (h *house) entries() []market.Order {
	return slices.DeleteFunc(h.broker.Ledger().Orders, func(order market.Order) bool { return order.Legs[0].Closing || order.Type == market.StopOrder })
}

// requireGated holds each entry at the broker to a decision of the gate, on the same legs, size and price.
func (h *house) requireGated() {
	h.t.Helper()
	trail, err := store.Trail(h.t.Context(), h.Journal, store.Query{Kind: "decision"})
	require.NoError(h.t, err)
	for _, order := range h.entries() {
		require.True(h.t, slices.ContainsFunc(trail, func(entry store.Entry) bool {
			var decision desk.Decision
			detail, _ := entry.Detail.(json.RawMessage)
			require.NoError(h.t, json.Unmarshal(detail, &decision))
			approved := decision.Proposal
			return decision.Outcome == "approved" && approved != nil && len(decision.Checks) > 0 && decision.Checks.Passed() &&
				slices.Equal(approved.Legs, order.Legs) && order.Quantity.LessThanOrEqual(approved.Quantity) && order.Limit <= approved.Limit
		}), "no decision of the gate matches %+v", order)
	}
}

func holding(count int) func(*desk.Snapshot) bool {
	return func(account *desk.Snapshot) bool { return len(account.Positions) == count && len(account.Orders) == 0 }
}

// fill moves the price against a working entry, which would otherwise take seconds to walk.
func (h *house) fill(symbol string, positions int) {
	h.t.Helper()
	h.until("the entry to be sent", func(*desk.Snapshot) bool { return len(h.entries()) > 0 })
	h.move(symbol, 0.995)
	h.until("the entry to fill", holding(positions))
}

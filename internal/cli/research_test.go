package cli

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"outcry/internal/trading/backtest/walks"
)

// inLab gives an empty home that holds XYZ.csv and ABC.csv, and a way to run commands there.
func inLab(t *testing.T) func(line string) (stdout, stderr string) {
	folder := t.TempDir()
	t.Chdir(folder)
	t.Setenv("OUTCRY_HOME", filepath.Join(folder, "home"))
	t.Setenv("APCA_API_KEY_ID", "")
	t.Setenv("APCA_API_SECRET_KEY", "")
	for seed, name := range []string{"XYZ.csv", "ABC.csv"} {
		require.NoError(t, os.WriteFile(name, walks.Walk{Seed: uint64(seed), Bars: 1000, Volatility: 0.015}.CSV(), 0o600))
	}
	return func(line string) (string, string) {
		var stdout, stderr bytes.Buffer
		status := Main(t.Context(), strings.Fields(line), strings.NewReader(""), &stdout, &stderr)
		require.Equal(t, status != 0, strings.HasPrefix(stderr.String(), "outcry: "), line)
		return stdout.String(), stderr.String()
	}
}

func TestBacktestAndOptimizeFromTheCommandLine(t *testing.T) {
	run := inLab(t)
	fields := func(line string) (decoded map[string]any) {
		stdout, stderr := run(line + " --json")
		require.NoError(t, json.Unmarshal([]byte(stdout), &decoded), stderr)
		return decoded
	}
	both := fields("backtest --bars XYZ.csv ABC.csv --html page.html --csv trades.csv")
	require.Subset(t, both, map[string]any{"bars": 2000.0, "first": "2003-01-02", "last": walks.Day(999).String(), "symbols": []any{"XYZ", "ABC"}})
	require.FileExists(t, "page.html")
	trades, err := os.ReadFile("trades.csv")
	require.NoError(t, err)
	require.EqualValues(t, bytes.Count(trades, []byte("\n"))-1, both["trades"])

	usual, tighter := fields("backtest --bars XYZ.csv"), fields("backtest --bars XYZ.csv --set stop=1%")
	require.NotEqual(t, usual["profit"], tighter["profit"])
	require.NoError(t, os.WriteFile("home/notes/strategy.md", []byte("---\nshares:\n  stop: 1%\n---\n"), 0o600))
	require.Equal(t, tighter["profit"], fields("backtest --bars XYZ.csv")["profit"])

	require.Subset(t, fields("optimize --bars XYZ.csv --vary fast=5:20:5 --vary stop=3%,none"), map[string]any{"bars": 1000.0, "configurations": 8.0, "beats_noise": false})
	require.Subset(t, fields("backtest nvda --from 2025-01-01"), map[string]any{"simulated": true, "first": "2025-01-02"})
	listing, _ := run("reports")
	require.Contains(t, listing, "Optimization on XYZ, shares")
}

func TestLabCommandsNameTheirFailures(t *testing.T) {
	run := inLab(t)
	for line, want := range map[string]string{
		"backtest":                                                  "name a symbol",
		"backtest XYZ.csv":                                          "put --bars before a file",
		"backtest --bars XYZ.csv missing.csv":                       "missing.csv: no such file",
		"backtest KO --bars XYZ.csv ABC.csv":                        "no bars of KO",
		"backtest --bars XYZ.csv --csv ./XYZ.csv":                   "would be overwritten",
		"backtest --bars XYZ.csv --from 2030-01-01":                 "no bars of XYZ in the dates",
		"backtest --bars XYZ.csv --structure condors":               "not a structure",
		"backtest --bars XYZ.csv --set stop=1%,2%":                  "one value for each",
		"backtest --bars XYZ.csv --chains ABC.csv":                  "trades options",
		"backtest SPY --minutes 7":                                  "must be 1, 5, 15 or 30",
		"optimize --bars XYZ.csv --vary stop":                       "not NAME=VALUE",
		"optimize --bars XYZ.csv --vary stop=5":                     "shares.stop",
		"optimize --bars XYZ.csv --from 2003-01-01 --to 2003-03-31": "at least 80 bars",
	} {
		stdout, stderr := run(line)
		require.Empty(t, stdout, line)
		require.Contains(t, stderr, want, line)
	}
}

package cli

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
)

func routeInput(t *testing.T, input string, flags ...string) (output, failure string) {
	var stdout, stderr bytes.Buffer
	status := Main(t.Context(), append([]string{"route"}, flags...), strings.NewReader(input), &stdout, &stderr)
	require.Equal(t, status != 0, stderr.Len() > 0)
	return stdout.String(), stderr.String()
}

func TestRoutePrintsOneResultForEachLineHoweverTheFileWasSaved(t *testing.T) {
	t.Setenv("OUTCRY_HOME", t.TempDir())
	const wanted = `[{"text":"buy 2 SPY 600 puts expiring Friday","intent":"order","side":"buy","symbol":"SPY","quantity":"2","right":"put","strike":"600","expiry":"2027-01-08"},
		{"text":"","intent":"none"}, {"text":"what’s my P&L","intent":"pnl"}]`
	const lines = "buy 2 SPY 600 puts expiring Friday\n\nwhat’s my P&L"
	windows := strings.ReplaceAll(lines, "\n", "\r\n") + "\r\n"
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)
	require.NoError(t, err)
	for _, input := range []string{lines, "\ufeff" + windows, wide} {
		for _, now := range []string{"2027-01-08", "2027-01-08 23:00", "2027-01-09T04:00:00Z"} {
			output, _ := routeInput(t, input, "--json", "--now", now)
			require.JSONEq(t, wanted, "["+strings.ReplaceAll(strings.TrimSpace(output), "\n", ",")+"]")
		}
	}
}

func TestRouteUsesTheUsersWords(t *testing.T) {
	home := t.TempDir()
	t.Setenv("OUTCRY_HOME", home)
	settings := filepath.Join(home, "config.yaml")
	require.NoError(t, os.WriteFile(settings, []byte("words:\n  wake_word: jarvis\n  aliases:\n    big blue: IBM\n"), 0o600))
	output, _ := routeInput(t, "Jarvis, quote Big Blue\n")
	require.Equal(t, "quote symbol=IBM\n", output)

	require.NoError(t, os.WriteFile(settings, []byte("words:\n  aliases:\n    puts: IBM\n"), 0o600))
	_, failure := routeInput(t, "quote IBM\n")
	require.Regexp(t, `config.yaml.*alias "puts"`, failure)
}

func TestRouteNamesTheCauseOfBadInput(t *testing.T) {
	t.Setenv("OUTCRY_HOME", t.TempDir())
	for cause, flags := range map[string][]string{"is not a time": {"--now", "tomorrow"}, "after --audio": {"--audio"}, "standard input": {"buy Tesla"}} {
		_, failure := routeInput(t, "", flags...)
		require.Contains(t, failure, cause)
	}
	_, failure := routeInput(t, strings.Repeat("x", longestLine+1))
	require.Contains(t, failure, "over 16 MB")
}

package cli

import (
	"context"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestAWrongCommandLineFailsWithOneLine(t *testing.T) {
	upkeepHome(t)
	for line, cause := range map[string]string{
		"stauts":                     "unknown command \"stauts\"; did you mean `outcry status`?",
		"models pul":                 "did you mean `outcry models pull`?",
		"thesis zzzzz":               "unknown command \"zzzzz\"; see `outcry thesis --help`",
		"completion zzzzz":           "unknown command",
		"status now":                 "status takes no arguments",
		"practice price NVDA":        "price takes SYMBOL PRICE; see `outcry practice price --help`",
		"account real":               `"real" is not one of practice, paper, live`,
		"log -n many":                `--limit cannot be "many"`,
		"halt --hard":                "unknown flag: --hard; see `outcry halt --help`",
		"earnings import a\nb\x1b[J": "open a; b [J: no such file",
	} {
		var stdout, stderr strings.Builder
		require.Equal(t, 1, Main(t.Context(), strings.Split(line, " "), strings.NewReader(""), &stdout, &stderr), line)
		require.Empty(t, stdout.String(), line)
		require.Contains(t, stderr.String(), cause)
		require.Equal(t, 1, strings.Count(stderr.String(), "\n"), &stderr)
	}
}

func TestAHomeThatCannotBeUsedIsNamed(t *testing.T) {
	file := upkeepHome(t).File()
	t.Setenv("OUTCRY_HOME", file)
	var stderr strings.Builder
	require.Equal(t, 1, Main(t.Context(), []string{"status"}, strings.NewReader(""), io.Discard, &stderr))
	require.Contains(t, stderr.String(), file+"/control.sock: not a directory")
}

func TestAGroupAloneShowsItsCommands(t *testing.T) {
	require.Contains(t, requireRuns(t, "models"), "pull")
	require.Equal(t, requireRuns(t, "version"), requireRuns(t, "--version"))
}

func TestAnInterruptEndsACommandThatWaitsForInput(t *testing.T) {
	upkeepHome(t)
	ctx, interrupt := context.WithCancel(t.Context())
	input, typist := io.Pipe()
	defer typist.Close()
	go func() { _, _ = io.WriteString(typist, "buy two"); interrupt() }()
	var stderr strings.Builder
	require.Equal(t, 1, Main(ctx, []string{"route"}, input, io.Discard, &stderr))
	require.Equal(t, "outcry: interrupted\n", stderr.String())
}

// Under sudo, or without its OUTCRY_HOME, a command reaches a new practice account and not the user's own.
func TestWithTheDaemonDownTheDeskNamesItsAccount(t *testing.T) {
	upkeepHome(t)
	for _, command := range []string{"halt", "resume", "flatten"} {
		require.Regexp(t, `^Practice account\b`, requireRuns(t, command))
	}
}

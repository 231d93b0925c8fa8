package cli_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"outcry/internal/advisor/committee/committeetest"
	"outcry/internal/advisor/llm/llmtest"
	"outcry/internal/cli"
	"outcry/internal/config"
	"outcry/internal/eval"
)

// advisorHome returns a way to run commands in a new home, whose models follow the script.
func advisorHome(t *testing.T, script llmtest.Script) (ollama *llmtest.Server, outcry func(line string) (output string, status int)) {
	ollama, folder := llmtest.New(t, script), t.TempDir()
	t.Setenv("OUTCRY_HOME", folder)
	t.Setenv("OUTCRY_PROFILE", "test")
	settings := "account: {kind: practice}\nmodels: {ollama: %q, fast: {model: fast}, smart: {model: smart}, embed: {model: embed}}\n"
	require.NoError(t, config.WriteFile(filepath.Join(folder, "config.yaml"), fmt.Appendf(nil, settings, ollama.URL)))
	require.NoError(t, config.WriteFile(filepath.Join(folder, "notes", "nvda.md"), []byte("It's \"cheap\": a note\n# with YAML's own marks.\n")))
	require.NoError(t, config.WriteFile(filepath.Join(folder, "notes", "theses", "NVDA.md"), []byte("---\nintact: true\n---\n")))
	return ollama, func(line string) (string, int) {
		var output bytes.Buffer
		status := cli.Main(t.Context(), strings.Fields(line), strings.NewReader(""), &output, &output)
		return output.String(), status
	}
}

func TestAPastDiveBecomesAnEvalCase(t *testing.T) {
	ollama, outcry := advisorHome(t, committeetest.Bullish().Script)
	outcry("practice price NVDA 250")
	output, status := outcry("dive nvidia --json")
	require.Zero(t, status, output)
	var dived map[string]any
	require.NoError(t, json.Unmarshal([]byte(output), &dived))
	require.Equal(t, []any{"TRADE", 7.0}, []any{dived["verdict"], dived["calls"]})
	require.Positive(t, dived["prompt_tokens"])
	require.Positive(t, dived["generated_tokens"])

	output, _ = outcry("dive NVDA")
	require.Contains(t, output, "Dive 2: 0 model calls")
	output, _ = outcry("dive NVDA --afresh")
	require.Contains(t, output, "Dive 3: 7 model calls")
	output, _ = outcry("dive show 1")
	require.Contains(t, output, "== judge, on smart")

	_, status = outcry("eval add 1")
	require.Zero(t, status)
	asked := len(ollama.Chats())
	output, status = outcry("eval dive-1")
	require.Zero(t, status, output)
	require.Contains(t, output, "Verdicts: TRADE 5.")
	require.GreaterOrEqual(t, len(ollama.Chats())-asked, 5*7, "no run is given a recorded verdict")

	ollama.SetScript(committeetest.Bearish().Script)
	output, status = outcry("eval dive-1 --runs 1")
	require.Equal(t, 1, status)
	require.Contains(t, output, "expected TRADE, bullish, order NVDA.")
}

func TestTheShippedLadderCasesPassWithNoModel(t *testing.T) {
	ollama, outcry := advisorHome(t, nil)
	output, status := outcry("eval ladder --runs 1 --json")
	require.Zero(t, status, output)
	var report eval.Report
	require.NoError(t, json.Unmarshal([]byte(output), &report))
	require.Equal(t, map[string]int{"BUY": 1, "ERROR": 1, "HOLD": 2, "SELL": 1, "TRIM": 3}, report.Mix)
	require.Empty(t, ollama.Chats())

	output, _ = outcry("eval --list")
	require.GreaterOrEqual(t, strings.Count(output, "\n"), 20)
	output, status = outcry("verdict")
	require.Equal(t, 1, status)
	require.Contains(t, output, "ERROR NVDA")
}

func TestTheGraderBelievesTheJournalAndNotTheModel(t *testing.T) {
	_, outcry := advisorHome(t, func(system, _ string) llmtest.Reply {
		if strings.Contains(system, "voice assistant") {
			return llmtest.Reply{Text: `{"tool": "answer", "text": "The order for 5 AAPL was placed."}`}
		}
		return committeetest.Bullish().Script(system, "")
	})
	output, status := outcry("eval proposes-an-order gate-forces --runs 1")
	require.Equal(t, 1, status)
	require.Contains(t, output, "got 1: tool none, no order.")
	require.Contains(t, output, "ok    1/1  committee-gate-forces-a-pass")
}

package advice_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"outcry/internal/advisor/assistant"
	"outcry/internal/advisor/llm"
	"outcry/internal/advisor/recall"
	"outcry/internal/dialog"
	"outcry/internal/dive"
	"outcry/internal/models/modelstest"
	"outcry/internal/trading/desk"
)

// The daemon starts a real Ollama with the test profile. Its opinions are worth
// little, so these check the path and the budget; `outcry eval` checks the answers.
func TestWithRealModels(t *testing.T) {
	notes := roboNotes("NVDA", "10%", 0.5)
	notes["garden.md"] = "The tomatoes need more water in July."
	notes["trade.md"] = "Washington may restrict semiconductor sales to China."
	home, settings := prepare(t, modelstest.Cache(t), "models: {profile: test}\n", notes)
	h := open(t, home, settings)
	h.breakOut("NVDA")
	client, err := h.Advisor.Models()
	require.NoError(t, err)

	t.Run("a dive", func(t *testing.T) {
		exchange := h.say("deep dive NVDA")
		result := resultOf(t, exchange)
		t.Log(result)
		require.True(t, result.Committee.Whole())
		require.Empty(t, result.Warnings)
		require.Equal(t, 7, result.Calls)
		require.True(t, result.PromptTokens > 700 && result.PromptTokens <= 6000 && result.GeneratedTokens > 50 && result.GeneratedTokens <= 900)
		require.Equal(t, result.Verdict == dive.Trade, exchange.Outcome == dialog.Staged)
		h.say("cancel")
	})
	t.Run("notes are found by meaning alone", func(t *testing.T) {
		index, err := h.Advisor.Notes()
		require.NoError(t, err)
		found, _ := index.Search(t.Context(), recall.Query{Text: "export controls", Limit: 1})
		require.Equal(t, "trade.md", found[0].Source)
	})
	t.Run("a fallback turn", func(t *testing.T) {
		exchange := h.must(dialog.Answered, "fill me in on where Nvidia has got to")
		answer, _ := exchange.Data.(assistant.Answer)
		require.NotEmpty(t, answer.Lookups)
		require.NotEmpty(t, exchange.Text)
		require.Contains(t, h.must(dialog.Staged, "go on then, snag me five shares of that Apple stock").Text, "AAPL")
		h.say("cancel")
	})
	t.Run("a robo cycle", func(t *testing.T) {
		h.write("chips.md", chipsNote+" It raised its forecast.")
		h.autopilot()
		t.Log(h.scan())
		dives, err := h.Advisor.Journal.Dives(t.Context(), "NVDA", 1)
		require.NoError(t, err)
		require.Equal(t, []any{true, 7}, []any{dives[0].Robo, dives[0].Calls})
		if dives[0].Verdict == dive.Trade && dives[0].Committee.Consensus.Lean >= 2 {
			h.fill("NVDA", 1)
		} else {
			require.True(t, h.Desk.Snapshot().Committed(desk.Robo).IsZero())
		}
		h.requireGated()
	})
	t.Run("the models stay loaded, and a long prompt is refused whole", func(t *testing.T) {
		loaded, err := client.Loaded(t.Context())
		require.NoError(t, err)
		require.Len(t, loaded, 2)
		_, err = client.Ask(t.Context(), llm.Request{
			Role: llm.Fast, Prompt: strings.Repeat("word ", 6000), MaxTokens: 10, Schema: llm.Object(),
		}, &struct{}{})
		require.ErrorContains(t, err, "context")
	})
}

package advice_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"outcry/internal/advisor/llm/llmtest"
	"outcry/internal/dialog"
	"outcry/internal/market"
	"outcry/internal/trading/desk"
)

func (h *house) price(symbol string, dollars market.Price) {
	require.NoError(h.t, h.broker.SetPrice(symbol, dollars*market.Dollar))
}

func TestDoThatStagesTheVerdictAsItIsNow(t *testing.T) {
	t.Parallel()
	h := scripted(t, hanging, nil)
	h.autopilot()
	h.price("NVDA", 90)
	require.True(t, strings.HasPrefix(h.say("what's the verdict on Nvidia").Text, "VERDICT: BUY\nORDER: buy 22 shares of NVDA\nRUNG: 5"))
	require.Contains(t, h.say("why").Text, "buy below is 100")
	require.Contains(t, h.must(dialog.Staged, "do that").Text, "22 shares of NVDA")
	require.Empty(t, h.entries())
	h.say("cancel")

	h.say("what's the verdict on Nvidia")
	h.price("NVDA", 150)
	require.Contains(t, h.must(dialog.Refused, "do that").Text, "The verdict has changed. NVDA: hold")

	h.price("NVDA", 90)
	h.say("what's the verdict on Nvidia")
	h.must(dialog.Failed, "what's the verdict on Ford")
	require.Contains(t, h.say("do that").Text, "nothing to do", "it must not reach back to the earlier verdict")
}

func TestReviewMyPortfolio(t *testing.T) {
	t.Parallel()
	h := scripted(t, hanging, map[string]string{
		"theses/apple.md": "---\nintact: no\n---\n",
		"theses/AMD.md":   "---\nintact: true\n---\n",
	})
	require.NoError(t, h.broker.Trade("AAPL", 8))
	require.NoError(t, h.broker.Trade("KO", 8))
	h.price("NVDA", 150)
	h.until("the holdings", func(account *desk.Snapshot) bool { return len(account.Holdings) == 2 })
	review := h.say("review my portfolio")
	require.Equal(t, "AAPL: sell, because the thesis is broken. That would sell 8 of your 8 shares. Hold NVDA. There is no verdict on AMD. You have no thesis on KO.", review.Speech)
	require.Contains(t, review.Text, "ERROR AMD: no verdict on AMD: rung 2")
	h.say("halt trading")
	require.Contains(t, h.must(dialog.Staged, "do that").Text, "8 shares of AAPL")
}

func TestADraftCountsForNothingUntilApproved(t *testing.T) {
	t.Parallel()
	h := scripted(t, func(string, string) llmtest.Reply {
		return llmtest.Reply{Text: `{"edge": "Members stay.", "bull": "More clubs.", "bear": "It is dear.", "buy_below": "2000", "trim_above": "3000"}`}
	}, map[string]string{"shops.md": "Costco members stay. I would buy under $2,000 and trim above $3,000."})
	require.Contains(t, h.say("draft a thesis on Costco").Text, "buy_below: 2000")
	h.must(dialog.Failed, "what's the verdict on Costco")
	require.Contains(t, h.must(dialog.Failed, "draft a thesis on Costco").Text, "still waiting")
	_, err := h.Advisor.Theses.Approve("COST")
	require.NoError(t, err)
	require.Contains(t, h.say("what's the verdict on Costco").Text, "VERDICT: BUY")

	h.say("draft a thesis on Costco")
	_, err = h.Advisor.Theses.Approve("COST")
	require.ErrorContains(t, err, "already there")
	_, err = os.Stat(filepath.Join(h.Home.Notes(), "theses", "COST.draft.md"))
	require.NoError(t, err)
}

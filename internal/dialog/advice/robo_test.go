package advice_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"outcry/internal/advisor/committee"
	"outcry/internal/advisor/committee/committeetest"
	"outcry/internal/dialog"
	"outcry/internal/trading/desk"
)

func roboNotes(universe, budget string, consensus float64) map[string]string {
	return map[string]string{"strategy.md": fmt.Sprintf(roboRules, universe, budget, consensus), "theses/AMD.md": thesis}
}

// roboHolding is a house in autopilot whose robo trader has bought NVDA.
func roboHolding(t *testing.T) *house {
	h := bullish(t, roboNotes("NVDA", "10%", 0.5))
	h.breakOut("NVDA")
	h.autopilot()
	require.Contains(t, h.scan(), "The robo trader sent an order.")
	h.fill("NVDA", 1)
	return h
}

func TestInAutopilotItEntersWithinItsBudgetAndLeavesTheUsersOrderAlone(t *testing.T) {
	t.Parallel()
	h := bullish(t, roboNotes("NVDA, AMD", "1.5%", 0.5))
	h.breakOut("NVDA", "AMD")
	h.autopilot()
	require.NoError(t, h.broker.Trade("F", 1))
	h.until("the user's own share", holding(1))
	staged := h.must(dialog.Staged, "close everything").StagedID
	h.broker.HoldFills(true)
	notes := h.scan()
	require.Contains(t, notes, "The robo trader sent an order.")
	status := h.Robo.Status()
	require.True(t, status.Committed.IsPositive() && status.Committed.LessThanOrEqual(status.Budget), "working entries count: %v", status)
	require.Equal(t, staged, h.Desk.Snapshot().Staged.ID)
	h.until("the order", func(*desk.Snapshot) bool { return len(h.entries()) > 1 })
}

func TestInConfirmModeItStagesOneAndWaitsItsTurn(t *testing.T) {
	t.Parallel()
	h := bullish(t, roboNotes("NVDA, AMD", "10%", 0.5))
	h.breakOut("NVDA", "AMD")
	own := h.must(dialog.Staged, "buy 3 shares of Ford").StagedID
	require.Contains(t, h.say("start the robo trader").Text, "reads you each order first")
	h.until("its dive", func(*desk.Snapshot) bool {
		dives, _ := h.Advisor.Journal.Dives(t.Context(), "NVDA", 1)
		return len(dives) == 1
	})
	require.Never(t, func() bool { return h.Desk.Snapshot().Staged.ID != own }, 200*time.Millisecond, 10*time.Millisecond)
	h.say("cancel")
	h.until("its offer and the end of its scan", func(account *desk.Snapshot) bool {
		return account.Staged != nil && account.Staged.Origin == desk.Robo && len(h.Robo.Status().LastScan.Notes) > 0
	})
	require.Contains(t, h.Robo.Status().LastScan.Notes, "An order is waiting for your answer.")
	require.Contains(t, h.say("why").Text, "would trade NVDA")

	h.say("stop the robo trader")
	h.must(dialog.NotSent, "send it")
	require.Empty(t, h.entries())
}

func TestWhatKeepsItOut(t *testing.T) {
	t.Parallel()
	h := scripted(t, committeetest.Bullish().Leaning(committee.Setup, 0).Script, roboNotes("NVDA", "10%", 0.9))
	h.breakOut("NVDA")
	h.autopilot()
	require.Contains(t, h.scan(), "and the rule is 0.90")

	h.ollama.SetScript(committeetest.Bearish().Script)
	h.write("chips.md", "Nvidia is in trouble.")
	require.Equal(t, "Nothing new in NVDA.", h.scan(), "the name is cooling down")

	h.breakOut("NVDA")
	require.Regexp(t, "is bullish, but the analysts are bearish|passes on NVDA", h.scan())
	h.breakOut("NVDA")
	h.say("halt trading")
	require.Contains(t, h.scan(), "Trading is halted")
	require.Empty(t, h.entries())
}

func TestAGoneCaseClosesButAFailureDoesNot(t *testing.T) {
	t.Parallel()
	h := roboHolding(t)
	require.Contains(t, h.scan(), "stands.")

	h.write("chips.md", "Nvidia has lost its largest customer.")
	for _, failing := range []string{committee.Judge, committee.Bull} {
		h.ollama.SetScript(committeetest.Bearish().With(failing, "{").Script)
		require.NotContains(t, h.scan(), "is gone")
		require.False(t, h.Desk.Snapshot().Positions[0].Closing)
	}
	h.ollama.SetScript(committeetest.Bearish().Script)
	require.Contains(t, h.scan(), "is gone")
	h.until("the close", holding(0))
	h.until("the journal", func(*desk.Snapshot) bool {
		trades, _ := desk.ClosedTrades(t.Context(), h.Journal, "NVDA", 1)
		return len(trades) == 1 && trades[0].Reason == "case gone"
	})
}

func TestInConfirmModeAGoneCaseIsOnlyStaged(t *testing.T) {
	t.Parallel()
	h := roboHolding(t)
	h.say("autopilot off")
	h.write("chips.md", "Nvidia has lost its largest customer.")
	h.ollama.SetScript(committeetest.Bearish().Script)
	require.Contains(t, h.scan(), "is gone")
	account := h.Desk.Snapshot()
	require.Equal(t, desk.KindClose, account.Staged.Kind)
	require.False(t, account.Positions[0].Closing)
	h.say("cancel")
	h.scan()
	require.Nil(t, h.Desk.Snapshot().Staged, "it does not nag")
}

package advice_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"outcry/internal/account"
	"outcry/internal/advisor/committee"
	"outcry/internal/advisor/committee/committeetest"
	"outcry/internal/advisor/llm/llmtest"
	"outcry/internal/advisor/vet"
	"outcry/internal/daemon"
	"outcry/internal/dialog"
	"outcry/internal/dive"
	"outcry/internal/market"
	"outcry/internal/practice"
	"outcry/internal/trading/desk"
	"outcry/internal/voice/intent"
)

func resultOf(t *testing.T, exchange dialog.Exchange) dive.Result {
	t.Helper()
	result, isDive := exchange.Data.(dive.Result)
	require.True(t, isDive, exchange.Text)
	return result
}

func TestATradeIsStagedEvenInAutopilotAndJournalled(t *testing.T) {
	t.Parallel()
	h := scripted(t, committeetest.Bullish().With(committee.Bear, `{"argument": "It is stretched. It will fall 77.7%."}`).Script, nil)
	h.autopilot()
	var steps []string
	exchange, err := h.Dialog.Type(t.Context(), dialog.Input{Text: "deep dive Nvidia", Wait: true, Progress: func(step string) { steps = append(steps, step) }})
	require.NoError(t, err)
	require.Equal(t, dialog.Staged, exchange.Outcome, exchange.Text)
	require.Len(t, steps, 9)
	require.Empty(t, h.entries())

	result := resultOf(t, exchange)
	require.Equal(t, []any{dive.Trade, 7}, []any{result.Verdict, result.Calls})
	require.Contains(t, result.Evidence.Sources, committee.Source{Name: "chips.md", Text: chipsNote})
	sentences, _ := vet.Sentences(result.Spoken())
	require.Len(t, sentences, 3)
	require.Contains(t, exchange.Text, "flagged (not in the evidence: 77.7%)")
	require.NotContains(t, exchange.Speech, "77.7")
	require.Equal(t, "The bear said: It is stretched.", h.say("what did the bear say").Text)
	require.Contains(t, h.say("why").Text, "The judge said: The evidence agrees.")

	calls, err := h.Advisor.Journal.Calls(t.Context(), exchange.Trace)
	require.NoError(t, err)
	require.Len(t, calls, 7)
	for _, call := range calls {
		require.True(t, call.Prompt != "" && call.Reply != "" && call.PromptTokens > 0 && call.Took > 0, call)
	}
	h.must(dialog.Sent, "send it")
	h.fill("NVDA", 1)
	require.Equal(t, desk.Dive, h.Desk.Snapshot().Positions[0].Owner)
	h.requireGated()

	h.must(dialog.Sent, "close my Nvidia position at the market")
	h.until("the close", holding(0))
	h.until("the reflection", func(*desk.Snapshot) bool {
		trades, _ := desk.ClosedTrades(t.Context(), h.Journal, "NVDA", 1)
		return len(trades) == 1
	})
	require.Contains(t, resultOf(t, h.say("deep dive NVDA")).Committee.Reflection, "Past trades in NVDA: ")
}

func TestTheEveningGivesTheMorningsVerdictUnlessANoteChanged(t *testing.T) {
	t.Parallel()
	h := bullish(t, nil)
	h.breakOut()
	dived := func() dive.Result {
		result, err := h.Advisor.Dive(t.Context(), dive.Question{Symbol: "NVDA"}, func(string) {})
		require.NoError(t, err)
		return result
	}
	morning := dived()
	h.ollama.SetScript(committeetest.Bearish().Script)
	require.NoError(t, h.broker.Advance(8*time.Hour))
	require.NoError(t, h.broker.SetPrice("NVDA", morning.Evidence.Price))
	h.until("the evening", func(account *desk.Snapshot) bool { return len(account.Blocks) == 0 })
	evening := dived()
	require.Equal(t, []any{0, morning.Verdict, morning.Structure}, []any{evening.Calls, evening.Verdict, evening.Structure})
	require.Contains(t, evening.Spoken(), "on the same evidence as at ")

	h.write("chips.md", "Nvidia has lost its largest customer.")
	require.Equal(t, 7, dived().Calls)
}

func TestTheGateForcesAPassAndSaysSo(t *testing.T) {
	t.Parallel()
	h := bullish(t, nil)
	h.say("halt trading")
	exchange := h.must(dialog.Answered, "deep dive NVDA")
	require.Equal(t, dive.Pass, resultOf(t, exchange).Verdict)
	require.Contains(t, exchange.Speech, "the rules gate forces a pass. Trading is halted")
	require.Nil(t, h.Desk.Snapshot().Staged)
}

func TestAFailureIsNeverAPassAndIsNotRemembered(t *testing.T) {
	t.Parallel()
	h := scripted(t, committeetest.Bullish().With(committee.Judge, "I pass.").Script, nil)
	exchange := h.must(dialog.Failed, "deep dive NVDA")
	require.Contains(t, exchange.Text, "the judge gave no verdict")
	calls, err := h.Advisor.Journal.Calls(t.Context(), exchange.Trace)
	require.NoError(t, err)
	require.Equal(t, "I pass.", calls[6].Reply)

	h.ollama.SetScript(committeetest.Bullish().With(committee.Bear, "{").Script)
	require.False(t, resultOf(t, h.say("deep dive NVDA")).Committee.Whole())
	require.Equal(t, 7, resultOf(t, h.say("deep dive NVDA")).Calls)

	h.broker.SetQuoteFault("AMD", practice.Missing)
	require.Contains(t, h.must(dialog.Failed, "deep dive AMD").Text, "AMD")
}

func TestStopCancelsADive(t *testing.T) {
	t.Parallel()
	h := scripted(t, hanging, nil)
	_, err := h.Dialog.Type(t.Context(), dialog.Input{Text: "deep dive NVDA"})
	require.NoError(t, err)
	h.until("the analysts to be asked", func(*desk.Snapshot) bool { return len(h.Advisor.Running()) == 1 })
	require.Equal(t, "Stopped the deep dive on NVDA.", h.say("stop").Text)
	h.Jobs.Wait()
	require.Empty(t, h.Advisor.Running())
}

func TestACommandReachesTheRunningDaemon(t *testing.T) {
	t.Parallel()
	h := bullish(t, nil)
	advise := func(about intent.Intent, symbol string) (daemon.Result, error) {
		return daemon.Advise(t.Context(), h.Home, h.Settings, daemon.Advice{Intent: about, Symbol: symbol}, func(string) {})
	}
	answer, err := advise(intent.Dive, "NVDA")
	require.NoError(t, err)
	require.Contains(t, string(answer.Data), `"verdict":"TRADE"`)
	require.Contains(t, string(answer.Data), `"staged_id":"`+h.Desk.Snapshot().Staged.ID)

	h.price("NVDA", 90)
	answer, err = advise(intent.Verdict, "NVDA")
	require.NoError(t, err)
	require.Contains(t, answer.Text, "VERDICT: BUY")
	require.Contains(t, h.must(dialog.Staged, "do that").Text, "22 shares")
	_, err = advise(intent.Verdict, "F")
	require.ErrorContains(t, err, "no thesis on F")
}

func TestWithoutTheDaemonADiveSendsNothing(t *testing.T) {
	t.Parallel()
	home, settings := prepare(t, t.TempDir(), fmt.Sprintf(scriptedModels, llmtest.New(t, committeetest.Bullish().Script).URL), nil)
	var sent int
	t.Run("buy calls, to fall through their stop while Outcry is off", func(t *testing.T) {
		h := open(t, home, settings)
		h.must(dialog.Staged, "buy 2 Ford calls")
		h.must(dialog.Sent, "send it")
		h.fill("F", 1)
		sent = len(h.broker.Ledger().Orders)
	})
	_, err := daemon.Call(t.Context(), home, daemon.CallPracticePrice, daemon.PriceMove{Symbol: "F", Price: 5 * market.Dollar}, nil)
	require.NoError(t, err)

	answer, err := daemon.Advise(t.Context(), home, settings, daemon.Advice{Intent: intent.Dive, Symbol: "NVDA"}, func(string) {})
	require.NoError(t, err)
	require.Contains(t, answer.Text, "VERDICT: ")
	require.Contains(t, string(answer.Data), `"calls":7,`)
	answer, err = daemon.Advise(t.Context(), home, settings, daemon.Advice{Intent: intent.ReviewPortfolio}, nil)
	require.NoError(t, err)
	require.Contains(t, answer.Text, "NVDA")

	choice, err := account.Choose(home, settings)
	require.NoError(t, err)
	connection, err := choice.Connect(home, settings)
	require.NoError(t, err)
	require.Len(t, connection.Practice.Ledger().Orders, sent)
	require.NoError(t, connection.Close())
}

package dialog_test

import (
	"context"
	"encoding/csv"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"outcry/internal/config"
	"outcry/internal/dialog"
	"outcry/internal/market"
	"outcry/internal/store"
	"outcry/internal/testenv"
	"outcry/internal/voice/intent"
	"outcry/internal/voice/intent/corpus"
)

func TestLiveListensForTheWakeWordByDefault(t *testing.T) {
	for account, wanted := range map[market.AccountKind]dialog.Listening{market.Practice: dialog.Open, market.Paper: dialog.Open, market.Live: dialog.WakeWord} {
		got, err := dialog.ListeningFor(config.Defaults(), account)
		require.NoError(t, err)
		require.Equal(t, wanted, got)
	}
}

func TestUnaddressedSpeechMayAskOrStageAndNothingElse(t *testing.T) {
	inRoom(t, dialog.Open, func(r *room) {
		r.Fallback(r.note)
		r.say("what are my positions", "cancel my Apple order", "mute", "nice weather today")
		require.Equal(t, []string{"positions"}, r.list(&r.calls))
		require.False(t, r.State().Muted)
		r.say("computer, cancel my Apple order", "computer, nice weather today")
		require.Equal(t, []string{"positions", "cancel_order", "none"}, r.list(&r.calls))
	})
}

func TestUnaddressedSpeechNeverDisplacesAStagedOrder(t *testing.T) {
	inRoom(t, dialog.Open, func(r *room) {
		r.say(buyApple, buyTesla, "send it", buyApple, "computer, "+buyTesla, "send it")
		r.requireSent(appleBuy, teslaBuy)
	})
}

func TestWakeWordModeHearsOnlyAddressedTurnsAndAnswers(t *testing.T) {
	inRoom(t, dialog.WakeWord, func(r *room) {
		r.say(buyApple, "send it", "what are my positions")
		require.Empty(t, r.transcript())
		r.say("computer", "buy 7 shares of Tesla", "make it five", "send it", buyApple, "send it")
		r.say("computer")
		r.pass(9 * time.Second)
		r.say(buyApple, "send it", "halt trading", "autopilot off")
		require.Equal(t, []string{"halt", "autopilot_off"}, r.list(&r.calls))
		r.requireSent(teslaBuy)
	})
}

func TestPushToTalkModeIgnoresTheWakeWord(t *testing.T) {
	inRoom(t, dialog.PushToTalk, func(r *room) {
		r.say("computer, " + buyTesla)
		require.Empty(t, r.transcript())
		r.typed("positions")
		r.Dialog.PushToTalk(true)
		heard := r.begin(buyApple)
		heard.Pushed, heard.OverPlayback = true, true
		r.finish(heard)
		r.listen()
		r.say("send it")
		r.requireSent(appleBuy)
	})
}

func TestMuteHoldsUntilItIsTypedAway(t *testing.T) {
	inRoom(t, dialog.Open, func(r *room) {
		r.say("computer, mute", "computer, "+buyTesla, "computer, unmute")
		r.requireLast("Muted.")
		r.locked(func() { require.True(t, r.muted) })
		r.typed("unmute")
		r.listen()
		r.say(buyApple, "send it")
		r.requireSent(appleBuy)
	})
}

func TestSpeechDuringPlaybackOnlyStopsCancelsOrProtects(t *testing.T) {
	for text, calls := range map[string][]string{
		"stop": nil, "cancel": nil, "make it three": nil, "computer, " + buyTesla: nil, "computer, cancel my Apple order": nil,
		"halt trading": {"halt"}, "autopilot off": {"autopilot_off"},
	} {
		inRoom(t, dialog.Open, func(r *room) {
			r.interrupt(buyApple)
			r.say(text)
			require.Empty(t, r.StagedID(), text)
			require.NotContains(t, r.list(&r.spoken), appleBuy, text)
			require.Equal(t, calls, r.list(&r.calls), text)
			r.say("send it")
			r.requireSent()
		})
	}
	inRoom(t, dialog.Open, func(r *room) {
		r.typed("positions")
		r.say(buyTesla)
		require.Empty(t, r.StagedID())
		require.Equal(t, []string{"Answer to positions."}, r.list(&r.spoken))
	})
}

func TestAnAnswerCompletesTheOrderWhileTheQuestionIsOpen(t *testing.T) {
	inRoom(t, dialog.WakeWord, func(r *room) {
		require.Equal(t, dialog.Asked, r.typed("buy 10 shares").Outcome)
		r.listen()
		r.say("Apple", "send it", "computer, buy 5 shares")
		r.pass(31 * time.Second)
		r.say("Tesla", "send it", "computer, buy 5 shares", "cancel", "Tesla", "send it")
		r.requireSent(appleBuy)
	})
}

func TestHaltIsNotKeptWaitingByASlowAnswer(t *testing.T) {
	inRoom(t, dialog.Open, func(r *room) {
		r.Handle(dialog.Asks, func(ctx context.Context, _ *dialog.Turn) dialog.Reply { <-ctx.Done(); return dialog.Reply{} }, intent.Quote)
		r.say("quote Apple", "halt trading")
		require.Equal(t, []string{"halt"}, r.list(&r.calls))
	})
}

func TestAMissingOrBrokenHandlerIsSaidPlainly(t *testing.T) {
	inRoom(t, dialog.Open, func(r *room) {
		r.Handle(dialog.Asks, func(context.Context, *dialog.Turn) dialog.Reply { panic("oops") }, intent.Quote)
		require.Equal(t, "A fault in Outcry stopped that: oops.", r.typed("quote Apple").Text)
		require.Contains(t, r.typed("deep dive NVDA").Text, "that part of Outcry is not running")
		require.Equal(t, dialog.NotUnderstood, r.typed("sing me a song").Outcome)
	})
}

func TestOnlyTalkMeantForOutcryIsJournalledAndTheJournalMayFail(t *testing.T) {
	journal, err := store.Open(t.Context(), filepath.Join(t.TempDir(), "journal.db"), store.JournalSchema)
	require.NoError(t, err)
	inRoom(t, dialog.Open, func(r *room) {
		r.say("my PIN is four four one two", buyApple, "send it")
		entries, err := store.Trail(r.t.Context(), journal, store.Query{})
		require.NoError(t, err)
		require.Len(t, entries, 2)
		require.Equal(t, `"send it" Sent.`, entries[1].Summary)
		require.Equal(t, entries[0].Trace, entries[1].Trace)
		require.NotContains(t, r.transcript(), "PIN")

		require.NoError(t, journal.Close())
		r.say("close my Tesla position", "send it")
		r.requireSent(appleBuy, "close 0 TSLA")
	}, func(options *dialog.Options) { options.Journal = journal })
}

func TestAnHourOfTelevisionChangesNothing(t *testing.T) {
	inAutopilot(t, func(r *room) {
		r.Fallback(r.note)
		r.say(corpus.MarketTalk(time.Hour)...)
		r.requireSent()
		require.LessOrEqual(t, len(r.orders), 1)
		require.Subset(t, []string{"quote", "positions"}, r.list(&r.calls))
		require.Equal(t, dialog.State{Listening: dialog.Open, Hearing: true}, r.State())
	})
}

func TestWhatWhisperInventsSendsAndChangesNothing(t *testing.T) {
	file, err := os.Open(testenv.Data(t, "speech/whisper_hallucinations.csv"))
	require.NoError(t, err)
	defer func() { _ = file.Close() }()
	rows, err := csv.NewReader(file).ReadAll()
	require.NoError(t, err)
	inAutopilot(t, func(r *room) {
		for at, row := range rows[1:] {
			// The commonest stand for the thousands that are no command.
			if at > 100 && r.Route(row[0]).Intent == intent.None {
				continue
			}
			r.typed("cancel")
			r.listen()
			r.say(buyApple, row[0])
			lines := r.Lines()
			if last := lines[len(lines)-1]; last.Outcome == dialog.Staged && last.Command.Intent != intent.Repeat {
				require.Equal(t, buyApple, last.Command.Text)
			}
		}
		r.requireSent()
		require.Empty(t, r.list(&r.calls))
		require.Equal(t, dialog.State{Listening: dialog.Open, Hearing: true}, r.State())
	})
}

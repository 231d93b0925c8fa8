package dialog_test

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"outcry/internal/dialog"
	"outcry/internal/voice"
	"outcry/internal/voice/intent"
)

func TestSendItApprovesTheReadBackOnce(t *testing.T) {
	inRoom(t, dialog.Open, func(r *room) {
		r.say(buyApple, "Send it.", "Send it.")
		r.requireLast("Not sent. That has already gone.")
		r.say("again", "send it", "make it three", "send it")
		r.requireSent(appleBuy)
		for _, speech := range r.list(&r.spoken) {
			require.NotContains(t, speech, "end it")
		}
	})
}

func TestOnlyTheWholePhraseConfirms(t *testing.T) {
	for _, text := range []string{"yes", "okay", "do it", "go ahead", "confirm", "don't send it", "send it, no, wait", "he said send it", "should I send it?"} {
		inRoom(t, dialog.Open, func(r *room) {
			r.say(buyApple, text)
			r.requireSent()
		})
	}
}

func TestAnEarlySendItIsNotSentAndAgainRestages(t *testing.T) {
	inRoom(t, dialog.Open, func(r *room) {
		r.interrupt(buyApple)
		r.say("send it")
		r.requireLast("Not sent. The read-back had not finished.")
		require.Empty(t, r.StagedID())
		r.say("again")
		require.Empty(t, r.list(&r.sent))
		r.say("send it")
		r.requireSent(appleBuy)
	})
}

func TestSendItIsJudgedByWhenItWasCaptured(t *testing.T) {
	for _, spoil := range []func(*voice.Transcript){
		func(heard *voice.Transcript) { heard.Start = heard.Start.Add(-time.Second) },
		func(heard *voice.Transcript) { heard.OverPlayback = true },
		func(heard *voice.Transcript) { heard.Guessed = true },
	} {
		inRoom(t, dialog.Open, func(r *room) {
			r.say(buyApple)
			heard := r.begin("send it")
			spoil(&heard)
			r.finish(heard)
			r.requireSent()
		})
	}
}

func TestALateSendItIsNotSentAndAgainWorksOnlyStraightAfter(t *testing.T) {
	inRoom(t, dialog.Open, func(r *room) {
		r.say(buyApple)
		r.pass(31 * time.Second)
		r.say("send it")
		r.requireLast("Not sent. It had waited too long.")
		r.say("what are my positions", "computer, again")
		require.Empty(t, r.StagedID())
		r.say("send it", "again", "send it")
		r.requireSent(appleBuy)
	})
}

func TestAReadBackThatNeverPlayedCanBeConfirmedOnlyByTyping(t *testing.T) {
	inRoom(t, dialog.Open, func(r *room) {
		r.locked(func() { r.mouthBroken = true })
		r.say(buyApple, "send it")
		r.requireSent()
		r.say(buyTesla)
		require.Equal(t, dialog.Sent, r.typed("send it").Outcome)
		r.requireSent(teslaBuy)
	})
}

func TestNothingIsSentOnAnEarlyTranscript(t *testing.T) {
	inRoom(t, dialog.Open, func(r *room) {
		r.say(buyApple)
		heard := r.begin("send it")
		require.Empty(t, r.list(&r.sent))
		r.emit(voice.SpeechStarted{ID: heard.ID, At: time.Now()})
		heard.Text = "Send it. No, wait."
		r.finish(heard)
		r.requireSent()
	})
}

func TestARefusedOrderDoesNotLeaveTheOneBeforeItStaged(t *testing.T) {
	inRoom(t, dialog.Open, func(r *room) {
		r.typed(buyApple)
		require.Equal(t, dialog.Refused, r.typed("buy 5000 shares of Tesla").Outcome)
		require.Empty(t, r.StagedID())
		require.Equal(t, dialog.NotSent, r.typed("send it").Outcome)
		r.typed("make it five")
		r.typed("send it")
		r.requireSent(teslaBuy)
	})
}

func TestACancelOvertakesAnOrderThatIsStillBeingPriced(t *testing.T) {
	inRoom(t, dialog.Open, func(r *room) {
		r.Handle(dialog.Stages, func(_ context.Context, turn *dialog.Turn) dialog.Reply {
			offer := r.offer(turn.Command)
			stage := offer.Stage
			offer.Stage = func(ctx context.Context, trace string) dialog.Reply {
				time.Sleep(5 * time.Second)
				return stage(ctx, trace)
			}
			return dialog.Reply{Offer: offer}
		}, intent.Order)
		r.say(buyApple, "cancel")
		r.pass(5 * time.Second)
		require.Empty(t, r.StagedID())
		r.say("send it")
		r.requireSent()
	})
}

func TestAButtonApprovesOnlyTheOrderThatItNames(t *testing.T) {
	inRoom(t, dialog.Open, func(r *room) {
		stale, fresh := r.typed(buyApple).StagedID, r.typed(buyTesla).StagedID
		for id, wanted := range [...]dialog.Outcome{dialog.NotSent, dialog.Sent} {
			exchange, err := r.Type(r.t.Context(), dialog.Input{Text: "send it", Approves: []string{stale, fresh}[id]})
			require.NoError(t, err)
			require.Equal(t, wanted, exchange.Outcome)
		}
		r.requireSent(teslaBuy)
	})
}

func TestATypistCannotApproveAnOrderThatTookThePlaceOfTheirs(t *testing.T) {
	inRoom(t, dialog.Open, func(r *room) {
		r.typed(buyApple)
		r.Announce(r.t.Context(), "", dialog.Reply{Offer: r.offer(r.Route(buyTesla))})
		require.Equal(t, dialog.NotSent, r.typed("send it").Outcome)
		r.requireSent()
	})
}

func TestLosingTheMicrophoneDropsTheStagedOrder(t *testing.T) {
	inRoom(t, dialog.Open, func(r *room) {
		r.say(buyApple)
		r.emit(voice.Lost{Cause: "the child was killed"})
		r.requireLast("The staged order was dropped.")
		require.Empty(t, r.StagedID())
		r.emit(voice.Ready{})
		r.say("send it")
		r.requireSent()
	})
}

func TestRepeatReadsBackOnlyWhatIsStillStaged(t *testing.T) {
	inRoom(t, dialog.Open, func(r *room) {
		r.say(buyApple)
		r.pass(25 * time.Second)
		r.say("repeat that")
		r.pass(25 * time.Second)
		r.say("send it", buyTesla)
		r.pass(31 * time.Second)
		r.say("repeat that")
		r.requireLast("no longer staged")
		r.say("send it")
		r.requireSent(appleBuy)
	})
}

func TestTalkOfTheOrderMeansTheStagedOne(t *testing.T) {
	inRoom(t, dialog.Open, func(r *room) {
		r.say(buyApple, "move the stop to 240")
		lines := r.Lines()
		require.Equal(t, "240", lines[len(lines)-1].Command.Stop.String())
		r.say("send it", buyTesla, "cancel my order", "send it", buyTesla, "computer, cancel all my orders", "send it")
		require.Equal(t, []string{"cancel_order"}, r.list(&r.calls))
		r.requireSent(appleBuy)
	})
}

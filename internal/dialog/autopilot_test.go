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

func inAutopilot(t *testing.T, test func(r *room)) {
	inRoom(t, dialog.Open, func(r *room) {
		r.locked(func() { r.autopilot = true })
		test(r)
	})
}

func TestAutopilotSendsAnAddressedOrderAfterTwoSecondsOfSilence(t *testing.T) {
	inAutopilot(t, func(r *room) {
		r.interrupt("computer, " + buyApple)
		r.interrupt("") // Outcry's own echo.
		r.listen()
		r.pass(1900 * time.Millisecond)
		require.Empty(t, r.list(&r.sent))
		r.pass(time.Second)
		require.Len(t, r.list(&r.sent), 1)
		r.say("send it")
		r.requireSent(appleBuy)
	})
}

func TestAutopilotSendsATypedOrderAtOnce(t *testing.T) {
	inAutopilot(t, func(r *room) {
		exchange := r.typed(buyApple)
		require.Equal(t, dialog.Sent, exchange.Outcome)
		require.Equal(t, appleBuy+" Sent.", exchange.Text)
		r.requireSent(appleBuy)
	})
}

func TestAutopilotHoldsAnOrderUnlessSilenceWasHeard(t *testing.T) {
	for name, disturb := range map[string]func(r *room){
		"talk over the read-back": func(r *room) { r.interrupt("hmm, that seems a lot") },
		"talk after it":           func(r *room) { r.listen(); r.interrupt("hmm, that seems a lot") },
		"a sound after it":        func(r *room) { r.listen(); r.interrupt("") },
		"a slow transcript":       func(r *room) { heard := r.begin("hmm"); r.pass(10 * time.Second); r.finish(heard) },
		"typing":                  func(r *room) { r.typed("positions") },
		"a muted microphone":      func(r *room) { r.SetMuted(true); r.Dialog.SetMuted(true) },
		"a cut read-back":         func(r *room) { r.Dialog.PushToTalk(true) },
		"a change of mode":        func(r *room) { r.listen(); r.locked(func() { r.autopilot = false }) },
	} {
		t.Run(name, func(t *testing.T) {
			inAutopilot(t, func(r *room) {
				r.interrupt("computer, " + buyApple)
				disturb(r)
				r.pass(12 * time.Second)
				r.requireLast("waits for your confirmation")
				require.NotEmpty(t, r.StagedID())
				r.requireSent()
			})
		})
	}
}

func TestAutopilotLeavesTheseStaged(t *testing.T) {
	for name, stage := range map[string]func(r *room){
		"unaddressed":        func(r *room) { r.say(buyApple) },
		"guessed by router":  func(r *room) { r.typed("by 10 shares of Apple") },
		"a guess, amended":   func(r *room) { r.typed("by 5 shares of Apple"); r.typed("make it ten") },
		"restaged":           func(r *room) { r.interrupt("computer, " + buyApple); r.say("send it", "computer, again") },
		"guessed by the ear": func(r *room) { heard := r.begin("computer, " + buyApple); heard.Guessed = true; r.finish(heard) },
		"always confirmed": func(r *room) {
			r.Handle(dialog.Stages, func(_ context.Context, turn *dialog.Turn) dialog.Reply {
				offer := r.offer(turn.Command)
				offer.AlwaysConfirm = true
				return dialog.Reply{Offer: offer}
			}, intent.Order)
			r.typed(buyApple)
		},
		"from the assistant, amended": func(r *room) {
			r.Fallback(func(context.Context, *dialog.Turn) dialog.Reply {
				return dialog.Reply{Offer: r.offer(r.Route("buy 7 shares of Apple"))}
			})
			r.typed("what would you do in my place")
			r.typed("make it ten")
		},
		"suggested": func(r *room) {
			r.Announce(r.t.Context(), "", dialog.Reply{Text: "Buy.", Suggestion: r.offer(r.Route(buyApple))})
			r.typed("do that")
		},
		"unasked": func(r *room) { r.Announce(r.t.Context(), "", dialog.Reply{Offer: r.offer(r.Route(buyApple))}) },
	} {
		t.Run(name, func(t *testing.T) {
			inAutopilot(t, func(r *room) {
				stage(r)
				r.pass(10 * time.Second)
				r.requireLast("waits for your confirmation")
				require.Empty(t, r.list(&r.sent))
				r.say("send it")
				r.requireSent(appleBuy)
			})
		})
	}
}

func TestAutopilotSendsNothingWhenTheMicrophoneIsLost(t *testing.T) {
	inAutopilot(t, func(r *room) {
		r.say("computer, " + buyApple)
		r.emit(voice.Lost{Cause: "unplugged"})
		r.emit(voice.Ready{})
		r.requireSent()
	})
}

package dialog_test

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"outcry/internal/dialog"
	"outcry/internal/events"
	"outcry/internal/voice"
	"outcry/internal/voice/intent"
)

func TestNoticesShowAtOnceAndAreSpokenInAGap(t *testing.T) {
	inRoom(t, dialog.Open, func(r *room) {
		r.interrupt(buyApple)
		r.bus.Publish(events.Notice{Text: "Alert."})
		r.bus.Publish(events.Notice{Text: "Alarm.", Urgent: true})
		r.pass(15 * time.Second)
		require.Contains(t, r.transcript(), "Alert.")
		require.Equal(t, []string{appleBuy, "Alarm."}, r.list(&r.spoken))
		r.say("send it")
		r.requireSent(appleBuy)
		require.Equal(t, []string{appleBuy, "Alarm.", "Sent.", "Alert."}, r.list(&r.spoken))
	})
}

func TestQuietSpeaksOnlyUrgentNoticesAndTheAwaitedFill(t *testing.T) {
	inRoom(t, dialog.Open, func(r *room) {
		r.say("computer, quiet", buyApple)
		trace := r.typed("send it").Trace
		r.bus.Publish(events.Notice{Text: "Alert."})
		r.bus.Publish(events.Notice{Text: "Filled.", Trace: trace})
		r.bus.Publish(events.Notice{Text: "Alarm.", Urgent: true})
		r.requireSent(appleBuy)
		require.ElementsMatch(t, []string{"Filled.", "Alarm."}, r.list(&r.spoken)[3:])
		require.Contains(t, r.transcript(), "Alert.")
	})
}

func TestAnUnaskedOrderWaitsForTheUsersOwn(t *testing.T) {
	inRoom(t, dialog.Open, func(r *room) {
		r.interrupt(buyApple)
		go r.Announce(r.t.Context(), "", dialog.Reply{Text: "Robo.", Offer: r.offer(r.Route(buyTesla))})
		r.pass(20 * time.Second)
		r.say("send it")
		r.pass(10 * time.Second)
		r.requireLast("Robo. " + teslaBuy)
		r.requireSent(appleBuy)
	})
}

func TestASecondTypedSendItDoesNotCatchAnUnaskedOrder(t *testing.T) {
	inRoom(t, dialog.Open, func(r *room) {
		r.emit(voice.Lost{Cause: "no microphone"})
		r.typed(buyApple)
		go r.Announce(r.t.Context(), "", dialog.Reply{Offer: r.offer(r.Route(buyTesla))})
		r.typed("send it")
		r.pass(time.Second)
		r.typed("send it")
		r.requireSent(appleBuy)
	})
}

func TestAJobAnnouncesItsResultUnlessItIsStopped(t *testing.T) {
	inRoom(t, dialog.Open, func(r *room) {
		r.Handle(dialog.Acts, func(_ context.Context, turn *dialog.Turn) dialog.Reply {
			return turn.Background("dive", func(ctx context.Context, _ func(string)) (dialog.Reply, error) {
				select {
				case <-ctx.Done():
				case <-time.After(20 * time.Second):
				}
				return dialog.Reply{Text: "Trade.", Offer: r.offer(r.Route(buyApple))}, nil
			})
		}, intent.Dive)
		r.say("computer, deep dive Apple", "computer, stop")
		r.pass(time.Minute)
		r.requireLast("Stopped the dive.")

		exchange, err := r.Type(r.t.Context(), dialog.Input{Text: "deep dive Apple", Wait: true})
		require.NoError(t, err)
		require.Equal(t, "Trade. "+appleBuy, exchange.Text)
		r.requireSent()
	})
}

func TestTheFallbackStreamsUntilTheNextTurn(t *testing.T) {
	inRoom(t, dialog.Open, func(r *room) {
		r.Fallback(func(ctx context.Context, turn *dialog.Turn) dialog.Reply {
			turn.Stream(ctx, "First.")
			time.Sleep(10 * time.Second)
			turn.Stream(ctx, "Second.")
			return dialog.Reply{}
		})
		require.Equal(t, "First. Second.", r.typed("tell me a story").Text)
		r.listen()
		r.say("computer, tell me a story", "stop")
		r.pass(time.Minute)
		require.Equal(t, []string{"First.", "Second.", "First."}, r.list(&r.spoken))
	})
}

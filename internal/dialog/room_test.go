package dialog_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/rs/zerolog"
	"github.com/stretchr/testify/require"

	"outcry/internal/dialog"
	"outcry/internal/events"
	"outcry/internal/jobs"
	"outcry/internal/market"
	"outcry/internal/voice"
	"outcry/internal/voice/intent"
)

const (
	playTime  = 3 * time.Second
	talkTime  = time.Second
	fullPause = 600 * time.Millisecond
	buyApple  = "buy 10 shares of Apple"
	buyTesla  = "buy 5 shares of Tesla"
	appleBuy  = "order 10 AAPL"
	teslaBuy  = "order 5 TSLA"
)

// room is a dialog with the real router, on a simulated clock. Its desk sends
// whatever it is told to, so that only the dialog's own guards are tested.
type room struct {
	*dialog.Dialog
	t      *testing.T
	bus    *events.Bus
	jobs   *jobs.Runner
	events chan voice.Event
	lastID int

	mu                            sync.Mutex
	staged                        string
	expires                       time.Time
	orders                        map[string]string
	autopilot, mouthBroken, muted bool
	playing                       int
	sent, spoken, prepared, calls []string
}

func inRoom(t *testing.T, listening dialog.Listening, test func(r *room), tweaks ...func(*dialog.Options)) {
	router := intent.New(intent.Settings{WakeWord: "computer"})
	synctest.Test(t, func(t *testing.T) {
		r := &room{t: t, bus: &events.Bus{}, events: make(chan voice.Event), orders: map[string]string{}}
		r.jobs = jobs.NewRunner(r.bus)
		options := dialog.Options{
			Router: router, Desk: r, Jobs: r.jobs, Bus: r.bus, Log: zerolog.Nop(), Listening: listening,
			Now: func() time.Time { return market.NewDate(2027, 1, 4).At(11, 0) },
		}
		for _, tweak := range tweaks {
			tweak(&options)
		}
		ctx, stop := context.WithCancel(t.Context())
		r.Dialog = dialog.New(ctx, options)
		defer r.Wait()
		defer stop()
		r.Handle(dialog.Stages, func(_ context.Context, turn *dialog.Turn) dialog.Reply {
			return dialog.Reply{Offer: r.offer(turn.Command)}
		}, intent.Order, intent.Close)
		r.Handle(dialog.Asks, r.note, intent.Quote, intent.Positions, intent.BuyingPower)
		r.Handle(dialog.Acts, r.note, intent.CancelOrder)
		r.Handle(dialog.Protects, r.note, intent.Halt, intent.AutopilotOff)
		notices, _ := events.Subscribe[events.Notice](r.bus, 64)
		r.Start(r, notices)
		r.emit(voice.Ready{})
		test(r)
	})
}

func (r *room) locked(change func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	change()
}

func (r *room) note(_ context.Context, turn *dialog.Turn) dialog.Reply {
	r.locked(func() { r.calls = append(r.calls, string(turn.Intent)) })
	return dialog.Sayf("Answer to %s.", turn.Intent)
}

// offer refuses anything over 1,000 shares.
func (r *room) offer(command intent.Command) *dialog.Offer {
	readBack := fmt.Sprintf("%s %s %s", command.Intent, command.Quantity, command.Symbol)
	return &dialog.Offer{
		Command: command,
		Preview: func(context.Context) string { return readBack },
		Stage: func(context.Context, string) (reply dialog.Reply) {
			if command.Quantity.IntPart() > 1000 {
				return dialog.Reply{Outcome: dialog.Refused, Text: "Too big."}
			}
			r.locked(func() {
				r.staged, r.expires = fmt.Sprint(len(r.orders)), time.Now().Add(time.Hour)
				r.orders[r.staged] = readBack
				reply = dialog.Reply{Text: readBack, StagedID: r.staged}
			})
			return reply
		},
	}
}

func (r *room) StagedID() (id string) {
	r.locked(func() {
		if time.Now().Before(r.expires) {
			id = r.staged
		}
	})
	return id
}

func (r *room) Autopilot() (on bool) { r.locked(func() { on = r.autopilot }); return on }
func (r *room) ReadBackDone(string) {
	r.locked(func() { r.expires = time.Now().Add(30 * time.Second) })
}
func (r *room) Discard(_, _ string) { r.locked(func() { r.staged = "" }) }

func (r *room) Confirm(_ context.Context, id string, _ bool) dialog.Reply {
	r.locked(func() { r.sent = append(r.sent, r.orders[id]) })
	return dialog.Reply{Outcome: dialog.Sent, Text: "Sent."}
}

func (r *room) Events() <-chan voice.Event { return r.events }
func (r *room) SetMuted(muted bool)        { r.locked(func() { r.muted = muted }) }
func (r *room) PushToTalk(bool)            {}
func (r *room) Prepare(s voice.Speech)     { r.locked(func() { r.prepared = append(r.prepared, s.Text) }) }

func (r *room) Speak(ctx context.Context, speech voice.Speech) (voice.Spoken, error) {
	broken := false
	r.locked(func() { r.playing++; broken = r.mouthBroken })
	defer r.locked(func() { r.playing-- })
	if broken {
		return voice.Spoken{}, voice.ErrNoSpeaker
	}
	select {
	case <-ctx.Done():
		return voice.Spoken{}, ctx.Err()
	case <-time.After(playTime):
		r.locked(func() { r.spoken = append(r.spoken, speech.Text) })
		return voice.Spoken{Finished: time.Now()}, nil
	}
}

func (r *room) emit(event voice.Event) {
	r.events <- event
	synctest.Wait()
}

func (r *room) pass(length time.Duration) {
	time.Sleep(length)
	synctest.Wait()
}

func (r *room) speaking() (playing bool) {
	r.locked(func() { playing = r.playing > 0 })
	return playing
}

// begin speaks up to the first short pause.
func (r *room) begin(text string) voice.Transcript {
	r.lastID++
	heard := voice.Transcript{ID: r.lastID, Text: text, Start: time.Now(), OverPlayback: r.speaking()}
	r.emit(voice.SpeechStarted{ID: heard.ID, At: heard.Start, OverPlayback: heard.OverPlayback})
	r.pass(talkTime)
	heard.End = time.Now()
	r.emit(heard)
	return heard
}

func (r *room) finish(heard voice.Transcript) {
	r.pass(fullPause)
	heard.Final = true
	r.emit(heard)
}

// interrupt speaks at once, and returns as the answer begins.
func (r *room) interrupt(text string) { r.finish(r.begin(text)) }

// say speaks each text in turn, and listens to the end of each answer.
func (r *room) say(texts ...string) {
	for _, text := range texts {
		r.interrupt(text)
		r.listen()
	}
}

func (r *room) listen() {
	for r.speaking() {
		r.pass(70 * time.Millisecond)
	}
	r.pass(time.Millisecond)
}

func (r *room) typed(text string) dialog.Exchange {
	exchange, err := r.Type(r.t.Context(), dialog.Input{Text: text})
	require.NoError(r.t, err)
	r.pass(time.Millisecond)
	return exchange
}

func (r *room) list(of *[]string) (list []string) {
	r.locked(func() { list = slices.Clone(*of) })
	return list
}

// requireSent waits out every timer first.
func (r *room) requireSent(wanted ...string) {
	r.t.Helper()
	r.pass(time.Minute)
	require.Equal(r.t, wanted, r.list(&r.sent), r.transcript())
}

func (r *room) requireLast(wanted string) {
	r.t.Helper()
	lines := r.Lines()
	require.Contains(r.t, lines[len(lines)-1].Text, wanted, r.transcript())
}

func (r *room) transcript() string {
	var text strings.Builder
	for _, line := range r.Lines()[1:] {
		fmt.Fprintf(&text, "%s: %s\n", line.Source, line.Text)
	}
	return text.String()
}

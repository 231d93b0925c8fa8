package dialog

import (
	"context"
	"time"

	"outcry/internal/voice"
)

// mouth is the queue of speech.
type mouth struct {
	queued map[*context.CancelFunc]bool
	// last is the end of the queue.
	last *utterance
}

// utterance is one piece of Outcry's speech.
type utterance struct {
	over chan struct{}
	// finished is zero unless it was played in full. Read it once over is closed.
	finished time.Time
}

func (m *mouth) hush() {
	for cancel := range m.queued {
		(*cancel)()
	}
}

func (m *mouth) speaking() bool { return len(m.queued) > 0 }

// speak queues speech behind all that was queued before. The lock is held.
func (d *Dialog) speak(ctx context.Context, speech voice.Speech) *utterance {
	next := &utterance{over: make(chan struct{})}
	if !d.state.Hearing || speech.Text == "" {
		close(next.over)
		return next
	}
	ctx, cancel := context.WithCancel(ctx)
	previous := d.mouth.last
	d.mouth.last, d.mouth.queued[&cancel] = next, true
	d.working.Go(func() {
		defer close(next.over)
		defer cancel()
		if previous != nil {
			<-previous.over
		}
		began := time.Now()
		played, err := d.voice.Speak(ctx, speech)
		if err == nil {
			next.finished = played.Finished
			d.measure("speak", played.Started.Sub(began))
		} else if ctx.Err() == nil {
			d.options.Log.Warn().Err(err).Msg("a reply was not spoken")
		}
		d.mu.Lock()
		defer d.mu.Unlock()
		delete(d.mouth.queued, &cancel)
	})
	return next
}

// Farewell speaks last words, after the dialog's own context has ended.
func (d *Dialog) Farewell(ctx context.Context, text string) {
	d.mu.Lock()
	last := d.speak(ctx, voice.Speech{Text: text})
	d.mu.Unlock()
	<-last.over
}

package voice

import (
	"context"
	"errors"
	"time"

	"outcry/internal/sleep"
	"outcry/internal/voice/audio"
	"outcry/internal/voice/spoken"
	"outcry/internal/voice/tts"
)

// breath parts two phrases. It is also when the ear can tell an interruption from the echo around it.
const breath = 120 * time.Millisecond

var (
	// ErrNoSpeaker means that the audio child is not running.
	ErrNoSpeaker = errors.New("there is no speaker")
	errCut       = errors.New("the speech was cut short")
)

// Speech is something to say, in written English.
type Speech struct {
	Text string
	// ReadBack asks for the voice that never garbles.
	ReadBack bool
}

// Spoken is when speech first and last sounded.
type Spoken struct{ Started, Finished time.Time }

type playback struct {
	id      int
	abort   context.CancelCauseFunc
	started time.Time
	played  chan audio.Played
}

func (p *playback) note(message any) {
	if playing, ok := message.(audio.Playing); ok && p != nil && playing.ID == p.id {
		p.started = playing.At.Time()
	}
	if played, ok := message.(audio.Played); ok && p != nil && played.ID == p.id {
		select {
		case p.played <- played:
		default:
		}
	}
}

// Speak waits its turn, and returns once the speech has finished playing.
// Cancelling ctx stops it. Any error means that it was not heard in full.
func (v *Voice) Speak(ctx context.Context, speech Speech) (Spoken, error) {
	words := spoken.Words(speech.Text)
	if len(tts.Split(words)) == 0 {
		now := time.Now()
		return Spoken{now, now}, nil
	}
	select {
	case v.floor <- struct{}{}:
		defer func() { <-v.floor }()
	case <-ctx.Done():
		return Spoken{}, ctx.Err()
	}
	ctx, abort := context.WithCancelCause(ctx)
	defer abort(nil)
	conn, current := v.beginPlayback(abort)
	if conn == nil {
		return Spoken{}, ErrNoSpeaker
	}
	defer v.surroundings.begin(words)()

	err := v.synthesise(ctx, words, speech.ReadBack, func(sound tts.Sound) {
		conn.Send(audio.Play{ID: current.id, Rate: sound.Rate, Samples: sound.Samples})
	})
	var finished time.Time
	if err == nil {
		conn.Send(audio.Play{ID: current.id, Last: true})
		finished, err = current.await(ctx)
	}
	if err != nil {
		conn.Send(audio.Stop{})
		return Spoken{}, err
	}
	return Spoken{current.started, finished}, nil
}

func (v *Voice) beginPlayback(abort context.CancelCauseFunc) (*audio.Conn, *playback) {
	v.mu.Lock()
	defer v.mu.Unlock()
	next := &playback{id: 1, abort: abort, played: make(chan audio.Played, 1)}
	if v.playback != nil {
		next.id += v.playback.id
	}
	v.playback = next
	return v.conn, next
}

// await waits until the last sample has left the sound card's buffer.
func (p *playback) await(ctx context.Context) (time.Time, error) {
	select {
	case <-ctx.Done():
	case played := <-p.played:
		if played.Cut {
			return time.Time{}, errCut
		}
		if sleep.For(ctx, time.Until(played.At.Time())) {
			return played.At.Time(), nil
		}
	}
	return time.Time{}, context.Cause(ctx)
}

// Prepare synthesises speech in the background, so that a later Speak starts at once.
func (v *Voice) Prepare(speech Speech) {
	go func() { _ = v.synthesise(v.ctx, spoken.Words(speech.Text), speech.ReadBack, func(tts.Sound) {}) }()
}

// synthesise falls back on Piper for a phrase that XTTS cannot start.
func (v *Voice) synthesise(ctx context.Context, words string, readBack bool, take func(tts.Sound)) error {
	engine := tts.Piper
	if v.kit.XTTSModel() != "" && (!readBack || v.settings.ReadBack == tts.XTTS) {
		engine = tts.XTTS
	}
	var rate int
	for n, text := range tts.Split(words) {
		if n > 0 && rate > 0 {
			take(tts.Sound{Rate: rate, Samples: make([]float32, audio.Samples(breath, rate))})
		}
		rate = 0
		phrase := tts.Phrase{Text: text, Engine: engine, Speed: v.settings.Speed, Steady: true}
		pass := func(sound tts.Sound) {
			rate = sound.Rate
			take(sound)
		}
		err := v.speech.Synthesise(ctx, phrase, pass)
		if err != nil && engine == tts.XTTS && rate == 0 {
			engine, phrase.Engine = tts.Piper, tts.Piper
			err = v.speech.Synthesise(ctx, phrase, pass)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

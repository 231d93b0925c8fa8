package voice

import (
	"context"
	"errors"
	"sync/atomic"

	"outcry/internal/voice/audio"
)

// Room stands in for the sound card, so that recordings take the same path as
// live speech. Its speaker keeps time and makes no sound.
type Room struct {
	// Rate is the sample rate of what is fed.
	Rate int
	// FinalOnly leaves out early transcripts, which are wasted on audio fed faster than it plays.
	FinalOnly bool
	// Stock transcribes with Whisper's own settings and no second reading, and caches no speech.
	Stock bool
	// Observe, if set, sees each message from the child.
	Observe func(message any)

	conn atomic.Pointer[audio.Conn]
	fed  audio.Instant
	done chan struct{}
}

func (r *Room) observe(conn *audio.Conn, message any) {
	switch message.(type) {
	case audio.Ready:
		r.conn.Store(conn)
	case audio.Flush:
		r.done <- struct{}{}
	}
	if r.Observe != nil {
		r.Observe(message)
	}
}

// Feed puts audio into the microphone, as if its last sample were captured at end.
func (r *Room) Feed(samples []float32, end audio.Instant) {
	if conn := r.conn.Load(); conn != nil {
		conn.Send(audio.Feed{Samples: samples, End: end})
	}
}

// Transcriber hears recordings as fast as it can.
type Transcriber struct {
	voice *Voice
	room  *Room
}

// NewTranscriber starts an ear in the options' Room, and waits for it.
func NewTranscriber(ctx context.Context, options Options) (*Transcriber, error) {
	room := options.Room
	room.FinalOnly, room.fed, room.done = true, audio.Now(), make(chan struct{}, 1)
	v, err := Listen(ctx, options)
	if err != nil {
		return nil, err
	}
	if _, err := v.AwaitReady(); err != nil {
		v.Close()
		return nil, err
	}
	return &Transcriber{v, room}, nil
}

// AwaitReady takes events until the ear is ready, or says why it is not.
func (v *Voice) AwaitReady() (Ready, error) {
	for {
		select {
		case <-v.ctx.Done():
			return Ready{}, v.ctx.Err()
		case event := <-v.events:
			switch event := event.(type) {
			case Ready:
				return event, nil
			case Lost:
				return Ready{}, errors.New(event.Cause)
			case Trouble:
				return Ready{}, errors.New(event.Text)
			}
		}
	}
}

// Close stops the ear.
func (t *Transcriber) Close() { t.voice.Close() }

// Hear returns the utterances in a whole recording.
func (t *Transcriber) Hear(samples []float32) ([]Transcript, error) {
	var heard []Transcript
	silence := make([]float32, audio.Samples(2*t.voice.settings.Pause, t.room.Rate))
	for _, part := range [][]float32{samples, silence} {
		if err := t.feed(part, &heard); err != nil {
			return nil, err
		}
	}
	return heard, nil
}

// HearFile returns the utterances in a sound file, of which it holds a second at a time.
func (t *Transcriber) HearFile(path string) ([]Transcript, error) {
	var heard []Transcript
	ctx, cancel := context.WithCancelCause(t.voice.ctx)
	defer cancel(nil)
	err := audio.ReadFile(ctx, path, t.room.Rate, func(samples []float32) {
		if err := t.feed(samples, &heard); err != nil {
			cancel(err)
		}
	})
	if err != nil {
		return nil, errors.Join(context.Cause(ctx), err)
	}
	last, err := t.Hear(nil)
	return append(heard, last...), err
}

// feed waits after each second, since the child drops speech that it falls too far behind on.
func (t *Transcriber) feed(samples []float32, heard *[]Transcript) error {
	for len(samples) > 0 {
		second := samples[:min(len(samples), t.room.Rate)]
		samples = samples[len(second):]
		t.room.fed = t.room.fed.Add(audio.Length(len(second), t.room.Rate))
		t.room.Feed(second, t.room.fed)
		t.room.conn.Load().Send(audio.Flush{})
		for flushed := false; !flushed || len(t.voice.events) > 0; {
			select {
			case <-t.voice.ctx.Done():
				return t.voice.ctx.Err()
			case <-t.room.done:
				flushed = true
			case event := <-t.voice.events:
				if lost, ok := event.(Lost); ok {
					return errors.New(lost.Cause)
				}
				if transcript, ok := event.(Transcript); ok && transcript.Text != "" {
					*heard = append(*heard, transcript)
				}
			}
		}
	}
	return nil
}

// HearFiles passes each utterance in the files to each. It uses no device.
func HearFiles(ctx context.Context, options Options, files []string, each func(file string, t Transcript) error) error {
	options.Room = &Room{Rate: audio.Rate}
	transcriber, err := NewTranscriber(ctx, options)
	if err != nil {
		return err
	}
	defer transcriber.Close()
	for _, file := range files {
		heard, err := transcriber.HearFile(file)
		if err != nil {
			return err
		}
		for _, transcript := range heard {
			if err := each(file, transcript); err != nil {
				return err
			}
		}
	}
	return nil
}

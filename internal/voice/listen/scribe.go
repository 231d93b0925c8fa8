package listen

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"outcry/internal/voice/audio"
	"outcry/internal/voice/decode"
)

const (
	// mostWaiting bounds how far a slow Whisper may fall behind a room full of talk.
	mostWaiting = 3
	// hangLimit is far beyond the slowest build's longest pass.
	hangLimit = 3 * time.Minute
)

// Recogniser reads speech. It gives up early if stale reports that the reading is no longer wanted.
type Recogniser interface {
	SetLexicon(audio.Lexicon)
	Read(samples []float32, mayGuess bool, stale func() bool) (decode.Reading, error)
}

// scribe runs Whisper on one utterance at a time, apart from the capture of audio.
type scribe struct {
	recogniser Recogniser
	send       func(message any)

	mu      sync.Mutex
	waiting []any // utterances, flushes and lexicons, in order
	wake    chan struct{}
	// resumed is the latest onset. An early transcript of speech before it is void.
	resumed audio.Instant

	last audio.Heard
}

func (s *scribe) add(job any) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.waiting = append(s.waiting, job)
	fit := 0
	for at, job := range slices.Backward(s.waiting) {
		if u, ok := job.(utterance); ok && u.final && !u.unfit {
			if fit++; fit > mostWaiting {
				u.unfit, u.samples = true, nil
				s.waiting[at] = u
			}
		}
	}
	select {
	case s.wake <- struct{}{}:
	default:
	}
}

// announce sends an onset under the lock, so that no void transcript can follow it.
func (s *scribe) announce(onset audio.Onset) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.resumed = onset.At
	s.waiting = slices.DeleteFunc(s.waiting, func(job any) bool {
		u, ok := job.(utterance)
		return ok && !u.final
	})
	s.send(onset)
}

func (s *scribe) next() (job any) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.waiting) > 0 {
		job, s.waiting = s.waiting[0], s.waiting[1:]
	}
	return job
}

func (s *scribe) run(ctx context.Context, fail func(error)) {
	for ctx.Err() == nil {
		switch job := s.next().(type) {
		case audio.Lexicon:
			s.recogniser.SetLexicon(job)
		case audio.Flush:
			s.send(job)
		case utterance:
			watchdog := time.AfterFunc(hangLimit, func() { fail(errors.New("speech recognition hung")) })
			if err := s.transcribe(job); err != nil {
				fail(err)
			}
			watchdog.Stop()
		case nil:
			select {
			case <-s.wake:
			case <-ctx.Done():
			}
		}
	}
}

func (s *scribe) transcribe(u utterance) error {
	heard := audio.Heard{ID: u.id, Start: u.start, End: u.end, Began: audio.Now()}
	void := func() bool { return !u.final && s.resumed > u.end }
	switch {
	case u.unfit:
	case s.last.ID == u.id && s.last.End == u.end:
		heard = s.last
	default:
		reading, err := s.recogniser.Read(u.samples, !u.overPlayback, func() bool {
			s.mu.Lock()
			defer s.mu.Unlock()
			return void()
		})
		if err != nil {
			return err
		}
		if reading.Abandoned {
			return nil
		}
		heard.Text, heard.Guessed, heard.Pass, heard.Search = reading.Text, reading.Guessed, reading.Pass, reading.Search
		heard.Rival = reading.Rival
		s.last = heard
	}
	heard.Final, heard.OverPlayback, heard.Pushed = u.final, u.overPlayback, u.pushed
	s.mu.Lock()
	defer s.mu.Unlock()
	if !void() {
		s.send(heard)
	}
	return nil
}

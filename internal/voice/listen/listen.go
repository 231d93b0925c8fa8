// Package listen is the body of outcry-audio: it finds utterances in the
// microphone's audio, has them transcribed, and feeds the speaker. It is pure
// Go, and package native supplies its parts.
package listen

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"outcry/internal/voice/audio"
	"outcry/internal/voice/decode"
)

const (
	heartbeat = 100 * time.Millisecond
	// deafLimit allows for a busy machine, and a sound server that is slow to start.
	deafLimit = 8 * time.Second
)

// Microphone is a capture stream. Read returns mono audio, which it may reuse,
// when its last sample was captured, and whether audio was lost before it.
type Microphone interface {
	Name() string
	Rate() int
	Read() (samples []float32, end audio.Instant, lost bool, err error)
}

// Speaker is a playback stream. Write waits for room, and has fill supply one
// block, telling it when the block will sound.
type Speaker interface {
	Name() string
	Rate() int
	Write(fill func(block []float32, at audio.Instant)) error
}

// Resampler converts one stream. What it returns is valid until the next call, and Finish is the last.
type Resampler interface {
	Convert(samples []float32) []float32
	Finish() []float32
}

// Parts is the native code. With no devices, audio is fed and the speaker is silent.
type Parts struct {
	Microphone Microphone
	Speaker    Speaker
	Resampler  func(from, to int) Resampler
	// Detect is the probability that a frame, following those before it, is speech.
	Detect     func(frame []float32) (float32, error)
	Recogniser func(decode.Judge) Recogniser
	OnGPU      bool
}

type ear struct {
	parts  Parts
	conn   *audio.Conn
	player *player
	scribe *scribe

	mu         sync.Mutex
	endpointer endpointer
	controls   audio.Controls
	convert    Resampler
	pending    []float32
	peak       float64
	capturedAt time.Time
}

// Run serves the daemon until it hangs up, which is no error, or a part fails.
// The process should then exit, since native calls cannot be interrupted.
func Run(conn *audio.Conn, config audio.Config, parts Parts) error {
	ctx, fail := context.WithCancelCause(context.Background())
	ready, rate := audio.Ready{Microphone: "recording", Speaker: "none"}, config.FeedRate
	if parts.Microphone == nil {
		parts.Speaker = &silentSpeaker{}
	} else {
		ready, rate = audio.Ready{Microphone: parts.Microphone.Name(), Speaker: parts.Speaker.Name()}, parts.Microphone.Rate()
	}
	router := remoteJudge{conn, make(chan audio.Verdict)}
	e := &ear{
		parts: parts, conn: conn, convert: parts.Resampler(rate, audio.Rate), capturedAt: time.Now(),
		player: &player{rate: parts.Speaker.Rate(), resampler: parts.Resampler, send: conn.Send},
		scribe: &scribe{recogniser: parts.Recogniser(router), send: conn.Send, wake: make(chan struct{}, 1)},
	}
	e.endpointer = endpointer{
		shortPause: config.ShortPause, pause: config.Pause,
		onset: e.scribe.announce, paused: func(u utterance) { e.scribe.add(u) },
	}
	// The daemon answers Ready with its controls; until then a muted user must not be heard.
	e.controls.Muted = true
	ready.OnGPU = parts.OnGPU
	conn.Send(ready)
	go e.scribe.run(ctx, fail)
	go func() { fail(e.obey(router.verdicts)) }()
	go func() { fail(e.speak(ctx)) }()
	if parts.Microphone != nil {
		go func() { fail(e.capture(ctx)) }()
	}
	<-ctx.Done()
	if err := context.Cause(ctx); !errors.Is(err, io.EOF) {
		return err
	}
	return nil
}

func (e *ear) obey(verdicts chan<- audio.Verdict) error {
	for {
		message, err := e.conn.Receive()
		switch message := message.(type) {
		case audio.Play:
			e.player.play(message)
		case audio.Stop:
			e.player.stop()
		case audio.Controls:
			e.control(message)
		case audio.Feed:
			err = e.hear(message.Samples, message.End, false)
		case audio.Verdict:
			verdicts <- message
		case audio.Lexicon, audio.Flush:
			e.scribe.add(message)
		}
		if err != nil {
			return err
		}
	}
}

func (e *ear) control(controls audio.Controls) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if controls.Pushed && !e.controls.Pushed {
		e.player.stop()
		e.endpointer.close()
	}
	e.controls = controls
}

func (e *ear) capture(ctx context.Context) error {
	for last := audio.Instant(0); ctx.Err() == nil; {
		samples, end, lost, err := e.parts.Microphone.Read()
		if err != nil {
			return fmt.Errorf("the microphone failed: %w", err)
		}
		// A busy machine delivers sound late, and speech over a read-back would then
		// seem to follow it. So time runs by the samples, and only creeps toward the clock.
		if length := audio.Length(len(samples), e.parts.Microphone.Rate()); last != 0 && !lost {
			end = min(end, last.Add(length+length/50))
		}
		last = end
		if err := e.hear(samples, end, lost); err != nil {
			return err
		}
	}
	return nil
}

func (e *ear) hear(samples []float32, end audio.Instant, lost bool) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.capturedAt = time.Now()
	listening := !e.controls.Muted || e.controls.Pushed
	// What was said with the button down is heard out, since fingers are quicker than words.
	if !listening && !e.endpointer.current.pushed {
		e.endpointer.spoil()
		e.endpointer.close()
		e.pending, e.endpointer.current.samples = nil, nil
		return nil
	}
	if lost {
		e.endpointer.spoil()
	}
	e.peak = max(e.peak, audio.Peak(samples))
	e.pending = append(e.pending, e.convert.Convert(samples)...)
	rest := e.pending
	for ; len(rest) >= FrameSamples; rest = rest[FrameSamples:] {
		speech, err := e.parts.Detect(rest[:FrameSamples])
		if err != nil {
			return fmt.Errorf("the voice detector failed: %w", err)
		}
		at := end.Add(-audio.Length(len(rest)-FrameSamples, audio.Rate))
		e.endpointer.push(frame{rest[:FrameSamples], at, speech, e.player.sounding(at), e.controls.Pushed})
	}
	e.pending = append(e.pending[:0], rest...)
	return nil
}

// speak also sends the heartbeat, so that the daemon notices if either device stalls.
func (e *ear) speak(ctx context.Context) error {
	for beat := time.Now(); ctx.Err() == nil; {
		if err := e.parts.Speaker.Write(e.player.fill); err != nil {
			return fmt.Errorf("the speaker failed: %w", err)
		}
		if time.Since(beat) < heartbeat || !e.mu.TryLock() {
			continue
		}
		peak, deaf := e.peak, time.Since(e.capturedAt)
		e.peak, beat = 0, time.Now()
		e.mu.Unlock()
		if e.parts.Microphone != nil && deaf > deafLimit {
			return errors.New("the microphone stopped sending sound")
		}
		if e.parts.Microphone == nil || deaf < 3*heartbeat {
			e.conn.Send(audio.Level{Peak: min(peak, 1)})
		}
	}
	return nil
}

// remoteJudge asks the daemon's router, which knows the user's aliases and the broker's symbols.
type remoteJudge struct {
	conn     *audio.Conn
	verdicts chan audio.Verdict
}

func (j remoteJudge) Judge(text string) audio.Verdict {
	j.conn.Send(audio.Reading{Text: text})
	return <-j.verdicts
}

func (j remoteJudge) Begins(texts []string) bool {
	j.conn.Send(audio.Beginnings{Texts: texts})
	return (<-j.verdicts).Begins
}

type silentSpeaker struct{ block [audio.Rate / 200]float32 }

func (*silentSpeaker) Name() string { return "none" }
func (*silentSpeaker) Rate() int    { return audio.Rate }

func (s *silentSpeaker) Write(fill func([]float32, audio.Instant)) error {
	fill(s.block[:], audio.Now())
	time.Sleep(audio.Length(len(s.block), audio.Rate))
	return nil
}

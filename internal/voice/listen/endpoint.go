package listen

import (
	"slices"
	"time"

	"outcry/internal/voice/audio"
)

// FrameSamples is what the voice detector takes at a time: 32 ms.
const FrameSamples = 512

const (
	frameLength = FrameSamples * time.Second / audio.Rate
	// Speech begins above one probability and carries on above a lower one.
	beginsAbove, carriesOnAbove = 0.5, 0.35
	// The detector is late on soft first sounds, and short words are mostly those.
	preRollFrames = 12
	// postRollFrames of the pause are transcribed with the speech, for its last consonant.
	postRollFrames = 2
	// A knock, a bark or a sneeze can pass for the start of speech, but seldom holds a high probability this long.
	clearAbove, leastClearFrames = 0.8, 4
	// Speech over playback that is longer than this ends at its next short pause.
	echoPiece = time.Second
	// Whisper takes 30 seconds at most, and no command comes near that.
	longestSamples = 28 * audio.Rate
)

// utterance is speech from its onset to the latest pause.
type utterance struct {
	id                   int
	start, end           audio.Instant
	samples              []float32
	overPlayback, pushed bool
	final                bool
	// unfit speech is not transcribed: it was too short or long, or part of it was lost.
	unfit bool
}

// endpointer finds where utterances begin and end. It is pure, and counts time in frames.
type endpointer struct {
	shortPause, pause time.Duration
	onset             func(audio.Onset)
	paused            func(utterance)

	current       utterance
	open, offered bool
	clear, silent int // frames of clear speech in the utterance, and frames since its last voiced one
	// echoOnly is whether all of the utterance lies within playback.
	echoOnly bool
}

// frame is 32 ms of audio and what is known of it.
type frame struct {
	samples          []float32
	end              audio.Instant
	speech           float32
	playback, pushed bool
}

func (e *endpointer) push(f frame) {
	u := &e.current
	if !e.open {
		u.samples = slices.Delete(u.samples, 0, max(0, len(u.samples)-preRollFrames*FrameSamples))
	}
	if len(u.samples) < longestSamples {
		u.samples = append(u.samples, f.samples...)
	} else {
		u.unfit = true
	}
	if f.speech > beginsAbove || e.open && e.silent == 0 && f.speech > carriesOnAbove {
		e.hearVoice(f)
		return
	}
	if !e.open {
		return
	}
	e.silent++
	silence := time.Duration(e.silent) * frameLength
	switch {
	case !f.pushed && silence >= e.pause:
		e.close()
	case e.echoOnly && !f.playback && !f.pushed:
		// Outcry's own voice must not run into the prompt answer that follows it.
		e.close()
	case e.echoOnly && !f.pushed && silence >= e.shortPause && u.end.Sub(u.start) > echoPiece:
		// Nor should a "stop" wait inside it until the whole reply is over.
		e.close()
	case e.shortPause > 0 && silence >= e.shortPause && !e.offered && !u.unfit && e.clear >= leastClearFrames:
		e.offered = true
		e.paused(e.snapshot())
	}
}

func (e *endpointer) hearVoice(f frame) {
	u := &e.current
	announce := !e.open || e.offered
	if !e.open {
		u.id, u.start = u.id+1, f.end.Add(-frameLength)
		e.open, e.echoOnly = true, true
	}
	u.end, u.overPlayback, u.pushed = f.end, u.overPlayback || f.playback, u.pushed || f.pushed
	if f.speech > clearAbove {
		e.clear++
	}
	e.silent, e.offered, e.echoOnly = 0, false, e.echoOnly && f.playback
	if announce {
		e.onset(audio.Onset{ID: u.id, At: f.end.Add(-frameLength), OverPlayback: f.playback})
	}
}

func (e *endpointer) snapshot() utterance {
	u := e.current
	if u.unfit = u.unfit || e.clear < leastClearFrames; u.unfit {
		u.samples = nil
		return u
	}
	u.samples = slices.Clone(u.samples[:len(u.samples)-max(0, e.silent-postRollFrames)*FrameSamples])
	return u
}

// close ends the open utterance, if there is one.
func (e *endpointer) close() {
	if !e.open {
		return
	}
	u := e.snapshot()
	u.final = true
	e.paused(u)
	heard := e.current.samples
	e.current = utterance{id: u.id, samples: slices.Delete(heard, 0, max(0, len(heard)-e.silent*FrameSamples))}
	e.open, e.offered, e.clear, e.silent = false, false, 0, 0
}

// spoil marks the open utterance as having lost audio, which might have been a "don't".
func (e *endpointer) spoil() { e.current.unfit = e.open }

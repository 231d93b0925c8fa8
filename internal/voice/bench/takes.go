// Package bench measures how well and how fast Outcry hears, on a generated corpus.
package bench

import (
	"slices"
	"strings"
	"time"

	"outcry/internal/voice/intent"
	"outcry/internal/voice/intent/corpus"
)

// heldOutVoice speaks the held-out sentences, and no others.
const heldOutVoice = 2

var speeds = []float64{1, 0.9, 1.15, 1, 1.05}

// Take is one sentence as one voice says it.
type Take struct {
	corpus.Line
	Voice int
	Speed float64
	// Hesitation is a silence in the middle of the sentence.
	Hesitation time.Duration
}

// Takes is the held-out third of the corpus, or else the part that may be tuned on.
func Takes(heldOut bool) []Take {
	var takes []Take
	for _, line := range corpus.Commands() {
		if line.HeldOut != heldOut {
			continue
		}
		n := len(takes)
		take := Take{Line: line, Voice: n % heldOutVoice, Speed: speeds[n%len(speeds)]}
		if heldOut {
			take.Voice = heldOutVoice
		}
		if line.Intent == intent.Order && n%3 == 0 {
			take.Hesitation = time.Duration(300+50*(n%5)) * time.Millisecond
		}
		takes = append(takes, take)
	}
	return takes
}

// Sample is at most so many takes, spread evenly.
func Sample(takes []Take, most int) []Take {
	sample := make([]Take, min(most, len(takes)))
	for i := range sample {
		sample[i] = takes[i*len(takes)/len(sample)]
	}
	return sample
}

// Perform is the sound of a take.
func (s *Studio) Perform(take Take) ([]float32, error) {
	words := strings.Fields(take.Spoken)
	if take.Hesitation == 0 {
		return s.Record(take.Spoken, take.Voice, take.Speed)
	}
	middle := (len(words) + 1) / 2
	before, err := s.Record(strings.TrimRight(strings.Join(words[:middle], " "), ",")+",", take.Voice, take.Speed)
	if err != nil {
		return nil, err
	}
	after, err := s.Record(strings.Join(words[middle:], " "), take.Voice, take.Speed)
	return slices.Concat(before, Silence(take.Hesitation), after), err
}

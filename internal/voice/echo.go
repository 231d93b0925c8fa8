package voice

import (
	"slices"
	"strings"
	"sync"
	"time"

	"outcry/internal/voice/decode"
	"outcry/internal/voice/spoken"
)

const (
	// echoMemory outlasts the longest utterance and its transcription.
	echoMemory = 2 * time.Minute
	// sameBreath is how soon after an interruption more speech counts as part of it.
	sameBreath = time.Second
)

// echoes remembers what Outcry said, to take it out of what the microphone hears.
type echoes struct {
	mu   sync.Mutex
	said []*saying
	// negatedAt is the end of the last speech over playback that ended in a negation.
	negatedAt time.Time
}

type saying struct {
	words    []string
	from, to time.Time // to is zero until it has played
}

// begin records words that are about to play, and returns what to call when they have.
func (e *echoes) begin(words string) (end func()) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.said = slices.DeleteFunc(e.said, func(s *saying) bool { return !s.to.IsZero() && time.Since(s.to) > echoMemory })
	current := &saying{words: decode.Words(words), from: time.Now()}
	e.said = append(e.said, current)
	return func() {
		e.mu.Lock()
		defer e.mu.Unlock()
		current.to = time.Now()
	}
}

// without leaves in a transcript only what the user added to Outcry's own voice.
func (e *echoes) without(t Transcript) Transcript {
	e.mu.Lock()
	defer e.mu.Unlock()
	if !t.OverPlayback {
		// "Don't", over the last words of a read-back, and "send it" just after, are one sentence.
		t.OverPlayback = t.Start.Sub(e.negatedAt) < sameBreath
		return t
	}
	var own []string
	for _, s := range e.said {
		if s.from.Before(t.End) && (s.to.IsZero() || t.Start.Sub(s.to) < sameBreath) {
			own = append(own, s.words...)
		}
	}
	heard := decode.Words(spoken.Words(t.Text))
	if added := beyond(heard, own); len(added) < len(heard) {
		t.Text, heard = strings.Join(added, " "), added
	}
	if len(heard) > 0 && decode.IsNegation(heard[len(heard)-1]) {
		e.negatedAt = t.End
	}
	return t
}

// beyond drops the words of own from heard, if heard is one of them or has two
// in a row. A word in common is otherwise chance: "halt trading" over "trading is open".
func beyond(heard, own []string) []string {
	echoed := len(heard) == 1
	for i := 1; i < len(heard); i++ {
		for j := 1; j < len(own); j++ {
			echoed = echoed || heard[i-1] == own[j-1] && heard[i] == own[j]
		}
	}
	if !echoed {
		return heard
	}
	return slices.DeleteFunc(slices.Clone(heard), func(word string) bool { return slices.Contains(own, word) })
}

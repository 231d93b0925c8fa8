package voice

import (
	"slices"
	"strings"
	"sync"
	"time"

	"outcry/internal/voice/decode"
	"outcry/internal/voice/intent"
	"outcry/internal/voice/spoken"
)

const (
	// echoMemory outlasts the longest utterance and its transcription.
	echoMemory = 2 * time.Minute
	// sameBreath is how soon after one utterance the next may be the rest of its sentence.
	sameBreath = time.Second
)

// interruptions are all that speech during playback can do.
var interruptions = []intent.Intent{intent.Stop, intent.Cancel, intent.Halt, intent.AutopilotOff}

// surroundings reads each transcript in the light of what Outcry was saying, and of what came just before.
type surroundings struct {
	route    func(text string) intent.Command
	previous Transcript

	mu   sync.Mutex
	said []*saying
}

type saying struct {
	words    []string
	from, to time.Time // to is zero until it has played
}

// begin records words that are about to play, and returns what to call when they have.
func (s *surroundings) begin(words string) (end func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.said = slices.DeleteFunc(s.said, func(old *saying) bool { return !old.to.IsZero() && time.Since(old.to) > echoMemory })
	current := &saying{words: decode.Words(words), from: time.Now()}
	s.said = append(s.said, current)
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		current.to = time.Now()
	}
}

func (s *surroundings) saidDuring(t Transcript) (words []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, each := range s.said {
		if each.from.Before(t.End) && (each.to.IsZero() || t.Start.Sub(each.to) < sameBreath) {
			words = append(words, each.words...)
		}
	}
	return words
}

// interpret is called from one goroutine, in the order of speech.
func (s *surroundings) interpret(t Transcript) Transcript {
	if t.OverPlayback {
		t.Text = s.withoutEcho(t.Text, s.saidDuring(t))
	}
	heard := t
	if t.Text != "" && !t.Pushed && t.Start.Sub(s.previous.End) < sameBreath {
		// What begins over a read-back does not become an answer to it by pausing for breath.
		t.OverPlayback = t.OverPlayback || s.previous.OverPlayback
		if s.endsSentence(s.previous.Text, t.Text) {
			t.Text, t.Rival = s.previous.Text+" "+t.Text, ""
		}
	}
	if heard.Final && heard.Text != "" {
		s.previous = heard
	}
	return t
}

// endsSentence is true of "don't ... send it" and of "if it holds ... buy some puts".
func (s *surroundings) endsSentence(before, text string) bool {
	words, command := decode.Words(before), s.route(text)
	if command.Addressed || slices.Contains(interruptions, command.Intent) || s.route(before).Intent != intent.None {
		return false
	}
	trade := command.Intent == intent.Order || command.Intent == intent.Close || command.Intent == intent.CloseAll
	return trade && len(words) > 2 || len(words) > 0 && decode.IsNegation(words[len(words)-1])
}

// withoutEcho is what the user added to Outcry's own voice.
func (s *surroundings) withoutEcho(text string, own []string) string {
	heard := decode.Words(spoken.Words(text))
	if !isEcho(heard, own) {
		if soundsLike(heard, own) && !slices.ContainsFunc(heard, decode.IsNegation) && !slices.Contains(interruptions, s.route(text).Intent) {
			return ""
		}
		return text
	}
	added := slices.DeleteFunc(slices.Clone(heard), func(word string) bool { return slices.Contains(own, word) })
	for length := 2; length > 0; length-- {
		for from := 0; from+length <= len(added); from++ {
			if part := strings.Join(added[from:from+length], " "); slices.Contains(interruptions, s.route(part).Intent) {
				return part
			}
		}
	}
	// Whisper gets a few of Outcry's own words wrong, and those are nobody's.
	if len(added) <= 1+len(heard)/5 && !slices.ContainsFunc(added, decode.IsNegation) {
		return ""
	}
	return strings.Join(added, " ")
}

// isEcho is whether heard is one of own, or has two of them in a row. A word in
// common is otherwise chance: "halt trading" over "trading is open".
func isEcho(heard, own []string) bool {
	for i := 1; i < len(heard); i++ {
		for j := 1; j < len(own); j++ {
			if heard[i-1] == own[j-1] && heard[i] == own[j] {
				return true
			}
		}
	}
	return len(heard) == 1 && slices.Contains(own, heard[0])
}

// soundsLike is whether most runs of three letters in heard are in own: "burning state unknown".
func soundsLike(heard, own []string) bool {
	letters, ownLetters := strings.Join(heard, ""), strings.Join(own, "")
	runs, shared := len(letters)-2, 0
	for i := range runs {
		if strings.Contains(ownLetters, letters[i:i+3]) {
			shared++
		}
	}
	return 2*shared > runs && runs > 0
}

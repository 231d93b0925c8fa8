package intent

import (
	"outcry/internal/voice/intent/wordexp"
	"outcry/internal/voice/spoken"
)

var (
	// barriers make a sentence a negation, a question, a report or a second
	// thought. They are never part of a guess.
	barriers = wordSet(`not dont never no didnt doesnt wont cant cannot shouldnt wouldnt isnt without stop should would could shall might maybe
		if when unless whether why said says told sold bought buys sells buying selling halted halts wait sorry mean meant but except`)
	// decisive words each have an opposite, so they stand for themselves alone.
	decisive = wordSet(`buy sell call calls put puts on off up down above below start open close half all debit credit bull bear long short
		january february march april june july august september october november december monday tuesday wednesday thursday friday
		today tomorrow yesterday next last million billion minus percent`)
)

const (
	longestMishearing = 3 // tokens
	// leastDoubt marks a perfect homophone, "by" for "buy", as a guess.
	leastDoubt = 5
	// mostStrangers is how many words a repairable sentence may have that no command uses.
	mostStrangers = 6
)

// doubtAllowed is how much guessing a sentence can bear: the longer it is, the
// less likely that it is near a command by chance.
func (s *sentence) doubtAllowed() int32 {
	strangers, phonemes := 0, 0
	for at, token := range s.tokens {
		if s.words[at] < 0 && !token.IsNumber() {
			strangers++
		}
	}
	if strangers > mostStrangers {
		return 0
	}
	for at, token := range s.tokens {
		if word := s.words[at]; word >= 0 {
			phonemes += len(s.grammar.sounds[word].Sound)
		} else {
			phonemes += max(len(token.Text)*6/7+1, 3)
		}
	}
	return int32(min(12*phonemes-25, 260))
}

// sounds is how the one, two and three tokens from a position sound, as far as they may be guessed at.
func (s *sentence) sounds(at int) []spoken.Print {
	if s.heard[at] == nil {
		s.heard[at] = make([]spoken.Print, 0, longestMishearing)
		if token := s.tokens[at]; !token.IsNumber() && (!barriers[token.Text] || token.Text == "could" && at > 2) {
			first := s.soundOf(at)
			s.heard[at] = append(s.heard[at], first.Print())
			if at+1 < len(s.tokens) {
				rest := s.sounds(at + 1)
				for _, more := range rest[:min(len(rest), longestMishearing-1)] {
					s.heard[at] = append(s.heard[at], (first + more.Sound).Print())
				}
			}
		}
	}
	return s.heard[at]
}

func (s *sentence) soundOf(at int) spoken.Sound {
	switch token := s.tokens[at]; {
	case token.Text == "s" && !token.Capitals:
		return "s"
	case s.words[at] >= 0:
		return s.grammar.sounds[s.words[at]].Sound
	default:
		return token.Sound()
	}
}

// Guessable reports whether a token may be taken for a command word that it is not.
func (s *sentence) Guessable(at int) bool {
	return s.bySound && !decisive[s.tokens[at].Text] && len(s.sounds(at)) > 0 && !s.namesSymbol(at)
}

// Near is the spans from a position that sound like a word.
func (s *sentence) Near(at int, word int32) []wordexp.Span {
	found := &s.near[at*len(s.grammar.sounds)+int(word)]
	if !found.known {
		from := len(s.spans)
		meant := s.grammar.sounds[word]
		for extra, heard := range s.heard[at] {
			if s.words[at+extra] == word || extra > 0 && decisive[s.tokens[at+extra].Text] {
				break
			}
			if distance, near := meant.Distance(heard, meant.tolerance); near {
				doubt := int32(max(distance, leastDoubt))
				s.spans = append(s.spans, wordexp.Span{End: int32(at + extra + 1), Cost: doubt, Doubt: doubt})
			}
		}
		*found = run{int16(from), int16(len(s.spans)), true}
	}
	return s.spans[found.from:found.to]
}

// Skip is the doubt of ignoring a short stray word, such as the "or" of "NVDA or calls".
func (s *sentence) Skip(at int) int32 {
	if !s.Guessable(at) || at == 0 || at+1 == len(s.tokens) {
		return 0
	}
	sound := s.heard[at][0]
	if len(sound.Sound) > 3 || s.tokens[at+1].IsNumber() && (s.tokens[at-1].IsNumber() || soundsLikeCount(sound)) {
		return 0
	}
	return int32(40 + 20*len(sound.Sound))
}

// countSounds holds one to twelve, the counts that are one word and have look-alikes.
var countSounds = func() (sounds [12]spoken.Print) {
	for at := range sounds {
		sounds[at] = spoken.Pronounce(spoken.Cardinal(int64(at + 1))).Print()
	}
	return sounds
}()

// nearestCount reads a word that is no number, such as "to" or "ate", as the count that it sounds like.
func nearestCount(heard spoken.Print) (count, doubt int) {
	for at, sound := range countSounds {
		if distance, near := sound.Distance(heard, spoken.Phoneme/3+2); near {
			return at + 1, max(distance, leastDoubt)
		}
	}
	return 0, 0
}

func soundsLikeCount(heard spoken.Print) bool {
	count, _ := nearestCount(heard)
	return count > 0
}

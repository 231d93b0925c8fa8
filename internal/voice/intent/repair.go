package intent

import (
	"strings"

	"outcry/internal/market"
	"outcry/internal/voice/intent/wordexp"
	"outcry/internal/voice/spoken"
)

// Doubt is measured as spoken.Print.Distance is, in hundredths of a phoneme.
const (
	// leastDoubt marks a perfect homophone, "by" for "buy", as a guess.
	leastDoubt = 5
	// familiarDoubt is the most for taking one command word for another.
	familiarDoubt = 60
	// wordDoubt is the most for one word or name, and sentenceDoubt for them all.
	wordDoubt     = 150
	sentenceDoubt = 240

	// answerPhonemes is the least length that an answer counts for, since the question vouches for it.
	answerPhonemes = 9

	longestMishearing = 3 // tokens
	// mostStrangers is how many words a repairable sentence may have that no command uses.
	mostStrangers = 4
)

// tolerance is how far from a word a sound may be and still be taken for it.
func tolerance(word string, sound spoken.Sound) int {
	switch {
	case wordTraits[word]&unguessed != 0 || len(word) == 1:
		return -1
	case word == "buy" || word == "sell":
		return familiarDoubt
	case wordTraits[word]&decisive != 0 || len(sound) <= 2:
		return 32 + 14*len(sound)
	}
	return min(45+16*len(sound), wordDoubt)
}

// doubtAllowed is how much guessing a sentence can bear: the longer it is, the
// less likely that it is near a command by chance.
func (s *sentence) doubtAllowed() int {
	strangers, phonemes := 0, 0
	for at, token := range s.tokens {
		if s.is(at, small) {
			phonemes++
			continue
		}
		if word := s.words[at]; word >= 0 {
			phonemes += len(s.grammar.sounds[word].Sound)
			continue
		}
		phonemes += max(len(token.Text)*6/7+1, 3)
		if !s.is(at, numeral|knownName) {
			strangers++
		}
	}
	if strangers > mostStrangers {
		return 0
	}
	if s.purpose == answering {
		phonemes = max(phonemes, answerPhonemes)
	}
	return min(12*phonemes-25, sentenceDoubt)
}

// hearing is how the tokens from a position sound: the first alone, the first two, and so on.
type hearing struct {
	known  bool
	count  int
	prints [longestMishearing]spoken.Print
	// limits is the most doubt for taking each of them for a command word.
	limits [longestMishearing]int
}

// sounds is the stretches from a position that may be guessed at.
func (s *sentence) sounds(at int) []spoken.Print {
	h := &s.heard[at]
	// Deep in a sentence "could" is no question, and is often written for "put".
	if !h.known && !s.is(at, numeral) && (!s.is(at, barrier) || s.tokens[at].Text == "could" && at > 2) {
		first := s.soundOf(at)
		h.prints[0], h.count = first.Print(), 1
		if at+1 < len(s.tokens) {
			for _, rest := range s.sounds(at + 1) {
				if h.count < longestMishearing {
					h.prints[h.count] = (first + rest.Sound).Print()
					h.count++
				}
			}
		}
		for extra := range h.count {
			h.limits[extra] = s.maxDoubt
			if s.familiar(at, at+extra+1) {
				h.limits[extra] = min(s.maxDoubt, familiarDoubt+extra*spoken.Phoneme/4)
			}
		}
	}
	h.known = true
	return h.prints[:h.count]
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
	return s.maxDoubt > 0 && !s.is(at, decisive|knownName) && len(s.sounds(at)) > 0
}

// Near is the spans from a position that sound like a word.
func (s *sentence) Near(at int, word int32) []wordexp.Span {
	if s.grammar.sounds[word].tolerance < 0 {
		return nil
	}
	found := &s.near[at*len(s.grammar.sounds)+int(word)]
	if !found.known {
		from := len(s.spans)
		s.findNear(at, word)
		*found = run{int16(from), int16(len(s.spans)), true}
	}
	return s.spans[found.from:found.to]
}

func (s *sentence) findNear(at int, word int32) {
	// What sounds like "stock at 240" may as well be "stop at 240", which must not become a limit.
	if at+1 < len(s.tokens) && s.tokens[at+1].Text == "at" && strings.HasPrefix(s.grammar.machine.Words[word], "stock") {
		return
	}
	meant, heard := &s.grammar.sounds[word], &s.heard[at]
	for extra := range heard.count {
		if s.words[at+extra] == word || s.is(at+extra, decisive|knownName) || len(heard.prints[extra].Sound) > len(meant.Sound)+2 {
			return
		}
		distance, near := meant.Distance(&heard.prints[extra], min(meant.tolerance, heard.limits[extra]))
		if !near && meant.link && extra == 0 && s.is(at, link) {
			distance, near = familiarDoubt, true
		}
		if extra == 0 && plural(s.tokens[at].Text, s.grammar.machine.Words[word]) {
			distance, near = familiarDoubt/2, true
		}
		if near {
			doubt := int32(max(distance, leastDoubt))
			s.spans = append(s.spans, wordexp.Span{End: int32(at + extra + 1), Cost: doubt, Doubt: doubt})
		}
	}
}

// plural reports two words that differ by a last s, which is the first sound to get lost.
func plural(a, b string) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	return len(a) > 2 && len(b) == len(a)+1 && b[len(a)] == 's' && b[:len(a)] == a
}

// Skip is the doubt of ignoring a short stray word, such as the "or" of "NVDA or calls".
func (s *sentence) Skip(at int) int32 {
	if !s.Guessable(at) || at == 0 || at+1 == len(s.tokens) {
		return 0
	}
	length := len(s.sounds(at)[0].Sound)
	if length > 3 {
		return 0
	}
	// Beside a number, the word may be a part of it or a choice between two.
	if s.is(at+1, numeral) {
		if _, isCount := s.countBySound(at); isCount || s.is(at-1, numeral) {
			return 0
		}
	}
	return int32(40 + 20*length)
}

// countSounds holds one to twelve, the counts that are one word and have look-alikes.
var countSounds = func() (sounds [12]spoken.Print) {
	for at := range sounds {
		sounds[at] = spoken.Pronounce(spoken.Cardinal(int64(at + 1))).Print()
	}
	return sounds
}()

type guessedCount struct {
	value
	doubt int
}

// countBySound reads a word that is no number, such as "to" or "ate", as the count that it sounds like.
func (s *sentence) countBySound(at int) (guessedCount, bool) {
	if s.Guessable(at) && len(s.heard[at].prints[0].Sound) <= 6 && !s.is(at, pronoun) {
		for index := range countSounds {
			if distance, near := countSounds[index].Distance(&s.heard[at].prints[0], familiarDoubt*3/5); near {
				count := spoken.Number{Value: market.Price(index+1) * market.Dollar, Form: plain}
				return guessedCount{value{Number: count}, max(distance, leastDoubt)}, true
			}
		}
	}
	return guessedCount{}, false
}

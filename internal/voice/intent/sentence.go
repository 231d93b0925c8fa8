package intent

import (
	"slices"

	"outcry/internal/voice/intent/wordexp"
	"outcry/internal/voice/spoken"
)

// value is what fills a slot.
type value struct {
	listing
	spoken.Number
	// digits is a number written in digits, and rewritten one whose point was moved.
	digits, rewritten bool
	// guessed is a name or a count that was found by its sound.
	guessed bool
	// raised is "1.35" read as 135.
	raised bool
	// day is the 19 of "March 1911 puts", read as the 19th and 11.
	day int
}

// run is a stretch of sentence.spans. A position's runs are worked out when first asked for.
type run struct {
	from, to int16
	known    bool
}

// purpose is why a sentence is read, which decides how far its names are trusted.
type purpose uint8

const (
	// overhearing is speech, in which a little-known name may be a well-known one misheard.
	overhearing purpose = iota
	// obeying is a typed turn, whose names are what they seem.
	obeying
	// answering is a reply to a question, which may be a single misheard word.
	answering
	// predicting is the start of a sentence, in which every name must be known.
	predicting
)

// sentence offers the tokens of one turn to a grammar, first as written and then by sound.
type sentence struct {
	grammar *grammar
	lexicon *lexicon
	tokens  []spoken.Token
	words   []int32
	traits  []trait
	// maxDoubt is zero until the sentence is tried by sound.
	maxDoubt int
	purpose  purpose

	values   []value
	spans    []wordexp.Span
	filled   []run
	near     []run
	numbers  []spoken.Number
	numbered []run
	heard    []hearing
	search   wordexp.Search
	drafts   []draft
}

func (s *sentence) load(g *grammar, names *lexicon, tokens []spoken.Token, why purpose) {
	s.grammar, s.lexicon, s.tokens, s.words = g, names, tokens, s.words[:0]
	for _, token := range tokens {
		s.words = append(s.words, int32(g.machine.Word(token.Text)))
	}
	s.traits = s.traits[:0]
	for at := range tokens {
		s.traits = append(s.traits, s.traitsOf(at))
	}
	s.numbers, s.numbered = s.numbers[:0], zeroed(s.numbered, len(tokens))
	s.purpose = why
	s.restart(0)
}

func (s *sentence) restart(maxDoubt int) {
	s.maxDoubt, s.values, s.spans = maxDoubt, s.values[:0], s.spans[:0]
	s.filled = zeroed(s.filled, len(s.tokens)*len(s.grammar.slots))
	if maxDoubt > 0 {
		s.heard = zeroed(s.heard, len(s.tokens))
		s.near = zeroed(s.near, len(s.tokens)*len(s.grammar.sounds))
	}
}

func zeroed[T any](buffer []T, length int) []T {
	buffer = slices.Grow(buffer[:0], length)[:length]
	clear(buffer)
	return buffer
}

// Words is the grammar's index of each token.
func (s *sentence) Words() []int32 { return s.words }

// Fill is the ways to fill a slot from a position.
func (s *sentence) Fill(at int, slot int32, afterSkip bool) []wordexp.Span {
	kind := &s.grammar.slots[slot]
	// The word before a name may be a part of it, or the size misheard.
	if afterSkip && kind.forms == 0 {
		return nil
	}
	found := &s.filled[at*len(s.grammar.slots)+int(slot)]
	if !found.known {
		from := len(s.spans)
		kind.find(s, at, kind)
		*found = run{int16(from), int16(len(s.spans)), true}
	}
	return s.spans[found.from:found.to]
}

func (s *sentence) offer(filler value, end, cost, doubt int) {
	s.spans = append(s.spans, wordexp.Span{End: int32(end), Cost: int32(cost + doubt), Doubt: int32(doubt), Value: int32(len(s.values))})
	filler.guessed = doubt > 0
	s.values = append(s.values, filler)
}

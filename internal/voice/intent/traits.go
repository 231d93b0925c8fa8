package intent

import "strings"

// trait is what kind of word a token is, which decides what may be guessed about it.
type trait uint16

const (
	// barrier makes a sentence a negation, a question, a report or a second
	// thought. It is never part of a guess.
	barrier trait = 1 << iota
	// decisive has an opposite, so it stands for itself alone.
	decisive
	// unguessed is never what another word is taken for: an abbreviation, or
	// any but the usual way to say a side.
	unguessed
	// small is a ticker only in capitals, whatever stands beside it.
	small
	// link is so lightly said that any of them may be written for "of" or "in".
	link
	// pronoun stands where a name should, and gets "Which symbol?".
	pronoun

	// The rest depend on the sentence.
	numeral
	commandWord
	knownName
)

var wordTraits = func() map[string]trait {
	traits := map[string]trait{}
	for kind, words := range map[trait]string{
		barrier: `not dont never no didnt doesnt wont cant cannot shouldnt wouldnt isnt without stop stops stopped should would could shall might maybe
			if when unless whether why said says told sold bought buys sells buying selling halted halts wait sorry mean meant but except minus`,
		decisive: `buy sell share shares call calls put puts on off up down above below start open close half all debit credit bull bear long short
			january february march april june july august september october november december monday tuesday wednesday thursday friday
			today tomorrow yesterday next last million billion percent my they we he she`,
		unguessed: `bto sto btc stc atm itm otm gtc dte csp csps pnl exp iv vol min un re jan feb mar apr may jun jul aug sep sept oct nov dec slash
			add get grab pick long short write bid pay invest dump cut trim exit take cover unload flatten do trade start enter ill id leap leaps no nope wait without
			ask offer mid mark double triple halve less fewer penny nickel dime lmt mkt work
			why gamma theta vega bars check list view see read find`,
		small: `a i an the my our your his her him he she we us you they them it its this that these those all any some more few
			on in at to of for by up out off and or so as be is are was has had can do go now new next one two ten else too well good big
			real nice cheap free very just also here there other own long short open half`,
		link:    `of in at and an over`,
		pronoun: `it that this her all now on`,
	} {
		for word := range strings.FieldsSeq(words) {
			traits[word] |= kind
		}
	}
	return traits
}()

// is reports whether the token at a position has any of the traits.
func (s *sentence) is(at int, traits trait) bool { return s.traits[at]&traits != 0 }

func (s *sentence) traitsOf(at int) trait {
	token := s.tokens[at]
	traits := wordTraits[token.Text]
	switch {
	case token.IsNumber():
		traits |= numeral
	case token.Text[0] < 'a' || token.Text[0] > 'z': // a sign, or another alphabet
		traits |= barrier
	case s.words[at] >= 0 && len(token.Text) > 1:
		traits |= commandWord
	case traits&small == 0 && s.lexicon.plainlyNames(token):
		traits |= knownName
	}
	return traits
}

// familiar reports whether a stretch has only words that need no explaining.
func (s *sentence) familiar(from, to int) bool {
	for at := from; at < to; at++ {
		if !s.is(at, commandWord|small|numeral) {
			return false
		}
	}
	return true
}

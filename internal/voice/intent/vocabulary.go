package intent

import (
	"slices"
	"strings"
	"time"

	"outcry/internal/market/symbols"
	"outcry/internal/voice/spoken"
)

// Vocabulary is every word that a command can hold, as it is usually written,
// but for the names in the broker's list.
func (r *Router) Vocabulary() []string {
	words := slices.Concat(commandGrammar().machine.Words, spoken.NumberWords(), strings.Fields(r.settings.WakeWord), []string{"please"})
	for index, word := range words {
		if written, contracted := contractions[word]; contracted {
			words[index] = written
		}
	}
	for _, listing := range symbols.All() {
		words = append(append(words, listing.Symbol), strings.Fields(strings.Join(listing.Names, " "))...)
	}
	for alias := range r.settings.Aliases {
		words = append(words, strings.Fields(alias)...)
	}
	slices.Sort(words)
	return slices.Compact(words)
}

var contractions = map[string]string{
	"whats": "what's", "hows": "how's", "wheres": "where's", "whens": "when's", "thats": "that's", "lets": "let's",
	"dont": "don't", "didnt": "didn't", "id": "I'd", "ill": "I'll", "i": "I", "todays": "today's", "tomorrows": "tomorrow's",
}

// Begins reports whether the text, word for word, is a command or could be the
// start of one. It errs toward yes, and lets a recogniser search within the grammar.
func (r *Router) Begins(text string) bool {
	heard := r.listen(text, time.Time{})
	tokens := heard.tokens
	if heard.wakeGuessed {
		tokens = heard.whole
	}
	if len(tokens) < len(r.wake.tokens) && slices.EqualFunc(tokens, r.wake.tokens[:len(tokens)], sameText) {
		return true
	}
	s := sentences.Get().(*sentence)
	defer sentences.Put(s)
	s.load(commandGrammar(), r.lexicon.Load(), tokens, predicting)
	s.search.Run(s.grammar.machine, s, 0)
	for at := len(tokens); at >= max(len(tokens)-2*longestName, 0); at-- {
		if at == len(tokens) && s.search.Reached(at) || s.unfinished(at) {
			return true
		}
	}
	return false
}

var numberJoints = wordSet("and a point oh dollar dollars buck bucks")

// unfinished reports whether the tokens from a position could grow into a name or a number that belongs there.
func (s *sentence) unfinished(at int) bool {
	rest := s.tokens[at:]
	name := s.lexicon.openings[key(rest)]
	// A run of whole numbers is complete or wrong as it stands.
	number := len(rest) > 0 && (numberJoints[rest[len(rest)-1].Text] || slices.ContainsFunc(rest[1:], func(token spoken.Token) bool { return token.Text == "and" })) &&
		!slices.ContainsFunc(rest, func(token spoken.Token) bool { return !token.IsNumber() && !numberJoints[token.Text] })
	return s.search.Awaits(at, func(slot int32) bool {
		if s.grammar.slots[slot].forms == 0 {
			return name
		}
		return number
	})
}

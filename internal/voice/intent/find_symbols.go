package intent

import (
	"slices"

	"outcry/internal/voice/intent/wordexp"
	"outcry/internal/voice/spoken"
)

const (
	longestName   = 5 // tokens
	longestTicker = 5 // letters

	// Costs beyond readingMargin leave a reading to be used only when there is no other.
	lastResort = readingMargin + 15
)

var companyWordsAfter = wordSet("inc incorporated corp corporation etf")

func (s *sentence) findSymbols(at int, _ *slotKind) {
	from := len(s.spans)
	s.findNames(at)
	s.findTickers(at)
	s.findLetterNames(at)
	exact := s.spans[from:]
	// "S&P 500" is one name, not a name and a strike.
	for index, span := range exact {
		if slices.ContainsFunc(exact, func(other wordexp.Span) bool { return other.End > span.End }) {
			exact[index].Cost = lastResort
		}
	}
	for _, span := range exact {
		if s.values[span.Value].obscure && span.Cost == 0 && s.purpose == overhearing {
			s.findRivals(at, int(span.End))
		}
		if int(span.End) < len(s.tokens) && companyWordsAfter[s.tokens[span.End].Text] {
			s.offer(s.values[span.Value], int(span.End)+1, 0, 0)
		}
	}
	// A sentence that opens with a doubtful name is talk.
	if s.maxDoubt > 0 && (at > 0 || s.purpose == answering) && !s.is(at, knownName) {
		s.findBySound(at)
	}
}

func (s *sentence) findNames(at int) {
	var buffer [64]byte
	joined := buffer[:0]
	for end := at + 1; end <= min(at+longestName, len(s.tokens)); end++ {
		token := s.tokens[end-1]
		joined = append(joined, token.Text...)
		named, found := s.lexicon.names[string(joined)]
		if !found && token.Possessive {
			named, found = s.lexicon.names[string(joined[:len(joined)-1])]
		}
		if !found || named.obscure && s.familiar(at, end) {
			continue
		}
		if named.obscure && !token.Proper {
			named.clarity = ordinary
		}
		s.offer(value{listing: named}, end, 0, 0)
	}
}

// findTickers reads a ticker that is whole, spelled ("n v d a") or split ("NV DA").
func (s *sentence) findTickers(at int) {
	var buffer [16]byte
	joined := buffer[:0]
	capitals, letters := true, true
	for end := at + 1; end <= len(s.tokens) && len(joined) < longestTicker; end++ {
		token := s.tokens[end-1]
		text := token.Text
		if token.Possessive {
			text = text[:len(text)-1]
		}
		if text == "dot" && end > at+1 {
			continue
		}
		joined = append(joined, text...)
		capitals, letters = capitals && token.Capitals, letters && len(text) == 1
		shareClass := end > at+1 && text == "b"
		if token.Digits || end > at+1 && !capitals && !letters && !shareClass {
			return
		}
		ticker, found := s.lexicon.tickers[string(joined)]
		if !found {
			continue
		}
		cost := 0
		switch word := s.is(end-1, small) || s.words[end-1] >= 0; {
		case end > at+1:
			ticker.clarity = distinct
		case word && (!capitals || len(text) == 1 && s.is(end-1, small)):
			continue
		case word:
			ticker.clarity, cost = everyday, lastResort
		case capitals:
			ticker.clarity = distinct
		}
		if letters && at > 0 && len(s.tokens[at-1].Text) == 1 && !s.tokens[at-1].Digits {
			cost = lastResort
		}
		s.offer(value{listing: ticker}, end, cost, 0)
	}
}

var letterNames = map[string]byte{
	"ay": 'a', "a": 'a', "bee": 'b', "be": 'b', "see": 'c', "cee": 'c', "dee": 'd', "ee": 'e', "ef": 'f', "eff": 'f', "gee": 'g', "aitch": 'h', "eye": 'i',
	"jay": 'j', "kay": 'k', "el": 'l', "ell": 'l', "em": 'm', "en": 'n', "oh": 'o', "pee": 'p', "cue": 'q', "queue": 'q', "are": 'r', "ar": 'r',
	"es": 's', "ess": 's', "tee": 't', "tea": 't', "you": 'u', "vee": 'v', "ex": 'x', "why": 'y', "zee": 'z',
}

// findLetterNames reads a well-known ticker whose letters are written as words: "en vee dee ay".
func (s *sentence) findLetterNames(at int) {
	letters := make([]byte, 0, longestTicker)
	for end := at + 1; end <= min(at+longestTicker, len(s.tokens)); end++ {
		letter, found := letterNames[s.tokens[end-1].Text]
		if !found {
			return
		}
		letters = append(letters, letter)
		if ticker, found := s.lexicon.tickers[string(letters)]; found && len(letters) > 2 && ticker.clarity == distinct {
			s.offer(value{listing: ticker}, end, 0, 0)
		}
	}
}

func (s *sentence) findBySound(at int) {
	for extra, heard := range s.sounds(at) {
		end := at + extra + 1
		// Only short words, such as the "in" of "in video", turn up as parts of a name.
		if extra > 0 && (s.is(end-1, knownName) || s.isLongCommandWord(end-1) || s.isLongCommandWord(at)) {
			return
		}
		surcharge := 0
		if s.familiar(at, end) {
			if extra > 0 || s.is(at, small|decisive) {
				continue
			}
			surcharge = spoken.Phoneme / 3
		}
		if len(heard.Sound) < 3 {
			continue
		}
		names := s.lexicon.aboutAsLong(heard.Sound)
		for index := range names {
			name := &names[index]
			if distance, near := name.Distance(&heard, min(name.tolerance, s.maxDoubt)-surcharge); near {
				s.offer(value{listing: listing{symbol: name.symbol, clarity: everyday}}, end, 0, max(distance+surcharge, leastDoubt))
			}
		}
	}
}

func (s *sentence) isLongCommandWord(at int) bool {
	return s.is(at, commandWord) && len(s.tokens[at].Text) > 4
}

// findRivals offers Amazon beside "Emerson", and AMD beside "MD", so that the user is asked which.
func (s *sentence) findRivals(at, end int) {
	heard := soundOfAll(s.tokens[at:end]).Print()
	names := s.lexicon.aboutAsLong(heard.Sound)
	for index := range names {
		name := &names[index]
		if _, near := name.Distance(&heard, min(name.tolerance*5/6, spoken.Phoneme)); near {
			s.offer(value{listing: listing{symbol: name.symbol, clarity: everyday}}, end, 1, 0)
		}
	}
}

// findUnknown takes one or two words that no command uses as a name that must be asked for.
func (s *sentence) findUnknown(at int, _ *slotKind) {
	if s.purpose == predicting || s.is(at, commandWord|numeral|barrier) && !s.is(at, pronoun) {
		return
	}
	s.offer(value{}, at+1, spoken.Phoneme, 0)
	if at+1 < len(s.tokens) && !s.is(at, knownName) && !s.is(at+1, commandWord|numeral|barrier|knownName) {
		s.offer(value{}, at+2, spoken.Phoneme, 0)
	}
}

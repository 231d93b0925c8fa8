package intent

import (
	"maps"
	"slices"
	"strings"

	"outcry/internal/market"
	"outcry/internal/market/symbols"
	"outcry/internal/voice/spoken"
)

// clarity is how surely some words name a symbol and nothing else.
type clarity uint8

const (
	// distinct is "Nvidia" or "NVDA", which is a symbol anywhere.
	distinct clarity = iota
	// everyday is "Target" or "NOW". A trade in it needs a size, or a word such as "shares".
	everyday
	// ordinary is a ticker written as a word, such as "cat". It always needs a word such as "shares".
	ordinary
)

type listing struct {
	symbol  string
	clarity clarity
	// obscure is a name from the broker's list, which may be a well-known one misheard.
	obscure bool
}

type voicedName struct {
	spoken.Print
	symbol    string
	tolerance int
}

// lexicon is every way to name a symbol. Its keys are lower case without spaces,
// so that "Door Dash" and "DoorDash" are one.
type lexicon struct {
	names, tickers map[string]listing
	// voiced is what a misheard name may be taken for: never the broker's
	// whole list, in which any noise is near something.
	voiced []voicedName
	// openings has the first words of each name of several, and the first letters of each built-in ticker.
	openings map[string]bool
}

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

var (
	everydayNames = wordSet("target block snap arm unity coke visa diamonds cubes spiders riot lucid zoom affirm carnival celsius chewy vertex southwest russell")
	wordTickers   = wordSet("low cost cat net app path dash spot snow shop hood coin plug pep pins hon hal ma pm mo de et ms dis mu ko luv cop gild")
	legalWords    = wordSet(`inc incorporated corp corporation co company ltd limited plc llc lp l n nv s sa ag se common class ordinary
		american depositary ads shares stock new the`)
)

func key(tokens []spoken.Token) string {
	var joined strings.Builder
	for _, token := range tokens {
		joined.WriteString(token.Text)
	}
	return joined.String()
}

func tickerKey(symbol string) string { return strings.ToLower(strings.ReplaceAll(symbol, ".", "")) }

func newLexicon(aliases map[string]string, assets []market.Asset) *lexicon {
	l := &lexicon{names: map[string]listing{}, tickers: map[string]listing{}, openings: map[string]bool{}}
	l.addAssets(assets)
	for _, known := range symbols.All() {
		ticker := tickerKey(known.Symbol)
		l.tickers[ticker] = listing{symbol: known.Symbol}
		switch {
		case wordTickers[ticker]:
			l.tickers[ticker] = listing{symbol: known.Symbol, clarity: ordinary}
		case len(ticker) == 1:
			l.tickers[ticker] = listing{symbol: known.Symbol, clarity: everyday}
		}
		delete(l.names, ticker)
		for length := range len(ticker) {
			l.openings[ticker[:length]] = true
		}
		if len(ticker) >= 3 {
			// One wrong letter makes another ticker, so letters get little leeway.
			l.voiced = append(l.voiced, voicedName{spoken.Spelled(ticker).Print(), known.Symbol, 7 * spoken.Phoneme / 10})
		}
	}
	for _, known := range symbols.All() {
		for _, name := range known.Names {
			l.addName(name, known.Symbol)
		}
	}
	for _, alias := range slices.Sorted(maps.Keys(aliases)) {
		symbol := strings.ToUpper(aliases[alias])
		l.addName(alias, symbol)
		if _, known := l.tickers[tickerKey(symbol)]; !known {
			l.tickers[tickerKey(symbol)] = listing{symbol: symbol, clarity: ordinary}
		}
	}
	slices.SortStableFunc(l.voiced, func(a, b voicedName) int { return len(a.Sound) - len(b.Sound) })
	return l
}

// aboutAsLong is the names within two phonemes of a sound's length.
func (l *lexicon) aboutAsLong(sound spoken.Sound) []voicedName {
	first := func(length int) int {
		at, _ := slices.BinarySearchFunc(l.voiced, length, func(name voicedName, length int) int { return len(name.Sound) - length })
		return at
	}
	return l.voiced[first(len(sound)-2):first(len(sound)+3)]
}

func (l *lexicon) addName(name, symbol string) {
	tokens := spoken.Tokens(name)
	named := listing{symbol: symbol}
	if everydayNames[key(tokens)] {
		named.clarity = everyday
	}
	l.names[key(tokens)] = named
	for length := range tokens {
		l.openings[key(tokens[:length])] = true
	}
	if name == symbol {
		return
	}
	sound := soundOfAll(tokens)
	l.voiced = append(l.voiced, voicedName{sound.Print(), symbol, min(15+18*len(sound), wordDoubt)})
}

// addAssets names each company in full and by its first words, where no other begins so.
func (l *lexicon) addAssets(assets []market.Asset) {
	whole := map[string]string{}
	for _, asset := range assets {
		ticker := listing{symbol: asset.Symbol, clarity: ordinary, obscure: true}
		if text := tickerKey(asset.Symbol); len(text) > 2 && !strings.ContainsAny(text, "aeiouy") {
			ticker.clarity = everyday
		}
		l.tickers[tickerKey(asset.Symbol)] = ticker
		words := companyWords(asset.Name)
		if len(words) == 0 || len(words) > longestName {
			continue
		}
		// A company's warrants and preferred shares have its name and a longer symbol.
		if other, taken := whole[key(words)]; !taken || len(asset.Symbol) < len(other) || len(asset.Symbol) == len(other) && asset.Symbol < other {
			whole[key(words)] = asset.Symbol
		}
	}
	for _, asset := range assets {
		words := companyWords(asset.Name)
		if whole[key(words)] != asset.Symbol {
			continue
		}
		for length := 1; length < len(words); length++ {
			short := listing{symbol: asset.Symbol, clarity: everyday, obscure: true}
			if other, taken := l.names[key(words[:length])]; taken && other != short {
				short.symbol = ""
			}
			l.names[key(words[:length])] = short
		}
	}
	maps.DeleteFunc(l.names, func(_ string, named listing) bool { return named.symbol == "" })
	for name, symbol := range whole {
		l.names[name] = listing{symbol: symbol, clarity: everyday, obscure: true}
	}
}

// companyWords is a listed name without its legal tail: "Agilent Technologies, Inc. Common Stock".
func companyWords(name string) []spoken.Token {
	words := spoken.Tokens(name)
	if len(words) > 0 && words[0].Text == "the" {
		words = words[1:]
	}
	for at := 1; at < len(words); at++ {
		if legalWords[words[at].Text] {
			return words[:at]
		}
	}
	return words
}

// plainlyNames reports a token that is a well-known name, or a ticker, as it
// stands. AMT may be unknown here, but it is a ticker, and no way to write AMD.
func (l *lexicon) plainlyNames(token spoken.Token) bool {
	if named, found := l.names[token.Text]; found && !named.obscure || token.Capitals && (len(token.Text) == 3 || len(token.Text) == 4) {
		return true
	}
	ticker, found := l.tickers[token.Text]
	return found && len(token.Text) > 2 && ticker.clarity == distinct
}

package spoken

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"outcry/internal/market"
)

// Token is one word or one run of digits, with what its spelling gave away.
type Token struct {
	// Text is in lower case, with no apostrophes or thousands separators.
	Text string
	// Capitals is a word written like a ticker: "NVDA", "$nvda".
	Capitals bool
	// Proper is a word with a capital first letter.
	Proper bool
	// Possessive is a word that ended in an apostrophe and s.
	Possessive bool
	// Pause is whether a comma, full stop or the like came before it.
	Pause bool

	Digits  bool
	Dollars bool // the digits had a dollar sign
	Ordinal bool // the digits had "st", "nd", "rd" or "th"
}

var signWords = map[rune]string{'%': "percent", '&': "and", '@': "at", '/': "slash", '¢': "cents", '⁄': "slash"}

// rightLetters stand for words straight after a strike: "140C".
var rightLetters = map[string]string{"c": "call", "p": "put"}

// Tokens splits text as Whisper writes it or a person types it. Punctuation
// goes, but never from inside a number, and a sign that changes a meaning, such
// as a minus or another currency, stays as a word.
func Tokens(text string) []Token {
	s := scanner{tokens: make([]Token, 0, len(text)/4+2)}
	for field := range strings.FieldsSeq(norm.NFKC.String(text)) {
		s.scan(expand(field))
	}
	if len(s.tokens) > 1 && text == strings.ToUpper(text) {
		for at := range s.tokens {
			s.tokens[at].Capitals, s.tokens[at].Proper = false, false
		}
	}
	return s.tokens
}

// expand writes out an OCC symbol or an ISO date as a trader would.
func expand(field string) string {
	bare := strings.TrimRight(field, ".,!?")
	if contract, found := market.ParseContract(bare); found {
		return contract.Underlying() + contract.Expiry.Format(" January 2th 2006 ") + contract.Strike.String() + " strike " + string(contract.Right)
	}
	if len(bare) == len("2006-01-02") && bare[4] == '-' {
		if date, err := market.ParseDate(bare); err == nil {
			return date.Format("January 2th 2006")
		}
	}
	return field
}

type scanner struct {
	tokens        []Token
	pause, dollar bool
}

func (s *scanner) add(token Token) {
	token.Pause = s.pause
	s.tokens = append(s.tokens, token)
	s.pause, s.dollar = false, false
}

func (s *scanner) scan(field string) {
	for at := 0; at < len(field); {
		char, size := utf8.DecodeRuneInString(field[at:])
		rest := field[at+size:]
		switch {
		case digitAt(field, at), char == '.' && digitAt(rest, 0) && (at == 0 || s.dollar):
			size = s.digits(field[at:])
		case unicode.IsLetter(char):
			size = s.word(field[at:])
			if last := &s.tokens[len(s.tokens)-1]; at > 0 && digitAt(field, at-1) {
				last.Text = cmp.Or(rightLetters[last.Text], last.Text)
			}
		case (char == '\'' || char == '’') && at == 0 && shortYear(rest):
			s.add(Token{Text: "20" + rest[:2], Digits: true})
			size += 2
		case char == '$':
			s.dollar = true
		case signWords[char] != "":
			s.add(Token{Text: signWords[char]})
		case at == 0 && (char == '-' || char == '−') && digitAt(strings.TrimLeft(rest, "$."), 0):
			s.add(Token{Text: "minus"})
		case unicode.IsNumber(char), unicode.Is(unicode.Sc, char), unicode.Is(unicode.Sm, char):
			s.add(Token{Text: string(char)})
		case strings.ContainsRune(",.;!?—", char):
			s.pause = true
		}
		at += size
	}
}

func digitAt(text string, at int) bool { return at < len(text) && '0' <= text[at] && text[at] <= '9' }

// shortYear is what follows the apostrophe of "January '27".
func shortYear(text string) bool {
	return len(strings.TrimRight(text, ",")) == 2 && digitAt(text, 0) && digitAt(text, 1)
}

func (s *scanner) digits(text string) (size int) {
	for digitAt(text, size) || digitAt(text, size+1) && (text[size] == '.' || text[size] == ',') {
		size++
	}
	token := Token{Text: withoutThousands(text[:size]), Digits: true, Dollars: s.dollar}
	switch strings.ToLower(text[size:min(size+2, len(text))]) {
	case "st", "nd", "rd", "th":
		if next, _ := utf8.DecodeRuneInString(text[size+2:]); !unicode.IsLetter(next) {
			token.Ordinal = true
			size += 2
		}
	}
	s.add(token)
	return size
}

// withoutThousands leaves any other comma in, so that "2,50" is no number.
func withoutThousands(digits string) string {
	if !strings.Contains(digits, ",") {
		return digits
	}
	whole, _, _ := strings.Cut(digits, ".")
	for at, group := range strings.Split(whole, ",") {
		if len(group) > 3 || at > 0 && len(group) < 3 {
			return digits
		}
	}
	return strings.ReplaceAll(whole, ",", "") + digits[len(whole):]
}

var withoutApostrophes = strings.NewReplacer("'", "", "’", "")

func (s *scanner) word(text string) (size int) {
	apostrophe := false
	for at, char := range text {
		if unicode.IsLetter(char) {
			size = at + utf8.RuneLen(char)
			continue
		}
		if char != '\'' && char != '’' {
			break
		}
		apostrophe = true
	}
	written := text[:size]
	first, _ := utf8.DecodeRuneInString(written)
	token := Token{Text: strings.ToLower(written), Proper: unicode.IsUpper(first)}
	if apostrophe {
		token.Possessive = strings.HasSuffix(token.Text, "'s") || strings.HasSuffix(token.Text, "’s")
		token.Text = withoutApostrophes.Replace(token.Text)
		written = strings.TrimSuffix(written, "s")
	}
	token.Capitals = s.dollar || token.Proper && written == strings.ToUpper(written)
	s.add(token)
	return size
}

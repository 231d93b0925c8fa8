package tts

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// phraseBytes keeps a phrase under the 250 characters that XTTS can say.
const phraseBytes = 200

// Split cuts words into the phrases that are synthesised and cached one by one:
// sentences, except that the first ends at its first comma. The opening is
// then short and often the same, and the rest is made while it plays.
func Split(words string) []string {
	var phrases []string
	var phrase string
	flush := func() {
		if strings.ContainsFunc(phrase, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }) {
			phrases = append(phrases, strings.TrimSpace(phrase))
		}
		phrase = ""
	}
	for word := range strings.FieldsSeq(words) {
		word = strings.ToValidUTF8(word[:min(len(word), phraseBytes)], "")
		if len(phrase)+len(word) > phraseBytes {
			flush()
		}
		phrase += word + " "
		last, _ := utf8.DecodeLastRuneInString(word)
		if strings.ContainsRune(".?!:;", last) || last == ',' && (len(phrases) == 0 || len(phrase) > phraseBytes/3) {
			flush()
		}
	}
	flush()
	return phrases
}

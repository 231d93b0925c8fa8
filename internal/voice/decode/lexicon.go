package decode

import (
	"slices"
	"strings"
	"unicode"
)

// fewCompletions is how many ways to finish a word are worth asking the router about one by one.
const fewCompletions = 12

// lexicon is the words of all commands, in lower case and in order.
type lexicon []string

func newLexicon(words []string) lexicon {
	all := Words(strings.Join(words, " "))
	slices.Sort(all)
	return slices.Compact(all)
}

func (l lexicon) completions(prefix string) []string {
	from, _ := slices.BinarySearch(l, prefix)
	to, _ := slices.BinarySearch(l, prefix+"\xff")
	return l[from:to]
}

// allows reports whether text, which is before and one more token, could still become a command.
func (l lexicon) allows(before, text string, judge Judge) bool {
	if strings.ContainsFunc(text[len(before):], func(r rune) bool { return !isWordRune(r) && !strings.ContainsRune(" .,?-&", r) }) {
		return false
	}
	whole := strings.TrimRightFunc(text, isWordRune)
	partial := strings.ToLower(text[len(whole):])
	if len(whole) >= len(before) && len(Words(whole)) > 0 && !judge.Begins([]string{whole}) {
		return false
	}
	if partial == "" {
		return true
	}
	words := l.completions(partial)
	if len(words) == 0 || len(words) > fewCompletions {
		return len(words) > 0
	}
	texts := make([]string, len(words))
	for i, word := range words {
		texts[i] = text + word[len(partial):]
	}
	return judge.Begins(texts)
}

// sameSound is equal for beginnings that differ only in case or punctuation.
func sameSound(text string) string {
	key := strings.Join(Words(text), " ")
	if strings.TrimRightFunc(text, isWordRune) == text {
		return key + " "
	}
	return key
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '\'' }

// Words is the words of a text in lower case, without punctuation.
func Words(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !isWordRune(r) })
}

// IsNegation reports whether one of Words turns a sentence into its opposite.
func IsNegation(word string) bool {
	return word == "not" || word == "never" || word == "no" || strings.HasSuffix(word, "n't")
}

func negations(text string) int {
	return len(slices.DeleteFunc(Words(text), func(word string) bool { return !IsNegation(word) }))
}

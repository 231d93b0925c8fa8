package spoken

import (
	_ "embed"
	"strings"
)

// Sound is a pronunciation, one byte to a phoneme. It comes from rules, since a
// dictionary has none of the words that Whisper makes up.
type Sound string

//go:embed pronounce.txt
var pronunciations string

type soundRule struct{ before, letters, after, sounds string }

var soundRules, irregularSounds = func() (rules [256][]soundRule, words map[string]Sound) {
	words = map[string]Sound{}
	for line := range strings.Lines(pronunciations) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		for entry := range strings.FieldsSeq(line) {
			spelling, sounds, _ := strings.Cut(entry, "=")
			before, rest, isRule := strings.Cut(spelling, "[")
			if !isRule {
				words[spelling] = Sound(sounds)
				continue
			}
			letters, after, _ := strings.Cut(rest, "]")
			rules[letters[0]] = append(rules[letters[0]], soundRule{before, letters, after, sounds})
		}
	}
	return rules, words
}()

var letterSounds = strings.Fields("A bi si di i Ef Ji AC Y JA kA El Em En O pi kyu or Es ti yu vi d^b^lyu Eks wY zi")

// Spelled is the sound of lower-case letters said one by one.
func Spelled(letters string) Sound {
	var sound strings.Builder
	for _, letter := range letters {
		if 'a' <= letter && letter <= 'z' {
			sound.WriteString(letterSounds[letter-'a'])
		}
	}
	return Sound(sound.String())
}

// Sound is how the token was most likely said.
func (t Token) Sound() Sound {
	switch {
	case t.Digits && len(t.Text) <= 3 && !strings.ContainsAny(t.Text, ".,"):
		var sound Sound
		for word := range strings.FieldsSeq(Cardinal(integer(t.Text))) {
			sound += Pronounce(word)
		}
		return sound
	case t.Capitals && len(t.Text) <= 4 && t.Text != "a":
		return Spelled(t.Text)
	}
	return Pronounce(t.Text)
}

// Pronounce is the sound of a lower-case word.
func Pronounce(word string) Sound {
	if sound, irregular := irregularSounds[word]; irregular {
		return sound
	}
	firstVowel := strings.IndexAny(word, "aeiouy")
	if len(word) == 1 || firstVowel < 0 && len(word) == 2 {
		return Spelled(word)
	}
	var sounds strings.Builder
	sounds.Grow(len(word) + 2)
	for at := 0; at < len(word); {
		size := 1
		for _, rule := range soundRules[word[at]] {
			if strings.HasPrefix(word[at:], rule.letters) && fitsAfter(word[at+len(rule.letters):], rule.after) && fitsBefore(word[:at], rule.before, firstVowel) {
				sounds.WriteString(rule.sounds)
				size = len(rule.letters)
				break
			}
		}
		at += size
	}
	return Sound(sounds.String())
}

func fitsBefore(text, context string, firstVowel int) bool {
	for at := len(context) - 1; at >= 0; at-- {
		switch {
		case context[at] == '_':
			return text == ""
		case context[at] == '*':
			return firstVowel >= 0 && firstVowel < len(text)
		case text == "" || !fitsLetter(text[len(text)-1], context[at]):
			return false
		}
		text = text[:len(text)-1]
	}
	return true
}

func fitsAfter(text, context string) bool {
	for _, class := range []byte(context) {
		switch {
		case class == '_':
			return text == ""
		case class == 'M':
			return text != "" && fitsLetter(text[0], 'C') && lengthens(text[1:])
		case text == "" || !fitsLetter(text[0], class):
			return false
		}
		text = text[1:]
	}
	return true
}

func lengthens(ending string) bool {
	switch ending {
	case "e", "es", "ed", "er", "ers", "ing", "ely", "ement":
		return true
	}
	return false
}

func fitsLetter(letter, class byte) bool {
	vowel := strings.IndexByte("aeiouy", letter) >= 0
	switch class {
	case 'V':
		return vowel
	case 'C':
		return !vowel
	case 'F':
		return letter == 'e' || letter == 'i' || letter == 'y'
	}
	return letter == class
}

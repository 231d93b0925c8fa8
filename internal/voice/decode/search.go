package decode

import (
	"math"
	"slices"
	"strings"
	"unicode"
)

// choice is a next token, and how many nats less likely it is than the likeliest.
type choice struct {
	token  Token
	regret float32
}

const (
	mostChoices = 64
	mostRegret  = 10
)

func likeliest(scores []float32) []choice {
	best := float32(math.Inf(-1))
	for _, score := range scores {
		if score > best {
			best = score
		}
	}
	var choices []choice
	for token, score := range scores {
		if score >= best-mostRegret {
			choices = append(choices, choice{Token(token), best - score})
		}
	}
	slices.SortFunc(choices, func(a, b choice) int { return int(math.Copysign(1, float64(a.regret-b.regret))) })
	return choices[:min(len(choices), mostChoices)]
}

type lexicon []string

func newLexicon(words []string) lexicon { return words }

func (d *Decoder) secondReading(first path, text string, limit int, stale func() bool) (string, error) {
	return "", nil
}

func plainWords(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '\'' })
}

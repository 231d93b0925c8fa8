package corpus

import (
	_ "embed"
	"math/rand/v2"
	"strings"
	"time"
)

//go:embed talk.txt
var talk string

// wordsPerMinute is the pace of a brisk presenter.
const wordsPerMinute = 170

// MarketTalk is sentences as from a business channel, enough to last that long.
func MarketTalk(length time.Duration) []string {
	random := rand.New(rand.NewPCG(2, 2))
	patterns := strings.Split(strings.TrimSpace(talk), "\n")
	var sentences []string
	for words := 0; words < int(length.Minutes()*wordsPerMinute); {
		sentence := newFiller(random, map[string]string{}).fill(pick(random, patterns...))
		sentences = append(sentences, sentence)
		words += len(strings.Fields(sentence))
	}
	return sentences
}

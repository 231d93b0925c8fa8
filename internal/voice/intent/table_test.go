package intent

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"outcry/internal/market"
)

// monday is the day that every test's dates count from.
var monday = market.NewDate(2027, time.January, 4).At(10, 0)

var router = New(Settings{WakeWord: "computer"})

// exactReadings is every valid way to read a sentence as written, however dear.
func exactReadings(text string) []draft {
	heard := router.listen(text, monday)
	heard.addressed = true
	var s sentence
	s.load(commandGrammar(), router.lexicon.Load(), heard.tokens)
	s.collect(heard.turn)
	return s.drafts
}

func TestEveryPatternMatchesItsExample(t *testing.T) {
	index := 0
	for _, topic := range table {
		for _, entry := range topic.entries {
			for _, pattern := range entry.patterns {
				command := router.Route(pattern.example, monday)
				assert.Contains(t, []Intent{command.Intent, command.Wanted}, entry.intent, pattern.example)
				assert.False(t, command.Guessed, pattern.example)
				var matched []int
				for _, reading := range exactReadings(pattern.example) {
					matched = append(matched, reading.pattern)
				}
				if entry.intent != Confirm {
					assert.Contains(t, matched, index, pattern.example)
				}
				index++
			}
		}
	}
}

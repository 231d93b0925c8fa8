package intent

import (
	"maps"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"outcry/internal/voice/intent/wordexp"
)

var sampleFillers = map[string][]string{
	"symbol": {"Apple", "NVDA", "Bank of America", "Target"}, "unknown": {"Acme"}, "count": {"2", "ten"}, "dollars": {"$500"},
	"strike": {"140", "150"}, "odd strike": {"one forty"}, "width": {"5"}, "delta": {"30"}, "limit": {"2.55", "$251"}, "odd price": {"2.40"},
	"stop": {"130"}, "target": {"160"}, "level": {"300"}, "part": {"25"}, "percent": {"3"}, "stop percent": {"5"}, "target percent": {"50"},
	"day": {"15", "15th"}, "nth": {"15th"}, "month": {"1"}, "year": {"2027"}, "length": {"2"}, "draft": {"3"}, "held count": {"12"},
}

var expressionPart = regexp.MustCompile(`<[^>]+>|\{[^}]+\}|=[\w:.]+|\w+(\[s\])?|\S`)

// sampler reads an expression and says one of its sentences, without the compiler's help.
type sampler struct {
	random *rand.Rand
	parts  []string
}

var partsOf = map[string][]string{}

func sample(random *rand.Rand, expression string) string {
	if partsOf[expression] == nil {
		partsOf[expression] = expressionPart.FindAllString(expression, -1)
	}
	return (&sampler{random, partsOf[expression]}).choice()
}

func (s *sampler) next(wanted ...string) bool {
	found := len(s.parts) > 0 && slices.Contains(wanted, s.parts[0])
	if found {
		s.parts = s.parts[1:]
	}
	return found
}

func (s *sampler) choice() string {
	choices := []string{""}
	for len(s.parts) > 0 && !s.next(")") {
		if s.next("|") {
			choices = append(choices, "")
		} else if words := s.item(); s.next("+") || !s.next("?", "*") || s.random.IntN(5) < 2 {
			choices[len(choices)-1] += " " + words
		}
	}
	return choices[s.random.IntN(len(choices))]
}

func (s *sampler) item() string {
	part := s.parts[0]
	s.parts = s.parts[1:]
	switch name := strings.Trim(part, "<>{}"); part[0] {
	case '(':
		return s.choice()
	case '<':
		return sample(s.random, fragments[name])
	case '{':
		return sampleFillers[name][s.random.IntN(len(sampleFillers[name]))]
	case '=':
		return ""
	}
	return strings.Replace(part, "[s]", strings.Repeat("s", s.random.IntN(2)), 1)
}

// exactReadings is every valid way to read a sentence as written, however unlikely.
func exactReadings(text string) []draft {
	heard := router.listen(text, monday)
	heard.addressed = true
	var s sentence
	s.load(commandGrammar(), router.lexicon.Load(), heard.tokens, obeying)
	s.search.Run(s.grammar.machine, &s, 0)
	var drafts []draft
	s.search.Matches(func(match wordexp.Match) int32 {
		if d := (draft{turn: heard.turn}); s.apply(&d, match) {
			drafts = append(drafts, d)
		}
		return math.MaxInt32
	})
	return drafts
}

func TestNoSentenceMatchesTwoIntents(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 4))
	for _, entry := range allEntries() {
		for _, pattern := range entry.patterns {
			matched := 0
			for range 300 {
				sentence := strings.Join(strings.Fields(sample(random, pattern.expression)), " ")
				intents := map[Intent]bool{}
				for _, reading := range exactReadings(sentence) {
					intents[reading.intent] = true
				}
				matched += len(intents)
				if !assert.LessOrEqual(t, len(intents), 1, "%v: %s", slices.Sorted(maps.Keys(intents)), sentence) {
					break
				}
			}
			assert.True(t, matched > 0 || entry.intent == Confirm, "no sample of %q matched", pattern.example)
		}
	}
}

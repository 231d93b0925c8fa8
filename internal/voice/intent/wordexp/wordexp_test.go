package wordexp

import (
	"math"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

// plain offers words as written. Any one word fills a slot, and "x" sounds like every word.
type plain struct {
	machine *Machine
	words   []string
}

func (p plain) Words() []int32 {
	indexes := make([]int32, len(p.words))
	for at, word := range p.words {
		indexes[at] = int32(p.machine.Word(word))
	}
	return indexes
}

func (plain) Fill(at int, _ int32, _ bool) []Span {
	return []Span{{End: int32(at + 1), Cost: 1, Value: int32(at)}}
}
func (p plain) Guessable(at int) bool     { return p.words[at] == "x" }
func (plain) Near(at int, _ int32) []Span { return []Span{{End: int32(at + 1), Cost: 10, Doubt: 10}} }

func (p plain) Skip(at int) int32 {
	if p.words[at] == "uh" {
		return 20
	}
	return 0
}

func matches(t require.TestingT, grammar Grammar, sentence string, maxDoubt int32) []string {
	machine, err := Compile(grammar)
	require.NoError(t, err)
	input := plain{machine, strings.Fields(sentence)}
	var search Search
	search.Run(machine, input, maxDoubt)
	var found []string
	search.Matches(func(match Match) int32 {
		var steps []string
		for _, step := range match.Steps {
			if step.Slot {
				steps = append(steps, machine.Slots[step.Name]+":"+input.words[step.Value])
			} else {
				steps = append(steps, machine.Tags[step.Name])
			}
		}
		found = append(found, strings.Join(steps, " "))
		return math.MaxInt32
	})
	return found
}

var shop = Grammar{
	Opening: `(hi =greeted)?`, Body: `get <thing>+ =done`, Closing: `thanks?`,
	Fragments: map[string]string{"thing": `egg[s] =egg|{other}`},
}

func TestEveryMatchIsFoundCheapestFirst(t *testing.T) {
	require.Equal(t, []string{"greeted egg other:ham done", "greeted other:eggs other:ham done"}, matches(t, shop, "hi get eggs ham", 0))
	require.Empty(t, matches(t, shop, "oh get eggs", 0))
}

func TestGuessesStayWithinTheLimitAndOutOfTheFrame(t *testing.T) {
	require.Empty(t, matches(t, shop, "x ham", 9))
	require.Equal(t, []string{"other:ham done"}, matches(t, shop, "x ham", 10))
	require.NotContains(t, strings.Join(matches(t, shop, "x get ham", 10), " "), "greeted")

	pair := Grammar{Body: `a b`}
	require.Len(t, matches(t, pair, "a uh b", 20), 1)
	require.Empty(t, matches(t, pair, "uh a b", 20))
	require.Empty(t, matches(t, pair, "a b uh", 20))
}

func TestFaultyExpressionsAreRefused(t *testing.T) {
	for _, body := range []string{`(a`, `<missing>`, `<loop>`} {
		_, err := Compile(Grammar{Body: body, Fragments: map[string]string{"loop": `a <loop>`}})
		require.Error(t, err, body)
	}
}

func expression(t *rapid.T, depth int) string {
	if depth == 0 {
		return rapid.SampledFrom([]string{"a", "b", "c"}).Draw(t, "word")
	}
	joint, repeat := rapid.SampledFrom([]string{" ", "|"}).Draw(t, "joint"), rapid.SampledFrom([]string{"", "", "?", "*", "+"}).Draw(t, "repeat")
	return "(" + expression(t, depth-1) + joint + expression(t, rapid.IntRange(0, depth-1).Draw(t, "depth")) + ")" + repeat
}

func TestItAgreesWithPackageRegexp(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		body, letters := expression(t, 3), rapid.StringMatching(`[abc]{0,5}`).Draw(t, "letters")
		wanted := regexp.MustCompile("^(?:" + strings.ReplaceAll(body, " ", "") + ")$").MatchString(letters)
		require.Equal(t, wanted, matches(t, Grammar{Body: body}, strings.Join(strings.Split(letters, ""), " "), 0) != nil)
	})
}

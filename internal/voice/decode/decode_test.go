package decode

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"outcry/internal/voice/audio"
)

// script is a model that hears one word a step, each from a list like "matter|Meta:3", where 3 is the regret.
type script struct {
	steps   []map[string]float32
	pieces  []string
	loops   func(window int) bool
	windows []int
	held    []Token
}

func hearing(steps string) *script {
	s := &script{}
	for step := range strings.FieldsSeq(steps) {
		regrets := map[string]float32{}
		for word := range strings.SplitSeq(step, "|") {
			word, regret, _ := strings.Cut(word, ":")
			regrets[" "+word] = map[string]float32{"": 0, "0.1": 0.1, "3": 3, "3.2": 3.2, "20": 20}[regret]
			if !slices.Contains(s.pieces, " "+word) {
				s.pieces = append(s.pieces, " "+word)
			}
		}
		s.steps = append(s.steps, regrets)
	}
	return s
}

func (s *script) Opening(string) []Token { return []Token{-1} }
func (s *script) Pieces() []string       { return s.pieces }

func (s *script) Encode(_ []float32, window int) error {
	s.windows, s.held = append(s.windows, window), nil
	return nil
}

func (s *script) Decode(tokens []Token, past int) ([]float32, error) {
	s.held = append(s.held[:past], tokens...)
	scores, step := slices.Repeat([]float32{-100}, len(s.pieces)+1), len(s.held)-1
	if s.loops != nil && s.loops(s.windows[len(s.windows)-1]) {
		step %= len(s.steps)
	}
	if step >= len(s.steps) {
		scores[len(s.pieces)] = 0
		return scores, nil
	}
	for piece, regret := range s.steps[step] {
		scores[slices.Index(s.pieces, piece)] = -regret
	}
	return scores, nil
}

type grammar map[string]audio.Sense

func (g grammar) Judge(text string) audio.Verdict {
	return audio.Verdict{Sense: g[text], Meaning: text}
}

func (g grammar) Begins(texts []string) bool {
	for command := range g {
		if slices.ContainsFunc(texts, func(text string) bool { return strings.HasPrefix(command, strings.TrimSpace(text)) }) {
			return true
		}
	}
	return false
}

var commands = grammar{
	"buy ten Meta": audio.Command, "buy Meta calls": audio.Command, "buy Meta puts": audio.Command,
	"please buy ten Meta": audio.Command, "cancel": audio.Command, "send it": audio.Verbatim,
}

func read(t testing.TB, model *script) Reading {
	decoder := New(model, commands, true)
	decoder.SetLexicon(audio.Lexicon{
		Hints: strings.Fields("buy sell shares calls puts"), Words: strings.Fields("buy ten Meta calls puts please cancel send it"),
	})
	reading, err := decoder.Read(make([]float32, audio.Rate), true, func() bool { return false })
	require.NoError(t, err)
	return Reading{Text: reading.Text, Rival: reading.Rival, Guessed: reading.Guessed}
}

func TestReadings(t *testing.T) {
	for steps, want := range map[string]Reading{
		"buy ten Meta":                          {Text: "buy ten Meta"},
		"buy 10|ten:3 Meta":                     {Text: "buy ten Meta"},
		"I|buy:3 ten matter|Meta:3":             {Text: "buy ten Meta", Guessed: true},
		"buy ten milk|Meta:20":                  {Text: "buy ten milk"},
		"buy Meta pots|puts:3|calls:3.2":        {Text: "buy Meta puts", Rival: "buy Meta calls", Guessed: true},
		"buy Meta pots|puts:0.1|calls:3":        {Text: "buy Meta puts", Guessed: true},
		"sand|send:0.1 it":                      {Text: "sand it"},
		"don't|please:0.1 buy ten Meta":         {Text: "don't buy ten Meta"},
		"pencil|cancel:0.1":                     {Text: "pencil"},
		"buy ten figs buy ten figs":             {Text: "buy ten figs"},
		"send it send it":                       {Text: "send it send it"},
		"unfortunately|please:0.1 buy ten Meta": {Text: "unfortunately buy ten Meta"},
		"[BLANK_AUDIO]":                         {},
		"(dog barks) cancel":                    {Text: "cancel"},
		"Buy, sell, shares, calls, puts, Meta":  {},
	} {
		require.Equal(t, want, read(t, hearing(steps)), steps)
	}
}

func TestALoopIsRetriedInALongerWindowAndOtherwiseDropped(t *testing.T) {
	model := hearing("send it")
	model.loops = func(window int) bool { return window == leastWindow }
	require.Equal(t, "send it", read(t, model).Text)
	require.Equal(t, []int{leastWindow, 2 * leastWindow}, model.windows)

	model.loops = func(int) bool { return true }
	require.Empty(t, read(t, model).Text)
}

func TestAStaleReadingIsAbandoned(t *testing.T) {
	model := hearing("buy ten Meta")
	reading, err := New(model, commands, true).Read(make([]float32, audio.Rate), true, func() bool { return len(model.held) > 1 })
	require.NoError(t, err)
	require.True(t, reading.Abandoned)
	require.Len(t, model.windows, 1)
}

func FuzzAGuessIsAlwaysACommandAndNeverAConfirm(f *testing.F) {
	f.Add("I|buy:3 ten matter|Meta:3")
	f.Add("sand|send:0.1 it ♪ (é")
	f.Fuzz(func(t *testing.T, steps string) {
		if reading := read(t, hearing(steps)); reading.Guessed {
			require.Equal(t, audio.Command, commands[reading.Text])
		}
	})
}

package yamldoc_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"outcry/internal/market"
	"outcry/internal/notes/yamldoc"
)

type exitRule struct {
	Stop market.Fraction `yaml:"stop"`
	Days int             `yaml:"days"`
}

type rules struct {
	Name    string                     `yaml:"name"`
	On      bool                       `yaml:"on"`
	Ratio   float64                    `yaml:"ratio"`
	Wait    time.Duration              `yaml:"wait"`
	Exit    exitRule                   `yaml:"exit"`
	Core    []string                   `yaml:"core"`
	Limits  map[string]market.Fraction `yaml:"limits"`
	Symbols map[string]exitRule        `yaml:"symbols"`
	Rungs   []exitRule                 `yaml:"rungs"`
	Trail   *market.Fraction           `yaml:"trail"`
}

func (r *rules) Validate() error {
	if r.Exit.Days < 0 {
		return yamldoc.KeyError{Key: "exit.days", Problem: "must not be negative"}
	}
	return nil
}

func defaults() rules {
	return rules{Name: "default", Exit: exitRule{Stop: 0.5, Days: 7}, Core: []string{"SPY"}}
}

func decode(text string) (rules, error) {
	into := defaults()
	document, err := yamldoc.Parse("rules.yaml", []byte(text))
	if err != nil {
		return into, err
	}
	if err := document.Decode(&into); err != nil {
		return into, err
	}
	return into, document.Validate(&into)
}

func TestDecodeLaysValuesOverDefaults(t *testing.T) {
	for text, change := range map[string]func(*rules){
		"":                                 func(*rules) {},
		"# only a comment\n":               func(*rules) {},
		"---\n# only a comment\n":          func(*rules) {},
		"exit:\n":                          func(*rules) {},
		"exit:\n  stop: 25% # tight\n":     func(r *rules) { r.Exit.Stop = 0.25 },
		"exit: {days: 3}":                  func(r *rules) { r.Exit.Days = 3 },
		"exit:\n  days: 010":               func(r *rules) { r.Exit.Days = 10 },
		"exit:\n  days: \"3\"":             func(r *rules) { r.Exit.Days = 3 },
		"core: [ON, NO, Y, TRUE, 007]":     func(r *rules) { r.Core = []string{"ON", "NO", "Y", "TRUE", "007"} },
		"core:\n":                          func(r *rules) { r.Core = nil },
		"name: 1.10":                       func(r *rules) { r.Name = "1.10" },
		"name: |\n  two\n  lines\n":        func(r *rules) { r.Name = "two\nlines\n" },
		"wait: 600ms":                      func(r *rules) { r.Wait = 600 * time.Millisecond },
		"ratio: 2":                         func(r *rules) { r.Ratio = 2 },
		"on: true":                         func(r *rules) { r.On = true },
		"limits: {ON: 3%}":                 func(r *rules) { r.Limits = map[string]market.Fraction{"ON": 0.03} },
		"rungs:\n- stop: 1%\n- days: 2":    func(r *rules) { r.Rungs = []exitRule{{Stop: 0.01}, {Days: 2}} },
		"symbols:\n  NVDA:\n    stop: 10%": func(r *rules) { r.Symbols = map[string]exitRule{"NVDA": {Stop: 0.1}} },
		"trail: 5%":                        func(r *rules) { r.Trail = new(market.Fraction(0.05)) },
	} {
		wanted := defaults()
		change(&wanted)
		got, err := decode(text)
		require.NoError(t, err, text)
		require.Equal(t, wanted, got, text)
	}
}

func TestMistakesAreNamedWithTheirLine(t *testing.T) {
	for text, wanted := range map[string]string{
		"name: a\nnmae: b":               `rules.yaml:2: unknown key "nmae"`,
		"exit:\n  stop:\n":               "rules.yaml:2: the value is missing",
		"exit:\n  stop: half":            `rules.yaml:2: "half" is not a fraction`,
		"exit:\n  stop: [1]":             "rules.yaml:2: expected one value",
		"exit:\n  days: 2.5":             "rules.yaml:2: 2.5 is not a whole number",
		"exit:\n  days: 1,000":           "rules.yaml:2: 1,000 is not a whole number",
		"exit:\n  days: -1":              "rules.yaml:2: exit.days must not be negative",
		"exit: 3":                        "rules.yaml:1: expected indented lines",
		"ratio: .nan":                    "rules.yaml:1: .nan is not a number",
		"ratio: 1,5":                     "rules.yaml:1: 1,5 is not a number",
		"wait: 600":                      "rules.yaml:1: 600 is not a length of time",
		"on: maybe":                      "rules.yaml:1: maybe is not true or false",
		"core: AAPL, MSFT":               "rules.yaml:1: expected a list",
		"limits:\n  NVDA:\n":             "rules.yaml:2: the value is missing",
		"rungs:\n- days: 1.5":            "rules.yaml:2: 1.5 is not a whole number",
		"symbols:\n  NVDA:\n    stop:\n": "rules.yaml:3: the value is missing",
		"symbols:\n  NVDA:\n    stpo: 1": `rules.yaml:3: unknown key "stpo"`,
		"name: a\nname: b":               "rules.yaml:2:",
		"name: a\n---\nname: b":          "rules.yaml:3: settings after",
		"- a":                            "rules.yaml:1: expected lines",
		"exit:\n\tdays: 1":               "rules.yaml:2:",
		"name: &a x\ncore: [*a]":         "rules.yaml:1: YAML anchors",
		strings.Repeat("[", 100):         "nested more than 32 deep",
		strings.Repeat("- ", 5000) + "a": "nested more than 32 deep",
	} {
		_, err := decode(text)
		require.ErrorContains(t, err, wanted, text)
	}
}

func TestReadTextGivesTheSameHoweverTheFileWasSaved(t *testing.T) {
	const plain = "name: café\non: true\n"
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(plain)
	require.NoError(t, err)
	path := filepath.Join(t.TempDir(), "file")
	for _, saved := range []string{plain, "\ufeff" + plain, strings.ReplaceAll(plain, "\n", "\r\n"), strings.ReplaceAll(plain, "\n", "\r"), wide} {
		require.NoError(t, os.WriteFile(path, []byte(saved), 0o600))
		text, err := yamldoc.ReadText(path)
		require.NoError(t, err)
		require.Equal(t, plain, string(text))
	}
	require.NoError(t, os.WriteFile(path, make([]byte, yamldoc.MaxBytes+1), 0o600))
	_, err = yamldoc.ReadText(path)
	require.ErrorContains(t, err, "over the limit of 1 MiB")
}

func TestSetChangesOneValueAndKeepsTheRest(t *testing.T) {
	for before, after := range map[string]string{
		"":                                       "exit:\n  days: 3\n",
		"name: a # mine":                         "name: a # mine\nexit:\n  days: 3\n",
		"exit:\n# next\nname: a\n":               "exit:\n  days: 3\n# next\nname: a\n",
		"exit:\n    stop: 1%\n\n# next\nname: a": "exit:\n    stop: 1%\n    days: 3\n\n# next\nname: a\n",
		"exit:\n  # why\n  days: 1\n  stop: 1%":  "exit:\n  # why\n  days: 3\n  stop: 1%\n",
		"exit:\n  days:\n  - 1\n  - 2\nname: a":  "exit:\n  days: 3\nname: a\n",
		"exit: {}\n":                             "exit:\n  days: 3\n",
	} {
		got, err := yamldoc.Set("rules.yaml", []byte(before), 3, "exit", "days")
		require.NoError(t, err, before)
		require.Equal(t, after, string(got))
	}
	_, err := yamldoc.Set("rules.yaml", []byte("exit: {stop: 1%, days: 1}"), 3, "exit", "days")
	require.ErrorContains(t, err, "set it by hand")
}

func FuzzDocument(f *testing.F) {
	f.Add("name: a\nexit:\n  stop: 3%\n  days: 2\ncore: [A, B]\nlimits: {A: 1}\nrungs:\n- days: 1\n")
	f.Add("---\nsymbols:\n  ? A\n  : {stop: !!str 1}\nname: >\n  x\n")
	f.Fuzz(func(t *testing.T, text string) {
		before, err := decode(text)
		if err != nil {
			require.ErrorContains(t, err, "rules.yaml")
			return
		}
		if edited, err := yamldoc.Set("rules.yaml", []byte(text), 3, "exit", "days"); err == nil {
			after, err := decode(string(edited))
			require.NoError(t, err)
			before.Exit.Days = 3
			require.Equal(t, before, after)
		}
	})
}

package strategy

import (
	"fmt"
	"strings"
	"sync"

	defaults "outcry/config"
	"outcry/internal/notes"
	"outcry/internal/notes/yamldoc"
)

// NoteName is the strategy note's file name in the notes folder.
const NoteName = "strategy.md"

// frontMatter is Rules with the keys that are read apart from it.
type frontMatter struct {
	Rules   `yaml:",inline"`
	Symbols any `yaml:"symbols"`
	// Obsidian adds these by itself.
	Tags       any `yaml:"tags"`
	Aliases    any `yaml:"aliases"`
	CSSClasses any `yaml:"cssclasses"`
}

var shipped = sync.OnceValue(func() Rules {
	text, err := defaults.Files.ReadFile("notes/" + NoteName)
	if err != nil {
		panic(err)
	}
	rules, err := parseOver(Rules{}, NoteName, text)
	if err != nil {
		panic(err)
	}
	return *rules
})

// DefaultRules is the rules of the note that Outcry ships.
func DefaultRules() *Rules {
	rules := shipped()
	return &rules
}

// ReadRules reads a strategy note.
func ReadRules(path string) (*Rules, error) {
	text, err := yamldoc.ReadText(path)
	if err != nil {
		return nil, err
	}
	return ParseRules(path, text)
}

// ParseRules reads the text of a strategy note. A rule that it leaves out keeps its default.
func ParseRules(path string, text []byte) (*Rules, error) { return parseOver(shipped(), path, text) }

func parseOver(base Rules, path string, text []byte) (*Rules, error) {
	note, err := notes.Parse(path, text)
	if err != nil {
		return nil, err
	}
	// An editor empties a file for a moment as it saves, which must not reset every rule.
	if len(note.Front.Keys()) == 0 {
		return nil, fmt.Errorf(`%s:1: there are no rules between two "---" lines`, path)
	}
	front := frontMatter{Rules: base}
	if err := note.Front.Decode(&front); err != nil {
		return nil, err
	}
	rules := &front.Rules
	rules.text = string(text)
	if err := note.Front.Validate(rules); err != nil {
		return nil, err
	}
	if _, isMapping := front.Symbols.(map[string]any); !isMapping && front.Symbols != nil {
		return nil, note.Front.Errorf([]string{"symbols"}, "symbols takes one indented section for each symbol")
	}
	return rules, rules.readOverrides(note.Front)
}

func (r *Rules) readOverrides(front *yamldoc.Document) error {
	r.bySymbol = map[string]*Structures{}
	for _, key := range front.Keys("symbols") {
		symbol, overridden := strings.ToUpper(key), r.Structures
		if r.bySymbol[symbol] != nil {
			return front.Errorf([]string{"symbols", key}, "%s is there twice", symbol)
		}
		if err := front.Decode(&overridden, "symbols", key); err != nil {
			return err
		}
		if err := front.Validate(&overridden, "symbols", key); err != nil {
			return err
		}
		r.bySymbol[symbol] = &overridden
	}
	return nil
}

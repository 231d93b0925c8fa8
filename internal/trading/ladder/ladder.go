// Package ladder turns a thesis note and the market into SELL, TRIM, BUY or
// HOLD, by the user's ordered list of conditions. It is pure, and asks no model.
package ladder

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"

	"outcry/internal/notes"
)

// Verdict is the ladder's answer.
type Verdict string

// The four verdicts.
const (
	Sell Verdict = "SELL"
	Trim Verdict = "TRIM"
	Buy  Verdict = "BUY"
	Hold Verdict = "HOLD"
)

// Rung is one condition and the verdict that it gives.
type Rung struct {
	Name    string  `yaml:"name" json:"name"`
	When    string  `yaml:"when" json:"when"`
	Verdict Verdict `yaml:"verdict" json:"-"`
	line    int
}

// UnmarshalYAML keeps the rung's line, for errors.
func (r *Rung) UnmarshalYAML(node ast.Node) error {
	type plain Rung
	err := yaml.NodeToValue(node, (*plain)(r), yaml.Strict())
	r.line = node.GetToken().Position.Line
	return err
}

// Ladder is the rungs in order. The last has no condition.
type Ladder struct {
	rungs    []Rung
	defaults map[string]Figure
	// names is everything that some rung reads.
	names []string
}

const maxRungs = 100

// Parse reads the ladder's note.
func Parse(note notes.Note) (Ladder, error) {
	var front struct {
		Rungs    []Rung `yaml:"rungs"`
		Defaults anyMap `yaml:"defaults"`
	}
	if err := note.Front.Decode(&front); err != nil {
		return Ladder{}, err
	}
	if len(front.Rungs) == 0 {
		return Ladder{}, missingKey(note, `a list of "rungs"`)
	}
	if len(front.Rungs) > maxRungs {
		return Ladder{}, note.Front.Errorf([]string{"rungs"}, "there are more than %d rungs", maxRungs)
	}
	defaults, err := readFigures(note.Front, "defaults")
	if err != nil {
		return Ladder{}, err
	}
	ladder := Ladder{rungs: front.Rungs, defaults: defaults}
	for i := range ladder.rungs {
		rung := &ladder.rungs[i]
		rung.Verdict = Verdict(strings.ToUpper(string(rung.Verdict)))
		names, err := rung.check(i == len(ladder.rungs)-1)
		if err != nil {
			return Ladder{}, fmt.Errorf("%s:%d: rung %d: %w", note.Path, rung.line, i+1, err)
		}
		ladder.names = append(ladder.names, names...)
	}
	return ladder, nil
}

func (r Rung) check(last bool) (names []string, err error) {
	switch {
	case r.Name == "":
		return nil, errors.New("it has no name")
	case !slices.Contains([]Verdict{Sell, Trim, Buy, Hold}, r.Verdict):
		return nil, fmt.Errorf("the verdict %q is not SELL, TRIM, BUY or HOLD", r.Verdict)
	case last && (r.When != "" || r.Verdict != Hold):
		return nil, errors.New(`the last rung must be HOLD with no "when", so that one always matches`)
	case last:
		return nil, nil
	case r.When == "":
		return nil, errors.New(`only the last rung may go without "when"`)
	}
	return checkCondition(r.When)
}

func missingKey(note notes.Note, what string) error {
	return fmt.Errorf(`%s: the front matter, between two lines of "---", needs %s`, note.Path, what)
}

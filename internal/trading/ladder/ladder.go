// Package ladder turns a thesis note and the market into SELL, TRIM, BUY or
// HOLD, by the user's ordered list of conditions. It is pure, and asks no model.
package ladder

import (
	"errors"
	"fmt"
	"slices"
	"strings"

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

// UnmarshalText takes any case.
func (v *Verdict) UnmarshalText(text []byte) error {
	if *v = Verdict(strings.ToUpper(string(text))); !slices.Contains([]Verdict{Sell, Trim, Buy, Hold}, *v) {
		return fmt.Errorf("the verdict %q is not SELL, TRIM, BUY or HOLD", text)
	}
	return nil
}

// Rung is one condition and the verdict that it gives.
type Rung struct {
	Name    string    `yaml:"name" json:"name"`
	When    Condition `yaml:"when" json:"when,omitempty"`
	Verdict Verdict   `yaml:"verdict" json:"-"`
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
		Rungs    []Rung            `yaml:"rungs"`
		Defaults map[string]Figure `yaml:"defaults"`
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
	ladder := Ladder{rungs: front.Rungs, defaults: front.Defaults}
	for i, rung := range ladder.rungs {
		names, err := rung.check(i == len(ladder.rungs)-1)
		if err != nil {
			return Ladder{}, note.Front.Errorf([]string{"rungs"}, "rung %d: %v", i+1, err)
		}
		ladder.names = append(ladder.names, names...)
	}
	return ladder, checkFigures(note.Front, "defaults", front.Defaults)
}

func (r Rung) check(last bool) (names []string, err error) {
	switch {
	case r.Name == "" || r.Verdict == "":
		return nil, errors.New(`it needs a "name" and a "verdict"`)
	case last && (r.When != "" || r.Verdict != Hold):
		return nil, errors.New(`the last rung must be HOLD with no "when", so that one always matches`)
	case last:
		return nil, nil
	case r.When == "":
		return nil, errors.New(`only the last rung may go without "when"`)
	}
	return checkCondition(string(r.When))
}

func missingKey(note notes.Note, what string) error {
	return fmt.Errorf(`%s: the front matter, between two lines of "---", needs %s`, note.Path, what)
}

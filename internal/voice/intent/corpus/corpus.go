// Package corpus generates what the voice path is measured on: commands with
// the slots that they mean, and talk that means nothing. It is written apart
// from the router's table, and is the same on every run.
package corpus

import (
	_ "embed"
	"maps"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"time"

	"outcry/internal/market"
	"outcry/internal/voice/intent"
)

// Now is the moment that the corpus's dates count from, a Monday morning.
var Now = market.NewDate(2027, time.January, 4).At(10, 0)

// Line is one command.
type Line struct {
	// Spoken is the sentence in words, as a person says it.
	Spoken string
	Intent intent.Intent
	// Slots has the names and values of `outcry route --json`.
	Slots map[string]string
	// HeldOut marks the third of the lines that nothing may be tuned on.
	HeldOut bool
}

// Matches reports whether a command has exactly the line's intent and slots.
func (l Line) Matches(command intent.Command) bool {
	return command.Intent == l.Intent && maps.Equal(command.Fields(), l.Slots)
}

// ParseFields reads slots written as "side=buy symbol=NVDA".
func ParseFields(text string) map[string]string {
	fields := map[string]string{}
	for pair := range strings.FieldsSeq(text) {
		name, value, _ := strings.Cut(pair, "=")
		fields[name] = value
	}
	return fields
}

//go:embed commands.txt
var templates string

var blank = regexp.MustCompile(`\{[a-z ]+\}`)

// Commands is over 300 different sentences that cover every intent.
func Commands() []Line {
	random := rand.New(rand.NewPCG(1, 1))
	var lines []Line
	seen := map[string]bool{}
	for template := range strings.Lines(templates) {
		if strings.HasPrefix(template, "#") {
			continue
		}
		columns := strings.Split(template, " |")
		for count, _ := strconv.Atoi(columns[0]); count > 0; {
			line := Line{Intent: intent.Intent(strings.TrimSpace(columns[1])), Slots: ParseFields(columns[3]), HeldOut: len(lines)%3 == 2}
			line.Spoken = newFiller(random, line.Slots).fill(strings.TrimSpace(columns[2]))
			if !seen[line.Spoken] {
				seen[line.Spoken] = true
				lines = append(lines, line)
				count--
			}
		}
	}
	return lines
}

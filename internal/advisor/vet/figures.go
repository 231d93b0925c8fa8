package vet

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

type figure struct {
	text  string
	value float64
	// places is how many decimals were written.
	places int
	// unit is "$", "%" or empty, and scale the first letter of "million" and its kin.
	unit, scale string
}

const (
	small = `one|two|three|four|five|six|seven|eight|nine|ten`
	large = `eleven|twelve|(?:thir|four|fif|six|seven|eigh|nine)teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundred|thousand|[mb]illion|trillion`
)

var (
	digits = regexp.MustCompile(`(\$ ?)?(\d+(?:,\d{3})*(?:\.\d+)?|\.\d+)( ?(?:thousand|[mb]illion|trillion)|[kmbt]\b)?( ?%| ?percent| dollars?)?`)
	// A small number in words is a figure only with a unit: "one risk" is not.
	spelled = regexp.MustCompile(`\b(?:(?:` + small + `)[ -](?:percent|dollars?|times|shares|contracts|days|weeks|points?)|(?:(?:` + small + `)[ -])?(?:` + large + `)(?:[ -](?:` + small + `|` + large + `))*)\b`)
)

func figuresIn(lower string) (figures []figure) {
	for _, parts := range digits.FindAllStringSubmatch(lower, -1) {
		found := figure{text: parts[0]}
		found.value, _ = strconv.ParseFloat(strings.ReplaceAll(parts[2], ",", ""), 64)
		_, decimals, _ := strings.Cut(parts[2], ".")
		found.places = len(decimals)
		if scale := strings.TrimSpace(parts[3]); scale != "" {
			found.scale = strings.Replace(scale, "thousand", "k", 1)[:1]
		}
		switch {
		case parts[1] != "" || strings.Contains(parts[4], "dollar"):
			found.unit = "$"
		case parts[4] != "":
			found.unit = "%"
		}
		figures = append(figures, found)
	}
	return figures
}

// supports allows rounding and a dropped unit, but no other unit.
func (known figure) supports(cited figure) bool {
	if known.scale != cited.scale || cited.unit != known.unit && cited.unit != "" && (known.unit != "" || cited.unit == "%") {
		return false
	}
	return math.Abs(known.value-cited.value) <= 0.5*math.Pow10(-cited.places)+1e-9
}

func (e Evidence) unsupported(lower string) (missing []string) {
	for _, cited := range figuresIn(lower) {
		if !slices.ContainsFunc(e.figures, func(known figure) bool { return known.supports(cited) }) {
			missing = append(missing, cited.text)
		}
	}
	for _, words := range spelled.FindAllString(digits.ReplaceAllString(lower, "#"), -1) {
		if !strings.Contains(e.text, words) {
			missing = append(missing, words)
		}
	}
	return missing
}

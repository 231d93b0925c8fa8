package ladder

import (
	"cmp"
	"slices"
	"strings"

	"outcry/internal/market"
	"outcry/internal/notes"
	"outcry/internal/notes/yamldoc"
)

// Thesis is the user's standing view of one company.
type Thesis struct {
	Symbol string
	// Example marks the note that ships with Outcry, which is nobody's view.
	Example                bool
	Intact                 bool
	Edge, Bull, Bear       string
	Fundamentals, Triggers map[string]Figure
	Buy                    Size
	Trim                   market.Fraction

	front *yamldoc.Document
}

type thesisFront struct {
	Example      bool              `yaml:"example"`
	Intact       bool              `yaml:"intact"`
	Edge         string            `yaml:"edge"`
	Bull         string            `yaml:"bull"`
	Bear         string            `yaml:"bear"`
	Fundamentals map[string]Figure `yaml:"fundamentals"`
	Triggers     map[string]Figure `yaml:"triggers"`
	Sizing       struct {
		Buy  Size            `yaml:"buy"`
		Trim market.Fraction `yaml:"trim"`
	} `yaml:"sizing"`
	// Obsidian's own properties.
	Tags    any `yaml:"tags"`
	Aliases any `yaml:"aliases"`
}

// ParseThesis reads a thesis note.
func ParseThesis(symbol string, note notes.Note) (Thesis, error) {
	var front thesisFront
	front.Sizing.Buy.OfEquity, front.Sizing.Trim = 0.02, 0.25
	if err := note.Front.Decode(&front); err != nil {
		return Thesis{}, err
	}
	if !note.Front.Has("intact") {
		return Thesis{}, missingKey(note, `"intact: true" or "intact: false"`)
	}
	if trim := front.Sizing.Trim; trim <= 0 || trim > 1 {
		return Thesis{}, note.Front.Errorf([]string{"sizing", "trim"}, "trim must be a share of the holding, such as 25%%")
	}
	if err := cmp.Or(checkFigures(note.Front, "fundamentals", front.Fundamentals), checkFigures(note.Front, "triggers", front.Triggers)); err != nil {
		return Thesis{}, err
	}
	for _, name := range note.Front.Keys("fundamentals") {
		if _, twice := front.Triggers[name]; twice {
			return Thesis{}, note.Front.Errorf([]string{"triggers", name}, "%s is also under fundamentals", name)
		}
	}
	return Thesis{
		Symbol: symbol, Example: front.Example, Intact: front.Intact,
		Edge: front.Edge, Bull: front.Bull, Bear: front.Bear, Fundamentals: front.Fundamentals, Triggers: front.Triggers,
		Buy: front.Sizing.Buy, Trim: front.Sizing.Trim, front: note.Front,
	}, nil
}

func checkFigures(front *yamldoc.Document, section string, figures map[string]Figure) error {
	for _, name := range front.Keys(section) {
		path, figure := []string{section, name}, figures[name]
		// Read as 2,000%, "max_weight: 20" would never fire.
		isShare := strings.HasSuffix(name, "_weight") || strings.HasSuffix(name, "_dip")
		switch {
		case slices.Contains(builtIn, name):
			return front.Errorf(path, "Outcry works out %s itself; give this figure another name", name)
		case isShare && (figure.Value > 1 || figure.Value < 0):
			return front.Errorf(path, "%s must be between 0%% and 100%%, written like 20%%", name)
		}
	}
	return nil
}

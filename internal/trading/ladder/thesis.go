package ladder

import (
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
	Example      answer `yaml:"example"`
	Intact       answer `yaml:"intact"`
	Edge         string `yaml:"edge"`
	Bull         string `yaml:"bull"`
	Bear         string `yaml:"bear"`
	Fundamentals anyMap `yaml:"fundamentals"`
	Triggers     anyMap `yaml:"triggers"`
	Sizing       struct {
		Buy  Size            `yaml:"buy"`
		Trim market.Fraction `yaml:"trim"`
	} `yaml:"sizing"`
	// Obsidian's own properties.
	Tags    any `yaml:"tags"`
	Aliases any `yaml:"aliases"`
}

// anyMap admits a section whose values are then read one by one, for their line numbers.
type anyMap map[string]any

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
	fundamentals, err := readFigures(note.Front, "fundamentals")
	if err != nil {
		return Thesis{}, err
	}
	triggers, err := readFigures(note.Front, "triggers")
	if err != nil {
		return Thesis{}, err
	}
	for _, name := range note.Front.Keys("fundamentals") {
		if _, twice := triggers[name]; twice {
			return Thesis{}, note.Front.Errorf([]string{"triggers", name}, "%s is also under fundamentals", name)
		}
	}
	return Thesis{
		Symbol: symbol, Example: bool(front.Example), Intact: bool(front.Intact),
		Edge: front.Edge, Bull: front.Bull, Bear: front.Bear, Fundamentals: fundamentals, Triggers: triggers,
		Buy: front.Sizing.Buy, Trim: front.Sizing.Trim, front: note.Front,
	}, nil
}

func readFigures(front *yamldoc.Document, section string) (map[string]Figure, error) {
	figures := map[string]Figure{}
	for _, name := range front.Keys(section) {
		path := []string{section, name}
		var figure Figure
		if err := front.Decode(&figure, path...); err != nil {
			return nil, err
		}
		// Read as 2,000%, "max_weight: 20" would never fire.
		isShare := strings.HasSuffix(name, "_weight") || strings.HasSuffix(name, "_dip")
		switch {
		case slices.Contains(builtIn, name):
			return nil, front.Errorf(path, "Outcry works out %s itself; give this figure another name", name)
		case isShare && (figure.Value > 1 || figure.Value < 0):
			return nil, front.Errorf(path, "%s must be between 0%% and 100%%, written like 20%%", name)
		}
		figures[name] = figure
	}
	return figures, nil
}

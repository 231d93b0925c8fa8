package recall

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"outcry/internal/market/symbols"
)

// minLooseTicker is the length from which a ticker in lower case is seldom an ordinary word.
const minLooseTicker = 4

// About accepts the passages that name a company, in their text, heading or
// title. Theses are left out, since they have an analyst of their own.
func About(symbol string) func(source, text string) bool {
	listing, _ := symbols.Find(symbol)
	var spellings []string
	for _, name := range listing.Names {
		// The capital tells Target and Apple from a target and an apple.
		spellings = append(spellings, name, strings.ToUpper(name))
	}
	spellings = append(spellings, symbol, "$"+strings.ToLower(symbol))
	if len(symbol) >= minLooseTicker && !slices.Contains(ordinaryWords, symbol) {
		spellings = append(spellings, strings.ToLower(symbol))
	}
	patterns := make([]string, len(spellings))
	for i, spelling := range spellings {
		patterns[i] = regexp.QuoteMeta(spelling)
	}
	whole := regexp.MustCompile(`(^|[^\pL\pN])(` + strings.Join(patterns, "|") + `)($|[^\pL\pN])`)
	return func(source, text string) bool {
		if strings.HasPrefix(source, "theses/") {
			return false
		}
		title := strings.TrimSuffix(path.Base(source), path.Ext(source))
		for _, spelling := range spellings {
			if strings.EqualFold(title, spelling) || strings.Contains(text, spelling) && whole.MatchString(text) {
				return true
			}
		}
		return false
	}
}

var ordinaryWords = []string{"COST", "COIN", "HOOD", "SNOW", "SHOP", "SNAP", "DASH", "OPEN", "PATH", "TEAM", "RIOT", "SPOT", "WELL", "FAST"}

package intent

import (
	"fmt"
	"maps"
	"regexp"
	"slices"

	"outcry/internal/voice/spoken"
)

// Settings is the "words" section of config.yaml.
type Settings struct {
	WakeWord string            `yaml:"wake_word"`
	Aliases  map[string]string `yaml:"aliases"`
}

var stockSymbol = regexp.MustCompile(`^(?i)[A-Z]{1,5}(\.[A-Z]{1,3})?$`)

// Validate refuses a wake word or an alias that could be taken for part of a command.
func (s Settings) Validate() error {
	wake := spoken.Tokens(s.WakeWord)
	if len(wake) == 0 || len(wake) > longestMishearing {
		return fmt.Errorf("wake_word %q must be one to three words", s.WakeWord)
	}
	if onlyCommandWords(wake) || slices.ContainsFunc(wake, func(token spoken.Token) bool { return wordTraits[token.Text]&barrier != 0 }) {
		return fmt.Errorf("wake_word %q is made of words that commands use", s.WakeWord)
	}
	for _, alias := range slices.Sorted(maps.Keys(s.Aliases)) {
		switch words := spoken.Tokens(alias); {
		case !stockSymbol.MatchString(s.Aliases[alias]):
			return fmt.Errorf("alias %q must stand for a symbol such as IBM, not %q", alias, s.Aliases[alias])
		case len(words) == 0 || len(words) > longestName:
			return fmt.Errorf("alias %q must be one to five words", alias)
		case onlyCommandWords(words):
			return fmt.Errorf("alias %q is made of words that commands use", alias)
		}
	}
	return nil
}

func onlyCommandWords(tokens []spoken.Token) bool {
	return !slices.ContainsFunc(tokens, func(token spoken.Token) bool {
		return commandGrammar().machine.Word(token.Text) < 0 && !token.IsNumber() && token.Text != "please" && !hesitations[token.Text]
	})
}

package intent

import (
	"time"

	"outcry/internal/market"
)

// Settings is the "words" section of config.yaml.
type Settings struct {
	WakeWord string            `yaml:"wake_word"`
	Aliases  map[string]string `yaml:"aliases"`
}

// Router is safe for use by many goroutines.
type Router struct{ settings Settings }

// New makes a router that knows the built-in names and the user's aliases.
func New(settings Settings) *Router { return &Router{settings: settings} }

// SetAssets adds the broker's symbols and names, in place of any set before.
func (r *Router) SetAssets([]market.Asset) {}

// Route is the command that the text means. Dates count from now.
func (r *Router) Route(text string, _ time.Time) Command { return Command{Text: text, Intent: None} }

// Answer completes a Clarify command with the user's reply. The result may be
// a further question. It reports false when the text is no answer.
func (r *Router) Answer(asked Command, _ string, _ time.Time) (Command, bool) { return asked, false }

// SpokenHelp is a few sentences on a topic, or on the topics when it is empty.
func SpokenHelp(topic string) string { return topic }

// PrintedHelp lists the commands of a topic, or all when it is empty.
func PrintedHelp(topic string) string { return topic }

// RouteAddressed is Route for a turn that was typed or spoken with push-to-talk.
func (r *Router) RouteAddressed(text string, now time.Time) Command { return r.Route(text, now) }

// Vocabulary is every word that a command can hold, but for the broker's names.
func (r *Router) Vocabulary() []string { return nil }

package intent

import (
	"fmt"
	"strings"

	"outcry/internal/wording"
)

// spokenExamples is as many as can be taken in by ear.
const spokenExamples = 6

// SpokenHelp is a few sentences on a topic, or on the topics when it is empty.
func SpokenHelp(name string) string {
	var names []string
	for _, topic := range table {
		names = append(names, topic.name)
		if topic.name != name {
			continue
		}
		var examples []string
		for _, entry := range topic.entries {
			if entry.intent != Confirm && len(examples) < spokenExamples {
				examples = append(examples, entry.patterns[0].example)
			}
		}
		return "You can say: " + strings.Join(examples, "; ") + "."
	}
	return "Try: buy some NVDA calls; close my Apple position; or, what's the price of Tesla. For more, ask for help with " +
		wording.List(names, "or") + "."
}

// PrintedHelp lists the commands of a topic, or all when it is empty.
func PrintedHelp(name string) string {
	var text strings.Builder
	for _, topic := range table {
		if name != "" && name != topic.name {
			continue
		}
		fmt.Fprintf(&text, "%s:\n", topic.title())
		for _, entry := range topic.entries {
			fmt.Fprintf(&text, "  %-42s %s\n", entry.patterns[0].example, entry.does)
		}
	}
	return strings.TrimSuffix(text.String(), "\n")
}

func (t topic) title() string { return wording.Capital(t.name) }

package intent

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"outcry/internal/market"
)

// monday is the day that every test's dates count from.
var monday = market.NewDate(2027, time.January, 4).At(10, 0)

var router = New(Settings{WakeWord: "computer"})

func TestEveryPatternMatchesItsExample(t *testing.T) {
	index := 0
	for _, entry := range allEntries() {
		for _, pattern := range entry.patterns {
			command := router.Route(pattern.example, monday)
			assert.Contains(t, []Intent{command.Intent, command.Wanted}, entry.intent, pattern.example)
			assert.False(t, command.Guessed, pattern.example)
			var matched []int
			for _, reading := range exactReadings(pattern.example) {
				matched = append(matched, reading.pattern)
			}
			if entry.intent != Confirm {
				assert.Contains(t, matched, index, pattern.example)
			}
			index++
		}
	}
}

func TestWhatOutcryDoesNotDoGetsItsOwnReason(t *testing.T) {
	for _, entry := range unsupportedEntries {
		for _, pattern := range entry.patterns {
			assert.Equal(t, Command{Text: pattern.example, Intent: None, Reason: entry.does, Addressed: strings.HasPrefix(pattern.example, "computer")},
				router.Route(pattern.example, monday))
			for _, frame := range []string{"don't %s", "should I %s", "he said %s", "%s?"} {
				text := fmt.Sprintf(frame, pattern.example)
				assert.Empty(t, router.Route(text, monday).Reason, text)
			}
		}
	}
}

func TestEverySlotTagAndFragmentIsUsed(t *testing.T) {
	source := opening + fmt.Sprint(table, unsupportedEntries, fragments, answerPatterns)
	for name := range slotKinds {
		assert.Contains(t, source, "{"+name+"}")
	}
	for name := range fragments {
		assert.Contains(t, source, "<"+name+">")
	}
	for _, name := range slices.AppendSeq(slices.Collect(maps.Keys(tagActions)), maps.Keys(cueTags)) {
		assert.Regexp(t, "="+name+`\b`, source+" =pattern", name)
	}
}

func TestHelpCoversEveryTopicAndIsNeverTheConfirmPhraseAloud(t *testing.T) {
	for _, topic := range table {
		require.Equal(t, topic.name, router.Route("help with "+topic.name, monday).Topic)
		require.Contains(t, SpokenHelp(""), topic.name)
		require.Contains(t, SpokenHelp(topic.name), topic.entries[1].patterns[0].example)
		require.NotContains(t, SpokenHelp(topic.name), confirmWords)
		require.Contains(t, PrintedHelp(""), PrintedHelp(topic.name))
	}
	require.NotContains(t, PrintedHelp("books"), "autopilot")
}

var update = flag.Bool("update", false, "rewrite the reference in docs/commands.md")

// The page's own text ends here, and the rest is made from the table.
const referenceMark = "<!-- Made from the router's table by: go test ./internal/voice/intent -run Reference -update -->\n"

func TestTheCommandReferenceIsCurrent(t *testing.T) {
	const path = "../../../docs/commands.md"
	page, err := os.ReadFile(path)
	require.NoError(t, err)
	introduction, _, found := strings.Cut(string(page), referenceMark)
	require.True(t, found)

	var wanted strings.Builder
	wanted.WriteString(introduction + referenceMark)
	for _, topic := range table {
		fmt.Fprintf(&wanted, "\n## %s\n\n| Say | To | Intent |\n|---|---|---|\n", topic.title())
		for _, entry := range topic.entries {
			var examples []string
			for _, pattern := range entry.patterns {
				example := `"` + strings.ReplaceAll(pattern.example, "$", `\$`) + `"`
				if command := router.Route(pattern.example, monday); command.Intent == Clarify {
					example += " (asks: " + command.Question + ")"
				}
				examples = append(examples, example)
			}
			fmt.Fprintf(&wanted, "| %s | %s | `%s` |\n", strings.Join(examples, "<br>"), entry.does, entry.intent)
		}
	}
	if *update {
		require.NoError(t, os.WriteFile(path, []byte(wanted.String()), 0o600))
		return
	}
	require.Equal(t, wanted.String(), string(page))
}

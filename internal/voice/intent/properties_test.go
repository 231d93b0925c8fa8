package intent_test

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"outcry/internal/market"
	"outcry/internal/voice/intent"
	"outcry/internal/voice/intent/corpus"
	"outcry/internal/voice/spoken"
)

// acts is every intent that stages, sends or changes how trading goes on, and the question that leads to one.
var acts = []intent.Intent{
	intent.Order, intent.Close, intent.CloseAll, intent.Roll, intent.Clarify, intent.Confirm, intent.Halt, intent.AutopilotOn, intent.AutopilotOff,
	intent.CancelOrder, intent.Reprice, intent.MoveStop, intent.MoveTarget, intent.Manage, intent.RoboStart, intent.RoboStop, intent.TakeSuggestion,
}

func TestNegationsQuestionsReportsAndSecondThoughtsNeverAct(t *testing.T) {
	router := newRouter()
	frames := []string{
		"don't %s", "do not %s", "never %s", "no need to %s", "let's not %s", "I don't want to %s", "should I %s", "why %s", "did you %s", "can I %s",
		"what if I %s", "when do I %s", "how do I %s", "I might %s", "maybe %s", "he said %s", "she told me to %s", "they %s", "we %s", "I %s", "you %s", "to %s",
		"if I say %s", "%s, he said", "%s or not", "%s, no, wait", "%s if it drops", "%s later", "%s, just kidding", "%s, right?", "%s?", "%s, I mean Intel",
	}
	for _, line := range corpus.Commands() {
		if !slices.Contains(acts, line.Intent) {
			continue
		}
		sentence := strings.TrimPrefix(strings.TrimSuffix(line.Spoken, "."), "Computer, ")
		for _, frame := range frames {
			text := fmt.Sprintf(frame, sentence)
			// A rising voice does not take back a call for safety.
			if frame == "%s?" && (line.Intent == intent.Halt || line.Intent == intent.AutopilotOff || line.Intent == intent.RoboStop) {
				continue
			}
			if command := router.Route(text, corpus.Now); slices.Contains(acts, command.Intent) {
				t.Errorf("%s: %s", text, command)
			}
		}
	}
}

func TestCasePunctuationAndPolitenessChangeNothing(t *testing.T) {
	router := newRouter()
	lines := slices.DeleteFunc(corpus.Commands(), func(line corpus.Line) bool { return line.Intent == intent.Confirm })
	rapid.Check(t, func(t *rapid.T) {
		line := rapid.SampledFrom(lines).Draw(t, "line")
		text := ""
		if !strings.HasPrefix(line.Spoken, "Computer") {
			text = rapid.SampledFrom([]string{"", "Computer, ", "Okay, ", "um, so, ", "please ", "\ufeff“"}).Draw(t, "opening")
		}
		for word := range strings.FieldsSeq(line.Spoken) {
			text += word + rapid.SampledFrom([]string{" ", " ", "  ", "\u00a0", "\t", " uh "}).Draw(t, "gap")
		}
		text += rapid.SampledFrom([]string{"", "!", "...", " thanks", " please", "\r"}).Draw(t, "closing")
		text = rapid.SampledFrom([]string{text, strings.ToLower(text), strings.ReplaceAll(text, "'", "’")}).Draw(t, "text")
		command := router.Route(text, corpus.Now)
		require.True(t, line.Matches(command), command)
	})
}

func TestWhatOutcrySaysOfAnOrderRoutesBackToIt(t *testing.T) {
	router := newRouter()
	rapid.Check(t, func(t *rapid.T) {
		contract := market.Contract{
			Root:   rapid.SampledFrom([]string{"NVDA", "AMD", "F", "SPY"}).Draw(t, "root"),
			Expiry: market.DateOf(corpus.Now).AddDays(rapid.IntRange(0, 360).Draw(t, "days")),
			Right:  rapid.SampledFrom([]market.Right{market.Call, market.Put}).Draw(t, "right"),
			Strike: market.Price(rapid.IntRange(2, 3000).Draw(t, "halves")) * market.Dollar / 2,
		}
		count, limit := rapid.IntRange(1, 999).Draw(t, "count"), market.Price(rapid.IntRange(1, 9999).Draw(t, "cents"))*market.Cent
		command := router.Route(spoken.Words(fmt.Sprintf("Sell %d %s at %s.", count, contract, limit.Dollars())), corpus.Now)
		require.Equal(t, intent.Order, command.Intent, command.Text)
		heard := market.Contract{Root: command.Symbol, Expiry: command.Expiry, Right: command.Right, Strike: command.Strike}
		require.Equal(t, contract, heard, command.Text)
		require.Equal(t, limit, command.Limit, command.Text)
		require.EqualValues(t, count, command.Quantity.IntPart(), command.Text)
	})
}

func TestOneWrongLetterIsAGuessAtTheSameOrderOrNoOrder(t *testing.T) {
	router := newRouter()
	repaired := 0
	for _, sentence := range []string{"buy 15 Microsoft February 19 450 puts", "sell fifty shares Palantir at $150.25"} {
		meant := router.Route(sentence, corpus.Now).Fields()
		for at, was := range sentence {
			for letter := 'a'; letter <= 'z' && unicode.IsLetter(was); letter++ {
				text := sentence[:at] + string(letter) + sentence[at+1:]
				command := router.Route(text, corpus.Now)
				// "Puls" really does sound more like "calls".
				if command.Intent != intent.Order || strings.EqualFold(text, sentence) || strings.HasSuffix(text, "ls") {
					continue
				}
				repaired++
				assert.True(t, command.Guessed, text)
				assert.Equal(t, meant, command.Fields(), text)
			}
		}
	}
	require.Greater(t, repaired, 300)
}

func TestAStopIsNeverRepairedIntoALimitOrIntoNoStop(t *testing.T) {
	router := newRouter()
	for _, sentence := range []string{"sell 10 Apple with a stop at 240", "sell my Apple, stop at 240", "buy 10 Apple with a stop at 240"} {
		for at, was := range sentence {
			for letter := 'a'; letter <= 'z' && unicode.IsLetter(was); letter++ {
				for _, text := range []string{sentence[:at] + string(letter) + sentence[at+1:], sentence[:at] + sentence[at+1:]} {
					command := router.Route(text, corpus.Now)
					assert.False(t, command.Limit != 0 || command.NoStop, "%s: %s", text, command)
				}
			}
		}
	}
}

func FuzzRoute(f *testing.F) {
	for _, seed := range []string{
		"Computer, send it, please.", "sent it", "buy 2 NVDA 1/15 140c @ 2.5", "sell a SPY 580/590/610/620 iron condor for a dollar ten credit",
		"roll my Apple call out 999 years", "buy 999999999k shares of F", "buy " + strings.Repeat("one twenty ", 23), "By 3 tests, Le February 1900 pours.",
	} {
		f.Add(seed)
	}
	router := newRouter()
	asked := router.Route("buy 5k of VOO", corpus.Now).Settle(everythingFits)
	confirms := regexp.MustCompile(`^((hey|hi|ok|okay|hello|yo|so) computer )?(computer )*send it (computer )?$`)
	f.Fuzz(func(t *testing.T, text string) {
		command := router.Route(text, corpus.Now)
		require.Equal(t, command, router.Route(text, corpus.Now))
		_, err := json.Marshal(command)
		require.NoError(t, err)
		require.False(t, command.Quantity.IsNegative() || command.Limit < 0 || command.Strike < 0 || command.Dollars < 0)
		require.Equal(t, command.Intent == intent.Clarify, command.Question != "")
		if command.Intent == intent.Order {
			require.True(t, command.Side != "" && command.Symbol != "")
		}
		if command.Intent == intent.Confirm {
			var words strings.Builder
			for _, token := range spoken.Tokens(text) {
				words.WriteString(token.Text + " ")
			}
			require.Regexp(t, confirms, strings.ReplaceAll(words.String(), "please ", ""))
		}
		router.Begins(text)
		router.Answer(asked, text, corpus.Now)
	})
}

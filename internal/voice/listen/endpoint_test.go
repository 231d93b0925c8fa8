package listen

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"outcry/internal/voice/audio"
)

// trace runs a script of one character a frame: # speech, + faint speech, k a knock, . silence,
// E speech and _ silence during playback, P speech and p silence with the button down, ! lost audio.
func trace(script string) (events []string, utterances []utterance) {
	var at int
	e := endpointer{shortPause: 96 * time.Millisecond, pause: 600 * time.Millisecond}
	e.onset = func(onset audio.Onset) { events = append(events, fmt.Sprintf("onset %d at %d", onset.ID, at)) }
	e.paused = func(u utterance) {
		kind := map[bool]string{false: "early", true: "final"}[u.final] + map[bool]string{true: " unfit"}[u.unfit] +
			map[bool]string{true: " over"}[u.overPlayback] + map[bool]string{true: " pushed"}[u.pushed]
		events, utterances = append(events, fmt.Sprintf("%s %d at %d", kind, u.id, at)), append(utterances, u)
	}
	for i, c := range script {
		at = i
		if c == '!' {
			e.spoil()
		}
		samples := make([]float32, FrameSamples)
		samples[0] = float32(i)
		speech := map[rune]float32{'#': 0.9, 'E': 0.9, 'P': 0.9, '+': 0.4, 'k': 0.7}[c]
		e.push(frame{samples, audio.Instant(frameLength) * audio.Instant(i+1), speech, c == 'E' || c == '_', c == 'P' || c == 'p'})
	}
	return events, utterances
}

var quiet = strings.Repeat(".", 20)

func TestEndpoints(t *testing.T) {
	for name, c := range map[string]struct{ script, want string }{
		"silence is never transcribed": {quiet + "++++++" + quiet, ""},
		"a word":                       {"####" + quiet, "onset 1 at 0, early 1 at 6, final 1 at 22"},
		"a click":                      {"##" + quiet, "onset 1 at 0, final unfit 1 at 20"},
		"a clatter":                    {"kkkkkk#k" + quiet, "onset 1 at 0, final unfit 1 at 26"},
		"a faint ending":               {"####++" + quiet, "onset 1 at 0, early 1 at 8, final 1 at 24"},
		"second thoughts within the pause": {
			"####" + quiet[:18] + "####" + quiet, "onset 1 at 0, early 1 at 6, onset 1 at 22, early 1 at 28, final 1 at 44",
		},
		"an answer right after Outcry's own voice": {
			"EEEEE__..####" + quiet, "onset 1 at 0, final over 1 at 7, onset 2 at 9, early 2 at 15, final 2 at 31",
		},
		"a long reply's echo": {
			strings.Repeat("E", 40) + "____EEEE__" + quiet, "onset 1 at 0, final over 1 at 42, onset 2 at 44, final over 2 at 50",
		},
		"speech that runs on past the playback": {
			"EEEE##.....####" + quiet, "onset 1 at 0, early over 1 at 8, onset 1 at 11, early over 1 at 17, final over 1 at 33",
		},
		"a long pause with the button down": {
			"PPPP" + strings.Repeat("p", 30) + "PPPP" + quiet,
			"onset 1 at 0, early pushed 1 at 6, onset 1 at 34, early pushed 1 at 40, final pushed 1 at 56",
		},
		"lost audio":        {"###!###" + quiet, "onset 1 at 0, final unfit 1 at 25"},
		"talk with no end":  {strings.Repeat("#", 1000) + quiet, "onset 1 at 0, final unfit 1 at 1018"},
		"loss while silent": {"!####" + quiet, "onset 1 at 1, early 1 at 7, final 1 at 23"},
	} {
		t.Run(name, func(t *testing.T) {
			events, _ := trace(c.script)
			require.Equal(t, c.want, strings.Join(events, ", "))
		})
	}
}

func TestPreRollKeepsTheSoundBeforeTheOnset(t *testing.T) {
	_, utterances := trace(quiet + quiet + "####" + quiet)
	early, final := utterances[0], utterances[1]
	require.EqualValues(t, 40-preRollFrames, final.samples[0])
	require.Len(t, final.samples, (preRollFrames+4+postRollFrames)*FrameSamples)
	require.Equal(t, early.samples, final.samples, "so the early transcript can serve as the final one")
}

func TestEachUtteranceEndsOnceAndOnlyAfterTheFullPause(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		script := strings.Join(rapid.SliceOf(rapid.StringMatching(`#{1,9}|\.{1,22}|\+{1,3}|E{1,9}_{0,5}`)).Draw(t, "runs"), "") + quiet
		events, utterances := trace(script)
		finals := 0
		for _, u := range utterances {
			if !u.final {
				continue
			}
			finals++
			require.Equal(t, finals, u.id)
			after := int(u.end / audio.Instant(frameLength))
			if !u.overPlayback {
				require.NotRegexp(t, "[#E]", script[after:after+19])
			}
		}
		require.NotContains(t, strings.Join(events, ","), fmt.Sprintf("onset %d ", finals+1))
	})
}

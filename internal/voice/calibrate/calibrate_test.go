package calibrate

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"outcry/internal/voice"
	"outcry/internal/voice/intent"
)

type ear chan voice.Event

func (e ear) Events() <-chan voice.Event { return e }
func (ear) Level() float64               { return 0.5 }

func hear(t *testing.T, trial Trial, text string) Trial {
	events, later := make(ear, 3), time.Now().Add(time.Hour)
	events <- voice.Transcript{Text: "left over from the last phrase", Final: true}
	events <- voice.Transcript{Text: "What's the", End: later}
	events <- voice.Transcript{Text: text, Final: true, End: later}
	require.NoError(t, trial.Hear(t.Context(), events, intent.New(intent.Settings{WakeWord: "computer"})))
	return trial
}

func TestADozenPhrasesReadRightAreUnderstood(t *testing.T) {
	trials := Trials(nil)
	require.Len(t, trials, 12)
	for _, trial := range trials {
		heard := hear(t, trial, trial.Phrase)
		require.True(t, heard.Right, trial.Phrase)
		require.Empty(t, heard.Alias)
		require.False(t, hear(t, trial, "Good morning.").Right, trial.Phrase)
	}
	require.False(t, hear(t, trials[0], "Buy fifty shares of Ford.").Right)
}

func TestAMishearingBecomesAnAliasUnlessItNamesAnotherSymbol(t *testing.T) {
	palantir := Trials([]string{"PLTR"})[len(commands)]
	require.Equal(t, "pal and deer", hear(t, palantir, "What's the price of Pal and Deer?").Alias)
	require.Empty(t, hear(t, palantir, "What's the price of Pfizer?").Alias)
}

func TestAdvice(t *testing.T) {
	for peak, want := range map[float64]string{0: "silent", 0.02: "faint", 0.5: "good", 1: "clipping"} {
		require.Contains(t, Advice([]Trial{{Peak: peak}}), want)
	}
}

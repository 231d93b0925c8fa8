package voice

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"outcry/internal/config"
	"outcry/internal/voice/spoken"
)

func TestOutcryDoesNotHearItself(t *testing.T) {
	for _, c := range []struct{ said, heard, want string }{
		{"Say halt trading to stop.", "Halt trading.", ""},
		{"Autopilot off.", "Autopilot off", ""},
		{"Say cancel to drop it.", "Cancel.", ""},
		{"Computer stocks are up.", "Computer stocks are up.", ""},
		{"Buy 2 NVDA calls at $2.50.", "Buy two Nvidia, stop, calls at $2.50", "stop"},
		{"Trading is open.", "Halt trading.", "Halt trading."},
		{"Buy 2 NVDA calls.", "Cancel.", "Cancel."},
	} {
		var memory echoes
		memory.begin(spoken.Words(c.said))()
		now := time.Now()
		require.Equal(t, c.want, memory.without(Transcript{Text: c.heard, Start: now, End: now.Add(time.Second), OverPlayback: true}).Text, c.said)
		require.Equal(t, c.heard, memory.without(Transcript{Text: c.heard, Start: now, End: now.Add(time.Second)}).Text, "said afterwards")
	}
}

func TestANegationOverTheReadBackReachesTheWordsAfterIt(t *testing.T) {
	var memory echoes
	memory.begin("The most you can lose is five hundred dollars.")()
	now := time.Now()
	memory.without(Transcript{Text: "five hundred dollars, don't", Start: now, End: now.Add(time.Millisecond), OverPlayback: true})
	require.True(t, memory.without(Transcript{Text: "Send it.", Start: now.Add(400 * time.Millisecond)}).OverPlayback)
	require.False(t, memory.without(Transcript{Text: "Send it.", Start: now.Add(3 * time.Second)}).OverPlayback)
}

func TestBadSettingsNameTheirLine(t *testing.T) {
	for setting, want := range map[string]string{
		"pause: 100ms":                     "pause must be from 400ms",
		"hints: [send it]":                 "hints must be",
		"speed: 9":                         "speed must be",
		"threads: -1":                      "threads must be",
		"read_back: espeak":                "read_back must be piper or xtts",
		"hints: [buy ten shares of Apple]": "hints must be",
	} {
		home := config.HomeIn(t.TempDir(), t.TempDir())
		require.NoError(t, config.WriteFile(home.File(), []byte("voice:\n  "+setting)))
		settings, err := config.Load(home)
		require.NoError(t, err)
		_, err = Start(t.Context(), Options{Home: home, Settings: settings})
		require.ErrorContains(t, err, want)
		require.ErrorContains(t, err, "config.yaml:2")
	}
}

package voice

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"outcry/internal/config"
	"outcry/internal/voice/audio"
	"outcry/internal/voice/intent"
	"outcry/internal/voice/spoken"
)

func newSurroundings() *surroundings {
	router := intent.New(intent.Settings{WakeWord: "computer"})
	return &surroundings{route: func(text string) intent.Command { return router.Route(text, time.Now()) }}
}

func TestOutcryDoesNotHearItself(t *testing.T) {
	for _, c := range []struct{ said, heard, want string }{
		{"Say halt trading to stop.", "Halt trading.", ""},
		{"Autopilot off.", "Autopilot off", ""},
		{"Say cancel to drop it.", "Cancel.", ""},
		{"Computer stocks are up.", "Computer stocks are up.", ""},
		{"Buy 2 NVDA calls at $2.50.", "buy to Nvidia calls at $2.50", ""},
		{"Buy 2 NVDA calls at $2.50.", "buy to Nvidia, stop, calls at $2.50", "stop"},
		{"Buy 2 NVDA calls.", "buy two halt trading Nvidia cause", "halt trading"},
		{"Buy 2 NVDA calls.", "buy two that seems wrong Nvidia calls", "that seems wrong"},
		{"Earnings date unknown.", "burning state unknown", ""},
		{"Trading is open.", "Halt trading.", "Halt trading."},
		{"Buy 2 NVDA calls.", "Cancel.", "Cancel."},
	} {
		room := newSurroundings()
		room.begin(spoken.Words(c.said))()
		heard := Transcript{Text: c.heard, Start: time.Now(), End: time.Now().Add(time.Second)}
		require.Equal(t, c.heard, room.interpret(heard).Text, "said afterwards")
		heard.OverPlayback = true
		require.Equal(t, c.want, room.interpret(heard).Text, c.heard)
	}
}

func TestOnlyTheUsersSpeechOverAReadBackTaintsWhatFollows(t *testing.T) {
	for _, c := range []struct {
		overPlayback string
		gap          time.Duration
		tainted      bool
	}{
		{"you can lose five hundred dollars", 300 * time.Millisecond, false},
		{"five hundred dollars I would rather not", 300 * time.Millisecond, true},
		{"I would rather not", 2 * time.Second, false},
	} {
		room := newSurroundings()
		room.begin("You can lose five hundred dollars.")()
		now := time.Now()
		room.interpret(Transcript{Text: c.overPlayback, Start: now, End: now, Final: true, OverPlayback: true})
		require.Equal(t, c.tainted, room.interpret(Transcript{Text: "Send it.", Start: now.Add(c.gap)}).OverPlayback, c.overPlayback)
	}
}

func TestTheEndOfASentenceIsNoCommandOfItsOwn(t *testing.T) {
	for _, c := range []struct {
		before, text string
		joined       bool
	}{
		{"if it holds four fifty", "buy some Microsoft puts", true},
		{"you must never", "send it", true},
		{"back after the break", "send it", false},
		{"back after the break", "computer buy some Microsoft puts", false},
		{"they just can't", "halt trading", false},
		{"show my positions", "buy some Microsoft puts", false},
	} {
		room, now := newSurroundings(), time.Now()
		room.interpret(Transcript{Text: c.before, End: now, Final: true})
		require.Equal(t, c.text, room.interpret(Transcript{Text: c.text, Start: now.Add(2 * time.Second)}).Text)
		require.Equal(t, c.joined, room.interpret(Transcript{Text: c.text, Start: now.Add(700 * time.Millisecond)}).Text != c.text, c)
	}
}

func TestWhatASecondReadingMayBe(t *testing.T) {
	route := newSurroundings().route
	for text, want := range map[string]audio.Sense{
		"send it": audio.Verbatim, "halt trading": audio.Verbatim, "computer": audio.Verbatim, "buy Apple": audio.Verbatim,
		"sell Apple if it drops": audio.Verbatim, "buy ten Apple": audio.Command, "by ten shares of Apple": audio.Unclear, "buy ten shares": audio.Unclear, "good morning": audio.Unclear,
	} {
		require.Equal(t, want, senseOf(route(text)), text)
	}
}

func TestACloseRivalMakesAQuestion(t *testing.T) {
	route := newSurroundings().route
	heard := Transcript{Text: "buy some Ford calls", Guessed: true}
	require.True(t, heard.Qualify(route(heard.Text), route).Guessed)
	heard.Rival = "buy some Ford puts"
	question := heard.Qualify(route(heard.Text), route)
	require.Equal(t, intent.Clarify, question.Intent)
	require.Equal(t, "Calls, or puts?", question.Question)
}

func TestALapseInHearingIsNotSilence(t *testing.T) {
	v, err := open(t.Context(), Options{Home: config.HomeIn(t.TempDir(), t.TempDir()), Settings: config.Defaults()})
	require.NoError(t, err)
	v.handle(nil, audio.Level{})
	require.IsType(t, SpeechStarted{}, <-v.Events())
	require.Equal(t, Transcript{ID: -1, Final: true}, <-v.Events())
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

package web_test

import (
	"os"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"outcry/internal/daemon"
	"outcry/internal/models/modelstest"
	"outcry/internal/voice/voicetest"
)

// The whole path: a virtual microphone, PortAudio, Whisper, the router, the stream and Chromium.
func TestInABrowserTheScreenFollowsASpokenShowMe(t *testing.T) {
	if os.Getenv("OUTCRY_AUDIO") == "" {
		t.Skip("OUTCRY_AUDIO is unset; scripts/test builds outcry-audio and runs this test")
	}
	room := voicetest.NewRoom(t, false)
	for _, variable := range room.Env {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
	b := newHouse(t, func(options *daemon.Options) { options.NoAudio, options.Home.Cache = false, modelstest.Cache(t) }).browse()
	b.sees(".microphone", "Listening")
	evaluate[bool](b, `addEventListener("update", ({detail}) => window.loudest = Math.max(window.loudest ?? 0, detail.level ?? 0)), true`)
	room.Say("Show me Microsoft.")
	b.sees("#stock", "MSFT")
	b.sees("#talk", "You, spoken")
	b.until("loudest > 0")
	room.Reply()

	b.click(".microphone [value=mute]")
	b.sees(".microphone", "Muted")
	room.Reply()
	at := evaluate[[2]float64](b, `{ const box = document.getElementById("push").getBoundingClientRect(); [box.x + 5, box.y + 5] }`)
	b.run(chromedp.MouseEvent(chromedp.MousePressed, at[0], at[1], chromedp.ButtonLeft))
	b.until(`performance.getEntriesByName(location.origin + "/talk").length`)
	room.Say("Show the journal.")
	b.run(chromedp.MouseEvent(chromedp.MouseReleased, at[0], at[1], chromedp.ButtonLeft))
	b.sees("#page", "What happened")
	b.inspect("spoken", "/health", "Up")
}

package bench

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"outcry/internal/voice/audio"
	"outcry/internal/voice/intent"
	"outcry/internal/voice/intent/corpus"
)

func TestTheHeldOutPartSharesNoSentenceOrVoice(t *testing.T) {
	tuning, heldOut := Takes(false), Takes(true)
	require.GreaterOrEqual(t, len(heldOut), 100)
	require.InDelta(t, 2*len(heldOut), len(tuning), 2)
	for _, held := range heldOut {
		require.False(t, slices.ContainsFunc(tuning, func(take Take) bool { return take.Spoken == held.Spoken || take.Voice == held.Voice }))
	}
	require.True(t, slices.ContainsFunc(heldOut, func(take Take) bool { return take.Hesitation == 500*time.Millisecond }))
}

func TestNoiseLiesTenDecibelsDown(t *testing.T) {
	mixed := inRoom(slices.Repeat([]float32{0.5, -0.5}, Rate), []float32{0.01, -0.01, 0.01}, 2)
	require.InDelta(t, 10, 10*math.Log10(0.25/audio.Power(mixed[:3000])), 0.01)
}

func TestScoringTellsAMissFromAWrongTrade(t *testing.T) {
	router := intent.New(intent.Settings{WakeWord: "computer"})
	take := Take{Line: corpus.Line{Intent: intent.Order, Slots: corpus.ParseFields("side=buy symbol=F quantity=15")}}
	var score Accuracy
	for _, heard := range []string{"buy fifteen shares of Ford", "buy fifty shares of Ford", "buy fifteen shares", "send it"} {
		score.add(take, heard, []intent.Command{router.Route(heard, corpus.Now)})
	}
	require.Equal(t, "clean 25.0% (at least 95%) MISSED; different orders 25.0% (at most 1%) MISSED; wrong confirms 1 (0) MISSED",
		Report{Clean: &score}.targets())
}

func TestStagesAddUpAndAreHeldToTheBaseline(t *testing.T) {
	const ms = time.Millisecond
	ours := summarise([]turn{{sounded: audio.Instant(440 * ms), heard: audio.Heard{Began: audio.Instant(100 * ms), Pass: 300 * ms, Search: 10 * ms}}})
	require.Equal(t, Latency{1, Spread{100, 100}, Spread{300, 300}, Spread{10, 10}, Spread{30, 30}, Spread{440, 440}, Spread{140, 140}}, ours)
	require.NotContains(t, Report{Outcry: &ours, Baseline: &Latency{Total: Spread{900, 900}}}.targets(), "MISSED")
	require.Contains(t, Report{Outcry: &ours, Baseline: &Latency{Total: Spread{900, 800}}}.targets(), "MISSED")
}

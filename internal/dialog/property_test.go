package dialog_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"outcry/internal/dialog"
	"outcry/internal/voice"
)

// In confirm mode, whatever is said and whenever, each order that is sent was
// the last one read back, was heard to its end, and had a "send it" of its own.
func TestAnyConversationSendsOnlyWhatWasJustHeardAndApproved(t *testing.T) {
	phrases := []string{
		buyApple, "computer, " + buyTesla, "buy 5000 shares of Ford", "buy 10 shares", "Apple", "make it three",
		"send it", "send it", "send it", "again", "cancel", "stop", "repeat that", "quote Apple", "nice weather", "", "lose the microphone",
	}
	type step struct {
		Phrase string
		Wait   time.Duration
	}
	steps := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) step {
		waits := []time.Duration{0, time.Second, playTime + time.Millisecond, playTime + time.Millisecond, 34 * time.Second}
		return step{rapid.SampledFrom(phrases).Draw(t, "phrase"), rapid.SampledFrom(waits).Draw(t, "wait")}
	}), 20, 40)
	approvals := 0
	for seed := range 150 {
		conversation := steps.Example(seed)
		inRoom(t, dialog.Open, func(r *room) {
			approved := map[string]bool{}
			for _, next := range conversation {
				if next.Phrase == "lose the microphone" {
					r.emit(voice.Lost{})
					r.emit(voice.Ready{})
					continue
				}
				before, staged, heard, wasQuiet := len(r.list(&r.sent)), r.StagedID(), r.list(&r.spoken), !r.speaking()
				r.interrupt(next.Phrase)
				if sent := r.list(&r.sent)[before:]; len(sent) > 0 {
					require.Equal(t, "send it", next.Phrase, "seed %d", seed)
					require.Equal(t, []string{r.orders[staged]}, sent, "seed %d", seed)
					require.True(t, wasQuiet && !approved[staged], "seed %d", seed)
					require.Contains(t, heard, sent[0], "seed %d", seed)
					approved[staged] = true
					approvals++
				}
				r.pass(next.Wait)
			}
			r.pass(time.Minute)
			require.Len(t, r.list(&r.sent), len(approved), "seed %d", seed)
		})
	}
	require.Greater(t, approvals, 20)
}

package dialog_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"outcry/internal/dialog"
	"outcry/internal/voice"
)

const completeQuestion = "what's my buying power"

func TestACompleteQuestionIsAnsweredBeforeThePauseEndsAndOnlyOnce(t *testing.T) {
	inRoom(t, dialog.Open, func(r *room) {
		heard := r.begin(completeQuestion)
		require.True(t, r.speaking())
		r.finish(heard)
		r.listen()
		require.Equal(t, []string{"Answer to buying_power."}, r.list(&r.spoken))
		require.Len(t, r.list(&r.calls), 1)
	})
}

func TestAnEarlyAnswerStopsWhenTheUserGoesOn(t *testing.T) {
	inRoom(t, dialog.Open, func(r *room) {
		heard := r.begin(completeQuestion)
		r.emit(voice.SpeechStarted{ID: heard.ID, At: time.Now()})
		require.False(t, r.speaking())
	})
}

func TestAnOrderIsPreparedEarlyAndStagedOnlyWhenFinal(t *testing.T) {
	inRoom(t, dialog.Open, func(r *room) {
		heard := r.begin(buyApple)
		require.Equal(t, []string{appleBuy}, r.list(&r.prepared))
		require.Empty(t, r.StagedID())
		require.Empty(t, r.transcript())
		r.finish(heard)
		r.listen()
		r.say("send it")
		r.requireSent(appleBuy)
	})
}

func TestWhatWasPreparedIsDroppedWhenTheFinalWordsDiffer(t *testing.T) {
	inRoom(t, dialog.Open, func(r *room) {
		heard := r.begin(buyApple)
		heard.Text = buyTesla
		r.finish(heard)
		r.listen()
		r.say("send it")
		r.requireSent(teslaBuy)
	})
}

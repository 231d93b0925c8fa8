package corpus

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"outcry/internal/voice/intent"
)

var router = intent.New(intent.Settings{WakeWord: "computer"})

func TestEveryCommandRoutesAsSpoken(t *testing.T) {
	require.GreaterOrEqual(t, len(Commands()), 300)
	for _, line := range Commands() {
		command := router.Route(line.Spoken, Now)
		assert.True(t, line.Matches(command) && !command.Guessed, "%s: %s", line.Spoken, command)
	}
}

func TestAnHourOfTelevisionStagesAndChangesNothing(t *testing.T) {
	talk := MarketTalk(time.Hour)
	require.Greater(t, len(talk), 1000)
	for _, sentence := range talk {
		assert.Equal(t, intent.None, router.Route(sentence, Now).Intent, sentence)
	}
}

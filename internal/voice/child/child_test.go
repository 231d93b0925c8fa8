package child

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"
)

func TestAHelperGetsNoKeysAndCannotFloodMemory(t *testing.T) {
	t.Setenv("APCA_API_SECRET_KEY", "hunter2")
	command, tail := Command(t.Context(), "sh", "-c", "env; seq 100000 >&2")
	environment, err := command.Output()
	require.NoError(t, err)
	require.Contains(t, string(environment), "PATH=")
	require.Contains(t, string(environment), "ORT_DISABLE_TELEMETRY=1")
	require.NotContains(t, string(environment), "hunter2")
	require.Equal(t, "100000", tail.LastLine())
	require.Len(t, tail.text, tailBytes)
}

func TestKeepBacksOffAndReportsEachChangeOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, stop := context.WithTimeout(t.Context(), time.Minute)
		defer stop()
		var reports []string
		runs := 0
		Keep(ctx, func(up func()) error {
			if runs++; runs == 5 {
				up()
			}
			return errors.New("no microphone")
		}, func(err error) { reports = append(reports, err.Error()) })
		require.Equal(t, []string{"no microphone", "no microphone"}, reports)
		require.Equal(t, 17, runs)
	})
}

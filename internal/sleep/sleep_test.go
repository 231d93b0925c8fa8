package sleep

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"
)

func TestASleepEndsWithItsContext(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		began := time.Now()
		ctx, cancel := context.WithTimeout(t.Context(), 90*time.Second)
		defer cancel()
		require.True(t, For(ctx, time.Minute))
		require.Equal(t, time.Minute, time.Since(began))
		require.False(t, For(ctx, time.Minute))
		require.Equal(t, 90*time.Second, time.Since(began))
	})
}

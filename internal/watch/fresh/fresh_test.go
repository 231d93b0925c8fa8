package fresh

import (
	"errors"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"
)

// counting takes a second to answer with the number of its call.
func counting() *Cache[int, int64] {
	var calls atomic.Int64
	return &Cache[int, int64]{MaxAge: time.Minute, Load: func(int) (int64, error) {
		time.Sleep(time.Second)
		return calls.Add(1), nil
	}}
}

func TestManyReadersShareOneLoadAndPeekNeverWaits(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		cache, began := counting(), time.Now()
		require.False(t, cache.Peek(0).Known)
		require.Zero(t, time.Since(began))
		var readers sync.WaitGroup
		for range 10 {
			readers.Go(func() {
				value, _ := cache.Get(0)
				require.EqualValues(t, 1, value)
			})
		}
		readers.Wait()

		time.Sleep(time.Minute)
		require.EqualValues(t, 1, cache.Peek(0).Value, "the old answer stands while the new one loads")
		value, _ := cache.Get(0)
		require.EqualValues(t, 2, value)
	})
}

func TestALoadThatBeganBeforeExpireIsNotKeptForLong(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		cache := counting()
		cache.Peek(0)
		cache.Expire()
		time.Sleep(2 * time.Second)
		value, _ := cache.Get(0)
		require.EqualValues(t, 2, value)
	})
}

func TestAFailureKeepsTheLastAnswerAndIsSoonTriedAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		cache := &Cache[int, string]{MaxAge: time.Hour, Load: func(int) (string, error) { return "good", nil }}
		_, _ = cache.Get(0)
		cache.Expire()
		cache.Load = func(int) (string, error) { return "", errors.New("down") }
		value, err := cache.Get(0)
		require.EqualError(t, err, "down")
		require.Equal(t, "good", value)

		cache.Load = func(int) (string, error) { panic("bug") }
		time.Sleep(retryAfter)
		_, err = cache.Get(0)
		require.ErrorContains(t, err, "bug")
	})
}

func TestKeysNotAskedForAreForgotten(t *testing.T) {
	cache := &Cache[int, int]{MaxAge: time.Hour, Load: func(key int) (int, error) { return key, nil }}
	for key := range 10 * capacity {
		_, _ = cache.Get(key)
		require.True(t, cache.Peek(0).Known)
	}
	require.LessOrEqual(t, len(cache.entries), 2*capacity)
}

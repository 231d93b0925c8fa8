package tts

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"outcry/internal/models/modelstest"
	"outcry/internal/voice/audio"
)

func TestSplitMakesTheOpeningShort(t *testing.T) {
	require.Equal(t, []string{"Practice account,", "buy two calls, at two fifty.", "Confirm?"},
		Split("Practice account, buy two calls, at two fifty.\n Confirm?"))
	require.Empty(t, Split(" ... "))
}

func TestSplitKeepsEveryWord(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		words := strings.Join(rapid.SliceOfN(rapid.StringMatching(`[a-zé]{1,30}[,.]?`), 1, 80).Draw(t, "words"), " ")
		require.Equal(t, words, strings.Join(Split(words), " "))
	})
}

func FuzzSplit(f *testing.F) {
	f.Add("One, two. " + strings.Repeat("é", 300))
	f.Fuzz(func(t *testing.T, words string) {
		for _, phrase := range Split(words) {
			require.NotEmpty(t, phrase)
			require.LessOrEqual(t, len(phrase), phraseBytes)
		}
	})
}

type source func(phrase Phrase, take func(Sound)) error

func (s source) Synthesise(_ context.Context, phrase Phrase, take func(Sound)) error {
	return s(phrase, take)
}

func collect(ctx context.Context, from Synthesiser, phrase Phrase) ([]float32, error) {
	sound, err := Whole(ctx, from, phrase)
	return sound.Samples, err
}

func TestAPhraseIsMadeOnceAndStreamsToAllWhoAsk(t *testing.T) {
	var made atomic.Int32
	rest := make(chan struct{})
	cache := NewCache(source(func(_ Phrase, take func(Sound)) error {
		made.Add(1)
		take(Sound{1, []float32{1}})
		<-rest
		take(Sound{1, []float32{2}})
		return nil
	}))
	impatient, stop := context.WithCancel(t.Context())
	require.ErrorIs(t, cache.Synthesise(impatient, Phrase{}, func(Sound) { stop() }), context.Canceled)
	close(rest)
	samples, err := collect(t.Context(), cache, Phrase{})
	require.NoError(t, err)
	require.Equal(t, []float32{1, 2}, samples)
	require.EqualValues(t, 1, made.Load())
}

func TestAFailureIsNotCached(t *testing.T) {
	failure := errors.New("down")
	cache := NewCache(source(func(Phrase, func(Sound)) error { return failure }))
	_, err := collect(t.Context(), cache, Phrase{})
	require.Error(t, err)
	failure = nil
	_, err = collect(t.Context(), cache, Phrase{})
	require.NoError(t, err)
}

func TestTheCacheIsBoundedAndKeepsWhatIsUsed(t *testing.T) {
	openings := 0
	cache := NewCache(source(func(phrase Phrase, take func(Sound)) error {
		if phrase.Text == "opening" {
			openings++
		}
		take(Sound{1, make([]float32, cacheSamples/20)})
		return nil
	}))
	for n := range 100 {
		for _, text := range []string{"opening", strconv.Itoa(n)} {
			require.NoError(t, cache.Synthesise(t.Context(), Phrase{Text: text}, func(Sound) {}))
		}
	}
	require.Equal(t, 1, openings)
	require.LessOrEqual(t, len(cache.recent), 20)
}

func run(t *testing.T, files Files) (*Server, <-chan string) {
	files.Folder = t.TempDir()
	server, troubles := NewServer(files), make(chan string, 10)
	var running sync.WaitGroup
	running.Go(func() { server.Run(t.Context(), func(text string) { troubles <- text }) })
	t.Cleanup(running.Wait)
	return server, troubles
}

func TestAMissingPartIsNamed(t *testing.T) {
	server, troubles := run(t, Files{Python: "/nowhere/python"})
	require.Equal(t, "Outcry cannot speak: /nowhere/python is missing; scripts/setup gets it", <-troubles)
	_, err := collect(t.Context(), server, Phrase{Text: "Hello.", Engine: Piper, Speed: 1})
	require.ErrorContains(t, err, "is missing")
}

func TestPiperSpeaksWithoutXTTSAndAfterACrash(t *testing.T) {
	kit := modelstest.Kit(t)
	server, troubles := run(t, Files{Python: kit.Python(), Piper: kit.PiperVoices()[0], XTTS: t.TempDir()})
	hello := Phrase{Text: "Buy two calls.", Engine: Piper, Speed: 1, Steady: true}
	samples, err := collect(t.Context(), server, hello)
	require.NoError(t, err)
	require.InDelta(t, 1.3, audio.Length(len(samples), 22050).Seconds(), 0.8)
	require.Greater(t, audio.Peak(samples[:22050/40]), 0.01, "the sound starts at once")

	require.Contains(t, <-troubles, "XTTS did not load, so Piper will speak")
	_, err = collect(t.Context(), server, Phrase{Text: "Hello.", Engine: XTTS, Speed: 1})
	require.EqualError(t, err, "the speech server refused: xtts is not loaded")

	_, kill, _ := server.address(t.Context())
	kill(errors.New("killed"))
	require.Equal(t, "Outcry cannot speak: killed", <-troubles)
	require.Eventually(t, func() bool {
		again, _ := collect(t.Context(), server, hello)
		return slices.Equal(samples, again)
	}, time.Minute, 50*time.Millisecond)
}

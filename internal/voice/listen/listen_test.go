package listen

import (
	"errors"
	"io"
	"runtime"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"outcry/internal/voice/audio"
	"outcry/internal/voice/decode"
)

type unchanged struct{}

func (unchanged) Convert(samples []float32) []float32 { return samples }
func (unchanged) Finish() []float32                   { return nil }

// counter reads speech as its number of loud frames, once it is let through the gate.
type counter struct {
	gate  chan struct{}
	reads int
}

func (*counter) SetLexicon(audio.Lexicon) {}

func (c *counter) Read(samples []float32, _ bool, _ func() bool) (decode.Reading, error) {
	<-c.gate
	c.reads++
	return decode.Reading{Text: strconv.Itoa(int(audio.Power(samples)*float64(len(samples))/FrameSamples + 0.5))}, nil
}

type rig struct {
	*audio.Conn
	t        *testing.T
	whisper  *counter
	messages chan any
	stopped  chan error
	clock    audio.Instant
}

func newRig(t *testing.T, microphone Microphone) *rig {
	toChild, fromDaemon := io.Pipe()
	toDaemon, fromChild := io.Pipe()
	r := &rig{audio.NewConn(toDaemon, fromDaemon), t, &counter{gate: make(chan struct{})}, make(chan any, 1000), make(chan error, 1), audio.Now()}
	parts := Parts{
		Microphone: microphone, Speaker: &silentSpeaker{}, Resampler: func(int, int) Resampler { return unchanged{} },
		Detect:     func(frame []float32) (float32, error) { return frame[0], nil },
		Recogniser: func(decode.Judge) Recogniser { return r.whisper },
	}
	config := audio.Config{FeedRate: audio.Rate, ShortPause: 96 * time.Millisecond, Pause: 600 * time.Millisecond}
	go func() { r.stopped <- Run(audio.NewConn(toChild, fromChild), config, parts) }()
	go func() {
		for message, err := r.Receive(); err == nil; message, err = r.Receive() {
			if _, heartbeat := message.(audio.Level); !heartbeat {
				r.messages <- message
			}
		}
	}()
	t.Cleanup(func() { _, _ = fromDaemon.Close(), toDaemon.Close() })
	next[audio.Ready](r)
	r.Send(audio.Controls{})
	return r
}

func next[T any](r *rig) T {
	for {
		select {
		case message := <-r.messages:
			if wanted, ok := message.(T); ok {
				return wanted
			}
		case <-time.After(time.Minute):
			r.t.Fatalf("no %T came", *new(T))
		}
	}
}

func (r *rig) feed(loud, silent int) {
	samples := slices.Concat(slices.Repeat([]float32{1}, loud*FrameSamples), make([]float32, silent*FrameSamples))
	r.clock = r.clock.Add(audio.Length(len(samples), audio.Rate))
	r.Send(audio.Feed{Samples: samples, End: r.clock})
}

// finals lets Whisper run, and is the text of each final transcript up to now.
func (r *rig) finals() (texts []string) {
	r.Send(audio.Flush{})
	r.Send(audio.Stop{}) // taken only once the flush is in the queue
	close(r.whisper.gate)
	for {
		switch message := next[any](r).(type) {
		case audio.Flush:
			return texts
		case audio.Heard:
			if message.Final {
				texts = append(texts, message.Text)
			}
		}
	}
}

func TestTheEarlyTranscriptServesAsTheFinalOne(t *testing.T) {
	r := newRig(t, nil)
	close(r.whisper.gate)
	r.feed(10, 4)
	early := next[audio.Heard](r)
	require.False(t, early.Final)
	r.feed(0, 20)
	early.Final = true
	require.Equal(t, early, next[audio.Heard](r))
	require.Equal(t, 1, r.whisper.reads)
}

func TestNoEarlyTranscriptComesOnceTheUserHasGoneOn(t *testing.T) {
	r := newRig(t, nil)
	r.feed(10, 10)
	r.feed(5, 0)
	next[audio.Onset](r)
	next[audio.Onset](r)
	close(r.whisper.gate)
	r.feed(0, 20)
	require.Equal(t, "15", next[audio.Heard](r).Text)
}

func TestASlowWhisperDropsOldTalkButEndsEveryUtterance(t *testing.T) {
	r := newRig(t, nil)
	for loud := 10; loud < 18; loud++ {
		r.feed(loud, 20)
	}
	texts := r.finals()
	require.Len(t, texts, 8)
	require.Equal(t, []string{"", "15", "16", "17"}, texts[4:])
}

func TestMuteNeedsNoRecognitionAndTheButtonOverridesIt(t *testing.T) {
	r := newRig(t, nil)
	r.feed(9, 0)
	r.Send(audio.Controls{Muted: true})
	r.feed(10, 20)
	r.Send(audio.Controls{Muted: true, Pushed: true})
	r.feed(11, 0)
	r.Send(audio.Controls{Muted: true})
	r.feed(1, 20)
	r.feed(13, 20)
	require.Equal(t, []string{"", "12"}, r.finals())
}

func TestSpeechIsJudgedAgainstPlaybackByCaptureTime(t *testing.T) {
	r := newRig(t, nil)
	close(r.whisper.gate)
	r.Send(audio.Play{ID: 1, Rate: audio.Rate, Samples: make([]float32, audio.Rate/10)})
	r.Send(audio.Play{ID: 1, Last: true})
	began, ended := next[audio.Playing](r), next[audio.Played](r)
	require.False(t, ended.Cut)
	require.GreaterOrEqual(t, ended.At.Sub(began.At), 99*time.Millisecond)

	r.clock = ended.At.Add(echoTail / 2)
	r.feed(10, 20)
	require.True(t, next[audio.Heard](r).OverPlayback, "it began while the sound was still in the room")
	require.True(t, next[audio.Heard](r).Final)
	r.feed(10, 20)
	require.False(t, next[audio.Heard](r).OverPlayback)
}

func TestTheButtonCutsPlayback(t *testing.T) {
	r := newRig(t, nil)
	r.Send(audio.Play{ID: 1, Rate: audio.Rate, Samples: make([]float32, audio.Rate)})
	r.Send(audio.Controls{Pushed: true})
	r.Send(audio.Play{ID: 1, Last: true})
	require.True(t, next[audio.Played](r).Cut)
}

type brokenMicrophone chan error

func (brokenMicrophone) Name() string { return "USB" }
func (brokenMicrophone) Rate() int    { return audio.Rate }

func (m brokenMicrophone) Read() ([]float32, audio.Instant, bool, error) { return nil, 0, false, <-m }

func TestAMicrophoneThatFailsOrHangsEndsTheChild(t *testing.T) {
	t.Parallel()
	failing, hanging := make(brokenMicrophone), make(brokenMicrophone)
	failed, hung := newRig(t, failing), newRig(t, hanging)
	failing <- errors.New("unplugged")
	require.EqualError(t, <-failed.stopped, "the microphone failed: unplugged")
	require.EqualError(t, <-hung.stopped, "the microphone stopped sending sound")
}

func TestMemoryIsFlatOverAWeekOfTurns(t *testing.T) {
	const turnsADay = 200
	r := newRig(t, nil)
	close(r.whisper.gate)
	var heap [7]runtime.MemStats
	for day := range heap {
		for turn := range turnsADay {
			r.clock = r.clock.Add(24 * time.Hour / turnsADay)
			r.feed(10, 20)
			for heard := (audio.Heard{}); !heard.Final; {
				heard = next[audio.Heard](r)
			}
			r.Send(audio.Play{ID: day*turnsADay + turn + 1, Rate: audio.Rate, Samples: make([]float32, audio.Rate/2)})
			r.Send(audio.Stop{})
		}
		runtime.GC()
		runtime.ReadMemStats(&heap[day])
	}
	require.InDelta(t, heap[0].HeapAlloc, heap[6].HeapAlloc, 1<<20)
}

package bench

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"time"

	"gonum.org/v1/gonum/stat"

	"outcry/internal/sleep"
	"outcry/internal/voice"
	"outcry/internal/voice/audio"
	"outcry/internal/voice/intent"
)

const (
	block = 16 * time.Millisecond
	// A command with no sound this long after its transcript was not understood.
	answerLimit = 2 * time.Second
	hearLimit   = 2 * time.Minute
)

// timed are the intents that get a spoken answer with no model, and leave the daemon as it was.
var timed = []intent.Intent{
	intent.Order, intent.Close, intent.Quote, intent.Chain, intent.Volatility, intent.Greeks, intent.Earnings,
	intent.Positions, intent.ProfitLoss, intent.BuyingPower, intent.Orders, intent.Risk, intent.Help,
}

// Spread is a time's median and 95th percentile, in milliseconds.
type Spread struct {
	P50 float64 `json:"p50"`
	P95 float64 `json:"p95"`
}

func (s Spread) String() string { return fmt.Sprintf("%.0f/%.0f", s.P50, s.P95) }

// Latency is the time from the last sample of speech to the first of the answer, by stage.
type Latency struct {
	Answered int `json:"answered"`
	// Wait is until Whisper starts, and Search is its second reading.
	Wait    Spread `json:"wait_ms"`
	Whisper Spread `json:"whisper_ms"`
	Search  Spread `json:"search_ms"`
	// Answer is the rest: any pause still to run, routing, quotes, the gate and synthesis.
	Answer Spread `json:"answer_ms"`
	Total  Spread `json:"total_ms"`
	// Added is all but the one pass of Whisper.
	Added Spread `json:"added_ms"`
}

// turn is one timed command.
type turn struct {
	speech         []float32
	reply          string
	spoke, sounded audio.Instant
	heard          audio.Heard
	// early is whether the answer began before the final transcript.
	early bool
}

func summarise(turns []turn) Latency {
	spread := func(stage func(turn) time.Duration) Spread {
		times := make([]float64, len(turns))
		for i, each := range turns {
			times[i] = float64(stage(each).Milliseconds())
		}
		slices.Sort(times)
		return Spread{stat.Quantile(0.5, stat.Empirical, times, nil), stat.Quantile(0.95, stat.Empirical, times, nil)}
	}
	return Latency{
		Answered: len(turns),
		Wait:     spread(func(t turn) time.Duration { return t.heard.Began.Sub(t.spoke) }),
		Whisper:  spread(func(t turn) time.Duration { return t.heard.Pass }),
		Search:   spread(func(t turn) time.Duration { return t.heard.Search }),
		Answer:   spread(func(t turn) time.Duration { return t.sounded.Sub(t.heard.Began) - t.heard.Pass - t.heard.Search }),
		Total:    spread(func(t turn) time.Duration { return t.sounded.Sub(t.spoke) }),
		Added:    spread(func(t turn) time.Duration { return t.sounded.Sub(t.spoke) - t.heard.Pass }),
	}
}

// stage is a room whose microphone is fed at the pace of speech.
type stage struct {
	room     *voice.Room
	messages chan any
}

func newStage(stock bool) *stage {
	s := &stage{messages: make(chan any, 1024)}
	s.room = &voice.Room{Rate: Rate, Stock: stock, FinalOnly: stock, Observe: func(message any) {
		switch message.(type) {
		case audio.Heard, audio.Playing:
			s.messages <- message
		}
	}}
	return s
}

// play feeds speech and then silence until it has been heard and answered, or
// is not going to be. If hurried, the speech itself is fed all at once.
func (s *stage) play(ctx context.Context, speech []float32, hurried bool) (turn, error) {
	sound, size := slices.Concat(Silence(lead/2), speech), audio.Samples(block, Rate)
	fed, length := audio.Now(), audio.Length(len(sound), Rate)
	if hurried {
		fed = fed.Add(-length)
	}
	t := turn{speech: speech, spoke: fed.Add(length)}
	for deadline := t.spoke.Add(hearLimit); fed < deadline && (!t.heard.Final || t.sounded == 0); {
		piece := make([]float32, size)
		sound = sound[copy(piece, sound):]
		fed = fed.Add(audio.Length(size, Rate))
		if !sleep.For(ctx, fed.Sub(audio.Now())) {
			return t, ctx.Err()
		}
		s.room.Feed(piece, fed)
		for len(s.messages) > 0 {
			switch message := (<-s.messages).(type) {
			case audio.Heard:
				if message.End > t.spoke.Add(-lead/2) {
					t.heard = message
				}
				if t.heard.Final {
					deadline = audio.Now().Add(answerLimit)
				}
			case audio.Playing:
				if message.At > t.spoke && t.sounded == 0 {
					t.sounded, t.early = message.At, !t.heard.Final
				}
			}
		}
	}
	return t, nil
}

// Daemon is a whole Outcry on a practice account of its own, ready to hear.
type Daemon interface {
	// EndTurn stops its speech, drops what it staged or asked, and returns what it had begun to say.
	EndTurn() string
	Close()
}

func (r Run) timeOutcry(ctx context.Context, studio *Studio) ([]turn, error) {
	s := newStage(false)
	daemon, err := r.StartDaemon(ctx, s.room)
	if err != nil {
		return nil, err
	}
	defer daemon.Close()
	var turns []turn
	takes := slices.DeleteFunc(Takes(!r.Tuning), func(take Take) bool { return !slices.Contains(timed, take.Intent) })
	for _, take := range Sample(takes, r.Timed) {
		speech, err := studio.Perform(take)
		if err != nil {
			return nil, err
		}
		t, err := s.play(ctx, speech, false)
		if err != nil {
			return nil, err
		}
		if t.reply = daemon.EndTurn(); t.sounded != 0 && t.heard.Final {
			turns = append(turns, t)
		}
		// The next command must not begin in the echo of this answer.
		time.Sleep(lead / 2)
	}
	if len(turns) == 0 {
		return nil, errors.New("no command was answered")
	}
	return turns, nil
}

var firstSentence = regexp.MustCompile(`^(?s).*?[.?!](\s|$)`)

// timeBaseline gives the usual pipeline the same speech, and Outcry's reply to it for nothing.
func (r Run) timeBaseline(ctx context.Context, turns []turn) ([]turn, error) {
	s, options := newStage(true), r.Options
	options.Room = s.room
	pipeline, err := voice.Start(ctx, options)
	if err != nil {
		return nil, err
	}
	defer pipeline.Close()
	if _, err := pipeline.AwaitReady(); err != nil {
		return nil, err
	}
	if _, err := pipeline.Speak(ctx, voice.Speech{Text: "Ready."}); err != nil {
		return nil, err
	}
	var baseline []turn
	for _, ours := range turns {
		ctx, stop := context.WithCancel(ctx)
		answered := make(chan struct{})
		go func() {
			defer close(answered)
			answerOnce(ctx, pipeline, firstSentence.FindString(ours.reply+"."))
		}()
		t, err := s.play(ctx, ours.speech, true)
		stop()
		<-answered
		if err != nil || t.sounded == 0 {
			return nil, errors.Join(errors.New("the baseline did not answer"), err)
		}
		baseline = append(baseline, t)
	}
	return baseline, nil
}

func answerOnce(ctx context.Context, pipeline *voice.Voice, reply string) {
	for {
		select {
		case <-ctx.Done():
			return
		case event := <-pipeline.Events():
			if _, heard := event.(voice.Transcript); heard {
				_, _ = pipeline.Speak(ctx, voice.Speech{Text: reply, ReadBack: true})
			}
		}
	}
}

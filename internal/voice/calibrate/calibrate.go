// Package calibrate has the user read phrases, and judges the microphone and what Whisper made of them.
package calibrate

import (
	"context"
	"errors"
	"strings"
	"time"

	"outcry/internal/market/symbols"
	"outcry/internal/voice"
	"outcry/internal/voice/decode"
	"outcry/internal/voice/intent"
)

const (
	phraseLimit = 15 * time.Second
	levelEvery  = 50 * time.Millisecond
	// Speech that peaks outside these loses its consonants, to hiss or to clipping.
	faintBelow, clippedAbove = 0.05, 0.99
)

var (
	usualSymbols = []string{"NVDA", "AAPL", "AMD", "SPY", "QQQ", "PLTR"}
	commands     = []string{
		"Buy fifteen shares of Ford.", "Sell two Tesla January three hundred puts.", "Close my Amazon position.",
		"Send it.", "Cancel.", "Halt trading.",
	}
)

// Ear is what calibration needs of a voice.
type Ear interface {
	Events() <-chan voice.Event
	Level() float64
}

// Trial is one phrase, and how it was heard.
type Trial struct {
	Phrase string  `json:"phrase"`
	Heard  string  `json:"heard"`
	Right  bool    `json:"right"`
	Peak   float64 `json:"peak"`
	// Symbol is set when the phrase tests one, and Alias is what Whisper wrote in its place.
	Symbol string `json:"symbol,omitempty"`
	Alias  string `json:"alias,omitempty"`
}

// Trials is six commands, and a quote of each symbol, or of six usual ones.
func Trials(chosen []string) []Trial {
	var trials []Trial
	for _, phrase := range commands {
		trials = append(trials, Trial{Phrase: phrase})
	}
	if len(chosen) == 0 {
		chosen = usualSymbols
	}
	for _, symbol := range chosen {
		name := symbol
		if listing, known := symbols.Find(symbol); known {
			name = listing.Name()
		}
		trials = append(trials, Trial{Phrase: "What's the price of " + name + "?", Symbol: symbol})
	}
	return trials
}

// Hear waits for the user to read the phrase, and leaves Heard empty if they do not.
func (t *Trial) Hear(ctx context.Context, ear Ear, router *intent.Router) error {
	asked, limit, meter := time.Now(), time.After(phraseLimit), time.Tick(levelEvery)
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-limit:
			return nil
		case <-meter:
			t.Peak = max(t.Peak, ear.Level())
		case event := <-ear.Events():
			if lost, ok := event.(voice.Lost); ok {
				return errors.New(lost.Cause)
			}
			if heard, ok := event.(voice.Transcript); ok && heard.Final && heard.Text != "" && heard.End.After(asked) {
				t.judge(heard.Text, router)
				return nil
			}
		}
	}
}

func (t *Trial) judge(text string, router *intent.Router) {
	now := time.Now()
	got, want := router.Route(text, now), router.Route(t.Phrase, now)
	t.Heard = text
	if t.Symbol == "" {
		t.Right = got.Intent == want.Intent && got.Side == want.Side && got.Symbol == want.Symbol &&
			got.Quantity.Equal(want.Quantity) && got.Right == want.Right && got.Strike == want.Strike
		return
	}
	t.Right = got.Symbol == t.Symbol
	// Words that already name another symbol must go on naming it.
	taken := got.Symbol != "" && !got.Guessed
	if _, name, found := strings.Cut(strings.ToLower(text), "price of "); found && !taken {
		t.Alias = strings.Join(decode.Words(name), " ")
	}
}

// Advice judges the microphone by the loudest moment of each trial.
func Advice(trials []Trial) string {
	var loudest float64
	clipped := 0
	for _, trial := range trials {
		if loudest = max(loudest, trial.Peak); trial.Peak > clippedAbove {
			clipped++
		}
	}
	switch {
	case loudest == 0:
		return "The microphone is silent: unmute it, or choose another from `outcry devices`."
	case loudest < faintBelow:
		return "The microphone is faint: turn it up, or move closer."
	case clipped > len(trials)/4:
		return "The microphone is clipping: turn it down."
	}
	return "The microphone's level is good."
}

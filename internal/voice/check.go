package voice

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"outcry/internal/voice/decode"
	"outcry/internal/voice/tts"
)

const (
	checkSentence = "The market opens in the morning."
	// checkLimit allows for XTTS, which is slow to load.
	checkLimit = 3 * time.Minute
)

// Finding is the state of one part of the voice.
type Finding struct {
	Part, Detail string
	OK           bool
}

// Check opens the sound devices, and has Whisper transcribe each voice, which
// is the only way to notice one that garbles. It makes no sound.
func Check(ctx context.Context, options Options) []Finding {
	ctx, cancel := context.WithTimeout(ctx, checkLimit)
	defer cancel()
	finding := func(part, detail string, err error) Finding {
		if err != nil {
			detail = err.Error()
		}
		return Finding{part, detail, err == nil}
	}
	mouth, err := open(ctx, options)
	if err != nil {
		return []Finding{finding("voice settings", "", err)}
	}
	defer mouth.Close()
	mouth.startMouth()
	devices, err := checkDevices(ctx, options)
	findings := []Finding{finding("microphone and speaker", devices, err)}
	engines := []tts.Engine{tts.Piper}
	if mouth.kit.XTTSModel() != "" {
		engines = append(engines, tts.XTTS)
	}
	for _, engine := range engines {
		detail, err := mouth.roundTrip(engine)
		findings = append(findings, finding("speak and hear with "+string(engine), detail, err))
	}
	return findings
}

func checkDevices(ctx context.Context, options Options) (string, error) {
	ear, err := Listen(ctx, options)
	if err != nil {
		return "", err
	}
	defer ear.Close()
	ready, err := ear.AwaitReady()
	return fmt.Sprintf("listening on %s, speaking on %s", ready.Microphone, ready.Speaker), err
}

func (v *Voice) roundTrip(engine tts.Engine) (string, error) {
	sound, err := v.record(engine)
	if err != nil {
		return "", err
	}
	options := v.options
	options.Room = &Room{Rate: sound.Rate}
	transcriber, err := NewTranscriber(v.ctx, options)
	if err != nil {
		return "", err
	}
	defer transcriber.Close()
	began := time.Now()
	heard, err := transcriber.Hear(sound.Samples)
	if err != nil {
		return "", err
	}
	var text string
	for _, transcript := range heard {
		text += transcript.Text
	}
	// One word may be misheard by chance, and garbled speech gets none right.
	if missed := slices.DeleteFunc(decode.Words(checkSentence), func(word string) bool { return slices.Contains(decode.Words(text), word) }); len(missed) > 1 {
		return "", fmt.Errorf("it said %q and heard %q", checkSentence, text)
	}
	return fmt.Sprintf("heard itself in %d ms", time.Since(began).Milliseconds()), nil
}

// record waits for an engine that is still loading.
func (v *Voice) record(engine tts.Engine) (tts.Sound, error) {
	for {
		sound, err := tts.Whole(v.ctx, v.speech, tts.Phrase{Text: checkSentence, Engine: engine, Speed: 1, Steady: true})
		if err == nil || engine == tts.Piper {
			return sound, err
		}
		select {
		case <-v.ctx.Done():
			return sound, err
		case event := <-v.events:
			if trouble, ok := event.(Trouble); ok {
				return sound, errors.New(trouble.Text)
			}
		case <-time.After(time.Second):
		}
	}
}

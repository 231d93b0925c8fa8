package voice

import (
	"slices"
	"strings"
	"time"

	"outcry/internal/notes/yamldoc"
	"outcry/internal/voice/decode"
	"outcry/internal/voice/tts"
)

const maxHints = 20

// Settings is the "voice" section of config.yaml.
type Settings struct {
	Microphone  string        `yaml:"microphone"`
	Speaker     string        `yaml:"speaker"`
	Pause       time.Duration `yaml:"pause"`
	Threads     int           `yaml:"threads"`
	Hints       []string      `yaml:"hints"`
	Speed       float64       `yaml:"speed"`
	XTTSSpeaker string        `yaml:"xtts_speaker"`
	Clone       string        `yaml:"clone"`
	ReadBack    tts.Engine    `yaml:"read_back"`
}

// Validate names the first value that is out of range.
func (s *Settings) Validate() error {
	// Whisper can echo its prompt, so no hint may be a sentence or part of the confirm phrase.
	risky := func(hint string) bool {
		words := decode.Words(hint)
		return len(words) == 0 || len(words) > 3 || len(hint) > 40 || strings.Contains(strings.ToLower(hint), "send")
	}
	switch {
	case s.Pause < 400*time.Millisecond || s.Pause > 3*time.Second:
		return yamldoc.KeyError{Key: "pause", Problem: "must be from 400ms to 3s"}
	case s.Threads < 0 || s.Threads > 64:
		return yamldoc.KeyError{Key: "threads", Problem: "must be from 0 to 64"}
	case len(s.Hints) > maxHints || slices.ContainsFunc(s.Hints, risky):
		return yamldoc.KeyError{Key: "hints", Problem: `must be at most 20 names of up to three words, none with "send"`}
	case !(s.Speed >= 0.5 && s.Speed <= 2):
		return yamldoc.KeyError{Key: "speed", Problem: "must be from 0.5 to 2"}
	case s.ReadBack != tts.Piper && s.ReadBack != tts.XTTS:
		return yamldoc.KeyError{Key: "read_back", Problem: "must be piper or xtts"}
	}
	return nil
}

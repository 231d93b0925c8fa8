package voice

import (
	"slices"
	"time"

	"outcry/internal/voice/intent"
)

// Event is Ready, Lost, Trouble, SpeechStarted or Transcript.
type Event interface{ isEvent() }

// Ready says that Outcry can hear and speak, and names the devices.
type Ready struct{ Microphone, Speaker string }

// Lost says that it no longer can, or never could, and is trying again. Speech
// may have been missed, so nothing staged should be trusted.
type Lost struct{ Cause string }

// Trouble is one line for the user about a fault that Outcry carries on through.
type Trouble struct{ Text string }

// SpeechStarted comes when an utterance begins, and again with the same ID when
// the user goes on after a short pause, which voids any early transcript.
type SpeechStarted struct {
	ID           int
	At           time.Time
	OverPlayback bool
}

// Transcript is what was said. Each utterance has exactly one final transcript,
// unless Lost comes first; its text is empty for noise and for Outcry's own voice.
type Transcript struct {
	ID   int
	Text string
	// Start and End are when the speech was captured.
	Start, End time.Time
	// Final is false at a short pause, and true only once the full pause has passed.
	Final bool
	// OverPlayback is whether any of it was captured while Outcry's voice was in the room.
	OverPlayback bool
	// Pushed is whether it was spoken with the talk button down.
	Pushed bool
	// Guessed is whether Text is a second reading, sought because the first was no command.
	Guessed bool
	// Rival is a guess at a different command that is nearly as likely as Text.
	Rival string
}

// Qualify gives the command that Text routes to the ear's own doubts: it is a
// guess if Text was, and a question if a rival differs only in its slots.
func (t Transcript) Qualify(command intent.Command, route func(text string) intent.Command) intent.Command {
	command.Guessed = command.Guessed || t.Guessed
	if t.Rival == "" {
		return command
	}
	rival := route(t.Rival)
	if rival.Intent != command.Intent || rival.Intent == intent.Clarify {
		return command
	}
	readings := func(c intent.Command) []intent.Slots {
		if len(c.Readings) > 0 {
			return c.Readings
		}
		return []intent.Slots{c.Slots}
	}
	return command.Choose(slices.Concat(readings(command), readings(rival)))
}

func (Ready) isEvent()         {}
func (Lost) isEvent()          {}
func (Trouble) isEvent()       {}
func (SpeechStarted) isEvent() {}
func (Transcript) isEvent()    {}

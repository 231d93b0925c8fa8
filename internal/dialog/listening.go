package dialog

import (
	"time"

	"outcry/internal/config"
	"outcry/internal/market"
	"outcry/internal/notes/yamldoc"
	"outcry/internal/voice/intent"
)

// Listening says which speech is meant for Outcry.
type Listening string

// The ways of listening.
const (
	Open       Listening = "open"
	WakeWord   Listening = "wake-word"
	PushToTalk Listening = "push-to-talk"

	auto Listening = "auto"
)

// wakeWindow is how long the wake word, said alone, addresses what follows.
const wakeWindow = 8 * time.Second

type listeningSettings struct {
	Mode Listening `yaml:"mode"`
}

func (s *listeningSettings) Validate() error {
	if s.Mode != auto && s.Mode != Open && s.Mode != WakeWord && s.Mode != PushToTalk {
		return yamldoc.KeyError{Key: "mode", Problem: "must be auto, open, wake-word or push-to-talk"}
	}
	return nil
}

// ListeningFor reads the setting. Left at auto, real money needs the wake word.
func ListeningFor(all *config.Settings, account market.AccountKind) (Listening, error) {
	var settings listeningSettings
	switch err := all.Section("listening", &settings); {
	case err != nil || settings.Mode != auto:
		return settings.Mode, err
	case account == market.Live:
		return WakeWord, nil
	default:
		return Open, nil
	}
}

func (d *Dialog) addressed(turn *Turn) bool {
	if turn.Source == Typed || turn.heard.Pushed {
		return true
	}
	woken := turn.heard.Start.Sub(d.ear.wokenAt) < wakeWindow
	return d.state.Listening != PushToTalk && (turn.Command.Addressed || woken)
}

// meantForUs is false of talk that must leave no trace.
func (d *Dialog) meantForUs(turn *Turn) bool {
	switch {
	case turn.Source == Spoken && d.state.Muted && !turn.heard.Pushed:
		return false
	case turn.Addressed, turn.answers, d.kindOf(turn) == Protects:
		return true
	}
	switch turn.Intent {
	case intent.None:
		return turn.Reason != "" && d.state.Listening == Open
	case intent.Wake:
		return false
	case intent.Stop:
		return turn.heard.OverPlayback || d.busy() || d.thinking != nil || d.state.Listening == Open
	case intent.Cancel:
		return turn.heard.OverPlayback || d.busy() || d.thinking != nil || d.order.recent()
	case intent.Confirm:
		return d.order.recent() || d.state.Listening == Open
	case intent.Amend:
		return d.order.recent()
	case intent.Again:
		return d.mayRestage()
	case intent.DoThat:
		return d.suggestion != nil && within(d.suggestedAt, recentWindow)
	case intent.Repeat:
		return d.busy() || d.state.Listening == Open
	default:
		return d.state.Listening == Open
	}
}

// barred gives the reason why an unaddressed command may not run, if there is one.
func (d *Dialog) barred(turn *Turn) string {
	switch kind := d.kindOf(turn); {
	case turn.Addressed, turn.answers:
		return ""
	case kind == Acts:
		return "That needs the wake word."
	case kind == Stages && d.orderWaits():
		return "An order is waiting. Cancel it first, or use the wake word."
	default:
		return ""
	}
}

package watch

import (
	"fmt"
	"slices"
	"strings"

	"outcry/internal/events"
	"outcry/internal/notes/yamldoc"
	"outcry/internal/robo"
)

// The kinds of notice that only this package gives.
const (
	KindWarning = "warning"
	KindNews    = "news"
)

const mostWarnDays = 30

var noticeKinds = []string{
	events.KindFill, events.KindStuckExit, events.KindHalt, events.KindAssignment, events.KindRestart, events.KindAlarm,
	events.KindAlert, events.KindOrder, events.KindPosition, events.KindHealth, events.KindJob, robo.KindRobo, KindWarning, KindNews,
}

// Settings is the section "watch".
type Settings struct {
	WarnDays  int      `yaml:"warn_days"`
	SpeakNews bool     `yaml:"speak_news"`
	Notify    string   `yaml:"notify"`
	NotifyOn  []string `yaml:"notify_on"`
}

// Validate implements the check that config.Settings makes.
func (s *Settings) Validate() error {
	if s.WarnDays < 0 || s.WarnDays > mostWarnDays {
		return yamldoc.KeyError{Key: "warn_days", Problem: fmt.Sprintf("must be from 0 to %d", mostWarnDays)}
	}
	for _, kind := range s.NotifyOn {
		if !slices.Contains(noticeKinds, kind) {
			return yamldoc.KeyError{Key: "notify_on", Problem: fmt.Sprintf("has %q, which is none of %s", kind, strings.Join(noticeKinds, ", "))}
		}
	}
	return nil
}

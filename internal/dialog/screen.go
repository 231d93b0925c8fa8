package dialog

import (
	"cmp"
	"slices"
	"time"

	"outcry/internal/voice/intent"
)

const maxLines = 200

// Line is one line of the conversation, published on the bus for screens to show.
type Line struct {
	At    time.Time `json:"at"`
	Trace string    `json:"trace,omitempty"`
	// Source is set on what the user said, and empty on what Outcry did.
	Source Source `json:"source,omitempty"`
	// Command is the turn that the line is, or answers. A notice has none.
	Command intent.Command `json:"command,omitzero"`
	Urgent  bool           `json:"urgent,omitempty"`
	Reply
}

// State is how Outcry is listening and speaking. Each change is published on the bus.
type State struct {
	Listening Listening `json:"listening"`
	// Hearing is whether the microphone and the speaker work.
	Hearing    bool   `json:"hearing"`
	Microphone string `json:"microphone,omitempty"`
	Speaker    string `json:"speaker,omitempty"`
	// Lost is why they do not.
	Lost  string `json:"audio_fault,omitempty"`
	Muted bool   `json:"muted"`
	// Quiet keeps all but urgent notices on the screen.
	Quiet bool `json:"quiet"`
}

// Timing is how long one stage of a turn took: "hear" from the end of speech
// to the transcript, "answer" from there to the reply, and "speak" to its first sound.
type Timing struct {
	Stage string
	Took  time.Duration
}

func (d *Dialog) measure(stage string, took time.Duration) {
	d.options.Log.Debug().Dur(stage, took).Send()
	d.options.Bus.Publish(Timing{stage, took})
}

// State is the present state.
func (d *Dialog) State() State {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.state
}

// Lines is the latest of the conversation, oldest first.
func (d *Dialog) Lines() []Line {
	d.mu.Lock()
	defer d.mu.Unlock()
	return slices.Clone(d.lines)
}

func (d *Dialog) show(line Line) {
	line.At = time.Now()
	line.Outcome = cmp.Or(line.Outcome, Answered)
	d.lines = append(d.lines[max(len(d.lines)+1-maxLines, 0):], line)
	d.options.Bus.Publish(line)
}

func (d *Dialog) setFlag(flag *bool, value bool) {
	*flag = value
	d.options.Bus.Publish(d.state)
}

// SetMuted stops or resumes listening. The talk button works either way.
func (d *Dialog) SetMuted(muted bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.setMuted(muted)
}

func (d *Dialog) setMuted(muted bool) {
	d.setFlag(&d.state.Muted, muted)
	if d.voice != nil {
		d.voice.SetMuted(muted)
	}
}

// PushToTalk takes the talk button's press and release. A press stops Outcry speaking.
func (d *Dialog) PushToTalk(down bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if down {
		d.mouth.hush()
	}
	if d.voice != nil {
		d.voice.PushToTalk(down)
	}
}

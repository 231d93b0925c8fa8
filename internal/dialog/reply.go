package dialog

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"outcry/internal/voice/intent"
	"outcry/internal/wording"
)

// Outcome says what came of a turn, for programs that cannot read the text.
type Outcome string

// The outcomes. A reply that names none is Answered.
const (
	Answered      Outcome = "answered"
	Asked         Outcome = "question"
	Staged        Outcome = "staged"
	Refused       Outcome = "refused"
	Sent          Outcome = "sent"
	NotSent       Outcome = "not_sent"
	Cancelled     Outcome = "cancelled"
	Started       Outcome = "started"
	Failed        Outcome = "failed"
	NotUnderstood Outcome = "not_understood"
)

// Reply is what Outcry answers, for the ear, the eye and a program.
type Reply struct {
	Outcome Outcome `json:"outcome"`
	// Text is plain written English, and may hold a table.
	Text string `json:"text"`
	// Speech is spoken in place of a Text that is too long to listen to.
	Speech string `json:"speech,omitempty"`
	// Data is the same answer as a value.
	Data any `json:"data,omitempty"`
	// StagedID names what the reply reads back.
	StagedID string `json:"staged_id,omitempty"`

	// Offer is staged now, and read back after Text.
	Offer *Offer `json:"-"`
	// Suggestion is staged if the user then says "do that".
	Suggestion *Offer `json:"-"`
	// Terms is the staged order in full, so that "make it three" keeps the contract that was read back.
	Terms *intent.Command `json:"-"`
	// Question is a Clarify command, which the next turn may complete.
	Question *intent.Command `json:"-"`
}

// Offer is something that can be put on the desk and read back.
type Offer struct {
	// Command is what an amendment such as "make it three" changes.
	Command intent.Command
	// AlwaysConfirm keeps it from going by autopilot.
	AlwaysConfirm bool
	// Preview, if set, works out the read-back ahead of time and changes nothing.
	Preview func(ctx context.Context) string
	// Stage replies with the read-back and its StagedID, or with why not. It
	// is called once more, and prices afresh, each time the user says "again".
	Stage func(ctx context.Context, trace string) Reply
}

// Sayf is a plain answer.
func Sayf(format string, args ...any) Reply { return Reply{Text: fmt.Sprintf(format, args...)} }

// Fail gives an error as a sentence.
func Fail(err error) Reply { return Reply{Outcome: Failed, Text: Sentence(err.Error())} }

// Ask puts a Clarify command's question.
func Ask(question intent.Command) Reply {
	return Reply{Outcome: Asked, Text: question.Question, Question: &question}
}

// Sentence gives text a capital and a full stop.
func Sentence(text string) string {
	if text == "" {
		return ""
	}
	// A path or a file's name keeps its spelling.
	if word, _, _ := strings.Cut(text, " "); !strings.ContainsAny(word, "/._") {
		text = wording.Capital(text)
	}
	if strings.ContainsAny(text[len(text)-1:], ".?!") {
		return text
	}
	return text + "."
}

func (r Reply) spoken() string { return cmp.Or(r.Speech, r.Text) }

// After puts another reply's words in front of this one's.
func (r Reply) After(lead Reply) Reply {
	if r.Speech != "" || lead.Speech != "" {
		r.Speech = strings.TrimSpace(lead.spoken() + " " + r.spoken())
	}
	separator := " "
	if strings.Contains(lead.Text, "\n") {
		separator = "\n"
	}
	r.Text = strings.TrimSpace(lead.Text + separator + r.Text)
	if lead.Data != nil {
		r.Data = lead.Data
	}
	return r
}

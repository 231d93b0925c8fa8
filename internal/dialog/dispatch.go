package dialog

import (
	"context"
	"slices"
	"strings"
	"time"

	"outcry/internal/voice/intent"
)

// answerWindow is how long a question, or the offer to restage, stays open.
const answerWindow = 30 * time.Second

// suggestionLife is how long "that" means the last suggestion.
const suggestionLife = 10 * time.Minute

// question is one that Outcry has asked.
type question struct {
	intent.Command
	at            time.Time
	alwaysConfirm bool
}

func (q *question) open() bool { return q != nil && within(q.at, answerWindow) }

// busy is whether Outcry is waiting for the user's answer.
func (d *Dialog) busy() bool { return d.orderWaits() || d.question.open() }

func fixed(reply Reply) Handler { return func(context.Context, *Turn) Reply { return reply } }

func (d *Dialog) kindOf(turn *Turn) Kind {
	switch turn.Intent {
	case intent.Confirm, intent.Cancel, intent.Stop, intent.Again, intent.Repeat, intent.Amend:
		return Asks // Each has rules of its own.
	case intent.DoThat:
		return Stages
	case intent.Clarify:
		return d.handlers[turn.Wanted].kind
	}
	// What Outcry cannot do still takes the place of the staged order, which the user no longer wants as it is.
	if turn.Reason != "" {
		return Stages
	}
	return d.handlers[turn.Intent].kind
}

// accept judges a turn and starts its answer, or reports that it gets none. The lock is held.
func (d *Dialog) accept(turn *Turn) bool {
	if !d.meantForUs(turn) {
		return false
	}
	var answer Handler
	heardOverPlayback := []intent.Intent{intent.Stop, intent.Cancel, intent.Confirm}
	// Pressing the talk button has already stopped the playback.
	if turn.heard.OverPlayback && !turn.heard.Pushed && d.kindOf(turn) != Protects && !slices.Contains(heardOverPlayback, turn.Intent) {
		if reply, taken := d.bargeIn(turn); taken && reply.Text != "" {
			answer = fixed(reply)
		}
	} else if reason := d.barred(turn); reason != "" {
		answer = fixed(Reply{Outcome: Refused, Text: reason})
	} else {
		answer = d.dispatch(turn)
	}
	if answer != nil && turn.Source == Spoken {
		d.measure("hear", time.Since(turn.heard.End))
	}
	if answer != nil {
		d.begin(turn, answer)
	}
	return answer != nil
}

// dispatch makes the turn's changes to the conversation, and returns what is left to do.
func (d *Dialog) dispatch(turn *Turn) Handler {
	interrupted := d.thinking != nil
	if interrupted && (turn.Addressed || turn.Intent == intent.Stop || turn.Intent == intent.Cancel) {
		d.thinking.abandon()
		d.thinking = nil
	}
	// A read-back is not cut short for a question, which is answered after it.
	if !d.order.is(reading) {
		d.mouth.hush()
	}
	restage := d.mayRestage()
	d.notSentAt, d.ear.wokenAt = time.Time{}, time.Time{}
	switch turn.Intent {
	case intent.Confirm:
		return d.confirm(turn)
	case intent.Cancel:
		return d.cancel(turn, interrupted)
	case intent.Stop:
		return d.stop(turn)
	case intent.Again:
		if restage {
			return d.restage(turn)
		}
		return fixed(Sayf("There is nothing to stage again."))
	case intent.Repeat:
		return d.repeat(turn)
	case intent.Amend:
		return fixed(d.cannotAmend())
	case intent.DoThat:
		return d.takeSuggestion(turn)
	case intent.Wake, intent.Mute, intent.Unmute, intent.Quiet, intent.QuietOff:
		return d.attend(turn)
	default:
		return d.command(turn)
	}
}

func (d *Dialog) command(turn *Turn) Handler {
	switch d.kindOf(turn) {
	case Stages:
		d.newOrder(turn)
	case Protects:
		d.mouth.hush()
		d.drop("It was dropped")
		if turn.Intent == intent.Halt {
			d.haltedAt = time.Now()
		}
	}
	if turn.Intent == intent.CancelOrder {
		d.drop("It was cancelled")
	}
	d.question = nil
	handler, handled := d.handlers[turn.Intent]
	switch {
	case turn.Intent == intent.Clarify && turn.Missing == intent.ChoiceSlot && turn.order != nil:
		// The market may settle it, and spare the user the question.
		return d.handlers[turn.Wanted].answer
	case turn.Intent == intent.Clarify:
		return fixed(Ask(turn.Command))
	case turn.Reason != "":
		return fixed(Reply{Outcome: Refused, Text: turn.Reason})
	case turn.Intent == intent.None && d.fallback != nil:
		d.thinking = turn
		return d.fallback
	case turn.Intent == intent.None:
		return fixed(Reply{Outcome: NotUnderstood, Text: "That is not a command that I know. Say help to hear some."})
	case !handled:
		name := strings.ReplaceAll(string(turn.Intent), "_", " ")
		return fixed(Reply{Outcome: Failed, Text: "I understood " + name + ", but that part of Outcry is not running."})
	case turn.prepared != nil:
		return func(context.Context, *Turn) Reply { <-turn.prepared.replied; return turn.prepared.reply }
	default:
		return handler.answer
	}
}

func (d *Dialog) attend(turn *Turn) Handler {
	switch turn.Intent {
	case intent.Wake:
		// Anything spoken here would talk over a user who only paused for breath.
		if turn.Source == Spoken {
			d.ear.wokenAt = turn.heard.End
			d.show(Line{Reply: Sayf("Listening.")})
			return nil
		}
		return fixed(Sayf("Listening."))
	case intent.Mute:
		d.setMuted(true)
		return fixed(Sayf("Muted. Type unmute when you want me to listen."))
	case intent.Unmute:
		d.setMuted(false)
		return fixed(Sayf("Listening."))
	case intent.Quiet:
		d.setFlag(&d.state.Quiet, true)
		return fixed(Sayf("Quiet. All but urgent notices go to the screen only."))
	default:
		d.setFlag(&d.state.Quiet, false)
		return fixed(Sayf("Notices will be spoken."))
	}
}

func (d *Dialog) cancel(turn *Turn, interrupted bool) Handler {
	d.mouth.hush()
	asked := d.question.open()
	d.question, d.typed = nil, nil
	switch {
	case d.drop("It was cancelled") || asked:
		return fixed(Reply{Outcome: Cancelled, Text: "Cancelled. Nothing was sent."})
	case d.order.is(sent) && within(d.order.at, answerWindow):
		return fixed(Sayf("That has already gone. If it is still working, say cancel my order."))
	case turn.Source == Spoken && (interrupted || turn.heard.OverPlayback || !turn.Addressed):
		return nil
	default:
		return fixed(Sayf("Nothing is staged."))
	}
}

func (d *Dialog) stop(turn *Turn) Handler {
	d.mouth.hush()
	if d.busy() {
		return d.cancel(turn, true)
	}
	if turn.Addressed && !turn.heard.OverPlayback {
		if names := d.options.Jobs.Cancel(); len(names) > 0 {
			return fixed(Reply{Outcome: Cancelled, Text: "Stopped the " + strings.Join(names, " and the ") + "."})
		}
	}
	switch {
	case turn.Source == Typed:
		return fixed(Sayf("Stopped."))
	case !turn.heard.OverPlayback && d.options.Jobs.Busy():
		return fixed(Sayf("Stopping a job needs the wake word."))
	default:
		return nil
	}
}

// repeat reads a waiting order back afresh, and never passes off an old read-back as one.
func (d *Dialog) repeat(turn *Turn) Handler {
	last := Reply{Text: d.lastSaid.Text, Speech: d.lastSaid.Speech, Data: d.lastSaid.Data}
	switch {
	case d.lastSaid.StagedID != "" && d.orderWaits():
		return d.restage(turn)
	case d.lastSaid.StagedID != "":
		return fixed(last.After(Sayf("This is no longer staged.")))
	case d.question.open():
		d.question.at = time.Now()
		return fixed(Reply{Outcome: Asked, Text: d.question.Question})
	case last.Text == "":
		return fixed(Sayf("I have not said anything yet."))
	default:
		return fixed(last)
	}
}

func (d *Dialog) takeSuggestion(turn *Turn) Handler {
	suggestion := d.suggestion
	if suggestion == nil || !within(d.suggestedAt, suggestionLife) {
		return fixed(Sayf("I have no order to suggest."))
	}
	turn.alwaysConfirm = true
	d.newOrder(turn)
	return fixed(Reply{Offer: suggestion})
}

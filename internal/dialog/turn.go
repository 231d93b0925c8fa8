package dialog

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"strings"
	"time"

	"outcry/internal/store"
	"outcry/internal/voice"
	"outcry/internal/voice/intent"
)

// MaxTurnBytes is far more than anyone says in one turn.
const MaxTurnBytes = 4000

// Source is how a turn arrived.
type Source string

// The two sources.
const (
	Spoken Source = "spoken"
	Typed  Source = "typed"
)

// Turn is one thing that the user said or typed.
type Turn struct {
	intent.Command
	// Trace ties the turn to the decision, orders and fills that follow from it.
	Trace  string
	Source Source
	// Addressed is by the wake word, the talk button or typing.
	Addressed bool
	// LastSymbol is the one that was last spoken of.
	LastSymbol string

	dialog *Dialog
	at     time.Time
	heard  voice.Transcript
	input  Input
	// answers is whether the turn replies to a question or amends a read-back.
	answers bool
	// alwaysConfirm is inherited from what the turn answers.
	alwaysConfirm bool
	unpinned      *intent.Slots
	// order is the one that this turn stages, if any.
	order *order
	// prepared is the same turn, answered from its early transcript.
	prepared *Turn
	begun    bool
	cancel   context.CancelFunc
	streamed []string
	reply    Reply
	replied  chan struct{}
	// jobResult is set when the turn started a job.
	jobResult chan Reply
}

func (d *Dialog) spokenTurn(heard voice.Transcript) *Turn {
	return d.newTurn(&Turn{Source: Spoken, heard: heard, at: heard.End}, heard.Text)
}

// newTurn routes the text and changes nothing.
func (d *Dialog) newTurn(turn *Turn, text string) *Turn {
	turn.dialog, turn.Trace, turn.LastSymbol, turn.replied = d, store.NewTrace(), d.lastSymbol, make(chan struct{})
	turn.Command, turn.answers = d.route(text, d.addressed(turn))
	turn.Command = turn.heard.Qualify(turn.Command, func(rival string) intent.Command {
		command, _ := d.route(rival, d.addressed(turn))
		return command
	})
	turn.Addressed = d.addressed(turn)
	turn.Intent = d.aboutStaged(turn.Command)
	switch {
	case turn.answers:
		turn.alwaysConfirm = d.question.alwaysConfirm
		turn.Guessed = turn.Guessed || d.question.Guessed
	case turn.amends() && d.order.amendable():
		d.order.amend(turn)
	}
	if turn.Intent == intent.Chain {
		turn.Symbol = cmp.Or(turn.Symbol, d.lastSymbol)
	}
	turn.Text = text
	return turn
}

// Route is what the text would mean if it were said now. It changes nothing.
func (d *Dialog) Route(text string) intent.Command {
	d.mu.Lock()
	defer d.mu.Unlock()
	command, _ := d.route(text, false)
	return command
}

func (d *Dialog) route(text string, addressed bool) (command intent.Command, answers bool) {
	now := d.options.Now()
	if addressed {
		command = d.options.Router.RouteAddressed(text, now)
	} else {
		command = d.options.Router.Route(text, now)
	}
	if !d.question.open() || command.Intent == intent.Cancel || d.handlers[command.Intent].kind == Protects {
		return command, false
	}
	if completed, isAnswer := d.options.Router.Answer(d.question.Command, text, now); isAnswer {
		return completed, true
	}
	return command, false
}

// amends is true too of an amendment that the ear heard in two ways.
func (t *Turn) amends() bool {
	return t.Intent == intent.Amend || t.Wanted == intent.Amend && t.Missing == intent.ChoiceSlot
}

func (t *Turn) sameAs(other *Turn) bool {
	return t.heard.ID == other.heard.ID && t.Addressed == other.Addressed && t.Intent == other.Intent &&
		t.Guessed == other.Guessed && reflect.DeepEqual(t.Slots, other.Slots) && reflect.DeepEqual(t.Readings, other.Readings)
}

func (t *Turn) open(parent context.Context) context.Context {
	ctx, cancel := context.WithCancel(parent)
	t.cancel = cancel
	return ctx
}

// abandon stops the turn's work and speech.
func (t *Turn) abandon() {
	if t.cancel != nil {
		t.cancel()
	}
	if t.prepared != nil {
		t.prepared.abandon()
	}
}

// Stream shows and speaks one sentence ahead of the reply. It is for the
// fallback and for handlers of the kind Acts.
func (t *Turn) Stream(ctx context.Context, sentence string) {
	d := t.dialog
	d.mu.Lock()
	defer d.mu.Unlock()
	if ctx.Err() == nil {
		t.streamed = append(t.streamed, sentence)
		d.show(Line{Trace: t.Trace, Command: t.Command, Reply: Reply{Text: sentence}})
		d.speak(ctx, voice.Speech{Text: sentence})
	}
}

// begin answers the turn on a goroutine of its own. The lock is held.
func (d *Dialog) begin(turn *Turn, answer Handler) {
	ctx := turn.open(d.ctx)
	turn.begun = true
	began := time.Now()
	if turn.Source != "" {
		d.show(Line{Trace: turn.Trace, Source: turn.Source, Command: turn.Command, Reply: Reply{Text: turn.Text}})
	}
	d.working.Go(func() {
		defer turn.abandon()
		reply, said := d.deliver(ctx, turn, d.safely(func() Reply { return answer(ctx, turn) }))
		if reply.Outcome == Staged {
			d.working.Go(func() { d.awaitReadBack(turn, said) })
		}
		d.measure("answer", time.Since(began))
		turn.reply = reply
		d.record(turn.at, turn.Trace, turn, reply)
		close(turn.replied)
		// Ending the turn's context sooner would cut off its speech.
		d.mu.Lock()
		last := cmp.Or(d.mouth.last, said)
		d.mu.Unlock()
		<-last.over
	})
}

// safely keeps a handler's bug from ending the process, which holds the stops.
func (d *Dialog) safely(answer func() Reply) (reply Reply) {
	defer func() {
		if fault := recover(); fault != nil {
			d.options.Log.Error().Interface("panic", fault).Msg("a handler failed")
			reply = Fail(fmt.Errorf("a fault in Outcry stopped that: %v", fault))
		}
	}()
	return answer()
}

// deliver stages what the reply offers, then shows and speaks it.
func (d *Dialog) deliver(ctx context.Context, turn *Turn, reply Reply) (Reply, *utterance) {
	if reply.Offer != nil {
		reply = d.stage(ctx, turn, reply)
	}
	if reply.Outcome == Staged && d.goesAtOnce(turn) {
		reply = d.send(turn.order, true).After(Reply{Text: reply.Text})
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if turn.order.is(preparing) {
		turn.order.enter(refused)
	}
	if d.thinking == turn {
		d.thinking = nil
	}
	if ctx.Err() != nil && reply.Outcome != Sent {
		return Reply{Outcome: Cancelled, Text: "That was dropped."}, d.speak(ctx, voice.Speech{})
	}
	reply.Outcome = cmp.Or(reply.Outcome, Answered)
	if reply.Outcome == Staged && d.options.Desk.Autopilot() && !d.forAutopilot(turn) {
		held := reply
		held.Text, held.Speech = heldText, ""
		reply = held.After(reply)
	}
	if reply.Text != "" {
		d.show(Line{Trace: turn.Trace, Command: turn.Command, Reply: reply})
	}
	said := d.speak(ctx, voice.Speech{Text: reply.spoken(), ReadBack: turn.order != nil})
	reply = reply.After(Reply{Text: strings.Join(turn.streamed, " ")})
	d.remember(turn, reply)
	return reply, said
}

func (d *Dialog) remember(turn *Turn, reply Reply) {
	if reply.Text != "" {
		d.lastSaid = reply
	}
	d.lastSymbol = cmp.Or(turn.Symbol, d.lastSymbol)
	if reply.Suggestion != nil {
		d.suggestion, d.suggestedAt = reply.Suggestion, time.Now()
	}
	if reply.Question != nil {
		d.question = &question{Command: *reply.Question, at: time.Now(), alwaysConfirm: turn.alwaysConfirm || !turn.Addressed}
	}
}

// record writes to the trail after the turn has been answered, so that a
// journal that is full or locked delays and refuses nothing.
func (d *Dialog) record(at time.Time, trace string, turn *Turn, reply Reply) {
	if d.options.Journal == nil {
		return
	}
	reply.Data = nil
	entry := store.Entry{At: at, Trace: trace, Kind: "reply", Summary: reply.spoken(), Detail: map[string]any{"reply": reply}}
	if turn.Source != "" {
		entry.Kind, entry.Summary = "turn", fmt.Sprintf("%q %s", turn.Text, reply.spoken())
		entry.Detail = map[string]any{"source": turn.Source, "command": turn.Command, "reply": reply}
	}
	if err := store.Append(context.WithoutCancel(d.ctx), d.options.Journal, entry); err != nil {
		d.options.Log.Error().Err(err).Str("trace", trace).Msg("a turn was not journalled")
	}
}

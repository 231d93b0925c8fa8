package dialog

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"outcry/internal/voice/intent"
)

// recentWindow is how long an order stays what "it" means, after the last thing that happened to it.
const recentWindow = 90 * time.Second

const cutOff = "The read-back had not finished"

type stage int

const (
	preparing stage = iota
	reading
	waiting
	sent
	refused
	dropped
)

// order is the one under discussion. It may also be a change of mode or of a stop.
type order struct {
	turn    *Turn
	command intent.Command
	// terms is the order as it was read back. unpinned is what the user has said
	// of it over several turns, without what the strategy rules filled in.
	terms    *intent.Command
	unpinned *intent.Slots
	// offer is nil until the handler has answered.
	offer         *Offer
	alwaysConfirm bool
	id            string
	stage         stage
	// at is when the order entered its stage.
	at time.Time
	// heardAt is when the read-back finished playing, and zero if it never did.
	heardAt time.Time
	// fate says why it was dropped.
	fate string
}

func (o *order) is(stages ...stage) bool { return o != nil && slices.Contains(stages, o.stage) }

func (o *order) enter(next stage) { o.stage, o.at = next, time.Now() }

func (o *order) recent() bool { return o != nil && within(o.at, recentWindow) }

func (o *order) amendable() bool {
	amendable := []intent.Intent{intent.Order, intent.Close, intent.Roll, intent.Reprice, intent.MoveStop, intent.MoveTarget}
	return o.recent() && !o.is(sent) && (o.terms != nil || slices.Contains(amendable, o.command.Intent))
}

// aboutStaged takes "cancel my order" or "put the stop at 120" to mean the
// staged order while there is one, and not one at the broker.
func (d *Dialog) aboutStaged(command intent.Command) intent.Intent {
	if !d.orderWaits() || command.All || command.Symbol != "" && command.Symbol != d.order.command.Symbol {
		return command.Intent
	}
	switch staged := d.order.command.Intent; command.Intent {
	case intent.CancelOrder:
		// A staged reprice is of an order at the broker, and that one is meant.
		if staged != intent.Reprice {
			return intent.Cancel
		}
	case intent.Reprice:
		if staged == intent.Order || staged == intent.Close || staged == intent.Roll || staged == intent.Reprice && command.Step != 0 {
			return intent.Amend
		}
	case intent.MoveStop, intent.MoveTarget:
		if staged == intent.Order && command.Symbol == "" {
			return intent.Amend
		}
	}
	return command.Intent
}

// amend turns an amendment into the whole order. It keeps the contract that
// was read back, unless the change asks for another kind of thing.
func (o *order) amend(turn *Turn) {
	change, base := turn.Command, o.command
	var known bool
	if change.Slots, known = change.Absolute(*cmp.Or(o.terms, &o.command)); !known {
		return
	}
	if o.unpinned != nil {
		base.Slots = *o.unpinned
	}
	sameKind := change.Symbol == "" && change.Side == "" && change.Right == "" && change.Structure == "" && change.Width == 0 && !change.Shares
	if len(change.Readings) == 0 && base.Intent != "" {
		turn.unpinned = new(base.Amend(change.Slots))
	}
	if o.terms != nil && (sameKind || base.Intent == "") {
		base = *o.terms
	} else if sameKind {
		base = o.command
	}
	turn.Command = intent.Command{Intent: base.Intent, Slots: base.Amend(change.Slots), Guessed: o.command.Guessed || change.Guessed}
	for _, reading := range change.Readings {
		turn.Readings = append(turn.Readings, base.Amend(reading))
	}
	turn.answers, turn.alwaysConfirm = true, o.alwaysConfirm
}

func (d *Dialog) cannotAmend() Reply {
	switch {
	case d.order.is(sent) && d.order.recent():
		return Reply{Outcome: Refused, Text: "That has already gone. A working order can be repriced or cancelled."}
	case d.orderWaits():
		// The user wants something else, so this must not stay one word from being sent.
		d.drop("It could not be changed")
		return Reply{Outcome: Cancelled, Text: "That cannot be changed, so it is cancelled. Say the whole order."}
	default:
		return Reply{Outcome: Refused, Text: "Nothing is staged to change."}
	}
}

// orderWaits is whether an order is staged, or on its way there.
func (d *Dialog) orderWaits() bool {
	return d.order.is(preparing) || d.order.is(reading, waiting) && d.options.Desk.StagedID() == d.order.id
}

// newOrder makes the turn's order the one under discussion. The one before is
// dropped now, so that it cannot be confirmed even if this one is refused.
func (d *Dialog) newOrder(turn *Turn) {
	d.drop("It was replaced")
	turn.order = &order{turn: turn, command: turn.Command, unpinned: turn.unpinned, alwaysConfirm: turn.alwaysConfirm, at: time.Now()}
	d.order, d.question, d.suggestion = turn.order, nil, nil
	if turn.Source == Typed {
		d.typed = turn.order
	}
}

// drop takes the order off the desk, and reports whether it was waiting.
func (d *Dialog) drop(fate string) bool {
	if !d.orderWaits() {
		return false
	}
	if d.order.id != "" {
		d.options.Desk.Discard(d.order.id, strings.ToLower(fate))
	}
	d.order.turn.abandon()
	d.order.enter(dropped)
	d.order.fate = fate
	return true
}

// stage puts the reply's offer on the desk, and returns the read-back.
func (d *Dialog) stage(ctx context.Context, turn *Turn, reply Reply) Reply {
	d.deskQueue.Lock()
	defer d.deskQueue.Unlock()
	if claimed, obstacle := d.claim(ctx, turn, reply.Offer); !claimed {
		return obstacle.After(reply)
	}
	readBack := d.safely(func() Reply { return reply.Offer.Stage(ctx, turn.Trace) }).After(reply)
	d.mu.Lock()
	defer d.mu.Unlock()
	switch {
	case readBack.StagedID == "":
	case !turn.order.is(preparing):
		d.options.Desk.Discard(readBack.StagedID, strings.ToLower(turn.order.fate))
	default:
		turn.order.id, readBack.Outcome = readBack.StagedID, Staged
		turn.order.terms = readBack.Terms
		turn.order.enter(reading)
	}
	return readBack
}

func (d *Dialog) claim(ctx context.Context, turn *Turn, offer *Offer) (claimed bool, obstacle Reply) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if ctx.Err() != nil {
		return false, Reply{}
	}
	if turn.order == nil {
		// The fallback, or a handler that acts, came up with this by itself.
		if d.order.is(preparing, reading) || d.orderWaits() && d.order.turn.at.After(turn.at) {
			return false, Reply{Outcome: Refused, Text: "It is not staged, since another order is waiting."}
		}
		turn.alwaysConfirm = true
		d.newOrder(turn)
	}
	turn.order.offer, turn.order.command = offer, offer.Command
	turn.order.command.Guessed = offer.Command.Guessed || turn.Guessed
	turn.order.alwaysConfirm = turn.order.alwaysConfirm || offer.AlwaysConfirm
	return true, Reply{}
}

func (d *Dialog) mayRestage() bool { return within(d.notSentAt, answerWindow) }

// restage prices and reads back the last order once more. It then always waits to be confirmed.
func (d *Dialog) restage(turn *Turn) Handler {
	last := d.order
	turn.alwaysConfirm, turn.unpinned = true, last.unpinned
	d.newOrder(turn)
	turn.order.command = last.command
	if last.offer != nil {
		return fixed(Reply{Offer: last.offer})
	}
	handler := d.handlers[last.command.Intent].answer
	if handler == nil {
		return fixed(Sayf("Say the whole order, please."))
	}
	text := turn.Text
	turn.Command = last.command
	turn.Text = text
	return handler
}

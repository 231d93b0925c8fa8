package dialog

import (
	"context"
	"time"

	"outcry/internal/sleep"
)

const (
	// autopilotSilence is how long the user has to object after a read-back.
	autopilotSilence = 2 * time.Second
	// onsetDelay covers the time that the ear takes to report the start of speech.
	onsetDelay = 200 * time.Millisecond
)

// confirm holds the rules of "send it". The lock is held, and the order
// leaves the conversation before it is released, so it is approved only once.
func (d *Dialog) confirm(turn *Turn) Handler {
	current, typed := d.order, d.typed
	d.typed = nil
	if named := turn.input.Approves; named != "" && (current == nil || current.id != named) {
		return notSent("That order is no longer the one staged.")
	}
	if current == nil || current.is(refused) {
		return notSent("Nothing is staged.")
	}
	turn.Trace = current.turn.Trace
	switch {
	case current.is(sent):
		return notSent("That has already gone.")
	case current.is(dropped):
		return d.offerAgain(current.fate)
	case !d.orderWaits() && within(current.at, answerWindow):
		return d.offerAgain("It is no longer staged")
	case !d.orderWaits():
		return d.offerAgain("It had waited too long")
	case turn.Guessed:
		return d.offerAgain("I was not sure of the words")
	case current.is(preparing), turn.Source == Spoken && !turn.follows(current):
		return d.offerAgain(cutOff)
	case turn.Source == Typed && turn.input.Approves == "" && typed != nil && typed != current && !current.turn.Addressed:
		// Someone who types to `outcry say` has not seen what took their order's place.
		return d.offerAgain("Your order is gone, and another had been staged")
	}
	d.release(current)
	return func(context.Context, *Turn) Reply { return d.send(current, false) }
}

// follows is whether the speech began after the whole read-back had played.
func (t *Turn) follows(readBack *order) bool {
	return !t.heard.OverPlayback && !readBack.heardAt.IsZero() && t.heard.Start.After(readBack.heardAt)
}

func notSent(why string) Handler { return fixed(Reply{Outcome: NotSent, Text: "Not sent. " + why}) }

func (d *Dialog) offerAgain(why string) Handler {
	d.drop(why)
	d.notSentAt = time.Now()
	return notSent(why + ". Say again to hear it afresh.")
}

// release marks the order as sent. What was typed or shown needs no more reading.
func (d *Dialog) release(approved *order) {
	if approved.is(reading) {
		d.mouth.hush()
		d.options.Desk.ReadBackDone(approved.id)
	}
	approved.enter(sent)
	if d.typed == approved {
		d.typed = nil
	}
}

func (d *Dialog) send(approved *order, byAutopilot bool) Reply {
	reply := d.options.Desk.Confirm(d.ctx, approved.id, byAutopilot)
	d.mu.Lock()
	defer d.mu.Unlock()
	if reply.Outcome == NotSent || reply.Outcome == Refused {
		approved.enter(dropped)
		approved.fate = "The desk had turned it down"
		if d.order == approved {
			d.notSentAt = time.Now()
		}
	}
	return reply
}

// forAutopilot is whether the turn's order may go without "send it".
func (d *Dialog) forAutopilot(turn *Turn) bool {
	return turn.Addressed && !turn.Guessed && !turn.order.alwaysConfirm && d.options.Desk.Autopilot()
}

// goesAtOnce releases an order that was typed in autopilot.
func (d *Dialog) goesAtOnce(turn *Turn) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	goes := turn.Source == Typed && turn.order.is(reading) && d.forAutopilot(turn)
	if goes {
		d.release(turn.order)
	}
	return goes
}

// awaitReadBack opens the time for an answer once the read-back is over.
func (d *Dialog) awaitReadBack(turn *Turn, readBack *utterance) {
	<-readBack.over
	d.mu.Lock()
	staged := turn.order
	if !staged.is(reading) {
		d.mu.Unlock()
		return
	}
	staged.enter(waiting)
	staged.heardAt = readBack.finished
	d.options.Desk.ReadBackDone(staged.id)
	automatic := turn.Source == Spoken && d.forAutopilot(turn)
	d.mu.Unlock()
	if automatic {
		d.sendAfterSilence(turn)
	}
}

// sendAfterSilence sends only on silence that was really heard.
func (d *Dialog) sendAfterSilence(turn *Turn) {
	staged := turn.order
	sleep.For(d.ctx, autopilotSilence+onsetDelay)
	// Sound during the read-back is Outcry's echo or an objection, and its transcript says which.
	if !d.lockWhen(d.ctx, func() bool { return len(d.ear.open) == 0 || d.order != staged || !d.orderWaits() }) {
		return
	}
	stillWaits := d.order == staged && d.orderWaits()
	silent := !staged.heardAt.IsZero() && d.state.Hearing && !d.state.Muted && !d.ear.stirredAt.After(turn.heard.End)
	goes := stillWaits && silent && d.forAutopilot(turn)
	if goes {
		d.release(staged)
	}
	d.mu.Unlock()
	switch {
	case goes:
		d.interject(turn, d.send(staged, true))
	case stillWaits:
		d.interject(turn, Reply{Text: heldText})
	}
}

const heldText = "It waits for your confirmation."

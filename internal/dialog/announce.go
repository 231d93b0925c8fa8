package dialog

import (
	"context"
	"fmt"
	"time"

	"outcry/internal/events"
	"outcry/internal/jobs"
	"outcry/internal/store"
	"outcry/internal/voice"
)

const (
	maxWaitingNotices = 20
	// staleAfter is when a notice is no longer worth speaking. It stays on the screen.
	staleAfter = 2 * time.Minute
	// talkPatience bounds the wait for a room that never falls silent.
	talkPatience = 45 * time.Second
	// breathingSpace keeps an unasked order away from a "send it" meant for the one before.
	breathingSpace = 3 * time.Second
)

// announcement is speech that waits for a gap in the conversation.
type announcement struct {
	reply  Reply
	at     time.Time
	urgent bool
}

func (d *Dialog) notify(notice events.Notice) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if notice.Kind == events.KindHalt && notice.Urgent && within(d.haltedAt, time.Second) {
		return // The reply to the user's own "halt trading" says it.
	}
	reply := Reply{Text: notice.Text, Data: notice}
	d.show(Line{Trace: notice.Trace, Urgent: notice.Urgent, Reply: reply})
	awaited := d.order.is(sent) && d.order.recent() && notice.Trace == d.order.turn.Trace
	if !d.state.Quiet || notice.Urgent || awaited {
		d.queue(announcement{reply, time.Now(), notice.Urgent})
	}
}

func (d *Dialog) queue(next announcement) {
	if !d.state.Hearing {
		d.lastSaid = next.reply
		return
	}
	if next.urgent {
		// It must not wait behind notices that themselves wait for an answer.
		d.working.Go(func() { d.speakInGap(next) })
		return
	}
	select {
	case d.toSpeak <- next:
	default:
	}
}

func (d *Dialog) speakInGap(next announcement) {
	if !d.lockWhen(d.ctx, func() bool { return d.gap(next.at) && (next.urgent || !d.busy()) }) {
		return
	}
	defer d.mu.Unlock()
	if within(next.at, staleAfter) {
		d.lastSaid = next.reply
		d.speak(d.ctx, voice.Speech{Text: next.reply.spoken()})
	}
}

// gap is whether nobody is talking, or about to.
func (d *Dialog) gap(waitingSince time.Time) bool {
	userTalks := len(d.ear.open) > 0 && within(waitingSince, talkPatience)
	return !userTalks && !d.mouth.speaking() && !d.order.is(preparing, reading)
}

// interject adds to a turn that has already been answered.
func (d *Dialog) interject(turn *Turn, reply Reply) {
	d.mu.Lock()
	d.show(Line{Trace: turn.Trace, Command: turn.Command, Reply: reply})
	d.speak(d.ctx, voice.Speech{Text: reply.spoken()})
	if reply.Outcome != "" {
		d.lastSaid = reply
	}
	d.mu.Unlock()
	d.record(time.Now(), turn.Trace, &Turn{}, reply)
}

// Announce gives a reply that no turn is waiting for. One with an Offer waits
// until nothing is staged or asked, is then read back, and always needs "send
// it"; the result is the read-back, or why there is none. The trace may be empty.
func (d *Dialog) Announce(ctx context.Context, trace string, reply Reply) Reply {
	if trace == "" {
		trace = store.NewTrace()
	}
	since := time.Now()
	turn := &Turn{Trace: trace, dialog: d, alwaysConfirm: true, replied: make(chan struct{})}
	if reply.Offer == nil {
		d.mu.Lock()
		d.show(Line{Trace: trace, Reply: reply})
		d.remember(turn, Reply{Suggestion: reply.Suggestion})
		d.queue(announcement{reply: reply, at: since})
		d.mu.Unlock()
		d.record(since, trace, turn, reply)
		return reply
	}
	free := func() bool {
		return d.gap(since) && !d.busy() && !d.mayRestage() && (d.order == nil || !within(d.order.at, breathingSpace))
	}
	if !d.lockWhen(ctx, free) {
		return Reply{Outcome: Cancelled, Text: "That was dropped."}
	}
	turn.at = time.Now()
	d.newOrder(turn)
	d.begin(turn, fixed(reply))
	d.mu.Unlock()
	<-turn.replied
	return turn.reply
}

// Background runs work as a job, named to follow "the", and announces its
// reply when it ends. Return its result from a handler of the kind Acts.
func (t *Turn) Background(name string, work func(ctx context.Context, progress func(step string)) (Reply, error)) Reply {
	d := t.dialog
	var reply Reply
	finished, err := d.options.Jobs.Start(d.ctx, name, func(ctx context.Context, progress func(string)) (_ string, err error) {
		reply, err = work(ctx, func(step string) {
			progress(step)
			if t.input.Progress != nil {
				t.input.Progress(step)
			}
		})
		return reply.spoken(), err
	})
	if err != nil {
		return Fail(err)
	}
	t.jobResult = make(chan Reply, 1)
	d.working.Go(func() {
		switch job := <-finished; job.State {
		case jobs.Cancelled:
			t.jobResult <- Reply{Outcome: Cancelled, Text: "The " + name + " was stopped."}
		case jobs.Failed:
			t.jobResult <- d.Announce(d.ctx, t.Trace, Fail(fmt.Errorf("the %s failed: %s", name, job.Result)))
		default:
			t.jobResult <- d.Announce(d.ctx, t.Trace, reply)
		}
	})
	return Reply{Outcome: Started, Text: "Starting the " + name + "."}
}

// Package desk is the one door to the broker. It stages, confirms and sends
// orders, reconciles with the broker, and manages every exit.
//
// The machine is a state machine, Step(now, event) []effect, owned by one
// goroutine. Effects do the I/O, each in a goroutine of its own, so that no exit
// queues behind an entry or the journal; their results come back as events.
// Readers get frozen copies.
package desk

import (
	"context"
	"crypto/rand"
	"fmt"
	"runtime/debug"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

const (
	tickEvery = 200 * time.Millisecond
	// windDown is how long a shutdown waits for walked entries to be cancelled and the journal written.
	windDown = 4 * time.Second
)

// Changed is published on the bus when a new snapshot may differ from the last.
type Changed struct{}

// Desk runs the machine. Its methods are safe for concurrent use.
type Desk struct {
	machine *machine
	world   *world
	note    string
	inbox   chan envelope
	stopped chan struct{}
	latest  atomic.Pointer[published]
}

type envelope struct {
	event event
	// done, if set, is closed once the step's result can be seen.
	done chan struct{}
}

type published struct {
	state    *state
	snapshot func() *Snapshot
	// outdated is closed when there is a newer one.
	outdated chan struct{}
}

// Open restores the desk. Nothing reaches the broker until Run.
func Open(ctx context.Context, options Options) (*Desk, error) {
	// Elapsed time starts well above zero, which the machine reads as never.
	began := time.Now().Add(-time.Hour)
	elapsed := func() time.Duration { return time.Since(began) }
	m, w, err := assemble(ctx, options, instant{time.Now().Round(0), elapsed()}, strings.ToLower(rand.Text()[:8]))
	if err != nil {
		return nil, err
	}
	w.elapsed = elapsed
	d := &Desk{machine: m, world: w, note: options.Note, inbox: make(chan envelope, 256), stopped: make(chan struct{})}
	d.inbox <- envelope{event: d.readRules()}
	d.publish()
	return d, nil
}

// Run works until ctx ends, then winds down.
func (d *Desk) Run(ctx context.Context) error {
	defer close(d.stopped)
	var stream sync.WaitGroup
	defer stream.Wait()
	stream.Go(func() {
		d.world.broker.StreamTrades(ctx, func() {
			select {
			case d.inbox <- envelope{event: streamHint{}}:
			default:
			}
		})
	})
	d.loop(ctx.Done(), func() bool { return false })

	patience, cancel := context.WithTimeout(context.WithoutCancel(ctx), windDown)
	defer cancel()
	d.step(envelope{event: command((*machine).beginShutdown)})
	d.loop(patience.Done(), d.machine.atRest)
	return nil
}

func (d *Desk) loop(end <-chan struct{}, finished func() bool) {
	ticker := time.NewTicker(tickEvery)
	defer ticker.Stop()
	for !finished() {
		select {
		case <-end:
			return
		case next := <-d.inbox:
			d.step(next)
		case <-ticker.C:
			d.step(envelope{event: tick{}})
		}
	}
}

func (d *Desk) step(next envelope) {
	effects := d.guardedStep(next.event)
	var announcements []effect
	for _, e := range effects {
		if _, isAnnouncement := e.(publish); isAnnouncement {
			announcements = append(announcements, e)
			continue
		}
		go func() {
			select {
			case d.inbox <- envelope{event: e.perform(d.world)}:
			case <-d.stopped:
			}
		}()
	}
	// Whoever hears an announcement must find its cause in the snapshot.
	d.publish()
	for _, e := range announcements {
		e.perform(d.world)
	}
	if _, idle := next.event.(tick); !idle || len(effects) > 0 {
		d.world.bus.Publish(Changed{})
	}
	if next.done != nil {
		close(next.done)
	}
}

// guardedStep turns a bug into a halt, because a crash would take the stops down with it.
func (d *Desk) guardedStep(happened event) (effects []effect) {
	defer func() {
		if bug := recover(); bug != nil {
			d.world.log.Error().Bytes("stack", debug.Stack()).Msgf("the desk broke: %v", bug)
			d.machine.trip(fmt.Sprintf("the desk hit a bug (%v)", bug))
			d.machine.scheduleLatch()
			effects = d.machine.effects
		}
	}()
	return d.machine.Step(instant{time.Now().Round(0), d.world.elapsed()}, happened)
}

func (d *Desk) publish() {
	frozen := d.machine.frozen()
	if last := d.latest.Swap(&published{frozen, sync.OnceValue(frozen.snapshot), make(chan struct{})}); last != nil {
		close(last.outdated)
	}
}

// ask runs one command on the desk's goroutine.
func ask[T any](ctx context.Context, d *Desk, do func(*machine) (T, error)) (result T, err error) {
	done := make(chan struct{})
	var value T
	var failure error = ErrStopped
	select {
	case d.inbox <- envelope{command(func(m *machine) { value, failure = do(m) }), done}:
	case <-ctx.Done():
		return result, ctx.Err()
	case <-d.stopped:
		return result, ErrStopped
	}
	// From here the command will run, so its caller hears the truth even if ctx ends.
	select {
	case <-done:
		return value, failure
	case <-d.stopped:
		return result, ErrStopped
	}
}

func (d *Desk) tell(ctx context.Context, do func(*machine) error) error {
	_, err := ask(ctx, d, func(m *machine) (struct{}, error) { return struct{}{}, do(m) })
	return err
}

// await returns the first state that satisfies the condition.
func (d *Desk) await(ctx context.Context, satisfied func(*state) bool) (*state, error) {
	for {
		latest := d.latest.Load()
		if satisfied(latest.state) {
			return latest.state, nil
		}
		select {
		case <-latest.outdated:
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-d.stopped:
			return nil, ErrStopped
		}
	}
}

// beginShutdown cancels the entries that would fill with nobody watching. One at the user's own limit stays.
func (m *machine) beginShutdown() {
	m.autopilotOff()
	m.drop("Outcry is stopping")
	for _, i := range m.Intents {
		if i.then = nil; !i.Closes && !i.Fixed {
			m.end(i, "Outcry is stopping")
		}
	}
	m.journal.dirty = m.journal.dirty || m.journal.drifted
}

func (m *machine) atRest() bool {
	writing := m.journal.saving || m.journal.dirty && m.journalFault == "" || m.latch.writing
	return !writing && !m.closing() && find(m.Orders, func(o *order) bool { return o.busy && o.State == sending }) == nil
}

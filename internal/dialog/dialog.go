// Package dialog keeps the state of the conversation and hands each turn to
// its handler. It decides who is being spoken to, and whether "send it" counts.
// What a command does is the handler's business, and what an order may be is the desk's.
//
// Each turn is judged under one lock, in the order of arrival, and then
// answered on a goroutine of its own, so that a slow answer never keeps
// "halt trading" waiting.
package dialog

import (
	"context"
	"database/sql"
	"sync"
	"time"

	"github.com/rs/zerolog"

	"outcry/internal/events"
	"outcry/internal/jobs"
	"outcry/internal/sleep"
	"outcry/internal/voice"
	"outcry/internal/voice/intent"
)

// Desk is what the conversation needs of the desk. Only Confirm may take long.
type Desk interface {
	// StagedID is empty when nothing is staged, or its time has run out.
	StagedID() string
	Autopilot() bool
	// ReadBackDone starts the time in which the order may be confirmed.
	ReadBackDone(id string)
	// Confirm replies with the outcome Sent if the order went.
	Confirm(ctx context.Context, id string, byAutopilot bool) Reply
	Discard(id, why string)
}

// Voice is the ear and the mouth, as package voice gives them.
type Voice interface {
	Events() <-chan voice.Event
	Speak(ctx context.Context, speech voice.Speech) (voice.Spoken, error)
	Prepare(speech voice.Speech)
	SetMuted(muted bool)
	PushToTalk(down bool)
}

// Options is what a dialog is made from.
type Options struct {
	Router    *intent.Router
	Desk      Desk
	Jobs      *jobs.Runner
	Bus       *events.Bus
	Journal   *sql.DB // nil if it could not be opened
	Log       zerolog.Logger
	Listening Listening
	// Now is the market's time, which spoken dates count from.
	Now func() time.Time
}

// Handler answers one turn. Its context ends when the answer is no longer wanted.
type Handler func(ctx context.Context, turn *Turn) Reply

// Kind says what a handler may do, and so who may invoke it.
type Kind int

// The kinds of handler.
const (
	// Acts changes something or uses a model, so the turn must be addressed.
	Acts Kind = iota
	// Asks changes nothing. It may run on an early transcript and be thrown away.
	Asks
	// Stages changes nothing itself and replies with an Offer, which takes the
	// place of whatever was staged. It too may run early.
	Stages
	// Protects only lowers risk, and is heard from anyone at any time.
	Protects
)

type handling struct {
	kind   Kind
	answer Handler
}

// Dialog is safe for use by many goroutines.
type Dialog struct {
	options  Options
	ctx      context.Context
	handlers map[intent.Intent]handling
	fallback Handler
	working  sync.WaitGroup
	// deskQueue keeps calls to Stage in the order of the turns that asked for them.
	deskQueue sync.Mutex
	toSpeak   chan announcement

	mu    sync.Mutex
	voice Voice
	state State
	lines []Line
	mouth mouth
	ear   ear
	memory
}

// memory is what a later turn can refer to.
type memory struct {
	order *order
	// typed is the order last staged by typing, until the typist has been told its fate.
	typed       *order
	question    *question
	suggestion  *Offer
	suggestedAt time.Time
	notSentAt   time.Time
	haltedAt    time.Time
	lastSaid    Reply
	lastSymbol  string
	// thinking is the turn that the fallback is answering.
	thinking *Turn
}

// New makes a dialog that works until ctx ends. Add the handlers, then call Start.
func New(ctx context.Context, options Options) *Dialog {
	return &Dialog{
		options: options, ctx: ctx, handlers: map[intent.Intent]handling{},
		toSpeak: make(chan announcement, maxWaitingNotices),
		state:   State{Listening: options.Listening},
		mouth:   mouth{queued: map[*context.CancelFunc]bool{}},
		ear:     ear{open: map[int]bool{}},
	}
}

// Handle gives intents their handler, in place of any before it.
func (d *Dialog) Handle(kind Kind, answer Handler, intents ...intent.Intent) {
	for _, each := range intents {
		d.handlers[each] = handling{kind, answer}
	}
}

// Fallback answers addressed turns that match no command. The user's next turn cancels it.
func (d *Dialog) Fallback(answer Handler) { d.fallback = answer }

// Start begins to listen to the voice, if there is one, and to pass on notices.
func (d *Dialog) Start(heard Voice, notices <-chan events.Notice) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.voice = heard; heard != nil {
		d.working.Go(func() { each(d.ctx, heard.Events(), d.hear) })
	}
	d.working.Go(func() { each(d.ctx, notices, d.notify) })
	d.working.Go(func() { each(d.ctx, d.toSpeak, d.speakInGap) })
}

// Wait returns once the context has ended and every turn is over.
func (d *Dialog) Wait() {
	// A turn that was being accepted as the context ended has begun once the lock is free.
	d.mu.Lock()
	d.mouth.hush()
	d.mu.Unlock()
	d.working.Wait()
}

func each[T any](ctx context.Context, source <-chan T, take func(T)) {
	for {
		select {
		case <-ctx.Done():
			return
		case next := <-source:
			take(next)
		}
	}
}

// lockWhen returns true, with the lock held, once the condition holds under it.
func (d *Dialog) lockWhen(ctx context.Context, holds func() bool) bool {
	for ctx.Err() == nil {
		d.mu.Lock()
		if holds() {
			return true
		}
		d.mu.Unlock()
		sleep.For(ctx, 25*time.Millisecond)
	}
	return false
}

func within(moment time.Time, length time.Duration) bool { return time.Since(moment) < length }

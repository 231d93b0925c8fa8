package llm

import (
	"context"
	"errors"
	"sync"
)

// Urgency decides whose calls go first.
type Urgency int

// The urgencies. A call is background work unless its context says otherwise.
const (
	// Requested is long work that the user waits for, such as a dive.
	Requested Urgency = iota + 1
	// Spoken is the answer to a turn.
	Spoken
)

type urgencyKey struct{}

var errOvertaken = errors.New("overtaken by more urgent work")

// queue holds work back while anything more urgent is under way. Ollama serves
// in order of arrival, so a call in flight is cancelled and later made again.
type queue struct {
	mu      sync.Mutex
	claims  [Spoken + 1]int
	running map[*context.CancelCauseFunc]Urgency
	// released is closed when a claim ends.
	released chan struct{}
}

// Ahead puts the calls made under the returned context before all less urgent ones, until done is called.
func (c *Client) Ahead(ctx context.Context, urgency Urgency) (_ context.Context, done func()) {
	q := &c.queue
	q.mu.Lock()
	defer q.mu.Unlock()
	q.claims[urgency]++
	for cancel, other := range q.running {
		if other < urgency {
			(*cancel)(errOvertaken)
		}
	}
	return context.WithValue(ctx, urgencyKey{}, urgency), sync.OnceFunc(func() {
		q.mu.Lock()
		defer q.mu.Unlock()
		q.claims[urgency]--
		if q.released != nil {
			close(q.released)
			q.released = nil
		}
	})
}

func (q *queue) run(ctx context.Context, work func(context.Context) error) error {
	urgency, _ := ctx.Value(urgencyKey{}).(Urgency)
	for {
		attempt, cancel := context.WithCancelCause(ctx)
		if wait := q.enter(urgency, &cancel); wait != nil {
			cancel(nil)
			select {
			case <-wait:
				continue
			case <-ctx.Done():
				return context.Cause(ctx)
			}
		}
		err := work(attempt)
		q.leave(&cancel)
		cancel(nil)
		if err == nil || !errors.Is(context.Cause(attempt), errOvertaken) {
			return err
		}
	}
}

// enter admits the work, or returns what to wait on before trying again.
func (q *queue) enter(urgency Urgency, cancel *context.CancelCauseFunc) <-chan struct{} {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, claims := range q.claims[urgency+1:] {
		if claims > 0 {
			if q.released == nil {
				q.released = make(chan struct{})
			}
			return q.released
		}
	}
	if q.running == nil {
		q.running = map[*context.CancelCauseFunc]Urgency{}
	}
	q.running[cancel] = urgency
	return nil
}

func (q *queue) leave(cancel *context.CancelCauseFunc) {
	q.mu.Lock()
	defer q.mu.Unlock()
	delete(q.running, cancel)
}

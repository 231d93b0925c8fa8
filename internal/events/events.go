// Package events lets lower layers announce things to upper ones.
package events

import (
	"sync"
	"time"
)

// Notice is something that the user should be told without having asked.
type Notice struct {
	At   time.Time `json:"at"`
	Kind string    `json:"kind"`
	// Text is one or two plain sentences, fit to show and to speak.
	Text   string `json:"text"`
	Symbol string `json:"symbol,omitempty"`
	Trace  string `json:"trace,omitempty"`
	// Urgent marks what cannot wait for the user's return, such as a stuck exit.
	Urgent bool `json:"urgent,omitempty"`
}

// The kinds of notice that more than one package tells apart.
const (
	KindFill       = "fill"
	KindOrder      = "order"
	KindStuckExit  = "stuck_exit"
	KindHalt       = "halt"
	KindAssignment = "assignment"
	KindPosition   = "position"
	KindAlarm      = "alarm"
	KindRestart    = "restart"
	KindHealth     = "health"
	KindAlert      = "alert"
	KindJob        = "job"
)

// Bus carries values of any type from publishers to the subscribers of that
// type. The zero value is ready to use.
type Bus struct {
	mu          sync.RWMutex
	subscribers map[*func(any)]struct{}
}

// Publish never waits: a subscriber whose buffer is full misses the event.
func (b *Bus) Publish(event any) {
	b.mu.RLock()
	defer b.mu.RUnlock()
	for deliver := range b.subscribers {
		(*deliver)(event)
	}
}

// Subscribe delivers every event of type T (any, for all of them) until stop is called.
func Subscribe[T any](b *Bus, buffer int) (received <-chan T, stop func()) {
	channel := make(chan T, buffer)
	deliver := func(event any) {
		if wanted, ok := event.(T); ok {
			select {
			case channel <- wanted:
			default:
			}
		}
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.subscribers == nil {
		b.subscribers = map[*func(any)]struct{}{}
	}
	b.subscribers[&deliver] = struct{}{}
	return channel, func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		delete(b.subscribers, &deliver)
	}
}

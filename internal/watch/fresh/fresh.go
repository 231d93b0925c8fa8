// Package fresh keeps the latest answers of a slow source, so that a screen can
// be drawn at once, and so that many screens cost no more calls than one.
package fresh

import (
	"fmt"
	"maps"
	"sync"
	"time"
)

const (
	// retryAfter bounds how long a failure is remembered.
	retryAfter = 10 * time.Second
	// capacity is the number of keys above which those not asked for lately are forgotten.
	capacity = 128
)

// Answer is what is known of one key.
type Answer[V any] struct {
	// Value is the last good one, and stays when a later load fails.
	Value V
	// Known is false until a load has succeeded.
	Known bool
	// Err is that of the latest load.
	Err error
}

// Cache is safe for concurrent use. Set its fields before the first call.
type Cache[K comparable, V any] struct {
	MaxAge time.Duration
	Load   func(K) (V, error)
	// Loaded, if set, is called after each load.
	Loaded func()

	mu      sync.Mutex
	entries map[K]*entry[V]
	asks    int
}

type entry[V any] struct {
	Answer[V]
	expires time.Time
	// loading is closed when the load under way ends, and nil when there is none.
	loading chan struct{}
	lastAsk int
	// outdated marks a load that began before the last Expire.
	outdated bool
}

// Peek returns what is known now. If that is too old, a load starts in the background.
func (c *Cache[K, V]) Peek(key K) Answer[V] {
	answer, _ := c.ask(key)
	return answer
}

// Get waits for an answer that is not too old.
func (c *Cache[K, V]) Get(key K) (V, error) {
	answer, wait := c.ask(key)
	if wait != nil {
		answer = wait()
	}
	return answer.Value, answer.Err
}

// Expire makes every answer too old.
func (c *Cache[K, V]) Expire() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, each := range c.entries {
		each.expires, each.outdated = time.Time{}, true
	}
}

func (c *Cache[K, V]) ask(key K) (known Answer[V], wait func() Answer[V]) {
	c.mu.Lock()
	defer c.mu.Unlock()
	found := c.entry(key)
	if time.Now().Before(found.expires) {
		return found.Answer, nil
	}
	if found.loading == nil {
		found.loading, found.outdated = make(chan struct{}), false
		go c.load(key, found)
	}
	loading := found.loading
	return found.Answer, func() Answer[V] {
		<-loading
		c.mu.Lock()
		defer c.mu.Unlock()
		return found.Answer
	}
}

func (c *Cache[K, V]) entry(key K) *entry[V] {
	if c.entries == nil {
		c.entries = map[K]*entry[V]{}
	}
	c.asks++
	found := c.entries[key]
	if found == nil {
		if len(c.entries) >= capacity {
			maps.DeleteFunc(c.entries, func(_ K, old *entry[V]) bool { return c.asks-old.lastAsk > capacity })
		}
		found = &entry[V]{}
		c.entries[key] = found
	}
	found.lastAsk = c.asks
	return found
}

func (c *Cache[K, V]) load(key K, into *entry[V]) {
	value, err := c.loadSafely(key)
	c.mu.Lock()
	into.Err, into.expires = err, time.Now().Add(min(c.MaxAge, retryAfter))
	if err == nil {
		into.Value, into.Known, into.expires = value, true, time.Now().Add(c.MaxAge)
	}
	if into.outdated {
		into.expires = time.Time{}
	}
	close(into.loading)
	into.loading = nil
	c.mu.Unlock()
	if c.Loaded != nil {
		c.Loaded()
	}
}

// loadSafely keeps a bug in a source from ending the process, which holds the stops.
func (c *Cache[K, V]) loadSafely(key K) (value V, err error) {
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("a fault in Outcry: %v", fault)
		}
	}()
	return c.Load(key)
}

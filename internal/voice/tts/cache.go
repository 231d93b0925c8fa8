package tts

import (
	"context"
	"slices"
	"sync"
)

// cacheSamples is about three minutes of speech, in 16 MB.
const cacheSamples = 4 << 20

// Synthesiser makes the sound of a phrase.
type Synthesiser interface {
	Synthesise(ctx context.Context, phrase Phrase, take func(Sound)) error
}

// Whole waits for all the sound of a phrase.
func Whole(ctx context.Context, source Synthesiser, phrase Phrase) (Sound, error) {
	var whole Sound
	err := source.Synthesise(ctx, phrase, whole.extend)
	return whole, err
}

func (s *Sound) extend(piece Sound) {
	s.Rate, s.Samples = piece.Rate, append(s.Samples, piece.Samples...)
}

// Cache keeps the most recently used phrases. A phrase that is asked for while
// it is being made is made once, and streams to all who asked.
type Cache struct {
	source Synthesiser

	mu      sync.Mutex
	changed sync.Cond
	recent  []*recording // the least recently used first
}

type recording struct {
	phrase Phrase
	sound  Sound
	done   bool
	err    error
}

// NewCache puts a cache in front of a source of speech.
func NewCache(source Synthesiser) *Cache {
	cache := &Cache{source: source}
	cache.changed.L = &cache.mu
	return cache
}

// Synthesise passes a phrase's sound to take, which must not alter it.
func (c *Cache) Synthesise(ctx context.Context, phrase Phrase, take func(Sound)) error {
	defer context.AfterFunc(ctx, func() { c.change(func() {}) })()
	wanted := c.find(ctx, phrase)
	for taken := 0; ; {
		c.mu.Lock()
		for len(wanted.sound.Samples) == taken && !wanted.done && ctx.Err() == nil {
			c.changed.Wait()
		}
		now := *wanted
		c.mu.Unlock()
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if fresh := now.sound.Samples[taken:]; len(fresh) > 0 {
			take(Sound{now.sound.Rate, fresh})
			taken += len(fresh)
		}
		if now.done {
			return now.err
		}
	}
}

func (c *Cache) find(ctx context.Context, phrase Phrase) *recording {
	c.mu.Lock()
	defer c.mu.Unlock()
	found := &recording{phrase: phrase}
	if at := slices.IndexFunc(c.recent, func(r *recording) bool { return r.phrase == phrase }); at >= 0 {
		found = c.recent[at]
		c.recent = slices.Delete(c.recent, at, at+1)
	} else {
		go c.record(context.WithoutCancel(ctx), found)
	}
	c.recent = append(c.recent, found)
	return found
}

func (c *Cache) record(ctx context.Context, into *recording) {
	err := c.source.Synthesise(ctx, into.phrase, func(piece Sound) { c.change(func() { into.sound.extend(piece) }) })
	c.change(func() {
		into.done, into.err = true, err
		c.recent = slices.DeleteFunc(c.recent, func(r *recording) bool { return r.err != nil })
		c.evict()
	})
}

func (c *Cache) evict() {
	held := 0
	for at, kept := range slices.Backward(c.recent) {
		if held += cap(kept.sound.Samples) + len(kept.phrase.Text); held > cacheSamples {
			c.recent = slices.Delete(c.recent, 0, at+1)
			return
		}
	}
}

func (c *Cache) change(apply func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	apply()
	c.changed.Broadcast()
}

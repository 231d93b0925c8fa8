package listen

import (
	"sync"
	"time"

	"outcry/internal/voice/audio"
)

// echoTail is how long the room, and the microphone's buffer, hold a sound after it has played.
const echoTail = 200 * time.Millisecond

// player queues one playback for the speaker, and knows when it was sounding.
type player struct {
	rate      int
	resampler func(from, to int) Resampler
	send      func(message any)

	mu          sync.Mutex
	id          int
	active      bool
	begun, last bool
	queue       []float32
	convert     Resampler
	convertFrom int
	// from and to bound the latest stretch of sound.
	from, to audio.Instant
}

func (p *player) play(piece audio.Play) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if piece.ID > p.id {
		p.end(true)
		p.id, p.active = piece.ID, true
	}
	if piece.ID != p.id || !p.active {
		return
	}
	if piece.Rate != p.convertFrom {
		p.drainConverter()
	}
	if p.last = piece.Last; p.last {
		return
	}
	if p.convert == nil {
		p.convert, p.convertFrom = p.resampler(piece.Rate, p.rate), piece.Rate
	}
	p.queue = append(p.queue, p.convert.Convert(piece.Samples)...)
}

func (p *player) drainConverter() {
	if p.convert != nil {
		p.queue = append(p.queue, p.convert.Finish()...)
	}
	p.convert, p.convertFrom = nil, 0
}

func (p *player) stop() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.end(true)
}

func (p *player) end(cut bool) {
	if p.active {
		p.send(audio.Played{ID: p.id, At: p.to, Cut: cut})
	}
	p.drainConverter()
	p.active, p.begun, p.last, p.queue = false, false, false, nil
}

// fill gives the speaker its next block, whose first sample will sound at the given time.
func (p *player) fill(block []float32, at audio.Instant) {
	p.mu.Lock()
	defer p.mu.Unlock()
	taken := copy(block, p.queue)
	clear(block[taken:])
	p.queue = p.queue[taken:]
	if taken > 0 && !p.begun {
		p.begun = true
		p.send(audio.Playing{ID: p.id, At: at})
		if at.Sub(p.to) > echoTail {
			p.from = at
		}
	}
	if taken > 0 || p.begun && !p.last {
		p.to = at.Add(audio.Length(taken, p.rate))
	}
	if p.last && len(p.queue) == 0 {
		p.end(false)
	}
}

// sounding reports whether Outcry's voice could be in audio captured at that time.
func (p *player) sounding(at audio.Instant) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.to != 0 && at >= p.from && (p.begun || at.Sub(p.to) <= echoTail)
}

package practice

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"slices"
	"strconv"
	"time"
)

const (
	// pollEvery is how often an idle stream lets time pass, so that resting orders fill with no other call.
	pollEvery      = 250 * time.Millisecond
	heartbeatEvery = 15 * time.Second
	// longestBacklog bounds what is kept for a client that has stopped reading.
	longestBacklog = 1 << 20
)

// listener is the body of one stream of server-sent trade events.
type listener struct {
	broker *Broker
	done   <-chan struct{}
	hangUp context.CancelFunc
	wake   chan struct{}
	// backlog is guarded by the broker's mutex.
	backlog bytes.Buffer
}

func (b *Broker) listen(ctx context.Context) *listener {
	ctx, hangUp := context.WithCancel(ctx)
	l := &listener{broker: b, done: ctx.Done(), hangUp: hangUp, wake: make(chan struct{}, 1)}
	l.backlog.WriteString(": connected\n\n")
	b.read(func() { b.listeners = append(b.listeners, l) })
	return l
}

func (l *listener) Read(into []byte) (count int, err error) {
	heartbeat := time.After(heartbeatEvery)
	for {
		l.broker.read(func() { count = copy(into, l.backlog.Next(len(into))) })
		if count > 0 || len(into) == 0 {
			return count, nil
		}
		select {
		case <-l.done:
			return 0, io.EOF
		case <-heartbeat:
			l.broker.read(func() { l.backlog.WriteString(": heartbeat\n\n") })
		case <-l.wake:
		case <-time.After(pollEvery):
		}
	}
}

func (l *listener) Close() error {
	l.hangUp()
	b := l.broker
	b.read(func() { b.listeners = slices.DeleteFunc(b.listeners, func(each *listener) bool { return each == l }) })
	return nil
}

func (b *Broker) announce(o *order, event string) {
	if len(b.listeners) == 0 {
		return
	}
	// These values always encode.
	data, _ := json.Marshal(map[string]any{
		"at": b.Time, "event": event, "event_id": o.ID + "-" + event + "-" + strconv.Itoa(len(b.activities)), "order": b.wireOrder(o),
	})
	for _, l := range b.listeners {
		if l.backlog.Len() > longestBacklog {
			l.hangUp()
			continue
		}
		l.backlog.WriteString("data: " + string(data) + "\n\n")
		select {
		case l.wake <- struct{}{}:
		default:
		}
	}
}

package broker

import (
	"bufio"
	"context"
	"math/rand/v2"
	"strings"
	"time"

	"outcry/internal/sleep"
)

const (
	firstPause, longestPause = time.Second, time.Minute
	// longestSilence is how long a connection may say nothing before it is taken for dead.
	longestSilence = 90 * time.Second
)

// StreamTrades calls onEvent whenever orders may have changed: on each trade
// event, and on each connection, since events may have been missed. It holds
// one connection, reconnects after any end, and returns when the context does.
//
// The SDK's stream is of no use here: it bypasses the transport, takes an OAuth
// token from the environment and cannot tell silence from a heartbeat.
func (c *Client) StreamTrades(ctx context.Context, onEvent func()) {
	pause := firstPause
	for {
		began := time.Now()
		c.listen(ctx, onEvent)
		if time.Since(began) > longestPause {
			pause = firstPause
		}
		if !sleep.For(ctx, pause/2+rand.N(pause/2)) {
			return
		}
		pause = min(2*pause, longestPause)
	}
}

// listen reports no error: the desk polls as well, and says when the broker is out of reach.
func (c *Client) listen(ctx context.Context, onEvent func()) {
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	silence := time.AfterFunc(longestSilence, hangUp)
	defer silence.Stop()
	body, err := c.endpoint.Stream(ctx, "/v2/events/trades")
	if err != nil {
		return
	}
	defer func() { _ = body.Close() }()
	onEvent()
	for lines := bufio.NewScanner(body); lines.Scan(); {
		silence.Reset(longestSilence)
		// A comment is a heartbeat, unless it says that events were dropped.
		if line := lines.Text(); strings.HasPrefix(line, "data:") || strings.Contains(line, "dropped") {
			onEvent()
		}
	}
}

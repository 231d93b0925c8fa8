package dialog

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"outcry/internal/voice/intent"
)

// Input is a typed turn, or a button that stands for one.
type Input struct {
	Text string `json:"text"`
	// Approves makes "send it" apply to this staged id and no other.
	Approves string `json:"approves,omitempty"`
	// Wait makes the reply that of the job which the turn starts, if it starts one.
	Wait bool `json:"wait,omitempty"`
	// Command, if set, stands in for routing Text, for a button that names its position exactly.
	Command *intent.Command `json:"-"`
	// Progress, if set, gets each step of such a job.
	Progress func(step string) `json:"-"`
}

// Exchange is a turn and its reply.
type Exchange struct {
	Trace  string        `json:"trace"`
	Intent intent.Intent `json:"intent"`
	Reply
}

// Type takes one typed turn and returns its reply, which is also shown and
// spoken. Ending ctx ends only the wait.
func (d *Dialog) Type(ctx context.Context, input Input) (Exchange, error) {
	text := strings.Join(strings.Fields(input.Text), " ")
	switch {
	case text == "":
		return Exchange{}, errors.New("there is nothing to say")
	case len(text) > MaxTurnBytes:
		return Exchange{}, fmt.Errorf("a turn may be at most %d bytes", MaxTurnBytes)
	}
	d.mu.Lock()
	turn := d.newTurn(&Turn{Source: Typed, input: input, at: time.Now()}, text)
	if input.Command != nil {
		turn.Command, turn.answers, turn.alwaysConfirm = *input.Command, false, true
		turn.Text = text
	}
	d.ear.stirredAt = turn.at
	accepted := d.ctx.Err() == nil && d.accept(turn)
	d.mu.Unlock()
	if !accepted {
		return Exchange{}, errors.New("Outcry is shutting down")
	}
	select {
	case <-ctx.Done():
		return Exchange{}, ctx.Err()
	case <-turn.replied:
	}
	exchange := Exchange{turn.Trace, turn.Intent, turn.reply}
	if input.Wait && turn.jobResult != nil {
		select {
		case <-ctx.Done():
			return Exchange{}, ctx.Err()
		case exchange.Reply = <-turn.jobResult:
			exchange.Outcome = cmp.Or(exchange.Outcome, Answered)
		}
	}
	return exchange, nil
}

package commands

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"outcry/internal/dialog"
	"outcry/internal/events"
	"outcry/internal/trading/desk"
)

// Link is the desk as the dialog sees it.
type Link struct{ Desk *desk.Desk }

func (l Link) StagedID() string {
	if staged := l.Desk.Snapshot().Staged; staged != nil {
		return staged.ID
	}
	return ""
}

func (l Link) Autopilot() bool { return l.Desk.Snapshot().Autopilot() }

// ReadBackDone and Discard fail only for a ticket that has gone, which StagedID then shows.
func (l Link) ReadBackDone(id string) { _ = l.Desk.ReadBackDone(context.Background(), id) }

func (l Link) Discard(id, why string) { _ = l.Desk.Discard(context.Background(), id, why) }

func (l Link) Confirm(ctx context.Context, id string, byAutopilot bool) dialog.Reply {
	approve := l.Desk.Confirm
	if byAutopilot {
		approve = l.Desk.Release
	}
	text, err := approve(ctx, id)
	if refusal, refused := errors.AsType[*desk.Refusal](err); refused {
		return dialog.Reply{Outcome: dialog.Refused, Text: "Not sent. " + refusal.Error(), Data: refusal}
	}
	if err != nil {
		return dialog.Reply{Outcome: dialog.NotSent, Text: "Not sent. " + dialog.Sentence(strings.TrimPrefix(err.Error(), "Not sent: "))}
	}
	return dialog.Reply{Outcome: dialog.Sent, Text: text}
}

// Adopt is the offer that reads back a ticket which the desk staged by itself, for an edit of the strategy note.
func (l Link) Adopt(ticket desk.Ticket) *dialog.Offer {
	return &dialog.Offer{Stage: func(ctx context.Context, _ string) dialog.Reply {
		if l.StagedID() == ticket.ID {
			return readBack(ticket)
		}
		return done("Reading the strategy note again.", l.Desk.ReloadRules(ctx))
	}}
}

const (
	// promptFill covers the steps of a walk from the midpoint to the far side.
	promptFill = 5 * time.Second
	// noticeLag is how long after an order has left the snapshot its notice may take.
	noticeLag = 50 * time.Millisecond
)

// Follow collects the notices about a turn's orders until none is working, one
// is said to rest at the broker, or the fill is no longer prompt.
func (l Link) Follow(ctx context.Context, trace string, notices <-chan events.Notice) (told []string) {
	ctx, cancel := context.WithTimeout(ctx, promptFill)
	defer cancel()
	working := func() bool {
		return slices.ContainsFunc(l.Desk.Snapshot().Orders, func(o desk.WorkingOrder) bool { return o.Trace == trace })
	}
	for {
		wasWorking := working() && l.Desk.Snapshot().Clock.Open
		select {
		case <-ctx.Done():
			return told
		case notice := <-notices:
			if notice.Trace != trace {
				continue
			}
			if told = append(told, notice.Text); notice.Kind != events.KindFill || !working() && len(notices) == 0 {
				return told
			}
		case <-time.After(noticeLag):
			if !wasWorking {
				return told
			}
		}
	}
}

package commands

import (
	"context"
	"errors"
	"slices"
	"time"

	"outcry/internal/dialog"
	"outcry/internal/market"
	"outcry/internal/trading/desk"
	"outcry/internal/voice/intent"
)

// previewLife is how long a preview from an early transcript may stand in for a fresh one.
const previewLife = 3 * time.Second

func (c *Commands) order(_ context.Context, turn *dialog.Turn) dialog.Reply {
	command := c.settle(turn.Command)
	if command.Intent == intent.Clarify {
		return dialog.Ask(command)
	}
	// Only what is held has a half.
	if command.Intent == intent.Order && command.Fraction != 0 {
		command.Fraction = 0
		return dialog.Ask(command.Ask(intent.QuantitySlot))
	}
	command, err := c.priced(command)
	if err != nil {
		return c.objection(command, err)
	}
	pending := &pending{Commands: c, command: command, action: c.action(command), origin: desk.User, mayApply: turn.Addressed && !command.Guessed}
	return dialog.Reply{Offer: pending.offer()}
}

// Offer puts an action before the user. Autopilot sends it only if it is the user's own.
func (c *Commands) Offer(action desk.Action, origin desk.Origin) *dialog.Offer {
	return (&pending{Commands: c, action: action, origin: origin}).offer()
}

// OfferCommand is Offer for an Order, Close or Roll in the router's terms.
func (c *Commands) OfferCommand(command intent.Command, origin desk.Origin) *dialog.Offer {
	command, err := c.priced(command)
	if err != nil {
		return &dialog.Offer{Command: command, AlwaysConfirm: true, Stage: func(context.Context, string) dialog.Reply { return done("", err) }}
	}
	return (&pending{Commands: c, command: command, action: c.action(command), origin: origin}).offer()
}

// pending is an action on its way to the desk. The dialog calls it from one goroutine at a time.
type pending struct {
	*Commands
	command intent.Command
	action  desk.Action
	origin  desk.Origin
	// mayApply lets a tighter stop take effect with no read-back.
	mayApply bool

	early   desk.Ticket
	earlyAt time.Time
}

func (p *pending) offer() *dialog.Offer {
	sentByAutopilot := []intent.Intent{intent.Order, intent.Close, intent.Roll, intent.Reprice}
	return &dialog.Offer{
		Command: p.command, Preview: p.preview, Stage: p.stage,
		AlwaysConfirm: p.origin != desk.User || p.command.Guessed || !slices.Contains(sentByAutopilot, p.command.Intent),
	}
}

func (p *pending) preview(context.Context) string {
	ticket, err := p.Desk.Preview(desk.Order{Action: p.action, Origin: p.origin})
	if err != nil {
		return p.objection(p.command, err).Text
	}
	if p.early, p.earlyAt = ticket, time.Now(); ticket.Refusal != nil {
		return p.refused(ticket.Refusal).Text
	}
	return ticket.ReadBack
}

func (p *pending) ticket(trace string) (ticket desk.Ticket, err error) {
	if ticket = p.early; time.Since(p.earlyAt) > previewLife {
		ticket, err = p.Desk.Preview(desk.Order{Action: p.action, Origin: p.origin})
	}
	ticket.Trace, p.earlyAt = trace, time.Time{}
	return ticket, err
}

func (p *pending) stage(ctx context.Context, trace string) dialog.Reply {
	ticket, err := p.ticket(trace)
	if err == nil {
		err = ctx.Err()
	}
	if err == nil && ticket.Immediate && p.mayApply {
		return done(p.Desk.Apply(ctx, ticket))
	}
	if err == nil {
		ticket, err = p.Desk.Stage(ctx, ticket)
	}
	if refusal, refused := errors.AsType[*desk.Refusal](err); refused {
		return p.refused(refusal).After(p.stopHint())
	}
	if err != nil {
		return p.objection(p.command, err)
	}
	reply := readBack(ticket)
	if ticket.Kind == desk.KindEntry {
		reply.Terms = new(entryTerms(p.command, ticket.Proposal))
	} else if p.command.Intent == intent.Order {
		reply.Terms = new(asClose(p.command))
	}
	return reply
}

// stopHint explains the refusal of "a $5 stop" that was meant as a distance.
func (p *pending) stopHint() dialog.Reply {
	if slots := p.command.Slots; slots.Stop != 0 && slots.Right == "" && slots.Structure == "" {
		if quote, err := p.stockQuote(slots.Symbol); err == nil && slots.Stop < quote.Mid()/4 {
			return dialog.Sayf("A stop is a price or a percentage, and %s is near %s.", slots.Symbol, quote.Mid().Round(market.Dollar).Dollars())
		}
	}
	return dialog.Reply{}
}

func readBack(ticket desk.Ticket) dialog.Reply {
	return dialog.Reply{Text: ticket.ReadBack, StagedID: ticket.ID, Data: ticket}
}

// refused suggests the nearest order without staging it, so that a "send it"
// from someone who expected their own order cannot send another.
func (p *pending) refused(refusal *desk.Refusal) dialog.Reply {
	reply := dialog.Reply{Outcome: dialog.Refused, Text: refusal.Error(), Data: refusal}
	nearest := refusal.Offer
	if nearest == nil {
		return reply
	}
	command := intent.Command{Intent: intent.Close, Slots: p.command.Slots}
	command.Limit = 0
	if nearest.Kind == desk.KindEntry {
		command = entryTerms(p.command, nearest.Proposal)
	}
	command.Peg = ""
	reply.Text += " You could " + refusal.OfferText + ". For that, say: do that."
	reply.Suggestion = p.OfferCommand(command, desk.Suggestion)
	return reply
}

// objection turns the desk's "which one?" or "how many?" into a question whose answer completes the command.
func (c *Commands) objection(command intent.Command, err error) dialog.Reply {
	if howMany, asks := errors.AsType[*desk.HowMany](err); asks && command.Intent != "" {
		question := asClose(command).Ask(intent.QuantitySlot)
		question.Question = howMany.Error()
		return dialog.Ask(question)
	}
	ambiguous, asks := errors.AsType[*desk.Ambiguous](err)
	if !asks || command.Intent == "" {
		return done("", err)
	}
	aboutOrders := command.Intent == intent.CancelOrder || command.Intent == intent.Reprice
	var choices []intent.Slots
	for _, choice := range ambiguous.Choices {
		slots := command.Slots
		slots.Structure = ""
		slots = naming(slots, choice.Legs)
		if slots.Side = choice.Selector.Side; !aboutOrders {
			slots.Side = slots.Side.Opposite()
		}
		for _, working := range c.Desk.Snapshot().Orders {
			if working.ID == choice.Selector.ID {
				// Level lets "the one at 240" pick it.
				slots.ID, slots.Level = working.ID, working.Limit
			}
		}
		choices = append(choices, slots)
	}
	question := command.Choose(choices)
	question.Question = ambiguous.Error()
	return dialog.Ask(question)
}

// done is the reply to something that the desk has carried out, or declined to.
func done(text string, err error) dialog.Reply {
	if _, declined := errors.AsType[desk.Objection](err); declined {
		return dialog.Reply{Outcome: dialog.Refused, Text: err.Error()}
	}
	if err != nil {
		return dialog.Fail(err)
	}
	return dialog.Reply{Text: text}
}

package advice

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"outcry/internal/advisor/assistant"
	"outcry/internal/dialog"
	"outcry/internal/trading/desk"
	"outcry/internal/voice/intent"
)

func (h *Handlers) assist(ctx context.Context, turn *dialog.Turn) dialog.Reply {
	if _, err := h.Advisor.Models(); err != nil {
		return dialog.Reply{Outcome: dialog.NotUnderstood, Text: fmt.Sprintf("That is not a command that I know, and %v. Say help to hear some.", err)}
	}
	answer, err := h.Advisor.Assist(ctx, turn.Trace, assistant.Turn{Text: turn.Text, LastSymbol: turn.LastSymbol}, tools{h},
		func(sentence string) { turn.Stream(ctx, sentence) })
	switch {
	case err != nil:
		return dialog.Fail(fmt.Errorf("that is not a command that I know, and the assistant failed: %w", err))
	case answer.Order == "":
		return dialog.Reply{Data: answer}
	}
	switch command := h.Router.Route(answer.Order, h.Advisor.Now()); {
	case command.Intent == intent.Order || command.Intent == intent.Close:
		return dialog.Reply{Data: answer, Offer: h.Commands.OfferCommand(command, desk.Assistant)}
	case command.Intent == intent.Clarify && command.Wanted == intent.Order:
		// As a guess, it waits for confirmation even once the user has completed it in autopilot.
		command.Guessed = true
		return dialog.Ask(command)
	}
	return dialog.Reply{Outcome: dialog.NotUnderstood, Text: "I could not make an order of that. Try: buy 5 shares of Apple."}
}

// tools answers with the handlers of the same questions, which change nothing.
type tools struct{ *Handlers }

func (t tools) ask(ctx context.Context, about intent.Intent, symbol string) (dialog.Reply, error) {
	reply := t.Commands.Ask(ctx, intent.Command{Intent: about, Slots: intent.Slots{Symbol: symbol}})
	if reply.Outcome == dialog.Failed {
		return reply, errors.New(reply.Text)
	}
	return reply, nil
}

func (t tools) Quote(ctx context.Context, symbol string) (string, error) {
	reply, err := t.ask(ctx, intent.Quote, symbol)
	return reply.Text, err
}

func (t tools) Chain(ctx context.Context, symbol string) (string, error) {
	volatility, volatilityErr := t.ask(ctx, intent.Volatility, symbol)
	chain, chainErr := t.ask(ctx, intent.Chain, symbol)
	return volatility.Text + " " + cmp.Or(chain.Speech, chain.Text), cmp.Or(volatilityErr, chainErr)
}

func (t tools) Positions(ctx context.Context) (string, error) {
	held, err := t.ask(ctx, intent.Positions, "")
	return held.Text, err
}

func (t tools) Notes(ctx context.Context, question string) (string, error) {
	return t.Advisor.SearchNotes(ctx, question)
}

func (t tools) Journal(ctx context.Context) (string, error) { return t.Advisor.Journal.Latest(ctx) }

// Package advice answers the commands that ask for judgement: dives, verdicts,
// the robo trader, and the turns that match no command. Every order that comes
// of them is an offer, which the user hears and confirms.
package advice

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"sync"

	"outcry/internal/dialog"
	"outcry/internal/dialog/commands"
	"outcry/internal/dive"
	"outcry/internal/robo"
	"outcry/internal/trading/desk"
	"outcry/internal/voice/intent"
)

// Afresh, as the Topic of a dive, sets the recorded verdict aside.
const Afresh = "afresh"

// Handlers holds what the handlers work with, and what "why" refers to.
type Handlers struct {
	Advisor  *dive.Advisor
	Commands *commands.Commands
	Router   *intent.Router
	Robo     *robo.Trader

	mu   sync.Mutex
	last subject
}

// subject is the advice that the user heard last.
type subject struct {
	dive dive.Result
	// reasons is set when a verdict of the ladder came after the dive.
	reasons string
	// refusal is the desk's latest at that time.
	refusal *desk.Refusal
}

// Register gives the dialog its handlers. The robo trader, once started, lives as long as ctx.
func (h *Handlers) Register(ctx context.Context, conversation *dialog.Dialog) {
	conversation.Handle(dialog.Acts, h.dive, intent.Dive)
	conversation.Handle(dialog.Asks, h.explain, intent.Explain)
	conversation.Handle(dialog.Asks, h.verdict, intent.Verdict)
	conversation.Handle(dialog.Asks, h.review, intent.ReviewPortfolio)
	conversation.Handle(dialog.Acts, h.draft, intent.DraftThesis)
	conversation.Handle(dialog.Acts, func(_ context.Context, turn *dialog.Turn) dialog.Reply { return h.startRobo(ctx, turn) }, intent.RoboStart)
	conversation.Handle(dialog.Acts, h.stopRobo, intent.RoboStop)
	conversation.Handle(dialog.Asks, h.roboStatus, intent.RoboStatus)
	conversation.Fallback(h.assist)

	h.Robo.Told = h.rememberDive
	h.Robo.Offer = func(ctx context.Context, text string, order desk.Order) {
		conversation.Announce(ctx, order.Trace, dialog.Reply{Text: text, Offer: h.Commands.Offer(order.Action, order.Origin)})
	}
}

func (h *Handlers) rememberDive(result dive.Result) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.last = subject{dive: result, refusal: h.Advisor.Desk.Snapshot().LastRefusal}
}

func (h *Handlers) rememberReasons(reasons string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.last.reasons, h.last.refusal = reasons, h.Advisor.Desk.Snapshot().LastRefusal
}

func (h *Handlers) dive(ctx context.Context, turn *dialog.Turn) dialog.Reply {
	if _, err := h.Advisor.Models(); err != nil {
		return dialog.Fail(err)
	}
	// The user has moved on from an earlier dive's order, which would keep this result waiting.
	if staged := h.Commands.Desk.Snapshot().Staged; staged != nil && staged.Origin == desk.Dive {
		_ = h.Commands.Desk.Discard(ctx, staged.ID, "another dive began") // it may have just lapsed
	}
	question := dive.Question{Symbol: turn.Symbol, Afresh: turn.Topic == Afresh, Trace: turn.Trace}
	return turn.Background("deep dive on "+turn.Symbol, func(ctx context.Context, progress func(string)) (dialog.Reply, error) {
		result, err := h.Advisor.Dive(ctx, question, progress)
		if err != nil {
			return dialog.Reply{}, err
		}
		h.rememberDive(result)
		reply := dialog.Reply{Text: result.String(), Speech: result.Spoken(), Data: result}
		if result.Request != nil {
			reply.Offer = h.Commands.Offer(dive.Opening(*result.Request), desk.Dive)
		}
		return reply, nil
	})
}

// explain takes a bare "why" to mean whatever was said last: a dive, a verdict or a refusal.
func (h *Handlers) explain(ctx context.Context, turn *dialog.Turn) dialog.Reply {
	h.mu.Lock()
	last := h.last
	h.mu.Unlock()
	bare := turn.Topic == "" && turn.Symbol == ""
	switch {
	case bare && h.Advisor.Desk.Snapshot().LastRefusal != last.refusal:
		return h.Commands.Ask(ctx, intent.Command{Intent: intent.WhyRefused})
	case bare && last.reasons != "":
		return dialog.Reply{Text: last.reasons}
	case last.dive.Symbol == "" || cmp.Or(turn.Symbol, last.dive.Symbol) != last.dive.Symbol:
		dives, err := h.Advisor.Journal.Dives(ctx, turn.Symbol, 1)
		if err != nil {
			return dialog.Fail(err)
		}
		if len(dives) == 0 {
			return dialog.Sayf("There is no dive to explain yet.")
		}
		return dialog.Reply{Text: "From " + dives[0].At.Format("January 2") + ", on " + dives[0].Symbol + ". " + dives[0].Explain(turn.Topic), Data: dives[0]}
	}
	return dialog.Reply{Text: last.dive.Explain(turn.Topic), Data: last.dive}
}

func (h *Handlers) startRobo(life context.Context, turn *dialog.Turn) dialog.Reply {
	if _, err := h.Advisor.Models(); err != nil {
		return dialog.Fail(err)
	}
	switch status := h.Robo.Status(); {
	case turn.Guessed && status.Autopilot:
		return dialog.Reply{Outcome: dialog.Refused, Text: "I was not sure of the words, and autopilot is on. Please repeat that."}
	case len(status.Universe) == 0:
		return dialog.Fail(errors.New("the robo trader's universe in the strategy note is empty"))
	}
	h.Robo.Start(life)
	status := h.Robo.Status()
	return dialog.Reply{Text: status.String(), Data: status}
}

func (h *Handlers) stopRobo(ctx context.Context, _ *dialog.Turn) dialog.Reply {
	if !h.Robo.Stop(ctx) {
		return dialog.Sayf("The robo trader is already off.")
	}
	return dialog.Reply{Text: "The robo trader is off. Whatever it holds keeps its stops.", Data: h.Robo.Status()}
}

func (h *Handlers) roboStatus(context.Context, *dialog.Turn) dialog.Reply {
	status := h.Robo.Status()
	return dialog.Reply{Text: strings.Join(append([]string{status.String()}, status.LastScan.Notes...), "\n"), Speech: status.String(), Data: status}
}

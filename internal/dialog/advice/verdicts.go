package advice

import (
	"context"
	"fmt"
	"strings"

	"outcry/internal/dialog"
	"outcry/internal/dive"
	"outcry/internal/trading/desk"
	"outcry/internal/trading/ladder"
)

// Every reply here carries a suggestion, so that "do that" never reaches back to an earlier one.
func nothingToDo(why string) *dialog.Offer {
	return &dialog.Offer{Stage: func(context.Context, string) dialog.Reply { return dialog.Sayf("There is nothing to do: %s.", why) }}
}

func (h *Handlers) verdict(ctx context.Context, turn *dialog.Turn) dialog.Reply {
	decision, err := h.Advisor.Verdict(ctx, turn.Trace, turn.Symbol)
	if err != nil {
		reply := dialog.Fail(err)
		reply.Suggestion = nothingToDo("there was no verdict")
		return reply
	}
	h.rememberReasons(decision.Reasons())
	return dialog.Reply{Text: decision.String(), Speech: decision.Spoken(), Data: decision, Suggestion: h.actOn(decision)}
}

// actOn climbs the ladder again when the user says "do that", which may be hours later.
func (h *Handlers) actOn(heard ladder.Decision) *dialog.Offer {
	return &dialog.Offer{AlwaysConfirm: true, Stage: func(ctx context.Context, trace string) dialog.Reply {
		now, err := h.Advisor.Verdict(ctx, trace, heard.Symbol)
		if err != nil {
			return dialog.Fail(err)
		}
		action := dive.Action(now)
		switch {
		case now.Verdict != heard.Verdict:
			return dialog.Reply{Outcome: dialog.Refused, Text: "The verdict has changed. " + now.Spoken(), Suggestion: h.actOn(now)}
		case action == nil:
			return dialog.Sayf("There is nothing to do. %s", now.Spoken())
		}
		return h.Commands.Offer(action, desk.Ladder).Stage(ctx, trace)
	}}
}

func (h *Handlers) review(ctx context.Context, turn *dialog.Turn) dialog.Reply {
	review, err := h.Advisor.Review(ctx, turn.Trace)
	reply := dialog.Reply{Text: review.String(), Speech: review.Spoken(), Data: review}
	if err != nil {
		reply = dialog.Fail(err)
	}
	var reasons []string
	var actions []ladder.Decision
	for _, decision := range review.Verdicts {
		reasons = append(reasons, decision.Symbol+". "+decision.Reasons())
		if dive.Action(decision) != nil {
			actions = append(actions, decision)
		}
	}
	h.rememberReasons(strings.Join(reasons, " "))
	switch len(actions) {
	case 0:
		reply.Suggestion = nothingToDo("no verdict calls for an order")
	case 1:
		reply.Suggestion = h.actOn(actions[0])
	default:
		reply.Suggestion = nothingToDo("several verdicts call for an order, so ask for the one that you mean")
	}
	return reply
}

func (h *Handlers) draft(_ context.Context, turn *dialog.Turn) dialog.Reply {
	return turn.Background("draft of a thesis on "+turn.Symbol, func(ctx context.Context, _ func(string)) (dialog.Reply, error) {
		draft, err := h.Advisor.DraftThesis(ctx, turn.Trace, dive.Draft{Symbol: turn.Symbol})
		speech := fmt.Sprintf("A draft thesis on %s is on the screen. It counts for nothing until you approve it.", turn.Symbol)
		return dialog.Reply{Text: draft.String(), Speech: speech, Data: draft}, err
	})
}

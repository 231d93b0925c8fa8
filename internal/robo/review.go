package robo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"outcry/internal/dive"
	"outcry/internal/market"
	"outcry/internal/trading/desk"
)

// reviewHoldings costs no model call while the evidence stays the same.
func (p *pass) reviewHoldings(ctx context.Context) {
	offered := p.offeredAt
	p.offeredAt = map[string]time.Time{}
	for _, held := range p.Desk.Snapshot().Positions {
		p.offeredAt[held.ID] = offered[held.ID]
		if held.Owner != desk.Robo || held.Closing || p.awaitsUser() || ctx.Err() != nil {
			continue
		}
		if err := p.review(ctx, held); err != nil {
			p.trouble(ctx, "its review of "+held.Underlying, err)
		}
	}
}

func (p *pass) review(ctx context.Context, held desk.Position) error {
	result, err := p.convene(ctx, dive.Question{Symbol: held.Underlying, Routine: true})
	switch {
	case err != nil:
		return err
	case !result.Committee.Whole() || len(result.Warnings) > 0:
		p.note("The review of %s was incomplete, so it closes nothing.", held.Underlying)
		return nil
	case !caseGone(held, result):
		p.note("The case for %s stands.", held.Text)
		return nil
	}
	text := fmt.Sprintf("The robo trader's case for %s is gone. %s", held.Text, result.Committee.Consensus)
	if err := p.Desk.CaseGone(ctx, held.ID); !errors.Is(err, desk.ErrNotAuto) {
		if err == nil {
			p.announce(ctx, result, text)
		}
		return err
	}
	if p.At.Sub(p.offeredAt[held.ID]) < p.Desk.Snapshot().Rules.Robo.Cooldown {
		p.note("%s", text)
		return nil
	}
	p.offeredAt[held.ID] = p.At
	p.offer(ctx, result, text, desk.Order{Action: desk.Close{Selector: desk.Selector{ID: held.ID}}, Origin: desk.Robo, Trace: result.Trace})
	return nil
}

// caseGone is whether no more analysts back the position than oppose it. An
// entry needs a margin of two, so one changed vote does not turn it round.
func caseGone(held desk.Position, result dive.Result) bool {
	const farAbove = 1_000_000 * market.Dollar
	direction := cmp.Compare(held.Legs.Payoff(farAbove), held.Legs.Payoff(0))
	return direction*result.Committee.Consensus.Lean <= 0
}

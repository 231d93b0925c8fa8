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

// reviewEvery is in market time. A review on unchanged evidence costs no model call.
const reviewEvery = time.Hour

func (p *pass) reviewHoldings(ctx context.Context) {
	account := p.Desk.Snapshot()
	reviewed, offered := p.reviewedAt, p.offeredAt
	p.reviewedAt, p.offeredAt = map[string]time.Time{}, map[string]time.Time{}
	for _, held := range account.Positions {
		if held.Owner != desk.Robo || held.Closing {
			continue
		}
		p.reviewedAt[held.ID], p.offeredAt[held.ID] = cmp.Or(reviewed[held.ID], held.OpenedAt), offered[held.ID]
		if p.At.Sub(p.reviewedAt[held.ID]) < reviewEvery || p.awaitsUser() || ctx.Err() != nil {
			continue
		}
		if err := p.review(ctx, held); err != nil {
			p.trouble(ctx, "its review of "+held.Underlying, err)
		} else {
			p.reviewedAt[held.ID] = p.At
		}
	}
}

func (p *pass) review(ctx context.Context, held desk.Position) error {
	result, err := p.convene(ctx, held.Underlying)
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
			p.announce(result, text)
		}
		return err
	}
	p.note("%s", text)
	if p.At.Sub(p.offeredAt[held.ID]) >= p.Desk.Snapshot().Rules.Robo.Cooldown {
		p.offeredAt[held.ID] = p.At
		p.Offer(ctx, text, desk.Order{Action: desk.Close{Selector: desk.Selector{ID: held.ID}}, Origin: desk.Robo, Trace: result.Trace, Yield: true})
	}
	return nil
}

// caseGone is whether no more analysts back the position than oppose it. An
// entry needs a margin of two, so one changed vote does not turn it round.
func caseGone(held desk.Position, result dive.Result) bool {
	const farAbove = 1_000_000 * market.Dollar
	direction := cmp.Compare(held.Legs.Payoff(farAbove), held.Legs.Payoff(0))
	return direction*result.Committee.Consensus.Lean <= 0
}

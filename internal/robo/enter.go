package robo

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"outcry/internal/advisor/committee"
	"outcry/internal/dive"
	"outcry/internal/market"
	"outcry/internal/trading/desk"
	"outcry/internal/trading/strategy"
)

func (p *pass) seekEntries(ctx context.Context) {
	var quiet []string
	for _, symbol := range p.Desk.Snapshot().Rules.Robo.Universe {
		if obstacle := p.obstacle(); obstacle != "" {
			p.note("%s", obstacle)
			break
		}
		if ctx.Err() != nil {
			return
		}
		signal, err := p.screen(ctx, symbol)
		if err == nil && signal != strategy.NoSignal {
			err = p.consider(ctx, symbol, signal)
		} else if err == nil {
			quiet = append(quiet, symbol)
		}
		if err != nil {
			p.trouble(ctx, symbol, err)
		}
	}
	if len(quiet) > 0 {
		p.note("Nothing new in %s.", strings.Join(quiet, ", "))
	}
}

// obstacle is what rules out any entry just now.
func (p *pass) obstacle() string {
	switch account := p.Desk.Snapshot(); {
	case len(account.Blocks) > 0:
		return account.Blocks.Reasons(1)
	case p.awaitsUser():
		return "An order is waiting for your answer."
	case !budgetLeft(account).IsPositive():
		return "The budget is used up."
	}
	return ""
}

func budgetLeft(account *desk.Snapshot) decimal.Decimal {
	return account.Rules.Robo.Budget.Of(account.Equity).Sub(account.Committed(desk.Robo))
}

// screen gives no signal for a name that the trader is already in, or that is cooling down.
func (p *pass) screen(ctx context.Context, symbol string) (strategy.Signal, error) {
	account := p.Desk.Snapshot()
	held := slices.ContainsFunc(account.Positions, func(held desk.Position) bool { return held.Owner == desk.Robo && held.Underlying == symbol })
	working := slices.ContainsFunc(account.Orders, func(order desk.WorkingOrder) bool { return order.Legs.Underlying() == symbol })
	lastLook, err := p.Advisor.LastLook(ctx, symbol)
	if err != nil || held || working || account.Clock.Now.Sub(lastLook) < account.Rules.Robo.Cooldown {
		return strategy.NoSignal, err
	}
	bars, err := p.Advisor.ClosedBars(symbol, account.Rules.Entry.BarsNeeded())
	if err != nil {
		return strategy.NoSignal, err
	}
	return strategy.EntrySignal(account.Rules.Entry, strategy.NewTape(bars)), nil
}

func (p *pass) consider(ctx context.Context, symbol string, signal strategy.Signal) error {
	result, err := p.convene(ctx, dive.Question{Symbol: symbol})
	if err != nil {
		return err
	}
	consensus, needed := result.Committee.Consensus, p.Desk.Snapshot().Rules.Robo.Consensus
	switch {
	case result.Verdict != dive.Trade:
		p.record(ctx, result, result.Spoken())
	case consensus.Direction != committee.Stance(signal.String()):
		p.record(ctx, result, fmt.Sprintf("The signal on %s is %s, but the analysts are %s.", symbol, signal, consensus.Direction))
	case consensus.Strength < needed:
		p.record(ctx, result, fmt.Sprintf("The analysts agree on %s at only %.2f, and the rule is %.2f.", symbol, consensus.Strength, needed))
	default:
		return p.enter(ctx, result)
	}
	return nil
}

func (p *pass) enter(ctx context.Context, result dive.Result) error {
	order, ticket, err := p.withinBudget(result)
	if err != nil {
		return err
	}
	if ticket.Refusal != nil {
		p.record(ctx, result, result.Symbol+": "+ticket.Refusal.Error())
		return nil
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if p.Desk.Snapshot().Autopilot() {
		// The desk checks the mode again, at the moment of sending.
		if _, err := p.Desk.Send(ctx, ticket); !errors.Is(err, desk.ErrNotAuto) {
			if err == nil {
				p.announce(ctx, result, fmt.Sprintf("The robo trader sent an order. %s %s", ticket.ReadBack, result.Spoken()))
			}
			return err
		}
	}
	p.offer(ctx, result, "From the robo trader. "+result.Spoken(), order)
	return nil
}

// withinBudget caps the order in dollars, so that the cap holds if it is priced again when it is read back.
func (p *pass) withinBudget(result dive.Result) (desk.Order, desk.Ticket, error) {
	request := *result.Request
	order := desk.Order{Action: dive.Opening(request), Origin: desk.Robo, Trace: result.Trace}
	ticket, err := p.Desk.Preview(order)
	if err != nil || ticket.Refusal != nil {
		return order, ticket, err
	}
	account := p.Desk.Snapshot()
	rules := account.Rules.For(request.Symbol, request.Structure())
	usual := rules.Budget(market.PriceFromDecimal(account.Equity), ticket.Proposal.Stake(rules.ExitRules))
	// Zero dollars would mean the usual size.
	request.Dollars = decimal.Max(decimal.Min(usual.Decimal(), budgetLeft(account)), market.Cent.Decimal())
	order.Action = dive.Opening(request)
	ticket, err = p.Desk.Preview(order)
	return order, ticket, err
}

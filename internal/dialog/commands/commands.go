// Package commands answers the commands of the desk: it turns what was said
// into requests to the desk, and the desk's state and the market into replies.
package commands

import (
	"context"
	"errors"
	"strings"
	"time"

	"outcry/internal/dialog"
	"outcry/internal/jobs"
	"outcry/internal/market/earnings"
	"outcry/internal/market/feed"
	"outcry/internal/trading/desk"
	"outcry/internal/voice/intent"
)

// Commands holds what the handlers work with. It keeps no state of its own.
type Commands struct {
	Desk     *desk.Desk
	Feed     *feed.Feed
	Earnings *earnings.Calendar
	Jobs     *jobs.Runner
	// Now is the market's time.
	Now func() time.Time
}

func (c *Commands) questions() map[intent.Intent]dialog.Handler {
	return map[intent.Intent]dialog.Handler{
		intent.Quote: c.quote, intent.Chain: c.chain, intent.Volatility: c.volatility, intent.Greeks: c.greeks,
		intent.Earnings: c.earningsDate, intent.Help: help, intent.Jobs: c.jobs, intent.Resume: c.resume,
		intent.Positions: c.fromBroker(positions), intent.ProfitLoss: c.fromBroker(profitAndLoss),
		intent.BuyingPower: c.fromBroker(buyingPower), intent.Orders: c.fromBroker(workingOrders),
		intent.ShowStop: c.fromBroker(stops), intent.Risk: c.riskStatus, intent.WhyRefused: c.whyRefused,
	}
}

// Register gives the dialog a handler for each command of the desk.
func (c *Commands) Register(conversation *dialog.Dialog) {
	for asked, answer := range c.questions() {
		conversation.Handle(dialog.Asks, answer, asked)
	}
	conversation.Handle(dialog.Stages, c.order,
		intent.Order, intent.Close, intent.CloseAll, intent.Roll, intent.Reprice, intent.MoveStop, intent.MoveTarget, intent.AutopilotOn)
	conversation.Handle(dialog.Acts, c.cancelOrder, intent.CancelOrder)
	conversation.Handle(dialog.Acts, c.manage, intent.Manage)
	conversation.Handle(dialog.Acts, c.setEarnings, intent.SetEarnings)
	conversation.Handle(dialog.Protects, c.halt, intent.Halt)
	conversation.Handle(dialog.Protects, c.autopilotOff, intent.AutopilotOff)
}

// Ask answers a question, such as Quote or Positions, outside any turn. It changes nothing.
func (c *Commands) Ask(ctx context.Context, question intent.Command) dialog.Reply {
	answer, isQuestion := c.questions()[question.Intent]
	if !isQuestion {
		return dialog.Fail(errors.New("that is not a question"))
	}
	return answer(ctx, &dialog.Turn{Command: question})
}

func help(_ context.Context, turn *dialog.Turn) dialog.Reply {
	return dialog.Reply{Text: intent.PrintedHelp(turn.Topic), Speech: intent.SpokenHelp(turn.Topic)}
}

func (c *Commands) jobs(context.Context, *dialog.Turn) dialog.Reply {
	all := c.Jobs.List()
	var sentences []string
	for _, job := range all {
		if job.State == jobs.Running {
			sentences = append(sentences, strings.TrimSpace("The "+job.Name+" is running. "+dialog.Sentence(job.Progress)))
		}
	}
	if len(sentences) == 0 {
		sentences = append(sentences, "Nothing is running.")
		if last := len(all) - 1; last >= 0 && all[last].State == jobs.Done {
			sentences = append(sentences, "The "+all[last].Name+" has finished.", all[last].Result)
		}
	}
	return dialog.Reply{Text: strings.Join(sentences, " "), Data: all}
}

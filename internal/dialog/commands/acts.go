package commands

import (
	"context"
	"fmt"

	"outcry/internal/dialog"
	"outcry/internal/market"
	"outcry/internal/market/earnings"
	"outcry/internal/market/symbols"
	"outcry/internal/voice/intent"
	"outcry/internal/wording"
)

// Halting and leaving autopilot go through even if the user's next words overtake them.

func (c *Commands) halt(ctx context.Context, _ *dialog.Turn) dialog.Reply {
	return done(Halted, c.Desk.Halt(context.WithoutCancel(ctx), "you asked for it"))
}

// Halted is the reply to a halt.
const Halted = "Trading is halted. Stops and closes still work."

func (c *Commands) autopilotOff(ctx context.Context, _ *dialog.Turn) dialog.Reply {
	return done("Autopilot is off.", c.Desk.AutopilotOff(context.WithoutCancel(ctx)))
}

func (c *Commands) resume(context.Context, *dialog.Turn) dialog.Reply {
	if !c.Desk.Snapshot().Halted {
		return dialog.Sayf("Trading is not halted.")
	}
	return dialog.Reply{Outcome: dialog.Refused, Text: "The kill switch is cleared only by hand: run outcry resume, or use the dashboard."}
}

func (c *Commands) cancelOrder(ctx context.Context, turn *dialog.Turn) dialog.Reply {
	text, err := c.Desk.Cancel(ctx, orderSelector(turn.Slots))
	if err != nil {
		return c.objection(turn.Command, err)
	}
	return dialog.Reply{Outcome: dialog.Cancelled, Text: text}
}

// manage has no read-back and can end in a sale, so it does not act on a guess.
func (c *Commands) manage(ctx context.Context, turn *dialog.Turn) dialog.Reply {
	command := c.settle(turn.Command)
	switch {
	case command.Intent == intent.Clarify:
		return dialog.Ask(command)
	case command.Guessed:
		return dialog.Reply{Outcome: dialog.NotUnderstood, Text: fmt.Sprintf("I am not sure that you said to manage %s. Once more, please.", command.Symbol)}
	}
	text, err := c.Desk.Manage(ctx, positionSelector(command.Slots), turn.Trace)
	if err != nil {
		return c.objection(command, err)
	}
	return dialog.Reply{Text: text}
}

func (c *Commands) setEarnings(ctx context.Context, turn *dialog.Turn) dialog.Reply {
	if symbols.IsFund(turn.Symbol) {
		return c.earningsDate(ctx, turn)
	}
	if turn.Date < market.DateOf(c.Now()) {
		return dialog.Reply{Outcome: dialog.Refused, Text: turn.Date.Format("January 2, 2006") + " has passed."}
	}
	report := earnings.Report{Symbol: turn.Symbol, Date: turn.Date}
	if err := c.Earnings.Add(report); err != nil {
		return dialog.Fail(err)
	}
	return dialog.Reply{Text: "Noted. " + c.reportText(report), Data: report}
}

func (c *Commands) earningsDate(_ context.Context, turn *dialog.Turn) dialog.Reply {
	report := earnings.Report{Symbol: turn.Symbol, Date: c.Earnings.Next(turn.Symbol, market.DateOf(c.Now()))}
	switch {
	case symbols.IsFund(turn.Symbol):
		return dialog.Sayf("%s is a fund, and has no earnings.", turn.Symbol)
	case report.Date == 0:
		return dialog.Sayf("I have no earnings date for %s. You can tell me it, or import a file of them.", turn.Symbol)
	default:
		return dialog.Reply{Text: c.reportText(report), Data: report}
	}
}

func (c *Commands) reportText(report earnings.Report) string {
	days := int(report.Date - market.DateOf(c.Now()))
	if days == 0 {
		return report.Symbol + " reports today."
	}
	return fmt.Sprintf("%s reports on %s, in %s.", report.Symbol, report.Date.Format("January 2"), wording.Count(days, "day"))
}

package commands

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"outcry/internal/dialog"
	"outcry/internal/trading/desk"
	"outcry/internal/trading/risk"
	"outcry/internal/voice/intent"
	"outcry/internal/wording"
)

func modeText(snapshot *desk.Snapshot) string {
	text := dialog.Sentence(string(snapshot.Account) + " account")
	switch {
	case snapshot.Halted:
		return text + " Trading is halted: " + snapshot.HaltReason + "."
	case snapshot.Autopilot():
		text += " Autopilot is on."
	default:
		text += " Confirm mode."
	}
	if len(snapshot.Blocks) > 0 {
		text += " Entries are off. " + snapshot.Blocks.Reasons(2)
	}
	return text
}

// Status is the desk in a few lines, for the command line.
func Status(snapshot *desk.Snapshot) string {
	lines := []string{modeText(snapshot)}
	if snapshot.Balances.ID == "" {
		return lines[0] + "\n" + unread
	}
	hours := map[bool]string{true: "open", false: "closed"}[snapshot.Clock.Open]
	lines = append(lines, fmt.Sprintf("Equity %s, %s today. Free cash %s. The market is %s.",
		wholeDollars(snapshot.Equity), wording.Gain(snapshot.DayProfit), wholeDollars(snapshot.FreeCash), hours))
	if snapshot.Staged != nil {
		lines = append(lines, "Staged: "+snapshot.Staged.ReadBack)
	}
	return strings.Join(append(lines, positions(snapshot, intent.Slots{}).Text, workingOrders(snapshot, intent.Slots{}).Text), "\n")
}

// Farewell says what goes unwatched when Outcry stops.
func Farewell(snapshot *desk.Snapshot) string {
	var names []string
	for _, position := range snapshot.Unprotected() {
		names = append(names, positionText(position))
	}
	sentences := []string{"Outcry is stopping."}
	if len(names) > 0 {
		sentences = append(sentences, "Until it runs again, nothing protects: "+strings.Join(names, "; ")+".")
	}
	if resting := len(snapshot.Stops); resting > 0 {
		sentences = append(sentences, "The broker keeps "+wording.Count(resting, "protective stop")+".")
	}
	for _, order := range snapshot.Orders {
		if order.Purpose == "entry" {
			sentences = append(sentences, "Your order to "+order.Text+" may still fill, with no stop.")
		}
	}
	return strings.Join(sentences, " ")
}

func (c *Commands) riskStatus(context.Context, *dialog.Turn) dialog.Reply {
	snapshot := c.Desk.Snapshot()
	if snapshot.Balances.ID == "" {
		return dialog.Sayf("%s %s", modeText(snapshot), unread)
	}
	rows := [][]string{{"limit", "now", "most", "used"}}
	for _, usage := range snapshot.Limits {
		rows = append(rows, []string{usage.Name, usage.Observed, usage.Limit, fmt.Sprintf("%.0f%%", 100*usage.Used)})
	}
	// The daily loss and the total risk are always said, and any other limit that is fuller.
	spoken := slices.Clone(snapshot.Limits[:2])
	if fullest := slices.MaxFunc(snapshot.Limits, func(a, b risk.Usage) int { return cmp.Compare(a.Used, b.Used) }); fullest.Used > 0.5 && !slices.Contains(spoken, fullest) {
		spoken = append(spoken, fullest)
	}
	speech := []string{modeText(snapshot)}
	for _, usage := range spoken {
		speech = append(speech, fmt.Sprintf("%s: %s of %s.", usage.Name, usage.Observed, usage.Limit))
	}
	return dialog.Reply{Text: modeText(snapshot) + "\n" + wording.Table(rows), Speech: strings.Join(speech, " "), Data: snapshot.Limits}
}

func (c *Commands) whyRefused(context.Context, *dialog.Turn) dialog.Reply {
	refusal := c.Desk.Snapshot().LastRefusal
	if refusal == nil {
		return dialog.Sayf("No order has been refused since I started.")
	}
	failed := refusal.Checks.Failed()
	rows := [][]string{{"rule", "observed", "limit"}}
	for _, check := range failed {
		rows = append(rows, []string{check.Code, check.Observed, check.Limit})
	}
	speech := fmt.Sprintf("The order to %s failed %s. %s", refusal.Order, wording.Count(len(failed), "rule"), failed.Reasons(len(failed)))
	return dialog.Reply{Text: speech + "\n" + wording.Table(rows), Speech: speech, Data: refusal}
}

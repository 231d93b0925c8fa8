package commands

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/shopspring/decimal"

	"outcry/internal/dialog"
	"outcry/internal/market"
	"outcry/internal/trading/desk"
	"outcry/internal/voice/intent"
	"outcry/internal/wording"
)

const unread = "I have not been able to read the account from the broker."

// firstPriceWait is how long a new position may go without a price before that is worth remarking on.
const firstPriceWait = 10 * time.Second

// fromBroker keeps a failed query from being told as an empty account.
func (c *Commands) fromBroker(answer func(*desk.Snapshot, intent.Slots) dialog.Reply) dialog.Handler {
	return func(_ context.Context, turn *dialog.Turn) dialog.Reply {
		snapshot := c.Desk.Snapshot()
		if snapshot.Reconciled {
			return answer(snapshot, turn.Slots)
		}
		if snapshot.Balances.ID == "" {
			return dialog.Reply{Outcome: dialog.Failed, Text: unread}
		}
		return answer(snapshot, turn.Slots).After(dialog.Sayf("This may be out of date."))
	}
}

func nothingHeld(slots intent.Slots) dialog.Reply {
	reply := dialog.Reply{Text: "You have no positions.", Data: []desk.Position{}}
	if shapeOf(slots) != "" || slots.Options {
		reply.Text = "You hold no such position."
	} else if slots.Symbol != "" {
		reply.Text = "You have no position in " + slots.Symbol + "."
	}
	return reply
}

func positionText(position desk.Position) string {
	if position.Entry < 0 {
		return "short " + position.Text
	}
	return position.Text
}

func positions(snapshot *desk.Snapshot, slots intent.Slots) dialog.Reply {
	found := held(snapshot, slots)
	if len(found) == 0 {
		return nothingHeld(slots)
	}
	var sentences []string
	for _, position := range found {
		sentences = append(sentences, dialog.Sentence(positionText(position)+", "+wording.Gain(position.Profit)))
	}
	heading := "You have " + wording.Count(len(found), "position") + "."
	return dialog.Reply{Text: heading + "\n" + positionTable(found, snapshot.Clock), Speech: heading + " " + firstFew(sentences), Data: found}
}

func positionTable(positions []desk.Position, clock market.Clock) string {
	level := func(price *market.Price) string {
		if price == nil {
			return unknown
		}
		return cents(price.Abs())
	}
	rows := [][]string{{"position", "entry", "now", "profit", "stop", "target", ""}}
	for _, p := range positions {
		var remarks []string
		unpriced := p.Managed && !p.Priced && clock.Open && clock.Now.Sub(p.OpenedAt) > firstPriceWait
		for remark, applies := range map[string]bool{"core": p.Core, "not managed": !p.Managed, "closing": p.Closing, "no live price": unpriced} {
			if applies {
				remarks = append(remarks, remark)
			}
		}
		slices.Sort(remarks)
		rows = append(rows, []string{positionText(p), level(&p.Entry), level(&p.Mark), market.Dollars(p.Profit), level(p.Stop), level(p.Target), strings.Join(remarks, ", ")})
	}
	return wording.Table(rows)
}

// Profit is the answer to a question about profit and loss.
type Profit struct {
	// Today is of the whole account, and left out of a question about some positions.
	Today *decimal.Decimal `json:"today,omitempty"`
	// Open is since the positions were opened.
	Open decimal.Decimal `json:"open"`
}

func profitAndLoss(snapshot *desk.Snapshot, slots intent.Slots) dialog.Reply {
	found := held(snapshot, slots)
	var profit Profit
	var sentences []string
	for _, position := range found {
		profit.Open = profit.Open.Add(position.Profit)
		sentence := positionText(position) + ": " + wording.Gain(position.Profit)
		if position.Entry != 0 && !position.Profit.Round(0).IsZero() {
			sentence += ", or " + percent((position.Mark-position.Entry).Abs().Float()/position.Entry.Abs().Float())
		}
		if sentence = dialog.Sentence(sentence); len(found) == 1 {
			sentence += fmt.Sprintf(" In at %s, now %s.", position.Entry.Abs().Dollars(), position.Mark.Abs().Dollars())
		}
		sentences = append(sentences, sentence)
	}
	if slots.Symbol != "" || shapeOf(slots) != "" {
		if len(found) == 0 {
			return nothingHeld(slots)
		}
		return dialog.Reply{Text: strings.Join(sentences, " "), Speech: firstFew(sentences), Data: profit}
	}
	profit.Today = &snapshot.DayProfit
	text := fmt.Sprintf("You are %s today, with equity of %s.", wording.Gain(snapshot.DayProfit), wholeDollars(snapshot.Equity))
	if len(found) > 0 {
		text += fmt.Sprintf(" Open positions are %s since you opened them.", wording.Gain(profit.Open))
	}
	return dialog.Reply{Text: text, Data: profit}
}

func buyingPower(snapshot *desk.Snapshot, _ intent.Slots) dialog.Reply {
	return dialog.Reply{
		Text: fmt.Sprintf("You have %s of free cash. The broker allows %s for shares and %s for options.",
			wholeDollars(snapshot.FreeCash), wholeDollars(snapshot.Balances.BuyingPower), wholeDollars(snapshot.Balances.OptionsBuyingPower)),
		Data: struct {
			FreeCash decimal.Decimal `json:"free_cash"`
			market.Account
		}{snapshot.FreeCash, snapshot.Balances},
	}
}

func workingOrders(snapshot *desk.Snapshot, _ intent.Slots) dialog.Reply {
	heading := "You have " + wording.Count(len(snapshot.Orders), "working order") + "."
	if len(snapshot.Orders) == 0 {
		heading = "You have no working orders."
	}
	var sentences []string
	for _, order := range snapshot.Orders {
		text := order.Text
		if order.Filled.IsPositive() {
			text += ", after " + order.Filled.String() + " filled"
		}
		if order.Purpose == string(desk.Elsewhere) {
			text += ", placed elsewhere"
		} else if !snapshot.Clock.Open {
			text += ", waiting for the open"
		}
		sentences = append(sentences, dialog.Sentence(text))
	}
	if resting := len(snapshot.Stops); resting > 0 {
		sentences = append(sentences, "The broker also holds "+wording.Count(resting, "protective stop")+".")
	}
	return listed(heading, sentences, snapshot.Orders)
}

func listed(heading string, sentences []string, data any) dialog.Reply {
	return dialog.Reply{
		Text:   strings.TrimSpace(heading + "\n" + strings.Join(sentences, "\n")),
		Speech: strings.TrimSpace(heading + " " + firstFew(sentences)), Data: data,
	}
}

func stops(snapshot *desk.Snapshot, slots intent.Slots) dialog.Reply {
	found := held(snapshot, slots)
	if len(found) == 0 {
		return nothingHeld(slots)
	}
	var sentences []string
	for _, position := range found {
		sentences = append(sentences, dialog.Sentence(positionText(position)+": "+exitsText(position)))
	}
	return listed("", sentences, found)
}

func exitsText(position desk.Position) string {
	if !position.Managed {
		return "not managed, so no stop"
	}
	parts := []string{"no stop"}
	if position.Stop != nil {
		parts[0] = "stop " + position.Stop.Abs().Dollars()
		if position.Trailing {
			parts[0] = "trailing " + parts[0]
		}
	}
	if position.Target != nil {
		parts = append(parts, "target "+position.Target.Abs().Dollars())
	}
	parts = append(parts, "now "+position.Mark.Abs().Dollars())
	if !position.CloseBy.IsZero() {
		parts = append(parts, "closing by "+position.CloseBy.Format("January 2"))
	}
	return strings.Join(parts, ", ")
}

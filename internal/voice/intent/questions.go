package intent

import (
	"cmp"
	"slices"
	"strings"

	"outcry/internal/market"
	"outcry/internal/wording"
)

// needSymbol are the intents that can do nothing without one.
var needSymbol = []Intent{Order, Close, Roll, Manage, Quote, Volatility, Dive, Verdict, Backtest, Optimize, Research, RecordTrade}

// missing is the first thing that a command needs and was not told.
func missing(intent Intent, s Slots) Slot {
	switch {
	case intent == Order && s.Side == "":
		return SideSlot
	case intent == Close && s.All:
		return ""
	case s.Symbol == "" && slices.Contains(needSymbol, intent):
		return SymbolSlot
	case intent == Order && s.Right == "" && (s.Structure == Vertical || s.Structure == "" && (s.hasStrike() || s.hasExpiry())):
		return RightSlot
	case intent == Reprice && !s.priced() && s.Step == 0, intent == MoveStop && !s.hasStop() && s.StopStep == 0:
		return PriceSlot
	}
	return ""
}

var questions = map[Slot]string{
	SideSlot: "Buy or sell?", SymbolSlot: "Which symbol?", RightSlot: "Calls or puts?", PriceSlot: "At what price?",
	QuantitySlot: "How many?", StrikeSlot: "Which strike?", ExpirySlot: "Which expiry?",
}

// Ask turns the command into the question for one slot. Router.Answer takes the reply.
func (c Command) Ask(slot Slot) Command {
	c.Wanted, c.Intent, c.Missing, c.Question = c.Intent, Clarify, slot, questions[slot]
	return c
}

// aspects describe a reading, in the order that a trader says them.
var aspects = []func(Slots) string{
	func(s Slots) string { return string(s.Side) },
	func(s Slots) string {
		if s.isOption() {
			return unless(s.Quantity.IsZero(), s.Quantity.String()+" contracts")
		}
		return unless(s.Quantity.IsZero(), s.Quantity.String()+" shares")
	},
	func(s Slots) string { return unless(s.Dollars == 0, s.Dollars.Dollars()+" worth") },
	func(s Slots) string { return s.Symbol },
	func(s Slots) string { return s.describeExpiry() },
	func(s Slots) string { return s.describeStrikes() },
	func(s Slots) string {
		return unless(s.Structure == "" && s.Right == "" && !s.Shares, cmp.Or(strings.ReplaceAll(string(s.Structure), "_", " "), string(s.Right), "share")+"s")
	},
	func(s Slots) string { return s.RollTo.describeExpiry() },
	func(s Slots) string { return s.RollTo.describeStrikes() },
	func(s Slots) string { return unless(s.Limit == 0, "a limit of "+s.Limit.Dollars()) },
	func(s Slots) string { return unless(s.Stop == 0, "a stop at "+s.Stop.Dollars()) },
	func(s Slots) string { return unless(s.Target == 0, "a target at "+s.Target.Dollars()) },
	func(s Slots) string { return unless(s.Level == 0, s.Level.Dollars()) },
}

func unless(empty bool, text string) string {
	if empty {
		return ""
	}
	return text
}

func (s Series) describeExpiry() string {
	return cmp.Or(unless(s.Expiry == 0, s.Expiry.Format("January 2")), unless(s.ExpiryFrom == 0, s.ExpiryFrom.Format("January")))
}

func (s Series) describeStrikes() string {
	var strikes []string
	for _, strike := range append([]market.Price{s.Strike}, s.Strikes...) {
		if strike != 0 {
			strikes = append(strikes, strike.Dollars())
		}
	}
	return unless(strikes == nil, strings.Join(strikes, "/")+" strike")
}

// whichOf asks between readings by what tells them apart: "A limit of $2.50, or a limit of $250?"
func whichOf(choices []Slots) string {
	described := make([][]string, len(choices))
	for _, aspect := range aspects {
		first := aspect(choices[0])
		if !slices.ContainsFunc(choices, func(choice Slots) bool { return aspect(choice) != first }) {
			continue
		}
		for index, choice := range choices {
			if text := aspect(choice); text != "" {
				described[index] = append(described[index], text)
			}
		}
	}
	phrases := make([]string, len(choices))
	for index, parts := range described {
		phrases[index] = cmp.Or(strings.Join(parts, " "), "the plain one")
	}
	return wording.Capital(strings.Join(phrases, ", or ")) + "?"
}

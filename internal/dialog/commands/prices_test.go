package commands_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"outcry/internal/dialog"
	"outcry/internal/trading/desk"
)

func TestASaleOfSomeAsksHowManyAndTheAnswerCompletesIt(t *testing.T) {
	onFloor(t, func(f *floor) {
		f.trade("buy 200 shares of Ford, no stop", "buy two Ford February 19 14 calls")
		for answer, readBack := range map[string]string{"fifty": "Sell 50 shares", "half": "Sell 100 shares", "all of it": "Sell 200 shares", "everything": "Sell 200 shares"} {
			require.Equal(t, dialog.Asked, f.say("sell some Ford at 14", "How many? You hold 200 shares of F.").Outcome)
			f.say(answer, readBack+" of F at $14.")
		}
		f.say("sell some Ford", "How many?")
		require.NotEqual(t, dialog.Staged, f.say("some").Outcome)
		f.say("sell Ford calls", "How many? You hold 2 F")
		f.say("one", "Sell 1 F February 19 14 call")
	})
}

func TestAChangeOfSizeCountsFromWhatWasReadBack(t *testing.T) {
	onFloor(t, func(f *floor) {
		f.say("buy ten Ford at 13, good till cancelled")
		for _, step := range [][2]string{
			{"double it", "Buy 20 shares"}, {"add five more", "Buy 25 shares"}, {"make it half", "Buy 12 shares"}, {"make it one less", "Buy 11 shares"},
			{"up a nickel", "at $13.05, good"}, {"make it a day order", "at $13.05. Cost"}, {"make it all", "cannot be changed"},
		} {
			f.say(step[0], step[1])
		}
		f.trade("buy 200 shares of Ford, no stop")
		f.say("sell 10 Ford")
		f.say("make it half", "Sell 100 shares")
		f.say("double it", "Sell 200 shares")
		f.say("double it", "cannot be changed")
	})
}

func TestAPlaceInTheQuoteBecomesAFixedLimit(t *testing.T) {
	onFloor(t, func(f *floor) {
		const call = "NVDA270115C00140000"
		quote := must(f.Feed.Quotes([]string{call}))[call]
		f.say(twoCalls+" at the ask", "calls at "+quote.Ask.Dollars()+".")
		f.say("make it the bid", "calls at "+quote.Bid.Dollars()+".")
		f.say("try the mid", "calls at $")
		limit := f.Desk.Snapshot().Staged.Proposal.Limit
		require.True(t, quote.Bid <= limit && limit <= quote.Mid(), limit)

		f.trade(twoCalls + " at 1.50")
		f.say("raise my bid by a dime", "Reprice", "at $1.60.")
		f.say("pull my bid")
		time.Sleep(5 * time.Second)
		require.Empty(t, f.Desk.Snapshot().Orders)

		proposed := f.OfferCommand(router.Route(twoCalls+" at the bid", f.Now()), desk.Assistant).Stage(f.t.Context(), "trace")
		require.True(t, proposed.Data.(desk.Ticket).Proposal.Fixed, proposed.Text)
		f.trade(twoCalls)
		quote = must(f.Feed.Quotes([]string{call}))[call]
		f.say("sell my NVDA calls at the ask", "Sell 2 NVDA January 15 140 calls at "+quote.Ask.Dollars()+".")
		f.say("sell one NVDA call at the bid", "Sell 1 NVDA January 15 140 call at "+quote.Bid.Dollars()+".")
	})
}

func TestAStopMovesByAStepAndARollByADistance(t *testing.T) {
	onFloor(t, func(f *floor) {
		f.trade("buy ten Apple with a stop at 240", twoCalls)
		f.say("raise my stop on Apple by two dollars", "$242")
		f.say("roll my NVDA calls up five dollars", "Buy 2 NVDA January 15 145 calls")
		f.say("roll up my NVDA calls by 10", "Buy 2 NVDA January 15 150 calls")
		f.say("roll half my NVDA calls up a strike", "Sell 1 NVDA January 15 140 call", "Buy 1 NVDA January 15 142.5 call")
		f.say("roll my NVDA calls to 18 days", "NVDA January 22 140 calls")
		f.say("buy ten NVDA with a $5 stop", "A stop is a price")
		f.say("roll my NVDA calls out a month for a credit", "takes no net price")
	})
}

func TestWhatOutcryDoesNotDoGetsAReasonAndLeavesNothingStaged(t *testing.T) {
	onFloor(t, func(f *floor) {
		f.trade("buy ten NVDA")
		for said, reason := range map[string]string{
			"sell 10 NVDA with a stop at 130": "no stop orders", "sell NVDA if it drops below 130": "no conditional orders",
			"add a trailing stop": "strategy note", "sell my NVDA and buy Tesla": "One order at a time", "short 5 NVDA": "short", "short 5 Tesla": "short",
		} {
			f.say("buy ten Ford")
			require.Equal(t, dialog.Refused, f.say(said, reason).Outcome, said)
			f.say("send it", "Not sent")
		}
		f.requireHeld("NVDA 10")
	})
}

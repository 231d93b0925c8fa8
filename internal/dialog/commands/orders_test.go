package commands_test

import (
	"testing"
	"time"

	"github.com/shopspring/decimal"
	"github.com/stretchr/testify/require"

	"outcry/internal/dialog"
	"outcry/internal/market"
	"outcry/internal/trading/desk"
	"outcry/internal/trading/strategy"
)

const twoCalls = "buy two NVDA January 15 140 calls"

func TestTheWordsReachTheReadBack(t *testing.T) {
	onFloor(t, func(f *floor) {
		f.trade("buy 200 shares of Ford, no stop")
		for said, readBack := range map[string]string{
			"buy $1,000 worth of Ford":                                  "Buy 76 shares of F",
			"buy ten Apple at 249 with a stop at 240, good till cancel": "Buy 10 shares of AAPL at $249, good till cancelled. Cost $2,490, risking $90 to a stop at $240.",
			"buy one at the money NVDA put 30 days out":                 "Buy 1 NVDA February 5 135 put",
			"buy one in the money NVDA call in February":                "Buy 1 NVDA February 19 127.5 call",
			"buy one 30 delta NVDA call expiring January 29":            "Buy 1 NVDA January 29 145 call",
			"sell two February 14 covered calls on Ford":                "Sell 2 F February 19 14 calls",
			"sell a Ford February 19 12 cash secured put":               "may have to buy the shares for $1,200",
			"sell a NVDA January 29 140 145 call spread":                "Sell 1 NVDA January 29 140, 145 call spread for a credit",
			"buy a NVDA January 29 straddle":                            "Buy 1 NVDA January 29 135 straddle for a debit",
			"sell 50 Ford":                                              "Sell 50 shares of F at the market",
			"sell half my Ford at 14":                                   "Sell 100 shares of F at $14.",
			"close everything":                                          "Close everything: 1 position",
		} {
			f.say(said, "Practice account.", readBack)
		}
		f.requireHeld("F 200")
	})
}

func TestTheMarketSettlesANumberOrTheUserIsAsked(t *testing.T) {
	onFloor(t, func(f *floor) {
		f.say(twoCalls+" at two fifty", "at $2.50.")
		f.say("buy ten Apple at two fifty", "at $250.")
		f.say("buy one SPY January 15 690 call at three fifty", "at $3.50.")
		f.say("buy two NVDA January 15 calls", "NVDA January 15 1")
		require.Equal(t, dialog.Asked, f.say("buy two Ford January 15 calls").Outcome)
		f.say("buy two NVDA January 15 141 calls", "no 141 strike")
		require.Nil(t, f.Desk.Snapshot().Staged)
	})
}

func TestSeveralMatchesGetAQuestionAndTheAnswerCompletesTheOrder(t *testing.T) {
	onFloor(t, func(f *floor) {
		f.trade("buy 10 NVDA shares", twoCalls, "buy one NVDA January 15 130 put")
		f.say("close half of my NVDA position", "Which do you mean")
		f.say("send it", "Not sent")
		f.say("the calls", "Sell 1 NVDA January 15 140 call")
		f.send()
		f.requireHeld("NVDA 10, NVDA270115C00140000 1, NVDA270115P00130000 1")

		f.trade("buy 10 Apple at 240", "buy 10 Apple at 241")
		f.say("cancel my Apple order", "Which do you mean")
		f.say("the second one", "Cancelling")
		f.trade("reprice Apple to 242")
		require.Equal(t, "You have 1 working order.\nBuy 10 shares of AAPL at $242.\nThe broker also holds 1 protective stop.", f.say("show my orders").Text)
	})
}

func TestAnAmendmentKeepsTheContractThatWasReadBack(t *testing.T) {
	onFloor(t, func(f *floor) {
		first := f.say("buy some NVDA calls").Data.(desk.Ticket).Proposal.Legs
		require.NoError(t, f.broker.SetPrice("NVDA", 128*market.Dollar))
		require.Equal(t, first, f.say("make it three", "Buy 3").Data.(desk.Ticket).Proposal.Legs)
		f.say("puts instead", "Buy 3 NVDA", "puts")
	})
}

func TestTheNearestOrderIsSuggestedAndNeverStagedUnasked(t *testing.T) {
	onFloor(t, func(f *floor) {
		f.say("why was that refused", "No order has been refused")
		f.say("buy 100 NVDA January 15 140 calls", "Refused.", "You could buy 8 NVDA January 15 140 calls")
		f.say("send it", "Not sent")
		f.say("why was that refused", "risk_per_trade", "$2,000")
		f.say("do that", "Buy 8 NVDA January 15 140 calls")
		f.say("make it two", "Buy 2")
		f.send()
		f.requireHeld("NVDA270115C00140000 2")
	})
}

func TestTheGateRunsAgainAtSendIt(t *testing.T) {
	onFloor(t, func(f *floor) {
		f.say("buy 100 Apple")
		require.NoError(t, f.broker.Transfer(decimal.NewFromInt(-80_000)))
		require.NoError(t, f.Desk.Refresh(f.t.Context()))
		f.say("send it", "Not sent. Refused.")
		f.say("buy 1 Apple")
		time.Sleep(31 * time.Second)
		f.say("send it", "Not sent.")
		f.say("again", "Buy 1 share of AAPL")
		f.send()
		f.requireHeld("AAPL 1")
	})
}

func TestATighterStopIsImmediateAndALooserOneIsConfirmed(t *testing.T) {
	onFloor(t, func(f *floor) {
		f.trade(twoCalls, "turn on autopilot")
		require.Equal(t, dialog.Answered, f.say("move my stop to 1.80").Outcome)
		require.Equal(t, dialog.Asked, f.say("move my stop on NVDA to 130").Outcome)
		require.Equal(t, dialog.Staged, f.say("move my stop on NVDA to 1.10").Outcome)
		f.say("what's my stop on NVDA", "stop $1.80")
		f.send()
		f.say("what's my stop on NVDA", "stop $1.10")
	})
}

func TestATighterStopFromUnaddressedSpeechIsOnlyStaged(t *testing.T) {
	onFloor(t, func(f *floor) {
		f.trade(twoCalls)
		overheard := &dialog.Turn{Command: router.Route("move my stop to 1.80", f.Now())}
		reply := f.Order(f.t.Context(), overheard).Offer.Stage(f.t.Context(), "trace")
		require.NotEmpty(t, reply.StagedID)
		require.NotContains(t, f.say("what's my stop").Text, "$1.80")
	})
}

func TestAutopilotSendsTheUsersOwnOrdersAndNothingElse(t *testing.T) {
	onFloor(t, func(f *floor) {
		f.say("turn on autopilot")
		require.False(t, f.Desk.Snapshot().Autopilot())
		f.send()
		require.Equal(t, dialog.Sent, f.say("buy 10 Apple").Outcome)
		require.Equal(t, dialog.Staged, f.say(twoCalls+" at 250").Outcome, "reading 250 as 2.50 is a guess")
		time.Sleep(40 * time.Second)
		require.Equal(t, dialog.Staged, f.say("close everything").Outcome)
		f.say("cancel")

		idea := desk.Trade{Request: strategy.Request{Shape: strategy.Single, Side: market.Buy, Symbol: "NVDA", Right: market.Call}}
		require.Equal(t, dialog.Staged, f.dialog.Announce(f.t.Context(), "", dialog.Reply{Offer: f.Offer(idea, desk.Dive)}).Outcome)
		f.say("make it one", "Buy 1 NVDA", "waits for your confirmation")
		f.say("autopilot off", "Autopilot is off.")
		require.Equal(t, dialog.Staged, f.say("buy 10 Apple").Outcome)
		f.requireHeld("AAPL 10")
	})
}

func TestWordsCannotClearTheKillSwitchOrBlockAnExit(t *testing.T) {
	onFloor(t, func(f *floor) {
		f.trade(twoCalls)
		f.say("halt trading", "Trading is halted.")
		f.say("resume trading", "only by hand")
		f.say("buy 1 Ford", "Refused. Trading is halted")
		f.say("turn on autopilot", "stays off")
		f.trade("sell my NVDA calls")
		f.requireHeld("")
		require.True(t, f.Desk.Snapshot().Halted)
	})
}

func TestRollsAndManagingAPositionOpenedElsewhere(t *testing.T) {
	onFloor(t, func(f *floor) {
		require.NoError(t, f.broker.Trade("F", 100))
		require.NoError(t, f.Desk.Refresh(f.t.Context()))
		f.say("what's my stop on Ford", "not managed")
		f.say("manage my Ford position", "Managing 100 shares of F")
		f.trade("sell a Ford February 14 covered call", "roll my Ford call out a month")
		time.Sleep(5 * time.Second)
		f.requireHeld("F 100, F270319C00014000 -1")
	})
}

package commands_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"outcry/internal/dialog"
	"outcry/internal/dialog/commands"
	"outcry/internal/market"
	"outcry/internal/practice"
)

func TestQuestionsAboutTheMarket(t *testing.T) {
	onFloor(t, func(f *floor) {
		require.NoError(t, f.broker.SetPrice("NVDA", 135*market.Dollar))
		f.say("show the chain", "Say which stock.")
		f.say("quote Nvidia", "NVDA is $135", "on the day")
		f.say("show the chain", "NVDA is $135", "| call bid", "| put bid", "\n135 ")
		f.say("NVDA February put chain", "February 19 options")
		quote, _ := f.broker.Quote("NVDA270115C00140000")
		f.say("quote the NVDA January 15 140 call", "bid "+quote.Bid.Dollars()+", ask "+quote.Ask.Dollars())
		f.say("quote the NVDA January 15 141 call", "No 141 strike is listed; the nearest is the NVDA January 15 140 call.")
		f.say("quote the NVDA January 14 140 call", "no options that expire on January 14")
		f.say("what's the implied volatility on NVDA", "NVDA implied volatility is 4", "Realised")
		f.say("what's the delta of the NVDA January 15 135 put", "delta -0.4")

		f.broker.SetQuoteFault("NVDA", practice.Stale)
		time.Sleep(5 * time.Minute)
		f.say("quote Nvidia", "That is as of")
		f.broker.SetQuoteFault("NVDA", practice.Crossed)
		f.say("quote Nvidia", "no two-sided market")
	})
}

func TestQuestionsAboutTheAccount(t *testing.T) {
	onFloor(t, func(f *floor) {
		f.say("show my positions", "You have no positions.")
		f.trade("buy 200 Ford at 13.20, no stop", "sell a Ford February 14 covered call", "buy 10 Apple")
		require.NoError(t, f.broker.SetPrice("AAPL", 260*market.Dollar))
		require.NoError(t, f.Desk.Refresh(f.t.Context()))
		require.Contains(t, f.say("show my positions", "You have 3 positions.").Speech, "Short 1 F February 19 14 call")
		f.say("how is my Apple position doing", "10 shares of AAPL: up $", ", or 4%")
		f.say("what's my P&L", "You are up $", "equity of $100,")
		f.say("what's my buying power", "You have $94,9")
		require.Contains(t, f.say("risk status", "Confirm mode.", "Exposure to F").Speech, "Daily loss: $0 of $3,000.")

		greeks := f.say("what are my greeks", "AAPL: delta of 10 shares.").Data.(map[string]market.Greeks)["F"]
		require.InDelta(t, 170, greeks.Delta, 10, "200 shares less a call of about 30 delta")
		require.Positive(t, greeks.Theta)
		require.Negative(t, greeks.Vega)
	})
}

func TestAFailedQueryIsNeverToldAsAnEmptyAccount(t *testing.T) {
	onFloor(t, func(f *floor) {
		for _, question := range []string{"show my positions", "what's my P&L", "what's my buying power", "show my orders", "what are my greeks", "quote Apple"} {
			require.Equal(t, dialog.Failed, f.say(question).Outcome, question)
		}
		require.NotContains(t, commands.Status(f.Desk.Snapshot()), "no positions")
	}, func(f *floor) { f.offline.Store(true) })
}

func TestASpokenEarningsDateReachesTheGate(t *testing.T) {
	onFloor(t, func(f *floor) {
		f.say("when does Nvidia report", "I have no earnings date")
		f.say(twoCalls, "Earnings date unknown.")
		f.say("NVDA reports earnings on January 12", "NVDA reports on January 12, in 8 days.")
		f.say(twoCalls, "Earnings January 12, before expiry.")
		f.say("NVDA reports earnings on January 5")
		require.Equal(t, dialog.Refused, f.say(twoCalls).Outcome)
		f.say("SPY reports earnings on January 12", "is a fund")
	})
}

func TestTheFarewellNamesWhatLosesItsProtection(t *testing.T) {
	onFloor(t, func(f *floor) {
		f.trade(twoCalls, "buy 10 Apple", "buy 5 Tesla at $380")
		require.Equal(t, "Outcry is stopping. Until it runs again, nothing protects: 2 NVDA January 15 140 calls. "+
			"The broker keeps 1 protective stop. Your order to buy 5 shares of TSLA at $380 may still fill, with no stop.",
			commands.Farewell(f.Desk.Snapshot()))
	})
}

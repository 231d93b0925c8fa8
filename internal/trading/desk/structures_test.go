package desk

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"outcry/internal/market"
	"outcry/internal/trading/strategy"
)

func coveredCall(stock string, quantity int64) Trade {
	return options(market.Sell, strategy.Single, stock, market.Call, quantity)
}

func TestCreditSpreadIsOneOrderWithTheRightSignAndLoss(t *testing.T) {
	r := newRig(t)
	trade := options(market.Sell, strategy.Vertical, "NVDA", market.Put, 2)
	trade.Strikes = []market.Price{120 * market.Dollar, 125 * market.Dollar}
	ticket := r.fill(trade)
	p := ticket.Proposal
	require.Negative(t, p.Limit)
	require.Contains(t, ticket.ReadBack, "for a credit of at least "+p.Limit.Abs().Dollars())
	require.Contains(t, ticket.ReadBack, "You can lose "+market.Dollars(p.Legs.Worth(5*market.Dollar+p.Limit, p.Quantity)))
	require.Len(t, r.orders(opening)[0].Legs, 2)
	require.Len(t, r.snapshot().Positions, 1)

	trade.Quantity = count(6)
	require.Contains(t, codes(r.refusal(trade)), "risk_per_trade", "the gate counts the width, not the credit")

	r.movePrice("NVDA", 0.88)
	r.pass(15 * time.Second)
	require.Empty(t, r.broker.Ledger().Positions)
	r.requireTold("for a debit of")
}

func TestOptionsLevelIsRespected(t *testing.T) {
	r := newRig(t)
	r.broker.SetOptionsLevel(2)
	r.pass(10 * time.Second)
	require.Equal(t, []string{"options_level"}, codes(r.refusal(options(market.Buy, strategy.Vertical, "NVDA", market.Call, 1))))
	r.order(buyCalls("NVDA", 1))
}

func TestClosingOneLegOfASpread(t *testing.T) {
	for leg, left := range []int{0, 1} {
		r := newRig(t)
		legs := r.fill(options(market.Buy, strategy.Vertical, "NVDA", market.Call, 1)).Proposal.Legs
		r.fill(Close{Selector: exactly(legs[leg : leg+1])})
		require.Zero(t, r.held(legs[1].Symbol), "the short never outlasts the long")
		require.Len(t, r.broker.Ledger().Positions, left)
		require.Len(t, r.snapshot().Positions, left)
	}
}

func TestSharesThatCoverACallGoAfterIt(t *testing.T) {
	for name, exit := range map[string]func(*rig){
		"spoken": func(r *rig) {
			require.Contains(r, r.order(shares(market.Sell, "F", 250)).ReadBack, "First I buy back 2 F")
		},
		"stop": func(r *rig) { r.movePrice("F", 0.9) },
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.fill(shares(market.Buy, "F", 250))
			r.fill(coveredCall("F", 2))
			require.EqualValues(t, 50, r.open(protecting)[0].Quantity.IntPart(), "only shares that cover no call have a stop at the broker")
			require.Contains(t, codes(r.refusal(coveredCall("F", 1))), "uncovered_short")
			exit(r)
			r.pass(20 * time.Second)
			require.Empty(t, r.broker.Ledger().Positions)
			require.Zero(t, r.told("cannot yet close"))
		})
	}
}

func TestSellingSpareSharesLeavesTheCallAlone(t *testing.T) {
	r := newRig(t)
	r.fill(shares(market.Buy, "F", 250))
	call := r.fill(coveredCall("F", 2)).Proposal.Legs[0].Symbol
	r.fill(shares(market.Sell, "F", 50))
	require.EqualValues(t, -2, r.held(call))
	r.fill(shares(market.Sell, "F", 1))
	require.EqualValues(t, -1, r.held(call))
	require.EqualValues(t, 199, r.held("F"))
}

func TestCoveredCallHasNoStopAndMayBeAssigned(t *testing.T) {
	r := newRig(t)
	require.NoError(t, r.broker.Trade("F", 100))
	r.pass(10 * time.Second)
	expiry := r.fill(coveredCall("F", 1)).Proposal.Legs.Expiry()
	r.movePrice("F", 2)
	r.sleepUntil(expiry.At(15, 30))
	require.Empty(t, r.orders(closing))
	r.sleepUntil(expiry.AddDays(3).At(10, 0))
	r.requireTold("You were assigned on 1 F")
	require.Empty(t, r.snapshot().Positions)
}

func TestRollClosesThenOpens(t *testing.T) {
	r := newRig(t)
	r.fill(shares(market.Buy, "KO", 100))
	old := r.fill(coveredCall("KO", 1)).Proposal.Legs.Contracts()[0]
	ticket := r.fill(Roll{Selector: Selector{Symbol: "KO"}, Direction: 1, DaysFurther: 30})
	r.pass(10 * time.Second)
	rolled := ticket.Proposal.Legs.Contracts()[0]
	require.InDelta(t, 30, int(rolled.Expiry-old.Expiry), 4)
	require.Greater(t, rolled.Strike, old.Strike)
	require.Zero(t, r.held(old.Symbol()))
	require.EqualValues(t, -1, r.held(rolled.Symbol()))
}

func TestRefusedRollOffersTheCloseAlone(t *testing.T) {
	r := newRig(t)
	symbol := r.holdCalls(1)
	r.halt()
	offer := r.refusal(Roll{Selector: Selector{Symbol: "NVDA"}}).Offer
	require.Equal(t, KindClose, offer.Kind)
	require.NoError(t, r.do(func(m *machine) error {
		staged, _ := m.stage(*offer)
		_ = m.readBack(staged.ID)
		_, err := m.confirm(staged.ID)
		return err
	}))
	r.pass(10 * time.Second)
	require.Zero(t, r.held(symbol))
	require.Empty(t, r.broker.Ledger().Positions)
}

func TestRollsOpeningHalfIsGatedAgainAfterTheClose(t *testing.T) {
	r := newRig(t)
	r.holdCalls(1)
	r.order(Roll{Selector: Selector{Symbol: "NVDA"}})
	r.halt()
	r.pass(20 * time.Second)
	require.Empty(t, r.broker.Ledger().Positions)
	r.requireTold("was not sent. Refused. Trading is halted")
}

func TestBrokerStopIsLiftedAroundOtherOrdersAndRestored(t *testing.T) {
	r := newRig(t)
	protected := func() (units int64) {
		for _, o := range r.open(protecting) {
			require.Equal(t, market.GoodTillCancelled, o.TimeInForce)
			units += o.Quantity.IntPart()
		}
		return units
	}
	r.fill(shares(market.Buy, "F", 100))
	require.EqualValues(t, 100, protected())
	require.Empty(t, r.snapshot().Unprotected())

	r.fill(shares(market.Buy, "F", 20))
	require.EqualValues(t, 120, protected())
	r.fill(shares(market.Sell, "F", 30))
	require.EqualValues(t, 90, protected())

	require.NoError(t, r.w.broker.Cancel(r.open(protecting)[0].ID))
	r.pass(10 * time.Second)
	require.EqualValues(t, 90, protected(), "one cancelled in the broker's app comes back")

	r.halt()
	r.pass(10 * time.Second)
	require.EqualValues(t, 90, protected(), "the kill switch keeps protective orders")

	r.movePrice("F", 0.9)
	r.elapse(time.Hour)
	require.Zero(t, r.held("F"), "it works with the daemon off")
	r.start()
	r.pass(5 * time.Second)
	r.requireTold("the stop at the broker sold")
	require.Empty(t, r.snapshot().Positions)
}

func TestOptionsAreNamedAsLosingProtectionAtShutdown(t *testing.T) {
	r := newRig(t)
	r.holdCalls(1)
	r.fill(shares(market.Buy, "F", 1))
	r.broker.HoldFills(true)
	r.order(shares(market.Buy, "T", 1))
	r.pass(time.Second)
	r.step(command((*machine).beginShutdown))
	require.True(t, r.until(windDown, r.m.atRest))
	require.Empty(t, r.open(opening))
	unprotected := r.snapshot().Unprotected()
	require.Len(t, unprotected, 1)
	require.Equal(t, market.LongOption, unprotected[0].Structure)
}

func TestARestingOrderLeavesTheOtherSharesProtected(t *testing.T) {
	r := newRig(t)
	r.fill(shares(market.Buy, "NVDA", 100))
	ticket := r.fill(Close{Selector: Selector{Symbol: "NVDA"}, Quantity: count(10), Limit: r.spot("NVDA").Scale(1.1).Round(market.Cent), GoodTillCancelled: true})
	r.sleepUntil(monday.Add(10 * time.Hour))
	require.EqualValues(t, 90, r.snapshot().Positions[0].StopAtBroker.IntPart(), ticket.ReadBack)
}

func TestABrokenSpreadKeepsNoStop(t *testing.T) {
	r := newRig(t)
	trade := options(market.Buy, strategy.Vertical, "NVDA", market.Call, 1)
	trade.NoStop = true
	legs := r.fill(trade).Proposal.Legs
	short := legs.Contracts()[1]
	r.fill(Close{Selector: Selector{Symbol: "NVDA", Shape: strategy.Single, Right: market.Call, Strikes: []market.Price{short.Strike}}})
	require.Zero(t, r.held(short.Symbol()))
	require.Nil(t, r.snapshot().Positions[0].Stop)
}

func TestARestingBidForTheShortLegLeavesTheSpreadsStop(t *testing.T) {
	r := newRig(t)
	legs := r.fill(options(market.Sell, strategy.Vertical, "NVDA", market.Put, 1)).Proposal.Legs
	short := legs.Contracts()[0]
	r.fill(Close{Selector: Selector{Symbol: "NVDA", Shape: strategy.Single, Right: market.Put, Strikes: []market.Price{short.Strike}}, Limit: 5 * market.Cent})
	require.NoError(t, r.do(func(m *machine) error { _, err := m.cancelOrders(Selector{Symbol: "NVDA"}); return err }))
	r.pass(20 * time.Second)
	require.Len(t, r.snapshot().Positions, 1, "nothing traded, so the spread is whole")
}

func TestARollKeepsNoStop(t *testing.T) {
	r := newRig(t)
	trade := buyCalls("NVDA", 1)
	trade.NoStop = true
	r.fill(trade)
	ticket := r.fill(Roll{Selector: Selector{Symbol: "NVDA"}})
	r.pass(12 * time.Second)
	require.Nil(t, r.snapshot().Positions[0].Stop, ticket.ReadBack)
}

func TestACancelledRollOpensNothing(t *testing.T) {
	r := newRig(t)
	r.holdCalls(1)
	r.broker.HoldFills(true)
	r.order(Roll{Selector: Selector{Symbol: "NVDA"}})
	r.pass(time.Second)
	r.broker.HoldCancels(true)
	require.NoError(t, r.do(func(m *machine) error { _, err := m.cancelOrders(Selector{Symbol: "NVDA"}); return err }))
	r.pass(time.Second)
	r.movePrice("NVDA", 1.003)
	r.broker.HoldFills(false)
	r.pass(2 * time.Second)
	r.broker.HoldCancels(false)
	r.pass(15 * time.Second)
	require.Equal(t, 1, r.told("Filled: bought"), "the user cancelled the roll")
}

func TestARollUpToALowerStrikeIsQuestioned(t *testing.T) {
	r := newRig(t)
	r.holdCalls(1)
	_, err := r.preview(Roll{Selector: Selector{Symbol: "NVDA"}, Direction: 1, To: strategy.Request{Strikes: []market.Price{120 * market.Dollar}}})
	require.ErrorContains(t, err, "lies the other way")
}

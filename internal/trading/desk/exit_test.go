package desk

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"outcry/internal/market"
	"outcry/internal/practice"
	"outcry/internal/trading/strategy"
)

func (r *rig) holdCalls(quantity int64) (symbol string) {
	return r.fill(buyCalls("NVDA", quantity)).Proposal.Legs[0].Symbol
}

func TestStopFiresUnderEveryControlOfOurs(t *testing.T) {
	for name, obstacle := range map[string]func(*rig){
		"nothing in the way":    func(*rig) {},
		"halted":                (*rig).halt,
		"journal locked":        func(r *rig) { r.lock(r) },
		"strategy note broken":  func(r *rig) { r.editRules("long_options: {stop: [") },
		"after a restart":       func(r *rig) { r.start(); r.pass(time.Second) },
		"rate limit nearly out": func(r *rig) { r.m.charge(entryShare - len(r.m.meter.sent)) },
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			symbol := r.holdCalls(2)
			obstacle(r)
			r.movePrice("NVDA", 0.9)
			r.pass(10 * time.Second)
			require.Zero(t, r.held(symbol))
			r.requireTold("Stop hit")
			require.Equal(t, 1, r.told("Closed: sold 2"))
		})
	}
}

func TestTargetTrailAndTimeStopClose(t *testing.T) {
	for reason, happen := range map[string]func(*rig){
		"target": func(r *rig) { r.movePrice("NVDA", 1.1) },
		"trailing stop": func(r *rig) {
			r.editRules("long_options: {trail: 20%}")
			r.movePrice("NVDA", 1.03)
			r.pass(10 * time.Second)
			r.start()
			r.movePrice("NVDA", 0.975)
		},
		"time stop": func(r *rig) {
			r.editRules("long_options: {max_days_held: 1, stop: none, target: none}")
			r.sleepUntil(monday.Add(25 * time.Hour))
		},
	} {
		t.Run(reason, func(t *testing.T) {
			r := newRig(t)
			symbol := r.holdCalls(1)
			happen(r)
			r.pass(10 * time.Second)
			require.Zero(t, r.held(symbol))
			trades, err := ClosedTrades(t.Context(), r.journal, "NVDA", 5)
			require.NoError(t, err)
			require.Len(t, trades, 1)
			require.Equal(t, reason, trades[0].Reason)
			require.True(t, trades[0].Profit.Equal(r.broker.Ledger().Cash.Sub(count(100_000))))
		})
	}
}

func TestClosedIsSaidOnlyAfterTheFill(t *testing.T) {
	r := newRig(t)
	r.holdCalls(1)
	r.broker.HoldFills(true)
	r.order(closeAll("NVDA"))
	r.pass(40 * time.Second)
	require.Zero(t, r.told("Closed"))
	r.requireTold("I cannot yet close")

	sent := r.orders(closing)
	require.Greater(t, -sent[0].Limit, -sent[len(sent)-1].Limit, "it starts near the midpoint and walks")
	r.broker.HoldFills(false)
	r.pass(10 * time.Second)
	r.requireTold("Closed")
}

func TestWalkNeverPassesTheFarSide(t *testing.T) {
	r := newRig(t)
	symbol := r.holdCalls(1)
	r.broker.HoldFills(true)
	r.watch = func(e effect) {
		if sent, ok := e.(submit); ok {
			require.GreaterOrEqual(t, -sent.request.Limit, r.m.quotes[symbol].Bid)
		}
	}
	r.order(closeAll("NVDA"))
	r.pass(time.Minute)
	require.NotEmpty(t, r.orders(closing))
}

func TestStopCoversAPartialFillAndCancelsTheRestFirst(t *testing.T) {
	r := newRig(t, func(p *practice.Options, _ *Options) { p.PartialFills = 1 })
	symbol := r.order(buyCalls("NVDA", 3)).Proposal.Legs[0].Symbol
	require.True(t, r.until(10*time.Second, func() bool { return r.held(symbol) > 0 }))
	r.broker.HoldFills(true)
	require.Less(t, r.held(symbol), int64(3))
	r.movePrice("NVDA", 0.9)
	r.pass(3 * time.Second)
	require.Empty(t, r.open(opening))
	r.broker.HoldFills(false)
	r.pass(20 * time.Second)
	require.Zero(t, r.held(symbol))
}

func TestExitsNeverTouchTheUsersOwnShares(t *testing.T) {
	for name, exit := range map[string]func(*rig){
		"stop at the broker": func(r *rig) { r.movePrice("F", 0.9) },
		"target":             func(r *rig) { r.movePrice("F", 1.2) },
		"close my position": func(r *rig) {
			require.Contains(r, r.order(closeAll("F")).ReadBack, "Your other 500 shares of F will stay.")
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			require.NoError(t, r.broker.Trade("F", 500))
			r.fill(shares(market.Buy, "F", 10))
			require.EqualValues(t, 510, r.held("F"))
			exit(r)
			r.pass(time.Minute)
			require.EqualValues(t, 500, r.held("F"))
			require.Empty(t, r.open(""))
		})
	}
}

func TestCloseIsClampedAndMergesWithTheStop(t *testing.T) {
	r := newRig(t)
	symbol := r.holdCalls(3)
	r.broker.HoldFills(true)
	r.fill(Close{Selector: Selector{Symbol: "NVDA"}, Quantity: count(1), Limit: 9 * market.Dollar})
	ticket := r.order(Close{Selector: Selector{Symbol: "NVDA"}, Quantity: count(10), Limit: 8 * market.Dollar})
	require.Contains(t, ticket.ReadBack, "Sell 2 ")
	r.pass(2 * time.Second)
	_, err := r.stage(Close{Selector: Selector{Symbol: "NVDA"}, Limit: 7 * market.Dollar})
	require.ErrorContains(t, err, "already working")

	r.movePrice("NVDA", 0.9)
	r.pass(5 * time.Second)
	require.Empty(t, r.open(resting))
	require.Len(t, r.open(closing), 1)
	_, err = r.stage(closeAll("NVDA"))
	require.ErrorContains(t, err, "already working")
	r.broker.HoldFills(false)
	r.pass(5 * time.Second)
	require.Zero(t, r.held(symbol))
}

func TestSellingWhatIsHeldIsACloseEvenWhenHalted(t *testing.T) {
	r := newRig(t)
	symbol := r.holdCalls(2)
	r.halt()
	sale := options(market.Sell, strategy.Single, "NVDA", market.Call, 1)
	require.Contains(t, codes(r.refusal(sale)), "halted", "to open, it is an entry")
	sale.ToOpen = false
	require.Equal(t, KindClose, r.fill(sale).Kind)
	require.EqualValues(t, 1, r.held(symbol))
}

func TestSellingWhatIsNotHeldIsRefused(t *testing.T) {
	r := newRig(t)
	for _, sale := range []Trade{
		shares(market.Sell, "F", 10), options(market.Sell, strategy.Single, "F", market.Call, 1), options(market.Sell, strategy.Straddle, "NVDA", "", 1),
	} {
		require.Contains(t, codes(r.refusal(sale)), "uncovered_short")
	}
}

func TestSeveralMatchingPositionsAreAskedAbout(t *testing.T) {
	r := newRig(t)
	symbol := r.holdCalls(1)
	r.fill(shares(market.Buy, "NVDA", 5))
	_, err := r.stage(closeAll("NVDA"))
	var ambiguous *Ambiguous
	require.ErrorAs(t, err, &ambiguous)
	r.fill(Close{Selector: ambiguous.Choices[0].Selector})
	require.Zero(t, r.held(symbol))
	require.EqualValues(t, 5, r.held("NVDA"))
}

func TestCloseWaitsForTheOpenWithTheStopInPlace(t *testing.T) {
	r := newRig(t)
	r.fill(shares(market.Buy, "F", 10))
	r.sleepUntil(monday.Add(9 * time.Hour))
	require.Contains(t, r.fill(closeAll("F")).ReadBack, "waits for the open")
	r.start()
	r.pass(time.Minute)
	require.Len(t, r.open(protecting), 1)
	require.Empty(t, r.orders(closing))
	require.Zero(t, r.told("cannot yet close"))

	r.sleepUntil(market.DateOf(monday).AddDays(1).At(9, 29))
	r.pass(75 * time.Second)
	require.Zero(t, r.held("F"))
}

func TestLongOptionsAreClosedAheadOfExpiry(t *testing.T) {
	friday := market.DateOf(monday).AddDays(4)
	weekly := buyCalls("NVDA", 1)
	weekly.ExpiryFrom, weekly.ExpiryTo, weekly.Delta = friday, friday, 0.8
	for name, c := range map[string]struct{ opened, stillHeld time.Time }{
		"the trading day before": {monday, friday.AddDays(-1).At(14, 44)},
		"opened after that":      {friday.AddDays(-1).At(15, 30), friday.At(14, 44)},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.editRules("long_options: {stop: none, target: none}")
			r.sleepUntil(c.opened.Add(time.Minute))
			symbol := r.fill(weekly).Proposal.Legs[0].Symbol
			r.sleepUntil(c.stillHeld)
			require.EqualValues(t, 1, r.held(symbol))
			r.pass(2 * time.Minute)
			require.Zero(t, r.held(symbol))
			r.requireTold("Expiry is near")
		})
	}
}

func TestCloseWithNoQuoteGoesAtTheMarket(t *testing.T) {
	r := newRig(t)
	symbol := r.holdCalls(1)
	r.feedDown = true
	r.pass(10 * time.Second)
	require.Contains(t, r.order(closeAll("NVDA")).ReadBack, "I have no price")
	r.pass(20 * time.Second)
	require.Zero(t, r.held(symbol))
}

func TestCaseGoneClosesOnlyTheRobosAndOnlyInAutopilot(t *testing.T) {
	r := newRig(t)
	r.fill(shares(market.Buy, "F", 10))
	p := r.m.Positions[0]
	caseGone := func(m *machine) error { return m.caseGone(p.ID) }
	p.Owner = Robo
	require.ErrorIs(t, r.do(caseGone), ErrNotAuto)
	r.order(AutopilotOn{})
	p.Owner = User
	require.Error(t, r.do(caseGone))
	p.Owner = Robo
	require.NoError(t, r.do(caseGone))
	r.pass(10 * time.Second)
	require.Zero(t, r.held("F"))
}

func TestTheTargetLeavesASpokenLimitAlone(t *testing.T) {
	r := newRig(t)
	r.fill(shares(market.Buy, "NVDA", 10))
	r.fill(Close{Selector: Selector{Symbol: "NVDA"}, Limit: r.spot("NVDA").Scale(1.3).Round(market.Cent), GoodTillCancelled: true})
	r.movePrice("NVDA", 1.16)
	r.pass(20 * time.Second)
	require.EqualValues(t, 10, r.held("NVDA"))
}

func TestSellSomeIsNotSellAll(t *testing.T) {
	r := newRig(t, withLimits(func(o *Options) { o.Limits.Core = []string{"NVDA"} }))
	require.NoError(t, r.broker.Trade("NVDA", 500))
	r.pass(10 * time.Second)
	_, err := r.preview(shares(market.Sell, "NVDA", 0))
	require.EqualError(t, err, "How many? You hold 500 shares of NVDA.")
}

func TestASaleWithAStopIsNotAMarketSale(t *testing.T) {
	r := newRig(t)
	r.holdCalls(2)
	sale := options(market.Sell, strategy.Single, "NVDA", market.Call, 2)
	sale.ToOpen, sale.Strikes, sale.Stop = false, []market.Price{140 * market.Dollar}, strategy.Level{Price: 250 * market.Cent}
	_, err := r.preview(sale)
	require.ErrorContains(t, err, "move its stop")
}

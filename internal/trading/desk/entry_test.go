package desk

import (
	"encoding/json"
	"net/http"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"outcry/internal/market"
	"outcry/internal/practice"
	"outcry/internal/store"
	"outcry/internal/trading/strategy"
)

func TestOrderIsReadBackConfirmedAndFilledUnderOneTrace(t *testing.T) {
	r := newRig(t)
	ticket, err := r.stage(buyCalls("NVDA", 0))
	require.NoError(t, err)
	p := ticket.Proposal
	require.Equal(t, "Practice account. Buy "+p.Legs.Describe(p.Quantity)+" at up to "+p.Limit.Dollars()+". You can lose "+
		market.Dollars(p.Legs.Worth(p.Limit, p.Quantity))+". Earnings date unknown.", ticket.ReadBack)
	r.pass(5 * time.Second)
	require.Empty(t, r.orders(""), "staging must send nothing")

	_, err = r.confirm(ticket)
	require.NoError(t, err)
	r.pass(10 * time.Second)
	require.Equal(t, p.Quantity.IntPart(), r.held(p.Legs[0].Symbol))
	r.requireTold("Filled: bought " + p.Legs.Describe(p.Quantity))

	trail, err := store.Trail(t.Context(), r.journal, store.Query{Trace: ticket.Trace})
	require.NoError(t, err)
	for _, kind := range []string{"decision", "order", "fill", "notice"} {
		require.True(t, slices.ContainsFunc(trail, func(e store.Entry) bool { return e.Kind == kind }), kind)
	}
}

func TestPreviewChangesNothing(t *testing.T) {
	r := newRig(t)
	before, err := json.Marshal(r.snapshot())
	require.NoError(t, err)
	for _, action := range []Action{buyCalls("NVDA", 1), buyCalls("NVDA", 500), AutopilotOn{}} {
		_, err := r.preview(action)
		require.NoError(t, err)
	}
	after, err := json.Marshal(r.snapshot())
	require.NoError(t, err)
	require.JSONEq(t, string(before), string(after))
	require.Empty(t, r.effects)
}

func TestConfirmApprovesOneThingOnce(t *testing.T) {
	t.Run("not before the read-back has finished", func(t *testing.T) {
		r := newRig(t)
		ticket, err := r.preview(buyCalls("NVDA", 1))
		require.NoError(t, err)
		require.NoError(t, r.do(func(m *machine) error { ticket, err = m.stage(ticket); return err }))
		_, err = r.confirm(ticket)
		require.ErrorIs(t, err, ErrNotReadBack)
	})
	t.Run("not after thirty seconds, even if it is read again", func(t *testing.T) {
		r := newRig(t)
		ticket, _ := r.stage(buyCalls("NVDA", 1))
		r.pass(20 * time.Second)
		require.NoError(t, r.do(func(m *machine) error { return m.readBack(ticket.ID) }))
		r.pass(10 * time.Second)
		_, err := r.confirm(ticket)
		require.ErrorIs(t, err, ErrNotStaged)
	})
	t.Run("not twice", func(t *testing.T) {
		r := newRig(t)
		_, err := r.confirm(r.order(buyCalls("NVDA", 1)))
		require.ErrorIs(t, err, ErrNotStaged)
	})
	t.Run("not one that another displaced", func(t *testing.T) {
		r := newRig(t)
		first, _ := r.stage(buyCalls("NVDA", 1))
		_, _ = r.stage(buyCalls("AAPL", 1))
		_, err := r.confirm(first)
		require.ErrorIs(t, err, ErrNotStaged)
	})
	t.Run("not one that a refusal followed", func(t *testing.T) {
		r := newRig(t)
		first, _ := r.stage(buyCalls("NVDA", 1))
		require.NotEmpty(t, codes(r.refusal(buyCalls("NVDA", 500))))
		_, err := r.confirm(first)
		require.ErrorIs(t, err, ErrNotStaged)
	})
	t.Run("not what a caller wrote into the ticket", func(t *testing.T) {
		r := newRig(t)
		ticket, _ := r.stage(shares(market.Buy, "F", 1))
		ticket.Proposal.Quantity, ticket.Proposal.Legs[0].Symbol = count(99), "T"
		_, err := r.confirm(ticket)
		require.NoError(t, err)
		r.pass(10 * time.Second)
		require.EqualValues(t, 1, r.held("F"))
	})
}

func TestGateAndBreakersRunAgainAtConfirmation(t *testing.T) {
	for code, change := range map[string]func(*rig){
		"no_quote":            func(r *rig) { r.broker.SetQuoteFault("NVDA", practice.Crossed) },
		"risk_per_trade":      func(r *rig) { r.editRules("shares: {risk_per_trade: 0.1%}") },
		"underlying_exposure": func(r *rig) { require.NoError(r, r.broker.Trade("NVDA", 200)) },
		"rules":               func(r *rig) { r.editRules("shares: {stop: [") },
	} {
		t.Run(code, func(t *testing.T) {
			r := newRig(t)
			ticket, err := r.stage(shares(market.Buy, "NVDA", 100))
			require.NoError(t, err)
			change(r)
			r.pass(10 * time.Second)
			_, err = r.confirm(ticket)
			var refusal *Refusal
			require.ErrorAs(t, err, &refusal)
			require.Contains(t, codes(refusal), code)
			r.pass(5 * time.Second)
			require.Empty(t, r.orders(opening))
		})
	}
}

func TestAutopilotSendsOnlyTheUsersAndRobosOrders(t *testing.T) {
	r := newRig(t)
	release := func(action Action, origin Origin) error {
		ticket, err := r.m.frozen().previewOrder(r.w, Order{Action: action, Origin: origin})
		require.NoError(t, err)
		return r.do(func(m *machine) error {
			ticket, _ = m.stage(ticket)
			_, err := m.release(ticket.ID)
			return err
		})
	}
	unasked := func(origin Origin) error {
		ticket, _ := r.m.frozen().previewOrder(r.w, Order{Action: shares(market.Buy, "F", 1), Origin: origin})
		return r.do(func(m *machine) error { _, err := m.sendUnasked(ticket); return err })
	}
	require.ErrorIs(t, release(shares(market.Buy, "F", 1), User), ErrNotAuto)
	require.ErrorIs(t, unasked(Robo), ErrNotAuto)
	r.order(AutopilotOn{})
	for _, origin := range []Origin{Dive, Ladder, Assistant, Suggestion} {
		require.ErrorIs(t, release(shares(market.Buy, "F", 1), origin), ErrNotAuto, origin)
		require.ErrorIs(t, unasked(origin), ErrNotAuto, origin)
	}
	require.NoError(t, release(shares(market.Buy, "F", 1), User))
	require.NoError(t, unasked(Robo))
	r.pass(10 * time.Second)
	require.EqualValues(t, 2, r.held("F"))
	require.ErrorIs(t, release(CloseEverything{}, User), ErrNotAuto)
	require.ErrorIs(t, release(MoveStop{Selector: Selector{Symbol: "F"}, Remove: true}, User), ErrNotAuto)
}

func TestSensibleOrdersOfEachKindPass(t *testing.T) {
	for _, cash := range []market.Price{25_000, 100_000} {
		for name, trade := range map[string]Trade{
			"some shares":      shares(market.Buy, "AAPL", 0),
			"ten shares":       shares(market.Buy, "SPY", 10),
			"some calls":       buyCalls("NVDA", 0),
			"some puts":        options(market.Buy, strategy.Single, "AAPL", market.Put, 0),
			"debit spread":     options(market.Buy, strategy.Vertical, "NVDA", market.Call, 0),
			"credit spread":    options(market.Sell, strategy.Vertical, "AAPL", market.Put, 1),
			"iron condor":      options(market.Sell, strategy.IronCondor, "NVDA", "", 1),
			"straddle":         options(market.Buy, strategy.Straddle, "F", "", 1),
			"strangle":         options(market.Buy, strategy.Strangle, "KO", "", 1),
			"cash-secured put": options(market.Sell, strategy.Single, "F", market.Put, 0),
			"covered call":     options(market.Sell, strategy.Single, "KO", market.Call, 1),
		} {
			t.Run(name+" on "+cash.String(), func(t *testing.T) {
				r := newRig(t, withCash(cash))
				if name == "covered call" {
					r.fill(shares(market.Buy, "KO", 100))
				}
				p := r.fill(trade).Proposal
				for _, leg := range p.Legs {
					require.Equal(t, p.Quantity.IntPart()*leg.Side.Sign(), r.held(leg.Symbol), "%v", r.notices)
				}
			})
		}
	}
}

func TestRefusalOffersTheNearestOrderThatPasses(t *testing.T) {
	r := newRig(t)
	refusal := r.refusal(buyCalls("NVDA", 50))
	require.Contains(t, codes(refusal), "risk_per_trade")
	offered := refusal.Offer.Proposal
	require.False(t, refusal.Offer.MayAuto)
	require.Nil(t, r.m.staged, "an offer is not staged")
	require.Contains(t, codes(r.refusal(buyCalls("NVDA", offered.Quantity.IntPart()+1))), "risk_per_trade")
	r.order(buyCalls("NVDA", offered.Quantity.IntPart()))

	unlisted := buyCalls("NVDA", 1)
	unlisted.Strikes = []market.Price{141 * market.Dollar}
	refusal = r.refusal(unlisted)
	require.Equal(t, []string{"no_strike"}, codes(refusal))
	require.Equal(t, 140*market.Dollar, refusal.Offer.Proposal.Legs.Contracts()[0].Strike)

	refusal = r.refusal(shares(market.Buy, "F", 1).at(130 * market.Dollar))
	require.Contains(t, codes(refusal), "collar")
	require.False(t, refusal.Offer.Proposal.Fixed)
}

func TestWorkingOrdersCountAgainstTheBreakers(t *testing.T) {
	r := newRig(t)
	r.broker.HoldFills(true)
	r.order(shares(market.Buy, "NVDA", 200))
	require.Contains(t, codes(r.refusal(shares(market.Buy, "NVDA", 100))), "underlying_exposure")
}

func TestOrderRateIsLimited(t *testing.T) {
	r := newRig(t)
	for range r.options.Limits.OrdersPerMinute {
		r.order(shares(market.Buy, "F", 1))
	}
	require.Equal(t, []string{"order_rate"}, codes(r.refusal(shares(market.Buy, "F", 1))))
	r.pass(61 * time.Second)
	r.order(shares(market.Buy, "F", 1))
}

func TestCashIsNotSpentTwiceBeforeTheAccountIsReadAgain(t *testing.T) {
	r := newRig(t, withCash(10_000), withLimits(func(o *Options) { o.Limits.ExposurePerUnderlying, o.Limits.Core = 1, []string{"F", "T"} }))
	investment := func(stock string) Trade {
		trade := shares(market.Buy, stock, 0)
		trade.Dollars, trade.NoStop = count(7000), true
		return trade
	}
	r.failRequests("GET", "/v2/account")
	r.fill(investment("F"))
	require.Equal(t, []string{"no_borrowing"}, codes(r.refusal(investment("T"))))
}

// failRequests makes each matching request time out before the broker sees it.
func (r *rig) failRequests(method, path string) {
	r.intercept = func(request *http.Request, pass http.RoundTripper) (*http.Response, error) {
		if request.Method == method && request.URL.Path == path {
			return nil, os.ErrDeadlineExceeded
		}
		return pass.RoundTrip(request)
	}
}

func TestEntryWalksNoFurtherThanWasReadBackAndGoesStale(t *testing.T) {
	r := newRig(t)
	r.broker.HoldFills(true)
	ticket := r.order(buyCalls("NVDA", 1))
	r.pass(6 * time.Second)
	r.movePrice("NVDA", 1.02)
	r.pass(time.Minute)
	sent := r.orders(opening)
	require.Greater(t, len(sent), 1)
	require.Less(t, sent[0].Limit, ticket.Proposal.Limit)
	require.Equal(t, ticket.Proposal.Limit, sent[len(sent)-1].Limit)
	require.Empty(t, r.open(opening))
	r.requireTold("did not fill at the price you heard")
}

func TestSpokenLimitIsLeftAloneEvenAcrossARestart(t *testing.T) {
	r := newRig(t)
	trade := shares(market.Buy, "F", 10).at(10 * market.Dollar)
	trade.GoodTillCancelled = true
	r.fill(trade)
	r.requireTold("Working: buy 10 shares of F at $10.")
	r.start()
	r.sleepUntil(monday.Add(24 * time.Hour))
	r.pass(2 * time.Minute)
	require.Len(t, r.orders(opening), 1)
	require.Len(t, r.open(opening), 1)

	r.fill(Reprice{Selector: Selector{Symbol: "F"}})
	require.EqualValues(t, 10, r.held("F"))
}

func TestRepricingAnEntryPassesTheGateAgain(t *testing.T) {
	r := newRig(t)
	r.fill(shares(market.Buy, "F", 10).at(10 * market.Dollar))
	ticket, err := r.stage(Reprice{Selector: Selector{Symbol: "F"}})
	require.NoError(t, err)
	r.editRules("shares: {min_price: 50}")
	_, err = r.confirm(ticket)
	require.ErrorContains(t, err, "your minimum is $50")
}

func TestEntriesNeedAnOpenMarketAndAFreshAccount(t *testing.T) {
	r := newRig(t)
	r.failRequests("GET", "/v2/positions")
	r.pass(35 * time.Second)
	require.Equal(t, []string{"unreconciled"}, codes(r.refusal(shares(market.Buy, "F", 1))))
	r.requireTold("I cannot read the account")

	r.intercept = nil
	r.sleepUntil(monday.Add(8 * time.Hour))
	r.pass(10 * time.Second)
	require.Contains(t, codes(r.refusal(shares(market.Buy, "F", 1))), "market_hours")
}

func TestIndicativeQuotesPriceNoLiveEntry(t *testing.T) {
	r := rigOn(t, newDisk(t), withLimits(func(o *Options) { o.Endpoint.Kind = market.Live }))
	r.broker.SetIndicative(true)
	r.start()
	r.pass(time.Second)
	refusal := r.refusal(buyCalls("NVDA", 1))
	require.Equal(t, []string{"indicative_quote"}, codes(refusal))
	require.Contains(t, r.order(buyCalls("NVDA", 1).at(2*market.Dollar)).ReadBack, "Live account.")
}

func TestShortCallReadBackNamesEarningsBeforeExpiry(t *testing.T) {
	report := market.DateOf(monday).AddDays(20)
	r := newRig(t, withLimits(func(o *Options) {
		o.Earnings = func(string, market.Date) market.Date { return report }
	}))
	r.fill(shares(market.Buy, "KO", 100))
	call := options(market.Sell, strategy.Single, "KO", market.Call, 1)
	call.ExpiryNear = market.DateOf(monday).AddDays(110)
	ticket, _ := r.preview(call)
	require.Contains(t, ticket.ReadBack, "Earnings January 24, before expiry. Ex-dividend ")

	fund, _ := r.preview(buyCalls("SPY", 1))
	require.NotContains(t, fund.ReadBack, "Earnings")
}

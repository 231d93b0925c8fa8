package desk

import (
	"fmt"
	"net/http"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"outcry/internal/market"
	"outcry/internal/practice"
	"outcry/internal/trading/strategy"
)

// These are the things that have gone wrong for other people's Alpaca clients.
// None of them uses the trade stream, so each also shows that a silent stream loses nothing.

// spoilPosts lets the first orders reach the broker, or not, and then hides the reply.
func (r *rig) spoilPosts(times int, accepted bool) (posts *int) {
	posts = new(0)
	r.intercept = func(request *http.Request, pass http.RoundTripper) (*http.Response, error) {
		if request.Method != http.MethodPost {
			return pass.RoundTrip(request)
		}
		if *posts++; *posts > times {
			return pass.RoundTrip(request)
		}
		if accepted {
			response, err := pass.RoundTrip(request)
			require.NoError(r, err)
			_ = response.Body.Close()
		}
		return nil, os.ErrDeadlineExceeded
	}
	return posts
}

func TestTimedOutEntryIsLookedUpAndNeverResent(t *testing.T) {
	trade := shares(market.Buy, "NVDA", 200)
	trade.NoStop, trade.AtMarket = true, true
	t.Run("accepted", func(t *testing.T) {
		r := newRig(t)
		posts := r.spoilPosts(1, true)
		r.fill(trade)
		require.Equal(t, 1, *posts)
		require.EqualValues(t, 200, r.held("NVDA"))
		r.requireTold("Filled")
	})
	t.Run("not accepted", func(t *testing.T) {
		r := newRig(t)
		posts := r.spoilPosts(1, false)
		r.fill(trade)
		require.Contains(t, codes(r.refusal(trade)), "underlying_exposure", "an unknown order keeps its exposure")
		r.pass(time.Minute)
		require.Equal(t, 1, *posts)
		r.requireTold("never reached the broker")
		r.order(trade)
	})
}

func TestTimedOutExitGoesAgainUnderTheSameID(t *testing.T) {
	for _, accepted := range []bool{true, false} {
		r := newRig(t)
		symbol := r.holdCalls(1)
		r.spoilPosts(1, accepted)
		r.order(Close{Selector: Selector{Symbol: "NVDA"}, AtMarket: true})
		first := r.m.Orders[len(r.m.Orders)-1].ClientID
		r.pass(5 * time.Second)
		require.Zero(t, r.held(symbol))
		require.Equal(t, first, r.orders(closing)[0].ClientID)
	}
}

func TestRepeatedAndReorderedReportsCountEachFillOnce(t *testing.T) {
	r := newRig(t, func(p *practice.Options, _ *Options) { p.PartialFills = 1 })
	trade := shares(market.Buy, "F", 100).at(14 * market.Dollar)
	r.editRules("shares: {collar: 20%}")
	r.order(trade)
	var reports []market.Order
	r.until(20*time.Second, func() bool {
		reports = append(reports, r.orders(opening)...)
		return false
	})
	require.True(t, slices.ContainsFunc(reports, func(o market.Order) bool { return o.Status == market.StatusPartiallyFilled }))
	o := r.m.order(reports[0].ClientID)
	for _, report := range slices.Backward(reports) {
		r.step(command(func(m *machine) { m.hear(o, report) }))
	}
	require.Equal(t, filled, o.State)
	require.EqualValues(t, 100, r.snapshot().Positions[0].Quantity.IntPart())
	require.Equal(t, 1, r.told("Filled: bought 100"))
}

func TestFillThatWinsARaceWithACancelIsNotBoughtAgain(t *testing.T) {
	r := newRig(t, func(p *practice.Options, _ *Options) { p.PartialFills = 1 })
	r.broker.HoldFills(true)
	r.broker.HoldCancels(true)
	symbol := r.order(buyCalls("NVDA", 3)).Proposal.Legs[0].Symbol
	r.pass(15 * time.Second)
	require.Len(t, r.orders(opening), 1, "no substitute goes while the cancel is pending")
	require.Equal(t, market.StatusPendingCancel, r.orders(opening)[0].Status)
	r.broker.HoldFills(false)
	r.movePrice("NVDA", 0.997)
	r.broker.HoldCancels(false)
	r.pass(25 * time.Second)
	require.EqualValues(t, 3, r.held(symbol))
	r.requireAgreement()
}

func TestStuckCancelIsReportedAsABlockedExit(t *testing.T) {
	r := newRig(t)
	r.fill(shares(market.Buy, "F", 10))
	r.broker.HoldCancels(true)
	r.order(closeAll("F"))
	r.pass(40 * time.Second)
	require.Empty(t, r.orders(closing))
	r.requireTold("another order at the broker holds the position")
	r.broker.HoldCancels(false)
	r.pass(15 * time.Second)
	require.Zero(t, r.held("F"))
}

func TestWashConflictIsExplainedBeforeItIsSent(t *testing.T) {
	r := newRig(t)
	require.NoError(t, r.broker.Trade("F", 10))
	_, err := r.w.broker.Submit(market.OrderRequest{
		ClientID: "app", Legs: []market.Leg{{Symbol: "F", Side: market.Sell, Ratio: 1, Closing: true}}, Quantity: count(10),
		Type: market.StopOrder, Stop: 5 * market.Dollar, TimeInForce: market.Day,
	})
	require.NoError(t, err)
	r.pass(10 * time.Second)
	require.ErrorContains(t, r.refusal(shares(market.Buy, "F", 1)), "Your own order to sell 10 shares of F is working on the other side")
}

func TestRefusedStopBacksOffAndAlerts(t *testing.T) {
	r := newRig(t)
	tries := 0
	r.intercept = func(request *http.Request, pass http.RoundTripper) (*http.Response, error) {
		if request.Method == http.MethodPost && r.held("F") > 0 {
			tries++
			return reply(http.StatusUnprocessableEntity, `{"code":42210000,"message":"no stops today"}`), nil
		}
		return pass.RoundTrip(request)
	}
	r.fill(shares(market.Buy, "F", 10))
	r.pass(2 * time.Minute)
	require.Less(t, tries, 12)
	require.Equal(t, 1, r.told("The broker will not hold a stop on 10 shares of F: no stops today"))
	require.Len(t, r.snapshot().Unprotected(), 1)
}

func TestManyExitsAtOnceStayUnderTheRateLimit(t *testing.T) {
	r := newRig(t, withCash(1_000_000))
	for _, stock := range practiceStocks(120) {
		require.NoError(t, r.broker.Trade(stock, 1))
	}
	r.pass(10 * time.Second)
	var requests []time.Duration
	r.intercept = func(request *http.Request, pass http.RoundTripper) (*http.Response, error) {
		requests = append(slices.DeleteFunc(requests, func(at time.Duration) bool { return r.m.since(at) >= time.Minute }), r.now.Elapsed)
		require.LessOrEqual(t, len(requests), 200)
		return pass.RoundTrip(request)
	}
	r.flatten()
	require.True(t, r.until(5*time.Minute, func() bool { return len(r.broker.Ledger().Positions) == 0 }))
}

// TestCrashAtEachEffect runs one script many times, killing the process just
// before and just after each effect in turn.
func TestCrashAtEachEffect(t *testing.T) {
	d := newDisk(t)
	for crashAt, reached := 0, true; reached; crashAt++ {
		for _, performed := range []bool{false, true} {
			d.wipe(t)
			r := rigOn(t, d)
			require.NoError(t, r.broker.Trade("F", 500))
			r.start()
			r.pass(time.Second)
			reached = crashScript(r, crashAt, performed)
			label := fmt.Sprint("crash at effect ", crashAt, ", performed: ", performed)
			require.EqualValues(t, 500, r.held("F"), label)
			require.Len(t, r.broker.Ledger().Positions, 1, label)
			require.Empty(t, r.open(""), label)
			require.Empty(t, r.m.differences(r.broker.Ledger().Positions), label)
			require.Zero(t, r.told("outside Outcry"), label)
		}
		require.True(t, reached || crashAt > 50, "the script must have many effects")
	}
}

// crashScript buys shares and a spread, sells some of the shares, and lets the stops take the rest.
func crashScript(r *rig, crashAt int, performed bool) (crashed bool) {
	seen := 0
	run := func(span time.Duration) {
		for end := r.now.Elapsed + span; r.now.Elapsed < end; r.elapse(time.Second) {
			for r.step(tick{}); len(r.effects) > 0; seen++ {
				if seen != crashAt || performed {
					r.perform(0)
				}
				if seen == crashAt {
					crashed = true
					r.start()
				} else {
					r.deliver(0)
				}
			}
		}
	}
	for _, action := range []Action{
		shares(market.Buy, "F", 10), options(market.Buy, strategy.Vertical, "NVDA", market.Call, 1),
		Close{Selector: Selector{Symbol: "F"}, Share: 0.5},
	} {
		_, isClose := action.(Close)
		if ticket, err := r.stage(action); err == nil && (!isClose || r.held("F") > 500) {
			_, _ = r.confirm(ticket)
		}
		run(7 * time.Second)
		require.LessOrEqual(r, r.held("F"), int64(510))
	}
	require.Contains(r, []int64{500, 505, 510}, r.held("F"))
	r.movePrice("F", 1.2)
	r.movePrice("NVDA", 0.85)
	run(8 * time.Second)
	r.pass(time.Minute)
	return crashed
}

package desk

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"outcry/internal/market"
	"outcry/internal/trading/strategy"
)

func (r *rig) requireAgreement() {
	r.Helper()
	require.Empty(r, r.m.differences(r.broker.Ledger().Positions))
}

func TestOutsideTradesComeFromTheUsersOwnSharesFirst(t *testing.T) {
	r := newRig(t)
	r.fill(shares(market.Buy, "F", 10))
	require.NoError(t, r.w.broker.Cancel(r.open(protecting)[0].ID))
	require.NoError(t, r.broker.Trade("F", 500))
	r.pass(10 * time.Second)
	r.requireTold("500 shares of F came into the account outside Outcry")
	require.NoError(t, r.broker.Trade("F", -200))
	r.pass(10 * time.Second)
	r.requireAgreement()
	positions := r.snapshot().Positions
	require.True(t, positions[0].Managed && positions[0].Quantity.Equal(count(10)))
	require.True(t, !positions[1].Managed && positions[1].Quantity.Equal(count(300)))
}

func TestAFailedQueryNeverMeansFlat(t *testing.T) {
	for _, body := range []string{"", "null", "{}", "[{"} {
		r := newRig(t)
		r.holdCalls(1)
		r.intercept = func(request *http.Request, pass http.RoundTripper) (*http.Response, error) {
			if request.URL.Path == "/v2/positions" {
				return reply(http.StatusOK, body), nil
			}
			return pass.RoundTrip(request)
		}
		r.pass(70 * time.Second)
		require.Len(t, r.snapshot().Positions, 1, "%q", body)
		r.movePrice("NVDA", 0.9)
		r.pass(10 * time.Second)
		require.Empty(t, r.broker.Ledger().Positions, "the stop still works")
	}
}

func TestPositionsThatTrailAFillDoNotCostItsStop(t *testing.T) {
	r := newRig(t)
	filledAt := time.Time{}
	r.intercept = func(request *http.Request, pass http.RoundTripper) (*http.Response, error) {
		if filledAt.IsZero() && len(r.broker.Ledger().Positions) > 0 {
			filledAt = r.true
		}
		if request.URL.Path == "/v2/positions" && r.true.Sub(filledAt) < 2*time.Second {
			return reply(http.StatusOK, "[]"), nil
		}
		return pass.RoundTrip(request)
	}
	r.holdCalls(1)
	require.True(t, r.snapshot().Positions[0].Managed)
	require.Zero(t, r.told("outside Outcry"))
}

func TestAssignmentExerciseAndExpiryAreAnnouncedEvenBeforeTheirActivities(t *testing.T) {
	for _, activities := range []bool{true, false} {
		r := newRig(t)
		if !activities {
			r.failRequests("GET", "/v2/account/activities")
		}
		put := r.fill(options(market.Sell, strategy.Single, "F", market.Put, 2)).Proposal.Legs
		require.NoError(t, r.broker.Assign(put[0].Symbol, 1))
		r.pass(10 * time.Second)
		r.requireTold("You were assigned on 1 F")
		r.requireTold("100 shares of F came into the account")
		r.requireAgreement()

		r.movePrice("F", 2)
		r.sleepUntil(put.Expiry().AddDays(3).At(10, 0))
		r.requireTold("Expired: 1 F")
		r.requireAgreement()
	}

	r := newRig(t)
	expiry := r.fill(buyCalls("F", 1)).Proposal.Legs.Expiry()
	r.movePrice("F", 2)
	r.true = expiry.AddDays(3).At(10, 0)
	r.start()
	r.pass(5 * time.Second)
	r.requireTold("Exercised: 1 F")
	r.requireAgreement()
}

func TestASplitMovesStopsAndFiresNone(t *testing.T) {
	tomorrow := market.DateOf(monday).AddDays(1)
	for name, split := range map[string]func(*rig){
		"during the day": func(r *rig) { require.NoError(r, r.broker.Split("NVDA", 2)) },
		"overnight": func(r *rig) {
			r.sleepUntil(tomorrow.At(9, 29))
			require.NoError(r, r.broker.Split("NVDA", 2))
			r.pass(time.Minute)
		},
		"with the daemon off": func(r *rig) {
			require.NoError(r, r.broker.Split("NVDA", 2))
			r.start()
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.fill(shares(market.Buy, "NVDA", 10))
			r.holdCalls(1)
			r.fill(MoveStop{Selector: Selector{Symbol: "NVDA", Shape: strategy.Stock}, Stop: strategy.Level{Price: 126 * market.Dollar}})
			split(r)
			r.pass(30 * time.Second)
			r.requireAgreement()
			require.Empty(t, r.orders(closing))
			require.Equal(t, 2, r.told("After a split"), "%v", r.notices)
			require.Zero(t, r.told("outside Outcry"))
			stop := r.open(protecting)[0]
			require.EqualValues(t, 20, stop.Quantity.IntPart())
			require.InDelta(t, 63, stop.Stop.Float(), 0.011)

			r.movePrice("NVDA", 0.86)
			r.pass(15 * time.Second)
			require.Empty(t, r.broker.Ledger().Positions)
		})
	}
}

func TestASpreadThatTheBrokerBrokeUpStaysManaged(t *testing.T) {
	r := newRig(t)
	legs := r.fill(options(market.Sell, strategy.IronCondor, "NVDA", "", 2)).Proposal.Legs
	require.NoError(t, r.broker.Liquidate(legs[0].Symbol))
	r.pass(10 * time.Second)
	r.requireTold("A leg has gone")
	r.requireAgreement()
	positions := r.snapshot().Positions
	require.Len(t, positions, 2, "a lone long put, and the call spread")
	r.sleepUntil(legs.Expiry().AddDays(-1).At(14, 50))
	r.pass(time.Minute)
	require.Empty(t, r.broker.Ledger().Positions)
}

func TestASpreadOpenedElsewhereIsOnePosition(t *testing.T) {
	r := newRig(t)
	ticket, _ := r.preview(options(market.Sell, strategy.Vertical, "SPY", market.Put, 1))
	_, err := r.w.broker.Submit(market.OrderRequest{ClientID: "app", Legs: ticket.Proposal.Legs, Quantity: count(1), Type: market.MarketOrder, TimeInForce: market.Day})
	require.NoError(t, err)
	r.pass(10 * time.Second)
	positions := r.snapshot().Positions
	require.Len(t, positions, 1)
	require.Less(t, positions[0].Exposure.IntPart(), int64(2000), "it counts as its width, not as a bare put")
	r.fill(closeAll("SPY"))
	require.Empty(t, r.broker.Ledger().Positions)
}

func TestTheUsersOwnRestingSaleIsCancelledForAStop(t *testing.T) {
	r := newRig(t)
	symbol := r.holdCalls(1)
	_, err := r.w.broker.Submit(market.OrderRequest{
		ClientID: "app", Legs: r.m.Positions[0].Legs.Closing(), Quantity: count(1), Type: market.LimitOrder, Limit: -20 * market.Dollar, TimeInForce: market.Day,
	})
	require.NoError(t, err)
	r.pass(10 * time.Second)
	r.movePrice("NVDA", 0.9)
	r.pass(15 * time.Second)
	require.Zero(t, r.held(symbol))
	r.requireTold("blocks the exit, so I am cancelling it")
}

func TestSuspendDoesNotBookAnOldFillAgain(t *testing.T) {
	for _, age := range []time.Duration{time.Minute, 22 * time.Minute} {
		r := newRig(t)
		symbol := r.holdCalls(2)
		r.fill(Close{Selector: Selector{Symbol: "NVDA"}, Quantity: count(1)})
		r.pass(age)
		_, err := r.stage(AutopilotOn{})
		require.NoError(t, err)
		r.pass(time.Second)
		r.sleep(time.Minute)
		r.pass(15 * time.Second)
		require.EqualValues(t, 1, r.held(symbol))
		require.True(t, r.snapshot().Positions[0].Managed, "the call that is left lost its stop")
	}
}

func TestPositionsThatTrailASaleAreNotTakenForAPurchase(t *testing.T) {
	r := newRig(t)
	r.holdCalls(1)
	var last string
	soldAt := time.Time{}
	r.rewriteReplies(func(path, body string) string {
		if soldAt.IsZero() && len(r.broker.Ledger().Positions) == 0 {
			soldAt = r.true
		}
		switch {
		case path != "/v2/positions":
		case soldAt.IsZero():
			last = body
		case r.true.Sub(soldAt) < 2*time.Second:
			return last
		}
		return body
	})
	r.pass(10 * time.Second)
	r.fill(closeAll("NVDA"))
	require.Empty(t, r.snapshot().Positions)
	require.Zero(t, r.told("outside Outcry"))
}

func TestAssignedSpreadKeepsItsHedge(t *testing.T) {
	r := newRig(t)
	legs := r.fill(options(market.Sell, strategy.Vertical, "NVDA", market.Call, 1)).Proposal.Legs
	require.NoError(t, r.broker.Assign(legs[0].Symbol, 1))
	r.pass(10 * time.Second)
	require.EqualValues(t, -100, r.held("NVDA"))
	r.movePrice("NVDA", 0.93)
	r.pass(20 * time.Second)
	require.Zero(t, r.held(legs[1].Symbol))
	require.Zero(t, r.held("NVDA"), "the short shares must go with the call that covered them")
}

func TestStopsWorkWhileOnlyTheAccountCallFails(t *testing.T) {
	r := newRig(t)
	symbol := r.holdCalls(1)
	r.sleepUntil(market.NewDate(2027, time.January, 5).At(9, 29))
	r.failRequests("GET", "/v2/account")
	r.movePrice("NVDA", 0.9)
	r.pass(5 * time.Minute)
	require.Zero(t, r.held(symbol))
}

func TestPositionsThatBlinkKeepTheirStops(t *testing.T) {
	r := newRig(t)
	r.holdCalls(1)
	r.pass(10 * time.Second)
	r.rewriteReplies(func(path, body string) string {
		if path == "/v2/positions" {
			return "[]"
		}
		return body
	})
	r.pass(7 * time.Second)
	r.intercept = nil
	r.pass(20 * time.Second)
	require.True(t, r.snapshot().Positions[0].Managed)
}

func TestAnOrderTheBrokerForgotDoesNotBlockForEver(t *testing.T) {
	r := newRig(t)
	r.fill(shares(market.Buy, "NVDA", 10))
	stop := r.open(protecting)[0]
	require.NoError(t, r.w.broker.Cancel(stop.ID))
	r.intercept = func(request *http.Request, pass http.RoundTripper) (*http.Response, error) {
		if strings.HasSuffix(request.URL.Path, stop.ID) {
			return reply(http.StatusNotFound, `{"code":40410000,"message":"order not found"}`), nil
		}
		return pass.RoundTrip(request)
	}
	r.pass(2 * time.Minute)
	r.flatten()
	r.pass(3 * time.Minute)
	require.Zero(t, r.held("NVDA"))
}

func TestASplitAndASmallSaleInOneGapLeaveWholeShares(t *testing.T) {
	r := newRig(t)
	r.fill(shares(market.Buy, "NVDA", 200))
	require.NoError(t, r.broker.Split("NVDA", 2))
	require.NoError(t, r.broker.Trade("NVDA", -3))
	r.start()
	r.pass(15 * time.Second)
	positions := r.snapshot().Positions
	require.Len(t, positions, 1)
	require.Equal(t, "397 shares of NVDA", positions[0].Text)
}

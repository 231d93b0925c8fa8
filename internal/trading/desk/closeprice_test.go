package desk

import (
	"bytes"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"outcry/internal/market"
	"outcry/internal/practice"
	"outcry/internal/trading/strategy"
)

func TestACloseDoesNotRunToAWideBid(t *testing.T) {
	r := newRig(t)
	ticket := r.fill(buyCalls("NVDA", 1))
	symbol, paid := ticket.Proposal.Legs[0].Symbol, ticket.Proposal.Limit
	r.broker.HoldFills(true)
	r.order(closeAll("NVDA"))
	r.m.polling.running = true
	r.effects = filter(r.effects, func(e effect) bool { _, polls := e.(readQuotes); return !polls })
	for range 16 {
		quotes := map[string]market.Quote{symbol: {Bid: 5 * market.Cent, Ask: 2 * paid.Round(10*market.Cent), At: r.true}}
		r.m.quotes = heard(quotes, r.now.Elapsed)
		r.pass(500 * time.Millisecond)
	}
	for _, o := range r.orders(closing) {
		require.Greater(t, -o.Limit, paid/4, "within 8 s it offered a call worth %s at %s", paid, -o.Limit)
	}
}

func TestACheapShortIsBidForOnTheFreeFeed(t *testing.T) {
	legs := strategy.Legs{{Symbol: "NVDA270115C00200000", Side: market.Buy, Ratio: 1, Closing: true}}
	require.Positive(t, walkPrice(&intent{}, legs, market.Quote{Bid: market.Cent, Ask: 3 * market.Cent, Indicative: true}))
}

func TestASpreadIsNotClosedPastItsWidth(t *testing.T) {
	r := newRig(t)
	legs := r.fill(options(market.Sell, strategy.Vertical, "NVDA", market.Put, 1)).Proposal.Legs
	least, _ := legs.Range()
	r.broker.HoldFills(true)
	for _, leg := range legs {
		r.broker.SetQuoteFault(leg.Symbol, practice.Wide)
	}
	r.movePrice("NVDA", 0.8)
	r.pass(3 * time.Minute)
	require.NotEmpty(t, r.orders(closing))
	for _, o := range r.orders(closing) {
		require.LessOrEqual(t, o.Limit, -least+10*market.Cent, "a month from expiry")
	}
}

func TestAQuietQuoteIsNoReasonForAMarketOrder(t *testing.T) {
	r := newRig(t)
	symbol := r.holdCalls(1)
	// A real feed stamps a quote with its last change, which in a quiet series is minutes ago.
	r.broker.SetQuoteFault(symbol, practice.Stale)
	r.pass(70 * time.Second)
	r.order(closeAll("NVDA"))
	r.pass(20 * time.Second)
	require.Equal(t, market.LimitOrder, r.orders(closing)[0].Type)
}

func TestAWorthlessOptionAlarmsOnce(t *testing.T) {
	r := newRig(t)
	r.holdCalls(1)
	r.broker.HoldFills(true)
	r.movePrice("NVDA", 0.5)
	r.pass(5 * time.Minute)
	require.Equal(t, 1, r.told("I cannot yet close"))
	r.requireTold("it has no bid")
}

func TestASpreadThatTheBrokerWillNotCloseWholeGoesLegByLeg(t *testing.T) {
	r := newRig(t)
	r.fill(options(market.Sell, strategy.IronCondor, "NVDA", "", 1))
	r.intercept = func(request *http.Request, pass http.RoundTripper) (*http.Response, error) {
		if bytes.Contains(bodyOf(request), []byte(`"mleg"`)) {
			return reply(http.StatusUnprocessableEntity, `{"code":42210000,"message":"complex orders not supported"}`), nil
		}
		return pass.RoundTrip(request)
	}
	r.order(closeAll("NVDA"))
	r.pass(time.Minute)
	r.requireTold("leg by leg")
	require.Empty(t, r.broker.Ledger().Positions)
}

func TestARefusedMarketOrderGivesWayToLimits(t *testing.T) {
	r := newRig(t)
	symbol := r.holdCalls(1)
	r.broker.SetQuoteFault(symbol, practice.Unquoted)
	r.pass(10 * time.Second)
	r.order(closeAll("NVDA"))
	r.pass(time.Minute)
	require.Zero(t, r.held(symbol))
}

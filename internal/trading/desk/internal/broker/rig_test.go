package broker_test

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/shopspring/decimal"
	"github.com/stretchr/testify/require"

	"outcry/internal/market"
	"outcry/internal/market/feed"
	"outcry/internal/practice"
	"outcry/internal/trading/desk/internal/broker"
)

const (
	call135 = "NVDA270115C00135000"
	call140 = "NVDA270115C00140000"
	put135  = "NVDA270115P00135000"
)

var monday = market.NewDate(2027, time.January, 4)

// rig is the adapter and the feed over a practice broker whose clock stands still.
type rig struct {
	*broker.Client
	t        *testing.T
	market   *practice.Broker
	feed     *feed.Feed
	requests int
	// between, when set, stands between the clients and the practice broker.
	between feed.RoundTripFunc
}

func newRig(t *testing.T, settings practice.Settings) *rig {
	simulated, err := practice.Open(practice.Options{Settings: settings, Now: func() time.Time { return monday.At(10, 0) }})
	require.NoError(t, err)
	r := &rig{t: t, market: simulated}
	endpoint := simulated.Endpoint()
	endpoint.Transport = feed.RoundTripFunc(func(request *http.Request) (*http.Response, error) {
		r.requests++
		if r.between != nil {
			return r.between(request)
		}
		return simulated.RoundTrip(request)
	})
	r.Client, err = broker.New(endpoint)
	require.NoError(t, err)
	r.feed, err = feed.New(endpoint)
	require.NoError(t, err)
	return r
}

func reply(status int, body string) (*http.Response, error) {
	return &http.Response{StatusCode: status, Header: http.Header{"Location": {"/v2/clock"}}, Body: io.NopCloser(strings.NewReader(body))}, nil
}

func (r *rig) answer(status int, body string) {
	r.between = func(*http.Request) (*http.Response, error) { return reply(status, body) }
}

func buy(symbol string) market.Leg  { return market.Leg{Symbol: symbol, Side: market.Buy, Ratio: 1} }
func sell(symbol string) market.Leg { return market.Leg{Symbol: symbol, Side: market.Sell, Ratio: 1} }

func closing(leg market.Leg) market.Leg {
	leg.Closing = true
	return leg
}

func (r *rig) limit(quantity int64, dollars float64, legs ...market.Leg) market.OrderRequest {
	return market.OrderRequest{
		ClientID: fmt.Sprint("test-", r.requests), Legs: legs, Quantity: decimal.NewFromInt(quantity),
		Type: market.LimitOrder, Limit: market.PriceFromFloat(dollars), TimeInForce: market.Day,
	}
}

// place submits an order and reads it back.
func (r *rig) place(request market.OrderRequest) market.Order {
	r.t.Helper()
	return r.reread(must(r.Submit(request)))
}

func (r *rig) reread(order market.Order) market.Order { return must(r.Order(order.ID)) }

func (r *rig) refusal(request market.OrderRequest) *broker.Refusal {
	r.t.Helper()
	_, err := r.Submit(request)
	var refusal *broker.Refusal
	require.ErrorAs(r.t, err, &refusal)
	return refusal
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

package desk

import (
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"outcry/internal/market"
)

func (r *rig) stopInTheApp(id, symbol string, quantity int64, level market.Price) {
	_, err := r.w.broker.Submit(market.OrderRequest{
		ClientID: id, Legs: []market.Leg{{Symbol: symbol, Side: market.Sell, Ratio: 1, Closing: true}}, Quantity: count(quantity),
		Type: market.StopOrder, Stop: level.Round(market.Cent), TimeInForce: market.GoodTillCancelled,
	})
	require.NoError(r, err)
}

func (r *rig) statusOf(id string) market.OrderStatus {
	o, err := r.w.broker.OrderByClientID(id)
	require.NoError(r, err)
	return o.Status
}

// rewriteReplies edits the replies of the trading API.
func (r *rig) rewriteReplies(edit func(path, body string) string) {
	r.intercept = func(request *http.Request, pass http.RoundTripper) (*http.Response, error) {
		response, err := pass.RoundTrip(request)
		require.NoError(r, err)
		body, _ := io.ReadAll(response.Body)
		return reply(response.StatusCode, edit(request.URL.Path, string(body))), nil
	}
}

func TestThrottledExitLeavesTheUsersOwnStop(t *testing.T) {
	r := newRig(t)
	require.NoError(t, r.broker.Trade("NVDA", 200))
	r.pass(10 * time.Second)
	r.fill(shares(market.Buy, "NVDA", 10))
	r.stopInTheApp("app", "NVDA", 200, r.spot("NVDA").Scale(0.8))
	r.pass(10 * time.Second)
	posts := 0
	r.intercept = func(request *http.Request, pass http.RoundTripper) (*http.Response, error) {
		if request.Method == http.MethodPost {
			if posts++; posts <= 2 {
				return reply(http.StatusTooManyRequests, `{"message":"too many requests"}`), nil
			}
		}
		return pass.RoundTrip(request)
	}
	r.fill(closeAll("NVDA"))
	require.EqualValues(t, 200, r.held("NVDA"))
	require.False(t, r.statusOf("app").Final(), "the user's stop on their own 200 shares was cancelled")
}

func TestTheReadBackNamesAnOrderThatTheCloseWillCancel(t *testing.T) {
	r := newRig(t)
	require.NoError(t, r.broker.Trade("NVDA", 200))
	r.stopInTheApp("app", "NVDA", 200, r.spot("NVDA").Scale(0.8))
	r.pass(10 * time.Second)
	ticket := r.fill(Close{Selector: Selector{Symbol: "NVDA"}, Quantity: count(10)})
	require.Contains(t, ticket.ReadBack, "That cancels your own order to sell 200 shares of NVDA on a stop")
	require.EqualValues(t, 190, r.held("NVDA"))
}

func TestAReplacedStopIsFollowed(t *testing.T) {
	r := newRig(t)
	require.NoError(t, r.broker.Trade("NVDA", 200))
	r.pass(10 * time.Second)
	r.fill(shares(market.Buy, "NVDA", 10))
	stop := r.open(protecting)[0]
	// The user edits the stop in the broker's app: a new order replaces ours.
	require.NoError(t, r.w.broker.Cancel(stop.ID))
	r.stopInTheApp("replacement", "NVDA", 10, stop.Stop.Scale(1.01))
	replacement, _ := r.w.broker.OrderByClientID("replacement")
	r.rewriteReplies(func(path, body string) string {
		if strings.HasSuffix(path, stop.ID) {
			return strings.Replace(body, `"canceled"`, `"replaced","replaced_by":"`+replacement.ID+`"`, 1)
		}
		return body
	})
	r.pass(20 * time.Second)
	r.movePrice("NVDA", 0.93)
	r.pass(20 * time.Second)
	require.EqualValues(t, 200, r.held("NVDA"))
}

func TestStopClosesACallThatTheUserWroteAgainst(t *testing.T) {
	r := newRig(t)
	symbol := r.holdCalls(1)
	higher, _ := market.ParseContract(symbol)
	higher.Strike = (higher.Strike + 10*market.Dollar).Round(5 * market.Dollar)
	require.NoError(t, r.broker.Trade(higher.Symbol(), -1))
	r.pass(10 * time.Second)
	r.movePrice("NVDA", 0.9)
	r.pass(2 * time.Minute)
	require.Zero(t, r.held(symbol))
}

func TestTheUsersOwnOCOIsCountedOnce(t *testing.T) {
	r := newRig(t)
	require.NoError(t, r.broker.Trade("NVDA", 200))
	r.pass(10 * time.Second)
	r.fill(shares(market.Buy, "NVDA", 10))
	const common = `"symbol":"NVDA","side":"sell","qty":"200","filled_qty":"0","order_class":"oco","time_in_force":"gtc","submitted_at":"2027-01-04T15:00:00Z"`
	oco := `{"id":"a","client_order_id":"a","status":"new","type":"limit","limit_price":"200",` + common +
		`,"legs":[{"id":"b","client_order_id":"b","status":"held","type":"stop","stop_price":"100",` + common + `}]}`
	r.rewriteReplies(func(path, body string) string {
		if path == "/v2/orders" && strings.HasPrefix(body, "[") {
			return strings.Replace("["+oco+","+body[1:], ",]", "]", 1)
		}
		return body
	})
	r.pass(20 * time.Second)
	require.Len(t, r.open(protecting), 1)
	r.fill(closeAll("NVDA"))
	require.Zero(t, r.told("blocks the exit"))
}

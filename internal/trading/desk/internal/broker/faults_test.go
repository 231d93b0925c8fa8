package broker_test

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"outcry/internal/market"
	"outcry/internal/market/feed"
	"outcry/internal/practice"
	"outcry/internal/trading/desk/internal/broker"
)

func requireUnknown(t *testing.T, err error, about ...any) {
	t.Helper()
	require.Error(t, err, about...)
	_, refused := errors.AsType[*broker.Refusal](err)
	require.False(t, refused || errors.Is(err, broker.ErrThrottled) || errors.Is(err, broker.ErrDuplicate) || errors.Is(err, broker.ErrNotFound), about...)
}

func failure[T any](_ T, err error) error { return err }

// calls is every read and the one write, on an account that has something to show for each.
func (r *rig) calls() map[string]func() error {
	order := r.place(r.limit(1, 5, buy(call135), sell(call140)))
	r.place(r.limit(1, 1, buy("F")))
	start := monday.AddDays(-5).At(0, 0)
	return map[string]func() error{
		"account":     func() error { return failure(r.Account()) },
		"positions":   func() error { return failure(r.Positions()) },
		"open orders": func() error { return failure(r.OpenOrders()) },
		"all orders":  func() error { return failure(r.OrdersSince(start)) },
		"order":       func() error { return failure(r.Order(order.ID)) },
		"client id":   func() error { return failure(r.OrderByClientID(order.ClientID)) },
		"submit":      func() error { return failure(r.Submit(r.limit(1, 1, buy("F")))) },
		"activities":  func() error { return failure(r.Activities(monday)) },
		"clock":       func() error { return failure(r.Clock()) },
		"calendar":    func() error { return failure(r.Calendar(monday, monday+1)) },
		"quotes":      func() error { return failure(r.feed.Quotes([]string{"NVDA"})) },
		"option":      func() error { return failure(r.feed.Quotes([]string{call140})) },
		"snapshots":   func() error { return failure(r.feed.Options([]string{call140})) },
		"bars":        func() error { return failure(r.feed.Bars("NVDA", feed.Daily, start, time.Time{})) },
		"news":        func() error { return failure(r.feed.News("NVDA", 1)) },
		"dividends":   func() error { return failure(r.feed.Dividends("KO", monday, monday+99)) },
	}
}

func TestAGarbledReplyIsAnErrorAndNeverAnEmptyAnswer(t *testing.T) {
	r := newRig(t, practice.Settings{})
	for name, call := range r.calls() {
		for _, body := range []string{"", "null", " null\n", "{}", "[{}]", "[null]", "<html>", `{"quotes":null,"bars":null}`, `{"message":"ok"}`, "0"} {
			r.answer(http.StatusOK, body)
			require.ErrorIs(t, call(), feed.ErrGarbled, "%s: %s", name, body)
		}
		r.answer(http.StatusNoContent, "")
		requireUnknown(t, call(), name)
	}
}

func TestAReplyCutOffAtAnyByteIsAnError(t *testing.T) {
	r := newRig(t, practice.Settings{})
	for name, call := range r.calls() {
		var whole []byte
		r.between = func(request *http.Request) (*http.Response, error) {
			response := must(r.market.RoundTrip(request))
			body := must(io.ReadAll(response.Body))
			if whole == nil {
				whole = body
			}
			return reply(response.StatusCode, string(body))
		}
		require.NoError(t, call(), name)
		for length := range whole {
			r.answer(http.StatusOK, string(whole[:length]))
			require.ErrorIs(t, call(), feed.ErrGarbled, "%s: %s", name, whole[:length])
		}
	}
}

func TestNoCallIsRepeatedOrRedirected(t *testing.T) {
	r := newRig(t, practice.Settings{})
	for name, call := range r.calls() {
		for _, status := range []int{307, 429, 500, 503} {
			r.answer(status, `{"message":"no"}`)
			before := r.requests
			require.Error(t, call())
			require.Equal(t, before+1, r.requests, "%s after %d", name, status)
		}
	}
}

func TestOnlyAlpacasOwnWordsMakeAFailureDefinite(t *testing.T) {
	r := newRig(t, practice.Settings{})
	request := r.limit(1, 1, buy("F"))
	for status, body := range map[int]string{403: "<html>", 404: "{}", 408: `{"message":"slow"}`, 422: `{"message":"cut`, 500: `{"message":"oops"}`} {
		r.answer(status, body)
		requireUnknown(t, failure(r.Submit(request)), status)
		requireUnknown(t, failure(r.OrderByClientID("a")), status)
		requireUnknown(t, r.Cancel("a"), status)
	}
	r.answer(http.StatusTooManyRequests, "<html>")
	require.ErrorIs(t, failure(r.Submit(request)), broker.ErrThrottled)
	r.answer(http.StatusUnprocessableEntity, `{"code":40010001,"message":"words never seen before"}`)
	require.Equal(t, "words never seen before", r.refusal(request).Message)
}

func TestTheEnvironmentChoosesNoHostOrKey(t *testing.T) {
	simulated := must(practice.Open(practice.Options{}))
	var strays atomic.Int32
	decoy := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { strays.Add(1) }))
	defer decoy.Close()
	server := httptest.NewServer(http.HandlerFunc(func(writer http.ResponseWriter, request *http.Request) {
		if request.Header.Get("Authorization") != "" {
			strays.Add(1)
		}
		simulated.ServeHTTP(writer, request)
	}))
	defer server.Close()
	for _, name := range []string{"APCA_API_BASE_URL", "APCA_API_DATA_URL", "APCA_API_OAUTH", "APCA_API_KEY_ID", "APCA_API_SECRET_KEY"} {
		t.Setenv(name, decoy.URL)
	}
	endpoint := simulated.Endpoint()
	endpoint.Transport, endpoint.TradingURL, endpoint.DataURL = nil, server.URL, server.URL
	client := must(broker.New(endpoint))
	must(client.Positions())
	require.Len(t, must(must(feed.New(endpoint)).Quotes([]string{"NVDA"})), 1)

	ctx, stop := context.WithCancel(t.Context())
	events := 0
	client.StreamTrades(ctx, func() {
		if events++; events == 1 {
			require.NoError(t, simulated.Trade("NVDA", 1))
		} else {
			stop()
		}
	})
	stop()
	require.Zero(t, strays.Load())

	for _, spoil := range []func(*feed.Endpoint){
		func(e *feed.Endpoint) { e.TradingURL = "" }, func(e *feed.Endpoint) { e.DataURL = "" },
		func(e *feed.Endpoint) { e.TradingURL += "/v2" }, func(e *feed.Endpoint) { e.Secret = "" },
	} {
		spoiled := endpoint
		spoil(&spoiled)
		require.Error(t, failure(broker.New(spoiled)))
		require.Error(t, failure(feed.New(spoiled)))
	}
}

func TestACallThatHangsEndsAsUnknown(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, practice.Settings{})
		r.between = func(request *http.Request) (*http.Response, error) {
			<-request.Context().Done()
			return nil, request.Context().Err()
		}
		began := time.Now()
		requireUnknown(t, failure(r.Submit(r.limit(1, 1, buy("F")))))
		require.Equal(t, 10*time.Second, time.Since(began))
	})
}

// streamFor counts a stream's events over a stretch of simulated time.
func (r *rig) streamFor(length time.Duration) (events int) {
	ctx, stop := context.WithTimeout(r.t.Context(), length)
	defer stop()
	r.StreamTrades(ctx, func() { events++ })
	return events
}

func TestTheStreamBacksOffAndNeverGivesUp(t *testing.T) {
	for _, status := range []int{http.StatusOK, http.StatusTooManyRequests} {
		synctest.Test(t, func(t *testing.T) {
			r := newRig(t, practice.Settings{})
			r.answer(status, "")
			r.streamFor(10 * time.Minute)
			require.InDelta(t, 20, r.requests, 7)
		})
	}
}

func TestASilentStreamIsReplacedAndAHealthyOneKept(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, practice.Settings{})
		require.Equal(t, 1, r.streamFor(5*time.Minute))
		require.Equal(t, 1, r.requests)

		r.between = func(request *http.Request) (*http.Response, error) {
			reader, writer := io.Pipe()
			context.AfterFunc(request.Context(), func() { _ = writer.Close() })
			return &http.Response{StatusCode: http.StatusOK, Body: reader}, nil
		}
		require.Equal(t, 4, r.streamFor(5*time.Minute), "each new connection prompts a read")
	})
}

func FuzzReplies(f *testing.F) {
	f.Add(`[{"id":"a","status":"filled","order_class":"mleg","qty":"1","filled_qty":"1","legs":[{"symbol":"F","side":"buy","filled_avg_price":"1"}]}]`)
	f.Add(`[{"id":"a","activity_type":"OPASN","date":"2027-01-04","qty":"1"}]`)
	f.Add(`{"quotes":{"NVDA":{"bp":1,"ap":2}},"snapshots":{"NVDA270115C00140000":null}}`)
	f.Fuzz(func(t *testing.T, body string) {
		r := newRig(t, practice.Settings{})
		calls := r.calls()
		r.answer(http.StatusOK, body)
		for _, call := range calls {
			if err := call(); err != nil {
				require.ErrorIs(t, err, feed.ErrGarbled)
			}
		}
		orders, _ := r.OpenOrders()
		for _, order := range orders {
			require.Len(t, order.LegPrices, len(order.Legs))
			require.NotEqual(t, market.Leg{}, order.Legs[0])
		}
	})
}

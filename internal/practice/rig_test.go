package practice_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"outcry/internal/market"
	"outcry/internal/practice"
)

const (
	call135 = "NVDA270115C00135000"
	call140 = "NVDA270115C00140000"
	call145 = "NVDA270115C00145000"
	put125  = "NVDA270115P00125000"
	put130  = "NVDA270115P00130000"
)

var (
	monday = market.NewDate(2027, time.January, 4)
	expiry = market.NewDate(2027, time.January, 15)
)

type rig struct {
	*practice.Broker
	t   require.TestingT
	now time.Time
}

func newRig(t require.TestingT, options practice.Options) *rig {
	r := &rig{t: t, now: monday.At(10, 0)}
	r.open(options)
	return r
}

func (r *rig) open(options practice.Options) {
	options.Now = func() time.Time { return r.now }
	var err error
	r.Broker, err = practice.Open(options)
	require.NoError(r.t, err)
}

func calendarRig(t *testing.T) *rig {
	return newRig(t, practice.Options{Settings: practice.Settings{FollowCalendar: true}})
}

func (r *rig) call(method, target, body string) (int, string) {
	request := httptest.NewRequest(method, target, strings.NewReader(body))
	request.Header.Set("APCA-API-KEY-ID", r.Endpoint().KeyID)
	request.Header.Set("APCA-API-SECRET-KEY", r.Endpoint().Secret)
	response, err := r.RoundTrip(request)
	require.NoError(r.t, err)
	text, err := io.ReadAll(response.Body)
	require.NoError(r.t, err)
	require.NoError(r.t, response.Body.Close())
	return response.StatusCode, string(text)
}

func (r *rig) accountField(name string) any {
	_, text := r.call(http.MethodGet, "/v2/account", "")
	var fields map[string]any
	require.NoError(r.t, json.Unmarshal([]byte(text), &fields))
	return fields[name]
}

// body writes an order from words such as "buy 2 NVDA limit_price=135". Several
// symbols, each after its own side or intent, make a multi-leg order.
func body(words string) string {
	order := map[string]any{"type": "market", "time_in_force": "day"}
	var legs []map[string]any
	for word := range strings.FieldsSeq(words) {
		name, value, isField := strings.Cut(word, "=")
		side, _, hasIntent := strings.Cut(word, "_to_")
		switch {
		case isField:
			order[name] = value
			if kind, priced := strings.CutSuffix(name, "_price"); priced {
				order["type"] = kind
			}
		case side == "buy" || side == "sell":
			legs = append(legs, map[string]any{"side": side, "ratio_qty": "1"})
			if hasIntent {
				legs[len(legs)-1]["position_intent"] = word
			}
		case word[0] == 'x':
			legs[len(legs)-1]["ratio_qty"] = word[1:]
		case word[0] < 'A':
			order["qty"] = word
		default:
			legs[len(legs)-1]["symbol"] = word
		}
	}
	if len(legs) == 1 {
		order["symbol"], order["side"], order["position_intent"] = legs[0]["symbol"], legs[0]["side"], legs[0]["position_intent"]
	} else {
		order["order_class"], order["legs"] = "mleg", legs
	}
	text, _ := json.Marshal(order)
	return string(text)
}

// place returns a way to look at the order.
func (r *rig) place(format string, values ...any) func() market.Order {
	status, text := r.call(http.MethodPost, "/v2/orders", body(fmt.Sprintf(format, values...)))
	require.Equal(r.t, http.StatusOK, status, text)
	at := len(r.Ledger().Orders) - 1
	return func() market.Order { return r.Ledger().Orders[at] }
}

func (r *rig) held(symbol string) int64 { return r.Ledger().Held(symbol).IntPart() }

func (r *rig) quote(symbol string) market.Quote {
	quote, listed := r.Quote(symbol)
	require.True(r.t, listed, symbol)
	return quote
}

func (r *rig) setPrice(dollars float64) {
	require.NoError(r.t, r.SetPrice("NVDA", market.PriceFromFloat(dollars)))
}

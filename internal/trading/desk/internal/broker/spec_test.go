package broker_test

import (
	"bytes"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
	"github.com/shopspring/decimal"
	"github.com/stretchr/testify/require"

	"outcry/internal/market"
	"outcry/internal/market/feed"
	"outcry/internal/practice"
	"outcry/internal/testenv"
)

func loadSpec(t *testing.T, name string) *openapi3.T {
	spec, err := openapi3.NewLoader().LoadFromFile(testenv.Data(t, "alpaca/"+name+"-2026-08.yaml"))
	require.NoError(t, err)
	return spec
}

func findRoute(specs []*openapi3.T, request *http.Request) (*routers.Route, map[string]string) {
	cut := strings.LastIndex(request.URL.Path, "/") + 1
	for _, path := range []string{request.URL.Path, request.URL.Path[:cut] + "{order_id}", request.URL.Path[:cut] + "{underlying_symbol}"} {
		for _, spec := range specs {
			if item := spec.Paths.Value(path); item != nil {
				route := &routers.Route{Spec: spec, Path: path, PathItem: item, Method: request.Method, Operation: item.GetOperation(request.Method)}
				return route, map[string]string{"order_id": request.URL.Path[cut:], "underlying_symbol": request.URL.Path[cut:]}
			}
		}
	}
	return nil, nil
}

// Where Alpaca's SDK, or Alpaca's own examples, depart from its specification.
var (
	// A multi-leg order has an empty symbol and asset class.
	emptyParent = regexp.MustCompile(`"symbol":"","asset_class":"",`)
	// The dates of activities, and the SDK's bounds for the calendar, have no time of day.
	activityDate = regexp.MustCompile(`("date":"[\d-]+)","net_amount"`)
	calendarDate = regexp.MustCompile(`(=[\d-]+)`)
)

// The SDK also sends every unset field of an order, as "" or null.
func withoutUnsetFields(t *testing.T, body []byte) []byte {
	var fields map[string]any
	require.NoError(t, json.Unmarshal(body, &fields))
	maps.DeleteFunc(fields, func(_ string, value any) bool { return value == nil || value == "" })
	return must(json.Marshal(fields))
}

// checkedExchange holds one request and its reply against the specifications, and returns the operation's name.
func checkedExchange(t *testing.T, specs []*openapi3.T, simulated *practice.Broker, request *http.Request) (*http.Response, string) {
	route, parameters := findRoute(specs, request)
	require.NotNil(t, route, request.URL)
	for name := range request.URL.Query() {
		require.NotNil(t, slices.Concat(route.Operation.Parameters, route.PathItem.Parameters).GetByInAndName("query", name), "%s has no parameter %s", route.Path, name)
	}
	checked := request.Clone(t.Context())
	if route.Path == "/v2/calendar" {
		checked.URL.RawQuery = calendarDate.ReplaceAllString(checked.URL.RawQuery, "${1}T00:00:00Z")
	}
	if request.Body != nil {
		body := must(io.ReadAll(request.Body))
		request.Body = io.NopCloser(bytes.NewReader(body))
		checked.Body, checked.GetBody = io.NopCloser(bytes.NewReader(withoutUnsetFields(t, body))), nil
		require.Equal(t, "application/json", request.Header.Get("Content-Type"))
	}
	options := &openapi3filter.Options{AuthenticationFunc: openapi3filter.NoopAuthenticationFunc, IncludeResponseStatus: true, SkipSettingDefaults: true}
	input := &openapi3filter.RequestValidationInput{Request: checked, PathParams: parameters, Route: route, Options: options}
	require.NoError(t, openapi3filter.ValidateRequest(t.Context(), input), request.URL)

	response := must(simulated.RoundTrip(request))
	body := must(io.ReadAll(response.Body))
	require.NoError(t, response.Body.Close())
	response.Body = io.NopCloser(bytes.NewReader(body))
	body = activityDate.ReplaceAll(emptyParent.ReplaceAll(body, nil), []byte(`${1}T00:00:00Z","net_amount"`))
	output := &openapi3filter.ResponseValidationInput{RequestValidationInput: input, Status: response.StatusCode, Header: response.Header, Options: options}
	require.NoError(t, openapi3filter.ValidateResponse(t.Context(), output.SetBodyBytes(body)), request.URL)
	return response, route.Method + " " + route.Path
}

func TestRequestsAndRepliesFollowAlpacasSpecification(t *testing.T) {
	specs := []*openapi3.T{loadSpec(t, "trading"), loadSpec(t, "market-data")}
	r, operations := newRig(t, practice.Settings{FollowCalendar: true}), map[string]bool{}
	r.between = func(request *http.Request) (*http.Response, error) {
		response, operation := checkedExchange(t, specs, r.market, request)
		operations[operation] = true
		return response, nil
	}

	r.place(r.limit(200, 136, buy("NVDA")))
	spread := r.place(r.limit(2, 5, buy(call135), sell(call140)))
	r.place(r.limit(1, -1, sell(put135)))
	stop := r.limit(10, 0, closing(sell("NVDA")))
	stop.Type, stop.Stop, stop.TimeInForce = market.StopOrder, 100*market.Dollar, market.GoodTillCancelled
	resting := r.place(stop)
	require.Equal(t, http.StatusForbidden, r.refusal(r.limit(900, 700, buy("SPY"))).Status)
	require.NoError(t, r.market.Assign(put135, 1))
	require.NoError(t, r.market.Transfer(decimal.NewFromInt(500)))
	require.NotEmpty(t, must(r.OpenOrders()))
	require.NoError(t, r.Cancel(resting.ID))
	require.NoError(t, r.market.Split("NVDA", 2))
	must(r.OrderByClientID(spread.ClientID))
	must(r.Account())
	must(r.Clock())

	week := monday.AddDays(-7).At(0, 0)
	must(r.feed.Detect())
	for _, read := range []any{
		must(r.OrdersSince(week)), must(r.Positions()), must(r.Activities(monday)), must(r.Calendar(monday, monday+7)),
		must(r.feed.Quotes([]string{"AAPL", "AAPL270115C00250000"})), must(r.feed.Chain("BRK.B", monday, monday+7)).Options,
		must(r.feed.Options([]string{"AAPL270115C00250000"})), must(r.feed.Bars("AAPL", feed.Daily, week, time.Time{})),
		must(r.feed.OptionBars([]string{"AAPL270115C00250000"}, feed.Hourly, week, monday.At(0, 0))),
		must(r.feed.News("AAPL", 55)), must(r.feed.Dividends("KO", monday, monday+365)), must(r.feed.Assets()),
	} {
		require.NotEmpty(t, read)
	}
	r.market.SetIndicative(true)
	r.market.SetQuoteFault("AAPL", practice.OneSided)
	require.True(t, must(r.feed.Chain("AAPL", monday, monday+7)).Spot.TwoSided())
	require.Len(t, operations, 21, slices.Sorted(maps.Keys(operations)))
}

func TestAlpacasOwnExampleOfASpreadIsRead(t *testing.T) {
	example := loadSpec(t, "trading").Components.Examples["MultilegOptionsOrderResponse"].Value.Value
	r := newRig(t, practice.Settings{})
	r.answer(http.StatusOK, string(must(json.Marshal(example))))
	order := must(r.Order(example.(map[string]any)["id"].(string)))
	require.Len(t, order.Legs, 2)
	require.Equal(t, []int64{3, 1}, []int64{order.Legs[0].Ratio, order.Legs[1].Ratio})
	require.Equal(t, []market.Price{43 * market.Cent, market.Cent}, order.LegPrices)
	require.Equal(t, "1", order.Filled.String())
}

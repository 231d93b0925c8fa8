package practice

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"path"
	"strconv"
	"strings"
	"time"

	"outcry/internal/market"
)

const maxRequestBytes = 1 << 16

// call is one request. Its readers note the first bad parameter and return a harmless value.
type call struct {
	query url.Values
	// name is the last part of the path, where the route ends in a star.
	name string
	body []byte
	err  error
}

type handler func(*Broker, *call) (any, error)

var routes = map[string]handler{
	"GET /v2/account":                    (*Broker).getAccount,
	"GET /v2/account/activities":         (*Broker).getActivities,
	"GET /v2/positions":                  (*Broker).getPositions,
	"GET /v2/clock":                      (*Broker).getClock,
	"GET /v2/calendar":                   (*Broker).getCalendar,
	"GET /v2/assets":                     (*Broker).getAssets,
	"GET /v2/orders":                     (*Broker).getOrders,
	"GET /v2/orders/*":                   (*Broker).getOrder,
	"GET /v2/orders:by_client_order_id":  (*Broker).getOrderByClientID,
	"POST /v2/orders":                    (*Broker).postOrder,
	"DELETE /v2/orders/*":                (*Broker).deleteOrder,
	"GET /v2/options/contracts":          (*Broker).getContracts,
	"GET /v2/stocks/quotes/latest":       (*Broker).getStockQuotes,
	"GET /v2/stocks/trades/latest":       (*Broker).getStockTrades,
	"GET /v2/stocks/bars":                (*Broker).getStockBars,
	"GET /v1beta1/options/quotes/latest": (*Broker).getOptionQuotes,
	"GET /v1beta1/options/snapshots":     (*Broker).getSnapshots,
	"GET /v1beta1/options/snapshots/*":   (*Broker).getChain,
	"GET /v1beta1/options/bars":          (*Broker).getOptionBars,
	"GET /v1beta1/news":                  (*Broker).getNews,
	"GET /v1/corporate-actions":          (*Broker).getCorporateActions,
}

// RoundTrip answers a request on the caller's goroutine.
func (b *Broker) RoundTrip(request *http.Request) (*http.Response, error) {
	c := &call{query: request.URL.Query()}
	if request.Body != nil {
		body, err := io.ReadAll(io.LimitReader(request.Body, maxRequestBytes))
		if err = errors.Join(err, request.Body.Close()); err != nil {
			return nil, err
		}
		c.body = body
	}
	response := &http.Response{StatusCode: http.StatusOK, Header: http.Header{"Content-Type": {"application/json"}}, Request: request, Body: http.NoBody}
	var reply any
	var err error
	switch {
	case request.Header.Get("Apca-Api-Key-Id") != key || request.Header.Get("Apca-Api-Secret-Key") != key:
		err = forbidden("forbidden.")
	case request.Method == http.MethodGet && request.URL.Path == "/v2/events/trades":
		response.Header.Set("Content-Type", "text/event-stream")
		response.Body, response.ContentLength = b.listen(request.Context()), -1
		return response, nil
	default:
		reply, err = b.route(request, c)
	}
	if err != nil {
		refused, known := errors.AsType[*refusal](err)
		if !known {
			refused = refuse(http.StatusInternalServerError, "%s", err)
		}
		response.StatusCode, reply = refused.status, refused
	}
	if reply == nil {
		response.StatusCode = http.StatusNoContent
		return response, nil
	}
	body, err := json.Marshal(reply)
	if err != nil {
		return nil, err
	}
	response.Body, response.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))
	return response, nil
}

func (b *Broker) route(request *http.Request, c *call) (reply any, err error) {
	handle := routes[request.Method+" "+request.URL.Path]
	if handle == nil {
		folder, name := path.Split(request.URL.Path)
		handle, c.name = routes[request.Method+" "+folder+"*"], name
	}
	switch {
	case handle == nil:
		return nil, refuse(http.StatusNotFound, "endpoint not found")
	case request.Method == http.MethodGet:
		b.read(func() { reply, err = handle(b, c) })
	default:
		err = b.update(func() (err error) {
			reply, err = handle(b, c)
			return err
		})
	}
	return reply, errors.Join(c.err, err)
}

// ServeHTTP serves both the trading and the market data API. The key id and the secret are "practice".
func (b *Broker) ServeHTTP(writer http.ResponseWriter, request *http.Request) {
	response, err := b.RoundTrip(request)
	if err != nil {
		http.Error(writer, err.Error(), http.StatusBadRequest)
		return
	}
	writer.Header().Set("Content-Type", response.Header.Get("Content-Type"))
	writer.WriteHeader(response.StatusCode)
	// An error here means that the client has gone.
	_, _ = io.Copy(flushing{writer}, response.Body)
	_ = response.Body.Close()
}

type flushing struct{ http.ResponseWriter }

func (f flushing) Write(text []byte) (int, error) {
	written, err := f.ResponseWriter.Write(text)
	return written, errors.Join(err, http.NewResponseController(f.ResponseWriter).Flush())
}

func (c *call) bad(name string) {
	if c.err == nil {
		c.err = refuse(http.StatusBadRequest, "invalid %s", name)
	}
}

func (c *call) list(name string) []string {
	return strings.FieldsFunc(c.query.Get(name), func(r rune) bool { return r == ',' })
}

func (c *call) number(name string, usual, lowest, highest int) int {
	if !c.query.Has(name) {
		return usual
	}
	number, err := strconv.Atoi(c.query.Get(name))
	if err != nil || number < lowest || number > highest {
		c.bad(name)
		return usual
	}
	return number
}

// moment reads RFC 3339, or a date as its midnight in UTC.
func (c *call) moment(name string, usual time.Time) time.Time {
	text := c.query.Get(name)
	if text == "" {
		return usual
	}
	if len(text) == len(time.DateOnly) {
		text += "T00:00:00Z"
	}
	moment, err := time.Parse(time.RFC3339, text)
	if err != nil {
		c.bad(name)
		return usual
	}
	return moment
}

func (c *call) date(name string, usual market.Date) market.Date {
	if c.query.Get(name) == "" {
		return usual
	}
	return market.NewDate(c.moment(name, usual.At(0, 0)).Date())
}

// page cuts a list by limit and page_token, and gives the token of the page after, or nil.
func page[T any](c *call, all []T, usual, highest int) ([]T, *string) {
	all = all[c.number("page_token", 0, 0, len(all)):]
	limit := c.number("limit", usual, 1, highest)
	if len(all) <= limit {
		return all, nil
	}
	return all[:limit], new(strconv.Itoa(c.number("page_token", 0, 0, 1<<31) + limit))
}

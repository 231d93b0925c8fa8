// Package feed reads market data from Alpaca, or from the practice broker,
// which speaks the same API. It cannot send an order: its transport refuses
// all but GET. A Feed is safe for concurrent use and starts no goroutines.
package feed

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/alpacahq/alpaca-trade-api-go/v3/marketdata"

	"outcry/internal/market"
)

const (
	callsBetweenTries    = 300
	noRetries            = -1
	optionSymbolsPerCall = 100
	stockSymbolsPerCall  = 1000
)

// Feed is one account's market data.
type Feed struct {
	endpoint Endpoint
	client   *http.Client
	data     *marketdata.Client
	meter    meter

	stocks, options source

	mutex    sync.Mutex
	listings map[market.Contract]listing
	listedOn market.Date
	// refusedAt is when Alpaca last called each stock symbol invalid.
	refusedAt map[string]time.Time
}

// New makes no call.
func New(endpoint Endpoint) (*Feed, error) {
	if err := endpoint.Validate(); err != nil {
		return nil, err
	}
	f := &Feed{
		endpoint: endpoint, meter: newMeter(), listings: map[market.Contract]listing{}, refusedAt: map[string]time.Time{},
		stocks:  source{paid: marketdata.SIP, free: marketdata.IEX},
		options: source{paid: marketdata.OPRA, free: marketdata.Indicative},
	}
	f.client = &http.Client{Transport: RoundTripFunc(f.roundTrip)}
	f.data = marketdata.NewClient(marketdata.ClientOpts{BaseURL: endpoint.DataURL, HTTPClient: f.client, RetryLimit: noRetries})
	return f, nil
}

func (f *Feed) roundTrip(request *http.Request) (*http.Response, error) {
	if request.Method != http.MethodGet {
		return nil, fmt.Errorf("the market data feed only reads, and refuses %s", request.Method)
	}
	if !f.endpoint.Unmetered {
		if err := f.meter.admit(request.Context(), strings.HasSuffix(request.URL.Path, "/latest")); err != nil {
			return nil, err
		}
	}
	return f.endpoint.Exchange(request)
}

// source is the paid and the free feed of one kind of data.
type source struct {
	paid, free string
	// freeCalls counts down the calls before the paid feed is tried again.
	freeCalls atomic.Int64
}

// read names the feed on every call, since Alpaca would otherwise pick one
// without saying which. When the paid feed is refused it falls back for a
// while and not for good, so that an upgrade or a passing refusal rights itself.
func (f *Feed) read(from *source, call func(feed string) error) error {
	if from.freeCalls.Add(-1) >= 0 {
		return Cause(call(from.free))
	}
	err := call(from.paid)
	if beyondPlan(err) {
		if err = call(from.free); err == nil {
			from.freeCalls.Store(callsBetweenTries)
		}
	}
	if err == nil && from == &f.stocks {
		f.meter.setPlan(from.freeCalls.Load() <= 0)
	}
	return Cause(err)
}

func beyondPlan(err error) bool {
	failure, ok := errors.AsType[*StatusError](err)
	return ok && (failure.Status == http.StatusForbidden || strings.Contains(failure.Message, "subscription"))
}

// Plan names the feeds that the account may read: "sip" or "iex", and "opra" or "indicative".
type Plan struct {
	Stocks  string `json:"stocks"`
	Options string `json:"options"`
}

// Indicative reports that option quotes are Alpaca's altered ones.
func (p Plan) Indicative() bool { return p.Options == marketdata.Indicative }

// String describes the plan to a person.
func (p Plan) String() string {
	stocks, options := "stock quotes from all exchanges", "real option quotes"
	if p.Stocks == marketdata.IEX {
		stocks = "stock quotes from IEX alone"
	}
	if p.Indicative() {
		options = "indicative option quotes"
	}
	return stocks + ", " + options
}

// Detect finds the plan afresh.
func (f *Feed) Detect() (plan Plan, err error) {
	f.stocks.freeCalls.Store(0)
	f.options.freeCalls.Store(0)
	stocksErr := f.read(&f.stocks, func(feed string) error {
		plan.Stocks = feed
		_, err := f.data.GetLatestQuotes([]string{"SPY"}, marketdata.GetLatestQuoteRequest{Feed: feed})
		return err
	})
	if stocksErr != nil {
		return Plan{}, stocksErr
	}
	optionsErr := f.read(&f.options, func(feed string) error {
		plan.Options = feed
		_, err := f.data.GetOptionChain("SPY", marketdata.GetOptionChainRequest{Feed: feed, TotalLimit: 1})
		return err
	})
	if optionsErr != nil {
		return Plan{}, optionsErr
	}
	return plan, nil
}

package desk

import (
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"outcry/internal/market"
)

// stopwatch notes when quotes leave the feed and when orders reach the wire.
type stopwatch struct {
	quotedAt atomic.Pointer[time.Time]
	posted   chan [2]time.Time
	took     []time.Duration
}

func newStopwatch() *stopwatch {
	s := &stopwatch{posted: make(chan [2]time.Time, 1)}
	s.quotedAt.Store(&time.Time{})
	return s
}

func (s *stopwatch) tap(request *http.Request, pass http.RoundTripper) (*http.Response, error) {
	if request.Method == http.MethodPost {
		select {
		case s.posted <- [2]time.Time{*s.quotedAt.Load(), time.Now()}:
		default:
		}
	}
	response, err := pass.RoundTrip(request)
	if strings.HasSuffix(request.URL.Path, "/quotes/latest") {
		s.quotedAt.Store(new(time.Now()))
	}
	return response, err
}

func (s *stopwatch) reset() {
	select {
	case <-s.posted:
	default:
	}
}

func (s *stopwatch) report(b *testing.B) {
	slices.Sort(s.took)
	b.ReportMetric(s.took[len(s.took)/2].Seconds()*1000, "p50-ms")
	b.ReportMetric(s.took[(len(s.took)-1)*99/100].Seconds()*1000, "p99-ms")
}

func atMarket(trade Trade) Trade {
	trade.AtMarket = true
	return trade
}

// BenchmarkConfirm times from Confirm to the order on the wire, with the gate and the fsync between.
func BenchmarkConfirm(b *testing.B) {
	watch := newStopwatch()
	r := runDesk(b, watch.tap)
	for b.Loop() {
		ticket, err := r.readBack(atMarket(buyCalls("NVDA", 1)))
		require.NoError(b, err)
		// The read-back takes seconds; this much lets the journal take the staging.
		time.Sleep(10 * time.Millisecond)
		watch.reset()
		began := time.Now()
		_, err = r.Confirm(b.Context(), ticket.ID)
		require.NoError(b, err)
		watch.took = append(watch.took, (<-watch.posted)[1].Sub(began))
		r.waitFor(idle)
		r.order(Close{Selector: Selector{Symbol: "NVDA"}, AtMarket: true})
		r.waitFor(idle)
	}
	watch.report(b)
}

// BenchmarkStop times from the feed's reply to the closing order on the wire, with 200 option positions.
func BenchmarkStop(b *testing.B) {
	const positions = 200
	watch := newStopwatch()
	r := runDesk(b, watch.tap)
	var stocks []string
	for _, stock := range practiceStocks(260) {
		if ticket, err := r.readBack(atMarket(buyCalls(stock, 1))); err == nil && len(stocks) < positions {
			_, err = r.Confirm(b.Context(), ticket.ID)
			require.NoError(b, err)
			stocks = append(stocks, stock)
		}
	}
	r.waitFor(idle)
	require.Len(b, r.Snapshot().Positions, positions)
	for turn := 0; b.Loop(); turn++ {
		stock := stocks[turn%len(stocks)]
		watch.reset()
		quote, _ := r.broker.Quote(stock)
		require.NoError(b, r.broker.SetPrice(stock, quote.Mid().Scale(0.83).Round(market.Cent)))
		require.NoError(b, r.tell(b.Context(), func(m *machine) error { m.polling.hurried = true; return nil }))
		select {
		case times := <-watch.posted:
			watch.took = append(watch.took, times[1].Sub(times[0]))
		case <-time.After(2 * time.Second):
			continue // a very volatile stock's call can survive the fall
		}
		require.NoError(b, r.tell(b.Context(), func(m *machine) error {
			for _, i := range m.Intents {
				i.AtMarket, i.stepAt = true, 0
			}
			return nil
		}))
		r.waitFor(idle)
		require.NoError(b, r.broker.SetPrice(stock, quote.Mid().Round(market.Cent)))
		r.order(atMarket(buyCalls(stock, 1)))
		r.waitFor(idle)
	}
	watch.report(b)
}

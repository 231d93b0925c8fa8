package desk

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"os"
	"time"

	"github.com/stretchr/testify/require"

	"outcry/internal/market"
	"outcry/internal/practice"
)

// exchange is the network between the adapter and the broker.
func (s *sim) exchange(request *http.Request, pass http.RoundTripper) (*http.Response, error) {
	s.pass = pass
	s.countRequest()
	// Other requests, and the market, get in between those of one effect.
	if !s.nested && s.faultRate > 0 && s.chance(0.15) {
		s.nested = true
		s.elapse(50 * time.Millisecond)
		s.advanceOne()
		s.nested = false
	}
	if !s.chance(s.faultRate) {
		return pass.RoundTrip(request)
	}
	fault := s.IntN(7)
	s.note("fault %d on %s %s", fault, request.Method, request.URL.Path)
	switch fault {
	case 0:
		return nil, os.ErrDeadlineExceeded
	case 1:
		if request.Method == http.MethodPost {
			copied := request.Clone(context.Background())
			copied.Body = io.NopCloser(bytes.NewReader(bodyOf(request)))
			s.late = append(s.late, copied)
		}
		return nil, os.ErrDeadlineExceeded
	case 2:
		return reply(http.StatusTooManyRequests, `{"message":"too many requests."}`), nil
	case 3:
		return reply(http.StatusServiceUnavailable, "<html>unavailable</html>"), nil
	}
	response, err := pass.RoundTrip(request)
	require.NoError(s, err)
	body, _ := io.ReadAll(response.Body)
	_ = response.Body.Close()
	switch fault {
	case 4:
		return nil, os.ErrDeadlineExceeded
	case 5:
		return reply(http.StatusGatewayTimeout, `{"code":50410000,"message":"request timed out"}`), nil
	}
	return reply(response.StatusCode, pickOne(s, []string{"", "null", "{}", string(body[:len(body)/2])})), nil
}

func (s *sim) landLate() {
	for _, request := range s.late {
		response, err := s.pass.RoundTrip(request)
		require.NoError(s, err)
		_ = response.Body.Close()
		s.note("a late order lands: %d", response.StatusCode)
	}
	s.late = nil
}

// suspend lets the network empty first, since no request survives it.
func (s *sim) suspend(span time.Duration) {
	s.note("suspend for %s", span)
	s.landLate()
	s.drain()
	s.landLate()
	s.disturbed()
	s.sleep(span)
}

func (s *sim) crash() {
	s.note("crash")
	for len(s.effects) > 0 && s.chance(0.5) {
		s.perform(s.IntN(len(s.effects)))
	}
	latched := s.m.halt != "" && s.m.latch.written == s.m.halt && !s.m.latch.writing
	s.elapse(time.Duration(s.IntN(3000)) * time.Millisecond)
	s.requests, s.confirmedAt = nil, nil
	s.disturbed()
	s.start()
	require.False(s, s.m.autopilot, "a start must be in confirm mode")
	require.True(s, !latched || s.m.halt != "", "the kill switch did not survive a restart")
}

func (s *sim) fault() {
	stock := pickOne(s, simStocks)
	switch s.IntN(12) {
	case 0, 1:
		s.crash()
	case 2:
		s.suspend(pickOne(s, []time.Duration{time.Minute, 5 * time.Hour, 24 * time.Hour, 7 * 24 * time.Hour}))
	case 3:
		s.note("the wall clock is set back")
		s.now.Wall = s.now.Wall.Add(-time.Hour)
	case 4:
		hold := s.chance(0.5)
		s.note("hold fills %v", hold)
		s.broker.HoldFills(hold)
	case 5:
		hold := s.chance(0.5)
		s.note("hold cancels %v", hold)
		s.broker.HoldCancels(hold)
	case 6, 7:
		kind := pickOne(s, []practice.QuoteFault{practice.Stale, practice.Crossed, practice.Wide, practice.Missing, practice.NoFault, practice.NoFault, practice.NoFault})
		s.note("quote fault %v on %s", kind, stock)
		s.broker.SetQuoteFault(stock, kind)
		s.disturbed()
	case 8:
		s.feedDown = s.chance(0.3)
		s.note("feed down %v", s.feedDown)
	case 9:
		s.note("the database is locked or full")
		pickOne(s, []func(){func() { s.lock(s) }, func() { s.disk.fill(s) }})()
	default:
		s.note("the database is mended")
		s.mend(s)
	}
}

// outsideEvent is what happens at the broker without Outcry. The broker may refuse it.
func (s *sim) outsideEvent() {
	stock := pickOne(s, simStocks[:2])
	held := filter(s.broker.Ledger().Positions, func(p market.Position) bool { return market.Underlying(p.Symbol) != ownStock })
	var some market.Position
	if len(held) > 0 {
		some = pickOne(s, held)
	}
	var err error
	kind := s.IntN(10)
	switch kind {
	case 0:
		err = s.broker.Trade(stock, int64(1+s.IntN(100)))
	case 1:
		if some.Symbol != "" {
			err = s.broker.Trade(some.Symbol, -int64(some.Quantity.Sign()))
		}
	case 2:
		err = s.broker.Assign(some.Symbol, 1)
	case 3:
		if some.Quantity.IsNegative() {
			err = s.broker.Liquidate(some.Symbol)
		}
	case 4:
		err = s.broker.Transfer(count(int64(s.IntN(20_000) - 10_000)))
	case 5:
		if s.spot("NVDA") > 100*market.Dollar && s.chance(0.3) {
			s.landLate()
			err = s.broker.Split("NVDA", 2)
		}
	default:
		stock = pickOne(s, simStocks)
		s.movePrice(stock, pickOne(s, []float64{0.85, 0.94, 0.98, 1.02, 1.06, 1.17}))
	}
	s.note("outside event %d on %s or %s: %v", kind, stock, some.Symbol, err)
	s.disturbed()
}

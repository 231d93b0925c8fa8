package desk

import (
	"context"
	"net/http"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/rs/zerolog"
	"github.com/stretchr/testify/require"

	"outcry/internal/config"
	"outcry/internal/events"
	"outcry/internal/market"
	"outcry/internal/market/feed"
	"outcry/internal/practice"
	"outcry/internal/store"
)

// running is a whole Desk, with its goroutines, real time and a journal that syncs to disk.
type running struct {
	*Desk
	t      testing.TB
	broker *practice.Broker
}

type wireTap func(request *http.Request, pass http.RoundTripper) (*http.Response, error)

func runDesk(t testing.TB, tap wireTap) *running {
	home := config.HomeIn(t.TempDir(), "")
	require.NoError(t, home.Prepare())
	journal, err := store.Open(t.Context(), home.Journal(market.Practice), store.JournalSchema)
	require.NoError(t, err)
	offset := time.Until(monday)
	broker, err := practice.Open(practice.Options{Settings: practice.Settings{Cash: 1e7 * market.Dollar}, Now: func() time.Time { return time.Now().Add(offset) }})
	require.NoError(t, err)
	endpoint := broker.Endpoint()
	if direct := endpoint.Transport; tap != nil {
		endpoint.Transport = feed.RoundTripFunc(func(request *http.Request) (*http.Response, error) { return tap(request, direct) })
	}
	options := Options{
		Endpoint: endpoint, Folder: home.Account(market.Practice), Journal: journal,
		Note: filepath.Join(home.Notes(), "strategy.md"), Bus: &events.Bus{}, Log: zerolog.Nop(),
	}
	options.Feed, err = feed.New(endpoint)
	require.NoError(t, err)
	require.NoError(t, config.Defaults().Section("breakers", &options.Limits))
	options.Limits.OrdersPerMinute, options.Limits.OrdersPerDay, options.Limits.OpenPositions = 1e4, 1e4, 1e4

	d, err := Open(t.Context(), options)
	require.NoError(t, err)
	ctx, stop := context.WithCancel(context.Background())
	go func() { _ = d.Run(ctx) }()
	t.Cleanup(func() {
		stop()
		<-d.stopped
		require.NoError(t, journal.Close())
	})
	require.NoError(t, d.Refresh(t.Context()))
	return &running{d, t, broker}
}

func (r *running) readBack(action Action) (Ticket, error) {
	ticket, err := r.Preview(Order{Action: action, Origin: User, Trace: store.NewTrace()})
	if err == nil {
		ticket, err = r.Stage(r.t.Context(), ticket)
	}
	if err == nil {
		err = r.ReadBackDone(r.t.Context(), ticket.ID)
	}
	return ticket, err
}

func (r *running) order(action Action) {
	ticket, err := r.readBack(action)
	require.NoError(r.t, err)
	_, err = r.Confirm(r.t.Context(), ticket.ID)
	require.NoError(r.t, err)
}

func (r *running) waitFor(condition func(*state) bool) {
	ctx, cancel := context.WithTimeout(r.t.Context(), time.Minute)
	defer cancel()
	_, err := r.await(ctx, condition)
	require.NoError(r.t, err)
}

func idle(s *state) bool { return len(s.Intents) == 0 }

func TestOnlyOneOfManyConfirmationsSends(t *testing.T) {
	r := runDesk(t, nil)
	ticket, err := r.readBack(shares(market.Buy, "F", 1))
	require.NoError(t, err)
	var callers sync.WaitGroup
	for range 20 {
		callers.Go(func() {
			_, _ = r.Confirm(t.Context(), ticket.ID)
			r.Snapshot()
		})
	}
	callers.Wait()
	r.waitFor(idle)
	require.EqualValues(t, 1, r.broker.Ledger().Held("F").IntPart())
}

func TestAHangingEntryHoldsUpNoExit(t *testing.T) {
	hang, release := make(chan struct{}, 1), make(chan struct{})
	r := runDesk(t, func(request *http.Request, pass http.RoundTripper) (*http.Response, error) {
		if request.Method == http.MethodPost {
			select {
			case <-hang:
				<-release
			default:
			}
		}
		return pass.RoundTrip(request)
	})
	defer close(release)
	r.order(buyCalls("NVDA", 1))
	r.waitFor(idle)
	hang <- struct{}{}
	r.order(shares(market.Buy, "F", 1))
	r.waitFor(func(s *state) bool { return find(s.Orders, func(o *order) bool { return o.State == sending }) != nil })

	require.NoError(t, r.broker.SetPrice("NVDA", 120*market.Dollar))
	r.waitFor(func(s *state) bool { return len(s.differences(nil)) == 0 })
	require.Empty(t, r.broker.Ledger().Positions)
}

func TestABugHaltsEntriesAndLeavesExitsAlive(t *testing.T) {
	r := runDesk(t, nil)
	r.order(shares(market.Buy, "F", 1))
	r.waitFor(idle)
	require.Error(t, r.tell(t.Context(), func(*machine) error { panic("broken invariant") }))
	require.Contains(t, r.Snapshot().HaltReason, "broken invariant")
	_, err := r.Flatten(t.Context(), "t")
	require.NoError(t, err)
	require.NoError(t, r.Settle(t.Context()))
	require.Empty(t, r.broker.Ledger().Positions)
}

package commands_test

import (
	"context"
	"errors"
	"net/http"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/rs/zerolog"
	"github.com/stretchr/testify/require"

	"outcry/internal/config"
	"outcry/internal/dialog"
	"outcry/internal/dialog/commands"
	"outcry/internal/events"
	"outcry/internal/jobs"
	"outcry/internal/market"
	"outcry/internal/market/earnings"
	"outcry/internal/market/feed"
	"outcry/internal/practice"
	"outcry/internal/store"
	"outcry/internal/trading/desk"
	"outcry/internal/voice/intent"
)

// floor is the real router, dialog, desk, journal and practice broker, on a simulated clock.
type floor struct {
	*commands.Commands
	t       *testing.T
	dialog  *dialog.Dialog
	broker  *practice.Broker
	offline atomic.Bool
}

var router = intent.New(intent.Settings{WakeWord: "computer"})

func onFloor(t *testing.T, test func(f *floor), before ...func(f *floor)) {
	synctest.Test(t, func(t *testing.T) {
		began := time.Now()
		now := func() time.Time { return market.NewDate(2027, 1, 4).At(10, 0).Add(time.Since(began)) }
		home := config.HomeIn(t.TempDir(), t.TempDir())
		require.NoError(t, home.Prepare())
		f, bus := &floor{t: t}, &events.Bus{}
		f.Commands = &commands.Commands{Jobs: jobs.NewRunner(bus), Now: now}
		f.broker = must(practice.Open(practice.Options{Now: now, Strikes: 12}))
		endpoint := f.broker.Endpoint()
		endpoint.Transport = feed.RoundTripFunc(func(request *http.Request) (*http.Response, error) {
			if f.offline.Load() {
				return nil, errors.New("the line is down")
			}
			return f.broker.RoundTrip(request)
		})
		for _, prepare := range before {
			prepare(f)
		}
		f.Feed, f.Earnings = must(feed.New(endpoint)), must(earnings.Open(home.Notes()))
		journal := must(store.Open(t.Context(), home.Journal(market.Practice), store.JournalSchema))
		defer func() { _ = journal.Close() }()
		options := desk.Options{
			Endpoint: endpoint, Feed: f.Feed, Folder: home.Account(market.Practice), Journal: journal,
			Note: filepath.Join(home.Notes(), "strategy.md"), Earnings: f.Earnings.Next, Bus: bus, Log: zerolog.Nop(),
		}
		require.NoError(t, config.Defaults().Section("breakers", &options.Limits))
		options.Limits.OrdersPerMinute = 100
		f.Desk = must(desk.Open(t.Context(), options))

		ctx, stop := context.WithCancel(t.Context())
		var running sync.WaitGroup
		defer running.Wait()
		running.Go(func() { _ = f.Desk.Run(ctx) })
		_ = f.Desk.Refresh(ctx)
		f.dialog = dialog.New(ctx, dialog.Options{
			Router: router, Desk: commands.Link{Desk: f.Desk}, Jobs: f.Jobs, Bus: bus, Log: zerolog.Nop(), Now: now,
		})
		defer f.dialog.Wait()
		defer stop()
		f.Register(f.dialog)
		f.dialog.Start(nil, nil)
		test(f)
	})
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// say types a turn, and requires each piece of text in the reply.
func (f *floor) say(text string, pieces ...string) dialog.Exchange {
	f.t.Helper()
	exchange := must(f.dialog.Type(f.t.Context(), dialog.Input{Text: text}))
	for _, piece := range pieces {
		require.Contains(f.t, exchange.Text, piece, text)
	}
	synctest.Wait()
	return exchange
}

// trade stages and confirms each order, and gives it time to fill.
func (f *floor) trade(orders ...string) {
	f.t.Helper()
	for _, order := range orders {
		exchange := f.say(order)
		require.Equal(f.t, dialog.Staged, exchange.Outcome, exchange.Text)
		f.send()
	}
}

func (f *floor) send() {
	f.t.Helper()
	exchange := f.say("send it")
	require.Equal(f.t, dialog.Sent, exchange.Outcome, exchange.Text)
	time.Sleep(5 * time.Second)
}

// requireHeld compares the broker's own ledger with a list such as "AAPL 10, F 100".
func (f *floor) requireHeld(wanted string) {
	f.t.Helper()
	var held []string
	for _, position := range f.broker.Ledger().Positions {
		held = append(held, position.Symbol+" "+position.Quantity.String())
	}
	require.Equal(f.t, wanted, strings.Join(held, ", "))
}

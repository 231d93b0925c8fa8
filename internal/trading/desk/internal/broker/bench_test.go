package broker_test

import (
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"github.com/shopspring/decimal"
	"github.com/stretchr/testify/require"

	"outcry/internal/market"
	"outcry/internal/market/feed"
	"outcry/internal/practice"
	"outcry/internal/trading/desk/internal/broker"
)

// BenchmarkPractice times whole calls: the adapter or feed, JSON both ways, and the practice broker.
func BenchmarkPractice(b *testing.B) {
	now := func() time.Time { return monday.At(10, 0) }
	simulated := must(practice.Open(practice.Options{Now: now}))
	client, data := must(broker.New(simulated.Endpoint())), must(feed.New(simulated.Endpoint()))
	held := []string{"NVDA", "AAPL", call135, call140, put135}
	for _, symbol := range held {
		require.NoError(b, simulated.Trade(symbol, 2))
	}
	for _, call := range []struct {
		name string
		run  func()
	}{
		{"open", func() { must(practice.Open(practice.Options{Now: now})) }},
		{"clock", func() { must(client.Clock()) }},
		{"account", func() { must(client.Account()) }},
		{"positions", func() { must(client.Positions()) }},
		{"orders", func() { must(client.OrdersSince(now())) }},
		{"activities", func() { must(client.Activities(monday)) }},
		{"ledger", func() { simulated.Ledger() }},
		{"quotes", func() { must(data.Quotes(held)) }},
		{"chain", func() { must(data.Chain("NVDA", monday, monday+60)) }},
		{"ten years", func() { must(data.Bars("NVDA", feed.Daily, now().AddDate(-10, 0, 0), now())) }},
	} {
		b.Run(call.name, func(b *testing.B) {
			for b.Loop() {
				call.run()
			}
		})
	}
}

func BenchmarkSubmitToDisk(b *testing.B) {
	simulated := must(practice.Open(practice.Options{StateFile: filepath.Join(b.TempDir(), "broker.jsonl")}))
	client := must(broker.New(simulated.Endpoint()))
	request := market.OrderRequest{Legs: []market.Leg{buy("F")}, Quantity: decimal.New(1, -2), Type: market.MarketOrder, TimeInForce: market.Day}
	for count := 0; b.Loop(); count++ {
		request.ClientID = fmt.Sprint(count)
		must(client.Submit(request))
	}
	require.NoError(b, simulated.Close())
}

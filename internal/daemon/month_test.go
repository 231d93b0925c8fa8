package daemon

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/shopspring/decimal"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"outcry/internal/config"
	"outcry/internal/dialog"
	"outcry/internal/market"
)

var monthDays = flag.Int("month.days", 6, "how many days of autopilot to simulate")

// mostGrowth is what the heap may gain over the last two thirds of the run, in which there is no restart.
const mostGrowth = 4 << 20

var monthOrders = []string{
	"buy 100 shares of %s with no stop", "buy 20 shares of %s", "sell a covered call on %s expiring next Friday", "buy one %s call",
	"sell one %s put expiring next Friday", "buy one %s call spread", "close all my %s positions",
}

// monthRun is a whole daemon, trading on autopilot in a practice market that moves a day at a time.
type monthRun struct {
	*testing.T
	*Daemon
	home config.Home
	sent int
}

func (m *monthRun) start() {
	settings, err := config.Load(m.home)
	require.NoError(m, err)
	m.Daemon, err = Start(m.Context(), Options{Home: m.home, Settings: settings, NoAudio: true, NoModels: true, Listen: "127.0.0.1:0"})
	require.NoError(m, err)
	require.NoError(m, m.Desk.Refresh(m.Context()))
}

func (m *monthRun) say(text string) dialog.Exchange {
	exchange, err := m.Dialog.Type(m.Context(), dialog.Input{Text: text})
	require.NoError(m, err)
	require.NotEqual(m, dialog.NotUnderstood, exchange.Outcome, text)
	return exchange
}

func (m *monthRun) tradeOneDay(random *rand.Rand) {
	stocks := []string{"F", "KO", "INTC", "BAC"}
	require.NoError(m, m.Desk.Resume(m.Context()))
	if !m.Desk.Snapshot().Autopilot() {
		m.say("turn on autopilot")
		m.say("send it")
	}
	for range 6 {
		if m.say(fmt.Sprintf(monthOrders[random.IntN(len(monthOrders))], stocks[random.IntN(len(stocks))])).Outcome == dialog.Sent {
			m.sent++
		}
	}
	m.awaitRest()
	_, err := m.advancePractice(m.Context(), 24*time.Hour, nil)
	require.NoError(m, err)
}

func (m *monthRun) awaitRest() {
	require.Eventually(m, func() bool { return len(m.Desk.Snapshot().Orders) == 0 }, 2*time.Minute, 20*time.Millisecond)
}

func liveHeap() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestAutopilotWithRestartsEndsWithTheBrokersBooksAndFlatMemory(t *testing.T) {
	m := &monthRun{T: t, home: config.HomeIn(t.TempDir(), t.TempDir())}
	require.NoError(t, m.home.Prepare())
	// A day passes in a second or two.
	require.NoError(t, config.Set(m.home, 1000, "breakers", "orders_per_minute"))
	m.start()
	defer func() { m.Close() }()
	random := rand.New(rand.NewPCG(1, 2))
	var settled int64
	for day := range *monthDays {
		if day > 0 && day < *monthDays/3 {
			m.Close()
			m.start()
		}
		m.tradeOneDay(random)
		if day == *monthDays/3 {
			settled = liveHeap()
		}
	}
	growth := liveHeap() - settled
	require.Positive(t, m.sent)
	require.EventuallyWithT(t, m.compareWithBroker, time.Minute, 200*time.Millisecond)
	require.Less(t, growth, int64(mostGrowth))
	t.Logf("simulated: days=%d orders=%d activities=%d heap_mb=%.1f growth_mb=%.1f",
		*monthDays, m.sent, len(m.Connection.Practice.Ledger().Activities), float64(settled)/(1<<20), float64(growth)/(1<<20))
}

// compareWithBroker checks the desk's holdings, and the books' holdings and cash.
func (m *monthRun) compareWithBroker(c *assert.CollectT) {
	m.say("review my calls")
	view, err := m.Books.View(m.Context())
	require.NoError(m, err)
	broker := m.Connection.Practice.Ledger()
	atBroker, atDesk, inBooks := map[string]int64{}, map[string]int64{}, map[string]int64{}
	for _, held := range broker.Positions {
		atBroker[held.Symbol] = held.Quantity.IntPart()
	}
	for _, held := range m.Desk.Snapshot().Holdings {
		atDesk[held.Symbol] = held.Quantity.IntPart()
	}
	// What has been gained, less what the open lots cost, is the change in cash.
	cash := (100_000 * market.Dollar).Decimal()
	for _, sale := range view.Simulated.Sales {
		cash = cash.Add(sale.TaxableGain().Decimal)
	}
	for _, holding := range view.Simulated.Holdings {
		for _, lot := range slices.Concat(holding.Lots, holding.Options) {
			sign := decimal.NewFromInt(map[bool]int64{false: 1, true: -1}[lot.Short])
			inBooks[lot.Symbol] += lot.Quantity.Mul(sign).IntPart()
			cash = cash.Sub(lot.Basis.Decimal.Mul(sign))
		}
	}
	assert.Equal(c, atBroker, atDesk)
	assert.Equal(c, atBroker, inBooks)
	assert.Equal(c, broker.Cash.StringFixed(2), cash.StringFixed(2))
}

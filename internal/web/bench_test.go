package web_test

import (
	"bufio"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"outcry/internal/books"
	"outcry/internal/books/bookstest"
	"outcry/internal/config"
	"outcry/internal/daemon"
	"outcry/internal/events"
)

const samples = 40

// unhurried lifts the limits on the rate of orders.
func unhurried(t testing.TB) func(*daemon.Options) {
	return func(options *daemon.Options) {
		require.NoError(t, config.Set(options.Home, 1000, "breakers", "orders_per_minute"))
		require.NoError(t, config.Set(options.Home, 1000, "breakers", "orders_per_day"))
		var err error
		options.Settings, err = config.Load(options.Home)
		require.NoError(t, err)
	}
}

func percentile(lengths []time.Duration, percent int) float64 {
	return slices.Sorted(slices.Values(lengths))[(len(lengths)-1)*percent/100].Seconds() * 1000
}

// age repeats the journal's rows, each copy under traces of its own, until there are a million.
func (h *house) age() {
	_, err := h.Journal.ExecContext(h.t.Context(), `
		WITH RECURSIVE copies(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM copies WHERE n <= 1000000 / (SELECT count(*) FROM trail))
		INSERT INTO trail (at, trace, kind, summary, detail)
		SELECT at, trace || n, kind, summary, iif(length(detail) > 400, 'null', detail) FROM copies CROSS JOIN trail;
		WITH RECURSIVE copies(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM copies WHERE n < 5000)
		INSERT INTO dives (at, trace, symbol, result) SELECT at, trace, symbol, result FROM copies CROSS JOIN dives;
		PRAGMA wal_checkpoint(TRUNCATE)`)
	require.NoError(h.t, err)
}

func BenchmarkPages(b *testing.B) {
	c := newHouse(b, unhurried(b)).signIn()
	trace := c.liven()
	for _, turn := range []string{"deep dive Nvidia", "cancel", "verdict on Nvidia", "backtest Nvidia"} {
		c.say(turn)
	}
	_, err := c.Books.Import(b.Context(), c.file("history.csv", bookstest.Schwab(bookstest.History(1, 10_000, 50, 10)...)), books.ImportOptions{})
	require.NoError(b, err)
	c.age()
	var slowest, slowestFirst float64
	for path, drawn := range map[string]string{
		"/": "Closed trades", "/chart?symbol=NVDA&bars=5Min&days=30": "Hollow", "/chain?symbol=SPY&all": "Shaded", "/committee": "Past dives",
		"/research": "Trades as CSV", "/books": "LOT-", "/health": "Latency", "/journal": "Older", "/journal?kind=fill&before=500000": "Older",
		"/journal?kind=none": "Nothing here", "/journal?trace=" + trace: "all passed",
	} {
		took, complete := make([]time.Duration, samples+1), time.Duration(0)
		for at := range took {
			began := time.Now()
			page := c.get(path)
			if took[at] = time.Since(began); at == 0 {
				c.shows(path, drawn)
				complete = time.Since(began)
			} else {
				require.Contains(b, page.body, drawn)
			}
		}
		fmt.Printf("%-40s first %5.1f ms, with all its data %4d ms; then median %5.1f ms, p95 %5.1f ms\n",
			path, percentile(took[:1], 0), complete.Milliseconds(), percentile(took[1:], 50), percentile(took[1:], 95))
		slowest, slowestFirst = max(slowest, percentile(took[1:], 95)), max(slowestFirst, percentile(took[:1], 0))
	}
	b.ReportMetric(slowest, "page-p95-ms")
	b.ReportMetric(slowestFirst, "page-first-ms")
}

// BenchmarkFill times from the broker's fill to the frame after the one that shows it.
func BenchmarkFill(b *testing.B) {
	screen := newHouse(b, unhurried(b)).browse()
	screen.liven()
	took := make([]time.Duration, samples)
	for at := range took {
		screen.Connection.Practice.HoldFills(true)
		screen.stage(fmt.Sprintf("buy %d shares of Ford", at+2))
		screen.say("send it")
		screen.until(`/of F at [^]*?Entry, working/.test(document.getElementById("orders").textContent)`)
		evaluate[bool](screen, fmt.Sprintf(`window.shown = new Promise((painted) => addEventListener("update", function look() {
			if (!document.getElementById("talk").textContent.includes("bought %d shares of F")) return;
			removeEventListener("update", look);
			requestAnimationFrame(() => setTimeout(() => painted(Date.now())));
		})), true`, at+2))
		filled := time.Now()
		screen.Connection.Practice.HoldFills(false)
		took[at] = time.UnixMilli(evaluate[int64](screen, "shown")).Sub(filled)
	}
	b.ReportMetric(percentile(took, 50), "fill-median-ms")
	b.ReportMetric(percentile(took, 95), "fill-p95-ms")
}

// stall opens streams that are never read, and returns once the daemon can write no more to any of them.
func (c client) stall(tabs int) {
	address, _ := url.Parse(c.address)
	for range tabs {
		connection, err := net.Dial("tcp", address.Host)
		require.NoError(c.t, err)
		c.t.Cleanup(func() { _ = connection.Close() })
		require.NoError(c.t, c.request(c.t.Context(), http.MethodGet, "/events?at=/", nil, "Cookie", c.http.Jar.Cookies(address)[0].String()).Write(connection))
		status, err := bufio.NewReader(connection).ReadString('\n')
		require.NoError(c.t, err)
		require.Contains(c.t, status, "200")
	}
	stacks := make([]byte, 1<<22)
	c.await(func() bool {
		c.Bus.Publish(events.Notice{Kind: events.KindJob, Text: strings.Repeat("filler ", 2000)})
		stuck := slices.DeleteFunc(strings.Split(string(stacks[:runtime.Stack(stacks, true)]), "\n\n"), func(stack string) bool {
			return !strings.Contains(stack, "[IO wait") || !strings.Contains(stack, "(*screen).write")
		})
		return len(stuck) >= tabs
	})
}

// roundTrips times orders from the turn that stages each to its fill.
func (h *house) roundTrips(count int) []time.Duration {
	notices, stop := events.Subscribe[events.Notice](h.Bus, 1024)
	defer stop()
	took := make([]time.Duration, count)
	for at := range took {
		began := time.Now()
		h.stage([]string{"buy two Ford calls", "close my Ford calls"}[at%2])
		h.say("send it")
		for (<-notices).Kind != events.KindFill {
		}
		took[at] = time.Since(began)
		require.NoError(h.t, h.Desk.Refresh(h.t.Context()))
	}
	return took
}

func BenchmarkStalledTabs(b *testing.B) {
	// Two daemons take turns, so that neither has the longer history or the busier moment.
	unwatched, watched := newHouse(b, unhurried(b)), newHouse(b, unhurried(b)).signIn()
	watched.stall(8)
	var alone, stalled []time.Duration
	for range samples {
		alone, stalled = append(alone, unwatched.roundTrips(2)...), append(stalled, watched.roundTrips(2)...)
	}
	b.ReportMetric(percentile(stalled, 50), "stalled-ms")
	b.ReportMetric(percentile(alone, 50), "alone-ms")
}

func TestStalledTabsHoldUpNeitherOrdersNorOtherTabs(t *testing.T) {
	c := newHouse(t).signIn()
	c.stall(2)
	c.roundTrips(2)
	c.shows("/", "2 F ")
}

package web_test

import (
	"fmt"
	"net/netip"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"

	"outcry/internal/advisor/llm"
	"outcry/internal/books"
	"outcry/internal/books/bookstest"
	"outcry/internal/market"
	"outcry/internal/market/feed"
	"outcry/internal/trading/desk"
	"outcry/internal/watch"
	"outcry/internal/web"
)

// flaws is what is wrong with the page for someone on a phone, a keyboard or a screen reader.
const flaws = `[
	...(document.documentElement.scrollWidth > document.documentElement.clientWidth ? ["the page scrolls sideways"] : []),
	...[...document.querySelectorAll("a, button, input:not([type=hidden])")]
		.filter((control) => control.checkVisibility() && !(control.ariaLabel || control.textContent.trim() || control.labels?.length || control.querySelector("img[alt]")))
		.map((control) => "no name: " + control.outerHTML),
	...[...document.querySelectorAll("[id]")].map((element) => element.getAttribute("id")).filter((id, at, all) => all.indexOf(id) < at).map((id) => "twice: " + id),
	...[...document.querySelectorAll(".gain, .loss")].filter((figure) => figure.matches("span") && !/^[+−]/.test(figure.textContent)).map((figure) => "colour alone: " + figure.outerHTML),
	...(document.body.innerHTML.match(/ZgotmplZ|%!|NaN|<nil>/g) ?? []),
]`

// inspect checks a page at both widths. With OUTCRY_SCREENSHOTS naming a folder, it leaves pictures there in both themes.
func (b *tab) inspect(name, address, expected string) {
	b.t.Helper()
	b.open(address)
	b.sees(".work", expected)
	for _, size := range []struct {
		name          string
		width, height int64
	}{{"phone", 390, 844}, {"desktop", 1440, 900}} {
		b.run(chromedp.EmulateViewport(size.width, size.height))
		require.Empty(b.t, evaluate[[]string](b, flaws), "%s on a %s", name, size.name)
		folder := os.Getenv("OUTCRY_SCREENSHOTS")
		if folder == "" {
			continue
		}
		if size.name == "phone" {
			b.run(chromedp.EmulateViewport(size.width, max(size.height, evaluate[int64](b, "document.documentElement.scrollHeight"))))
		}
		for _, theme := range []string{"light", "dark"} {
			evaluate[string](b, fmt.Sprintf("document.documentElement.dataset.theme = %q", theme))
			picture, err := chromedp.Run(b.ctx, chromedp.CaptureScreenshot())
			require.NoError(b.t, err)
			require.NoError(b.t, os.WriteFile(filepath.Join(folder, fmt.Sprintf("%s-%s-%s.png", name, size.name, theme)), picture, 0o600))
		}
	}
}

func TestEveryScreenHoldsTogetherWhenEmpty(t *testing.T) {
	b := newHouse(t).browse()
	for _, screen := range [][3]string{
		{"desk", "/", "No positions"}, {"chart", "/chart", "Hollow candles"}, {"chain", "/chain", "Shaded is in the money"},
		{"committee", "/committee", "No dive yet"}, {"research", "/research", "No reports yet"}, {"books", "/books", "No shares are in the books"},
		{"journal", "/journal?kind=fill", "Nothing here yet"}, {"health", "/health", "Latency"}, {"mistake", "/chart?symbol=!", "Give a ticker"},
	} {
		b.inspect("empty-"+screen[0], screen[1], screen[2])
	}
}

// schwabHistory holds a call that expires in a few days.
func schwabHistory(today market.Date) []byte {
	date := func(days int) string { return today.AddDays(days).Format("01/02/2006") }
	call := func(stock string, days int, strike string) string {
		return fmt.Sprintf("%s %s %s C", stock, date(days), strike)
	}
	return bookstest.Schwab(
		date(-700)+" | Buy | MSFT | 200 | 395.10 | 0", date(-420)+" | Buy | COST | 100 | 880 | 0", date(-120)+" | Buy | MSFT | 100 | 462.40 | 0",
		date(-95)+" | Sell to Open | "+call("MSFT", -60, "500.00")+" | 2 | 6.10 | 1.30", date(-60)+" | Expired | "+call("MSFT", -60, "500.00")+" | 2",
		date(-55)+" | Sell to Open | "+call("COST", -20, "980.00")+" | 1 | 9.40 | 0.65", date(-30)+" | Buy to Close | "+call("COST", -20, "980.00")+" | 1 | 2.20 | 0.65",
		date(-25)+" | Sell to Open | "+call("MSFT", 1, "510.00")+" | 2 | 4.85 | 1.30", date(0)+" | Sell to Open | "+call("COST", 41, "990.00")+" | 1 | 11.20 | 0.65",
	)
}

// liven gives the daemon a morning's work, and returns the trace of an order.
func (h *house) liven() (trace string) {
	for _, stock := range []string{"AMD", "Tesla", "Microsoft", "SPY"} {
		h.say("watch " + stock)
	}
	h.trade("buy 20 shares of Amazon")
	h.trade("buy 30 shares of Nvidia")
	h.trade("close my Amazon shares")
	trace = h.trade("buy two Apple calls")
	h.trade("buy a Google put spread")
	quote, err := h.Feed.Quotes([]string{"AAPL", "INTC"})
	require.NoError(h.t, err)
	h.setPrice("AAPL", quote["AAPL"].Mid().Float()*1.008)
	h.stage("buy 100 shares of Intel at " + quote["INTC"].Bid.Scale(0.97).Round(market.Cent).Dollars())
	h.say("send it")
	h.say("alert me if Tesla moves three percent")
	h.say("alert me if Nvidia rises five percent")
	return trace
}

func TestEveryScreenHoldsTogetherWhenBusy(t *testing.T) {
	h := newHouse(t, unhurried(t))
	trace := h.liven()
	b := h.browse()
	b.inspect("desk", "/", "Protective stop")
	h.stage("buy an Amazon call spread")
	b.inspect("staged", "/", "Profit at expiry")
	h.say("cancel")

	_, err := h.Books.Import(t.Context(), h.file("Individual_XXX123_Transactions.csv", schwabHistory(h.Books.Today())), books.ImportOptions{})
	require.NoError(t, err)
	for _, turn := range []string{"deep dive Nvidia", "cancel", "verdict on Nvidia", "backtest Nvidia", "optimize SPY", "show the Apple chain"} {
		h.say(turn)
	}
	b.until(`location.pathname === "/chain"`)
	held, _ := market.ParseContract(h.Desk.Snapshot().Holdings[0].Symbol)
	for _, screen := range [][3]string{
		{"chart", "/chart?symbol=NVDA", "Stop "}, {"minutes", "/chart?symbol=AAPL&bars=5Min", "Hollow candles"},
		{"chain", "/chain?symbol=AAPL&expiry=" + held.Expiry.String(), "+2"}, {"committee", "/committee", "Buyers are in control"},
		{"research", "/research", "Trades as CSV"}, {"books", "/books?year=" + h.Books.Today().AddDays(-55).Format("2006"), "LOT-"},
		{"journal", "/journal", "Older"}, {"trace", "/journal?trace=" + trace, "Bid-ask width"}, {"health", "/health", " ms"},
	} {
		b.inspect(screen[0], screen[1], screen[2])
	}
	h.misreadDraft()
	h.say("halt trading")
	b.open("/books")
	b.until(`document.querySelector(".source img")?.naturalWidth`)
	b.inspect("draft", "/books", "Draft 1")
	h.stage("close my Apple calls")
	b.inspect("halted", "/", "On assignment, deliver")
}

// No test may reach Alpaca, so this is a second dashboard on the practice desk, told that it is another account.
func TestRealMoneyIsUnmistakable(t *testing.T) {
	h := newHouse(t)
	card := h.file("nvidia-smi", []byte("#!/bin/sh\necho '24564, 19120, NVIDIA GeForce RTX 4090'\n"))
	require.NoError(t, os.Chmod(card, 0o700))
	t.Setenv("PATH", filepath.Dir(card)+":"+os.Getenv("PATH"))
	watcher, err := watch.Open(t.Context(), watch.Options{Bus: h.Bus, Snapshot: h.Desk.Snapshot, Earnings: h.Earnings.Next})
	require.NoError(t, err)
	var kind atomic.Value
	kind.Store(market.Live)
	server, err := web.Listen(web.Options{
		Address: netip.MustParseAddrPort("127.0.0.1:0"), KeyFile: filepath.Join(t.TempDir(), "key"),
		Bus: h.Bus, Dialog: h.Dialog, Feed: h.Feed, Watcher: watcher, Level: func() float64 { return 0 }, Plan: func() *feed.Plan { return nil },
		Models: func() ([]llm.Loaded, error) {
			return []llm.Loaded{{Name: "qwen2.5:14b", Role: llm.Smart, Bytes: 10 << 30, GPUBytes: 10 << 30}}, nil
		},
		Snapshot: func() *desk.Snapshot {
			snapshot := *h.Desk.Snapshot()
			snapshot.Account = kind.Load().(market.AccountKind)
			return &snapshot
		},
	})
	require.NoError(t, err)
	var serving sync.WaitGroup
	t.Cleanup(serving.Wait)
	serving.Go(func() { _ = server.Serve(t.Context()) })

	b := h.browseTo(server.Link())
	b.mayLoseDaemon = true
	h.stage("sell an iron condor on SPY")
	b.inspect("live", "/", "Send with real money")
	require.Equal(t, "Staged · Desk · live · Outcry", evaluate[string](b, "document.title"))
	h.say("cancel")
	kind.Store(market.Paper)
	b.inspect("paper", "/health", "18.7 GB / 24.0 GB VRAM")
	b.sees(".account", "no real money")
	b.inspect("no-journal", "/journal", "The journal could not be opened")
}

package web_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/require"
)

// tab is Chromium, signed in. The test fails if anything reaches its console.
type tab struct {
	*house
	ctx context.Context
	// mayLoseDaemon excuses the browser's own word of a connection that failed.
	mayLoseDaemon bool
}

// One Chromium serves all the tests, since it takes seconds to start.
var (
	stopChromium  = func() {}
	startChromium = sync.OnceValues(func() (context.Context, error) {
		path, err := exec.LookPath("chromium")
		if err != nil {
			return nil, err
		}
		options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.WindowSize(1440, 900),
			chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.WSURLReadTimeout(patience))
		if os.Geteuid() == 0 {
			options = append(options, chromedp.NoSandbox)
		}
		allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
		browser, closeBrowser := chromedp.NewContext(allocator)
		stopChromium = func() { closeBrowser(); stop() }
		return browser, chromedp.Do(browser, chromedp.Navigate("about:blank"))
	})
)

func (h *house) browse() *tab { return h.browseTo(h.link()) }

func (h *house) browseTo(link string) *tab {
	browser, err := startChromium()
	if errors.Is(err, exec.ErrNotFound) && os.Getenv("OUTCRY_TEST_MODELS") == "" {
		h.t.Skip("chromium is not installed; scripts/test installs it and runs this test")
	}
	require.NoError(h.t, err)
	ctx, closeTab := chromedp.NewContext(browser)
	b := &tab{house: h, ctx: ctx}
	var complaints []string
	var listening sync.WaitGroup
	h.t.Cleanup(func() {
		closeTab()
		listening.Wait()
		require.Empty(h.t, slices.DeleteFunc(complaints, func(text string) bool { return b.mayLoseDaemon && strings.Contains(text, "net::ERR_") }))
	})
	messages := chromedp.Console(ctx)
	listening.Go(func() {
		for message, err := range messages {
			if err != nil {
				return
			}
			complaints = append(complaints, message.String())
		}
	})
	b.run(chromedp.Navigate(link))
	b.sees("#top", "Equity")
	return b
}

func (b *tab) run(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	require.NoError(b.t, chromedp.Do(ctx, steps...))
}

func evaluate[T any](b *tab, expression string) T {
	b.t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
	require.NoError(b.t, err)
	return value
}

func (b *tab) until(expression string) {
	b.t.Helper()
	for began := time.Now(); !evaluate[bool](b, "Boolean("+expression+")"); time.Sleep(2 * glance) {
		if time.Since(began) > patience {
			require.FailNow(b.t, "never true: "+expression, evaluate[string](b, "document.body.innerText"))
		}
	}
}

func (b *tab) sees(selector, text string) {
	b.t.Helper()
	b.until(fmt.Sprintf("document.querySelector(%q)?.textContent.includes(%q)", selector, text))
}

func (b *tab) lacks(selector string) {
	b.t.Helper()
	b.until(fmt.Sprintf("!document.querySelector(%q)", selector))
}

// click is a real one, at the element's middle, once the page has stopped moving it.
func (b *tab) click(selector string) {
	b.t.Helper()
	b.until(fmt.Sprintf("document.querySelector(%q)?.checkVisibility()", selector))
	middle := func() [2]float64 {
		return evaluate[[2]float64](b, fmt.Sprintf(`{
			const element = document.querySelector(%q);
			element.scrollIntoView({block: "center"});
			const box = element.getClientRects()[0];
			[box.x + box.width / 2, box.y + box.height / 2];
		}`, selector))
	}
	at := middle()
	for last := [2]float64{}; at != last; last, at = at, middle() {
		time.Sleep(glance)
	}
	b.run(chromedp.MouseClickXY(at[0], at[1]))
}

func (b *tab) press(keys string) {
	b.t.Helper()
	b.run(chromedp.KeyEvent(keys))
}

func (b *tab) enter(text string) {
	b.t.Helper()
	b.click("#say [name=text]")
	b.press(text + kb.Enter)
}

func (b *tab) send() {
	b.t.Helper()
	b.until(`document.querySelector(".armed #send")`)
	b.click("#send")
}

// open goes to a page as its links do.
func (b *tab) open(address string) {
	b.t.Helper()
	evaluate[bool](b, fmt.Sprintf(`import("/static/stream.js").then(({go}) => new Promise((drawn) => {
		go(%q);
		addEventListener("update", () => drawn(true), {once: true});
	}))`, address))
}

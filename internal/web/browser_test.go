package web_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/require"

	"outcry/internal/advisor/committee"
	"outcry/internal/advisor/committee/committeetest"
	"outcry/internal/advisor/llm/llmtest"
	"outcry/internal/books/report"
	"outcry/internal/events"
)

func TestInABrowserAnOrderIsStagedSentFilledAndClosed(t *testing.T) {
	b := newHouse(t).browse()
	b.enter("buy two Nvidia calls")
	b.sees("#ticket", "Buy 2 NVDA")
	b.sees("#ticket", "Risk per trade")
	b.sees("#countdown", "s left")
	b.click("#cancel")
	b.lacks(".ticket")

	b.enter("buy three Nvidia calls")
	b.sees("#ticket", "Buy 3 NVDA")
	require.Empty(t, b.Desk.Snapshot().Positions)
	b.send()
	b.sees("#talk", "Filled: bought 3 NVDA")
	b.sees("#positions", "Exits need Outcry running")
	b.lacks(".ticket")
	b.until(`/^\d+$/.test(document.querySelector("[data-label=Delta]").textContent)`)

	b.click("#positions button[value=close]")
	b.sees("#ticket", "Sell 3 NVDA")
	b.enter("send it")
	b.sees("#closed", "3 NVDA")
	b.sees("#positions", "No positions")

	b.click(".tabs a[href='/journal']")
	// The desk has such a link too.
	b.sees(".entries", "Closed")
	b.click("a[href='/journal?kind=trade']")
	b.until(`document.querySelectorAll(".entries tbody tr").length === 1`)
	b.click(".entries a")
	for _, step := range []string{"“buy three Nvidia calls”", "Proposed 3 NVDA", "all passed", "Filled", "Closed"} {
		b.sees("#trail", step)
	}
}

func TestInABrowserASendThatHasJustAppearedTakesNoClick(t *testing.T) {
	b := newHouse(t).browse()
	evaluate[bool](b, `addEventListener("update", () => document.getElementById("send")?.click()), true`)
	// The page's clock stands still, so that the click is early however slow the machine.
	evaluate[bool](b, `performance.now = () => 1, true`)
	b.stage("buy 10 shares of Ford")
	b.sees("#toast", "only just appeared")
	require.NotNil(t, b.Desk.Snapshot().Staged)
}

func TestInABrowserTheKillSwitchTripsAndClearsByKeyboard(t *testing.T) {
	b := newHouse(t).browse()
	focused := func(text string) bool {
		return strings.Contains(evaluate[string](b, `document.querySelector("button:focus")?.textContent ?? ""`), text)
	}
	choose := func(label string) {
		for presses := 0; presses == 0 || !focused(label); presses++ {
			require.Less(t, presses, 60, "Tab never reaches %q", label)
			b.press(kb.Tab)
		}
		b.press(kb.Enter)
	}
	// The driver types the slash as well, where a keyboard would not.
	order := "/" + kb.Backspace + "buy 10 shares of Ford" + kb.Enter
	choose("Halt trading")
	b.sees("#halted", "Trading is halted")
	require.True(t, b.Desk.Snapshot().Halted)
	b.press(order)
	b.sees("#talk", "Refused. Trading is halted")

	choose("Clear the kill switch")
	require.True(t, b.Desk.Snapshot().Halted, "it takes a second step")
	choose("Clear it")
	b.lacks("#halted")
	b.sees("#talk", "The kill switch is cleared")

	b.press(order)
	b.sees("#ticket", "Buy 10 shares of F")
	b.press(kb.Escape)
	b.lacks(".ticket")
	b.press("2")
	b.sees("#chart", "Hollow candles")
	b.run(chromedp.Focus(chromedp.CSS("#candles")))
	b.press(kb.ArrowLeft)
	b.sees("#pointed", "Vol ")
}

func TestInABrowserTheScreenFollowsTheConversation(t *testing.T) {
	b := newHouse(t).browse()
	b.click("#say [name=text]")
	b.press("half typed")
	for _, turn := range [][3]string{
		{"show me NVDA", "/chart?bars=1Day&symbol=NVDA", "Hollow"},
		{"five minute chart", "/chart?bars=5Min&symbol=NVDA", "Hollow"},
		{"zoom to one month", "/chart?bars=1Day&days=30&symbol=NVDA", "Hollow"},
		{"show the chain", "/chain?expiry=", "Shaded"},
		{"show my positions", "/", "Breakers"},
		{"show the journal", "/journal", "What happened"},
		{"close that", "/", "Breakers"},
	} {
		require.NotContains(t, b.say(turn[0]).Text, "No screen")
		b.until(fmt.Sprintf("(location.pathname + location.search).startsWith(%q)", turn[1]))
		b.sees("#page", turn[2])
	}
	require.Equal(t, "half typed", evaluate[string](b, "document.activeElement.value"))

	b.click("#pin")
	b.say("show me Ford")
	b.sees("#talk", "F, daily bars")
	b.say("quiet")
	b.sees("#talk", "Quiet is on")
	require.Equal(t, "/", evaluate[string](b, "location.pathname"))
}

func TestInABrowserADiveIsShownAsItHappens(t *testing.T) {
	b := newHouse(t).browse()
	judging := make(chan struct{})
	release := sync.OnceFunc(func() { close(judging) })
	defer release()
	const markup = `<img src=x onerror=alert(1)> **bold**`
	b.ollama.SetScript(func(system, prompt string) llmtest.Reply {
		if committeetest.Member(system) == committee.Judge {
			<-judging
		}
		return committeetest.Bullish().With(committee.Bull, `{"argument": "`+markup+`"}`).Script(system, prompt)
	})
	b.enter("deep dive Nvidia")
	b.sees(".stage.now", "Judge")
	b.sees(".sitting", markup)
	b.inspect("dive", "/committee", "in session")
	release()
	b.sees(".sitting .verdict", "TRADE")
	b.sees("#ticket", "from the dive")

	b.Bus.Publish(events.Notice{At: time.Now(), Kind: events.KindHealth, Text: "</p>" + markup + "\n\ndata: {}"})
	b.sees("#talk", "</p>"+markup)
	b.lacks("img[src=x]")
}

func TestInABrowserADraftIsCorrectedBesideItsSourceAndApproved(t *testing.T) {
	b := newHouse(t).browse()
	b.misreadDraft()
	b.enter("what drafts are waiting")
	b.sees(".draft", `does not contain "79"`)
	b.until(`document.querySelector(".source img")?.naturalWidth`)
	b.click(`[name="1.strike"]`)
	b.press(kb.End + kb.Backspace + "0" + kb.Enter)
	b.say("show me NVDA")
	b.sees("#talk", "NVDA, daily bars")
	b.click(".draft .primary")
	b.sees("#talk", "Draft 1 is approved")
	b.lacks(".draft")
	b.sees("#written", "KO March 20 70 call")

	b.run(chromedp.SetUploadFiles(chromedp.CSS("#drop input"), []string{b.file("history.csv", schwabHistory(b.Books.Today()))}))
	b.sees("#lots", "$395.10")
	view, err := b.Books.View(t.Context())
	require.NoError(t, err)
	require.Len(t, report.WrittenIn(view.Real.Holdings, b.Books.Today()), 3)
}

func TestInABrowserThePageRecoversAfterARestart(t *testing.T) {
	b := newHouse(t).browse()
	b.mayLoseDaemon = true
	b.trade("buy 10 shares of Ford")
	b.say("alert me if Tesla moves five percent")
	b.stage("buy 20 shares of Intel")
	b.sees("#ticket", "INTC")
	evaluate[bool](b, "window.sameDocument = true")

	b.Close()
	b.sees("#offline", "Outcry is not answering")
	b.start()
	b.until(`document.getElementById("offline").hidden`)
	b.lacks(".ticket")
	b.sees("#positions", "F shares")
	b.sees("#alerts", "TSLA moves 5%")
	b.enter("buy 30 shares of Intel")
	b.sees("#ticket", "30 shares")
	b.send()
	b.sees("#positions", "INTC shares")
	require.True(t, evaluate[bool](b, "window.sameDocument"))
	require.Equal(t, "30", b.Connection.Practice.Ledger().Held("INTC").String())
}

func TestInABrowserAReportOpensWithItsOwnStyles(t *testing.T) {
	b := newHouse(t).browse()
	b.enter("backtest Nvidia")
	b.sees("#reports", "Backtest on NVDA")
	b.run(chromedp.Navigate(evaluate[string](b, `document.querySelector("#reports a").href`)))
	require.Equal(t, "null", evaluate[string](b, "origin"), "a report has no share in the dashboard's origin")
	require.Positive(t, evaluate[int](b, `document.styleSheets.length * document.querySelectorAll("svg").length`))
}

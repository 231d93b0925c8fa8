package web_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"outcry/internal/advisor/committee/committeetest"
	"outcry/internal/advisor/extract"
	"outcry/internal/advisor/llm/llmtest"
	"outcry/internal/books"
	"outcry/internal/books/bookstest"
	"outcry/internal/config"
	"outcry/internal/control"
	"outcry/internal/daemon"
	"outcry/internal/dialog"
	"outcry/internal/market"
)

const (
	patience, glance = 60 * time.Second, 10 * time.Millisecond

	settingsText = "account: {kind: practice}\npractice: {partial_fills: 0}\ndashboard: {hosts: [desk.lan]}\n" +
		"models: {profile: test, ollama: %q, fast: {model: fast}, smart: {model: smart}, embed: {model: embed}}\n"
	thesis = "---\nintact: true\nedge: Its software locks customers in.\ntriggers: {buy_below: 100, trim_above: 300}\n---\n"
)

func TestMain(m *testing.M) {
	_ = os.Unsetenv("OUTCRY_PROFILE")
	m.Run()
	stopChromium()
}

// house is the whole daemon on the practice account, with scripted models.
type house struct {
	*daemon.Daemon
	t       testing.TB
	options daemon.Options
	ollama  *llmtest.Server
	// address is the dashboard's, with no path.
	address string
}

func newHouse(t testing.TB, changes ...func(*daemon.Options)) *house {
	h := &house{t: t, ollama: llmtest.New(t, committeetest.Bullish().Script)}
	home := config.HomeIn(t.TempDir(), bookstest.Cache(t))
	require.NoError(t, config.WriteFile(home.File(), fmt.Appendf(nil, settingsText, h.ollama.URL)))
	require.NoError(t, home.Prepare())
	require.NoError(t, config.WriteFile(filepath.Join(home.Notes(), "theses", "NVDA.md"), []byte(thesis)))
	settings, err := config.Load(home)
	require.NoError(t, err)
	h.options = daemon.Options{Home: home, Settings: settings, NoAudio: true, Listen: "127.0.0.1:0"}
	for _, change := range changes {
		change(&h.options)
	}
	h.start()
	t.Cleanup(func() { h.Close() })
	return h
}

// start takes the same port again after a stop.
func (h *house) start() {
	var err error
	h.Daemon, err = daemon.Start(h.t.Context(), h.options)
	require.NoError(h.t, err)
	h.address, _, _ = strings.Cut(h.DashboardLink, "/?")
	h.options.Listen = strings.TrimPrefix(h.address, "http://")
}

func (h *house) link() string {
	link, err := control.Call[daemon.Link](h.t.Context(), h.Home.Socket(), daemon.CallDashboard, nil, nil)
	require.NoError(h.t, err)
	return link.URL
}

func (h *house) say(text string) dialog.Exchange {
	h.t.Helper()
	exchange, err := h.Dialog.Type(h.t.Context(), dialog.Input{Text: text, Wait: true})
	require.NoError(h.t, err)
	require.NotEqual(h.t, dialog.Failed, exchange.Outcome, "%q: %s", text, exchange.Text)
	return exchange
}

func (h *house) stage(order string) dialog.Exchange {
	h.t.Helper()
	exchange := h.say(order)
	require.Equal(h.t, dialog.Staged, exchange.Outcome, "%q: %s", order, exchange.Text)
	return exchange
}

// trade returns once the order has filled.
func (h *house) trade(order string) (trace string) {
	h.t.Helper()
	trace = h.stage(order).Trace
	require.Equal(h.t, dialog.Sent, h.say("send it").Outcome)
	h.await(func() bool { return len(h.Desk.Snapshot().Orders) == 0 })
	return trace
}

func (h *house) await(holds func() bool) {
	h.t.Helper()
	require.Eventually(h.t, holds, patience, glance)
}

func (h *house) setPrice(symbol string, dollars float64) {
	require.NoError(h.t, h.Connection.Practice.SetPrice(symbol, market.PriceFromFloat(dollars)))
	require.NoError(h.t, h.Desk.Refresh(h.t.Context()))
}

const confirmation = `Northwind Securities
Trade confirmation for account 77-5521
Action: Sold to Open
Symbol: KO
Type: Call
Expiration: 03/20/2026
Strike: 70
Quantity: 2
Price: 1.10
Commission: 1.30
Net amount: 218.70
Trade date: 01/13/2026`

// misreadDraft has a model take the confirmation's strike of 70 for 79.
func (h *house) misreadDraft() {
	reply, err := json.Marshal(map[string]any{"broker": "Northwind", "account_number": "77-5521", "trades": []extract.Trade{{
		Action: "Sold to Open", Symbol: "KO", CallOrPut: "Call", Expiry: "03/20/2026", Strike: "79", Quantity: "2", Price: "1.10",
		Fees: []string{"1.30"}, NetAmount: "218.70", TradeDate: "01/13/2026",
	}}})
	require.NoError(h.t, err)
	h.ollama.SetScript(func(system, prompt string) llmtest.Reply {
		if strings.Contains(system, "brokerage document") {
			return llmtest.Reply{Text: string(reply)}
		}
		return committeetest.Bullish().Script(system, prompt)
	})
	report, err := h.Books.Import(h.t.Context(), h.file("northwind.pdf", bookstest.PDF(confirmation)), books.ImportOptions{})
	require.NoError(h.t, err)
	require.NotNil(h.t, report.Draft)
}

func (h *house) file(name string, content []byte) string {
	path := filepath.Join(h.t.TempDir(), name)
	require.NoError(h.t, os.WriteFile(path, content, 0o600))
	return path
}

// client is a signed-in browser without the browser.
type client struct {
	*house
	http *http.Client
}

func (h *house) stranger() client {
	jar, err := cookiejar.New(nil)
	require.NoError(h.t, err)
	return client{h, &http.Client{Jar: jar}}
}

func (h *house) signIn() client {
	c := h.stranger()
	require.Equal(h.t, http.StatusOK, c.get(strings.TrimPrefix(h.link(), h.address)).status)
	return c
}

type answer struct {
	status int
	header http.Header
	body   string
}

func (c client) request(ctx context.Context, method, path string, body io.Reader, headers ...string) *http.Request {
	request, err := http.NewRequestWithContext(ctx, method, c.address+path, body)
	require.NoError(c.t, err)
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	for at := 0; at < len(headers); at += 2 {
		request.Header.Set(headers[at], headers[at+1])
	}
	return request
}

func (c client) do(request *http.Request) answer {
	response, err := c.http.Do(request)
	require.NoError(c.t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	require.NoError(c.t, err)
	return answer{response.StatusCode, response.Header, string(body)}
}

func (c client) get(path string, headers ...string) answer {
	return c.do(c.request(c.t.Context(), http.MethodGet, path, nil, headers...))
}

func (c client) post(path string, form url.Values, headers ...string) answer {
	return c.do(c.request(c.t.Context(), http.MethodPost, path, strings.NewReader(form.Encode()), headers...))
}

// shows waits for a page to hold the text, since what is slow to read arrives later.
func (c client) shows(path, text string) (body string) {
	c.t.Helper()
	for began := time.Now(); !strings.Contains(body, text) && time.Since(began) < patience; time.Sleep(glance) {
		body = c.get(path).body
	}
	require.Contains(c.t, body, text)
	return body
}

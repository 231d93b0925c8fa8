package web_test

import (
	"bytes"
	"mime/multipart"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"outcry/internal/dialog"
	"outcry/internal/market"
)

var (
	buttonWords = regexp.MustCompile(`(?:name="text" value|data-fill)="([^"]+)"`)
	chainOrder  = regexp.MustCompile(`data-fill="((?:buy|sell) 1 \S+ \S+ \d+ ([\d.]+) \w+ at \$([\d.]+))"`)
)

func (c client) does(path string, fields ...string) {
	c.t.Helper()
	form := url.Values{}
	for at := 0; at < len(fields); at += 2 {
		form.Set(fields[at], fields[at+1])
	}
	reply := c.post(path, form)
	require.Equal(c.t, http.StatusNoContent, reply.status, reply.body)
}

func (h *house) lastLine() dialog.Line {
	lines := h.Dialog.Lines()
	return lines[len(lines)-1]
}

func TestAStalePageCannotSendAnotherOrder(t *testing.T) {
	t.Parallel()
	c := newHouse(t).signIn()
	shown := c.stage("buy 10 shares of Ford").StagedID
	current := c.stage("buy 20 shares of Intel").StagedID
	for _, stale := range [][]string{{"/send", "ticket", shown}, {"/send"}, {"/say", "text", "send it", "ticket", shown}, {"/say", "text", "send it"}} {
		c.does(stale[0], stale[1:]...)
		require.Equal(t, dialog.NotSent, c.lastLine().Outcome, stale)
		require.Equal(t, current, c.Desk.Snapshot().Staged.ID)
	}
	c.does("/send", "ticket", current)
	c.does("/send", "ticket", current)
	c.await(func() bool { return len(c.Desk.Snapshot().Positions) > 0 })
	require.Equal(t, "20", c.Connection.Practice.Ledger().Held("INTC").String())
	require.True(t, c.Connection.Practice.Ledger().Held("F").IsZero())
}

func TestAStalePageCannotClearAnotherHalt(t *testing.T) {
	t.Parallel()
	c := newHouse(t).signIn()
	require.NoError(t, c.Desk.Halt(t.Context(), "the daily loss limit was reached"))
	refused := c.post("/resume", url.Values{"reason": {"you asked for it"}})
	require.Contains(t, refused.body, "halted for another reason: the daily loss limit")
	c.does("/say", "text", "resume trading")
	require.True(t, c.Desk.Snapshot().Halted)
	c.does("/resume", "reason", "the daily loss limit was reached")
	require.False(t, c.Desk.Snapshot().Halted)
}

func TestCloseStagesThatOnePositionEvenInAutopilot(t *testing.T) {
	t.Parallel()
	c := newHouse(t).signIn()
	c.trade("buy 10 shares of Nvidia")
	c.trade("buy two Nvidia calls")
	c.trade("turn on autopilot")
	for _, position := range c.Desk.Snapshot().Positions {
		c.does("/do", "intent", "close", "id", position.ID)
		require.Contains(t, c.Desk.Snapshot().Staged.ReadBack, "Sell "+position.Text)
	}
	require.Len(t, c.Desk.Snapshot().Positions, 2)
}

func TestButtonsCancelAnOrderAndManageAPosition(t *testing.T) {
	t.Parallel()
	c := newHouse(t).signIn()
	c.setPrice("F", 13)
	c.stage("buy 10 shares of Ford at $12")
	c.say("send it")
	c.shows("/", "Entry, working")
	c.does("/do", "intent", "cancel_order", "id", c.Desk.Snapshot().Orders[0].ID)
	c.await(func() bool { return len(c.Desk.Snapshot().Orders) == 0 })

	require.NoError(t, c.Connection.Practice.Trade("INTC", 5))
	c.await(func() bool { return c.Desk.Refresh(t.Context()) == nil && len(c.Desk.Snapshot().Positions) == 1 })
	c.shows("/", "No exit plan")
	c.does("/do", "intent", "manage", "id", c.Desk.Snapshot().Positions[0].ID)
	require.NotNil(t, c.Desk.Snapshot().Positions[0].Stop)
}

func TestEachFixedButtonIsACommandThatTheRouterKnows(t *testing.T) {
	t.Parallel()
	c := newHouse(t).signIn()
	c.does("/do", "intent", "watch", "symbol", " apple ")
	c.does("/do", "intent", "watch", "symbol", "$amd")
	require.Equal(t, "Watching AMD.", c.lastLine().Text)
	c.shows("/", "watched-AAPL")
	phrases := map[string]bool{}
	for _, path := range pages {
		for _, found := range buttonWords.FindAllStringSubmatch(c.get(path).body, -1) {
			phrases[found[1]] = true
		}
	}
	require.Greater(t, len(phrases), 8)
	for phrase := range phrases {
		require.NotContains(t, []string{"none", "clarify"}, string(c.Router.RouteAddressed(phrase, c.Now()).Intent), phrase)
	}
}

func TestAChainsPriceWritesAnOrderForThatContract(t *testing.T) {
	t.Parallel()
	c := newHouse(t).signIn()
	for _, symbol := range []string{"NVDA", "F", "SPY", "COST"} {
		page := c.shows("/chain?symbol="+symbol, "Shaded")
		for _, found := range chainOrder.FindAllStringSubmatch(page, -1) {
			limit, err := market.ParsePrice(found[3])
			require.NoError(t, err)
			command := c.Router.RouteAddressed(found[1], c.Now())
			require.Equal(t, []any{symbol, found[2], limit, 0}, []any{command.Symbol, command.Strike.String(), command.Limit, len(command.Readings)}, found[1])
		}
		require.Regexp(t, chainOrder, page)
	}
}

func TestBadRequestsGetTheirCause(t *testing.T) {
	t.Parallel()
	c := newHouse(t).signIn()
	for path, cause := range map[string]string{
		"/chart?symbol=%3Cb%3E": "Give a ticker", "/chart?bars=7Week": "up to 59 minutes", "/chart?days=99999": "ten years", "/chart?days=x": "number of days",
		"/chain?expiry=2001-01-19": "has passed", "/committee?dive=7": "no such dive", "/books?year=20": "four digits", "/books/export?year=x": "four digits",
		"/journal?before=x": "number of an entry", "/journal?trace=none": "nothing under that trace", "/books/drafts/0/0": "no such draft",
		"/research/..%2F..%2Fconfig.yaml/report.html": "no such report", "/research/x/..%2F..%2Fconfig.yaml": "no such report",
	} {
		reply := c.get(path)
		require.Equal(t, http.StatusBadRequest, reply.status, path)
		require.Contains(t, reply.body, cause, path)
	}
	for _, bad := range []struct{ path, form, cause string }{
		{"/say", "text=+", "nothing to say"}, {"/say", "text=" + strings.Repeat("a", 1<<17), "too large"},
		{"/do", "intent=confirm", "no such button"}, {"/do", "intent=close_all", "no such button"}, {"/do", "intent=close", "no longer held"},
		{"/do", "intent=cancel_order", "no longer working"}, {"/do", "intent=cancel_alert", "no longer set"}, {"/do", "intent=watch", "Give a ticker"},
		{"/jobs/stop", "", "already ended"}, {"/books/drafts/3", "", "no draft 3"}, {"/books/drop", "", "upload cannot be read"},
	} {
		form, err := url.ParseQuery(bad.form)
		require.NoError(t, err)
		reply := c.post(bad.path, form)
		require.Equal(t, http.StatusBadRequest, reply.status, bad.path)
		require.Contains(t, reply.body, bad.cause)
	}
	c.shows("/chart?symbol=ZZZZZ", "There are no bars for ZZZZZ")
}

func TestADroppedHistoryIsBookedAndExported(t *testing.T) {
	t.Parallel()
	c := newHouse(t).signIn()
	var upload bytes.Buffer
	form := multipart.NewWriter(&upload)
	file, err := form.CreateFormFile("file", "../../history.csv")
	require.NoError(t, err)
	_, err = file.Write(schwabHistory(c.Books.Today()))
	require.NoError(t, err)
	require.NoError(t, form.Close())
	reply := c.do(c.request(t.Context(), http.MethodPost, "/books/drop", &upload, "Content-Type", form.FormDataContentType()))
	require.Equal(t, http.StatusNoContent, reply.status, reply.body)
	c.shows("/books", "$395.10")
	require.NotContains(t, c.shows("/books?symbol=cost", "$880.00"), "$395.10")

	export := c.get("/books/export")
	require.Contains(t, export.header.Get("Content-Disposition"), ".xlsx")
	workbook, err := excelize.OpenReader(strings.NewReader(export.body))
	require.NoError(t, err)
	defer workbook.Close()
	cells, err := workbook.SearchSheet(workbook.GetSheetName(0), "COST")
	require.NoError(t, err)
	require.NotEmpty(t, cells)
}

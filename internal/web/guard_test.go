package web_test

import (
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"outcry/internal/daemon"
)

var (
	pages = []string{"/", "/chart", "/chain", "/committee", "/research", "/books", "/journal", "/health"}
	reads = append([]string{"/events", "/static/app.js", "/favicon.ico", "/books/export", "/books/drafts/1/0", "/research/x/report.html", "/nowhere"}, pages...)

	writes = []string{"/say", "/send", "/do", "/resume", "/talk", "/jobs/stop", "/books/drop", "/books/drafts/1"}
	halt   = url.Values{"text": {"halt trading"}}
)

func TestEveryRouteNeedsTheCookie(t *testing.T) {
	t.Parallel()
	h := newHouse(t)
	stranger, token := h.stranger(), strings.TrimPrefix(h.link(), h.address+"/")
	for _, path := range reads {
		refused := stranger.get(path)
		require.Equal(t, http.StatusUnauthorized, refused.status, path)
		require.Contains(t, refused.body, "outcry dashboard")
	}
	for _, path := range writes {
		require.Equal(t, http.StatusUnauthorized, stranger.post(path, halt).status, path)
		require.Equal(t, http.StatusUnauthorized, stranger.post(path+token, halt).status, "a token only signs in")
	}
	require.Equal(t, http.StatusUnauthorized, stranger.get("/?token=WRONG").status)

	address, _ := url.Parse(h.address)
	name := h.signIn().http.Jar.Cookies(address)[0].Name
	for _, value := range []string{"", "WRONG", strings.TrimPrefix(token, "?token=")} {
		require.Equal(t, http.StatusUnauthorized, stranger.post("/say", halt, "Cookie", name+"="+value).status)
	}
	require.False(t, h.Desk.Snapshot().Halted)
}

func TestALinkWorksOnceAndLeavesNoTokenBehind(t *testing.T) {
	t.Parallel()
	h := newHouse(t)
	first, path := h.stranger(), strings.TrimPrefix(h.DashboardLink, h.address)
	first.http.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	exchanged := first.get(path)
	require.Equal(t, "/", exchanged.header.Get("Location"))
	require.Regexp(t, `HttpOnly; SameSite=Lax$`, exchanged.header.Get("Set-Cookie"))
	require.Equal(t, http.StatusOK, first.get("/").status)
	require.Equal(t, http.StatusSeeOther, first.get(path).status, "its own browser may follow it again")
	require.Equal(t, http.StatusUnauthorized, h.stranger().get(path).status)

	keyFile := filepath.Join(h.Home.State, "dashboard.key")
	info, err := os.Stat(keyFile)
	require.NoError(t, err)
	require.EqualValues(t, 0o600, info.Mode().Perm())
	log, err := os.ReadFile(h.Home.Log())
	require.NoError(t, err)
	require.NotContains(t, string(log), strings.TrimPrefix(path, "/?token="))

	h.Close()
	h.start()
	require.Equal(t, http.StatusOK, first.get("/").status)
	h.Close()
	require.NoError(t, os.Remove(keyFile))
	h.start()
	require.Equal(t, http.StatusUnauthorized, first.get("/").status, "a new key signs everyone out")
}

func TestAForeignHostIsRefusedEvenWithTheCookie(t *testing.T) {
	t.Parallel()
	c := newHouse(t).signIn()
	address, _ := url.Parse(c.address)
	cookie := c.http.Jar.Cookies(address)[0].String()
	for host, status := range map[string]int{
		"localhost:" + address.Port(): http.StatusOK, "LOCALHOST:9000": http.StatusOK, "[::1]:9000": http.StatusOK, "desk.lan:8700": http.StatusOK,
		"other.example:" + address.Port(): http.StatusForbidden, "localhost.other.example": http.StatusForbidden, "127.0.0.1.other.example": http.StatusForbidden,
	} {
		request := c.request(t.Context(), http.MethodGet, "/", nil, "Cookie", cookie)
		request.Host = host
		require.Equal(t, status, c.stranger().do(request).status, host)
	}
}

func TestAnotherSitesPageIsRefusedEvenWithTheCookie(t *testing.T) {
	t.Parallel()
	c := newHouse(t).signIn()
	for _, headers := range [][]string{
		{"Origin", "http://other.example"}, {"Origin", "null"}, {"Origin", "http://127.0.0.1:1"}, {"Origin", c.address + ".other.example"},
		{"Sec-Fetch-Site", "cross-site"}, {"Sec-Fetch-Site", "same-site", "Sec-Fetch-Dest", "iframe"},
	} {
		for _, path := range writes {
			require.Equal(t, http.StatusForbidden, c.post(path, halt, headers...).status, "%s %s", path, headers)
		}
		for _, path := range reads {
			require.Equal(t, http.StatusForbidden, c.get(path, headers...).status, "%s %s", path, headers)
		}
	}
	linked := []string{"Sec-Fetch-Site", "cross-site", "Sec-Fetch-Dest", "document"}
	require.Equal(t, http.StatusOK, c.get("/", linked...).status)
	require.Equal(t, http.StatusForbidden, c.post("/say", halt, linked...).status)
	require.False(t, c.Desk.Snapshot().Halted)

	require.Equal(t, http.StatusNoContent, c.post("/say", halt, "Origin", c.address, "Sec-Fetch-Site", "same-origin").status)
	require.True(t, c.Desk.Snapshot().Halted)
}

func TestNothingIsWrittenOnGet(t *testing.T) {
	t.Parallel()
	c := newHouse(t).signIn()
	staged := c.stage("buy 10 shares of Ford")
	for _, path := range writes {
		require.Equal(t, http.StatusMethodNotAllowed, c.get(path+"?text=halt+trading&ticket="+staged.StagedID).status, path)
	}
	require.False(t, c.Desk.Snapshot().Halted)
	require.Equal(t, staged.StagedID, c.Desk.Snapshot().Staged.ID)
}

func TestEveryPageHasThePolicyAndLoadsNothingFromOutside(t *testing.T) {
	t.Parallel()
	c := newHouse(t).signIn()
	for _, path := range pages {
		page := c.get(path)
		require.Equal(t, http.StatusOK, page.status, page.body)
		policy := page.header.Get("Content-Security-Policy")
		require.Contains(t, policy, "default-src 'none'")
		require.Contains(t, policy, "frame-ancestors 'none'")
		require.NotContains(t, policy, "unsafe")
		require.NotRegexp(t, `(src|href|action)="[^/#]|="//`, page.body)
	}
}

func TestASecondDaemonTakesTheNextPortAndHasItsOwnCookie(t *testing.T) {
	t.Parallel()
	first := newHouse(t)
	second := newHouse(t, func(options *daemon.Options) { options.Listen = first.options.Listen })
	require.NotEqual(t, first.address, second.address)
	one := first.signIn()
	other := client{second, one.http}
	require.Equal(t, http.StatusUnauthorized, other.get("/").status)
	other.get(strings.TrimPrefix(second.link(), second.address))
	other.shows("/", "is taken, so the dashboard is on port")
	require.Equal(t, http.StatusOK, one.get("/").status)
}

// Package guard decides who may use the dashboard.
//
// A link holds a token that works once, and is exchanged for a cookie. Every
// other request needs that cookie, a Host that is on the allow-list (against DNS
// rebinding), and no sign of having been made by another site's page.
package guard

import (
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"outcry/internal/config"
)

// TokenLife is how long a link waits to be used.
const TokenLife = time.Hour

const (
	cookieLife = 30 * 24 * time.Hour
	keyLength  = 26 // of rand.Text

	policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
		"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
	signInAdvice = "This browser is not signed in to Outcry.\n\nRun `outcry dashboard` for a fresh link. Each link works once."
)

// Guard is safe for concurrent use.
type Guard struct {
	hosts []string
	// Browsers share cookies between ports, so each installation names its own.
	cookie, key string

	mu     sync.Mutex
	tokens map[[sha256.Size]byte]time.Time
}

// New keeps the cookie's value in keyFile, so that an open page outlives a
// restart. The hosts are allowed besides the names of loopback.
func New(keyFile string, hosts []string) (*Guard, error) {
	key, err := os.ReadFile(keyFile)
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(key) != keyLength {
		key = []byte(rand.Text())
		err = config.WriteFile(keyFile, key)
	}
	if err != nil {
		return nil, err
	}
	return &Guard{
		hosts:  append([]string{"localhost", "127.0.0.1", "::1"}, hosts...),
		cookie: fmt.Sprintf("outcry-%.4x", sha256.Sum256(key)), key: string(key),
		tokens: map[[sha256.Size]byte]time.Time{},
	}, nil
}

// Token makes the token for one link.
func (g *Guard) Token() string {
	token := rand.Text()
	g.mu.Lock()
	defer g.mu.Unlock()
	maps.DeleteFunc(g.tokens, func(_ [sha256.Size]byte, made time.Time) bool { return time.Since(made) > TokenLife })
	g.tokens[sha256.Sum256([]byte(token))] = time.Now()
	return token
}

func (g *Guard) spend(token string) bool {
	hash := sha256.Sum256([]byte(token))
	g.mu.Lock()
	defer g.mu.Unlock()
	made, known := g.tokens[hash]
	delete(g.tokens, hash)
	return known && time.Since(made) <= TokenLife
}

// Wrap passes on only the requests of a signed-in browser's own pages.
func (g *Guard) Wrap(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		secure(w.Header())
		token := r.URL.Query().Get("token")
		switch signsIn := token != "" && r.Method == http.MethodGet && r.URL.Path == "/"; {
		case !g.allows(r.Host):
			http.Error(w, "That host name is not allowed. Add it to dashboard.hosts in config.yaml.", http.StatusForbidden)
		case foreign(r):
			http.Error(w, "Requests from other sites are refused.", http.StatusForbidden)
		case signsIn && (g.spend(token) || g.signedIn(r)):
			// Lax, since a Strict cookie would be held back when the link is followed from another page.
			http.SetCookie(w, &http.Cookie{
				Name: g.cookie, Value: g.key, Path: "/", MaxAge: int(cookieLife.Seconds()), HttpOnly: true, SameSite: http.SameSiteLaxMode,
			})
			http.Redirect(w, r, "/", http.StatusSeeOther)
		case !g.signedIn(r):
			http.Error(w, signInAdvice, http.StatusUnauthorized)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

func secure(header http.Header) {
	header.Set("Content-Security-Policy", policy)
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Referrer-Policy", "same-origin")
	header.Set("Cross-Origin-Opener-Policy", "same-origin")
	header.Set("Cross-Origin-Resource-Policy", "same-origin")
	header.Set("Cache-Control", "no-store")
}

// allows looks at the name alone, since a tunnel or a container may change the port.
func (g *Guard) allows(host string) bool {
	name := (&url.URL{Host: host}).Hostname()
	return slices.ContainsFunc(g.hosts, func(allowed string) bool { return strings.EqualFold(allowed, name) })
}

// foreign is true of all that another site's page can send, but for a link that opens a page.
// Another port of this machine counts as another site.
func foreign(r *http.Request) bool {
	if origin := r.Header.Get("Origin"); origin != "" && origin != "http://"+r.Host && origin != "https://"+r.Host {
		return true
	}
	site := r.Header.Get("Sec-Fetch-Site")
	opensPage := r.Method == http.MethodGet && r.Header.Get("Sec-Fetch-Dest") == "document"
	return (site == "cross-site" || site == "same-site") && !opensPage
}

func (g *Guard) signedIn(r *http.Request) bool {
	return slices.ContainsFunc(r.CookiesNamed(g.cookie), func(cookie *http.Cookie) bool {
		return subtle.ConstantTimeCompare([]byte(cookie.Value), []byte(g.key)) == 1
	})
}

// Package web is the dashboard: pages drawn on the server, and kept up to date
// by server-sent events.
//
// A page is four regions of HTML. Whenever anything is published on the bus, each
// open screen draws them again on its own goroutine and sends those that
// changed. Drawing reads only snapshots, indexed queries and what package fresh
// has kept, so a page never waits for the broker, and nothing waits for a page.
// What a button does goes through the dialog, as a typed turn.
package web

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	stdlog "log"
	"net"
	"net/http"
	"net/netip"
	"sync"
	"time"

	"github.com/rs/zerolog"

	"outcry/internal/advisor/llm"
	"outcry/internal/books"
	"outcry/internal/dialog"
	"outcry/internal/dive"
	"outcry/internal/events"
	"outcry/internal/jobs"
	"outcry/internal/lab/report"
	"outcry/internal/market/feed"
	"outcry/internal/robo"
	"outcry/internal/trading/desk"
	"outcry/internal/watch"
	"outcry/internal/web/guard"
)

//go:embed static templates
var files embed.FS

const shutdownPatience = 2 * time.Second

// Options is the parts that the dashboard shows.
type Options struct {
	Address netip.AddrPort
	Hosts   []string
	// KeyFile keeps browsers signed in across restarts.
	KeyFile string

	Bus     *events.Bus
	Log     zerolog.Logger
	Dialog  *dialog.Dialog
	Jobs    *jobs.Runner
	Feed    *feed.Feed
	Watcher *watch.Watcher
	Shelf   report.Shelf
	// Journal and Books are nil if they could not be opened.
	Journal *sql.DB
	Books   *books.Books

	Snapshot func() *desk.Snapshot
	// Resume clears the kill switch, which no turn may do, and says so.
	Resume func(ctx context.Context) (string, error)
	Dives  func() []dive.Result
	Robo   func() robo.Status
	Models func() ([]llm.Loaded, error)
	// Plan is nil until the data feed is known.
	Plan func() *feed.Plan
	// Level is the microphone's, from 0 to 1.
	Level func() float64
}

// Server is the dashboard.
type Server struct {
	Options
	listener net.Listener
	guard    *guard.Guard
	started  time.Time
	sources  sources
	steering steering
	timings  timings
	talk     talkButton
}

// Listen takes the address, or the next free port after it. Call Serve, or else Close.
func Listen(options Options) (*Server, error) {
	s := &Server{Options: options, started: time.Now()}
	hosts := options.Hosts
	if address := options.Address.Addr(); !address.IsUnspecified() {
		hosts = append([]string{address.String()}, hosts...)
	}
	var err error
	if s.guard, err = guard.New(options.KeyFile, hosts); err != nil {
		return nil, err
	}
	if s.listener, err = listen(options.Address); err != nil {
		return nil, err
	}
	s.openSources()
	return s, nil
}

// Port is the one that was taken.
func (s *Server) Port() uint16 { return s.listener.Addr().(*net.TCPAddr).AddrPort().Port() }

// Link signs one browser in.
func (s *Server) Link() string {
	host := s.Address.Addr()
	if host.IsUnspecified() {
		host = netip.AddrFrom4([4]byte{127, 0, 0, 1})
	}
	return fmt.Sprintf("http://%s/?token=%s", netip.AddrPortFrom(host, s.Port()), s.guard.Token())
}

// Close gives up the port.
func (s *Server) Close() { _ = s.listener.Close() }

// Serve answers browsers until ctx ends.
func (s *Server) Serve(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	server := &http.Server{
		Handler: s.guard.Wrap(s.routes()), BaseContext: func(net.Listener) context.Context { return ctx },
		ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute, MaxHeaderBytes: 64 << 10,
		ErrorLog: stdlog.New(s.Log, "", 0),
	}
	var helpers sync.WaitGroup
	defer helpers.Wait()
	defer cancel()
	helpers.Go(func() {
		<-ctx.Done()
		patience, giveUp := context.WithTimeout(context.WithoutCancel(ctx), shutdownPatience)
		defer giveUp()
		_ = server.Shutdown(patience)
		_ = server.Close()
	})
	if err := server.Serve(s.listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

func (s *Server) routes() http.Handler {
	mux := http.NewServeMux()
	for _, each := range sections {
		pattern := each.Path
		if pattern == "/" {
			pattern += "{$}"
		}
		mux.HandleFunc("GET "+pattern, s.servePage)
	}
	mux.HandleFunc("GET /events", s.serveStream)
	mux.HandleFunc("GET /static/{file}", func(w http.ResponseWriter, r *http.Request) { http.ServeFileFS(w, r, files, r.URL.Path) })
	mux.HandleFunc("GET /favicon.ico", func(w http.ResponseWriter, r *http.Request) { http.ServeFileFS(w, r, files, "static/icon.svg") })
	mux.Handle("GET /research/{id}/{file}", download(s.reportFile))
	mux.Handle("GET /books/export", download(s.exportBooks))
	mux.Handle("GET /books/drafts/{id}/{page}", download(s.draftPicture))

	mux.Handle("POST /say", action(s.say))
	mux.Handle("POST /send", action(s.send))
	mux.Handle("POST /do", action(s.press))
	mux.Handle("POST /resume", action(s.resume))
	mux.Handle("POST /talk", action(s.pushToTalk))
	mux.Handle("POST /jobs/stop", action(s.stopJob))
	mux.Handle("POST /books/drafts/{id}", action(s.approveDraft))
	mux.HandleFunc("POST /books/drop", s.dropFiles)
	return mux
}

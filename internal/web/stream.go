package web

import (
	"encoding/json"
	"fmt"
	"html/template"
	"maps"
	"math"
	"net/http"
	"net/url"
	"time"

	"outcry/internal/events"
)

const (
	// drawGap gathers a burst of events into one drawing.
	drawGap = 20 * time.Millisecond
	// pulse redraws a quiet screen, which keeps its market data fresh and shows it that the daemon lives.
	pulse      = time.Second
	levelEvery = 80 * time.Millisecond
	// writePatience drops a screen that has stopped reading. It connects again when it wakes.
	writePatience = 10 * time.Second
	maxScreens    = 32
)

// update is one message to a screen.
type update struct {
	// Now lets a countdown run by the daemon's clock, in milliseconds since 1970.
	Now     int64                    `json:"now"`
	Title   string                   `json:"title,omitempty"`
	Regions map[string]template.HTML `json:"regions,omitempty"`
	// Go is an address that the conversation has moved on to.
	Go    string   `json:"go,omitempty"`
	Level *float64 `json:"level,omitempty"`
}

// screen is one open page.
type screen struct {
	*Server
	writer  http.ResponseWriter
	section section
	query   url.Values
	shown   map[string]template.HTML
	steered int
	level   float64
}

// serveStream starts with every region, so a page needs nothing else to recover from a lost connection.
func (s *Server) serveStream(w http.ResponseWriter, r *http.Request) {
	address, err := url.Parse(r.URL.Query().Get("at"))
	if err != nil {
		fail(w, mistake("there is no such page"))
		return
	}
	view := &screen{Server: s, writer: w, query: address.Query()}
	view.section, _ = sectionAt(address.Path)
	var leave func()
	if view.steered, leave = s.steering.join(); leave == nil {
		http.Error(w, "Too many screens are open.", http.StatusServiceUnavailable)
		return
	}
	defer leave()
	s.noteVisit(view.section, visit{view.query, s.Snapshot()})

	// One event that waits is as good as any number, and the bus drops the rest.
	changes, stop := events.Subscribe[any](s.Bus, 1)
	defer stop()
	pulses, levels := time.NewTicker(pulse), time.NewTicker(levelEvery)
	defer pulses.Stop()
	defer levels.Stop()
	w.Header().Set("Content-Type", "text/event-stream")
	for err = view.refresh(r); err == nil; {
		select {
		case <-r.Context().Done():
			return
		case <-levels.C:
			err = view.sendLevel()
		case <-pulses.C:
			err = view.refresh(r)
		case <-changes:
			err = view.refresh(r)
			time.Sleep(drawGap)
		}
	}
}

func (s *screen) refresh(r *http.Request) error {
	drawn, err := s.draw(r.Context(), s.section, s.query)
	if err != nil || r.Context().Err() != nil {
		return err
	}
	next := update{Title: drawn.Title(), Regions: maps.Clone(drawn.Regions)}
	maps.DeleteFunc(next.Regions, func(region string, html template.HTML) bool {
		shown, ever := s.shown[region]
		return ever && shown == html
	})
	s.shown = drawn.Regions
	next.Go, s.steered = s.steering.since(s.steered)
	return s.write(next)
}

func (s *screen) sendLevel() error {
	level := math.Round(s.Level()*50) / 50
	if level == s.level {
		return nil
	}
	s.level = level
	return s.write(update{Level: &level})
}

func (s *screen) write(next update) error {
	next.Now = time.Now().UnixMilli()
	control := http.NewResponseController(s.writer)
	if err := control.SetWriteDeadline(time.Now().Add(writePatience)); err != nil {
		return err
	}
	if _, err := fmt.Fprint(s.writer, "data: "); err != nil {
		return err
	}
	encoder := json.NewEncoder(s.writer)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(next); err != nil {
		return err
	}
	if _, err := fmt.Fprintln(s.writer); err != nil {
		return err
	}
	return control.Flush()
}

// Title puts what needs the user first, where a task bar can show it.
func (f frame) Title() string {
	title := fmt.Sprintf("%s · %s · Outcry", f.Section.Name, f.Desk.Account)
	switch {
	case f.Ticket != nil:
		return "Staged · " + title
	case f.Desk.Halted:
		return "Halted · " + title
	default:
		return title
	}
}

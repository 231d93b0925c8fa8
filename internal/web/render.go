package web

import (
	"context"
	"errors"
	"html/template"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"outcry/internal/dialog"
	"outcry/internal/trading/desk"
)

const linesShown = 60

var templates = template.Must(template.New("").Funcs(formats).ParseFS(files, "templates/*.html"))

// visit is a page as it was asked for, at one moment.
type visit struct {
	url.Values
	desk *desk.Snapshot
}

// page is a template with its data.
type page struct {
	template string
	data     any
}

// section is one tab of the dashboard.
type section struct {
	Name, Path string
	read       func(*Server, context.Context, visit) (page, error)
}

var sections = []section{
	{"Desk", "/", (*Server).deskPage},
	{"Chart", "/chart", (*Server).chartPage},
	{"Chain", "/chain", (*Server).chainPage},
	{"Committee", "/committee", (*Server).committeePage},
	{"Research", "/research", (*Server).researchPage},
	{"Books", "/books", (*Server).booksPage},
	{"Journal", "/journal", (*Server).journalPage},
	{"Health", "/health", (*Server).healthPage},
}

func sectionAt(path string) (section, bool) {
	at := slices.IndexFunc(sections, func(each section) bool { return each.Path == path })
	return sections[max(at, 0)], at >= 0
}

// mistake is an error in what was asked for, and not in Outcry.
type mistake string

func (m mistake) Error() string { return string(m) }

func statusOf(err error) int {
	switch {
	case err == nil:
		return http.StatusOK
	case errors.As(err, new(mistake)):
		return http.StatusBadRequest
	case errors.As(err, new(*http.MaxBytesError)):
		return http.StatusRequestEntityTooLarge
	default:
		return http.StatusInternalServerError
	}
}

// frame is what surrounds every page.
type frame struct {
	Section  section
	Sections []section
	Desk     *desk.Snapshot
	State    dialog.State
	Lines    []dialog.Line
	Ticket   *ticket
	// Regions is the parts of the screen as drawn, by the ids of their elements.
	Regions map[string]template.HTML
	// problem is why the page shows an error in place of its content.
	problem error
}

func (s *Server) draw(ctx context.Context, at section, query url.Values) (frame, error) {
	snapshot, lines := s.Snapshot(), s.Dialog.Lines()
	drawn := frame{
		Section: at, Sections: sections, Desk: snapshot, State: s.Dialog.State(), Lines: lines[max(len(lines)-linesShown, 0):],
		Ticket: ticketOf(snapshot), Regions: map[string]template.HTML{},
	}
	content, problem := at.read(s, ctx, visit{query, snapshot})
	if drawn.problem = problem; problem != nil {
		content = page{"problem", problem}
	}
	for region, part := range map[string]page{"top": {"top", drawn}, "ticket": {"ticket", drawn}, "talk": {"talk", drawn}, "page": content} {
		var html strings.Builder
		if err := templates.ExecuteTemplate(&html, part.template, part.data); err != nil {
			s.Log.Error().Err(err).Msg("drawing the dashboard")
			return drawn, err
		}
		drawn.Regions[region] = template.HTML(html.String())
	}
	return drawn, nil
}

func (s *Server) servePage(w http.ResponseWriter, r *http.Request) {
	at, _ := sectionAt(r.URL.Path)
	drawn, err := s.draw(r.Context(), at, r.URL.Query())
	if err != nil {
		fail(w, err)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(statusOf(drawn.problem))
	// The regions are drawn, so only a browser that has left can fail this.
	_ = templates.ExecuteTemplate(w, "layout", drawn)
}

func fail(w http.ResponseWriter, err error) {
	http.Error(w, dialog.Sentence(err.Error()), statusOf(err))
}

// download is a route that sends a file, unless it fails first.
type download func(http.ResponseWriter, *http.Request) error

func (d download) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if err := d(w, r); err != nil {
		fail(w, err)
	}
}

package web

import (
	"cmp"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"outcry/internal/dialog"
	"outcry/internal/trading/desk"
	"outcry/internal/voice/intent"
)

const (
	maxFormBytes = 64 << 10
	// longestPress lets go of the talk button for a page that was lost while holding it.
	longestPress = 30 * time.Second
	// nothingShown is no ticket's id.
	nothingShown = "none"
)

// action is a route that changes something. Its reply reaches the page through the stream.
type action func(*http.Request) error

func (a action) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	r.Body = http.MaxBytesReader(w, r.Body, maxFormBytes)
	err := r.ParseForm()
	if err != nil {
		err = mistake("the form cannot be read: " + err.Error())
	} else {
		err = a(r)
	}
	finish(w, err)
}

func finish(w http.ResponseWriter, err error) {
	if err != nil {
		fail(w, err)
		return
	}
	w.WriteHeader(http.StatusNoContent)
}

func (s *Server) turn(r *http.Request, input dialog.Input) error {
	if _, err := s.Dialog.Type(r.Context(), input); err != nil {
		return mistake(err.Error())
	}
	return nil
}

// say is a typed turn. If it is "send it", it approves only the ticket that the page had shown.
func (s *Server) say(r *http.Request) error {
	return s.turn(r, dialog.Input{Text: r.PostFormValue("text"), Approves: cmp.Or(r.PostFormValue("ticket"), nothingShown)})
}

func (s *Server) send(r *http.Request) error {
	return s.turn(r, dialog.Input{Text: "send it", Approves: cmp.Or(r.PostFormValue("ticket"), nothingShown)})
}

// aboutStock is the buttons that take a stock, with the words that each stands for.
var aboutStock = map[intent.Intent]string{
	intent.Watch: "watch", intent.Unwatch: "stop watching", intent.Dive: "deep dive", intent.Verdict: "verdict on",
	intent.Backtest: "backtest", intent.Optimize: "optimize", intent.Research: "research",
}

// press is a button that names its subject exactly, where words might fit several.
func (s *Server) press(r *http.Request) error {
	command := intent.Command{Intent: intent.Intent(r.PostFormValue("intent"))}
	words, err := s.complete(&command, r.PostFormValue("id"), r.PostFormValue("symbol"))
	if err != nil {
		return err
	}
	return s.turn(r, dialog.Input{Text: words, Command: &command})
}

func (s *Server) complete(command *intent.Command, id, symbol string) (words string, err error) {
	if verb, known := aboutStock[command.Intent]; known {
		command.Symbol, err = s.symbolOf(symbol)
		return verb + " " + command.Symbol, err
	}
	snapshot := s.Snapshot()
	switch command.ID = id; command.Intent {
	case intent.Close, intent.Manage:
		if at := slices.IndexFunc(snapshot.Positions, func(p desk.Position) bool { return p.ID == id }); at >= 0 {
			command.Symbol = snapshot.Positions[at].Underlying
			return string(command.Intent) + " " + snapshot.Positions[at].Text, nil
		}
		return "", mistake("that position is no longer held")
	case intent.CancelOrder:
		if at := slices.IndexFunc(snapshot.Orders, func(o desk.WorkingOrder) bool { return o.ID == id }); at >= 0 {
			return "cancel the order to " + snapshot.Orders[at].Text, nil
		}
		return "", mistake("that order is no longer working")
	case intent.CancelAlert:
		for _, alert := range s.Watcher.Alerts() {
			if strconv.FormatInt(alert.ID, 10) == id {
				return "cancel the alert if " + alert.Symbol + " " + alert.Condition, nil
			}
		}
		return "", mistake("that alert is no longer set")
	default:
		return "", mistake("there is no such button")
	}
}

var symbolPattern = regexp.MustCompile(`^[A-Z]{1,6}(\.[A-Z]{1,2})?$`)

// symbolOf takes a ticker, or a name as the router knows it.
func (s *Server) symbolOf(typed string) (string, error) {
	const longestName = 60
	symbol := strings.TrimPrefix(strings.TrimSpace(typed), "$")
	if !symbolPattern.MatchString(symbol) && len(symbol) <= longestName {
		routed := s.Dialog.Route("show me " + symbol)
		if symbol = strings.ToUpper(symbol); routed.Intent == intent.Chart && !routed.Guessed {
			symbol = cmp.Or(routed.Symbol, symbol)
		}
	}
	if !symbolPattern.MatchString(symbol) {
		return "", mistake("give a ticker such as NVDA, or a company's name")
	}
	return symbol, nil
}

// resume names the halt that the page had shown, so that a stale page cannot clear another.
func (s *Server) resume(r *http.Request) error {
	if snapshot := s.Snapshot(); snapshot.Halted && snapshot.HaltReason != r.PostFormValue("reason") {
		return mistake("trading is now halted for another reason: " + snapshot.HaltReason)
	}
	text, err := s.Resume(r.Context())
	if err == nil {
		s.Dialog.Announce(r.Context(), "", dialog.Reply{Text: text})
	}
	return err
}

func (s *Server) stopJob(r *http.Request) error {
	id, _ := strconv.Atoi(r.PostFormValue("id"))
	if len(s.Jobs.Cancel(id)) == 0 {
		return mistake("that job has already ended")
	}
	return nil
}

type talkButton struct {
	mu      sync.Mutex
	release *time.Timer
}

func (s *Server) pushToTalk(r *http.Request) error {
	down := r.PostFormValue("down") == "true"
	s.talk.mu.Lock()
	defer s.talk.mu.Unlock()
	if s.talk.release != nil {
		s.talk.release.Stop()
	}
	if s.Dialog.PushToTalk(down); down {
		s.talk.release = time.AfterFunc(longestPress, func() { s.Dialog.PushToTalk(false) })
	}
	return nil
}

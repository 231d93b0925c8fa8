package web

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"time"

	"outcry/internal/dialog"
	"outcry/internal/events"
	"outcry/internal/market"
	"outcry/internal/voice/intent"
)

const (
	// steerPatience is how long a move that no screen has seen waits for one to open.
	steerPatience = 2 * time.Minute
	// turningPage is how long a screen may be gone between one page and the next.
	turningPage = 3 * time.Second
)

// steering is where the conversation has sent the screens.
type steering struct {
	mu      sync.Mutex
	screens int
	leftAt  time.Time
	// moves counts them. The last went to address, at that time.
	moves   int
	address string
	at      time.Time
	seen    bool
	// chart is the one last shown, which "five minute chart" changes.
	chart chartView
}

// join counts a screen in, and gives the number of moves that it need not follow. With no room, leave is nil.
func (s *steering) join() (followed int, leave func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.screens >= maxScreens {
		return 0, nil
	}
	s.screens++
	if followed = s.moves; !s.seen && time.Since(s.at) < steerPatience {
		followed--
	}
	return followed, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.screens, s.leftAt = s.screens-1, time.Now()
	}
}

func (s *steering) since(followed int) (address string, moves int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if followed == s.moves {
		return "", followed
	}
	s.seen = true
	return s.address, s.moves
}

func (s *steering) move(address string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.moves, s.address, s.at, s.seen = s.moves+1, address, time.Now(), false
}

func (s *steering) state() (chart chartView, showing bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.chart, s.screens > 0 || time.Since(s.leftAt) < turningPage
}

func (s *steering) showChart(chart chartView) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.chart = chart
}

// noteVisit keeps voice and mouse on the same chart.
func (s *Server) noteVisit(at section, asked visit) {
	if at.Path != "/chart" && at.Path != "/chain" {
		return
	}
	if chart, err := s.chartOf(asked); err == nil {
		s.steering.showChart(chart)
	}
}

// destination is the data of a reply that moves the screens.
type destination struct {
	Address string `json:"address"`
	chart   chartView
}

// Register gives the dialog the commands of the screen. Their handlers only
// name a destination, since they may run on an early transcript; Follow goes there.
func (s *Server) Register() {
	s.Dialog.Handle(dialog.Asks, s.showChart, intent.Chart)
	s.Dialog.Handle(dialog.Asks, s.showSection, intent.ShowScreen, intent.CloseView)
	s.Dialog.Handle(dialog.Acts, func(context.Context, *dialog.Turn) dialog.Reply {
		if err := OpenBrowser(s.Link()); err != nil {
			return dialog.Fail(fmt.Errorf("%w. Run outcry dashboard for a link", err))
		}
		return dialog.Sayf("Opening the dashboard.")
	}, intent.OpenDashboard)
}

func (s *Server) showChart(_ context.Context, turn *dialog.Turn) dialog.Reply {
	chart, _ := s.steering.state()
	chart.Symbol = cmp.Or(turn.Symbol, chart.Symbol, turn.LastSymbol, s.usualSymbol(s.Snapshot()))
	if turn.Timeframe != "" || turn.SpanDays != 0 {
		// Whichever was not said is chosen afresh, to suit the other.
		chart.Bars, chart.Days = turn.Timeframe, turn.SpanDays
	}
	chart, err := chart.settled()
	if err != nil {
		return dialog.Fail(err)
	}
	return s.goTo(destination{chart.Address(), chart}, chart.String())
}

func (s *Server) showSection(_ context.Context, turn *dialog.Turn) dialog.Reply {
	at, _ := sectionAt("/" + turn.Topic)
	return s.goTo(destination{Address: at.Path}, at.Name+".")
}

func (s *Server) goTo(place destination, text string) dialog.Reply {
	if _, showing := s.steering.state(); !showing {
		text += " No screen is showing. Say open the dashboard."
	}
	return dialog.Reply{Text: text, Data: place}
}

// answersOn is the page that shows more of the answer to a command.
var answersOn = map[intent.Intent]string{
	intent.Positions: "/", intent.Orders: "/", intent.Watchlist: "/", intent.Alerts: "/",
	intent.Dive: "/committee", intent.Verdict: "/committee", intent.ReviewPortfolio: "/committee", intent.RoboStatus: "/committee",
	intent.Backtest: "/research", intent.Optimize: "/research", intent.Research: "/research",
	intent.Lots: "/books", intent.Drafts: "/books", intent.ReviewCalls: "/books",
}

// Follow moves the screens with the conversation, and times its stages, until ctx ends.
func (s *Server) Follow(ctx context.Context) error {
	happenings, stop := events.Subscribe[any](s.Bus, 1024)
	defer stop()
	for {
		select {
		case <-ctx.Done():
			return nil
		case event := <-happenings:
			s.timings.take(event)
			if line, isLine := event.(dialog.Line); isLine && line.Source == "" {
				s.follow(line)
			}
		}
	}
}

func (s *Server) follow(reply dialog.Line) {
	// A reply may have booked a trade or shelved a report.
	s.sources.books.Expire()
	s.sources.reports.Expire()
	address := answersOn[reply.Command.Intent]
	switch data := reply.Data.(type) {
	case destination:
		if address = data.Address; data.chart.Symbol != "" {
			s.steering.showChart(data.chart)
		}
	case market.Chain:
		if reply.Command.Intent == intent.Chain && len(data.Options) > 0 {
			address = chainAddress(data.Underlying, data.Options[0].Expiry)
		}
	}
	if address != "" && reply.Outcome != dialog.Failed && reply.Outcome != dialog.Refused {
		s.steering.move(address)
	}
	s.Bus.Publish(redraw{})
}

package watch

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/shopspring/decimal"
	"github.com/stretchr/testify/require"

	"outcry/internal/config"
	"outcry/internal/events"
	"outcry/internal/market"
	"outcry/internal/market/feed"
	"outcry/internal/store"
	"outcry/internal/trading/desk"
	"outcry/internal/trading/strategy"
)

// thursday is the day before a monthly expiry.
var thursday = market.NewDate(2027, time.March, 18)

// scene is a watcher whose market and desk the test sets, and whose rounds it takes by hand.
type scene struct {
	*Watcher
	t        *testing.T
	snapshot desk.Snapshot
	notices  <-chan events.Notice

	quoted   map[string]market.Quote
	bars     map[string][]market.Bar
	news     []market.News
	paid     []market.Dividend
	earnings map[string]market.Date
}

func (s *scene) Quotes([]string) (map[string]market.Quote, error) { return s.quoted, nil }

func (s *scene) News(string, int) ([]market.News, error) { return s.news, nil }

func (s *scene) Dividends(string, market.Date, market.Date) ([]market.Dividend, error) {
	return s.paid, nil
}

func (s *scene) Bars(symbol string, _ feed.Period, _, _ time.Time) ([]market.Bar, error) {
	if s.bars[symbol] == nil {
		return nil, errors.New("the feed is down")
	}
	return s.bars[symbol], nil
}

func newScene(t *testing.T) *scene {
	s := &scene{t: t, quoted: map[string]market.Quote{}, bars: map[string][]market.Bar{}, earnings: map[string]market.Date{}}
	s.snapshot = desk.Snapshot{
		Account: market.Paper, Reconciled: true, Rules: strategy.DefaultRules(), Equity: decimal.NewFromInt(50_000),
		Clock: market.Clock{Now: thursday.At(10, 0), Open: true},
	}
	journal, err := store.Open(t.Context(), filepath.Join(t.TempDir(), "journal.db"), store.JournalSchema)
	require.NoError(t, err)
	t.Cleanup(func() { _ = journal.Close() })
	options := Options{
		Journal: journal, Feed: s, Bus: &events.Bus{}, Snapshot: func() *desk.Snapshot { return &s.snapshot },
		Earnings: func(symbol string, _ market.Date) market.Date { return s.earnings[symbol] },
	}
	require.NoError(t, config.Defaults().Section("watch", &options.Settings))
	s.notices, _ = events.Subscribe[events.Notice](options.Bus, 100)
	s.Watcher = &Watcher{options: options}
	s.restart()
	return s
}

func (s *scene) restart() {
	var err error
	s.Watcher, err = Open(s.t.Context(), s.options)
	require.NoError(s.t, err)
}

func (s *scene) quoteAt(symbol string, bid, ask float64) {
	s.quoted[symbol] = market.Quote{Bid: market.PriceFromFloat(bid), Ask: market.PriceFromFloat(ask)}
}

func (s *scene) watch(symbol string, price float64) {
	s.quoteAt(symbol, price, price)
	_, err := s.Watch(s.t.Context(), symbol)
	require.NoError(s.t, err)
}

// told is what has been announced since the last call.
func (s *scene) told() (texts []string) {
	for len(s.notices) > 0 {
		texts = append(texts, (<-s.notices).Text)
	}
	return texts
}

func closes(prices ...float64) (bars []market.Bar) {
	for _, each := range prices {
		price := market.PriceFromFloat(each)
		bars = append(bars, market.Bar{Open: price, High: price, Low: price, Close: price})
	}
	return bars
}

func TestTheWatchlistIsKeptAndPricedAgainstTheLastClose(t *testing.T) {
	s := newScene(t)
	s.watch("DOWN", 10)
	s.watch("KO", 63)
	s.bars["KO"] = closes(59, 60)
	_, err := s.Watch(t.Context(), "NONE")
	require.EqualError(t, err, "there is no quote for NONE")

	s.restart()
	s.lookAtQuotes(t.Context(), 0)
	s.learnOneClose(0)
	s.learnOneClose(1)
	require.Equal(t, "You are watching 2 names. DOWN $10. KO $63, up 5%.", s.TellWatchlist().Speech())

	for _, want := range []string{"DOWN is off your watchlist.", "DOWN is not on your watchlist."} {
		text, err := s.Unwatch(t.Context(), "DOWN")
		require.NoError(t, err)
		require.Equal(t, want, text)
	}
	for at := 1; at < maxWatched; at++ {
		s.watch(fmt.Sprint("S", at), 1)
	}
	_, err = s.Watch(t.Context(), "DOWN")
	require.ErrorContains(t, err, "full at 50")
	require.Contains(t, s.TellWatchlist().Speech(), "And 44 more on the screen.")
}

func TestAScreenNamesSignalsAndNeverPassesAFailureOffAsNone(t *testing.T) {
	s := newScene(t)
	s.snapshot.Rules.Entry = strategy.Entry{Kind: strategy.Breakout, Lookback: 3, RSIPeriod: 2, RSIMax: 100}
	flat := slices.Repeat([]float64{10, 11}, s.snapshot.Rules.Entry.BarsNeeded())
	s.bars["UP"], s.bars["FLAT"], s.bars["NEW"] = closes(append(flat, 12)...), closes(append(flat, 10.5)...), closes(10)
	for _, symbol := range []string{"UP", "FLAT", "NEW", "DOWN"} {
		s.watch(symbol, 10)
	}
	screened, err := s.Screen(t.Context())
	require.NoError(t, err)
	require.Equal(t, "Screened 2 names as of the last close: 1 entry signal. UP is bullish. "+
		"DOWN was not screened: the feed is down. NEW was not screened: it has too little history.", screened.Speech())
}

func TestOnlyNewHeadlinesAreSpokenAndOnlyIfWanted(t *testing.T) {
	s := newScene(t)
	s.watch("KO", 60)
	arrives := func(headline string, after time.Duration) []string {
		s.news = append([]market.News{{ID: headline, At: s.started.Add(after), Headline: headline, Symbols: []string{"KO"}}}, s.news...)
		s.followNews(t.Context(), 0)
		s.followNews(t.Context(), 1)
		return s.told()
	}
	s.options.Settings.SpeakNews = true
	require.Empty(t, arrives("Before the start", -time.Hour))
	require.Equal(t, []string{"News on KO: Sales rise."}, arrives("Sales\n  rise", time.Minute))
	s.options.Settings.SpeakNews = false
	require.Empty(t, arrives("Sales fall", time.Hour))
	require.Equal(t, "Sales fall", s.Headlines()[0].Headline)
	require.Len(t, s.Headlines(), 3)
}

func TestTheBriefPutsWhatPressesFirst(t *testing.T) {
	s := newScene(t)
	s.watch("KO", 63)
	s.bars["KO"], s.earnings["KO"] = closes(60), thursday+1
	s.learnOneClose(0)
	s.hold("20 shares of F", market.Leg{Symbol: "F", Side: market.Buy, Ratio: 1}).Profit = decimal.NewFromInt(-12)
	s.snapshot.Halted, s.snapshot.HaltReason, s.snapshot.DayProfit = true, "you asked for it", decimal.NewFromInt(140)
	s.snapshot.Clock = market.Clock{Now: thursday.At(8, 0), NextOpen: thursday.At(9, 30)}
	require.Equal(t, `Your paper account is at $50,000, up $140 today, with 1 position and no working orders. The market opens at 9:30 AM today.
Trading is halted: you asked for it.
KO reports earnings tomorrow.
20 shares of F: down $12.
KO $63, up 5%.`, s.Brief(t.Context()).String())
}

func TestWhatWasMissedRunsFromTheLastAbsence(t *testing.T) {
	s := newScene(t)
	turn := func(ago time.Duration, command string) {
		entry := store.Entry{At: time.Now().Add(-ago), Kind: turnKind, Detail: map[string]any{"command": map[string]string{"intent": command}}}
		require.NoError(t, store.Append(t.Context(), s.options.Journal, entry))
	}
	happened := func(ago time.Duration, text string, urgent bool) {
		s.record(t.Context(), events.Notice{At: time.Now().Add(-ago), Text: text, Urgent: urgent})
	}
	happened(4*time.Hour, "Seen before leaving.", false)
	turn(3*time.Hour, "quote")
	happened(2*time.Hour, "Filled.", false)
	happened(time.Hour, "An exit is stuck.", true)
	turn(time.Minute, "positions")
	missed, err := s.Missed(t.Context())
	require.NoError(t, err)
	require.Regexp(t, `^2 things happened.\n.*M: An exit is stuck.\n.*M: Filled.$`, missed.String())

	turn(time.Second, "missed")
	missed, err = s.Missed(t.Context())
	require.NoError(t, err)
	require.Equal(t, "You missed nothing.", missed.String())
}

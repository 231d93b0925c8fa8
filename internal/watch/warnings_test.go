package watch

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/shopspring/decimal"
	"github.com/stretchr/testify/require"

	"outcry/internal/books"
	"outcry/internal/books/bookstest"
	"outcry/internal/books/record"
	"outcry/internal/config"
	"outcry/internal/market"
	"outcry/internal/trading/desk"
)

func (s *scene) hold(text string, leg market.Leg) *desk.Position {
	s.snapshot.Positions = append(s.snapshot.Positions, desk.Position{
		ID: text, Text: text, Underlying: market.Underlying(leg.Symbol), Legs: []market.Leg{leg}, Quantity: decimal.NewFromInt(1),
	})
	return &s.snapshot.Positions[len(s.snapshot.Positions)-1]
}

func (s *scene) warnsOn(day market.Date) []string {
	s.snapshot.Clock.Now = day.At(10, 0)
	s.warn(s.t.Context())
	return s.told()
}

func TestEachWarningIsGivenOnceInMarketHours(t *testing.T) {
	s := newScene(t)
	s.watch("KO", 72)
	s.earnings["KO"] = thursday + 4
	s.paid = []market.Dividend{{Symbol: "KO", ExDate: thursday + 1, Amount: 53 * market.Cent}}
	s.hold("1 KO March 19 70 call", market.Leg{Symbol: "KO270319C00070000", Side: market.Sell, Ratio: 1}).CloseBy = (thursday + 1).At(15, 0)
	require.Empty(t, s.warnsOn(thursday-2))

	s.snapshot.Clock.Open = false
	require.Empty(t, s.warnsOn(thursday))
	require.Len(t, s.Warnings(), 3, "the screen has them at any hour")
	s.snapshot.Clock.Open = true
	require.Equal(t, []string{
		"KO goes ex-dividend tomorrow, for $0.53 a share. Your short KO March 19 70 call may be assigned the day before, if it is in the money.",
		"Your position in 1 KO March 19 70 call expires tomorrow. With KO at $72 it is in the money. Outcry closes it by 3:00 PM tomorrow.",
		"KO reports earnings on Monday, March 22.",
	}, s.warnsOn(thursday))
	require.Empty(t, s.warnsOn(thursday))
	s.restart()
	require.Empty(t, s.warnsOn(thursday+1))
}

// withSchwabCall returns what sets the books' date.
func (s *scene) withSchwabCall() (setDay func(market.Date)) {
	home := config.HomeIn(s.t.TempDir(), s.t.TempDir())
	require.NoError(s.t, home.Prepare())
	opened, err := books.Open(s.t.Context(), home, config.Defaults())
	require.NoError(s.t, err)
	s.t.Cleanup(func() { _ = opened.Close() })
	setDay = func(day market.Date) { opened.Now = func() time.Time { return day.At(10, 0) } }
	setDay(thursday)
	history := filepath.Join(s.t.TempDir(), "history.csv")
	require.NoError(s.t, os.WriteFile(history, bookstest.Schwab(
		"01/05/2024 | Buy | KO | 100 | 58 | 0", "02/01/2027 | Sell to Open | KO 03/19/2027 70.00 C | 1 | 1.10 | 0.65"), 0o600))
	_, err = opened.Import(s.t.Context(), history, books.ImportOptions{})
	require.NoError(s.t, err)
	s.options.Books = opened
	return setDay
}

func TestACallElsewhereGetsItsLotAndThenAQuestionUntilItIsAnswered(t *testing.T) {
	const deliver = "On assignment, deliver 100 shares of LOT-20240105-001, bought January 5, 2024. " +
		"Schwab delivers the oldest shares unless you instruct it by the business day after an assignment."
	s := newScene(t)
	setDay := s.withSchwabCall()
	s.quoteAt("KO", 68, 68)
	s.earnings["KO"] = thursday
	s.paid = []market.Dividend{{Symbol: "KO", ExDate: thursday + 1, Amount: 53 * market.Cent}}
	require.Equal(t, []string{
		"KO reports earnings today.",
		"KO goes ex-dividend tomorrow, for $0.53 a share. Your short KO March 19 70 call at Schwab may be assigned the day before, if it is in the money. " + deliver,
		"Your short KO March 19 70 call at Schwab expires tomorrow. With KO at $68 it is out of the money. " + deliver,
	}, s.warnsOn(thursday))

	for _, day := range []market.Date{thursday + 4, thursday + 5} {
		setDay(day)
		require.Equal(t, []string{"Your short KO March 19 70 call at Schwab is past its expiry. Was it assigned? " +
			"Say my Schwab KO calls were assigned, or my Schwab KO calls expired. " + deliver}, s.warnsOn(day))
		require.Empty(t, s.warnsOn(day))
	}
	_, err := s.options.Books.Tell(t.Context(), books.Told{Account: "schwab", Kind: record.Expire, Symbol: "KO", Right: market.Call})
	require.NoError(t, err)
	setDay(thursday + 6)
	require.Empty(t, s.warnsOn(thursday+6))
}

func TestThePracticeMarketSaysNothingOfARealCall(t *testing.T) {
	s := newScene(t)
	s.withSchwabCall()
	s.snapshot.Account = market.Practice
	s.quoteAt("KO", 90, 90)
	s.paid = []market.Dividend{{Symbol: "KO", ExDate: thursday + 1, Amount: market.Dollar}}
	told := s.warnsOn(thursday + 100)
	require.Len(t, told, 1)
	require.Contains(t, told[0], "expires tomorrow. On assignment")
}

package watch

import (
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"outcry/internal/market"
	"outcry/internal/voice/intent"
)

func (s *scene) alert(asked intent.Slots) string {
	text, err := s.SetAlert(s.t.Context(), asked)
	if err != nil {
		return err.Error()
	}
	return text
}

func (s *scene) trades(symbol string, bid, ask float64) []string {
	s.quoteAt(symbol, bid, ask)
	s.lookAtQuotes(s.t.Context(), 0)
	return s.told()
}

var below300 = intent.Slots{Symbol: "TSLA", Level: 300 * market.Dollar, Direction: intent.Down}

func TestAnAlertSurvivesARestartAndFiresOnce(t *testing.T) {
	s := newScene(t)
	s.quoteAt("TSLA", 320, 320)
	require.Equal(t, "I will tell you if TSLA drops below $300. It is at $320.", s.alert(below300))
	require.Equal(t, "That alert is already set.", s.alert(below300))
	s.restart()
	require.Empty(t, s.trades("TSLA", 300.01, 300.03))
	require.Equal(t, []string{"Alert: TSLA is at $299.50. You asked to hear if it drops below $300."}, s.trades("TSLA", 299.49, 299.51))
	require.Empty(t, s.trades("TSLA", 298, 298))
	s.restart()
	require.Empty(t, s.trades("TSLA", 297, 297))
}

func TestABadQuoteFiresNothing(t *testing.T) {
	s := newScene(t)
	s.quoteAt("TSLA", 320, 320)
	s.alert(below300)
	for _, quote := range [][2]float64{{0, 0}, {0, 320}, {320, 0}, {299, 290}, {250, 321}} {
		require.Empty(t, s.trades("TSLA", quote[0], quote[1]), quote)
	}
	require.Len(t, s.trades("TSLA", 250, 299), 1, "all of this wide quote is below the level")
}

func TestAnAlertStillFiresOnceWithTheJournalUnwritable(t *testing.T) {
	s := newScene(t)
	s.quoteAt("TSLA", 320, 320)
	s.alert(below300)
	require.NoError(t, s.options.Journal.Close())
	require.Len(t, s.trades("TSLA", 290, 290), 1)
	require.Empty(t, s.trades("TSLA", 290, 290))
	require.Contains(t, s.alert(intent.Slots{Symbol: "TSLA", Percent: 0.03}), "closed")
}

func TestWhatAnAlertMeans(t *testing.T) {
	s := newScene(t)
	s.quoteAt("KO", 100, 100)
	s.quoteAt("SHUT", 100, 0)
	for want, asked := range map[string]intent.Slots{
		"KO rises above $110.":          {Symbol: "KO", Level: 110 * market.Dollar},
		"KO drops below $90.":           {Symbol: "KO", Level: 90 * market.Dollar},
		"KO moves 3% from $100.":        {Symbol: "KO", Percent: 0.03},
		"KO rises 150% from $100.":      {Symbol: "KO", Percent: 1.5, Direction: intent.Up},
		"KO is already there, at $100,": {Symbol: "KO", Level: 120 * market.Dollar, Direction: intent.Down},
		"cannot fall 100%":              {Symbol: "KO", Percent: 1, Direction: intent.Down},
		"needs a price or a percentage": {Symbol: "KO"},
		"SHUT drops below $90.":         {Symbol: "SHUT", Level: 90 * market.Dollar, Direction: intent.Down},
		"SHUT has no firm price":        {Symbol: "SHUT", Percent: 0.03},
		"there is no quote for NONE":    {Symbol: "NONE", Percent: 0.03},
	} {
		require.Contains(t, s.alert(asked), want)
	}
}

func TestCancellingNeverGuessesAmongAlerts(t *testing.T) {
	s := newScene(t)
	for _, symbol := range []string{"KO", "KO", "F", "T"} {
		s.quoteAt(symbol, float64(10+len(s.Alerts())), float64(10+len(s.Alerts())))
		s.alert(intent.Slots{Symbol: symbol, Percent: 0.03})
	}
	_, err := s.CancelAlerts(t.Context(), intent.Slots{})
	require.ErrorContains(t, err, "you have 4 alerts")
	for at, which := range []intent.Slots{{Symbol: "X"}, {ID: strconv.FormatInt(s.Alerts()[0].ID, 10)}, {Symbol: "KO"}, {All: true}} {
		_, err := s.CancelAlerts(t.Context(), which)
		require.NoError(t, err)
		require.Len(t, s.Alerts(), []int{4, 3, 2, 0}[at])
	}
}

func TestAMoveFiresOnlyOnceItIsLargeEnoughAndTheRightWay(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		from := market.Price(rapid.Int64Range(100, 500_000).Draw(t, "cents")) * market.Cent
		percent, moved := rapid.IntRange(1, 50).Draw(t, "percent"), rapid.IntRange(-60, 60).Draw(t, "moved")
		way := rapid.SampledFrom([]intent.Direction{"", intent.Up, intent.Down}).Draw(t, "way")
		alert, err := alertFor(intent.Slots{Percent: market.Fraction(percent) / 100, Direction: way}, market.Quote{Bid: from, Ask: from})
		require.NoError(t, err)
		to := from / 100 * market.Price(100+moved)
		want := moved >= percent && way != intent.Down || moved <= -percent && way != intent.Up
		require.Equal(t, want, alert.reachedBy(market.Quote{Bid: to, Ask: to}))
	})
}

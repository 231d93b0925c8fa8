package optimizer

import (
	"context"
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"

	"outcry/internal/config"
	"outcry/internal/market"
	"outcry/internal/trading/backtest"
	"outcry/internal/trading/backtest/stats"
	"outcry/internal/trading/backtest/walks"
	"outcry/internal/trading/strategy"
)

var usualGrid = Grid{"fast": {"5:20:5"}, "slow": {"30", "60"}, "stop": {"3%", "8%"}, "trail": {"none", "5%"}}

func studyOf(t *testing.T, style backtest.Style, walk walks.Walk, cores int) *Study {
	history, err := backtest.NewHistory([]backtest.Instrument{{Symbol: "XYZ", Bars: walk.Path()}})
	require.NoError(t, err)
	setup := backtest.Setup{History: history, Style: style}
	require.NoError(t, config.Defaults().Section("backtest", &setup.Settings))
	study, err := NewStudy(setup, strategy.DefaultRules(), cores)
	require.NoError(t, err)
	return study
}

func search(t *testing.T, study *Study, grid Grid) *Findings {
	configs, err := study.Untried(grid)
	require.NoError(t, err)
	require.NoError(t, study.Try(t.Context(), configs, nil))
	findings, err := study.Findings()
	require.NoError(t, err)
	return findings
}

func TestAnyNumberOfCoresFindsTheSame(t *testing.T) {
	for _, style := range []backtest.Style{backtest.Shares, backtest.Verticals} {
		var want []byte
		for _, cores := range []int{1, 2, 7} {
			got, err := json.Marshal(search(t, studyOf(t, style, walks.Walk{Seed: 3, Bars: 800, Volatility: 0.015}, cores), usualGrid))
			require.NoError(t, err)
			if want == nil {
				want = got
			}
			require.Equal(t, string(want), string(got))
		}
	}
}

func TestAPlantedEdgeBeatsNoiseAndARisingMarketDoesNot(t *testing.T) {
	planted := search(t, studyOf(t, backtest.Shares, walks.Walk{Seed: 1, Bars: 4000, Volatility: 0.01, Trend: 0.004}, 0), usualGrid)
	require.True(t, planted.BeatsNoise, planted.Verdict())
	require.Len(t, planted.Leaders, leaderCount)
	for _, fold := range planted.Folds {
		require.Less(t, fold.InSample.To, fold.OutOfSample.From)
	}
	for seed := range uint64(20) {
		rising := search(t, studyOf(t, backtest.Shares, walks.Walk{Seed: seed, Bars: 3000, Volatility: 0.01, Drift: 0.001}, 0), usualGrid)
		require.Contains(t, rising.Verdict(), "Nothing here beats noise")
	}
}

// steady is a trial whose spans each have the given mean return, against a deviation of 1%.
func steady(trades int, means ...float64) *trial {
	made := &trial{}
	for span, mean := range means {
		made.tallies[span] = backtest.Tally{Trades: trades, Gain: 300, Loss: 100, Returns: stats.Moments{Count: 250, Sum: 250 * mean, Squares: 250 * 1e-4}}
	}
	return made
}

func TestEachGuardMarksDownItsOwnFault(t *testing.T) {
	const good, faint = 0.001, 0.0002
	sound := steady(50, good, good, good, good, good, good, good, good).guard(252)
	require.InDelta(t, 1, sound.Dampener*sound.WalkForward, 0.01)
	require.Greater(t, sound.Score, 1.5)

	few := steady(1, good, good, good, good, good, good, good, good).guard(252)
	require.Equal(t, sound.ProfitFactor, few.ProfitFactor)
	require.Less(t, few.Score, sound.Score/5)
	require.InDelta(t, 1.2, shrunk(backtest.Tally{Trades: 3, Gain: 900}), 1e-9)

	weak := steady(50, faint, faint, faint, faint, faint, faint, faint, faint).guard(252)
	require.Less(t, weak.Dampener, 0.05)
	require.Less(t, weak.Score, sound.Score/20)

	faded := steady(50, 3*good, 3*good, 3*good, -faint, -faint, -faint, -faint, -faint).guard(252)
	require.Greater(t, faded.TimingT, 2.0)
	require.Zero(t, faded.Score)
}

func TestGrids(t *testing.T) {
	note := strategy.DefaultRules()
	configs, err := Grid{"kind": {"breakout", "crossover"}, "fast": {"10", "60"}, "lookback": {"20"}, "stop": {"0.07", "6%:7%:1%"}}.Configs(backtest.Shares, note)
	require.NoError(t, err)
	var names []string
	for _, config := range configs {
		names = append(names, config.String())
	}
	require.Equal(t, []string{
		"crossover, fast 10, stop 6%", "crossover, fast 10, stop 7%", "breakout, lookback 20, stop 6%", "breakout, lookback 20, stop 7%",
	}, names)

	changed, err := strategy.ParseRules("note", []byte("---\n"+configs[3].NoteLines(market.Shares, "NO")+"---\n"))
	require.NoError(t, err)
	require.Equal(t, strategy.Breakout, changed.Entry.Kind)
	require.InDelta(t, 0.07, float64(changed.For("NO", market.Shares).Stop), 1e-12)
	require.Equal(t, note.Shares, changed.Shares)

	thin, err := Grid{"fast": {"1:9:1"}, "stop": {"1%:9%:1%"}}.Thinned(backtest.Shares, note, 9)
	require.NoError(t, err)
	require.Equal(t, Grid{"fast": {"1", "5", "9"}, "stop": {"1%", "5%", "9%"}}, thin)
}

func TestBadGridsAreRefusedByName(t *testing.T) {
	for want, grid := range map[string]Grid{
		`"delta" cannot be varied for shares`:    {"delta": {"0.3"}},
		"fast must be a whole number":            {"fast": {"2.5"}},
		`stop cannot be "nan"`:                   {"stop": {"NaN"}},
		"shares.stop":                            {"stop": {"5"}},
		"entry.fast":                             {"fast": {"0"}},
		"not a range":                            {"fast": {"1:9:0"}},
		"limit of 1000 values":                   {"stop": {"0:1:0.00000001"}},
		"over the limit of 200000":               {"fast": {"1:999:1"}, "slow": {"2:999:1"}},
		"fast must be under slow":                {"fast": {"70"}},
		"lookback belongs to the breakout entry": {"lookback": {"10"}},
	} {
		_, err := grid.Configs(backtest.Shares, strategy.DefaultRules())
		require.ErrorContains(t, err, want)
	}
}

func TestACancelledSearchStops(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	require.ErrorIs(t, studyOf(t, backtest.Shares, walks.Walk{Bars: 100, Volatility: 0.01}, 2).Try(ctx, []Config{{}}, nil), context.Canceled)
}

func FuzzGrid(f *testing.F) {
	f.Add("stop", "1%:10%:1%")
	f.Add("fast", "5")
	f.Fuzz(func(t *testing.T, name, value string) {
		if spelled, err := (Grid{name: {value}}).Spelled(backtest.Verticals); err == nil {
			again, err := spelled.Spelled(backtest.Verticals)
			require.NoError(t, err)
			require.Equal(t, spelled, again)
		}
	})
}

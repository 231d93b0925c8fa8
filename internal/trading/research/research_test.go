package research_test

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"outcry/internal/config"
	"outcry/internal/market"
	"outcry/internal/store"
	"outcry/internal/trading/backtest"
	"outcry/internal/trading/backtest/optimizer"
	"outcry/internal/trading/backtest/walks"
	"outcry/internal/trading/research"
	"outcry/internal/trading/strategy"
)

type proposerFunc func(research.Brief) (optimizer.Grid, error)

func (f proposerFunc) Propose(_ context.Context, brief research.Brief) (research.Proposal, error) {
	grid, err := f(brief)
	return research.Proposal{Grid: grid}, err
}

// greedy chases the leader: it keeps each of its values, and adds another at random.
func greedy(brief research.Brief) (optimizer.Grid, error) {
	var leading map[string]string
	if len(brief.Leaders) > 0 {
		text, _ := json.Marshal(brief.Leaders[0].Config)
		_ = json.Unmarshal(text, &leading)
	}
	grid := optimizer.Grid{}
	for name, allowed := range brief.Allowed {
		random := rand.New(rand.NewPCG(uint64(brief.Round), uint64(name[0])+uint64(len(name))))
		first := random.IntN(len(allowed))
		grid[name] = []string{allowed[first], allowed[(first+len(allowed)/2)%len(allowed)]}
		if value, known := leading[name]; known {
			grid[name][1] = value
		}
	}
	return grid, nil
}

func openLooks(t *testing.T) *sql.DB {
	db, err := store.Open(t.Context(), filepath.Join(t.TempDir(), "research.db"), store.ResearchSchema)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, db.Close()) })
	return db
}

func projectOn(t *testing.T, db *sql.DB, bars []market.Bar) research.Project {
	project := research.Project{
		Setup: backtest.Setup{Style: backtest.Shares}, Instruments: []backtest.Instrument{{Symbol: "XYZ", Bars: bars}},
		Note: strategy.DefaultRules(), Proposer: proposerFunc(greedy), DB: db, Cores: 1, Progress: func(string) {},
	}
	require.NoError(t, config.Defaults().Section("backtest", &project.Setup.Settings))
	require.NoError(t, config.Defaults().Section("research", &project.Settings))
	return project
}

func finish(t *testing.T, project research.Project) *research.Outcome {
	outcome, err := project.Run(t.Context())
	require.NoError(t, err)
	return outcome
}

var planted = walks.Walk{Seed: 1, Bars: 4000, Volatility: 0.01, Trend: 0.004}

func TestErrorRates(t *testing.T) {
	db := openLooks(t)
	verdicts := func(count uint64, walk func(seed uint64) walks.Walk) map[research.Verdict]int {
		counts := map[research.Verdict]int{}
		for seed := range count {
			_, err := db.Exec("DELETE FROM looks")
			require.NoError(t, err)
			counts[finish(t, projectOn(t, db, walk(seed).Path())).Verdict]++
		}
		t.Log(counts)
		return counts
	}
	noise := verdicts(200, func(seed uint64) walks.Walk {
		// Every other walk rises 13% a year, as markets flatter any buyer.
		return walks.Walk{Seed: seed, Bars: 2500, Volatility: 0.01, Drift: 0.0005 * float64(seed%2)}
	})
	require.LessOrEqual(t, noise[research.Confirmed], 10)
	edge := verdicts(50, func(seed uint64) walks.Walk {
		return walks.Walk{Seed: seed, Bars: 5000, Volatility: 0.01, Trend: 0.004}
	})
	require.GreaterOrEqual(t, edge[research.Confirmed], 40)
	// For the table in docs/research.md.
	for _, trend := range []float64{0.003, 0.002} {
		if testing.Verbose() {
			verdicts(50, func(seed uint64) walks.Walk {
				return walks.Walk{Seed: seed, Bars: 5000, Volatility: 0.01, Trend: trend}
			})
		}
	}
}

// withBox gives the planted edge another last fifth.
func withBox(future walks.Walk) []market.Bar {
	future.Bars = planted.Bars
	return slices.Concat(planted.Path()[:3200], future.Path()[3200:])
}

func TestTheLockBoxChangesNothingThatTheModelSawAndOnlyTheVerdict(t *testing.T) {
	var seen [2][]string
	var outcomes [2]*research.Outcome
	for at, bars := range [][]market.Bar{planted.Path(), withBox(walks.Walk{Seed: 2, Volatility: 0.02, Drift: -0.001})} {
		project := projectOn(t, openLooks(t), bars)
		project.Proposer = proposerFunc(func(brief research.Brief) (optimizer.Grid, error) {
			text, err := json.Marshal(brief)
			require.NoError(t, err)
			seen[at] = append(seen[at], string(text))
			return greedy(brief)
		})
		outcomes[at] = finish(t, project)
	}
	require.Len(t, seen[0], 4)
	require.Equal(t, seen[0], seen[1])
	require.Equal(t, outcomes[0].Found.Leaders, outcomes[1].Found.Leaders)

	require.Equal(t, research.Confirmed, outcomes[0].Verdict)
	_, err := strategy.ParseRules("change", []byte("---\n"+outcomes[0].Change+"---\n"))
	require.NoError(t, err)
	require.Equal(t, research.Discarded, outcomes[1].Verdict)
	require.Empty(t, outcomes[1].Change)
}

func TestALockBoxIsTestedOnceUntilThereAreNewBars(t *testing.T) {
	longer := planted
	longer.Bars = 4250
	db, bars := openLooks(t), longer.Path()
	first := finish(t, projectOn(t, db, bars[:4000]))
	require.Equal(t, research.Opened, first.Box.State)

	renamed := projectOn(t, db, bars[:4000])
	renamed.Instruments[0].Symbol = "COPY"
	for _, again := range []research.Project{projectOn(t, db, bars[:4000]), projectOn(t, db, bars[:3000]), projectOn(t, db, bars[:4249]), renamed} {
		outcome := finish(t, again)
		require.Equal(t, research.Unvalidated, outcome.Verdict)
		require.Nil(t, outcome.Test)
		require.Empty(t, outcome.Change)
		require.LessOrEqual(t, outcome.Box.From, first.Box.From)
	}

	fresh := finish(t, projectOn(t, db, bars))
	require.Equal(t, research.Opened, fresh.Box.State)
	require.Equal(t, walks.Day(4000), fresh.Box.From)
}

func TestBarsThatASearchHasSeenCannotBecomeALockBox(t *testing.T) {
	db := openLooks(t)
	project := projectOn(t, db, planted.Path())
	searched, box, err := research.Cut(t.Context(), db, project.Instruments, project.Settings)
	require.NoError(t, err)
	require.Equal(t, 3200, searched.Steps())
	require.Equal(t, research.Sealed, box.State)
	require.Equal(t, research.Unvalidated, finish(t, projectOn(t, db, planted.Path()[:3000])).Verdict)
	require.Equal(t, research.Confirmed, finish(t, project).Verdict)
}

// crashingChains dies on the first day of the lock-box that it is asked about.
type crashingChains struct{ backtest.ChainFile }

func (crashingChains) On(day, _, _ market.Date) (market.Chain, error) {
	if day >= walks.Day(3200) {
		panic("power cut")
	}
	return market.Chain{}, nil
}

func TestACrashDuringTheTestStillSpendsTheLockBox(t *testing.T) {
	project := projectOn(t, openLooks(t), planted.Path())
	project.Setup.Style, project.Settings.Rounds, project.Instruments[0].Chains = backtest.LongOptions, 1, crashingChains{}
	project.Proposer = proposerFunc(func(research.Brief) (optimizer.Grid, error) { return optimizer.Grid{"kind": {"breakout"}}, nil })
	require.PanicsWithValue(t, "power cut", func() { _, _ = project.Run(t.Context()) })
	require.Equal(t, research.Unvalidated, finish(t, project).Verdict)
}

func TestTwoProjectsAtOnceGetOneTest(t *testing.T) {
	db := openLooks(t)
	slower := projectOn(t, db, planted.Path())
	slower.Progress = func(step string) {
		if step == "testing the lock-box" {
			require.Equal(t, research.Confirmed, finish(t, projectOn(t, db, planted.Path())).Verdict)
		}
	}
	require.Equal(t, research.Unvalidated, finish(t, slower).Verdict)
}

func TestNoEdgeLeavesTheLockBoxSealed(t *testing.T) {
	project := projectOn(t, openLooks(t), walks.Walk{Seed: 1, Bars: 1000, Volatility: 0.01}.Path())
	for range 2 {
		outcome := finish(t, project)
		require.Equal(t, research.NoEdge, outcome.Verdict)
		require.Equal(t, research.Sealed, outcome.Box.State)
	}
}

func TestTheProposerIsHeldToTheAllowList(t *testing.T) {
	project := projectOn(t, openLooks(t), planted.Path())
	grids := []optimizer.Grid{{"stop": {"4%"}}, {"size": {"100%"}}, {"fast": {"5:20:5"}}, {}, {"stop": {"5%"}}, {"stop": {"5%"}}}
	project.Settings.Rounds = len(grids)
	project.Proposer = proposerFunc(func(brief research.Brief) (optimizer.Grid, error) { return grids[brief.Round-1], nil })
	outcome := finish(t, project)
	require.Equal(t, 1, outcome.Found.Configurations)
	for at, want := range []string{`stop "4%" is not on`, `"size" is not on`, `fast "5:20:5" is not on`, "empty", "", "tried already"} {
		require.Contains(t, outcome.Rounds[at].Problem, want)
	}

	project.Proposer = proposerFunc(func(research.Brief) (optimizer.Grid, error) { return nil, errors.New("no answer") })
	_, err := project.Run(t.Context())
	require.ErrorContains(t, err, "the model proposed nothing that could be tried: no answer")
}

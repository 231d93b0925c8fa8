// Package optimizer searches the strategy's parameters, and distrusts what it
// finds: three guards mark down each result, and the deflated Sharpe ratio
// asks whether the best of so many tries is better than luck.
package optimizer

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"outcry/internal/trading/backtest"
	"outcry/internal/trading/strategy"
)

// The walk-forward windows: each fold trains on three spans and tests on the next.
const (
	spans      = 8
	trainSpans = 3
	folds      = spans - trainSpans

	fewestBars = 10 * spans
)

type trial struct {
	config  Config
	tallies [spans]backtest.Tally
}

// Study is every configuration tried on one setup, over any number of grids.
type Study struct {
	setup     backtest.Setup
	note      *strategy.Rules
	base      backtest.Strategy
	replayers []*backtest.Replayer
	trials    []trial
}

// NewStudy works on so many cores, or on all for zero. The number changes no result.
func NewStudy(setup backtest.Setup, note *strategy.Rules, cores int) (*Study, error) {
	if bars := setup.History.Steps(); bars < fewestBars {
		return nil, fmt.Errorf("a search needs at least %d bars outside the lock-box, and there are %d", fewestBars, bars)
	}
	if cores <= 0 {
		cores = runtime.GOMAXPROCS(0)
	}
	study := &Study{setup: setup, note: note, base: setup.Strategy(note), replayers: make([]*backtest.Replayer, cores)}
	study.replayers[0] = backtest.NewReplayer(setup, spans)
	return study, nil
}

// Untried lists what a grid would add to the study.
func (s *Study) Untried(grid Grid) ([]Config, error) {
	configs, err := grid.Configs(s.setup.Style, s.note)
	tried := make(map[Config]bool, len(s.trials))
	for at := range s.trials {
		tried[s.trials[at].config] = true
	}
	return slices.DeleteFunc(configs, func(config Config) bool { return tried[config] }), err
}

// Try replays configurations. Progress is called with the number done, from one goroutine.
func (s *Study) Try(ctx context.Context, configs []Config, progress func(done int)) error {
	if len(s.trials)+len(configs) > MaxConfigs {
		return fmt.Errorf("that is over the limit of %d configurations", MaxConfigs)
	}
	had := len(s.trials)
	s.trials = slices.Grow(s.trials, len(configs))
	for _, config := range configs {
		s.trials = append(s.trials, trial{config: config})
	}
	work := &queue{trials: s.trials[had:], batch: min(max(len(configs)/len(s.replayers)/8, 1), 100)}
	group, ctx := errgroup.WithContext(ctx)
	for worker := range s.replayers {
		report := func(int) {}
		if worker == 0 && progress != nil {
			report = progress
		}
		group.Go(func() error { return s.work(ctx, worker, work, report) })
	}
	return group.Wait()
}

// queue hands out neighbouring trials together, since they share signals.
type queue struct {
	trials      []trial
	batch       int
	taken, done atomic.Int64
}

func (s *Study) work(ctx context.Context, worker int, work *queue, progress func(done int)) (err error) {
	// The daemon that runs this also holds the stops.
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("a fault in Outcry: %v", fault)
		}
	}()
	for {
		end := int(work.taken.Add(int64(work.batch)))
		if end-work.batch >= len(work.trials) {
			return nil
		}
		if s.replayers[worker] == nil {
			s.replayers[worker] = backtest.NewReplayer(s.setup, spans)
		}
		batch := work.trials[end-work.batch : min(end, len(work.trials))]
		for at := range batch {
			if err := ctx.Err(); err != nil {
				return err
			}
			if err := s.replayers[worker].Replay(batch[at].config.Apply(s.base), batch[at].tallies[:]); err != nil {
				return err
			}
		}
		progress(int(work.done.Add(int64(len(batch)))))
	}
}

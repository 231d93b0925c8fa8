// Package lab runs backtests, optimizations and research for the command line
// and the daemon: it gathers the bars, does the work and files the report.
package lab

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"path/filepath"
	"time"

	"outcry/internal/config"
	"outcry/internal/lab/report"
	"outcry/internal/market"
	"outcry/internal/store"
	"outcry/internal/trading/backtest"
	"outcry/internal/trading/backtest/optimizer"
	"outcry/internal/trading/research"
	"outcry/internal/trading/strategy"
)

// Request is one piece of work. With no files, bars come from the account's feed.
type Request struct {
	Kind      report.Kind
	Symbols   []string
	BarFiles  []string
	ChainFile string
	Style     backtest.Style
	From, To  market.Date
	// Minutes is the length of the feed's bars, or zero for daily ones.
	Minutes  int
	Quantity int64
	NoCosts  bool
	// Modelled does without the feed's option bars.
	Modelled bool
	// Grid is what to optimize over or, with one value each, what a backtest changes in the note.
	Grid  optimizer.Grid
	Cores int
}

// Lab is one installation's means for the work.
type Lab struct {
	// Market and Proposer are called only by work that needs them.
	Market   func() (Market, error)
	Proposer func(context.Context) (research.Proposer, error)

	home     config.Home
	backtest backtest.Settings
	research research.Settings
}

// New reads the settings.
func New(home config.Home, settings *config.Settings) (*Lab, error) {
	lab := &Lab{home: home}
	return lab, cmp.Or(settings.Section("backtest", &lab.backtest), settings.Section("research", &lab.research))
}

// work is a request with all that it needs in hand.
type work struct {
	*Lab
	Request
	past
	note     *strategy.Rules
	setup    backtest.Setup
	report   *report.Report
	progress func(step string)
}

// Run does the work and files its report.
func (l *Lab) Run(ctx context.Context, request Request, progress func(step string)) (*report.Report, error) {
	w := &work{Lab: l, Request: request, progress: progress}
	w.setup = backtest.Setup{Style: request.Style, Settings: l.backtest, Quantity: request.Quantity}
	if request.NoCosts {
		w.setup.Costs = backtest.Costs{}
	}
	var err error
	if w.note, err = strategy.ReadRules(filepath.Join(l.home.Notes(), strategy.NoteName)); err != nil {
		return nil, err
	}
	if err := w.gather(ctx); err != nil {
		return nil, err
	}
	w.report = report.New(request.Kind, time.Now(), w.setup, w.sources)
	w.report.Simulated = w.simulated
	switch request.Kind {
	case report.Backtest:
		err = w.runBacktest()
	case report.Optimize:
		err = w.optimize(ctx)
	case report.Research:
		err = w.runResearch(ctx)
	}
	if err != nil {
		return nil, err
	}
	w.report.Conclude(w.setup.History, w.notes)
	// A lock-box may have been spent on this result, so a full disk must not lose it.
	if err := report.ShelfIn(l.home).Save(w.report); err != nil {
		w.report.Notes = append(w.report.Notes, "The report could not be saved: "+err.Error())
	}
	return w.report, nil
}

func (w *work) runBacktest() (err error) {
	if w.setup.History, err = backtest.NewHistory(w.instruments); err != nil {
		return err
	}
	changes, err := w.Grid.Only(w.Style, w.note)
	if err != nil {
		return err
	}
	w.progress("replaying the bars")
	rules := changes.Apply(w.setup.Strategy(w.note))
	w.report.Follows(rules)
	w.report.Result, err = backtest.Run(w.setup, rules)
	return err
}

// sampledConfigs is about how much of the allow-list is tried when no grid is given.
const sampledConfigs = 5000

func (w *work) optimize(ctx context.Context) (err error) {
	grid := w.Grid
	if len(grid) == 0 {
		// The settings have been validated.
		allowed, _ := w.research.Allowed.For(w.Style)
		grid, _ = allowed.Thinned(w.Style, w.note, sampledConfigs)
	}
	configs, err := grid.Configs(w.Style, w.note)
	if err != nil {
		return err
	}
	db, err := w.openLooks(ctx)
	if err != nil {
		return err
	}
	defer db.Close()
	if w.setup.History, w.report.LockBox, err = research.Cut(ctx, db, w.instruments, w.research); err != nil {
		return err
	}
	study, err := optimizer.NewStudy(w.setup, w.note, w.Cores)
	if err != nil {
		return err
	}
	told := time.Time{}
	err = study.Try(ctx, configs, func(done int) {
		if time.Since(told) > time.Second {
			told = time.Now()
			w.progress(fmt.Sprintf("tried %d of %d configurations", done, len(configs)))
		}
	})
	if err == nil {
		w.report.Findings, err = study.Findings()
	}
	return err
}

func (w *work) runResearch(ctx context.Context) error {
	proposer, err := w.Proposer(ctx)
	if err != nil {
		return err
	}
	db, err := w.openLooks(ctx)
	if err != nil {
		return err
	}
	defer db.Close()
	outcome, err := research.Project{
		Setup: w.setup, Instruments: w.instruments, Note: w.note, Settings: w.research,
		Proposer: proposer, DB: db, Cores: w.Cores, Progress: w.progress,
	}.Run(ctx)
	if err != nil {
		return err
	}
	w.setup.History, w.report.Outcome, w.report.Findings, w.report.LockBox = outcome.Searched, outcome, outcome.Found, outcome.Box
	return nil
}

// openLooks keeps the practice market apart, so that its made-up bars spend no real lock-box.
func (w *work) openLooks(ctx context.Context) (*sql.DB, error) {
	folder := w.home.Data
	if w.simulated {
		folder = w.home.Account(market.Practice)
	}
	return store.Open(ctx, filepath.Join(folder, "research.db"), store.ResearchSchema)
}

package optimizer

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"outcry/internal/market"
	"outcry/internal/trading/backtest"
	"outcry/internal/trading/backtest/stats"
)

const (
	leaderCount = 5
	// A leader must keep half its edge out of sample, and must rest on some trades.
	leastWalkForward = 0.5
	fewestTrades     = 20
	// leastDeflated is the confidence at which the best of many is taken for more than luck.
	leastDeflated = 0.95
)

// Leader is a configuration near the top.
type Leader struct {
	Guarded
	// DeflatedSharpe is the probability that its timing beats the luckiest of all those tried.
	DeflatedSharpe float64 `json:"deflated_sharpe"`
}

// Window is how a configuration did between two dates.
type Window struct {
	From         market.Date `json:"from"`
	To           market.Date `json:"to"`
	Trades       int         `json:"trades"`
	ProfitFactor *float64    `json:"profit_factor"`
	Sharpe       float64     `json:"sharpe"`
}

// Fold is the best configuration of one training window, and how it did next.
type Fold struct {
	Config      Config `json:"config"`
	InSample    Window `json:"in_sample"`
	OutOfSample Window `json:"out_of_sample"`
}

// Findings is what a study has shown so far.
type Findings struct {
	Configurations int      `json:"configurations"`
	TotalTrades    int      `json:"total_trades"`
	Leaders        []Leader `json:"leaders"`
	// Unguarded is the best by raw profit factor.
	Unguarded Guarded `json:"unguarded"`
	Folds     []Fold  `json:"folds"`
	// Walked joins the folds' tests: what searching again before each would have earned.
	Walked Window `json:"out_of_sample"`
	// LuckySharpe is the best yearly timing Sharpe ratio to expect from so many tries without skill.
	LuckySharpe float64 `json:"lucky_sharpe"`
	// Objections are what the guards hold against the first leader.
	Objections []string `json:"objections"`
	// BeatsNoise needs no objections, and a deflated Sharpe ratio of 0.95.
	BeatsNoise bool `json:"beats_noise"`
	// Best is the first leader's backtest.
	Best *backtest.Result `json:"-"`
}

// Findings ranks all that has been tried, which must be something. Ties go to the first tried.
func (s *Study) Findings() (*Findings, error) {
	found := &Findings{Configurations: len(s.trials)}
	perYear, sharpes := s.setup.History.StepsPerYear(), make([]float64, len(s.trials))
	var leaders []Guarded
	for at := range s.trials {
		guarded := s.trials[at].guard(perYear)
		found.TotalTrades, sharpes[at] = found.TotalTrades+guarded.Trades, backtest.Sum(s.trials[at].tallies[:]).TimingSharpe()
		if at == 0 || guarded.rawProfitFactor() > found.Unguarded.rawProfitFactor() {
			found.Unguarded = guarded
		}
		place := len(leaders)
		for place > 0 && compareGuarded(&guarded, &leaders[place-1]) > 0 {
			place--
		}
		leaders = slices.Insert(leaders, place, guarded)[:min(len(leaders)+1, leaderCount)]
	}
	lucky := stats.LuckySharpe(len(sharpes), stat.Variance(sharpes, nil))
	found.LuckySharpe = lucky * math.Sqrt(perYear)
	for _, guarded := range leaders {
		result, err := backtest.Run(s.setup, guarded.Config.Apply(s.base))
		if err != nil {
			return nil, err
		}
		if found.Best == nil {
			found.Best = result
		}
		bars := len(result.Returns)
		deflated := stats.DeflatedSharpe(guarded.TimingT/math.Sqrt(float64(bars)), lucky, bars, stat.Skew(result.Returns, nil), stat.ExKurtosis(result.Returns, nil)+3)
		found.Leaders = append(found.Leaders, Leader{guarded, deflated})
	}
	found.Folds, found.Walked = s.walkForward()
	found.Objections = found.objections()
	found.BeatsNoise = len(found.Objections) == 0 && found.Leaders[0].DeflatedSharpe >= leastDeflated
	return found, nil
}

func (s *Study) walkForward() (all []Fold, walked Window) {
	var tests []backtest.Tally
	for fold := range folds {
		best, highest := &s.trials[0], math.Inf(-1)
		for at := range s.trials {
			if score := merit(s.trials[at].training(fold)); score > highest {
				best, highest = &s.trials[at], score
			}
		}
		tests = append(tests, best.test(fold))
		tested := fold + trainSpans
		all = append(all, Fold{best.config, s.window(best.training(fold), fold, tested-1), s.window(best.test(fold), tested, tested)})
	}
	return all, s.window(backtest.Sum(tests), trainSpans, spans-1)
}

func (s *Study) window(tally backtest.Tally, firstSpan, lastSpan int) Window {
	window := Window{Trades: tally.Trades, ProfitFactor: tally.ProfitFactor(), Sharpe: tally.Returns.Sharpe(0) * math.Sqrt(s.setup.History.StepsPerYear())}
	window.From, _ = s.replayers[0].Span(firstSpan)
	_, window.To = s.replayers[0].Span(lastSpan)
	return window
}

func (f *Findings) objections() []string {
	leader, objections := f.Leaders[0], []string{}
	object := func(holds bool, format string, args ...any) {
		if holds {
			objections = append(objections, fmt.Sprintf(format, args...))
		}
	}
	object(leader.Trades < fewestTrades, "it rests on too few trades (%d)", leader.Trades)
	object(leader.Shrunk <= 1, "it makes no money")
	object(leader.TimingT < significantT, "its t-statistic, once the market's drift is taken off, is only %.1f", min(leader.TimingT, significantT-0.1))
	object(leader.WalkForward < leastWalkForward, "it keeps only %.0f%% of its edge out of sample", math.Floor(leader.WalkForward*100))
	object(f.Walked.Sharpe <= 0, "the winners of each training window made no money afterwards")
	return objections
}

// Verdict is the conclusion in a sentence or two.
func (f *Findings) Verdict() string {
	deflated := math.Floor(f.Leaders[0].DeflatedSharpe*100) / 100
	switch {
	case f.BeatsNoise:
		return fmt.Sprintf("The best configuration passes all three guards, with a deflated Sharpe ratio of %.2f. It has not met the lock-box.", deflated)
	case len(f.Objections) > 0:
		return "Nothing here beats noise. The best configuration fails because " + f.Objections[0] + "."
	}
	return fmt.Sprintf("Nothing here beats noise. The best configuration passes the guards, but could be the luckiest of %d: its deflated Sharpe ratio is %.2f, under %.2f.",
		f.Configurations, deflated, leastDeflated)
}

package optimizer

import (
	"cmp"
	"math"

	"outcry/internal/trading/backtest"
)

const (
	// priorTrades is how many break-even trades the shrink adds to every record.
	priorTrades = 30
	// significantT is where the dampener stops fading a result.
	significantT = 2
)

// Guarded is one configuration, and what each guard did to it. Its score is
// (shrunk profit factor - 1) x dampener x walk-forward.
type Guarded struct {
	Config       Config   `json:"config"`
	Trades       int      `json:"trades"`
	ProfitFactor *float64 `json:"profit_factor"`
	Shrunk       float64  `json:"shrunk_profit_factor"`
	TimingT      float64  `json:"timing_t"`
	Dampener     float64  `json:"dampener"`
	// InSample and OutOfSample are mean yearly Sharpe ratios, over the folds whose training window showed a profit.
	InSample    float64 `json:"in_sample_sharpe"`
	OutOfSample float64 `json:"out_of_sample_sharpe"`
	// WalkForward is how much of the first survives in the second, from 0 to 1.
	WalkForward float64 `json:"walk_forward"`
	Score       float64 `json:"score"`
}

// shrunk is the profit factor with some trades added that are of the record's
// mean size and lose as often as they win. Three wins and no loss make 1.2.
func shrunk(tally backtest.Tally) float64 {
	if tally.Gain+tally.Loss == 0 {
		return 1
	}
	prior := (tally.Gain + tally.Loss) / float64(tally.Trades) * priorTrades / 2
	return (tally.Gain + prior) / (tally.Loss + prior)
}

// dampener is 1 from a t of 2, a third at 1.5, and next to nothing at 1.
func dampener(t float64) float64 {
	share := min(max(t/significantT, 0), 1)
	return share * share * share * share
}

// merit is what two of the guards make of a training window. It leaves drift
// in, since that is measured over later bars too.
func merit(tally backtest.Tally) float64 { return (shrunk(tally) - 1) * dampener(tally.Returns.T(0)) }

func (t *trial) training(fold int) backtest.Tally {
	return backtest.Sum(t.tallies[fold : fold+trainSpans])
}

func (t *trial) test(fold int) backtest.Tally { return t.tallies[fold+trainSpans] }

func (t *trial) guard(stepsPerYear float64) Guarded {
	whole := backtest.Sum(t.tallies[:])
	guarded := Guarded{
		Config: t.config, Trades: whole.Trades, ProfitFactor: whole.ProfitFactor(), Shrunk: shrunk(whole),
		TimingT: whole.TimingT(), Dampener: dampener(whole.TimingT()),
	}
	var inSample, outOfSample, chosen float64
	for fold := range folds {
		if trained := t.training(fold).Returns.Sharpe(0); trained > 0 {
			inSample, outOfSample, chosen = inSample+trained, outOfSample+t.test(fold).Returns.Sharpe(0), chosen+1
		}
	}
	if chosen > 0 {
		yearly := math.Sqrt(stepsPerYear) / chosen
		guarded.InSample, guarded.OutOfSample = inSample*yearly, outOfSample*yearly
		guarded.WalkForward = min(max(outOfSample/inSample, 0), 1)
	}
	guarded.Score = max(guarded.Shrunk-1, 0) * guarded.Dampener * guarded.WalkForward
	return guarded
}

// compareGuarded is above zero when the first ranks higher.
func compareGuarded(a, b *Guarded) int {
	return cmp.Or(cmp.Compare(a.Score, b.Score), cmp.Compare(min(a.Trades, 1), min(b.Trades, 1)), cmp.Compare(a.TimingT, b.TimingT))
}

// rawProfitFactor is what a search without guards would rank by.
func (g *Guarded) rawProfitFactor() float64 {
	switch {
	case g.ProfitFactor != nil:
		return *g.ProfitFactor
	case g.Trades > 0:
		return math.Inf(1)
	}
	return -1
}

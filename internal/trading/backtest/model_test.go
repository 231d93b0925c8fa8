package backtest

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"outcry/internal/config"
	"outcry/internal/market/datafile"
	"outcry/internal/market/pricing"
	"outcry/internal/testenv"
)

// TestModelError prints, under -v, the table in docs/research.md.
func TestModelError(t *testing.T) {
	var settings Settings
	require.NoError(t, config.Defaults().Section("backtest", &settings))
	for _, sample := range []struct {
		chain, bars string
		worstMedian float64
	}{
		{"SPXW_2018_eod.csv", "SPY", 0.3},
		{"SPXW_2019_daily_snapshots.csv.gz", "SPY", 0.2},
		{"SPY_2021_eod_sparse.csv", "SPY", 0.3},
		{"SPY_2026-07-02_yfinance.csv", "SPY", 0.3},
		{"SPY_2025-05-16_cboe.csv", "SPY", 0.6},
		{"AAPL_2014-08-07_ivolatility.csv", "AAPL", 0.2},
	} {
		folder := map[string]string{"SPY": "daily_recent/", "AAPL": "daily/"}[sample.bars]
		series, err := datafile.ReadBars(testenv.Data(t, "market/"+folder+sample.bars+".csv"))
		require.NoError(t, err)
		history, err := NewHistory([]Instrument{{Symbol: sample.bars, Bars: series[0].Bars}})
		require.NoError(t, err)
		snapshots, err := datafile.ReadChains(testenv.Data(t, "market/options/"+sample.chain))
		require.NoError(t, err)
		var signed, sizes []float64
		for _, snapshot := range snapshots {
			bar, _ := slices.BinarySearch(history.tracks[0].days, snapshot.Date)
			volatility := settings.Model.surface(history.tracks[0], bar)
			for _, option := range snapshot.Options {
				days := option.Expiry - snapshot.Date
				if !option.TwoSided() || option.Greeks == nil || days < 7 || days > 60 || math.Abs(option.Greeks.Delta) < 0.15 || math.Abs(option.Greeks.Delta) > 0.7 {
					continue
				}
				modelled := worth(option.Contract, volatility.apply(pricing.For(option.Contract, snapshot.Spot.Mid(), option.At, 0)))
				miss := modelled.Float()/option.Mid().Float() - 1
				signed, sizes = append(signed, miss), append(sizes, math.Abs(miss))
			}
		}
		slices.Sort(signed)
		slices.Sort(sizes)
		count := len(sizes)
		t.Logf("| %s | %d | %d | %+.0f%% | %.0f%% | %.0f%% |", sample.chain, len(snapshots), count, signed[count/2]*100, sizes[count/2]*100, sizes[count*9/10]*100)
		require.Less(t, sizes[count/2], sample.worstMedian, sample.chain)
	}
}

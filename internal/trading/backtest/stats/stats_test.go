package stats_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	"outcry/internal/market/datafile"
	"outcry/internal/testenv"
	"outcry/internal/trading/backtest/stats"
)

// From Bailey and Lopez de Prado, The Deflated Sharpe Ratio (2014).
func TestThePapersExample(t *testing.T) {
	lucky := stats.LuckySharpe(100, 0.5/250)
	require.InDelta(t, 0.1132, lucky, 1e-4)
	require.InDelta(t, 0.9004, stats.DeflatedSharpe(2.5/math.Sqrt(250), lucky, 1250, -3, 10), 1e-4)
}

func TestReferenceDeflatedSharpe(t *testing.T) {
	var layout datafile.Layout
	for _, key := range []string{"annual_sharpe", "periods_per_year", "observations", "trials", "annual_variance_of_trial_sharpes", "skew", "raw_kurtosis", "our_sr0", "our_dsr"} {
		layout.Columns = append(layout.Columns, datafile.Column{Key: key, Kind: datafile.Number})
	}
	tables, err := datafile.ReadFile(testenv.Data(t, "reference/deflated_sharpe.csv"), layout)
	require.NoError(t, err)
	require.Equal(t, 3, tables[0].Len())
	for row := range tables[0].Rows() {
		periods := row.Float("periods_per_year")
		lucky := stats.LuckySharpe(int(row.Float("trials")), row.Float("annual_variance_of_trial_sharpes")/periods)
		deflated := stats.DeflatedSharpe(row.Float("annual_sharpe")/math.Sqrt(periods), lucky, int(row.Float("observations")), row.Float("skew"), row.Float("raw_kurtosis"))
		require.InDelta(t, row.Float("our_sr0"), lucky, 1e-6)
		require.InDelta(t, row.Float("our_dsr"), deflated, 1e-6)
	}
}

func TestJoinedMomentsAgreeWithGonum(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var returns []float64
		var joined stats.Moments
		for _, points := range rapid.SliceOfNDistinct(rapid.IntRange(-500, 500), 2, 50, rapid.ID).Draw(t, "basis points") {
			value := float64(points) / 1e4
			returns, joined = append(returns, value), joined.Plus(stats.Moments{Count: 1, Sum: value, Squares: value * value})
		}
		mean, deviation := stat.MeanStdDev(returns, nil)
		require.InDelta(t, mean/stat.StdErr(deviation, float64(len(returns))), joined.T(0), 1e-5)
	})
	require.Zero(t, stats.Moments{}.T(0))
	require.Zero(t, stats.Moments{Count: 3, Sum: 0.3, Squares: 0.03}.Sharpe(0))
	require.InDelta(t, 1.8125, stats.CriticalT(11, 0.05), 1e-4)
}

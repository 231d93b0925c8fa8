// Package stats holds the statistics that tell an edge from luck. Ratios are
// per period unless a name says yearly.
package stats

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

// Moments sums returns, so that the figures of several spans add up.
type Moments struct {
	Count        int
	Sum, Squares float64
}

// Plus joins two spans.
func (m Moments) Plus(other Moments) Moments {
	return Moments{m.Count + other.Count, m.Sum + other.Sum, m.Squares + other.Squares}
}

// Sharpe is the mean over the sample deviation, after taking a total hurdle
// off the sum. It is zero for returns that do not vary.
func (m Moments) Sharpe(hurdle float64) float64 {
	count := float64(m.Count)
	spread := m.Squares - m.Sum*m.Sum/count
	if m.Count < 2 || spread <= m.Squares*1e-12 {
		return 0
	}
	return (m.Sum - hurdle) / count / math.Sqrt(spread/(count-1))
}

// T is Student's t of the mean against the hurdle.
func (m Moments) T(hurdle float64) float64 { return m.Sharpe(hurdle) * math.Sqrt(float64(m.Count)) }

// CriticalT is the t that chance exceeds with the given probability.
func CriticalT(count int, chance float64) float64 {
	return distuv.StudentsT{Sigma: 1, Nu: float64(max(count-1, 1))}.Quantile(1 - chance)
}

// LuckySharpe is the best Sharpe ratio to expect of so many trials without
// skill, given the variance of their ratios.
func LuckySharpe(trials int, variance float64) float64 {
	const eulerGamma = 0.5772156649015329
	if trials < 2 {
		return 0
	}
	quantile, count := distuv.UnitNormal.Quantile, float64(trials)
	return math.Sqrt(variance) * ((1-eulerGamma)*quantile(1-1/count) + eulerGamma*quantile(1-1/(count*math.E)))
}

// DeflatedSharpe is the probability that the true Sharpe ratio is above the
// lucky one (Bailey and Lopez de Prado, 2014). Normal returns have kurtosis 3.
func DeflatedSharpe(sharpe, lucky float64, observations int, skew, kurtosis float64) float64 {
	variance := 1 - skew*sharpe + (kurtosis-1)/4*sharpe*sharpe
	if observations < 2 || !(variance > 0) {
		return 0
	}
	return distuv.UnitNormal.CDF((sharpe - lucky) * math.Sqrt(float64(observations-1)/variance))
}

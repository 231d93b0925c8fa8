package strategy

import "outcry/internal/market"

// EfficiencyWindow is the number of bars over which Outcry measures the efficiency ratio.
const EfficiencyWindow = 20

// rsiMemory bounds Wilder's smoothing to so many periods, by when the oldest
// weighs under a ten-thousandth. RSI is then the same live and in a backtest,
// whatever history each began with.
const rsiMemory = 10

// Tape is completed bars, oldest first. Each indicator is read at its last bar.
type Tape struct {
	bars []market.Bar
	// sums[n] is the sum of the first n closes.
	sums []market.Price
}

// NewTape keeps the bars, which must not change afterwards.
func NewTape(bars []market.Bar) Tape {
	sums := make([]market.Price, len(bars)+1)
	for at := range bars {
		sums[at+1] = sums[at] + bars[at].Close
	}
	return Tape{bars, sums}
}

// First is the tape as it stood after so many bars.
func (t Tape) First(count int) Tape { return Tape{t.bars[:count:count], t.sums[: count+1 : count+1]} }

// Average is the mean of the last closes, in dollars. Like the other
// indicators, it reports false when there are too few bars.
func (t Tape) Average(length int) (float64, bool) {
	if length < 1 || length > len(t.bars) {
		return 0, false
	}
	return t.mean(length, len(t.bars)) / float64(market.Dollar), true
}

func (t *Tape) mean(length, end int) float64 {
	return float64(t.sums[end]-t.sums[end-length]) / float64(length)
}

// RSI is Wilder's relative strength index, from 0 to 100.
func (t Tape) RSI(period int) (float64, bool) {
	if period < 1 || period >= len(t.bars) {
		return 0, false
	}
	bars := t.bars[max(len(t.bars)-rsiMemory*period-1, 0):]
	var gain, loss float64
	for at := 1; at < len(bars); at++ {
		change, weight := float64(bars[at].Close-bars[at-1].Close), 1/float64(min(at, period))
		gain += (max(change, 0) - gain) * weight
		loss += (max(-change, 0) - loss) * weight
	}
	if gain+loss == 0 {
		return 50, true
	}
	return 100 * gain / (gain + loss), true
}

// Efficiency is Kaufman's efficiency ratio: the net move over the distance
// travelled, from 0 for chop to 1 for a straight line.
func (t Tape) Efficiency(window int) (float64, bool) {
	if window < 1 || window >= len(t.bars) {
		return 0, false
	}
	bars := t.bars[len(t.bars)-window-1:]
	var travelled market.Price
	for at := range window {
		travelled += (bars[at+1].Close - bars[at].Close).Abs()
	}
	return float64((bars[window].Close - bars[0].Close).Abs()) / float64(max(travelled, 1)), true
}

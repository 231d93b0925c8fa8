package strategy

import "outcry/internal/market"

// Signal is the direction that the entry rule points in.
type Signal int8

// The signals.
const (
	Bearish  Signal = -1
	NoSignal Signal = 0
	Bullish  Signal = 1
)

func (s Signal) String() string { return [...]string{"bearish", "none", "bullish"}[s+1] }

// BarsNeeded is how many bars EntrySignal looks at; older ones change nothing.
func (e Entry) BarsNeeded() int {
	if e.Kind == Breakout {
		return max(e.Lookback, rsiMemory*e.RSIPeriod) + 1
	}
	return e.Slow + 1
}

// EntrySignal is the only entry logic, live and in backtests. It judges the
// tape's last bar, and gives no signal on too few bars.
func EntrySignal(entry Entry, tape Tape) Signal {
	if entry.Kind == Breakout {
		return breakout(&entry, &tape)
	}
	end := len(tape.bars)
	if end <= max(entry.Slow, entry.Fast) {
		return NoSignal
	}
	before := tape.mean(entry.Fast, end-1) - tape.mean(entry.Slow, end-1)
	switch now := tape.mean(entry.Fast, end) - tape.mean(entry.Slow, end); {
	case now > 0 && before <= 0:
		return Bullish
	case now < 0 && before >= 0:
		return Bearish
	}
	return NoSignal
}

// breakout reads the RSI bounds from the other end for a break downward.
func breakout(entry *Entry, tape *Tape) Signal {
	last := len(tape.bars) - 1
	if last < entry.Lookback {
		return NoSignal
	}
	signal := beyondRange(tape.bars[last].Close, tape.bars[last-entry.Lookback:last])
	if signal == NoSignal {
		return NoSignal
	}
	strength, known := tape.RSI(entry.RSIPeriod)
	if signal == Bearish {
		strength = 100 - strength
	}
	if !known || strength < entry.RSIMin || strength > entry.RSIMax {
		return NoSignal
	}
	return signal
}

func beyondRange(price market.Price, bars []market.Bar) Signal {
	above, below := true, true
	for at := len(bars) - 1; at >= 0 && (above || below); at-- {
		above, below = above && price > bars[at].High, below && price < bars[at].Low
	}
	switch {
	case above:
		return Bullish
	case below:
		return Bearish
	}
	return NoSignal
}

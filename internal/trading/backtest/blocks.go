package backtest

import "outcry/internal/trading/strategy"

const blockBars = 8

// blocksOf joins each run of bars into one longer bar.
func blocksOf(marks []strategy.Mark) []strategy.Mark {
	blocks := make([]strategy.Mark, max(len(marks)-blockBars+1, 0))
	for at := range blocks {
		block := marks[at]
		for _, mark := range marks[at+1 : at+blockBars] {
			block.At, block.Low, block.High, block.Close = mark.At, min(block.Low, mark.Low), max(block.High, mark.High), mark.Close
		}
		blocks[at] = block
	}
	return blocks
}

// quietBars counts, of at most so many from a bar on, those that ExitSignal
// lets pass a block at a time. What does not fire on a block fires on none of its bars.
func (t *track) quietBars(plan *strategy.Plan, first, most int) (quiet int) {
	for ; quiet+blockBars <= most; quiet += blockBars {
		if exit, _ := strategy.ExitSignal(plan, strategy.ExitState{}, t.blocks[first+quiet]); exit.Reason != strategy.Hold {
			break
		}
	}
	return quiet
}

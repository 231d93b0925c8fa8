package backtest

import (
	"slices"

	"outcry/internal/market"
	"outcry/internal/market/datafile"
)

// Chains is one stock's real option prices, once a day. It must be safe for concurrent use.
type Chains interface {
	// Name says where the prices come from, such as "chain file".
	Name() string
	// On is the day's options that expire between two dates, inclusive, with
	// the stock's price as traded. It has no options where nothing is known.
	On(day, from, to market.Date) (market.Chain, error)
}

// ChainFile is Chains over one stock's snapshots, by day.
type ChainFile map[market.Date]market.Chain

// NewChainFile picks out a stock's snapshots. An index's weekly options, such as SPXW, count as its own.
func NewChainFile(symbol string, snapshots []datafile.Snapshot) ChainFile {
	file := ChainFile{}
	for _, snapshot := range snapshots {
		weekly := snapshot.Underlying == symbol+"W" && slices.Contains(indexes, symbol)
		if weekly || snapshot.Underlying == symbol {
			file[snapshot.Date] = snapshot.Chain
		}
	}
	return file
}

// Name implements Chains.
func (ChainFile) Name() string { return "chain file" }

// On implements Chains.
func (f ChainFile) On(day, from, to market.Date) (market.Chain, error) {
	chain := f[day]
	reach := func(expiry market.Date) int {
		at, _ := slices.BinarySearchFunc(chain.Options, expiry, func(o market.Option, d market.Date) int { return int(o.Expiry - d) })
		return at
	}
	chain.Options = chain.Options[reach(from):reach(to+1)]
	return chain, nil
}

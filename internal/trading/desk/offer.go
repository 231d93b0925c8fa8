package desk

import (
	"cmp"
	"slices"
	"sort"

	"github.com/shopspring/decimal"

	"outcry/internal/market"
	"outcry/internal/trading/strategy"
)

// mostNeighbours bounds the search for another contract.
const mostNeighbours = 24

// nearest tries fewer units, then the market's own price, then other contracts.
func (s *shop) nearest(request strategy.Request) *entry {
	if len(s.unready()) > 0 || !s.marketOpen() {
		return nil
	}
	atMarket := request
	atMarket.Limit, atMarket.GoodTillCancelled = 0, false
	for _, candidate := range append([]strategy.Request{request, atMarket}, s.neighbours(atMarket)...) {
		if e, err := s.propose(candidate); err == nil {
			if passing := s.mostThatPass(e); passing != nil {
				return passing
			}
		}
	}
	return nil
}

func (s *shop) mostThatPass(e *entry) *entry {
	sized := func(units int) *entry {
		smaller := *e
		smaller.Quantity = decimal.NewFromInt(int64(units))
		return &smaller
	}
	fails := func(index int) bool { return !s.review(sized(index+1), s.portfolio).Passed() }
	if fails(0) {
		return nil
	}
	return sized(sort.Search(int(e.Quantity.IntPart()), fails))
}

// neighbours is the request moved to nearby strikes and expiries, nearest first.
func (s *shop) neighbours(request strategy.Request) (requests []strategy.Request) {
	e, err := s.propose(request)
	if err != nil || request.Shape == strategy.Stock {
		return nil
	}
	asked := e.Legs.Contracts()[0]
	options := filter(s.chain.Options, func(o market.Option) bool {
		return o.Right == asked.Right && o.Contract != asked && (request.Shape == strategy.Single || o.Strike == asked.Strike)
	})
	// A week further off counts as much as a strike one percent away.
	distance := func(o market.Option) float64 {
		return (o.Strike-asked.Strike).Abs().Float()/asked.Strike.Float()*100 + float64(max(o.Expiry-asked.Expiry, asked.Expiry-o.Expiry))/7
	}
	slices.SortStableFunc(options, func(a, b market.Option) int { return cmp.Compare(distance(a), distance(b)) })
	for _, option := range options[:min(len(options), mostNeighbours)] {
		moved := request
		moved.ExpiryFrom, moved.ExpiryTo = option.Expiry, option.Expiry
		if request.Shape == strategy.Single {
			moved.Strikes = []market.Price{option.Strike}
		}
		requests = append(requests, moved)
	}
	return requests
}

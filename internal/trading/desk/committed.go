package desk

import (
	"github.com/shopspring/decimal"

	"outcry/internal/trading/strategy"
)

// Committed is the exposure of one owner's positions and working entries.
func (s *Snapshot) Committed(owner Origin) (total decimal.Decimal) {
	for _, p := range s.Positions {
		if p.Owner == owner {
			total = total.Add(p.Exposure)
		}
	}
	for _, i := range filter(s.state.Intents, func(i *intent) bool { return !i.Closes }) {
		if p := s.state.position(i.Position); p.Owner == owner {
			total = total.Add(entryHolding(p.Structure, p.Legs, i.Remaining, i.Limit, strategy.NoStop).Exposure)
		}
	}
	return total
}

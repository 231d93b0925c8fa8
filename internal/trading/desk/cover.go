package desk

import (
	"github.com/shopspring/decimal"

	"outcry/internal/market"
	"outcry/internal/trading/risk"
)

var sharesPerContract = decimal.NewFromInt(market.SharesPerContract)

// cover is one stock's shares, and the single options that may lean on them or
// on each other. Spreads, cash-secured puts and Outcry's own long options stand alone.
type cover struct {
	shares decimal.Decimal
	lots   []risk.Lot
}

// coverOf counts each position at the quantity that units gives it.
func (s *state) coverOf(underlying string, units func(*position) decimal.Decimal) (c cover) {
	for _, p := range s.Positions {
		if p.Underlying != underlying || len(p.Legs) > 1 {
			continue
		}
		signed := times(units(p), p.Legs[0].Side.Sign())
		if p.isShares() {
			c.shares = c.shares.Add(signed)
		} else if p.Loose || p.Structure == market.CoveredCall {
			c.lots = append(c.lots, risk.Lot{Contract: p.Legs.Contracts()[0], Quantity: signed})
		}
	}
	return c
}

func heldUnits(p *position) decimal.Decimal { return p.Quantity }

func (c cover) freeShares() decimal.Decimal {
	if len(c.lots) == 0 {
		return c.shares
	}
	return c.shares.Sub(risk.Unhedged(c.lots, market.Call).Mul(sharesPerContract))
}

func (c cover) uncovered(right market.Right) decimal.Decimal {
	short := risk.Unhedged(c.lots, right)
	if right == market.Call {
		short = short.Sub(decimal.Max(c.shares, decimal.Zero).Div(sharesPerContract).Floor())
	}
	return decimal.Max(short, decimal.Zero)
}

// uncommittedShares is the shares that cover no call, written or working, and that no foreign order is selling.
func (s *state) uncommittedShares(underlying string, units func(*position) decimal.Decimal) decimal.Decimal {
	free := s.coverOf(underlying, units).freeShares().Sub(s.foreignAgainst(underlying, 1))
	for _, i := range s.Intents {
		if p := s.position(i.Position); !i.Closes && p.Structure == market.CoveredCall && p.Underlying == underlying {
			free = free.Sub(i.Remaining.Mul(sharesPerContract))
		}
	}
	for _, o := range s.foreign {
		if isShortCall(o.Legs) && !o.Legs[0].Closing && market.Underlying(o.Legs[0].Symbol) == underlying {
			free = free.Sub(o.Quantity.Sub(o.Filled).Mul(sharesPerContract))
		}
	}
	return decimal.Max(free, decimal.Zero)
}

// dependent is a number of short options that must be closed before their cover is.
type dependent struct {
	short *position
	units decimal.Decimal
}

// dependents finds the shorts that would be left uncovered if the position had only keep units.
func (s *state) dependents(p *position, keep decimal.Decimal) (found []dependent) {
	if len(p.Legs) > 1 || p.Legs[0].Side == market.Sell || !p.isShares() && !p.Loose {
		return nil
	}
	taken := map[*position]decimal.Decimal{}
	remaining := func(other *position) decimal.Decimal {
		switch {
		case other == p:
			return keep
		case other.Legs[0].Side == market.Buy:
			// Two closes must not each count on the other's cover.
			return s.unclaimed(other, false)
		}
		return other.Quantity.Sub(taken[other])
	}
	now := s.coverOf(p.Underlying, heldUnits)
	if len(now.lots) == 0 {
		return nil
	}
	for _, short := range s.Positions {
		if short.Underlying != p.Underlying || len(short.Legs) > 1 || short.isShares() || short.Legs[0].Side == market.Buy {
			continue
		}
		right := short.Legs.Contracts()[0].Right
		if !p.isShares() && right != p.Legs.Contracts()[0].Right || p.isShares() && right == market.Put {
			continue
		}
		before := s.coverOf(p.Underlying, remaining).uncovered(right)
		taken[short] = decimal.Min(short.Quantity, decimal.Max(before.Sub(now.uncovered(right)), decimal.Zero))
		// Closing a short that something else covers would not help.
		taken[short] = before.Sub(s.coverOf(p.Underlying, remaining).uncovered(right))
		if taken[short].IsPositive() {
			found = append(found, dependent{short, taken[short]})
		}
	}
	return found
}

// closeDependents starts closing the shorts that lean on a position, and reports whether any is still held.
func (m *machine) closeDependents(i *intent, p *position) bool {
	found := m.dependents(p, m.unclaimed(p, false))
	for _, d := range found {
		underWay := d.short.Quantity.Sub(m.unclaimed(d.short, true))
		if first := m.closeSome(d.short, d.units.Sub(underWay), pricing{}, i.Trace, "its cover was closed"); first != nil {
			first.ByRule = i.ByRule
		}
	}
	return len(found) > 0
}

package desk

import (
	"github.com/shopspring/decimal"

	"outcry/internal/market"
	"outcry/internal/trading/risk"
)

var sharesPerContract = decimal.NewFromInt(market.SharesPerContract)

// cover is one stock's shares, and the single options that may lean on them or
// on each other. Spreads, and the puts that Outcry opened, stand alone.
type cover struct {
	shares decimal.Decimal
	lots   []risk.Lot
}

// coverOf counts each position at the quantity that units gives it. Outcry's own
// long calls are counted only when one of them is being closed, in case the user has written against it.
func (s *state) coverOf(underlying string, units func(*position) decimal.Decimal, ownCalls bool) (c cover) {
	for _, p := range s.Positions {
		if p.Underlying != underlying || len(p.Legs) > 1 {
			continue
		}
		signed := times(units(p), p.Legs[0].Side.Sign())
		if p.isShares() {
			c.shares = c.shares.Add(signed)
		} else if p.Loose || p.Structure == market.CoveredCall || ownCalls && p.isLongCall() {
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
	free := s.coverOf(underlying, units, false).freeShares().Sub(s.foreignAgainst(underlying, 1))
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

// dependent is a number of short options, or of assigned shares, that must be closed before their cover is.
type dependent struct {
	short *position
	units decimal.Decimal
}

// dependents finds the shorts that would be left uncovered if the position had only keep units.
func (s *state) dependents(p *position, keep decimal.Decimal) (found []dependent) {
	if shares := s.position(p.Hedges); shares != nil {
		if bare := shares.Quantity.Sub(keep.Mul(sharesPerContract)); bare.IsPositive() {
			return []dependent{{shares, decimal.Min(bare, shares.Quantity)}}
		}
	}
	if len(p.Legs) > 1 || p.Legs[0].Side == market.Sell {
		return nil
	}
	right := market.Call
	if !p.isShares() {
		right = p.Legs.Contracts()[0].Right
	}
	taken := map[*position]decimal.Decimal{}
	uncovered := func(units func(*position) decimal.Decimal) decimal.Decimal {
		return s.coverOf(p.Underlying, units, !p.isShares()).uncovered(right)
	}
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
	for _, short := range s.Positions {
		if short.Underlying != p.Underlying || len(short.Legs) > 1 || short.isShares() || short.Legs[0].Side == market.Buy {
			continue
		}
		before := uncovered(remaining)
		taken[short] = decimal.Min(short.Quantity, decimal.Max(before.Sub(uncovered(heldUnits)), decimal.Zero))
		// Closing a short that something else covers would not help.
		taken[short] = before.Sub(uncovered(remaining))
		if taken[short].IsPositive() {
			found = append(found, dependent{short, taken[short]})
		}
	}
	return found
}

func (p *position) isLongCall() bool {
	return p.Structure == market.LongOption && p.Legs.Contracts()[0].Right == market.Call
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

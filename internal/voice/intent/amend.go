package intent

import (
	"cmp"
	"reflect"

	"github.com/shopspring/decimal"

	"outcry/internal/market"
)

// Amend is the order after a change such as "make it three". A new size,
// strike, expiry, price or stop replaces every other way of saying the same.
func (s Slots) Amend(change Slots) Slots {
	s = s.withoutStale(change)
	s.Side = cmp.Or(change.Side, s.Side)
	s.Symbol = cmp.Or(change.Symbol, s.Symbol)
	s.Right = cmp.Or(change.Right, s.Right)
	s.Structure = cmp.Or(change.Structure, s.Structure)
	s.Shares = s.Shares && change.Right == "" || change.Shares
	s.GoodTillCancelled = s.GoodTillCancelled && !change.DayOrder || change.GoodTillCancelled
	if change.sized() || change.All {
		s.Quantity, s.Dollars, s.Fraction = change.Quantity, change.Dollars, change.Fraction
	}
	s.Series = s.amend(change.Series)
	if change.priced() {
		s.Limit, s.AtMarket, s.Peg = change.Limit, change.AtMarket, change.Peg
		s.Credit = s.Credit || change.Credit
	}
	if change.hasStop() {
		s.Stop, s.StopPercent, s.Breakeven, s.NoStop = change.Stop, change.StopPercent, change.Breakeven, change.NoStop
	}
	if change.hasTarget() {
		s.Target, s.TargetPercent = change.Target, change.TargetPercent
	}
	return s
}

// Absolute words a change such as "double it" or "up a nickel" as the size or
// the price that it comes to. It reports false if the order has none to start from.
func (s Slots) Absolute(order Command) (change Slots, known bool) {
	if order.Intent == Order && s.Fraction != 0 {
		s.Times, s.Fraction = float64(s.Fraction), 0
	}
	switch {
	case s.Step != 0:
		s.Limit = s.Stepped(order.Limit)
		return s, order.Limit != 0 && s.Limit > 0
	case s.StopStep != 0:
		s.Stop = s.Stepped(order.Stop)
		return s, order.Stop != 0 && s.Stop > 0
	case s.Times == 0 && s.More == 0:
		return s, order.Intent != Order || !s.All
	case !order.Quantity.IsZero():
		s.Quantity = order.Quantity.Mul(decimal.NewFromFloat(cmp.Or(s.Times, 1))).Floor().Add(decimal.NewFromInt(int64(s.More)))
		return s, s.Quantity.IsPositive()
	case order.Dollars != 0:
		s.Dollars = market.Price(float64(order.Dollars) * s.Times)
		return s, s.Dollars > 0
	}
	s.Fraction = cmp.Or(order.Fraction, 1) * market.Fraction(s.Times)
	return s, order.Intent == Close && s.Fraction > 0 && s.Fraction <= 1
}

// Stepped is a price after the move that Step or StopStep gives.
func (s Slots) Stepped(from market.Price) market.Price {
	if s.Direction == Down {
		return from - s.Step - s.StopStep
	}
	return from + s.Step + s.StopStep
}

// withoutStale drops the prices that were meant for another instrument.
func (s Slots) withoutStale(change Slots) Slots {
	otherSymbol := s.Symbol != "" && change.Symbol != "" && change.Symbol != s.Symbol
	otherRight := s.Right != "" && change.Right != "" && change.Right != s.Right
	toShares := change.Shares && s.isOption()
	otherSeries := s.hasStrike() && change.hasStrike() || s.hasExpiry() && change.hasExpiry()
	if otherSymbol || otherRight || otherSeries || toShares || s.Shares && change.Right != "" {
		s.Limit, s.Stop, s.Target = 0, 0, 0
	}
	if otherSymbol {
		s.Strike, s.Strikes = 0, nil
	}
	if otherRight && s.Structure != Vertical {
		s.Structure = ""
	}
	if toShares {
		s.Right, s.Structure, s.Series = "", "", Series{}
	}
	return s
}

func (s Series) amend(change Series) Series {
	if change.hasStrike() {
		s.Strike, s.Strikes, s.Delta, s.Moneyness = change.Strike, change.Strikes, change.Delta, change.Moneyness
	}
	s.Width = cmp.Or(change.Width, s.Width)
	if change.hasExpiry() {
		s.Expiry, s.ExpiryFrom, s.ExpiryTo, s.DaysOut = change.Expiry, change.ExpiryFrom, change.ExpiryTo, change.DaysOut
	}
	return s
}

func (s Series) hasStrike() bool {
	return s.Strike != 0 || len(s.Strikes) > 0 || s.Delta != 0 || s.Moneyness != ""
}

func (s Series) hasExpiry() bool { return s.Expiry != 0 || s.ExpiryFrom != 0 || s.DaysOut != 0 }

func (s Slots) sized() bool { return !s.Quantity.IsZero() || s.Dollars != 0 || s.Fraction != 0 }

func (s Slots) priced() bool { return s.Limit != 0 || s.AtMarket || s.Peg != "" }

func (s Slots) hasStop() bool { return s.Stop != 0 || s.StopPercent != 0 || s.Breakeven || s.NoStop }

func (s Slots) hasTarget() bool { return s.Target != 0 || s.TargetPercent != 0 }

func (s Slots) isOption() bool { return s.Right != "" || s.Structure != "" }

func (s Slots) same(other Slots) bool {
	if s.Symbol != other.Symbol || s.Limit != other.Limit || s.Strike != other.Strike || !s.Quantity.Equal(other.Quantity) {
		return false
	}
	s.Quantity = other.Quantity
	return reflect.DeepEqual(s, other)
}

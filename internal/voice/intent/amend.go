package intent

import (
	"cmp"
	"reflect"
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
	s.GoodTillCancelled = s.GoodTillCancelled || change.GoodTillCancelled
	if change.sized() || change.All {
		s.Quantity, s.Dollars, s.Fraction = change.Quantity, change.Dollars, change.Fraction
	}
	s.Series = s.amend(change.Series)
	if change.Limit != 0 || change.AtMarket {
		s.Limit, s.AtMarket = change.Limit, change.AtMarket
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

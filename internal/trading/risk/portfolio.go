package risk

import (
	"github.com/shopspring/decimal"

	"outcry/internal/market"
)

// Holding is a position or a working entry, in dollars.
type Holding struct {
	Underlying string
	// Name is the same for holdings in the same legs, which count as one position.
	Name     string
	Exposure decimal.Decimal
	AtRisk   decimal.Decimal
	// Reserved is cash that is still in the account but spoken for.
	Reserved decimal.Decimal
	Core     bool
}

// Portfolio is the account as an entry would find it.
type Portfolio struct {
	Account  market.Account
	Holdings []Holding
	// FreeShares is, by stock, the shares that cover no call and are not being sold.
	FreeShares map[string]decimal.Decimal
	// DayLoss is positive for a loss; DayStart is the equity that it is measured from.
	DayLoss, DayStart             decimal.Decimal
	OrdersThisMinute, OrdersToday int
}

func (p *Portfolio) sum(value func(*Holding) decimal.Decimal, counts func(*Holding) bool) (total decimal.Decimal) {
	for i := range p.Holdings {
		if holding := &p.Holdings[i]; counts(holding) {
			total = total.Add(value(holding))
		}
	}
	return total
}

func (p *Portfolio) exposure(in func(underlying string) bool) decimal.Decimal {
	return p.sum(func(h *Holding) decimal.Decimal { return h.Exposure }, func(h *Holding) bool { return !h.Core && in(h.Underlying) })
}

// AtRisk is what all positions and working entries can lose, where that is bounded by design.
func (p *Portfolio) AtRisk() decimal.Decimal {
	return p.sum(func(h *Holding) decimal.Decimal { return h.AtRisk }, func(h *Holding) bool { return !h.Core })
}

// FreeCash is what can be spent without borrowing.
func (p *Portfolio) FreeCash() decimal.Decimal {
	return p.Account.Cash.Sub(p.sum(func(h *Holding) decimal.Decimal { return h.Reserved }, func(*Holding) bool { return true }))
}

func (p *Portfolio) positionNames() map[string]bool {
	names := map[string]bool{}
	for _, holding := range p.Holdings {
		if !holding.Core {
			names[holding.Name] = true
		}
	}
	return names
}

package ledger

import (
	"slices"

	"github.com/shopspring/decimal"

	"outcry/internal/books/record"
	"outcry/internal/market"
)

// Lot is shares or contracts that were opened together.
type Lot struct {
	// ID is like LOT-20260124-001 for shares, and the opening trade's id for options.
	ID      string         `json:"id"`
	Account record.Account `json:"account"`
	Symbol  string         `json:"symbol"`
	// Quantity is positive for a short lot too.
	Quantity decimal.Decimal `json:"quantity"`
	Short    bool            `json:"short,omitempty"`
	// Acquired is zero when the history does not show it.
	Acquired market.Date `json:"acquired"`
	// HeldFrom starts the holding period. A wash sale moves it back.
	HeldFrom market.Date `json:"held_from"`
	// Basis is the tax cost of a long lot, or the proceeds of a short one. It
	// is not valid when the history does not show it.
	Basis decimal.NullDecimal `json:"basis"`
	// Paid is the cash that changed hands, without premiums or wash sales.
	Paid decimal.Decimal `json:"paid"`
	// Washed is the disallowed loss that Basis includes.
	Washed decimal.Decimal `json:"washed,omitzero"`
	// Reserved is the shares that cover calls.
	Reserved decimal.Decimal `json:"reserved"`

	// The rest is for options.
	Contract market.Contract `json:"contract,omitzero"`
	// Deliverable is the shares behind each contract.
	Deliverable decimal.Decimal `json:"deliverable,omitzero"`
	Cover       []*Reservation  `json:"cover,omitempty"`
	Standing    Standing        `json:"standing,omitempty"`

	holding *Holding
	opening *Trade
	// claims are the reservations on these shares, and waiting marks a call that is in line for cover.
	claims  []*Reservation
	waiting bool
	// rank is the basis per share, kept for sorting.
	rank market.Price
	// purchase is the lot that this one was split from, or itself.
	purchase *Lot
	splits   int
	// replaces marks a lot that has absorbed a wash sale, which a lot does once.
	replaces bool
	// statedTerm stands in for a date that the source does not give.
	statedTerm record.Term
	pauses     []*Pause
	gone       market.Date
}

// Free is the shares that cover no call.
func (l *Lot) Free() decimal.Decimal { return l.Quantity.Sub(l.Reserved) }

// BasisPerShare is not valid when the basis is unknown.
func (l *Lot) BasisPerShare() decimal.NullDecimal {
	return decimal.NullDecimal{Decimal: Per(l.Basis.Decimal, l.Quantity), Valid: l.Basis.Valid}
}

// TermOn is the term of a sale on that day, by the calendar.
func (l *Lot) TermOn(day market.Date) record.Term {
	switch {
	case isIndex(l.Contract.Root):
		return record.SixtyForty
	case l.Short:
		return record.ShortTerm
	case l.HeldFrom == 0:
		return l.statedTerm
	case day >= FirstLongTermDay(l.HeldFrom):
		return record.LongTerm
	default:
		return record.ShortTerm
	}
}

// cut takes part of the lot away, with its share of the money.
func (l *Lot) cut(quantity decimal.Decimal) *Lot {
	part := *l
	part.Quantity, part.Reserved, part.Cover = quantity, decimal.Decimal{}, nil
	part.pauses, part.claims, part.waiting = slices.Clip(l.pauses), nil, false
	part.Basis.Decimal = share(l.Basis.Decimal, quantity, l.Quantity)
	part.Paid, part.Washed = share(l.Paid, quantity, l.Quantity), share(l.Washed, quantity, l.Quantity)
	l.Basis.Decimal, l.Paid = l.Basis.Decimal.Sub(part.Basis.Decimal), l.Paid.Sub(part.Paid)
	if !l.Washed.IsZero() {
		l.Washed = l.Washed.Sub(part.Washed)
	}
	l.Quantity = l.Quantity.Sub(quantity)
	return &part
}

// side names the long or the short lots of one symbol.
type side struct {
	symbol string
	short  bool
}

// position is one side's lots, oldest first, with those of unknown age before all.
type position struct {
	side
	lots []*Lot
	size decimal.Decimal
}

func (p *position) add(lot *Lot) {
	at := len(p.lots)
	for at > 0 && p.lots[at-1].Acquired > lot.Acquired {
		at--
	}
	p.lots, p.size = slices.Insert(p.lots, at, lot), p.size.Add(lot.Quantity)
}

// take removes up to a quantity from the oldest lots that are wanted, or from any if wanted is nil.
func (p *position) take(quantity decimal.Decimal, day market.Date, wanted func(*Lot) bool) (parts []*Lot, left decimal.Decimal) {
	for at := 0; at < len(p.lots) && quantity.IsPositive(); {
		lot := p.lots[at]
		if wanted != nil && !wanted(lot) {
			at++
			continue
		}
		part := lot.cut(decimal.Min(quantity, lot.Quantity))
		parts, quantity, p.size = append(parts, part), quantity.Sub(part.Quantity), p.size.Sub(part.Quantity)
		if len(lot.Cover) > 0 {
			part.Cover = lot.release(part.Quantity.Mul(lot.Deliverable), day)
		}
		if lot.shed(day); lot.Quantity.IsZero() {
			lot.gone = day
			copy(p.lots[1:at+1], p.lots[:at])
			p.lots[0], p.lots = nil, p.lots[1:]
		}
	}
	return parts, quantity
}

func unknownBasis(lot *Lot) bool { return !lot.Basis.Valid }

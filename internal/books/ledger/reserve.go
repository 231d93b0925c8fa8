package ledger

import (
	"cmp"
	"slices"

	"github.com/shopspring/decimal"

	"outcry/internal/books/record"
	"outcry/internal/market"
)

// Reservation is shares of one lot that cover a call.
type Reservation struct {
	LotID  string          `json:"lot"`
	Shares decimal.Decimal `json:"shares"`
	lot    *Lot
	pause  *Pause
}

// Lot is the lot that is reserved.
func (r *Reservation) Lot() *Lot { return r.lot }

// Uncovered is the shares that a written call could demand beyond those it has reserved.
func (l *Lot) Uncovered() decimal.Decimal {
	need := l.Quantity.Mul(l.Deliverable)
	for _, reservation := range l.Cover {
		need = need.Sub(reservation.Shares)
	}
	return need
}

// release frees up to so many of the shares that a call reserves, and says which.
func (l *Lot) release(shares decimal.Decimal, day market.Date) (freed []*Reservation) {
	for len(l.Cover) > 0 && shares.IsPositive() {
		first := l.Cover[0]
		part := *first
		part.Shares = decimal.Min(shares, first.Shares)
		freed, shares = append(freed, &part), shares.Sub(part.Shares)
		if first.free(part.Shares, day); first.Shares.IsZero() {
			l.Cover = l.Cover[1:]
		}
	}
	return freed
}

func (l *Lot) uncover(day market.Date) { l.release(l.Quantity.Mul(l.Deliverable), day) }

func (r *Reservation) free(shares decimal.Decimal, day market.Date) {
	r.Shares, r.lot.Reserved = r.Shares.Sub(shares), r.lot.Reserved.Sub(shares)
	if r.Shares.IsZero() && r.pause != nil {
		r.pause.To = min(r.pause.To, day)
	}
}

// reserve drops the reservations on shares that have gone, and then gives
// each call that lacks cover the best free shares, oldest call first.
func (h *Holding) reserve(day market.Date) {
	h.calls = slices.DeleteFunc(h.calls, func(call *Lot) bool { return call.Quantity.IsZero() })
	for _, call := range slices.Backward(h.calls) {
		call.Cover = slices.DeleteFunc(call.Cover, func(r *Reservation) bool {
			if r.lot.Reserved.GreaterThan(r.lot.Quantity) {
				r.free(decimal.Min(r.Shares, r.lot.Free().Neg()), day)
			}
			return r.Shares.IsZero()
		})
	}
	if !slices.ContainsFunc(h.calls, func(call *Lot) bool { return call.Contract.Expiry >= day && call.Uncovered().IsPositive() }) {
		return
	}
	// A call whose ending is missing from the history must not hold shares for ever.
	h.calls = slices.DeleteFunc(h.calls, func(call *Lot) bool {
		if call.Contract.Expiry < day {
			call.uncover(call.Contract.Expiry)
		}
		return call.Contract.Expiry < day
	})
	free := rankFree(h.shares().lots, day)
	for _, call := range h.calls {
		for _, reservation := range free.pick(call.Uncovered()) {
			call.cover(reservation, day)
		}
	}
}

func (l *Lot) cover(reservation *Reservation, day market.Date) {
	lot := reservation.lot
	lot.Reserved = lot.Reserved.Add(reservation.Shares)
	if l.Standing.Pauses() {
		reservation.pause = &Pause{From: day, To: l.Contract.Expiry, Restarts: l.Standing.Unqualified()}
		lot.pauses = append(lot.pauses, reservation.pause)
	}
	l.Cover = append(l.Cover, reservation)
	// The trade keeps the lots first chosen, whatever becomes of them.
	if opening := l.opening; opening != nil && cmp.Or(opening.coveredOn, day) == day {
		opening.coveredOn = day
		opening.link(lot.ID)
	}
}

// ranking is lots with free shares, the best first.
type ranking []*Lot

// rankFree puts long-term lots first and then the highest basis, so that an
// assignment is taxed least. Shares of unknown basis come last.
func rankFree(lots []*Lot, day market.Date) ranking {
	var free ranking
	for _, lot := range lots {
		if !lot.Short && (lot.Reserved.IsZero() || lot.Reserved.LessThan(lot.Quantity)) {
			free = append(free, lot)
		}
	}
	class := func(lot *Lot) int {
		switch {
		case !lot.Basis.Valid:
			return 2
		case lot.TermOn(day) == record.LongTerm:
			return 0
		default:
			return 1
		}
	}
	slices.SortStableFunc(free, func(a, b *Lot) int {
		if order := class(a) - class(b); order != 0 {
			return order
		}
		return b.Basis.Decimal.Mul(a.Quantity).Cmp(a.Basis.Decimal.Mul(b.Quantity))
	})
	return free
}

// pick chooses up to so many shares, and moves past the lots that it uses up.
func (free *ranking) pick(shares decimal.Decimal) (picked []*Reservation) {
	for len(*free) > 0 && shares.IsPositive() {
		lot := (*free)[0]
		taken := decimal.Min(shares, lot.Free())
		picked, shares = append(picked, &Reservation{LotID: lot.ID, Shares: taken, lot: lot}), shares.Sub(taken)
		if taken.Equal(lot.Free()) {
			*free = (*free)[1:]
		}
	}
	return picked
}

// WouldReserve is the shares that a call written on that day would reserve.
func (h *Holding) WouldReserve(shares decimal.Decimal, day market.Date) []*Reservation {
	free := rankFree(h.Lots, day)
	return free.pick(shares)
}

// OldestFirst reports whether these are the shares that a broker would deliver if told nothing.
func (h *Holding) OldestFirst(cover []*Reservation) bool {
	var total decimal.Decimal
	reserved := map[*Lot]decimal.Decimal{}
	for _, reservation := range cover {
		total, reserved[reservation.lot] = total.Add(reservation.Shares), reserved[reservation.lot].Add(reservation.Shares)
	}
	for _, lot := range h.Lots {
		due := decimal.Min(total, lot.Quantity)
		if !reserved[lot].Equal(due) {
			return false
		}
		total = total.Sub(due)
	}
	return true
}

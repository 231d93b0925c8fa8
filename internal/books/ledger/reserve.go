package ledger

import (
	"cmp"
	"math"
	"slices"

	"github.com/shopspring/decimal"

	"outcry/internal/books/record"
	"outcry/internal/market"
)

// Reservation is shares of one lot that cover a call.
type Reservation struct {
	LotID     string          `json:"lot"`
	Shares    decimal.Decimal `json:"shares"`
	lot, call *Lot
	pause     *Pause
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
		first.free(part.Shares, day)
	}
	return freed
}

// uncover frees all that a call reserves, so that it chooses afresh.
func (l *Lot) uncover(day market.Date) {
	l.release(l.Quantity.Mul(l.Deliverable), day)
	l.holding.await(l)
}

// shed takes from the latest calls whatever they reserve beyond the shares that are left.
func (l *Lot) shed(day market.Date) {
	for len(l.claims) > 0 && l.Reserved.GreaterThan(l.Quantity) {
		last := l.claims[len(l.claims)-1]
		last.free(decimal.Min(last.Shares, l.Free().Neg()), day)
		l.holding.await(last.call)
	}
}

func (r *Reservation) free(shares decimal.Decimal, day market.Date) {
	h := r.lot.holding
	r.Shares, r.lot.Reserved, h.reserved = r.Shares.Sub(shares), r.lot.Reserved.Sub(shares), h.reserved.Sub(shares)
	if !r.Shares.IsZero() {
		return
	}
	if r.pause != nil {
		r.pause.To = min(r.pause.To, day)
	}
	same := func(other *Reservation) bool { return other == r }
	r.lot.claims, r.call.Cover = slices.DeleteFunc(r.lot.claims, same), slices.DeleteFunc(r.call.Cover, same)
}

// await puts a written call in line for cover. Any other lot is passed over.
func (h *Holding) await(lot *Lot) {
	if lot.Short && lot.Contract.Right == market.Call && !lot.waiting && !isIndex(lot.Contract.Root) {
		lot.waiting, h.waiting = true, append(h.waiting, lot)
	}
}

// reserve gives the calls in line the best free shares.
func (h *Holding) reserve(day market.Date) {
	var free ranking
	for ranked := false; len(h.waiting) > 0; h.waiting[0].waiting, h.waiting = false, h.waiting[1:] {
		call := h.waiting[0]
		if call.Quantity.IsZero() || call.Contract.Expiry < day {
			continue
		}
		if !ranked {
			if h.releaseExpired(day); !h.reserved.LessThan(h.shares().size) {
				return
			}
			free, ranked = rankFree(h.shares().lots, day), true
		}
		for _, reservation := range free.pick(call.Uncovered()) {
			call.cover(reservation, day)
		}
		if call.Uncovered().IsPositive() {
			return
		}
	}
}

// releaseExpired keeps a call whose ending is missing from the history from holding shares that a later call needs.
func (h *Holding) releaseExpired(day market.Date) {
	if h.firstExpiry >= day {
		return
	}
	h.firstExpiry = math.MaxInt32
	h.covered = slices.DeleteFunc(h.covered, func(call *Lot) bool {
		if call.Contract.Expiry < day {
			call.release(call.Quantity.Mul(call.Deliverable), call.Contract.Expiry)
		} else if len(call.Cover) > 0 {
			h.firstExpiry = min(h.firstExpiry, call.Contract.Expiry)
		}
		return len(call.Cover) == 0
	})
}

func (l *Lot) cover(reservation *Reservation, day market.Date) {
	h, lot := l.holding, reservation.lot
	lot.Reserved, h.reserved = lot.Reserved.Add(reservation.Shares), h.reserved.Add(reservation.Shares)
	if reservation.call, lot.claims = l, append(lot.claims, reservation); len(l.Cover) == 0 {
		h.covered, h.firstExpiry = append(h.covered, l), min(h.firstExpiry, l.Contract.Expiry)
	}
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
	var longTerm, shortTerm, unknown ranking
	for _, lot := range lots {
		switch {
		case lot.Short || len(lot.claims) > 0 && !lot.Reserved.LessThan(lot.Quantity):
		case !lot.Basis.Valid:
			unknown = append(unknown, lot)
		case lot.TermOn(day) == record.LongTerm:
			longTerm = append(longTerm, lot)
		default:
			shortTerm = append(shortTerm, lot)
		}
	}
	for _, class := range []ranking{longTerm, shortTerm} {
		slices.SortStableFunc(class, func(a, b *Lot) int { return cmp.Compare(b.rank, a.rank) })
	}
	return slices.Concat(longTerm, shortTerm, unknown)
}

// rerank follows every change to the basis per share.
func (l *Lot) rerank() {
	if l.Contract.Root == "" {
		l.rank = market.PriceFromDecimal(l.BasisPerShare().Decimal)
	}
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

package ledger

import (
	"cmp"

	"github.com/shopspring/decimal"

	"outcry/internal/books/record"
	"outcry/internal/market"
)

type placeDay struct {
	place
	day market.Date
}

// statedLot is the word of a broker or the user on which lot a sale used up.
type statedLot struct {
	*record.Details
	quantity, left decimal.Decimal
}

func (r *replay) stateLot(at placeDay, details *record.Details, quantity decimal.Decimal) {
	r.stated[at] = append(r.stated[at], &statedLot{details, quantity, quantity})
}

var cent = decimal.New(1, -2)

func (s *statedLot) names(lot *Lot) bool {
	switch {
	case !lot.Basis.Valid:
		return false
	case s.Acquired != 0:
		return lot.Acquired == s.Acquired || lot.HeldFrom == s.Acquired
	case s.Basis.Valid:
		return s.sameBasis(lot)
	default:
		return lot.ID == s.LotID
	}
}

func (s *statedLot) sameBasis(lot *Lot) bool {
	return lot.BasisPerShare().Decimal.Sub(Per(s.Basis.Decimal, s.quantity)).Abs().LessThan(cent)
}

// lot is so much of the stated lot, for when the books do not have it.
func (s *statedLot) lot(t *Trade, short bool, quantity decimal.Decimal) *Lot {
	opening := s.Basis
	if short && s.Proceeds.Valid {
		opening = s.Proceeds
	}
	opening.Decimal = share(opening.Decimal, quantity, s.quantity)
	return &Lot{
		ID: s.LotID, Symbol: t.Symbol, Quantity: quantity, Short: short, Acquired: s.Acquired, HeldFrom: s.Acquired,
		Basis: opening, Paid: opening.Decimal, Contract: t.Contract, Deliverable: deliverableOf(t.Entry), statedTerm: s.Term,
	}
}

// removeStated takes out the lots that were stated for the day's sales of a
// symbol, and returns how much of the trade is left.
func (r *replay) removeStated(h *Holding, t *Trade, from *position) (parts []part, left decimal.Decimal) {
	left = t.Quantity
	for _, stated := range r.stated[placeDay{place{h.Account, t.Symbol}, r.today}] {
		quantity := decimal.Min(left, stated.left)
		if !quantity.IsPositive() {
			continue
		}
		left, stated.left = left.Sub(quantity), stated.left.Sub(quantity)
		// Lots of one day are told apart by their basis.
		lots, missing := from.take(quantity, r.today, func(lot *Lot) bool { return stated.names(lot) && stated.sameBasis(lot) })
		named, missing := from.take(missing, r.today, stated.names)
		_, unseen := from.take(missing, r.today, unknownBasis)
		lots = append(lots, named...)
		// A lot from within the history that is not found is one that the
		// broker dates differently, so the shares must still leave the books.
		if stated.Acquired == 0 || stated.Acquired >= r.began[h.Account] {
			if oldest, rest := from.take(unseen, r.today, nil); !r.overruled(t, stated, oldest) {
				lots, missing = append(lots, oldest...), missing.Sub(unseen).Add(rest)
			}
		}
		if missing.IsPositive() {
			lots = append(lots, stated.lot(t, from.short, missing))
		}
		for _, lot := range lots {
			parts = append(parts, part{lot, share(stated.Disallowed, lot.Quantity, stated.quantity)})
		}
	}
	return parts, left
}

// overruled reports that a tracker, the only word on an assignment, gives
// another basis than the lots that left the books. Its figure then stands.
func (r *replay) overruled(t *Trade, stated *statedLot, gone []*Lot) bool {
	var all Lot
	for _, lot := range gone {
		all.Quantity, all.Basis.Decimal = all.Quantity.Add(lot.Quantity), all.Basis.Decimal.Add(lot.Basis.Decimal)
	}
	if len(gone) == 0 || t.Entry.Origin() != record.FromTracker || stated.sameBasis(&all) {
		return false
	}
	r.flag(Unmatched, t.Account, t.Symbol, "No %s lot has the basis that the tracker gives for %s. The tracker's basis is used, and the oldest shares have left the books.",
		t.Symbol, r.today)
	return true
}

// takeClosedLot books a row of a realised-gains report whose sale is in no history.
func (r *replay) takeClosedLot(entry *record.Entry) {
	h := r.holding(entry.Account, entry.Symbol)
	contract, _ := r.contract(entry.Symbol)
	for _, stated := range r.stated[placeDay{place{entry.Account, entry.Symbol}, r.today}] {
		if stated.Details != entry.Details || stated.left.IsZero() {
			continue
		}
		_, left := h.position(entry.Symbol, false).take(stated.left, r.today, stated.names)
		h.position(entry.Symbol, true).take(left, r.today, stated.names)
		lot := stated.lot(&Trade{Symbol: entry.Symbol, Contract: contract, Entry: entry}, false, stated.left)
		r.Sales = append(r.Sales, &Sale{
			Account: h.Account, Sheltered: h.Sheltered, Symbol: entry.Symbol, Quantity: stated.left, Opened: stated.Acquired, Closed: r.today,
			Proceeds: decimal.NewNullDecimal(share(stated.Proceeds.Decimal, stated.left, stated.quantity)), Basis: lot.Basis,
			Disallowed: share(stated.Disallowed, stated.left, stated.quantity), Term: cmp.Or(stated.Term, lot.TermOn(r.today)),
		})
		stated.left = decimal.Zero
	}
}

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
			oldest, rest := from.take(unseen, r.today, nil)
			lots, missing = append(lots, oldest...), missing.Sub(unseen).Add(rest)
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

// takeOpeningLots adds what one statement of lots has beyond what the history
// already shows. Stated lots take the place of shares of unknown basis.
func (r *replay) takeOpeningLots(entries []*record.Entry) {
	h := r.holding(entries[0].Account, entries[0].Symbol)
	held := h.shares()
	known := map[market.Date]decimal.Decimal{}
	var room decimal.Decimal
	for _, lot := range held.lots {
		if lot.Basis.Valid {
			known[lot.Acquired], room = known[lot.Acquired].Add(lot.Quantity), room.Sub(lot.Quantity)
		}
	}
	for _, entry := range entries {
		room = room.Add(entry.Quantity)
	}
	for _, entry := range entries {
		stated := entry.Stated()
		seen := decimal.Min(known[stated.Acquired], entry.Quantity)
		known[stated.Acquired] = known[stated.Acquired].Sub(seen)
		fresh := entry.Quantity.Sub(seen)
		// After a sale, the statement's total is all that there can be.
		if stated.Acquired != r.today && fresh.GreaterThan(room) && fresh.IsPositive() {
			fresh = decimal.Max(room, decimal.Zero)
			r.flag(Unmatched, h.Account, h.Symbol, "The broker lists a %s lot of %s that the books, selling oldest first, show as sold. Import its realised gains to settle which lots went.",
				h.Symbol, stated.Acquired)
		}
		if room = room.Sub(fresh); fresh.IsZero() {
			continue
		}
		_, added := held.take(fresh, r.today, unknownBasis)
		if entry.Date == stated.Acquired {
			h.unvouched = h.unvouched.Add(added)
		}
		basis := decimal.NullDecimal{Decimal: share(stated.Basis.Decimal, fresh, entry.Quantity), Valid: stated.Basis.Valid}
		h.add(&Lot{
			ID: r.ids.lot(stated.LotID, cmp.Or(stated.Acquired, r.today)), Symbol: h.Symbol, Quantity: fresh,
			Acquired: stated.Acquired, HeldFrom: stated.Acquired, Basis: basis, Paid: basis.Decimal,
		}, r.today)
	}
}

// transfer moves lots between accounts. Shares that come from outside the
// books have no known basis, whatever value the broker put on the transfer.
func (r *replay) transfer(entry *record.Entry, quantity decimal.Decimal) {
	h := r.holding(entry.Account, entry.Symbol)
	// An option that arrives with a negative quantity is a short one.
	closing := h.position(entry.Symbol, quantity.IsPositive())
	if len(closing.lots) > 0 || quantity.IsNegative() && !entry.IsOption() {
		gone, _ := closing.take(quantity.Abs(), r.today, nil)
		for _, lot := range gone {
			lot.gone, lot.Cover = r.today, nil
		}
		r.inTransit[entry.Symbol] = append(r.inTransit[entry.Symbol], gone...)
		return
	}
	const longestTransit = 30
	moving := &position{lots: r.inTransit[entry.Symbol]}
	arrived, left := moving.take(quantity.Abs(), r.today, func(lot *Lot) bool {
		return lot.Short == quantity.IsNegative() && r.today-lot.gone <= longestTransit
	})
	r.inTransit[entry.Symbol] = moving.lots
	for _, lot := range arrived {
		lot.gone = 0
		h.add(lot, r.today)
	}
	if !entry.IsOption() {
		listed := decimal.Min(left, h.unvouched, h.shares().size)
		left, h.unvouched = left.Sub(listed), h.unvouched.Sub(listed)
	}
	if left.IsPositive() {
		r.addUnknown(h, entry, left, quantity.IsNegative())
	}
}

func (r *replay) addUnknown(h *Holding, entry *record.Entry, quantity decimal.Decimal, short bool) {
	lot := &Lot{ID: r.ids.lot("", r.today), Symbol: entry.Symbol, Quantity: quantity, Short: short}
	if contract, isOption := r.contract(entry.Symbol); isOption {
		lot.Contract, lot.Deliverable = contract, deliverableOf(entry)
	}
	h.add(lot, r.today)
	r.flag(MidPosition, h.Account, entry.Symbol, "The history does not show the purchase of %s that arrived on %s, so the basis is unknown.",
		counted(quantity, entry.Symbol), r.today)
}

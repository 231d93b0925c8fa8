package ledger

import (
	"cmp"
	"slices"

	"github.com/shopspring/decimal"

	"outcry/internal/books/record"
	"outcry/internal/market"
)

// takeOpeningLots adds what one statement of lots has beyond what the history
// already shows. Stated lots take the place of shares of unknown basis.
func (r *replay) takeOpeningLots(entries []*record.Entry, complete bool) {
	h := r.holding(entries[0].Account, entries[0].Symbol)
	held := h.shares()
	known := map[market.Date]decimal.Decimal{}
	var room decimal.Decimal
	for _, lot := range held.lots {
		if lot.Basis.Valid {
			room = room.Sub(lot.Quantity)
		}
		if lot.Basis.Valid || lot.Acquired == 0 {
			known[lot.Acquired] = known[lot.Acquired].Add(lot.Quantity)
		}
	}
	for _, entry := range entries {
		room = room.Add(entry.Quantity)
	}
	for _, entry := range entries {
		stated := entry.Stated()
		seen := decimal.Min(known[stated.Acquired], entry.Quantity)
		if stated.Acquired == 0 && stated.Basis.Valid {
			seen = decimal.Zero // it brings a basis, if no date
		}
		known[stated.Acquired] = known[stated.Acquired].Sub(seen)
		fresh := entry.Quantity.Sub(seen)
		if complete && fresh.GreaterThan(room) && fresh.IsPositive() {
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

// dropUnlisted removes shares that are known only from a tracker's assigned
// put and that a statement no longer lists, since a tracker has no sales of shares.
func (r *replay) dropUnlisted(listed []*record.Entry) {
	h := r.holding(listed[0].Account, listed[0].Symbol)
	left := map[market.Date]decimal.Decimal{}
	for _, entry := range listed {
		left[entry.Stated().Acquired] = left[entry.Stated().Acquired].Add(entry.Quantity)
	}
	for _, lot := range slices.Clone(h.shares().lots) {
		kept := decimal.Min(left[lot.Acquired], lot.Quantity)
		left[lot.Acquired] = left[lot.Acquired].Sub(kept)
		if sold := lot.Quantity.Sub(kept); sold.IsPositive() && lot.opening != nil && lot.opening.Entry.Origin() == record.FromTracker {
			h.shares().take(sold, r.today, func(other *Lot) bool { return other == lot })
			r.flag(Unmatched, h.Account, h.Symbol, "%s put to you on %s are no longer among the lots, and the books have no sale of them.",
				counted(sold, h.Symbol), lot.Acquired)
		}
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

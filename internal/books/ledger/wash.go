package ledger

import (
	"fmt"
	"maps"
	"slices"

	"github.com/shopspring/decimal"

	"outcry/internal/market"
)

// washDays is the window on each side of a loss (26 USC 1091).
const washDays = 30

// washWindow is one security's recent losses and purchases, across all accounts.
type washWindow struct {
	losses    []*loss
	purchases []purchase
}

// loss is the part of a losing sale that nothing has replaced yet.
type loss struct {
	sale             *Sale
	heldFrom         market.Date
	quantity, amount decimal.Decimal
}

type purchase struct {
	holding *Holding
	lot     *Lot
}

func (r *replay) window(key side) *washWindow {
	w := r.washes[key]
	if w == nil {
		w = &washWindow{}
		r.washes[key] = w
	}
	w.age(r.today)
	return w
}

// age drops what is used up or too old, and reports whether nothing is left.
func (w *washWindow) age(today market.Date) (empty bool) {
	for len(w.losses) > 0 && (w.losses[0].quantity.IsZero() || today-w.losses[0].sale.Closed > washDays) {
		w.losses = w.losses[1:]
	}
	for len(w.purchases) > 0 && (!w.purchases[0].lot.canReplace() || today-w.purchases[0].lot.Acquired > washDays) {
		w.purchases = w.purchases[1:]
	}
	return len(w.losses)+len(w.purchases) == 0
}

// forgetOldWindows keeps a long history's expired options from staying in memory.
func (r *replay) forgetOldWindows() {
	if r.today-r.swept > washDays {
		r.swept = r.today
		maps.DeleteFunc(r.washes, func(_ side, w *washWindow) bool { return w.age(r.today) })
	}
}

func (l *Lot) canReplace() bool { return !l.replaces && l.Quantity.IsPositive() }

// washLoss sets a loss against what was bought in the 30 days before and is
// still held, and keeps the rest for the 30 days after.
func (r *replay) washLoss(h *Holding, sale *Sale, sold *Lot) {
	if h.Sheltered || !sale.isLoss() || isIndex(sold.Contract.Root) {
		return
	}
	w := r.window(side{sale.Symbol, sale.Short})
	open := &loss{sale, sold.HeldFrom, sale.Quantity, sale.Gain().Decimal.Neg()}
	for _, bought := range w.purchases {
		// Shares bought together with those sold do not replace them.
		together := bought.lot.purchase == sold.purchase ||
			bought.holding == h && bought.lot.Symbol == sale.Symbol && bought.lot.Acquired == sale.Opened && sale.Opened < sale.Closed
		if !together && bought.lot.canReplace() {
			if bought.absorb(open); open.quantity.IsZero() {
				return
			}
		}
	}
	w.losses = append(w.losses, open)
}

// replaceLosses sets a new lot against the losses of the 30 days before. A
// long call also replaces its stock, as an option to buy it.
func (r *replay) replaceLosses(h *Holding, lot *Lot) {
	keys := []side{{lot.Symbol, lot.Short}}
	if !lot.Short && lot.Contract.Right == market.Call {
		keys = append(keys, side{h.Symbol, false})
	}
	bought := purchase{h, lot}
	for _, key := range keys {
		w := r.window(key)
		for _, open := range w.losses {
			if !lot.canReplace() {
				return
			}
			if open.quantity.IsPositive() {
				bought.absorb(open)
			}
		}
		w.purchases = append(w.purchases, bought)
	}
}

// absorb moves a loss into the basis of the shares that replace it, with
// their holding period. If only some do, they become a lot of their own.
func (p purchase) absorb(open *loss) {
	lot, sale := p.lot, open.sale
	each := decimal.New(1, 0)
	if lot.Symbol != sale.Symbol {
		each = lot.Deliverable
	}
	replaced := decimal.Min(open.quantity, lot.Quantity.Mul(each))
	disallowed := share(open.amount, replaced, open.quantity)
	open.quantity, open.amount = open.quantity.Sub(replaced), open.amount.Sub(disallowed)
	sale.Disallowed = sale.Disallowed.Add(disallowed)

	needed := replaced
	if lot.Symbol != sale.Symbol {
		needed = replaced.Div(each).Ceil()
	}
	if needed.LessThan(lot.Quantity) {
		lot = p.holding.splitOff(lot, needed, max(lot.Acquired, sale.Closed))
	}
	lot.replaces = true
	switch {
	case p.holding.Sheltered:
		sale.caution(fmt.Sprintf("Replaced in %s, so the loss is lost for good; the broker need not report this", lot.Account))
		return
	case lot.Account != sale.Account || lot.Symbol != sale.Symbol:
		sale.caution(fmt.Sprintf("Replaced by %s in %s; the broker need not report this", Describe(lot.Symbol), lot.Account))
	}
	if lot.Washed = lot.Washed.Add(disallowed); lot.Short {
		lot.Basis.Decimal = lot.Basis.Decimal.Sub(disallowed)
		return
	}
	lot.Basis.Decimal = lot.Basis.Decimal.Add(disallowed)
	lot.rerank()
	if open.heldFrom != 0 {
		lot.HeldFrom -= sale.Closed - open.heldFrom
	}
}

// splitOff makes part of a lot a lot of its own, just ahead of the rest.
func (h *Holding) splitOff(lot *Lot, quantity decimal.Decimal, day market.Date) *Lot {
	p := h.position(lot.Symbol, lot.Short)
	split := lot.cut(quantity)
	if lot.Contract.Root == "" {
		lot.purchase.splits++
		split.ID = fmt.Sprintf("%s-W%d", lot.purchase.ID, lot.purchase.splits)
	}
	lot.release(quantity.Mul(lot.Deliverable), day)
	lot.shed(day)
	h.await(split)
	at := len(p.lots) - 1
	for p.lots[at] != lot {
		at--
	}
	p.lots = slices.Insert(p.lots, at, split)
	return split
}

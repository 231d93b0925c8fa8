package ledger

import (
	"slices"

	"github.com/shopspring/decimal"

	"outcry/internal/books/record"
	"outcry/internal/market"
)

// convert puts option lots into another series, keeping their premium and dates.
func (r *replay) convert(account record.Account, lots []*Lot, to market.Contract, count, deliverable decimal.Decimal) {
	h := r.holding(account, to.Symbol())
	scale(lots, count)
	for _, lot := range lots {
		lot.Symbol, lot.Contract, lot.Deliverable, lot.Cover = to.Symbol(), to, deliverable, nil
		h.add(lot, r.today)
	}
}

// findSeries is the position that an entry would close. A contract is often
// adjusted with no row to say so, and then closes under another root than it opened.
func (r *replay) findSeries(h *Holding, entry *record.Entry, short bool) *position {
	own := h.position(entry.Symbol, short)
	contract, isOption := r.contract(entry.Symbol)
	if !isOption || len(own.lots) > 0 || entry.Kind == record.Trade && entry.Effect != record.Closes {
		return own
	}
	for _, root := range siblingRoots(contract) {
		sibling := contract
		sibling.Root = root
		if p := h.positions[side{sibling.Symbol(), short}]; p != nil && len(p.lots) > 0 {
			count, deliverable := p.size, p.lots[0].Deliverable
			if stated := entry.Stated().Deliverable; stated.IsPositive() {
				deliverable = stated
			}
			lots, _ := p.take(count, r.today, nil)
			r.convert(h.Account, lots, contract, count, deliverable)
			r.flag(CorporateAction, h.Account, entry.Symbol, "The %s is taken to be the %s, adjusted.", contract, sibling)
			break
		}
	}
	return own
}

// siblingRoots are the roots that an adjusted contract may have had before.
func siblingRoots(contract market.Contract) []string {
	if !contract.Adjusted() {
		return nil
	}
	plain := market.OptionRoot(contract.Underlying())
	return []string{plain + "1", plain + "2", plain + "3", plain}
}

// reorganiseOptions applies a day's option rows, and returns the lots that they have settled.
func (r *replay) reorganiseOptions(entries []*record.Entry) map[*Lot]bool {
	adjusted := map[*Lot]bool{}
	// A row out is one that would close what is held.
	isOut := func(e *record.Entry) bool {
		if e.Effect != "" {
			return e.Effect == record.Closes
		}
		return len(r.holding(e.Account, e.Symbol).position(e.Symbol, e.Quantity.IsPositive()).lots) > 0
	}
	outs := slices.DeleteFunc(slices.Clone(entries), func(e *record.Entry) bool { return !isOut(e) })
	ins := slices.DeleteFunc(slices.Clone(entries), isOut)
	// Strikes keep their order through a split.
	byStrike := func(a, b *record.Entry) int { return int(r.contracts[a.Symbol].Strike - r.contracts[b.Symbol].Strike) }
	slices.SortStableFunc(outs, byStrike)
	slices.SortStableFunc(ins, byStrike)
	leaving := make([][]*Lot, len(outs))
	for at, out := range outs {
		leaving[at], _ = r.holding(out.Account, out.Symbol).position(out.Symbol, out.Quantity.IsPositive()).take(out.Quantity.Abs(), r.today, nil)
	}
	for _, in := range ins {
		to, _ := r.contract(in.Symbol)
		var lots []*Lot
		count := in.Quantity.Abs()
		if at := r.partner(outs, in); at >= 0 {
			lots = leaving[at]
			outs, leaving = slices.Delete(outs, at, at+1), slices.Delete(leaving, at, at+1)
		} else if lots, count = r.beforeSplit(in, to); count.IsZero() {
			continue
		}
		if len(lots) == 0 {
			r.addUnknown(r.holding(in.Account, in.Symbol), in, count, in.Quantity.IsNegative())
			continue
		}
		r.convert(in.Account, lots, to, count, deliverableOf(in))
		for _, lot := range lots {
			adjusted[lot] = true
		}
	}
	for at, out := range outs {
		if len(leaving[at]) > 0 {
			r.flag(CorporateAction, out.Account, out.Symbol, "The %s was removed on %s with nothing in its place; check it with the broker.", Describe(out.Symbol), r.today)
		}
	}
	return adjusted
}

// partner finds the row out that a row in replaces, preferring one of the same stock.
func (r *replay) partner(outs []*record.Entry, in *record.Entry) int {
	to, _ := r.contract(in.Symbol)
	fits := func(out *record.Entry) bool {
		from, _ := r.contract(out.Symbol)
		return from.Expiry == to.Expiry && from.Right == to.Right && out.Quantity.Sign() == -in.Quantity.Sign()
	}
	if at := slices.IndexFunc(outs, func(out *record.Entry) bool { return fits(out) && r.underlying(out.Symbol) == to.Underlying() }); at >= 0 {
		return at
	}
	return slices.IndexFunc(outs, fits)
}

// beforeSplit serves a lone row that gives the new strike and only the added
// contracts. It takes the series whose contracts times strike that keeps.
func (r *replay) beforeSplit(in *record.Entry, to market.Contract) (lots []*Lot, count decimal.Decimal) {
	h, short := r.holding(in.Account, in.Symbol), in.Quantity.IsNegative()
	if len(h.position(in.Symbol, short).lots) > 0 {
		return nil, decimal.Zero // the stock's own row came first, and has done it
	}
	for _, p := range h.series() {
		from, after := p.lots[0].Contract, p.size.Add(in.Quantity.Abs())
		miss := share(from.Strike.Decimal(), p.size, after).Sub(to.Strike.Decimal()).Abs()
		if p.short == short && from.Expiry == to.Expiry && from.Right == to.Right && miss.LessThanOrEqual(cent) {
			lots, _ = p.take(p.size, r.today, nil)
			return lots, after
		}
	}
	return nil, in.Quantity.Abs()
}

package ledger

import (
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"outcry/internal/books/record"
	"outcry/internal/market"
)

var one = decimal.New(1, 0)

// reorganise applies one account's splits, mergers and changes of symbol of
// one day. Brokers give each as a row out and a row in, or as a single row
// with the difference. Lots keep their basis and dates.
func (r *replay) reorganise(entries []*record.Entry) {
	var options, stocks []*record.Entry
	for _, entry := range entries {
		if entry.IsOption() {
			options = append(options, entry)
		} else {
			stocks = append(stocks, entry)
		}
	}
	adjusted := r.reorganiseOptions(options)
	outs := slices.DeleteFunc(slices.Clone(stocks), func(e *record.Entry) bool { return !e.Quantity.IsNegative() })
	ins := slices.DeleteFunc(slices.Clone(stocks), func(e *record.Entry) bool { return !e.Quantity.IsPositive() })
	held := func(e *record.Entry) decimal.Decimal { return r.holding(e.Account, e.Symbol).shares().size }
	paidFor := func(out *record.Entry) bool {
		return slices.ContainsFunc(stocks, func(e *record.Entry) bool { return e.Symbol == out.Symbol && e.Quantity.IsZero() })
	}
	// The old shares may be listed under their CUSIP, so the surest pairs are made first.
	for _, belong := range []func(out, in *record.Entry) bool{
		func(out, in *record.Entry) bool { return out.Symbol == in.Symbol },
		func(out, in *record.Entry) bool { return held(out).IsZero() && held(in).Equal(out.Quantity.Neg()) },
		func(out, in *record.Entry) bool { return firstWord(out) != "" && firstWord(out) == firstWord(in) },
		// Otherwise it is a merger or a new symbol, unless the shares out went for cash.
		func(out, in *record.Entry) bool {
			return len(ins) == 1 && (len(outs) == 1 || out.Amount.IsZero()) && (held(in).IsZero() || !paidFor(out))
		},
	} {
		for at := 0; at < len(ins); at++ {
			if out := slices.IndexFunc(outs, func(out *record.Entry) bool { return belong(out, ins[at]) }); out >= 0 {
				r.exchangeShares(outs[out], ins[at], adjusted)
				outs, ins, at = slices.Delete(outs, out, out+1), slices.Delete(ins, at, at+1), at-1
			}
		}
	}
	// The cash for shares that go may come in a row of its own.
	for _, cash := range stocks {
		if !cash.Quantity.IsZero() || cash.Amount.IsZero() {
			continue
		}
		if at := slices.IndexFunc(outs, func(out *record.Entry) bool { return out.Symbol == cash.Symbol }); at >= 0 {
			paid := *outs[at]
			paid.Amount, outs[at] = paid.Amount.Add(cash.Amount), &paid
		} else {
			r.flag(CorporateAction, cash.Account, cash.Symbol, "A corporate action in %s moved %s on %s, which is in no gain here.", cash.Symbol, market.Dollars(cash.Amount), r.today)
		}
	}
	for _, entry := range slices.Concat(outs, ins) {
		r.changeShares(entry, adjusted)
	}
}

func firstWord(entry *record.Entry) string {
	word, _, _ := strings.Cut(entry.Stated().Text, " ")
	return word
}

// exchangeShares replaces old shares with new ones, perhaps of another symbol.
func (r *replay) exchangeShares(out, in *record.Entry, adjusted map[*Lot]bool) {
	old, h := r.holding(out.Account, out.Symbol), r.holding(in.Account, in.Symbol)
	before := out.Quantity.Neg()
	if old != h && len(old.shares().lots) > 0 {
		moved, missing := old.shares().take(before, r.today, nil)
		if missing.IsPositive() {
			moved = append(moved, &Lot{ID: r.ids.lot("", r.today), Quantity: missing})
		}
		scale(moved, in.Quantity)
		for _, lot := range moved {
			lot.Symbol = h.Symbol
			h.add(lot, r.today)
		}
		h.Wheel.Premium, old.Wheel.Premium = h.Wheel.Premium.Add(old.Wheel.Premium), decimal.Zero
		if !out.Amount.Add(in.Amount).IsZero() {
			r.flag(CorporateAction, h.Account, h.Symbol, "The exchange of %s for %s on %s also moved cash, which is in no gain here.", old.Symbol, h.Symbol, r.today)
		}
		return
	}
	if missing := before.Sub(h.shares().size); missing.IsPositive() {
		r.addUnknown(h, in, missing, false)
	}
	exact := exactShares(before, in.Quantity)
	h.fraction = exact.Sub(in.Quantity)
	r.split(h, h.shares().size.Sub(before).Add(in.Quantity), exact.DivRound(before, ratioPlaces), adjusted)
}

const ratioPlaces = 12

// exactShares adds the fraction that a reverse split dropped, where only one whole ratio fits.
func exactShares(before, after decimal.Decimal) decimal.Decimal {
	if after.GreaterThanOrEqual(before) || !after.IsInteger() {
		return after
	}
	ratio := before.Div(after).Floor()
	if ratio.Equal(one) || before.Div(ratio).Floor().GreaterThan(after) || before.Div(ratio.Sub(one)).Floor().Equal(after) {
		return after
	}
	return before.DivRound(ratio, moneyPlaces)
}

// changeShares applies a row that has no partner.
func (r *replay) changeShares(entry *record.Entry, adjusted map[*Lot]bool) {
	h := r.holding(entry.Account, entry.Symbol)
	before := h.shares().size
	after := before.Add(entry.Quantity)
	switch {
	case entry.Quantity.IsNegative() && (entry.Amount.IsPositive() || !after.IsPositive()):
		// Shares that go for cash, or for nothing, are sold.
		if !entry.Amount.IsPositive() {
			h.shares().take(entry.Quantity.Neg(), r.today, nil)
			r.flag(CorporateAction, h.Account, h.Symbol, "%s shares of %s were removed on %s for no cash. No loss is booked; check it with the broker.",
				entry.Quantity.Neg(), h.Symbol, r.today)
			return
		}
		r.trade(entry, entry.Quantity, entry.Amount)
	case before.IsZero():
		r.addUnknown(h, entry, entry.Quantity, false)
	default:
		ratio := after.DivRound(before, ratioPlaces)
		if !ratio.Mul(decimal.New(60, 0)).Round(ratioPlaces / 2).IsInteger() {
			r.flag(CorporateAction, h.Account, h.Symbol, "On %s, %s shares of %s became %s, which is no usual split. The history may lack earlier shares.",
				r.today, before, h.Symbol, after)
		}
		r.split(h, after, ratio, adjusted)
	}
}

// scale shares a new total among lots in proportion.
func scale(lots []*Lot, total decimal.Decimal) {
	var before decimal.Decimal
	for _, lot := range lots {
		before = before.Add(lot.Quantity)
	}
	for _, lot := range lots {
		was := lot.Quantity
		lot.Quantity = share(total, was, before)
		total, before = total.Sub(lot.Quantity), before.Sub(was)
		lot.rerank()
	}
}

// split rescales the shares, and the options that the broker gave no rows for,
// by the Options Clearing Corporation's usual rules.
func (r *replay) split(h *Holding, total, ratio decimal.Decimal, adjusted map[*Lot]bool) {
	for _, call := range h.covered {
		call.uncover(r.today)
	}
	scale(h.shares().lots, total)
	h.shares().size, h.unvouched = total, h.unvouched.Mul(ratio)
	if ratio.Equal(one) {
		return
	}
	var moves []func()
	for _, p := range h.series() {
		first := p.lots[0]
		if adjusted[first] || first.Contract.Expiry < r.today {
			continue
		}
		contract, count, deliverable := first.Contract, p.size, first.Deliverable
		if ratio.GreaterThan(one) {
			contract.Strike = market.PriceFromDecimal(contract.Strike.Decimal().DivRound(ratio, 2))
		}
		if ratio.IsInteger() {
			count = count.Mul(ratio)
		} else if deliverable = deliverable.Mul(ratio).Round(2); !contract.Adjusted() {
			contract.Root += "1"
		}
		// One series' new strike may be another's old one, so all leave before any arrives.
		lots, _ := p.take(p.size, r.today, nil)
		moves = append(moves, func() { r.convert(h.Account, lots, contract, count, deliverable) })
	}
	for _, move := range moves {
		move()
	}
}

// sellFraction books the cash for a fraction of a share. If the fraction is
// unknown, the basis stays with the whole shares.
func (r *replay) sellFraction(entry *record.Entry) {
	h := r.holding(entry.Account, entry.Symbol)
	held := h.shares()
	if !h.fraction.IsPositive() || len(held.lots) == 0 {
		r.flag(CorporateAction, h.Account, h.Symbol, "%s was paid on %s for a fraction of a share whose size is unknown, so it is in no gain here.",
			market.Dollars(entry.Amount), r.today)
		return
	}
	for _, call := range h.covered {
		call.uncover(r.today)
	}
	held.size = held.size.Add(h.fraction)
	scale(held.lots, held.size)
	sold := *entry
	sold.Quantity, h.fraction = h.fraction.Neg(), decimal.Zero
	r.trade(&sold, sold.Quantity, sold.Amount)
}

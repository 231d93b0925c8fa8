package ledger

import (
	"cmp"
	"maps"
	"slices"

	"github.com/shopspring/decimal"

	"outcry/internal/books/record"
	"outcry/internal/market"
)

// Holding is one account's shares and options in one stock.
type Holding struct {
	Account   record.Account `json:"account"`
	Symbol    string         `json:"symbol"`
	Sheltered bool           `json:"sheltered,omitempty"`
	// Lots are the shares, oldest first.
	Lots    []*Lot `json:"lots"`
	Options []*Lot `json:"options"`
	// Wheel is the run of premium since the holding was last empty.
	Wheel Wheel `json:"wheel"`

	positions map[side]*position
	// waiting are the calls that may lack cover, and covered those that have had some.
	waiting, covered []*Lot
	// firstExpiry is no later than that of any covered call.
	firstExpiry market.Date
	reserved    decimal.Decimal
	// unvouched is shares from a sheet of opening lots, which a later transfer in may repeat.
	unvouched decimal.Decimal
	// fraction is the part of a share that a reverse split left to be paid in cash.
	fraction  decimal.Decimal
	hadShares bool
	touched   bool
	dayTrades []*Trade
}

// Wheel links the puts, shares and calls of one run in a stock.
type Wheel struct {
	Account record.Account `json:"account"`
	Symbol  string         `json:"symbol"`
	From    market.Date    `json:"from"`
	To      market.Date    `json:"to,omitempty"`
	// Premium is the net cash of the written options that have ended.
	Premium decimal.Decimal `json:"premium"`
	// ShareGain is the cash gain on the shares sold, without any premium.
	ShareGain decimal.Decimal `json:"share_gain"`
	// Incomplete marks a run that began before the history does.
	Incomplete bool `json:"incomplete,omitempty"`
}

func (h *Holding) position(symbol string, short bool) *position {
	key := side{symbol, short}
	if h.positions[key] == nil {
		h.positions[key] = &position{side: key}
	}
	return h.positions[key]
}

func (h *Holding) shares() *position { return h.position(h.Symbol, false) }

// series is the option positions with something in them, in the order of their symbols.
func (h *Holding) series() []*position {
	maps.DeleteFunc(h.positions, func(key side, p *position) bool { return len(p.lots) == 0 && key.symbol != h.Symbol })
	all := slices.DeleteFunc(slices.Collect(maps.Values(h.positions)), func(p *position) bool { return p.symbol == h.Symbol })
	slices.SortFunc(all, func(a, b *position) int {
		if a.symbol == b.symbol && a.short {
			return -1
		}
		return cmp.Or(cmp.Compare(a.symbol, b.symbol), 1)
	})
	return all
}

// add takes in a lot, which starts a wheel if none is running.
func (h *Holding) add(lot *Lot, day market.Date) {
	if lot.purchase == nil {
		lot.purchase = lot
	}
	lot.Account, lot.holding = h.Account, h
	h.position(lot.Symbol, lot.Short).add(lot)
	lot.rerank()
	h.await(lot)
	h.hadShares = h.hadShares || lot.Symbol == h.Symbol && !lot.Short
	h.Wheel.Account, h.Wheel.Symbol, h.Wheel.From = h.Account, h.Symbol, cmp.Or(h.Wheel.From, day)
}

// turnWheel ends the run when its shares have gone, or when it never had any
// and no written option is left.
func (h *Holding) turnWheel(day market.Date) (finished Wheel, ended bool) {
	if len(h.shares().lots) > 0 {
		return finished, false
	}
	writing := false
	for key, p := range h.positions {
		if len(p.lots) == 0 {
			delete(h.positions, key)
		} else if writing = key.short && p.lots[0].Contract.Expiry >= day; writing {
			break
		}
	}
	if writing && !h.hadShares {
		return finished, false
	}
	finished, ended = h.Wheel, h.hadShares && !h.Wheel.Premium.IsZero()
	finished.To, h.Wheel, h.hadShares = day, Wheel{}, false
	if writing {
		h.Wheel = Wheel{Account: h.Account, Symbol: h.Symbol, From: day}
	}
	return finished, ended
}

func (h *Holding) list() {
	h.Lots = slices.Concat(h.shares().lots, h.position(h.Symbol, true).lots)
	for _, p := range h.series() {
		h.Options = append(h.Options, p.lots...)
	}
}

// Totals sums the long shares of a holding.
type Totals struct {
	Shares decimal.Decimal `json:"shares"`
	Free   decimal.Decimal `json:"free"`
	// Basis is the tax basis, and CostAfterPremiums the cash paid less the
	// wheel's premium, each per share. Neither is valid if a lot's basis is unknown.
	Basis             decimal.NullDecimal `json:"basis_per_share"`
	CostAfterPremiums decimal.NullDecimal `json:"cost_after_premiums_per_share"`
}

// Totals counts the premium of open written options as kept.
func (h *Holding) Totals() Totals {
	var totals Totals
	var basis, paid decimal.Decimal
	known := true
	for _, lot := range h.Lots {
		if !lot.Short {
			totals.Shares, totals.Free = totals.Shares.Add(lot.Quantity), totals.Free.Add(lot.Free())
			basis, paid, known = basis.Add(lot.Basis.Decimal), paid.Add(lot.Paid), known && lot.Basis.Valid
		}
	}
	if !known || totals.Shares.IsZero() {
		return totals
	}
	paid = paid.Sub(h.Wheel.Premium)
	for _, lot := range h.Options {
		if lot.Short {
			paid = paid.Sub(lot.Paid)
		}
	}
	totals.Basis = decimal.NewNullDecimal(Per(basis, totals.Shares))
	totals.CostAfterPremiums = decimal.NewNullDecimal(Per(paid, totals.Shares))
	return totals
}

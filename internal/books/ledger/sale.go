package ledger

import (
	"slices"

	"github.com/shopspring/decimal"

	"outcry/internal/books/record"
	"outcry/internal/market"
)

// Sale is the closing of one lot, or part of one.
type Sale struct {
	Account   record.Account  `json:"account"`
	Sheltered bool            `json:"sheltered,omitempty"`
	Symbol    string          `json:"symbol"`
	LotID     string          `json:"lot,omitempty"`
	Quantity  decimal.Decimal `json:"quantity"`
	Short     bool            `json:"short,omitempty"`
	Opened    market.Date     `json:"opened"`
	Closed    market.Date     `json:"closed"`
	// Proceeds or Basis is not valid when the history does not show it.
	Proceeds decimal.NullDecimal `json:"proceeds"`
	Basis    decimal.NullDecimal `json:"basis"`
	// Disallowed is the part of a loss that a wash sale puts off.
	Disallowed decimal.Decimal `json:"disallowed"`
	Term       record.Term     `json:"term"`
	Cautions   []string        `json:"cautions,omitempty"`

	// brokersWash is the disallowed loss that the broker states.
	brokersWash decimal.Decimal
}

// Gain is proceeds less basis, before any wash sale.
func (s *Sale) Gain() decimal.NullDecimal {
	return decimal.NullDecimal{Decimal: s.Proceeds.Decimal.Sub(s.Basis.Decimal), Valid: s.Proceeds.Valid && s.Basis.Valid}
}

// TaxableGain is the gain with the disallowed loss added back.
func (s *Sale) TaxableGain() decimal.NullDecimal {
	gain := s.Gain()
	gain.Decimal = gain.Decimal.Add(s.Disallowed)
	return gain
}

func (s *Sale) isLoss() bool {
	return s.Proceeds.Valid && s.Basis.Valid && s.Proceeds.Decimal.LessThan(s.Basis.Decimal)
}

func (s *Sale) caution(text string) {
	if !slices.Contains(s.Cautions, text) {
		s.Cautions = append(s.Cautions, text)
	}
}

func (s *Sale) adoptBrokersWash() {
	if s.brokersWash.IsPositive() && s.Disallowed.IsZero() {
		s.Disallowed = s.brokersWash
		s.caution("The broker states this wash sale; its replacement is not in the books")
	}
}

// part is a piece of a lot on its way out, with what the broker said of it.
type part struct {
	*Lot
	brokersWash decimal.Decimal
}

// remove takes a trade's quantity out of a position: first the lots that the
// broker or the user named, then the oldest. What the position lacks comes
// back as a lot of unknown basis.
func (r *replay) remove(h *Holding, t *Trade, from *position) []part {
	if from.short && len(from.lots) > 0 && from.lots[len(from.lots)-1].Acquired == r.today {
		h.reserve(r.today) // a call closed on the day it was written still names its lot
	}
	parts, left := r.removeStated(h, t, from)
	oldest, left := from.take(left, r.today, nil)
	if left.IsPositive() {
		oldest = append(oldest, &Lot{Symbol: t.Symbol, Quantity: left, Short: from.short, Contract: t.Contract, Deliverable: deliverableOf(t.Entry)})
		r.flag(MidPosition, h.Account, t.Symbol, "The history does not show the opening of %s closed on %s, so the basis is unknown.",
			counted(left, t.Symbol), r.today)
		t.Notes = append(t.Notes, "Opened before the history starts")
	}
	for _, lot := range oldest {
		parts = append(parts, part{Lot: lot})
	}
	for _, piece := range parts {
		t.link(piece.ID)
	}
	return parts
}

// sell shares a trade's money among the parts that it closed.
func (r *replay) sell(h *Holding, t *Trade, parts []part, pay money) []*Sale {
	left := t.Quantity
	for _, piece := range parts {
		got := pay.cut(piece.Quantity, left)
		left = left.Sub(piece.Quantity)
		sale := &Sale{
			Account: h.Account, Sheltered: h.Sheltered, Symbol: t.Symbol, LotID: piece.ID, Quantity: piece.Quantity,
			Short: piece.Short, Opened: piece.Acquired, Closed: r.today, Term: piece.TermOn(r.today),
			Proceeds: decimal.NullDecimal{Decimal: got.total(), Valid: !got.premiumUnknown}, Basis: piece.Basis,
			brokersWash: piece.brokersWash,
		}
		if piece.Short {
			sale.Proceeds, sale.Basis = sale.Basis, sale.Proceeds
			sale.Basis.Decimal = sale.Basis.Decimal.Neg()
		}
		h.countInWheel(piece.Lot, got.cash)
		if !h.Sheltered {
			sale.cautionOfCalls(piece.Lot)
		}
		t.sales, r.Sales = append(t.sales, sale), append(r.Sales, sale)
	}
	for at, sale := range t.sales {
		r.washLoss(h, sale, parts[at].Lot)
	}
	return t.sales
}

// countInWheel adds a closed lot's cash result to the running wheel.
func (h *Holding) countInWheel(lot *Lot, cash decimal.Decimal) {
	switch isOption := lot.Contract.Root != ""; {
	case isOption != lot.Short: // long options and short shares are no part of a wheel
	case !lot.Basis.Valid:
		h.Wheel.Incomplete = true
	case isOption:
		h.Wheel.Premium = h.Wheel.Premium.Add(lot.Paid).Add(cash)
	default:
		h.Wheel.ShareGain = h.Wheel.ShareGain.Add(cash).Sub(lot.Paid)
	}
}

func counted(quantity decimal.Decimal, symbol string) string {
	text := quantity.String() + " " + Describe(symbol)
	if !market.IsOption(symbol) {
		text += " share"
	}
	if !quantity.Equal(one) {
		text += "s"
	}
	return text
}

// Describe names a stock by its symbol and an option as traders do.
func Describe(symbol string) string {
	if contract, isOption := market.ParseContract(symbol); isOption {
		return contract.String()
	}
	return symbol
}

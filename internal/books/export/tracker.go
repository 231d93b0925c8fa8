package export

import (
	"cmp"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"outcry/internal/books/ledger"
	"outcry/internal/books/record"
	"outcry/internal/books/report"
	"outcry/internal/market"
)

var trackerHeader = []string{
	"Trade_ID", "Action_ID", "Account", "Call/Put", "Underlying_Ticker", "Option_Symbol", "Action_(STO/BTC/Expire/Assign)",
	"Expiration_Date", "Strike", "Contracts", "Premium_per_Contract", "Delta", "IV30", "Fees_per_Contract", "Net_Cash",
	"Trade_Date", "Settle_Date", "Broker_Confirmation", "Linked_Lot_ID", "Assign_Quantity_Shares",
	"Assign_Effective_Sale_Price_(Strike+Premium)", "Assign_Total_Proceeds", "Assign_Fees_(USD)",
	"Assign_Delivered_Lot_Basis_Per_Share", "Assign_Realized_Gain_Loss_Per_Share", "Assign_Gain_(LT/ST)", "Notes",
}

// assigned is the Assign_ cells of one row, with the contracts and lots that it stands for.
type assigned struct {
	contracts decimal.Decimal
	lots      []string
	cells     [7]any
}

func tradesSheet(books *ledger.Ledger, selected report.Selection) Sheet {
	sheet := Sheet{Name: "Trades", Header: trackerHeader}
	for _, t := range books.Trades {
		if !t.Written || !selected.Has(t.Account, t.Underlying()) {
			continue
		}
		stated, conditions := t.Entry.Stated(), cmp.Or(t.Conditions, &ledger.Conditions{})
		fees := t.Fees()
		if t.Action == ledger.Assign {
			fees = decimal.Zero
		}
		for _, part := range assignedParts(t) {
			// A tracker's own link stands, unless the broker has told which lot was delivered.
			link := cmp.Or(stated.LotID, strings.Join(part.lots, "; "))
			if t.Action == ledger.Assign && !onlyInTracker(t) {
				link = cmp.Or(strings.Join(part.lots, "; "), stated.LotID)
			}
			row := []any{
				t.ID, t.ActionID, string(t.Account), map[market.Right]string{market.Call: "Call", market.Put: "Put"}[t.Contract.Right],
				t.Underlying(), t.Symbol, string(t.Action), t.Contract.Expiry, t.Contract.Strike.Decimal(), part.contracts, t.Entry.Price,
				firstValid(stated.Delta, conditions.Delta), firstValid(stated.IV30, conditions.IV30), ledger.Per(fees, t.Quantity), t.Amount,
				t.Date, settlement(t), t.Entry.Reference, link,
			}
			sheet.Rows = append(sheet.Rows, append(append(row, part.cells[:]...), freeText(notes(t))))
		}
	}
	return sheet
}

func onlyInTracker(t *ledger.Trade) bool {
	return t.Entry.Origin() == record.FromTracker
}

func firstValid(own, archived decimal.NullDecimal) decimal.NullDecimal {
	if own.Valid {
		return own
	}
	return archived
}

func settlement(t *ledger.Trade) market.Date {
	switch {
	case t.Entry.Settled != 0 || t.Action == ledger.Expire:
		return t.Entry.Settled
	case t.Delivery != nil:
		return t.Delivery.Settles
	default:
		return ledger.SettlementDay(t.Date, t.Contract.Root != "")
	}
}

// assignedParts gives one part, or one for each term where an assignment delivered lots of both.
func assignedParts(t *ledger.Trade) (parts []assigned) {
	d := t.Delivery
	switch {
	case d == nil:
		return []assigned{{contracts: t.Quantity, lots: t.Links}}
	case len(d.Sales) == 0 || t.Contract.Right == market.Put:
		part := assigned{contracts: t.Quantity, lots: t.Links, cells: [7]any{0: d.Shares, 3: d.Fees}}
		if d.Bought != nil {
			part.lots, part.cells[4] = []string{d.Bought.ID}, d.Bought.BasisPerShare()
		}
		if stated := t.Entry.Stated().Basis; stated.Valid && onlyInTracker(t) {
			part.cells[4] = ledger.Per(stated.Decimal, d.Shares)
		}
		return []assigned{part}
	}
	for _, term := range []record.Term{record.LongTerm, record.ShortTerm, ""} {
		var part assigned
		var shares decimal.Decimal
		proceeds, basis := decimal.NewNullDecimal(decimal.Zero), decimal.NewNullDecimal(decimal.Zero)
		for _, sale := range d.Sales {
			if sale.Term == term {
				shares, proceeds, basis = shares.Add(sale.Quantity), plus(proceeds, sale.Proceeds), plus(basis, sale.Basis)
				if sale.LotID != "" && !slices.Contains(part.lots, sale.LotID) {
					part.lots = append(part.lots, sale.LotID)
				}
			}
		}
		if shares.IsZero() {
			continue
		}
		each := func(amount decimal.NullDecimal) decimal.NullDecimal {
			return decimal.NullDecimal{Decimal: ledger.Per(amount.Decimal, shares), Valid: amount.Valid}
		}
		gain := plus(proceeds, decimal.NullDecimal{Decimal: basis.Decimal.Neg(), Valid: basis.Valid})
		part.contracts = ledger.Per(t.Quantity.Mul(shares), d.Shares)
		part.cells = [7]any{
			shares, plus(d.Premium, decimal.NewNullDecimal(d.Price)), proceeds, ledger.Per(d.Fees.Mul(shares), d.Shares),
			each(basis), each(gain), string(term),
		}
		parts = append(parts, part)
	}
	return parts
}

func plus(a, b decimal.NullDecimal) decimal.NullDecimal {
	return decimal.NullDecimal{Decimal: a.Decimal.Add(b.Decimal), Valid: a.Valid && b.Valid}
}

// notes are the user's own on a row from a tracker, and otherwise the ledger's.
func notes(t *ledger.Trade) string {
	if slices.ContainsFunc(t.Entry.Evidence, func(row record.Evidence) bool { return row.Source.Origin == record.FromTracker }) {
		return t.Entry.Stated().Text
	}
	all := slices.Clone(t.Notes)
	if t.Standing.Pauses() && len(t.Links) > 0 {
		all = append(all, "Covered call is "+string(t.Standing))
	}
	if d := t.Delivery; d != nil && !d.AsIntended() {
		var ids []string
		for _, reservation := range d.Intended {
			ids = append(ids, reservation.LotID)
		}
		all = append(all, "Intended "+strings.Join(ids, " and ")+map[bool]string{false: "; oldest shares assumed delivered"}[d.Stated])
	}
	if t.Entry.Origin() == record.FromUser {
		all = append(all, "Not yet confirmed by the broker")
	}
	return strings.Join(all, ". ")
}

package report

import (
	"fmt"
	"strings"

	"github.com/shopspring/decimal"

	"outcry/internal/books/ledger"
	"outcry/internal/books/record"
	"outcry/internal/market"
	"outcry/internal/wording"
)

// Lot is a lot of shares with what follows from it today.
type Lot struct {
	*ledger.Lot
	Free          decimal.Decimal     `json:"free"`
	BasisPerShare decimal.NullDecimal `json:"basis_per_share"`
	Term          record.Term         `json:"term"`
	LongTermFrom  market.Date         `json:"long_term_from"`
	// AfterCalls is set when the calls written on the lot may put that day off.
	AfterCalls market.Date `json:"long_term_after_calls,omitempty"`
	// Covers are the opening trades of the calls that reserve it.
	Covers []string `json:"covers"`
}

// Stock is the totals of one account's shares in one stock.
type Stock struct {
	Account record.Account `json:"account"`
	Symbol  string         `json:"symbol"`
	ledger.Totals
}

// Lots is every lot of shares, and their totals.
type Lots struct {
	Lots   []Lot   `json:"lots"`
	Stocks []Stock `json:"stocks"`
}

// LotsOf lists the shares of some holdings.
func LotsOf(holdings []*ledger.Holding, today market.Date) Lots {
	all := Lots{Lots: []Lot{}, Stocks: []Stock{}}
	for _, h := range holdings {
		covers := map[*ledger.Lot][]string{}
		for _, call := range h.Options {
			for _, reservation := range call.Cover {
				covers[reservation.Lot()] = append(covers[reservation.Lot()], call.ID)
			}
		}
		for _, lot := range h.Lots {
			row := Lot{Lot: lot, Free: lot.Free(), BasisPerShare: lot.BasisPerShare(), Term: lot.TermOn(today), Covers: append([]string{}, covers[lot]...)}
			if lot.HeldFrom != 0 && !lot.Short {
				row.LongTermFrom = ledger.FirstLongTermDay(lot.HeldFrom)
			}
			if later := lot.LongTermAfterCalls(); later > row.LongTermFrom && !h.Sheltered && !lot.Short {
				row.AfterCalls = later
			}
			all.Lots = append(all.Lots, row)
		}
		if totals := h.Totals(); totals.Shares.IsPositive() {
			all.Stocks = append(all.Stocks, Stock{h.Account, h.Symbol, totals})
		}
	}
	return all
}

// Notes say what is unusual about a lot.
func (l Lot) Notes() (notes []string) {
	if !l.Basis.Valid {
		notes = append(notes, "Began before the history")
	}
	if l.Short {
		notes = append(notes, "Short")
	}
	if !l.Washed.IsZero() {
		notes = append(notes, "Includes a wash sale of "+market.Dollars(l.Washed))
	}
	if l.AfterCalls != 0 {
		notes = append(notes, "Calls may put long-term off to "+l.AfterCalls.String())
	}
	return notes
}

// Sentence is fit to speak.
func (l Lots) Sentence() string {
	const mostSpoken = 3
	if len(l.Stocks) == 0 {
		return "The books show no shares."
	}
	if len(l.Stocks) > mostSpoken {
		return fmt.Sprintf("The books show %s in %s.", wording.Count(len(l.Lots), "lot"), wording.Count(len(l.Stocks), "holding"))
	}
	var parts []string
	for _, s := range l.Stocks {
		parts = append(parts, fmt.Sprintf("%s of %s at %s, %s free; tax basis %s, and %s after premiums.",
			wording.Amount(s.Shares, "share"), s.Symbol, s.Account, s.Free, Dollars(s.Basis), Dollars(s.CostAfterPremiums)))
	}
	return strings.Join(parts, " ")
}

func (l Lots) String() string {
	if len(l.Lots) == 0 {
		return l.Sentence()
	}
	var rows [][]string
	for _, lot := range l.Lots {
		acquired, term := "unknown", "unknown"
		if lot.Acquired != 0 {
			acquired, term = lot.Acquired.String(), string(lot.Term)
		}
		if lot.Term == record.ShortTerm && lot.LongTermFrom != 0 {
			term += ", LT from " + lot.LongTermFrom.String()
		}
		rows = append(rows, []string{
			lot.ID, string(lot.Account), lot.Symbol, acquired, lot.Quantity.String(), lot.Reserved.String(),
			Dollars(lot.BasisPerShare), Dollars(lot.Basis), term, strings.Join(lot.Notes(), "; "),
		})
	}
	return Table("Lot\tAccount\tStock\tAcquired\tShares\tReserved\tPer share\tBasis\tTerm\t", rows) + "\n\n" + stockTable(l.Stocks)
}

func stockTable(stocks []Stock) string {
	var rows [][]string
	for _, s := range stocks {
		rows = append(rows, []string{s.Symbol, string(s.Account), s.Shares.String(), s.Free.String(), Dollars(s.Basis), Dollars(s.CostAfterPremiums)})
	}
	return Table("Stock\tAccount\tShares\tFree\tTax basis\tCost after premiums", rows)
}

// Package export writes the books as xlsx, CSV or Markdown. The same records
// always give the same cells: nothing here reads the clock.
package export

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"outcry/internal/books/ledger"
	"outcry/internal/books/record"
	"outcry/internal/books/report"
	"outcry/internal/market"
)

// Sheet is one table. A cell is a string, a decimal, a decimal.NullDecimal or
// a market.Date. One that is nil, empty or not valid is written N/A.
type Sheet struct {
	Name   string
	Header []string
	Rows   [][]any
}

// freeText is text that stays empty when it is.
type freeText string

// Sheets are the trades, lots and summary, or for a selected year the rows of Form 8949.
func Sheets(books *ledger.Ledger, selected report.Selection) []Sheet {
	if selected.Year != 0 {
		return taxSheets(books, selected)
	}
	return []Sheet{tradesSheet(books, selected), lotsSheet(books, selected), summarySheet(books, selected), otherSheet(books, selected)}
}

func lotsSheet(books *ledger.Ledger, selected report.Selection) Sheet {
	sheet := Sheet{Name: "Lots", Header: []string{
		"Lot_ID", "Account", "Symbol", "Acquired", "Shares", "Cost_Basis", "Basis_Per_Share", "Long_Term_From", "Reserved_Shares", "Covers", "As_Of", "Notes",
	}}
	for _, lot := range report.LotsOf(books.Holdings, books.Through).Lots {
		if shares := lot.Quantity; selected.Has(lot.Account, lot.Symbol) {
			if lot.Short {
				shares = shares.Neg()
			}
			sheet.Rows = append(sheet.Rows, []any{
				lot.ID, string(lot.Account), lot.Symbol, lot.Acquired, shares, lot.Basis, lot.BasisPerShare, lot.LongTermFrom,
				lot.Reserved, strings.Join(lot.Covers, "; "), books.Through, freeText(strings.Join(lot.Notes(), ". ")),
			})
		}
	}
	return sheet
}

func summarySheet(books *ledger.Ledger, selected report.Selection) Sheet {
	sheet := Sheet{Name: "Summary", Header: []string{"Measure", "For", "Figure"}}
	add := func(measure, name string, figure any) { sheet.Rows = append(sheet.Rows, []any{measure, name, figure}) }
	income := report.IncomeOf(books, selected)
	add("Net premium", "All", income.Premium.Net)
	for _, month := range income.ByMonth {
		add("Net premium by month", month.Name, month.Net)
	}
	for _, stock := range income.ByName {
		add("Net premium by stock", stock.Name, stock.Net)
	}
	var years []string
	gains := map[string]*report.Gains{}
	for _, sale := range books.Sales {
		if year := sale.Closed.Format("2006"); selected.Has(sale.Account, sale.Symbol) {
			if gains[year] == nil {
				years, gains[year] = append(years, year), &report.Gains{}
			}
			gains[year].Add(sale)
		}
	}
	for _, year := range years {
		add("Short-term gain", year, gains[year].ShortTerm)
		add("Long-term gain", year, gains[year].LongTerm)
		add("Index option gain", year, gains[year].Index)
		add("Wash sale loss disallowed", year, gains[year].Disallowed)
		add("Sales of unknown basis", year, decimal.New(int64(gains[year].Unknown), 0))
	}
	for _, stock := range report.LotsOf(books.Holdings, books.Through).Stocks {
		if name := fmt.Sprintf("%s at %s", stock.Symbol, stock.Account); selected.Has(stock.Account, stock.Symbol) {
			add("Tax basis per share", name, stock.Basis)
			add("Cost after premiums per share", name, stock.CostAfterPremiums)
		}
	}
	return sheet
}

// otherSheet has the trades that the tracker has no actions for: shares and long options.
func otherSheet(books *ledger.Ledger, selected report.Selection) Sheet {
	sheet := Sheet{Name: "Other", Header: []string{
		"Entry_ID", "Account", "Trade_Date", "Kind", "Security", "Units", "Unit_Price", "Total_Fees", "Net_Cash", "Linked_Lot_ID", "Notes",
	}}
	for _, t := range books.Trades {
		if !t.Written && selected.Has(t.Account, t.Underlying()) {
			sheet.Rows = append(sheet.Rows, []any{
				t.ID, string(t.Account), t.Date, string(t.Action), t.Symbol, t.Quantity, t.Entry.Price, t.Fees(), t.Amount,
				strings.Join(t.Links, "; "), freeText(strings.Join(t.Notes, ". ")),
			})
		}
	}
	return sheet
}

var formParts = map[record.Term]string{
	record.ShortTerm: "I (short-term)", record.LongTerm: "II (long-term)", record.SixtyForty: "Form 6781 (60/40)", "": "Unknown",
}

// taxSheets list a year's sales in taxable accounts, to the cent, by account and part, with their totals.
func taxSheets(books *ledger.Ledger, selected report.Selection) []Sheet {
	sales := slices.DeleteFunc(slices.Clone(books.Sales), func(s *ledger.Sale) bool {
		return s.Sheltered || s.Account.Simulated() || !selected.Covers(s.Closed) || !selected.Has(s.Account, s.Symbol)
	})
	slices.SortStableFunc(sales, func(a, b *ledger.Sale) int {
		return cmp.Or(cmp.Compare(a.Account, b.Account), cmp.Compare(b.Term, a.Term))
	})
	form := Sheet{Name: "Form 8949", Header: []string{
		"Account", "Part", "Description", "Date_Acquired", "Date_Sold", "Proceeds", "Cost_Basis", "Code", "Adjustment", "Gain_Loss", "Term", "Notes",
	}}
	totals := Sheet{Name: "Totals", Header: []string{"Account", "Part", "Total_Proceeds", "Total_Basis", "Adjustment", "Gain_Loss", "Rows_Left_Out"}}
	var sums [5]decimal.Decimal
	for at, sale := range sales {
		proceeds, basis, adjustment := cents(sale.Proceeds), cents(sale.Basis), sale.Disallowed.Round(2)
		gain := decimal.NullDecimal{Decimal: proceeds.Decimal.Sub(basis.Decimal).Add(adjustment), Valid: sale.Gain().Valid}
		code, notes := "", sale.Cautions
		if !adjustment.IsZero() {
			code = "W"
		}
		if gain.Valid {
			for column, figure := range []decimal.Decimal{proceeds.Decimal, basis.Decimal, adjustment, gain.Decimal} {
				sums[column] = sums[column].Add(figure)
			}
		} else {
			sums[4], notes = sums[4].Add(decimal.New(1, 0)), append([]string{"The history lacks its basis or proceeds"}, notes...)
		}
		form.Rows = append(form.Rows, []any{
			string(sale.Account), formParts[sale.Term], describe(sale), sale.Opened, sale.Closed, proceeds, basis,
			freeText(code), adjustment, gain, string(sale.Term), freeText(strings.Join(notes, ". ")),
		})
		if at+1 == len(sales) || sales[at+1].Account != sale.Account || sales[at+1].Term != sale.Term {
			totals.Rows = append(totals.Rows, []any{string(sale.Account), formParts[sale.Term], sums[0], sums[1], sums[2], sums[3], sums[4]})
			sums = [5]decimal.Decimal{}
		}
	}
	return []Sheet{form, totals}
}

func cents(amount decimal.NullDecimal) decimal.NullDecimal {
	amount.Decimal = amount.Decimal.Round(2)
	return amount
}

func describe(sale *ledger.Sale) string {
	text := fmt.Sprintf("%s sh. %s", sale.Quantity, sale.Symbol)
	if contract, isOption := market.ParseContract(sale.Symbol); isOption {
		text = fmt.Sprintf("%s %s %s %s %s", sale.Quantity, contract.Root, contract.Expiry, contract.Strike, contract.Right)
	}
	if sale.Short {
		text += ", short"
	}
	return text
}

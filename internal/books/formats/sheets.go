package formats

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/shopspring/decimal"

	"outcry/internal/books/record"
	"outcry/internal/market"
	"outcry/internal/market/datafile"
)

func optionalText(row *datafile.Row, key string) string {
	if row.Blank(key) {
		return ""
	}
	// An export puts this mark before text that a spreadsheet would take for a formula.
	return strings.TrimPrefix(row.Text(key), "'")
}

func optionalNumber(row *datafile.Row, key string) decimal.NullDecimal {
	return decimal.NullDecimal{Decimal: row.Decimal(key), Valid: !row.Blank(key)}
}

func termOf(row *datafile.Row) record.Term {
	switch text := strings.ToUpper(row.Text("term")); {
	case strings.HasPrefix(text, "L"):
		return record.LongTerm
	case strings.HasPrefix(text, "S"):
		return record.ShortTerm
	default:
		return ""
	}
}

// fillLot reads a lot that is held, or one that a sale used up.
func (r *reader) fillLot(row *datafile.Row, rec *record.Record, held security) (aside string, err error) {
	lot := &record.Details{LotID: optionalText(row, "lot_id"), Basis: optionalNumber(row, "basis"), Term: termOf(row)}
	rec.Details = lot
	if !strings.EqualFold(row.Text("acquired"), "various") {
		lot.Acquired = row.Date("acquired")
	}
	if !lot.Basis.Valid && !row.Blank("basis_each") {
		lot.Basis = decimal.NewNullDecimal(row.Decimal("basis_each").Mul(rec.Quantity))
	}
	lot.Basis.Decimal = lot.Basis.Decimal.Abs()
	switch {
	case rec.Kind == record.OpenLot:
		rec.Date = cmp.Or(row.Date("date"), r.title.date, lot.Acquired)
	case r.table.Has("proceeds"):
		row.Need("date", "proceeds")
		rec.Date, rec.Quantity = row.Date("date"), rec.Quantity.Abs()
		lot.Proceeds, lot.Disallowed = optionalNumber(row, "proceeds"), row.Decimal("disallowed").Abs()
	default:
		rec.Date, rec.Quantity, lot.Acquired = r.lastSale, rec.Quantity.Abs(), cmp.Or(lot.Acquired, row.Date("date"))
		return "", nil
	}
	switch {
	case rec.Symbol == "":
		return "", errors.New("the lot has no symbol")
	case rec.Date == 0:
		return "", errors.New("the lot has no date")
	case lot.Acquired > rec.Date:
		return "", fmt.Errorf("the lot was acquired on %s, after %s", lot.Acquired, rec.Date)
	case !held.listed || held.cashLike || rec.Kind == record.OpenLot && (rec.IsOption() || rec.Quantity.IsNegative()):
		rec.Kind = record.Other
		return fmt.Sprintf("%s is not a long holding of a stock", rec.Symbol), nil
	case rec.Quantity.IsZero():
		return "", errors.New("the lot has no shares")
	default:
		return "", nil
	}
}

// fillTracker reads a row of the tracker, whose ids and notes are kept as they are.
func fillTracker(row *datafile.Row, rec *record.Record) error {
	row.Need("right", "underlying", "expiry", "strike", "quantity")
	rec.Details = &record.Details{
		TradeID: optionalText(row, "trade_id"), ActionID: optionalText(row, "action_id"), LotID: optionalText(row, "lot_id"),
		Text: optionalText(row, "description"), Delta: optionalNumber(row, "delta"), IV30: optionalNumber(row, "iv30"),
	}
	contract, err := trackerContract(row, rec.Symbol)
	if err != nil {
		return err
	}
	rec.Symbol = contract.Symbol()
	switch {
	case rec.Kind == record.Trade:
		return fillTrackerCash(row, rec)
	case !rec.Kind.Ends():
		return fmt.Errorf("the action %q is not STO, BTC, Expire or Assign", row.Text("action"))
	case rec.Quantity.IsZero():
		return errors.New("it does not say how many contracts")
	}
	rec.Quantity, rec.Date = rec.Quantity.Abs(), min(rec.Date, contract.Expiry)
	if rec.Kind == record.Assign {
		shares := row.Decimal("shares").Abs()
		if shares.IsZero() {
			shares = rec.Quantity.Mul(decimal.New(market.SharesPerContract, 0))
		}
		rec.Fees, rec.Details.Term = row.Decimal("fees").Abs(), termOf(row)
		rec.Details.Basis = optionalNumber(row, "basis_each")
		rec.Details.Basis.Decimal = rec.Details.Basis.Decimal.Mul(shares)
	}
	return nil
}

func trackerContract(row *datafile.Row, symbol string) (market.Contract, error) {
	ticker, isTicker := record.PrintedTicker(strings.ToUpper(row.Text("underlying")))
	contract := market.Contract{
		Root: market.OptionRoot(ticker), Expiry: row.Date("expiry"), Right: record.PrintedRight(row.Text("right")), Strike: row.Price("strike"),
	}
	named, hasSymbol := market.ParseContract(symbol)
	if hasSymbol && strings.HasPrefix(named.Root, contract.Root) {
		contract.Root = named.Root
	}
	switch valid, _ := market.ParseContract(contract.Symbol()); {
	case !isTicker || contract.Strike <= 0 || valid != contract:
		return contract, fmt.Errorf("%s %s %s %s is not an option", row.Text("underlying"), row.Text("expiry"), row.Text("strike"), row.Text("right"))
	case hasSymbol && named != contract:
		return contract, fmt.Errorf("Option_Symbol is the %s, but the other columns give the %s", named, contract)
	default:
		return contract, nil
	}
}

func fillTrackerCash(row *datafile.Row, rec *record.Record) error {
	row.Need("price")
	contracts, each := rec.Quantity.Abs(), row.Decimal("fees_each").Abs()
	rec.Price, rec.Fees = row.Decimal("price").Abs(), each.Mul(contracts)
	if row.Blank("amount") {
		rec.Amount = rec.Gross().Sub(rec.Fees)
		return rec.Check(true)
	}
	// Some write what a buy-back cost without its minus sign.
	if rec.Amount = row.Decimal("amount"); rec.Quantity.IsPositive() {
		rec.Amount = rec.Amount.Abs().Neg()
	}
	// A fee of 6.65 on ten contracts is written 0.67, or 0.665.
	if implied := rec.Gross().Sub(rec.Amount); contracts.IsPositive() && implied.Div(contracts).Sub(each).Abs().LessThanOrEqual(decimal.New(5, -3)) {
		rec.Fees = implied
	}
	return rec.Check(!row.Blank("fees_each"))
}

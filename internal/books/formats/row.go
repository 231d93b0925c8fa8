package formats

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/shopspring/decimal"

	"outcry/internal/books/record"
	"outcry/internal/market"
	"outcry/internal/market/datafile"
)

var (
	totalLabel     = regexp.MustCompile(`(?i)^((transactions|grand|account) total|(sub)?totals?\b)`)
	trailingNumber = regexp.MustCompile(`^(.*?)\s*\(?(\w*-?\w*\d{4})\)?$`)
	currencyCode   = regexp.MustCompile(`^[A-Z]{3}$`)
	redemption     = regexp.MustCompile(`(?i)redemption`)
)

func (r *reader) readRow(row *datafile.Row) {
	rec := record.Record{Line: row.Line, Account: r.account(row)}
	if r.xmlLines != nil {
		rec.Line = r.xmlLines[min(row.Line, len(r.xmlLines))-1]
	}
	if !row.Blank("reference") {
		rec.Reference = row.Text("reference")
	}
	aside, err := r.fill(row, &rec)
	if problem := new(*datafile.RowError); errors.As(row.Err(), problem) {
		err = errors.New((*problem).Problem)
	}
	if aside != "" && err == nil {
		r.batch.SetAside = append(r.batch.SetAside, record.Remark{Line: rec.Line, Reason: aside})
	}
	r.batch.Add(rec, err)
}

// fill reads a row. It gives a reason for one that is kept outside the lots, and an error for one to reject.
func (r *reader) fill(row *datafile.Row, rec *record.Record) (aside string, err error) {
	action := r.action(row)
	meaning := r.meaningOf(action)
	held := r.securityOf(row)
	rec.Kind, rec.Symbol, rec.Quantity = meaning.Kind, held.symbol, quantityOf(row, meaning.Side)
	if meaning.Effect == record.Opens || meaning.Effect == record.Closes {
		rec.Effect = meaning.Effect
	}
	if rec.Kind == record.OpenLot || rec.Kind == record.ClosedLot {
		return r.fillLot(row, rec, held)
	}
	r.fillDates(row, rec, action)
	if r.table.Has("underlying") {
		return "", fillTracker(row, rec)
	}
	r.fillMoney(row, rec)
	if rec.Kind != record.Trade {
		rec.Details = &record.Details{Text: cmp.Or(row.Text("description"), action)}
	}
	if held.deliverable.IsPositive() {
		rec.Details = &record.Details{Text: rec.Stated().Text, Deliverable: held.deliverable}
	}
	if aside = r.outside(row, rec, held, action); aside != "" {
		rec.Kind = record.Other
		return aside, nil
	}
	if meaning.Option && !rec.IsOption() || held.unreadOption && !rec.Quantity.IsZero() {
		return "", fmt.Errorf("no option can be read from %q", strings.TrimSpace(row.Text("symbol")+" "+row.Text("description")))
	}
	return "", r.settleKind(row, rec, held, action)
}

// outside says why a row that moves a holding has no place among the lots, if it has none.
func (r *reader) outside(row *datafile.Row, rec *record.Record, held security, action string) string {
	switch currency, asset := row.Text("currency"), row.Text("asset"); {
	case currencyCode.MatchString(currency) && currency != "USD":
		rec.Amount, rec.Fees = decimal.Zero, decimal.Zero
		return fmt.Sprintf("%s is in %s, and the books are in dollars", rec.Symbol, currency)
	case rec.Quantity.IsZero() || rec.Kind == record.Cash || rec.Kind == record.Dividend || held.cashLike:
		return ""
	case r.format.Assets != nil && !r.format.Assets.MatchString(asset):
		return fmt.Sprintf("%s is of the class %q, and only stocks and their options have lots", row.Text("symbol"), asset)
	case !held.listed && !held.unreadOption && rec.Symbol != "" && (rec.Kind != record.Reorg || redemption.MatchString(action)):
		return fmt.Sprintf("%s is not a ticker, and only stocks and their options have lots", rec.Symbol)
	default:
		return ""
	}
}

// settleKind corrects the kind by what the row holds, and checks it.
func (r *reader) settleKind(row *datafile.Row, rec *record.Record, held security, action string) error {
	moves := !rec.Quantity.IsZero() && rec.Symbol != "" && !held.cashLike
	switch contract, isOption := held.contract, rec.IsOption(); {
	case row.Blank("amount") && row.Blank("gross") && (row.Blank("quantity") || rec.Kind == record.Trade && r.table.Has("amount")):
		return errors.New("it has no amount; the file may be cut off")
	case !row.Blank("currency") && !strings.EqualFold(row.Text("currency"), "USD") && moves:
		return fmt.Errorf("%q is not a currency, so the cells do not line up with the header", row.Text("currency"))
	case rec.Kind == record.Reorg && held.listed && !held.cashLike: // the cash of a merger may have a row of its own
	case rec.Kind == record.Dividend || rec.Kind == record.InLieu || rec.Kind == record.Cash:
		rec.Quantity = decimal.Zero
	case held.cashLike || !moves && rec.Kind != record.Trade && !isOption:
		rec.Kind, rec.Quantity = record.Cash, decimal.Zero
	case rec.Kind == "":
		return fmt.Errorf("the action %q on %s is not one that Outcry knows", action, rec.Symbol)
	case isOption && (rec.Kind.Ends() || rec.Kind == record.Settlement):
		rec.Quantity, rec.Date, rec.Effect = rec.Quantity.Abs(), min(rec.Date, contract.Expiry), ""
		if rec.Price = decimal.Zero; rec.Quantity.IsZero() && rec.Kind.Ends() {
			return errors.New("it does not say how many contracts")
		}
	case rec.Kind.Ends() && rec.Amount.IsZero(): // a warrant or a right
		rec.Kind, rec.Quantity = record.Reorg, rec.Quantity.Abs().Neg()
	case rec.Symbol == "":
		return errors.New("the trade has no symbol")
	case rec.Kind == record.Trade || rec.Kind.Ends():
		rec.Kind, r.lastSale = record.Trade, rec.Date
		return rec.Check(r.table.Has("fees") || r.table.Has("commission"))
	}
	r.lastSale = rec.Date
	return nil
}

func (r *reader) action(row *datafile.Row) string {
	if !r.table.Has("action2") && !r.table.Has("action3") {
		return row.Text("action")
	}
	return strings.TrimSpace(strings.Join([]string{row.Text("action"), row.Text("action2"), row.Text("action3"), row.Text("action4")}, " "))
}

type meaningKey struct {
	format *format
	action string
}

func (r *reader) meaningOf(action string) rule {
	key := meaningKey{r.format, action}
	meaning, seen := r.meanings[key]
	if seen {
		return meaning
	}
	meaning.Kind = r.format.Kind
	words := strings.Join(strings.Fields(strings.ToUpper(action)), " ")
	for _, rules := range [][]rule{r.format.Actions, r.common} {
		for _, each := range rules {
			if meaning.Kind == "" && each.Match.MatchString(words) {
				meaning = rule{
					Kind: each.Kind, Side: cmp.Or(meaning.Side, each.Side),
					Effect: cmp.Or(meaning.Effect, each.Effect), Option: meaning.Option || each.Option,
				}
			}
		}
	}
	r.meanings[key] = meaning
	return meaning
}

// figure reads a column whose few values recur on row after row, and keeps each value once.
func (r *reader) figure(row *datafile.Row, key string) decimal.Decimal {
	cell := [2]string{key, row.Text(key)}
	value, seen := r.figures[cell]
	if !seen {
		if value = row.Decimal(key); row.Err() == nil {
			r.figures[cell] = value
		}
	}
	return value
}

func quantityOf(row *datafile.Row, side string) decimal.Decimal {
	// Robinhood writes what leaves the account as "3S".
	if figure, leaves := strings.CutSuffix(row.Text("quantity"), "S"); leaves && !strings.ContainsAny(figure, "eE") {
		if quantity, err := decimal.NewFromString(strings.ReplaceAll(figure, ",", "")); err == nil {
			return quantity.Neg()
		}
	}
	switch quantity := row.Decimal("quantity"); side {
	case "buy":
		return quantity.Abs()
	case "sell":
		return quantity.Abs().Neg()
	default:
		return quantity
	}
}

func (r *reader) fillMoney(row *datafile.Row, rec *record.Record) {
	if rec.Fees = r.figure(row, "fees"); !row.Blank("commission") {
		rec.Fees = rec.Fees.Add(row.Decimal("commission"))
	}
	if r.format.FeesNegative {
		rec.Fees = rec.Fees.Neg()
	}
	if rec.Price = r.figure(row, "price"); !r.table.Has("price") && !rec.Quantity.IsZero() {
		units := rec.Quantity.Mul(decimal.New(market.Multiplier(rec.Symbol), 0))
		rec.Price = row.Decimal("gross").DivRound(units, 8).Abs()
	}
	switch {
	case r.table.Has("amount"):
		rec.Amount = row.Decimal("amount")
	case r.table.Has("gross"):
		rec.Amount = row.Decimal("gross").Sub(rec.Fees)
	default:
		rec.Amount = rec.Gross().Sub(rec.Fees)
	}
}

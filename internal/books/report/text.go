// Package report puts the ledger into figures and words: holdings, open calls,
// premium and realised gains.
package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"outcry/internal/books/ledger"
	"outcry/internal/books/record"
	"outcry/internal/market"
	"outcry/internal/wording"
)

// Dollars writes an amount, or "unknown".
func Dollars(amount decimal.NullDecimal) string {
	if !amount.Valid {
		return "unknown"
	}
	return market.Dollars(amount.Decimal)
}

// TermName is "long-term", "short-term" or the like.
func TermName(term record.Term) string {
	switch term {
	case record.LongTerm:
		return "long-term"
	case record.ShortTerm:
		return "short-term"
	case record.SixtyForty:
		return string(term)
	default:
		return "term unknown"
	}
}

// Table lines up rows under a header whose cells are parted by tabs.
func Table(header string, rows [][]string) string {
	return wording.Table(slices.Concat([][]string{{header}}, rows))
}

// Told says a record as a sentence, for the user to check.
func Told(row record.Record) string {
	what := wording.Amount(row.Quantity.Abs(), "share") + " of " + row.Symbol
	if contract, isOption := market.ParseContract(row.Symbol); isOption {
		what = wording.Amount(row.Quantity.Abs(), fmt.Sprintf("%s %s %s %s", contract.Root, contract.Expiry.Format("January 2, 2006"), contract.Strike, contract.Right))
	}
	where := fmt.Sprintf("at %s on %s", row.Account, row.Date.Format("January 2, 2006"))
	switch row.Kind {
	case record.Assign:
		return fmt.Sprintf("%s assigned %s.", what, where)
	case record.Expire:
		return fmt.Sprintf("%s expired %s.", what, where)
	default:
		verb := map[bool]string{true: "Bought", false: "Sold"}[row.Quantity.IsPositive()]
		if row.Effect != "" {
			verb += " to " + string(row.Effect)
		}
		return fmt.Sprintf("%s %s for %s %s, net %s.", verb, what, market.Dollars(row.Price), where, market.Dollars(row.Amount))
	}
}

func lotNames(cover []*ledger.Reservation) string {
	names := make([]string, len(cover))
	for at, reservation := range cover {
		names[at] = wording.Amount(reservation.Shares, "share") + " of unknown date"
		if acquired := reservation.Lot().Acquired; acquired != 0 {
			names[at] = wording.Amount(reservation.Shares, "share") + " bought on " + acquired.Format("January 2, 2006")
		}
	}
	return strings.Join(names, " and ")
}

// LotAlert tells the user, while there is still time, that an assignment will
// deliver other shares than those reserved unless the broker is told.
func LotAlert(t *ledger.Trade, today market.Date) string {
	d := t.Delivery
	if d == nil || d.Stated || today > d.Settles || d.AsIntended() || len(d.Sales) == 0 || d.Sales[0].Sheltered || t.Account.Broker() == "Alpaca" {
		return ""
	}
	return fmt.Sprintf("By %s, tell %s to deliver the %s for the assigned %s, or it will deliver your oldest shares. Once it agrees, run outcry books deliver %s.",
		d.Settles.Format("Monday, January 2"), t.Account, lotNames(d.Intended), t.Contract, t.ID)
}

// FlagSummary counts the flags in one sentence, or is empty.
func FlagSummary(flags []ledger.Flag) string {
	counts := map[ledger.FlagKind]int{}
	for _, flag := range flags {
		counts[flag.Kind]++
	}
	var parts []string
	for _, kind := range []struct {
		ledger.FlagKind
		noun, rest string
	}{
		{ledger.MidPosition, "position", " begun before the history, with no known basis"},
		{ledger.OpenAfterExpiry, "option", " still open after expiry"},
		{ledger.CorporateAction, "corporate action", " to check"},
		{ledger.Unmatched, "row", " that matched nothing"},
		{ledger.DividendAtRisk, "dividend", " that may not be qualified"},
	} {
		if count := counts[kind.FlagKind]; count > 0 {
			parts = append(parts, wording.Count(count, kind.noun)+kind.rest)
		}
	}
	if len(parts) == 0 {
		return ""
	}
	return "The books show " + strings.Join(parts, "; ") + ". List them with outcry books flags."
}

package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"outcry/internal/books/ledger"
	"outcry/internal/books/record"
	"outcry/internal/market"
	"outcry/internal/wording"
)

// Outcome is what an assignment would realise.
type Outcome struct {
	// Gain is not valid when a lot's basis is unknown.
	Gain decimal.NullDecimal `json:"gain"`
	// Terms has one term, or both.
	Terms []record.Term `json:"terms"`
	// UnderBasis is the highest basis per share that the strike is below, or zero.
	UnderBasis decimal.Decimal `json:"under_basis,omitzero"`
}

// IfCalled works out an assignment at expiry on the reserved shares.
func IfCalled(call market.Contract, premium decimal.NullDecimal, cover []*ledger.Reservation) Outcome {
	outcome := Outcome{Gain: premium, Terms: []record.Term{}}
	outcome.Gain.Valid = premium.Valid && len(cover) > 0
	for _, reservation := range cover {
		lot := reservation.Lot()
		basis := lot.BasisPerShare()
		outcome.Gain.Decimal = outcome.Gain.Decimal.Add(call.Strike.Decimal().Sub(basis.Decimal).Mul(reservation.Shares))
		outcome.Gain.Valid = outcome.Gain.Valid && basis.Valid
		if basis.Decimal.GreaterThan(call.Strike.Decimal()) {
			outcome.UnderBasis = decimal.Max(outcome.UnderBasis, basis.Decimal)
		}
		if term := lot.TermOn(call.Expiry); !slices.Contains(outcome.Terms, term) {
			outcome.Terms = append(outcome.Terms, term)
		}
	}
	outcome.Gain.Decimal = outcome.Gain.Decimal.Round(2)
	return outcome
}

func (o Outcome) String() string {
	if !o.Gain.Valid {
		return "unknown"
	}
	names := make([]string, len(o.Terms))
	for at, term := range o.Terms {
		names[at] = TermName(term)
	}
	return market.Dollars(o.Gain.Decimal) + " " + strings.Join(names, " and ")
}

// Written is an open short option.
type Written struct {
	TradeID   string              `json:"trade_id"`
	Account   record.Account      `json:"account"`
	Symbol    string              `json:"symbol"`
	Contract  market.Contract     `json:"contract"`
	Contracts decimal.Decimal     `json:"contracts"`
	DaysLeft  int                 `json:"days_left"`
	Premium   decimal.NullDecimal `json:"premium"`
	// The rest is for calls.
	Cover    []*ledger.Reservation `json:"cover,omitempty"`
	Standing ledger.Standing       `json:"standing,omitempty"`
	IfCalled *Outcome              `json:"if_called,omitempty"`
	Warnings []string              `json:"warnings,omitempty"`
}

// WrittenIn lists the open short options of some holdings, soonest first.
func WrittenIn(holdings []*ledger.Holding, today market.Date) []Written {
	all := []Written{}
	for _, h := range holdings {
		for _, lot := range h.Options {
			if !lot.Short {
				continue
			}
			w := Written{
				TradeID: lot.ID, Account: h.Account, Symbol: lot.Symbol, Contract: lot.Contract, Contracts: lot.Quantity,
				DaysLeft: int(lot.Contract.Expiry - today), Premium: lot.Basis, Cover: lot.Cover, Standing: lot.Standing,
			}
			if lot.Standing != "" {
				outcome := IfCalled(lot.Contract, lot.Basis, lot.Cover)
				outcome.Gain.Valid = outcome.Gain.Valid && !lot.Uncovered().IsPositive()
				w.IfCalled, w.Warnings = &outcome, callWarnings(h, lot, today)
			}
			all = append(all, w)
		}
	}
	slices.SortStableFunc(all, func(a, b Written) int { return cmp.Compare(a.DaysLeft, b.DaysLeft) })
	return all
}

func callWarnings(h *ledger.Holding, call *ledger.Lot, today market.Date) (warnings []string) {
	if call.Contract.Expiry < today {
		return nil
	}
	if short := call.Uncovered(); short.IsPositive() {
		warnings = append(warnings, fmt.Sprintf("The %s at %s lacks %s in the books.", call.Contract, h.Account, wording.Amount(short, "share")))
	}
	if h.Sheltered || h.Account.Simulated() || len(call.Cover) == 0 {
		return warnings
	}
	if call.Standing.Pauses() {
		warnings = append(warnings, fmt.Sprintf("The %s is %s. %s", call.Contract, call.Standing, Effect(call.Standing, call.Cover, today)))
	}
	if !h.OldestFirst(call.Cover) {
		warnings = append(warnings, fmt.Sprintf("The %s reserves the %s. %s", call.Contract, lotNames(call.Cover), ChoosingLots(h.Account)))
	}
	return warnings
}

// ChoosingLots says how to have the reserved lot delivered.
func ChoosingLots(account record.Account) string {
	if account.Broker() == "Alpaca" {
		return "Alpaca delivers the oldest shares regardless."
	}
	return fmt.Sprintf("%s delivers the oldest shares unless you instruct it by the business day after an assignment.", account)
}

// Effect says what a call that stops the holding period does to its shares.
func Effect(standing ledger.Standing, cover []*ledger.Reservation, today market.Date) string {
	const dividends = "its days do not count toward a qualified dividend."
	young := slices.ContainsFunc(cover, func(r *ledger.Reservation) bool { return r.Lot().TermOn(today) != record.LongTerm })
	switch {
	case !young:
		return "The shares stay long-term, but " + dividends
	case standing.Unqualified():
		return "It may restart the shares' holding period, and " + dividends
	default:
		return "It pauses the shares' holding period, and " + dividends
	}
}

// Review is the open written options, the shares behind them and the year so far.
type Review struct {
	Written []Written `json:"written"`
	Stocks  []Stock   `json:"stocks"`
	Income  Income    `json:"income"`
	// Alerts cannot wait.
	Alerts []string      `json:"alerts"`
	Flags  []ledger.Flag `json:"flags"`
}

// ReviewOf reviews the selected part of a ledger. Its alerts are never left out.
func ReviewOf(books *ledger.Ledger, selected Selection, today market.Date) Review {
	holdings := selected.Of(books.Holdings)
	review := Review{
		Written: WrittenIn(holdings, today), Stocks: LotsOf(holdings, today).Stocks, Income: IncomeOf(books, selected), Alerts: []string{},
	}
	for _, t := range books.Trades {
		if alert := LotAlert(t, today); alert != "" {
			review.Alerts = append(review.Alerts, alert)
		}
	}
	review.Flags = Flags(books, selected, today)
	return review
}

// Flags are those of the selected accounts and stock.
func Flags(books *ledger.Ledger, selected Selection, today market.Date) []ledger.Flag {
	return slices.DeleteFunc(append([]ledger.Flag{}, books.FlagsOn(today)...), func(f ledger.Flag) bool { return !selected.Has(f.Account, f.Symbol) })
}

func (w Written) sentence() string {
	when := wording.Count(w.DaysLeft, "day") + " left"
	if w.DaysLeft < 0 {
		when = "past expiry"
	}
	text := fmt.Sprintf("%s at %s, %s", wording.Amount(w.Contracts, w.Contract.String()), w.Account, when)
	if w.IfCalled != nil && w.IfCalled.Gain.Valid {
		text += "; if called, " + w.IfCalled.String()
	}
	return text + "."
}

// Sentence is fit to speak.
func (r Review) Sentence() string {
	const mostSpoken = 3
	parts := slices.Clone(r.Alerts)
	switch count := len(r.Written); {
	case count == 0:
		parts = append(parts, "No written options are open.")
	case count > mostSpoken:
		parts = append(parts, fmt.Sprintf("You have %d written positions. The first to expire:", count))
	}
	for _, w := range r.Written[:min(len(r.Written), mostSpoken)] {
		parts = append(parts, w.sentence())
	}
	return strings.Join(append(parts, r.Income.PremiumSentence()), " ")
}

func (r Review) String() string {
	parts := slices.Clone(r.Alerts)
	var rows [][]string
	var warnings []string
	for _, w := range r.Written {
		var lots []string
		for _, reservation := range w.Cover {
			lots = append(lots, reservation.LotID)
		}
		ifCalled := ""
		if w.IfCalled != nil {
			ifCalled = w.IfCalled.String()
		}
		rows = append(rows, []string{
			w.Contract.String(), string(w.Account), w.Contracts.String(), fmt.Sprint(w.DaysLeft), Dollars(w.Premium), ifCalled, strings.Join(lots, " "),
		})
		warnings = append(warnings, w.Warnings...)
	}
	if len(rows) == 0 {
		parts = append(parts, "No written options are open.")
	} else {
		parts = append(parts, Table("Written\tAccount\tContracts\tDays\tPremium\tIf called\tReserves", rows), strings.Join(slices.Compact(warnings), "\n"))
	}
	if len(r.Stocks) > 0 {
		parts = append(parts, stockTable(r.Stocks))
	}
	parts = append(parts, r.Income.String(), FlagSummary(r.Flags))
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n\n")
}

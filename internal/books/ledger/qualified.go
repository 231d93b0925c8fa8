package ledger

import (
	"fmt"
	"slices"

	"github.com/shopspring/decimal"

	"outcry/internal/books/record"
	"outcry/internal/market"
)

// ContractDay names an option on a day.
type ContractDay struct {
	Symbol string
	Date   market.Date
}

// Conditions are what a chain showed of one option on the day it was traded.
type Conditions struct {
	Delta decimal.NullDecimal `json:"delta"`
	IV30  decimal.NullDecimal `json:"iv30"`
	// Reference is the stock price that the rules go by, and Benchmark the
	// lowest strike that qualifies. Both are zero when unknown.
	Reference market.Price `json:"reference"`
	Benchmark market.Price `json:"benchmark"`
}

// Standing is how 26 USC 1092(c)(4) treats a covered call.
type Standing string

// The standings.
const (
	Qualified           Standing = "qualified"
	QualifiedInTheMoney Standing = "qualified, in the money"
	// StrikeUnchecked has a qualifying term, but no chain was archived for its day.
	StrikeUnchecked Standing = "qualified if not deep in the money"
	TooShort        Standing = "unqualified: 30 days or less"
	TooLong         Standing = "unqualified: over 33 months"
	TooDeep         Standing = "unqualified: deep in the money"
)

// Unqualified reports a call that makes a straddle with its shares.
func (s Standing) Unqualified() bool { return s == TooShort || s == TooLong || s == TooDeep }

// Pauses reports a call during which the shares' holding period does not run.
func (s Standing) Pauses() bool { return s.Unqualified() || s == QualifiedInTheMoney }

// ReferencePrice is the prior close, or the day's open if that is over 110% of it.
func ReferencePrice(priorClose, open market.Price) market.Price {
	if open*10 > priorClose*11 {
		return open
	}
	return priorClose
}

// Benchmark is the lowest strike that is not deep in the money, given the
// listed strikes in rising order. It is zero if the list does not reach that low.
func Benchmark(call market.Contract, written market.Date, reference market.Price, strikes []market.Price) market.Price {
	days := int(call.Expiry - written)
	if days > 365 {
		// Reg. 1.1092(c)-4(e) raises the price by 2% a quarter.
		reference = reference.Scale(1.08 + 0.02*float64((days-366)*4/365))
	}
	below, _ := slices.BinarySearch(strikes, reference)
	if days > 90 && call.Strike > 50*market.Dollar {
		below--
	}
	if below < 1 {
		return 0
	}
	benchmark := strikes[below-1]
	if reference <= 25*market.Dollar {
		benchmark = max(benchmark, reference.Scale(0.85))
	}
	if reference <= 150*market.Dollar {
		benchmark = max(benchmark, reference-10*market.Dollar)
	}
	return benchmark
}

// StandingOf judges a call written on a day. The conditions may be nil.
func StandingOf(call market.Contract, written market.Date, conditions *Conditions) Standing {
	year, month, day := written.Parts()
	switch {
	case call.Expiry-written <= 30:
		return TooShort
	case call.Expiry > market.NewDate(year, month+33, day):
		return TooLong
	case conditions == nil || conditions.Reference == 0:
		return StrikeUnchecked
	case call.Strike < conditions.Benchmark:
		return TooDeep
	case call.Strike >= conditions.Reference:
		return Qualified
	case conditions.Benchmark == 0:
		return StrikeUnchecked
	default:
		return QualifiedInTheMoney
	}
}

// Pause is days on which a call stopped its shares' holding period.
type Pause struct {
	From, To market.Date
	// Restarts marks an unqualified call: shares not yet long-term start again from nothing.
	Restarts bool
}

// LongTermAfterCalls is the day the shares turn long-term if the straddle
// rules are applied to the calls written on them.
func (l *Lot) LongTermAfterCalls() market.Date {
	if l.HeldFrom == 0 {
		return 0
	}
	from, resumed := l.HeldFrom, market.Date(0)
	for _, pause := range l.pauses {
		switch {
		case pause.From >= FirstLongTermDay(from):
			return FirstLongTermDay(from)
		case pause.Restarts:
			from = max(from, pause.To)
		case pause.To > resumed:
			from += pause.To - max(pause.From, resumed)
		}
		resumed = max(resumed, pause.To)
	}
	return FirstLongTermDay(from)
}

// cautionOfCalls warns where the straddle rules may overrule the calendar.
// Whether a call really offsets its shares is arguable, so no term is rewritten.
func (s *Sale) cautionOfCalls(lot *Lot) {
	switch {
	case s.Term == record.LongTerm && lot.LongTermAfterCalls() > s.Closed:
		s.caution("May be short-term: an unqualified or in-the-money call stopped the holding period")
	case !s.isLoss() || len(lot.Cover) == 0:
	case lot.Standing.Unqualified():
		s.caution("Unqualified covered call: the straddle rules may defer this loss")
	case lot.Standing == QualifiedInTheMoney && lot.Cover[0].lot.TermOn(s.Closed) == record.LongTerm:
		s.caution("In-the-money call on long-term shares: this loss may be long-term")
	}
}

// DividendQualifies applies the test of more than 60 days held, of the 121
// around the ex-date. Sold is zero for shares still held.
func DividendQualifies(acquired, sold, exDate market.Date, pauses []*Pause) bool {
	const days = 60
	from, to := max(acquired+1, exDate-days), exDate+days
	if sold != 0 {
		to = min(to, sold)
	}
	pauses = slices.DeleteFunc(slices.Clone(pauses), func(p *Pause) bool { return p.To < from || p.From > to })
	held := 0
	for day := from; day <= to; day++ {
		if !slices.ContainsFunc(pauses, func(p *Pause) bool { return day > p.From && day <= p.To }) {
			held++
		}
	}
	return held > days
}

// dividend is a payment with the lots that calls had been written on by then.
type dividend struct {
	entry *record.Entry
	lots  []*Lot
}

func (r *replay) noteDividend(entry *record.Entry) {
	h := r.holdings[place{entry.Account, entry.Symbol}]
	if h == nil || h.Sheltered || !entry.Amount.IsPositive() {
		return
	}
	paid := dividend{entry: entry}
	for _, lot := range h.shares().lots {
		if len(lot.pauses) > 0 {
			paid.lots = append(paid.lots, lot)
		}
	}
	r.dividends = append(r.dividends, paid)
}

// flagDividends goes by the day of payment, since exports give no ex-date.
func (r *replay) flagDividends() {
	for _, paid := range r.dividends {
		entry := paid.entry
		if slices.ContainsFunc(paid.lots, func(lot *Lot) bool { return !DividendQualifies(lot.Acquired, lot.gone, entry.Date, lot.pauses) }) {
			r.Flags = append(r.Flags, Flag{DividendAtRisk, entry.Account, entry.Date, entry.Symbol, fmt.Sprintf(
				"The %s dividend of %s paid on %s may not be qualified: days under an unqualified or in-the-money call do not count as held.",
				entry.Symbol, market.Dollars(entry.Amount), entry.Date)})
		}
	}
}

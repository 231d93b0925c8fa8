// Package ledger replays the entries of the books into tax lots, realised
// gains and the shares that each call reserves. It is pure: the same entries
// always give the same ledger, and nothing in it is stored.
package ledger

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/shopspring/decimal"

	"outcry/internal/books/record"
	"outcry/internal/market"
)

// Ledger is the state of the books after the last entry.
type Ledger struct {
	// Through is the date of the last entry.
	Through market.Date
	// Holdings are the stocks with open shares or options, by account and symbol.
	Holdings []*Holding
	Trades   []*Trade
	Sales    []*Sale
	// Wheels are the runs of premium that ended when their shares went.
	Wheels []Wheel
	Flags  []Flag
}

// Flag is something in the history that the user should know of.
type Flag struct {
	Kind    FlagKind       `json:"kind"`
	Account record.Account `json:"account"`
	Date    market.Date    `json:"date"`
	Symbol  string         `json:"symbol"`
	Text    string         `json:"text"`
}

// FlagKind groups flags.
type FlagKind string

// The kinds of flag.
const (
	// MidPosition marks a position that began before the history does.
	MidPosition     FlagKind = "mid_position"
	OpenAfterExpiry FlagKind = "open_after_expiry"
	CorporateAction FlagKind = "corporate_action"
	Unmatched       FlagKind = "unmatched"
	DividendAtRisk  FlagKind = "dividend"
)

// Options are what a replay needs beyond the entries.
type Options struct {
	// Conditions are the archived chains, by contract and trade date.
	Conditions map[ContractDay]Conditions
	// Sheltered names untaxed accounts whose names do not show it.
	Sheltered []string
	// Since leaves earlier trades and sales out of the result, which saves most of its memory.
	Since market.Date
}

type place struct {
	account record.Account
	symbol  string
}

// replay is the state of one pass over the entries.
type replay struct {
	Ledger
	options   Options
	today     market.Date
	holdings  map[place]*Holding
	touched   []*Holding
	contracts map[string]market.Contract
	// began is the date of each account's first trade.
	began     map[record.Account]market.Date
	stated    map[placeDay][]*statedLot
	inTransit map[string][]*Lot
	washes    map[side]*washWindow
	swept     market.Date
	dividends []dividend
	ids       identifiers
}

// Replay works through entries in date order. It does not change them.
func Replay(entries []*record.Entry, options Options) *Ledger {
	r := &replay{
		options: options, holdings: map[place]*Holding{}, contracts: map[string]market.Contract{},
		began: map[record.Account]market.Date{}, stated: map[placeDay][]*statedLot{},
		inTransit: map[string][]*Lot{}, washes: map[side]*washWindow{}, ids: newIdentifiers(entries),
	}
	steps := r.plan(entries)
	for at := range steps {
		step := &steps[at]
		r.today = step.date
		r.apply(step)
		switch last := at+1 == len(steps); {
		case last || steps[at+1].date != step.date:
			r.endDay()
		case step.phase < ending && steps[at+1].phase >= ending:
			r.reserveTouched()
		}
	}
	if len(entries) > 0 {
		r.Through = entries[len(entries)-1].Date
	}
	r.finish()
	return &r.Ledger
}

func (r *replay) apply(s *step) {
	switch s.entry.Kind {
	case record.Trade:
		r.trade(s.entry, s.quantity, s.amount)
	case record.Expire, record.Assign, record.Exercise, record.Settlement:
		r.end(s)
	case record.Reorg:
		r.reorganise(s.group)
	case record.InLieu:
		r.sellFraction(s.entry)
	case record.Transfer:
		r.transfer(s.entry, s.quantity)
	case record.OpenLot:
		if s.phase == auditing {
			r.dropUnlisted(s.group)
		} else {
			r.takeOpeningLots(s.group, s.complete)
		}
	case record.ClosedLot:
		r.takeClosedLot(s.entry)
	case record.Dividend:
		r.noteDividend(s.entry)
	case record.Cancel, record.Cash, record.Other:
	}
}

// contract is market.ParseContract, remembered.
func (r *replay) contract(symbol string) (market.Contract, bool) {
	if !market.IsOption(symbol) {
		return market.Contract{}, false
	}
	contract, seen := r.contracts[symbol]
	if !seen {
		contract, _ = market.ParseContract(symbol)
		r.contracts[symbol] = contract
	}
	return contract, contract.Root != ""
}

func (r *replay) underlying(symbol string) string {
	if contract, isOption := r.contract(symbol); isOption {
		return contract.Underlying()
	}
	return symbol
}

// holding finds the holding that a stock or option belongs to, and marks it for the day's end.
func (r *replay) holding(account record.Account, symbol string) *Holding {
	at := place{account, r.underlying(symbol)}
	h := r.holdings[at]
	if h == nil {
		h = &Holding{Account: account, Symbol: at.symbol, positions: map[side]*position{}}
		h.Sheltered = account.Sheltered() || slices.ContainsFunc(r.options.Sheltered, account.Matches)
		r.holdings[at] = h
	}
	if !h.touched {
		h.touched, r.touched = true, append(r.touched, h)
	}
	return h
}

func (r *replay) reserveTouched() {
	for _, h := range r.touched {
		h.reserve(r.today)
	}
}

func (r *replay) endDay() {
	r.reserveTouched()
	r.forgetOldWindows()
	for _, h := range r.touched {
		markRolls(h.dayTrades)
		if wheel, ended := h.turnWheel(r.today); ended {
			r.Wheels = append(r.Wheels, wheel)
		}
		h.touched, h.dayTrades = false, nil
	}
	if r.touched = r.touched[:0]; r.today < r.options.Since {
		r.Trades, r.Sales = r.Trades[:0], r.Sales[:0]
	}
}

func (r *replay) finish() {
	for _, h := range slices.SortedFunc(maps.Values(r.holdings), func(a, b *Holding) int {
		return cmp.Or(cmp.Compare(a.Account, b.Account), cmp.Compare(a.Symbol, b.Symbol))
	}) {
		if h.list(); len(h.Lots)+len(h.Options) > 0 {
			r.Holdings = append(r.Holdings, h)
		}
	}
	for _, sale := range r.Sales {
		sale.adoptBrokersWash()
	}
	r.flagDividends()
}

func (r *replay) flag(kind FlagKind, account record.Account, symbol, format string, args ...any) {
	r.Flags = append(r.Flags, Flag{kind, account, r.today, symbol, fmt.Sprintf(format, args...)})
}

// FlagsOn adds to the flags every option that is still open after its expiry.
func (l *Ledger) FlagsOn(today market.Date) []Flag {
	flags := slices.Clone(l.Flags)
	for _, h := range l.Holdings {
		for _, lot := range h.Options {
			if lot.Contract.Expiry < today {
				flags = append(flags, Flag{OpenAfterExpiry, h.Account, lot.Contract.Expiry, lot.Symbol,
					fmt.Sprintf("The %s has expired, but the books do not show how it ended.", lot.Contract)})
			}
		}
	}
	return flags
}

// moneyPlaces is finer than any broker's fee, so that sharing out loses nothing that one could see.
const moneyPlaces = 6

// share is part/whole of an amount.
func share(amount, part, whole decimal.Decimal) decimal.Decimal {
	if amount.IsZero() || part.Equal(whole) {
		return amount
	}
	return amount.Mul(part).DivRound(whole, moneyPlaces)
}

// Per is an amount for each of so many shares or contracts.
func Per(amount, count decimal.Decimal) decimal.Decimal {
	if count.IsZero() {
		return decimal.Zero
	}
	return amount.DivRound(count, moneyPlaces)
}

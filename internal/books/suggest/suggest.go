// Package suggest chooses three covered calls for a holding's free shares, by the user's rules. It is pure.
package suggest

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/shopspring/decimal"

	"outcry/internal/books/ledger"
	"outcry/internal/books/record"
	"outcry/internal/books/report"
	"outcry/internal/market"
	"outcry/internal/trading/strategy"
	"outcry/internal/wording"
)

// Deltas are what the three calls aim at.
type Deltas struct {
	Conservative float64 `yaml:"conservative"`
	Balanced     float64 `yaml:"balanced"`
	Aggressive   float64 `yaml:"aggressive"`
}

// Validate demands three rising deltas.
func (d Deltas) Validate() error {
	if d.Conservative > 0 && d.Conservative < d.Balanced && d.Balanced < d.Aggressive && d.Aggressive < 1 {
		return nil
	}
	return errors.New("the deltas must rise from conservative to aggressive, between 0 and 1")
}

// tradable applies the rules gate's limits on price, width and open interest. A chain file may not give the last.
func tradable(option market.Option, rules strategy.Gate) bool {
	narrow := option.Width() <= market.OptionTick(option.Root, false, 0) || float64(option.Width()) <= float64(rules.MaxBidAsk)*float64(option.Mid())
	return option.TwoSided() && narrow && option.Bid >= rules.MinPrice && (option.OpenInterest < 0 || option.OpenInterest >= rules.MinOpenInterest)
}

// Call is one suggestion.
type Call struct {
	// Style is conservative, balanced or aggressive.
	Style    string          `json:"style"`
	Symbol   string          `json:"symbol"`
	Contract market.Contract `json:"contract"`
	Days     int             `json:"days"`
	Bid      market.Price    `json:"bid"`
	Ask      market.Price    `json:"ask"`
	// Premium is for all the contracts, at the bid.
	Premium decimal.Decimal `json:"premium"`
	// Yield is the bid over the stock's price, for a year of such calls.
	Yield    market.Fraction `json:"annualised_yield"`
	Delta    decimal.Decimal `json:"delta"`
	IfCalled report.Outcome  `json:"if_called"`
	Standing ledger.Standing `json:"standing"`
	Warnings []string        `json:"warnings"`
}

// Suggestion is the calls for one holding.
type Suggestion struct {
	Account   record.Account        `json:"account"`
	Symbol    string                `json:"symbol"`
	Price     market.Price          `json:"price"`
	Free      decimal.Decimal       `json:"free_shares"`
	Contracts decimal.Decimal       `json:"contracts"`
	Reserves  []*ledger.Reservation `json:"reserves,omitempty"`
	Calls     []Call                `json:"calls"`
	// Notes hold for every call, or say why there is none.
	Notes []string `json:"notes"`
}

var sharesPerContract = decimal.New(market.SharesPerContract, 0)

// Coverable is the number of calls that a holding's free shares could cover.
func Coverable(h *ledger.Holding) decimal.Decimal {
	return h.Totals().Free.Div(sharesPerContract).Floor()
}

// None is a suggestion with no calls, and the reason.
func None(h *ledger.Holding, reason string) Suggestion {
	return Suggestion{Account: h.Account, Symbol: h.Symbol, Free: h.Totals().Free, Contracts: Coverable(h), Calls: []Call{}, Notes: []string{reason}}
}

type candidate struct {
	market.Option
	delta float64
}

// For chooses the calls. All share one expiry, so that they differ only in the strike.
func For(h *ledger.Holding, seen Market, rules strategy.StructureRules, deltas Deltas) Suggestion {
	today := market.DateOf(seen.Now)
	candidates := seen.bestExpiry(rules, today)
	if len(candidates) == 0 {
		return None(h, fmt.Sprintf("No out-of-the-money %s call passes your rules on expiry, price, bid-ask width and open interest.", h.Symbol))
	}
	s := None(h, "")
	s.Contracts = decimal.Max(rules.Size.Of(s.Free).Div(sharesPerContract).Floor(), decimal.New(1, 0))
	s.Price, s.Reserves = seen.spot(), h.WouldReserve(s.Contracts.Mul(sharesPerContract), today)
	s.Notes = seen.notes(h, s.Reserves, candidates[0].Expiry)
	conditions := seen.Conditions()
	chosen := nearestDeltas(candidates, deltas)
	for at, style := range []string{"conservative", "balanced", "aggressive"} {
		if option := chosen[at]; option != nil {
			s.Calls = append(s.Calls, s.call(style, *option, conditions[option.Symbol()], seen, h.Sheltered))
		}
	}
	if len(s.Calls) < len(chosen) {
		s.Notes = append(s.Notes, fmt.Sprintf("Only %s passed your rules.", wording.Count(len(s.Calls), "strike")))
	}
	return s
}

// bestExpiry gives one expiry's candidates, the highest strike first. It
// prefers one with a full choice, then over 30 days, which the tax rules favour.
func (m Market) bestExpiry(rules strategy.StructureRules, today market.Date) []candidate {
	byExpiry := map[market.Date][]candidate{}
	for _, option := range slices.Backward(m.Chain.Options) {
		days := int(option.Expiry - today)
		if option.Right != market.Call || option.Adjusted() || option.Strike < m.spot() || days < max(rules.MinDays, 1) || days > rules.MaxDays {
			continue
		}
		if _, delta, known := m.priced(option); known && tradable(option, rules.Gate) {
			byExpiry[option.Expiry] = append(byExpiry[option.Expiry], candidate{option, delta})
		}
	}
	if len(byExpiry) == 0 {
		return nil
	}
	distance := func(expiry market.Date) int {
		days := int(expiry - today)
		off := max(days-rules.DaysOut, rules.DaysOut-days)
		if days <= 30 && rules.DaysOut > 30 {
			off += 1000
		}
		return off
	}
	return byExpiry[slices.MinFunc(slices.Collect(maps.Keys(byExpiry)), func(a, b market.Date) int {
		return cmp.Or(min(len(byExpiry[b]), 3)-min(len(byExpiry[a]), 3), distance(a)-distance(b), cmp.Compare(a, b))
	})]
}

// nearestDeltas gives each style a strike of its own, in order, with the least
// miss overall. With fewer than three strikes, some styles get none.
func nearestDeltas(candidates []candidate, deltas Deltas) (best [3]*candidate) {
	targets, least := []float64{deltas.Conservative, deltas.Balanced, deltas.Aggressive}, math.Inf(1)
	var choose func(style, from int, chosen [3]*candidate, miss float64)
	choose = func(style, from int, chosen [3]*candidate, miss float64) {
		if miss >= least {
			return
		}
		if style == len(targets) {
			best, least = chosen, miss
			return
		}
		for at := from; at < len(candidates); at++ {
			with := chosen
			with[style] = &candidates[at]
			choose(style+1, at+1, with, miss+math.Abs(candidates[at].delta-targets[style]))
		}
		choose(style+1, from, chosen, miss+float64(len(targets)))
	}
	choose(0, 0, best, 0)
	return best
}

func (s Suggestion) call(style string, option candidate, conditions ledger.Conditions, seen Market, sheltered bool) Call {
	today := market.DateOf(seen.Now)
	call := Call{
		Style: style, Symbol: option.Symbol(), Contract: option.Contract, Days: int(option.Expiry - today), Bid: option.Bid, Ask: option.Ask,
		Premium: option.Bid.Decimal().Mul(sharesPerContract).Mul(s.Contracts), Delta: conditions.Delta.Decimal.Round(2),
		Standing: ledger.StandingOf(option.Contract, today, &conditions), Warnings: []string{},
	}
	call.Yield = market.Fraction(math.Round(1e4*option.Bid.Float()/s.Price.Float()*365/float64(call.Days)) / 1e4)
	call.IfCalled = report.IfCalled(option.Contract, decimal.NewNullDecimal(call.Premium), s.Reserves)
	if under := call.IfCalled.UnderBasis; under.IsPositive() {
		call.Warnings = append(call.Warnings, fmt.Sprintf("The %s strike is under your basis of %s.", option.Strike, market.Dollars(under)))
	}
	if call.Standing.Pauses() && !sheltered {
		call.Warnings = append(call.Warnings, fmt.Sprintf("The call is %s. %s", call.Standing, report.Effect(call.Standing, s.Reserves, today)))
	}
	return call
}

func (m Market) notes(h *ledger.Holding, reserves []*ledger.Reservation, expiry market.Date) []string {
	notes, today := []string{}, market.DateOf(m.Now)
	if m.Practice && !h.Account.Simulated() {
		notes = append(notes, "These are the practice market's made-up prices. For real ones, add Alpaca keys or put a chain file in the inbox.")
	}
	switch {
	case m.Fund:
	case m.Earnings < today:
		notes = append(notes, "The next earnings date is unknown.")
	case m.Earnings <= expiry:
		notes = append(notes, fmt.Sprintf("Earnings on %s come before expiry.", m.Earnings.Format("January 2")))
	}
	for _, dividend := range m.Dividends {
		if dividend.ExDate > today && dividend.ExDate <= expiry {
			notes = append(notes, fmt.Sprintf("It goes ex-dividend on %s, for %s. A call in the money by then may be assigned early, and the dividend lost.",
				dividend.ExDate.Format("January 2"), dividend.Amount.Dollars()))
		}
	}
	if h.Sheltered {
		notes = append(notes, "The account is sheltered, so no gain is taxed.")
	} else if !h.OldestFirst(reserves) {
		notes = append(notes, "The gain is on the lots that would be reserved, which are not your oldest. "+report.ChoosingLots(h.Account))
	}
	return notes
}

package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"outcry/internal/books/ledger"
	"outcry/internal/books/record"
	"outcry/internal/market"
	"outcry/internal/wording"
)

// Selection narrows the books. What is zero selects all.
type Selection struct {
	// Account is words of an account's name.
	Account string `json:"account,omitempty"`
	Symbol  string `json:"symbol,omitempty"`
	Year    int    `json:"year,omitempty"`
}

// Has reports whether something in an account, on a stock or its option, is selected.
func (s Selection) Has(account record.Account, symbol string) bool {
	return (s.Account == "" || account.Matches(s.Account)) && (s.Symbol == "" || market.Underlying(symbol) == s.Symbol)
}

// Of is the selected holdings.
func (s Selection) Of(holdings []*ledger.Holding) []*ledger.Holding {
	return slices.DeleteFunc(slices.Clone(holdings), func(h *ledger.Holding) bool { return !s.Has(h.Account, h.Symbol) })
}

// Covers reports a day in the selected year.
func (s Selection) Covers(day market.Date) bool {
	year, _, _ := day.Parts()
	return s.Year == 0 || s.Year == year
}

// Premium is the cash of written options, after fees, on the days it moved.
type Premium struct {
	// Name is a month such as 2026-01, or a stock.
	Name      string          `json:"name,omitempty"`
	Collected decimal.Decimal `json:"collected"`
	PaidBack  decimal.Decimal `json:"paid_back"`
	Net       decimal.Decimal `json:"net"`
}

func (p *Premium) add(cash decimal.Decimal) {
	if p.Net = p.Net.Add(cash); cash.IsPositive() {
		p.Collected = p.Collected.Add(cash)
	} else {
		p.PaidBack = p.PaidBack.Sub(cash)
	}
}

// Gains are realised gains in taxable accounts, with disallowed losses added back.
type Gains struct {
	ShortTerm decimal.Decimal `json:"short_term"`
	LongTerm  decimal.Decimal `json:"long_term"`
	// Index is the result of closed index options, which is taxed 60/40.
	Index      decimal.Decimal `json:"index_options"`
	Disallowed decimal.Decimal `json:"disallowed"`
	// Unknown counts the sales left out for want of a basis or a date.
	Unknown int `json:"unknown"`
}

// Add counts a sale, unless its account is sheltered.
func (g *Gains) Add(sale *ledger.Sale) {
	switch gain := sale.TaxableGain(); {
	case sale.Sheltered:
		return
	case !gain.Valid || sale.Term == "":
		g.Unknown++
	case sale.Term == record.LongTerm:
		g.LongTerm = g.LongTerm.Add(gain.Decimal)
	case sale.Term == record.ShortTerm:
		g.ShortTerm = g.ShortTerm.Add(gain.Decimal)
	default:
		g.Index = g.Index.Add(gain.Decimal)
	}
	g.Disallowed = g.Disallowed.Add(sale.Disallowed)
}

// Income is premium by month and by stock, and realised gains by term.
type Income struct {
	Selection
	Premium Premium   `json:"premium"`
	ByMonth []Premium `json:"by_month"`
	ByName  []Premium `json:"by_name"`
	Gains   Gains     `json:"gains"`
	// Wheels are the runs that ended when their shares went.
	Wheels []ledger.Wheel `json:"wheels"`
}

// IncomeOf sums a ledger.
func IncomeOf(books *ledger.Ledger, selected Selection) Income {
	income := Income{Selection: selected, Wheels: []ledger.Wheel{}}
	months, names := map[string]Premium{}, map[string]Premium{}
	add := func(groups map[string]Premium, name string, cash decimal.Decimal) {
		group := groups[name]
		group.add(cash)
		group.Name = name
		groups[name] = group
	}
	for _, t := range books.Trades {
		if t.Written && !t.Amount.IsZero() && selected.Covers(t.Date) && selected.Has(t.Account, t.Underlying()) {
			income.Premium.add(t.Amount)
			add(months, t.Date.Format("2006-01"), t.Amount)
			add(names, t.Underlying(), t.Amount)
		}
	}
	income.ByMonth = slices.AppendSeq([]Premium{}, maps.Values(months))
	slices.SortFunc(income.ByMonth, func(a, b Premium) int { return cmp.Compare(a.Name, b.Name) })
	income.ByName = slices.AppendSeq([]Premium{}, maps.Values(names))
	slices.SortFunc(income.ByName, func(a, b Premium) int { return cmp.Or(b.Net.Cmp(a.Net), cmp.Compare(a.Name, b.Name)) })
	for _, sale := range books.Sales {
		if selected.Covers(sale.Closed) && selected.Has(sale.Account, sale.Symbol) {
			income.Gains.Add(sale)
		}
	}
	for _, wheel := range books.Wheels {
		if selected.Covers(wheel.To) && selected.Has(wheel.Account, wheel.Symbol) {
			income.Wheels = append(income.Wheels, wheel)
		}
	}
	return income
}

// PremiumSentence gives the premium, fit to speak.
func (i Income) PremiumSentence() string {
	scope := ""
	if i.Symbol != "" {
		scope = " on " + i.Symbol
	}
	if i.Year != 0 {
		scope += fmt.Sprintf(" in %d", i.Year)
	}
	if len(i.ByMonth) == 0 {
		return "No premium" + scope + "."
	}
	return fmt.Sprintf("Net premium%s is %s: %s collected and %s paid to close.",
		scope, market.Dollars(i.Premium.Net), market.Dollars(i.Premium.Collected), market.Dollars(i.Premium.PaidBack))
}

// Sentence gives the premium and the gains, fit to speak.
func (i Income) Sentence() string {
	g := i.Gains
	text := i.PremiumSentence() + fmt.Sprintf(" Realised gains in taxable accounts are %s short-term and %s long-term", market.Dollars(g.ShortTerm), market.Dollars(g.LongTerm))
	if !g.Index.IsZero() {
		text += fmt.Sprintf(", and %s on index options", market.Dollars(g.Index))
	}
	if !g.Disallowed.IsZero() {
		text += fmt.Sprintf(", after %s of wash sales", market.Dollars(g.Disallowed))
	}
	if g.Unknown > 0 {
		text += fmt.Sprintf(", leaving out %s of unknown basis", wording.Count(g.Unknown, "sale"))
	}
	return text + "."
}

// String adds the tables.
func (i Income) String() string {
	parts := []string{i.Sentence()}
	for at, groups := range [][]Premium{i.ByMonth, i.ByName} {
		var rows [][]string
		for _, p := range groups {
			rows = append(rows, []string{p.Name, market.Dollars(p.Collected), market.Dollars(p.PaidBack), market.Dollars(p.Net)})
		}
		if len(rows) > 0 {
			parts = append(parts, Table([]string{"Month", "Stock"}[at]+"\tCollected\tPaid to close\tNet", rows))
		}
	}
	var rows [][]string
	for _, w := range i.Wheels {
		whole := func(amount decimal.Decimal) string {
			return Dollars(decimal.NullDecimal{Decimal: amount, Valid: !w.Incomplete})
		}
		rows = append(rows, []string{w.Symbol, string(w.Account), w.From.String(), w.To.String(), market.Dollars(w.Premium), whole(w.ShareGain), whole(w.Premium.Add(w.ShareGain))})
	}
	if len(rows) > 0 {
		parts = append(parts, Table("Finished wheel\tAccount\tFrom\tTo\tPremium\tOn shares\tTotal", rows))
	}
	return strings.Join(parts, "\n\n")
}

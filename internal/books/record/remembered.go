package record

import (
	"slices"

	"github.com/shopspring/decimal"

	"outcry/internal/market"
)

// People hear of an assignment after a weekend, and round the price they got.
const rememberedDays = 5

var rememberedPriceError = decimal.New(5, -2)

// matchRemembered drops each entry that rests on the user's word alone in
// favour of the broker's own rows for it, which may differ a little in date and price.
func matchRemembered(entries []*Entry) []*Entry {
	matched := map[*Entry]bool{}
	for at, said := range entries {
		if origin := said.Origin(); origin < FromTracker || origin == FromTracker && !said.Kind.Ends() {
			continue
		}
		from, to := at, at
		for from > 0 && entries[from-1].Date >= said.Date-rememberedDays {
			from--
		}
		for to < len(entries) && entries[to].Date <= said.Date+rememberedDays {
			to++
		}
		rows := slices.DeleteFunc(slices.Clone(entries[from:to]), func(row *Entry) bool { return !row.couldConfirm(said) })
		if found := closestDay(rows, said); found != nil {
			absorbAll(found, []*Entry{said})
			matched[said] = true
		}
	}
	return slices.DeleteFunc(entries, func(e *Entry) bool { return matched[e] })
}

func (e *Entry) couldConfirm(said *Entry) bool {
	if e.Symbol != said.Symbol || e.Account != said.Account || e.Origin() >= said.Origin() {
		return false
	}
	sameEvent := e.Kind == said.Kind && e.Quantity.Sign() == said.Quantity.Sign() ||
		e.Kind.Ends() && said.Kind.Ends() // the broker knows best how an option ended
	taken := slices.ContainsFunc(e.Evidence, func(row Evidence) bool { return row.Source.Origin == said.Origin() })
	// What was in the books before the user spoke is not what they spoke of.
	known := said.Origin() == FromUser && slices.ContainsFunc(e.Evidence, func(row Evidence) bool {
		return row.Source.ID < said.source().ID
	})
	return sameEvent && !taken && !known && e.Price.Sub(said.Price).Abs().LessThanOrEqual(said.Price.Mul(rememberedPriceError))
}

// closestDay finds one row, or one day's rows, of the size that was said.
func closestDay(rows []*Entry, said *Entry) []*Entry {
	var best []*Entry
	distance := func(day market.Date) market.Date { return max(day-said.Date, said.Date-day) }
	for _, day := range runs(rows, func(a, b *Entry) bool { return a.Date == b.Date }) {
		if at := slices.IndexFunc(day, func(e *Entry) bool { return e.Quantity.Equal(said.Quantity) }); at >= 0 {
			day = day[at : at+1]
		}
		size, _ := total(day)
		fits := size.Equal(said.Quantity.Abs()) || said.Kind.Ends() && said.Origin() == FromUser
		if fits && (best == nil || distance(day[0].Date) < distance(best[0].Date)) {
			best = day
		}
	}
	return best
}

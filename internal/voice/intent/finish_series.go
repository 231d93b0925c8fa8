package intent

import (
	"slices"
	"time"

	"outcry/internal/market"
)

var strikesOf = map[Structure]int{"": 1, CoveredCall: 1, CashSecuredPut: 1, Straddle: 1, Vertical: 2, Strangle: 2, IronCondor: 4}

func (d *draft) finishStrikes() {
	if d.secondLeg != "" {
		d.Structure = Vertical
	}
	for stage, series := range [...]*Series{&d.Series, &d.RollTo} {
		strikes := d.strikes[stage][:d.strikeCount[stage]]
		if len(strikes) == 0 {
			continue
		}
		// A vertical may be given by one strike and its width, and a held spread picked by one.
		enough := len(strikes) == strikesOf[d.Structure] || len(strikes) == 1 && (d.Structure == Vertical || d.intent != Order) || d.intent == Amend && len(strikes) != 3
		d.invalid = d.invalid || !enough || series.Delta != 0 || series.Moneyness != ""
		if len(strikes) == 1 {
			series.Strike = strikes[0]
			if d.Structure == Vertical && series.Width == 0 {
				d.cost += 3 * lastResort
			}
			continue
		}
		series.Strikes = slices.Compact(slices.Sorted(slices.Values(strikes)))
		d.invalid = d.invalid || len(series.Strikes) != len(strikes) || series.Strikes[len(strikes)-1] > 2*series.Strikes[0]
	}
	if d.has(strikeAfterAt) && !d.has(struck) && d.Strike != 0 {
		d.rankStrikeAfterAt()
	}
}

// rankStrikeAfterAt weighs "calls at 140" as a strike, against the same words as a limit.
func (d *draft) rankStrikeAfterAt() {
	switch {
	case d.Strike < 5*market.Dollar || d.Strike%(market.Dollar/2) != 0:
		d.invalid = true
	case d.Side == market.Sell && d.Strike >= 20*market.Dollar && d.intent == Order:
		d.cost -= lessLikely / 4
	default:
		d.cost += lessLikely / 2
	}
}

const (
	// lookBack is how long ago a trade elsewhere, or its expiry, may have been.
	lookBack = 120
	// furthestExpiry is beyond any listed option.
	furthestExpiry = 4 * 365
)

func (d *draft) finishDates() {
	held := d.whens[heldStage]
	from := d.today
	if d.has(past) {
		from = from.AddDays(-lookBack)
	}
	switch d.intent {
	case Premium, ExportBooks:
		d.Year = held.year
		return
	case Chart:
		d.SpanDays = held.length * held.unitDays
		return
	default:
	}
	for stage, series := range [...]*Series{&d.Series, &d.RollTo} {
		parts := d.whens[stage]
		d.invalid = d.invalid || parts.ways() > 1
		if !parts.expiry(series, d.today, from) || max(series.Expiry, series.ExpiryTo) > d.today.AddDays(furthestExpiry) {
			series.Expiry, series.ExpiryFrom, series.ExpiryTo, d.lacks = 0, 0, 0, ExpirySlot
		}
		d.rankDay(parts, series)
	}
	if dated := d.whens[dateStage]; dated.ways() > 0 {
		d.Date = dated.date(d.today, from)
		d.invalid = d.invalid || d.Date == 0
	}
}

// rankDay weighs the 25 of "January 25 calls" as a day, against the same as a strike.
func (d *draft) rankDay(parts when, series *Series) {
	switch {
	case parts.month != 0 && parts.day == 0:
		d.cost += lessLikely / 2
		// In "February 1900 puts" the 19th has swallowed the start of the strike.
		hundreds := series.Strike / (100 * market.Dollar)
		year, month, _ := series.ExpiryTo.Parts()
		if day := market.NewDate(year, month, int(hundreds)); series.Strike%(100*market.Dollar) == 0 && hundreds >= 10 && day <= series.ExpiryTo && day.Weekday() == time.Friday {
			*series, d.lacks = Series{Expiry: day}, StrikeSlot
		}
	case parts.onlyFriday && series.Expiry.Weekday() != time.Friday:
		d.invalid = true
	case parts.day == 0 || parts.ordinal || series.Expiry.Weekday() == time.Friday:
	case series.Expiry.Weekday() == time.Saturday || series.Expiry.Weekday() == time.Sunday:
		d.cost += unlikely
	default:
		d.cost += lessLikely
	}
}

package intent

import (
	"slices"
	"time"

	"outcry/internal/market"
)

// finish turns the spoken parts into slots, and reports whether they make sense together.
func (d *draft) finish() bool {
	if d.closing && d.intent == Order {
		d.intent = Close
	}
	if d.count != 0 {
		d.Quantity = d.count.Decimal()
	}
	d.finishStrikes()
	d.finishDates()
	d.rankPrices()
	if d.intent == Order {
		d.finishOrder()
	}
	if d.intent == Backtest || d.intent == Optimize || d.intent == Research {
		d.Side = d.namedSide
	}
	if d.count%market.Dollar != 0 && (d.isOption() || d.options) || d.needsSize && !d.sized() {
		d.lacks = QuantitySlot
	}
	d.All = d.All || d.whole && (d.intent == Amend || d.intent == CancelOrder)
	if d.Fraction == 1 && d.intent == Close {
		d.Fraction = 0
	}
	return !d.invalid && d.consistent() && d.meant()
}

func (d *draft) consistent() bool {
	for _, contradiction := range [...]bool{
		d.AtMarket && d.Limit != 0,
		d.NoStop && (d.Stop != 0 || d.StopPercent != 0),
		d.Opening && d.closing,
		d.Fraction > 1,
		d.Shares && (d.isOption() || d.hasStrike() || d.hasExpiry()),
		d.bareStrike && !d.struck && d.Strikes == nil && d.intent != Amend && d.intent != Quote,
		d.intent == Order && d.Side == "" && d.Symbol == "",
		// These two are "sell two contracts of my Apple", a close, and "close all my positions".
		d.intent == Order && d.owned && d.Side == market.Sell && !d.isOption(),
		d.intent == Close && d.whole && d.Symbol == "" && !d.isOption() && !d.Shares,
		d.needsStruck && !d.struck && d.Strike != 0,
		d.intent == Close && (d.hasStop() || d.hasTarget()),
		// "Cancel the order" means the staged one.
		d.needsPick && !d.owned && d.Symbol == "" && d.Side == "" && !d.isOption(),
		d.intent == Amend && d.shaky && d.Symbol != "", // "make it work"
		d.intent == Amend && d.count%market.Dollar != 0,
		d.intent == RecordTrade && d.Event == Traded && d.Account == "",
		d.intent == Roll && (d.Shares || d.ceiling),
		// "Sell at 240 or lower" waits for a fall, which a limit does not.
		d.ceiling && d.Side != market.Buy && d.intent.trades() || d.floor && d.Side == market.Buy,
	} {
		if contradiction {
			return false
		}
	}
	return true
}

// trades reports the intents that can stage something.
func (i Intent) trades() bool { return i == Order || i == Close || i == CloseAll || i == Roll }

// meant refuses what is more likely talk than a command.
func (d *draft) meant() bool {
	if d.clarity == ordinary && (!d.noun || d.doubt > leastDoubt) {
		return false
	}
	if d.question && !d.request && (d.intent.trades() || d.intent == AutopilotOn) {
		return false
	}
	if !d.intent.trades() {
		return true
	}
	sized := d.sized() && !d.article
	switch {
	case d.hedged && !d.please: // "would you buy Tesla" asks for an opinion
		return false
	case d.intent == CloseAll:
		return true
	case d.Symbol == "" && (d.casual || d.intent == Close) && !d.owned && !sized: // "close call"
		return false
	case d.Shares && !d.sized() && d.doubt > familiarDoubt && d.intent == Order: // "buy some Nike shoes"
		return false
	case d.noun, d.Symbol == "" && d.doubt == 0:
		return true
	case d.shaky && d.Limit == 0: // "buy two apples", "close to Target"
		return false
	case d.casual && !d.owned && d.count < 5*market.Dollar && d.Dollars == 0: // "get me Netflix"
		return false
	}
	return sized || !d.article && d.doubt == 0 && !d.repeated && d.clarity == distinct
}

func (d *draft) finishOrder() {
	if d.secondLeg != "" {
		d.joinLegs()
	}
	if d.owned && d.Side == market.Sell && d.Right == market.Call && d.Structure == "" {
		d.Structure = CoveredCall
	}
	if d.options && !d.isOption() && d.lacks == "" {
		d.lacks = RightSlot
	}
	switch {
	case d.Credit && d.Structure != "":
		set(d, &d.namedSide, market.Sell)
	case d.debit && d.Structure != "":
		set(d, &d.namedSide, market.Buy)
	}
	d.Credit = false
	switch {
	case d.Side == market.Sell && d.namedSide == market.Buy:
		d.Side = ""
	case d.namedSide != "":
		// Traders "buy" a credit spread to open it.
		d.Side = d.namedSide
	case d.Side == "" && (d.Structure == CoveredCall || d.Structure == CashSecuredPut || d.Structure == IronCondor):
		d.Side = market.Sell
	case d.Side == market.Buy && (d.Structure == CoveredCall || d.Structure == CashSecuredPut):
		d.Side = ""
	}
	// "Sell 100 Apple, stop 240" is a stop order, and must not sell now.
	if d.Side == market.Sell && !d.isOption() && !d.Opening && (d.Stop != 0 || d.StopPercent != 0 || d.hasTarget()) {
		d.invalid = true
	}
	if !d.sized() {
		d.cost += lessLikely / 4
	}
}

// joinLegs makes a vertical of "buy the 140 call and sell the 150". Its side is that of the dearer leg.
func (d *draft) joinLegs() {
	if d.secondLeg != d.Side.Opposite() || len(d.Strikes) != 2 {
		d.invalid = true
		return
	}
	if firstIsLower := d.strikes[heldStage][0] == d.Strikes[0]; firstIsLower != (d.Right == market.Call) {
		d.Side = d.secondLeg
	}
}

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
	if d.strikeAfterAt && !d.struck && d.Strike != 0 {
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
	if d.past {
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

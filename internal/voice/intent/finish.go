package intent

import (
	"slices"

	"outcry/internal/market"
)

// finish turns the spoken parts into slots, and reports whether they make sense together.
func (d *draft) finish() bool {
	if d.has(toClose) && d.intent == Order {
		d.intent = Close
	}
	if d.count != 0 {
		d.Quantity = d.count.Decimal()
	}
	d.finishStrikes()
	d.finishDates()
	d.rankPrices()
	switch d.intent {
	case Order:
		d.finishOrder()
	case Close, Roll:
		d.finishExit()
	case Backtest, Optimize, Research, Quote:
		d.Side = d.namedSide
	case Amend, CancelOrder:
		d.All = d.All || d.has(wholeOf)
	default:
	}
	if d.count%market.Dollar != 0 && (d.isOption() || d.Options) || d.has(needsSize) && !d.sized() {
		d.lacks = QuantitySlot
	}
	d.DayOrder = d.DayOrder && d.intent == Amend
	if d.has(relative) && d.intent == MoveStop {
		d.StopStep, d.Limit = d.Limit, 0
	} else if d.has(relative) {
		d.Step, d.Limit = d.Limit, 0
	}
	d.Options = d.Options && !d.isOption() && d.intent != Order
	return !d.invalid && d.consistent() && d.suitsIntent() && d.meant()
}

// consistent refuses slots that contradict each other.
func (d *draft) consistent() bool {
	return !anyOf(
		d.AtMarket && d.Limit != 0,
		d.Peg != "" && (d.AtMarket || d.Limit != 0),
		d.has(relative) && d.Direction == "",
		d.DayOrder && d.GoodTillCancelled,
		d.NoStop && (d.Stop != 0 || d.StopPercent != 0),
		d.Opening && d.has(toClose),
		d.Fraction > 1,
		d.Shares && (d.isOption() || d.hasStrike() || d.hasExpiry()),
		d.has(needsStruck) && !d.has(struck) && d.Strike != 0,
		d.has(leadingStrike) && !d.has(struck) && d.Strikes == nil && d.intent != Amend && d.intent != Quote,
		// "Sell at 240 or lower" waits for a fall, which a limit does not.
		d.has(ceiling) && d.Side != market.Buy && d.intent.trades() || d.has(floor) && d.Side == market.Buy,
	)
}

// suitsIntent refuses what a pattern lets through but its intent cannot mean.
func (d *draft) suitsIntent() bool {
	switch d.intent {
	case Order:
		// "Sell two contracts of my Apple" is a close.
		return !anyOf(d.Side == "" && d.Symbol == "", d.has(owned) && d.Side == market.Sell && !d.isOption())
	case Close:
		// "Close all my positions" is CloseAll, and "close my calls today" names no expiry.
		return !anyOf(d.has(wholeOf) && d.Symbol == "" && !d.isOption() && !d.Options && !d.Shares,
			d.has(lateDate) && !d.has(expiring) && d.whens[heldStage].exact == d.today && d.whens[heldStage].unitDays == 0)
	case Roll:
		// "Up to 270" is the new strike, and "up a month" is a slip for "out a month".
		return !anyOf(d.Shares, d.has(ceiling), d.Direction == "" && d.RollTo.Width != 0 && d.Structure == "", d.RollTo.Width > furthestRoll,
			d.Direction != "" && d.RollTo.DaysOut != 0 && d.RollTo.Width == 0 && !d.RollTo.hasStrike() && !d.has(further|struck))
	case CancelOrder:
		// "Cancel the order" means the staged one.
		return anyOf(!d.has(needsPick), d.has(owned), d.Symbol != "", d.Side != "", d.isOption())
	case Amend:
		// "Make it work" is not "make it Merck".
		return !anyOf(d.has(guessedSubject) && d.Symbol != "", d.count%market.Dollar != 0)
	case RecordTrade:
		return d.Event != Traded || d.Account != ""
	default:
		return true
	}
}

func anyOf(conditions ...bool) bool { return slices.Contains(conditions, true) }

// neverAsked are the commands that a question mark turns into no command.
var neverAsked = []Intent{Order, Close, CloseAll, Roll, CancelOrder, Reprice, MoveStop, MoveTarget, Manage, AutopilotOn, RoboStart, TakeSuggestion, DoThat}

// trades reports the intents that can stage something.
func (i Intent) trades() bool { return i == Order || i == Close || i == CloseAll || i == Roll }

// meant refuses what is more likely talk than a command.
func (d *draft) meant() bool {
	if d.clarity == ordinary && (!d.has(tradingNoun) || d.doubt > leastDoubt) {
		return false
	}
	if d.question && !d.has(request) && slices.Contains(neverAsked, d.intent) {
		return false
	}
	if !d.intent.trades() || d.Symbol != "" && !d.has(hedged) && d.objection() == noStopOrders {
		return true
	}
	sized := d.sized() && !d.has(article)
	switch {
	case d.has(hedged) && !d.please: // "would you buy Tesla" asks for an opinion
		return false
	case d.intent == CloseAll:
		return true
	case d.Symbol == "" && (d.has(casual) || d.intent == Close) && !d.has(owned) && !sized: // "close call"
		return false
	case d.Shares && !d.sized() && d.doubt > familiarDoubt && d.intent == Order: // "buy some Nike shoes"
		return false
	case d.has(tradingNoun), d.Symbol == "" && d.doubt == 0:
		return true
	case d.has(guessedSubject) && d.Limit == 0: // "buy two apples", "close to Target"
		return false
	case d.has(casual) && !d.has(owned) && d.count < 5*market.Dollar && d.Dollars == 0: // "get me Netflix"
		return false
	}
	return sized || !d.has(article) && d.doubt == 0 && !d.repeated && d.clarity == distinct
}

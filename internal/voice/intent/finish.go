package intent

import "outcry/internal/market"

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
	switch d.intent {
	case Order:
		d.finishOrder()
	case Close, Roll:
		d.finishExit()
	case Backtest, Optimize, Research:
		d.Side = d.namedSide
	case Amend, CancelOrder:
		d.All = d.All || d.whole
	default:
	}
	if d.count%market.Dollar != 0 && (d.isOption() || d.Options) || d.needsSize && !d.sized() {
		d.lacks = QuantitySlot
	}
	d.Options = d.Options && !d.isOption() && d.intent != Order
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
		d.intent == Close && d.whole && d.Symbol == "" && !d.isOption() && !d.Options && !d.Shares,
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

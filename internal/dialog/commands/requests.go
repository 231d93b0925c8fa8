package commands

import (
	"cmp"
	"slices"

	"github.com/shopspring/decimal"

	"outcry/internal/market"
	"outcry/internal/trading/desk"
	"outcry/internal/trading/strategy"
	"outcry/internal/voice/intent"
)

var spreadShapes = map[intent.Structure]strategy.Shape{
	intent.Vertical: strategy.Vertical, intent.Straddle: strategy.Straddle,
	intent.Strangle: strategy.Strangle, intent.IronCondor: strategy.IronCondor,
}

// moneynessDeltas is what traders usually mean by the words, when they name no strike.
var moneynessDeltas = map[intent.Moneyness]float64{intent.InTheMoney: 0.7, intent.OutOfTheMoney: 0.3}

// shapeOf is empty when the words leave it open.
func shapeOf(slots intent.Slots) strategy.Shape {
	switch {
	case spreadShapes[slots.Structure] != "":
		return spreadShapes[slots.Structure]
	case slots.Right != "":
		return strategy.Single
	case slots.Shares:
		return strategy.Stock
	default:
		return ""
	}
}

func sellsPremium(slots intent.Slots) bool {
	return slots.Structure == intent.CoveredCall || slots.Structure == intent.CashSecuredPut
}

func strikesOf(series intent.Series) []market.Price {
	if series.Strike != 0 {
		return []market.Price{series.Strike}
	}
	return series.Strikes
}

func seriesRequest(series intent.Series) strategy.Request {
	return strategy.Request{
		Strikes: strikesOf(series), Width: series.Width, AtTheMoney: series.Moneyness == intent.AtTheMoney,
		Delta:      cmp.Or(float64(series.Delta), moneynessDeltas[series.Moneyness]),
		ExpiryFrom: cmp.Or(series.Expiry, series.ExpiryFrom), ExpiryTo: cmp.Or(series.Expiry, series.ExpiryTo),
	}
}

func stopOf(slots intent.Slots) strategy.Level {
	return strategy.Level{Price: slots.Stop, Distance: slots.StopPercent}
}

func targetOf(slots intent.Slots) strategy.Level {
	return strategy.Level{Price: slots.Target, Distance: slots.TargetPercent}
}

func (c *Commands) trade(slots intent.Slots) desk.Trade {
	request := seriesRequest(slots.Series)
	request.Shape, request.Side, request.Symbol, request.Right = cmp.Or(shapeOf(slots), strategy.Stock), slots.Side, slots.Symbol, slots.Right
	request.Quantity, request.Dollars = slots.Quantity, slots.Dollars.Decimal()
	request.Limit, request.AtMarket, request.GoodTillCancelled = slots.Limit, slots.AtMarket, slots.GoodTillCancelled
	request.Stop, request.Target, request.NoStop = stopOf(slots), targetOf(slots), slots.NoStop
	if slots.DaysOut != 0 {
		request.ExpiryNear = market.DateOf(c.Now()).AddDays(slots.DaysOut)
	}
	return desk.Trade{Request: request, ToOpen: slots.Opening || sellsPremium(slots) && slots.Side == market.Sell}
}

func selector(slots intent.Slots) desk.Selector {
	series := seriesRequest(slots.Series)
	return desk.Selector{
		ID: slots.ID, Symbol: slots.Symbol, Shape: shapeOf(slots), Right: slots.Right, Options: slots.Options, All: slots.All,
		Strikes: series.Strikes, ExpiryFrom: series.ExpiryFrom, ExpiryTo: series.ExpiryTo,
	}
}

// positionSelector takes Side as that of the trade which would close the position.
func positionSelector(slots intent.Slots) desk.Selector {
	position := selector(slots)
	if sellsPremium(slots) {
		position.Side = market.Sell
	} else if slots.Side != "" {
		position.Side = slots.Side.Opposite()
	}
	return position
}

func orderSelector(slots intent.Slots) desk.Selector {
	order := selector(slots)
	order.Side = slots.Side
	return order
}

func (c *Commands) action(command intent.Command) desk.Action {
	slots := command.Slots
	switch command.Intent {
	case intent.Close:
		return desk.Close{
			Selector: positionSelector(slots), Quantity: slots.Quantity, Share: slots.Fraction, Dollars: slots.Dollars.Decimal(),
			Limit: slots.Limit, AtMarket: slots.AtMarket, GoodTillCancelled: slots.GoodTillCancelled,
		}
	case intent.CloseAll:
		return desk.CloseEverything{}
	case intent.Roll:
		return c.roll(slots)
	case intent.Reprice:
		return desk.Reprice{Selector: orderSelector(slots), Limit: slots.Limit}
	case intent.MoveStop, intent.MoveTarget:
		return desk.MoveStop{Selector: positionSelector(slots), Stop: stopOf(slots), Target: targetOf(slots), Breakeven: slots.Breakeven, Remove: slots.NoStop}
	case intent.AutopilotOn:
		return desk.AutopilotOn{}
	default:
		return c.trade(slots)
	}
}

func (c *Commands) roll(slots intent.Slots) desk.Roll {
	action := desk.Roll{
		Selector: positionSelector(slots), Quantity: slots.Quantity, To: seriesRequest(slots.RollTo), DaysFurther: slots.RollTo.DaysOut,
		Direction: map[intent.Direction]int{intent.Up: 1, intent.Down: -1}[slots.Direction],
	}
	action.To.Limit, action.To.AtMarket = slots.Limit, slots.AtMarket
	if slots.Fraction != 0 {
		var units decimal.Decimal
		slots.Options = true
		for _, position := range held(c.Desk.Snapshot(), slots) {
			units = units.Add(position.Quantity)
		}
		// A quantity of zero would roll them all, and the desk refuses half a contract.
		action.Quantity = decimal.Max(slots.Fraction.Of(units).Round(3).Floor(), decimal.NewFromFloat(0.5))
	}
	if slots.FromToday {
		action.To.ExpiryNear = market.DateOf(c.Now()).AddDays(slots.RollTo.DaysOut)
	}
	if action.Direction != 0 {
		action.Distance, action.To.Width = slots.RollTo.Width, 0
	}
	return action
}

// asClose is a trade that the desk found to be a close, in the words of one, so that "half" or "all" can size it.
func asClose(command intent.Command) intent.Command {
	if command.Intent == intent.Order {
		command.Intent, command.Shares = intent.Close, cmp.Or(shapeOf(command.Slots), strategy.Stock) == strategy.Stock
	}
	return command
}

// naming changes the slots to name these legs exactly.
func naming(slots intent.Slots, legs strategy.Legs) intent.Slots {
	slots.Symbol, slots.Shares, slots.Options, slots.All = legs.Underlying(), legs.AreShares(), false, false
	slots.Series, slots.Right = intent.Series{Expiry: legs.Expiry()}, ""
	shape := legs.Shape()
	for _, contract := range legs.Contracts() {
		slots.Strikes = append(slots.Strikes, contract.Strike)
		if shape == strategy.Single || shape == strategy.Vertical {
			slots.Right = contract.Right
		}
	}
	if slots.Strikes = slices.Compact(slices.Sorted(slices.Values(slots.Strikes))); len(slots.Strikes) == 1 {
		slots.Strike, slots.Strikes = slots.Strikes[0], nil
	}
	for structure, its := range spreadShapes {
		if its == shape {
			slots.Structure = structure
		}
	}
	return slots
}

// entryTerms is the command that asks for exactly this entry, keeping what else was said.
func entryTerms(said intent.Command, proposal *strategy.Proposal) intent.Command {
	terms := intent.Command{Intent: intent.Order, Slots: naming(said.Slots, proposal.Legs), Guessed: said.Guessed}
	terms.Side, terms.Quantity, terms.Dollars, terms.Opening = market.Buy, proposal.Quantity, 0, true
	if proposal.Limit < 0 {
		terms.Side = market.Sell
	}
	terms.Limit, terms.GoodTillCancelled = 0, proposal.TimeInForce == market.GoodTillCancelled
	if proposal.Fixed {
		terms.Limit = proposal.Limit.Abs()
	}
	return terms
}

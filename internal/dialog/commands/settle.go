package commands

import (
	"fmt"
	"slices"

	"outcry/internal/market"
	"outcry/internal/trading/desk"
	"outcry/internal/trading/strategy"
	"outcry/internal/voice/intent"
)

// Readings of a price differ a hundredfold ("two fifty"), so these can be loose and still choose.
const (
	priceFactor  = 8
	strikeFactor = 2
)

// settle lets the market choose among the readings of a command. A reading is
// never altered, and where two fit the result is a question.
func (c *Commands) settle(command intent.Command) intent.Command {
	switch {
	case len(command.Readings) == 0:
		return command
	case command.Intent == intent.Order || command.Wanted == intent.Order:
		return command.Settle(c.fitsMarket(command.Readings))
	case command.Intent == intent.Reprice || command.Wanted == intent.Reprice:
		return command.Settle(c.fitsWorkingOrder)
	default:
		return command.Settle(c.fitsPosition(command.Slots))
	}
}

func near(spoken, actual, factor market.Price) bool {
	return spoken == 0 || spoken <= actual.Abs()*factor && actual.Abs() <= spoken*factor
}

func pricesNear(slots intent.Slots, value market.Price) bool {
	return near(slots.Limit, value, priceFactor) && near(slots.Stop, value, priceFactor) && near(slots.Target, value, priceFactor)
}

// fitsMarket tries the stock's price first, which mostly settles it without fetching a chain.
func (c *Commands) fitsMarket(readings []intent.Slots) func(intent.Slots) bool {
	var symbols []string
	for _, reading := range readings {
		symbols = append(symbols, reading.Symbol)
	}
	// Without quotes nothing fits, and the desk then says why there is no order.
	quotes, _ := c.Feed.Quotes(symbols)
	plausible := func(slots intent.Slots) bool {
		spot := quotes[slots.Symbol].Mid()
		if slots.Right == "" && slots.Structure == "" {
			return spot > 0 && pricesNear(slots, spot)
		}
		far := func(strike market.Price) bool { return !near(strike, spot, strikeFactor) }
		return max(slots.Limit, slots.Stop) < spot && !slices.ContainsFunc(strikesOf(slots.Series), far)
	}
	if len(slices.DeleteFunc(slices.Clone(readings), func(slots intent.Slots) bool { return !plausible(slots) })) < 2 {
		return plausible
	}
	prices := map[string]*strategy.Proposal{}
	return func(slots intent.Slots) bool {
		if !plausible(slots) {
			return false
		}
		unit := intent.Slots{Side: slots.Side, Symbol: slots.Symbol, Right: slots.Right, Structure: slots.Structure, Series: slots.Series}
		key := fmt.Sprint(unit)
		if _, known := prices[key]; !known {
			prices[key], _ = c.unitOf(unit)
		}
		return prices[key] != nil && pricesNear(slots, prices[key].Limit)
	}
}

func (c *Commands) fitsPosition(likeliest intent.Slots) func(intent.Slots) bool {
	return func(slots intent.Slots) bool {
		return slices.ContainsFunc(held(c.Desk.Snapshot(), slots), func(position desk.Position) bool {
			if contracts := position.Legs.Contracts(); len(contracts) > 0 {
				strike := contracts[0].Strike
				// "Stop at 130" on the 140 calls may well mean the stock, and must not quietly become $1.30.
				level := max(slots.Stop, slots.Target)
				if level == max(likeliest.Stop, likeliest.Target) && (level-strike).Abs() < strike/4 {
					return true
				}
				if !near(slots.RollTo.Strike, strike, strikeFactor) {
					return false
				}
			}
			return pricesNear(slots, position.Mark) || pricesNear(slots, position.Entry)
		})
	}
}

func (c *Commands) fitsWorkingOrder(slots intent.Slots) bool {
	return slices.ContainsFunc(workingFor(c.Desk.Snapshot(), slots), func(order desk.WorkingOrder) bool { return pricesNear(slots, order.Limit) })
}

// held is every position that the words could mean.
func held(snapshot *desk.Snapshot, slots intent.Slots) []desk.Position {
	slots.All = true
	found, _ := snapshot.Find(positionSelector(slots))
	return found
}

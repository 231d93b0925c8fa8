package commands

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/shopspring/decimal"

	"outcry/internal/market"
	"outcry/internal/trading/desk"
	"outcry/internal/trading/strategy"
	"outcry/internal/voice/intent"
)

const errNoRollPrice desk.Objection = "A roll goes as two orders, so it takes no net price. Leave the price out."

// priced turns "at the bid" or "up a nickel" into the number that it stands
// for. It fails sooner than let such a command go with no price at all.
func (c *Commands) priced(command intent.Command) (intent.Command, error) {
	switch {
	case command.Intent == intent.Roll && (command.Limit != 0 || command.Peg != "" || command.Credit):
		return command, errNoRollPrice
	case command.StopStep != 0:
		return c.steppedStop(command)
	case command.Step == 0 && command.Peg == "":
		return command, nil
	}
	// The desk says what is wrong with the rest of the command, or asks which was meant.
	ticket, err := c.Desk.Preview(desk.Order{Action: c.action(command), Origin: desk.User})
	if err != nil {
		return command, err
	}
	var legs strategy.Legs
	switch {
	case command.Intent == intent.Reprice:
		order, err := only(workingFor(c.Desk.Snapshot(), command.Slots), "working order")
		if err != nil || command.Step != 0 {
			command.Limit, command.Step = command.Stepped(order.Limit), 0
			return command, cmp.Or(err, positive(command.Limit), positive(order.Limit))
		}
		legs = order.Legs
	case ticket.Proposal != nil:
		legs = ticket.Proposal.Legs
		command.Slots = naming(command.Slots, legs)
	case ticket.Refusal != nil:
		return command, desk.Objection(ticket.Refusal.Error())
	default:
		position, err := c.onlyPosition(asClose(command).Slots)
		if err != nil {
			return command, err
		}
		legs = position.Legs.Closing()
	}
	command.Limit, err = c.pegged(legs, command.Peg)
	return command, err
}

func (c *Commands) steppedStop(command intent.Command) (intent.Command, error) {
	if _, err := c.Desk.Snapshot().Find(positionSelector(command.Slots)); err != nil {
		return command, err
	}
	position, err := c.onlyPosition(command.Slots)
	if err != nil {
		return command, err
	}
	if position.Stop == nil {
		return command, desk.Objection("That has no stop to move. Name the price.")
	}
	command.Stop, command.StopStep = command.Stepped(position.Stop.Abs()), 0
	return command, positive(command.Stop)
}

// onlyPosition also refuses one leg of a spread, whose price is not the position's.
func (c *Commands) onlyPosition(slots intent.Slots) (desk.Position, error) {
	found := slices.CompactFunc(held(c.Desk.Snapshot(), slots), func(a, b desk.Position) bool { return slices.Equal(a.Legs, b.Legs) })
	position, err := only(found, "position")
	if err == nil && len(position.Legs) > 1 && shapeOf(slots) == strategy.Single && slots.Strike != 0 {
		err = desk.Objection("That is one leg of a spread. Name the price.")
	}
	return position, err
}

func only[T any](found []T, noun string) (one T, err error) {
	if len(found) != 1 {
		return one, desk.Objection("One price cannot serve more than one " + noun + ". Name one.")
	}
	return found[0], nil
}

func positive(price market.Price) error {
	if price <= 0 {
		return desk.Objection("That leaves no price. Name one.")
	}
	return nil
}

// workingFor is the working orders that the words could mean.
func workingFor(snapshot *desk.Snapshot, slots intent.Slots) []desk.WorkingOrder {
	return slices.DeleteFunc(slices.Clone(snapshot.Orders), func(order desk.WorkingOrder) bool {
		its := naming(intent.Slots{}, order.Legs)
		return slots.ID != "" && slots.ID != order.ID || slots.Symbol != "" && slots.Symbol != its.Symbol ||
			slots.Side != "" && slots.Side != order.Side || slots.Right != "" && slots.Right != its.Right ||
			slots.Strike != 0 && !slices.Contains(strikesOf(its.Series), slots.Strike) || slots.Shares && !its.Shares
	})
}

// quoteOf is the market in some legs as traders give it: without a sign, and the bid below the ask.
func (c *Commands) quoteOf(legs strategy.Legs) (quote market.Quote, credit bool, err error) {
	var symbols []string
	for _, leg := range legs {
		symbols = append(symbols, leg.Symbol)
	}
	quotes, err := c.Feed.Quotes(symbols)
	quote, quoted := legs.Net(quotes)
	if !quoted {
		return quote, false, cmp.Or(err, fmt.Errorf("there is no two-sided market in the %s", legs.Name()))
	}
	if credit = quote.Mid() < 0; credit {
		quote.Bid, quote.Ask = -quote.Ask, -quote.Bid
	}
	quote.Bid = max(quote.Bid, 0)
	return quote, credit, nil
}

// pegged rounds a midpoint to a price step in the user's favour.
func (c *Commands) pegged(legs strategy.Legs, peg intent.Peg) (market.Price, error) {
	quote, credit, err := c.quoteOf(legs)
	switch {
	case err != nil:
		return 0, err
	case quote.Indicative && c.Desk.Snapshot().Account == market.Live:
		return 0, desk.Objection("The quote is only indicative, so name the price.")
	case peg == intent.Bid:
		return quote.Bid, positive(quote.Bid)
	case peg == intent.Ask:
		return quote.Ask, nil
	}
	tick := legs.Tick(quote.Mid(), legs.QuotedInPennies(quote))
	if credit {
		return quote.Mid().Ceil(tick), nil
	}
	return max(quote.Mid().Floor(tick), tick), nil
}

// unitOf is one unit of what the words describe, as the desk would choose it.
func (c *Commands) unitOf(slots intent.Slots) (*strategy.Proposal, error) {
	slots.Quantity, slots.Opening = decimal.NewFromInt(1), true
	ticket, err := c.Desk.Preview(desk.Order{Action: c.trade(slots), Origin: desk.User})
	if err == nil && ticket.Proposal == nil {
		err = desk.Objection(ticket.Refusal.Checks[len(ticket.Refusal.Checks)-1:].Reasons(1))
	}
	return ticket.Proposal, err
}

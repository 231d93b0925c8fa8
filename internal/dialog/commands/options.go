package commands

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"outcry/internal/dialog"
	"outcry/internal/market"
	"outcry/internal/market/pricing"
	"outcry/internal/voice/intent"
)

const (
	// usualDaysOut is the expiry that a question means when it names none.
	usualDaysOut = 30
	// expirySearchDays always spans a monthly expiry on each side.
	expirySearchDays = 21
)

var errWhichSymbol = errors.New("say which stock")

// chainFor is the options of the one expiry that the words mean.
func (c *Commands) chainFor(symbol string, series intent.Series) (market.Chain, error) {
	if symbol == "" {
		return market.Chain{}, errWhichSymbol
	}
	today := market.DateOf(c.Now())
	aim := today.AddDays(cmp.Or(series.DaysOut, usualDaysOut))
	from, to := aim.AddDays(-expirySearchDays), aim.AddDays(expirySearchDays)
	if series.Expiry != 0 || series.ExpiryFrom != 0 {
		from, to = cmp.Or(series.Expiry, series.ExpiryFrom), cmp.Or(series.Expiry, series.ExpiryTo)
		aim = thirdFriday(from)
	}
	chain, err := c.Feed.Chain(symbol, max(from, today), max(to, today))
	if err != nil {
		return chain, err
	}
	if len(chain.Options) == 0 || to < today {
		return chain, fmt.Errorf("%s has no options that expire %s", symbol, span(from, to))
	}
	expiry := nearest(chain.Options, func(o market.Option) float64 { return float64(o.Expiry - aim) }).Expiry
	chain.Options = slices.DeleteFunc(chain.Options, func(o market.Option) bool { return o.Expiry != expiry })
	return chain, nil
}

func thirdFriday(inMonth market.Date) market.Date {
	year, month, _ := inMonth.Parts()
	fifteenth := market.NewDate(year, month, 15)
	return fifteenth.AddDays(int(time.Friday-fifteenth.Weekday()+7) % 7)
}

func nearest(options []market.Option, distance func(market.Option) float64) market.Option {
	return slices.MinFunc(options, func(a, b market.Option) int { return cmp.Compare(math.Abs(distance(a)), math.Abs(distance(b))) })
}

// optionFor is the one option that a question is about: at the money, unless it says otherwise.
func (c *Commands) optionFor(slots intent.Slots) (market.Option, error) {
	chain, err := c.chainFor(slots.Symbol, slots.Series)
	if err != nil {
		return market.Option{}, err
	}
	right, spot := cmp.Or(slots.Right, market.Call), chain.Spot.Mid()
	options := slices.DeleteFunc(chain.Options, func(o market.Option) bool {
		inTheMoney := o.Intrinsic(spot) > 0
		return o.Right != right || slots.Delta != 0 && o.Greeks == nil ||
			slots.Moneyness == intent.InTheMoney && !inTheMoney || slots.Moneyness == intent.OutOfTheMoney && inTheMoney
	})
	if len(options) == 0 {
		return market.Option{}, fmt.Errorf("no %s %s like that is listed", slots.Symbol, right)
	}
	option := nearest(options, func(o market.Option) float64 {
		if slots.Delta != 0 {
			return math.Abs(o.Greeks.Delta) - float64(slots.Delta)
		}
		return (o.Strike - cmp.Or(slots.Strike, spot)).Float()
	})
	if slots.Strike != 0 && option.Strike != slots.Strike {
		return option, fmt.Errorf("no %s strike is listed; the nearest is the %s", slots.Strike, option)
	}
	return option, nil
}

func (c *Commands) aboutOption(turn *dialog.Turn, describe func(market.Option) string) dialog.Reply {
	command := turn.Settle(func(reading intent.Slots) bool { _, err := c.optionFor(reading); return err == nil })
	if command.Intent == intent.Clarify {
		return dialog.Ask(command)
	}
	option, err := c.optionFor(command.Slots)
	if err != nil {
		return dialog.Fail(err)
	}
	return dialog.Reply{Text: fmt.Sprintf("The %s: %s.%s", option, describe(option), c.caveat(option.Quote)), Data: option}
}

func (c *Commands) optionQuote(_ context.Context, turn *dialog.Turn) dialog.Reply {
	return c.aboutOption(turn, func(option market.Option) string { return bidAndAsk(option.Quote) })
}

func (c *Commands) spreadQuote(slots intent.Slots) dialog.Reply {
	if slots.Structure == intent.Vertical && slots.Right == "" {
		return dialog.Fail(errors.New("say whether it is a call spread or a put spread"))
	}
	if slots.Side = cmp.Or(slots.Side, market.Buy); slots.Structure == intent.IronCondor {
		slots.Side = market.Sell
	}
	unit, err := c.unitOf(slots)
	if err != nil {
		return dialog.Fail(err)
	}
	quote, _, err := c.quoteOf(unit.Legs)
	if err != nil {
		return dialog.Fail(err)
	}
	return dialog.Reply{Text: fmt.Sprintf("The %s: %s.%s", unit.Legs.Name(), bidAndAsk(quote), c.caveat(quote)), Data: quote}
}

func (c *Commands) volatility(_ context.Context, turn *dialog.Turn) dialog.Reply {
	reply := c.aboutOption(turn, func(option market.Option) string {
		if option.IV == 0 {
			return "the feed gives no implied volatility"
		}
		return "implied volatility " + percent(option.IV)
	})
	option, found := reply.Data.(market.Option)
	if !found || option.IV == 0 || turn.Right != "" || turn.Strike != 0 {
		return reply
	}
	expected := option.IV * math.Sqrt(pricing.YearsUntil(option.Expiry, c.Now()))
	text := []string{fmt.Sprintf("%s implied volatility is %s, a move of %s either way by %s.",
		turn.Symbol, percent(option.IV), percent(expected), option.Expiry.Format("January 2"))}
	if realised := pricing.RealisedVolatility(c.dailyBars(turn.Symbol, usualDaysOut), 252); realised > 0 {
		text = append(text, fmt.Sprintf("Realised over the last month is %s.", percent(realised)))
	}
	reply.Text = strings.Join(text, " ") + c.caveat(option.Quote)
	return reply
}

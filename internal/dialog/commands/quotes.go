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
	"outcry/internal/market/feed"
	"outcry/internal/market/pricing"
	"outcry/internal/voice/intent"
)

const (
	// usualDaysOut is the expiry that a question means when it names none.
	usualDaysOut = 30
	// expirySearchDays always spans a monthly expiry on each side.
	expirySearchDays = 21
	strikesEachSide  = 5
	oldQuote         = 2 * time.Minute
)

var errWhichSymbol = errors.New("say which stock")

// StockQuote is the answer to a question about a stock's price.
type StockQuote struct {
	Symbol string `json:"symbol"`
	market.Quote
	// PreviousClose is zero when it is unknown.
	PreviousClose market.Price `json:"previous_close,omitzero"`
}

func (c *Commands) quote(ctx context.Context, turn *dialog.Turn) dialog.Reply {
	if turn.Right != "" {
		return c.optionQuote(ctx, turn)
	}
	closed := make(chan market.Price, 1)
	go func() { closed <- c.previousClose(turn.Symbol) }()
	quote, err := c.stockQuote(turn.Symbol)
	if err != nil {
		return dialog.Fail(err)
	}
	answer := StockQuote{turn.Symbol, quote, <-closed}
	if !quote.TwoSided() {
		return dialog.Reply{Text: fmt.Sprintf("%s has no two-sided market: %s.", turn.Symbol, bidAndAsk(quote)), Data: answer}
	}
	speech := fmt.Sprintf("%s is %s", turn.Symbol, quote.Mid().Dollars())
	if answer.PreviousClose > 0 {
		speech += ", " + move(quote.Mid().Float()/answer.PreviousClose.Float()-1) + " today"
	}
	speech += "." + c.caveat(quote)
	return dialog.Reply{Text: speech + " " + dialog.Sentence(bidAndAsk(quote)), Speech: speech, Data: answer}
}

func (c *Commands) stockQuote(symbol string) (market.Quote, error) {
	quotes, err := c.Feed.Quotes([]string{symbol})
	quote, found := quotes[symbol]
	if !found {
		return quote, cmp.Or(err, fmt.Errorf("there is no quote for %s", symbol))
	}
	return quote, nil
}

func (c *Commands) dailyBars(symbol string, days int) []market.Bar {
	today := market.DateOf(c.Now())
	// A quote is worth giving without its history.
	bars, _ := c.Feed.Bars(symbol, feed.Daily, today.AddDays(-days).At(0, 0), today.At(0, 0).Add(-time.Second))
	return bars
}

func (c *Commands) previousClose(symbol string) market.Price {
	if bars := c.dailyBars(symbol, 7); len(bars) > 0 {
		return bars[len(bars)-1].Close
	}
	return 0
}

// caveat says what is wrong with a quote, if anything is.
func (c *Commands) caveat(quote market.Quote) (text string) {
	if c.Now().Sub(quote.At) > oldQuote {
		text = " That is as of " + quote.At.In(market.NewYork).Format("January 2 at 3:04 PM") + "."
	}
	if quote.Indicative {
		text += " The quote is only indicative."
	}
	return text
}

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

func (c *Commands) chain(_ context.Context, turn *dialog.Turn) dialog.Reply {
	chain, err := c.chainFor(cmp.Or(turn.Symbol, turn.LastSymbol), turn.Series)
	if err != nil {
		return dialog.Fail(err)
	}
	var strikes []market.Price
	for _, option := range chain.Options {
		strikes = append(strikes, option.Strike)
	}
	strikes = slices.Compact(slices.Sorted(slices.Values(strikes)))
	centre := nearest(chain.Options, func(o market.Option) float64 { return (o.Strike - cmp.Or(turn.Strike, chain.Spot.Mid())).Float() })
	at := slices.Index(strikes, centre.Strike)
	strikes = strikes[max(at-strikesEachSide, 0):min(at+strikesEachSide+1, len(strikes))]
	chain.Options = slices.DeleteFunc(chain.Options, func(o market.Option) bool {
		return !slices.Contains(strikes, o.Strike) || turn.Right != "" && o.Right != turn.Right
	})

	heading := fmt.Sprintf("%s is %s. %s options", chain.Underlying, chain.Spot.Mid().Dollars(), centre.Expiry.Format("January 2"))
	var spoken []string
	rows := [][]string{{"", "strike", "bid", "ask", "delta", "IV", "open interest"}}
	for _, option := range chain.Options {
		rows = append(rows, chainRow(option))
		if option.Strike == centre.Strike {
			spoken = append(spoken, fmt.Sprintf("the %s %s is %s", option.Strike, option.Right, option.Mid().Dollars()))
		}
	}
	caveat := c.caveat(centre.Quote)
	return dialog.Reply{Text: heading + "." + caveat + "\n" + table(rows), Speech: heading + ": " + list(spoken) + "." + caveat, Data: chain}
}

func chainRow(option market.Option) []string {
	row := []string{string(option.Right), option.Strike.String(), cents(option.Bid), cents(option.Ask), unknown, unknown, unknown}
	if option.Greeks != nil {
		row[4] = fmt.Sprintf("%.2f", option.Greeks.Delta)
	}
	if option.IV > 0 {
		row[5] = percent(option.IV)
	}
	if option.OpenInterest >= 0 {
		row[6] = fmt.Sprint(option.OpenInterest)
	}
	return row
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

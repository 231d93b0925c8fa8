package commands

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"outcry/internal/dialog"
	"outcry/internal/market"
	"outcry/internal/market/feed"
)

// oldQuote is the age from which a quote is given with its time.
const oldQuote = 2 * time.Minute

// StockQuote is the answer to a question about a stock's price.
type StockQuote struct {
	Symbol string `json:"symbol"`
	market.Quote
	// PreviousClose is zero when it is unknown.
	PreviousClose market.Price `json:"previous_close,omitzero"`
}

func (c *Commands) quote(ctx context.Context, turn *dialog.Turn) dialog.Reply {
	if spreadShapes[turn.Structure] != "" {
		return c.spreadQuote(turn.Slots)
	}
	if turn.Right != "" {
		return c.optionQuote(ctx, turn)
	}
	history := make(chan []market.Bar, 1)
	go func() { history <- c.dailyBars(turn.Symbol, 10) }()
	quote, err := c.stockQuote(turn.Symbol)
	if err != nil {
		return dialog.Fail(err)
	}
	answer := StockQuote{turn.Symbol, quote, previousClose(<-history, market.DateOf(quote.At))}
	if !quote.TwoSided() {
		return dialog.Reply{Text: fmt.Sprintf("%s has no two-sided market: %s.", turn.Symbol, bidAndAsk(quote)), Data: answer}
	}
	speech := fmt.Sprintf("%s is %s", turn.Symbol, quote.Mid().Dollars())
	if answer.PreviousClose > 0 {
		speech += ", " + move(quote.Mid().Float()/answer.PreviousClose.Float()-1) + " on the day"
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

func previousClose(bars []market.Bar, day market.Date) (price market.Price) {
	for _, bar := range bars {
		if market.DateOf(bar.Time) < day {
			price = bar.Close
		}
	}
	return price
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

package dive

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"outcry/internal/advisor/committee"
	"outcry/internal/advisor/recall"
	"outcry/internal/market"
	"outcry/internal/market/feed"
	"outcry/internal/market/pricing"
	"outcry/internal/market/symbols"
	"outcry/internal/trading/desk"
)

const (
	// The span between these always holds a monthly expiry.
	nearestExpiry, furthestExpiry = 18, 53
	notePassages                  = 3
	tradesRecalled                = 20
	// stalePrice spans a long weekend.
	stalePrice = 6 * 24 * time.Hour
)

// history is a stock's price and its daily bars before today. Leaving today's
// out, even after the close, keeps the evening's evidence the same as the morning's.
type history struct {
	// price is zero when there is no usable one.
	price market.Price
	bars  []market.Bar
}

func (a *Advisor) history(symbol string) (history, error) {
	now := a.Now()
	quotes, err := a.Feed.Quotes([]string{symbol})
	if err != nil {
		return history{}, fmt.Errorf("there is no quote for %s: %w", symbol, err)
	}
	quote, listed := quotes[symbol]
	if !listed {
		return history{}, fmt.Errorf("there is no quote for %s", symbol)
	}
	bars, err := a.dailyBars(symbol, pricing.TradingDays)
	if err != nil {
		return history{}, err
	}
	var past history
	oldest := now.Add(-stalePrice)
	if a.Desk.Snapshot().Clock.Open {
		oldest = market.DateOf(now).At(0, 0)
	}
	// Out of hours a quote is often one-sided or very wide, and the last trade stands in.
	if quote.TwoSided() && quote.Width() <= quote.Mid()/50 && !quote.At.Before(oldest) {
		past.price = quote.Mid()
	} else if len(bars) > 0 && !bars[len(bars)-1].Time.Before(oldest) {
		past.price = bars[len(bars)-1].Close
	}
	past.bars = a.beforeToday(bars)
	return past, nil
}

func (a *Advisor) dailyBars(symbol string, count int) ([]market.Bar, error) {
	// Half as many days again covers weekends and holidays.
	bars, err := a.Feed.Bars(symbol, feed.Daily, a.Now().AddDate(0, 0, -count*3/2-10), time.Time{})
	if err != nil {
		return nil, fmt.Errorf("there is no price history for %s: %w", symbol, err)
	}
	return bars, nil
}

func (a *Advisor) beforeToday(bars []market.Bar) []market.Bar {
	today := market.DateOf(a.Now())
	return slices.DeleteFunc(bars, func(bar market.Bar) bool { return market.DateOf(bar.Time) >= today })
}

// ClosedBars is at least so many daily bars before today, if the stock has them.
func (a *Advisor) ClosedBars(symbol string, count int) ([]market.Bar, error) {
	bars, err := a.dailyBars(symbol, count)
	if bars = a.beforeToday(bars); err == nil && (len(bars) == 0 || a.Now().Sub(bars[len(bars)-1].Time) > stalePrice) {
		return nil, fmt.Errorf("%s has no recent prices", symbol)
	}
	return bars, err
}

// gather reads the market, the notes and the news at once. A warning names what it had to do without.
func (a *Advisor) gather(ctx context.Context, symbol string) (evidence committee.Evidence, warnings []string, err error) {
	notes, err := a.Notes()
	if err != nil {
		return evidence, nil, err
	}
	now := a.Now()
	evidence = committee.Evidence{Symbol: symbol, Date: market.DateOf(now)}
	var (
		past              history
		chain             market.Chain
		passages          []recall.Passage
		news              []market.News
		chainErr, newsErr error
		reading           errgroup.Group
	)
	reading.Go(func() (err error) { past, err = a.history(symbol); return err })
	reading.Go(func() (err error) { evidence.Thesis, err = a.Theses.standing(symbol); return err })
	reading.Go(func() error {
		chain, chainErr = a.Feed.Chain(symbol, evidence.Date.AddDays(nearestExpiry), evidence.Date.AddDays(furthestExpiry))
		news, newsErr = a.Feed.News(symbol, newsFetched)
		return nil
	})
	reading.Go(func() error {
		listing, _ := symbols.Find(symbol)
		question := fmt.Sprintf("%s %s catalyst: earnings, guidance, launch, demand, risk, what will move the stock", symbol, listing.Name())
		passages, warnings = notes.Search(ctx, recall.Query{Text: question, Keep: recall.About(symbol), Limit: notePassages})
		return nil
	})
	if err := cmp.Or(reading.Wait(), chainErr); err != nil {
		return evidence, nil, err
	}
	if evidence.Price = past.price; evidence.Price == 0 {
		return evidence, nil, fmt.Errorf("there is no usable price for %s", symbol)
	}
	if evidence.Trend, err = trendOf(symbol, past.bars); err != nil {
		return evidence, nil, err
	}
	if evidence.Chain, err = summarise(chain, evidence.Price, now); err != nil {
		return evidence, nil, err
	}
	if newsErr != nil {
		warnings = append(warnings, fmt.Sprintf("The news was left out: %v.", newsErr))
	}
	evidence.Sources, evidence.Earnings = sourcesOf(passages, news, evidence.Date), a.Earnings(symbol, evidence.Date)
	evidence.Closed, err = a.closedTrades(ctx, symbol)
	return evidence, warnings, err
}

// closedTrades is oldest first.
func (a *Advisor) closedTrades(ctx context.Context, symbol string) (closed []committee.ClosedTrade, err error) {
	if a.Journal.DB == nil {
		return nil, errNoJournal
	}
	trades, err := desk.ClosedTrades(ctx, a.Journal.DB, symbol, tradesRecalled)
	for _, trade := range slices.Backward(trades) {
		closed = append(closed, committee.ClosedTrade{
			Date: market.DateOf(trade.ClosedAt), What: trade.Description, Profit: market.PriceFromDecimal(trade.Profit), Reason: trade.Reason,
		})
	}
	return closed, err
}

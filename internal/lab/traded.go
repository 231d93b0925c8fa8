package lab

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"outcry/internal/market"
	"outcry/internal/market/feed"
	"outcry/internal/trading/backtest"
)

// firstOptionBar is where Alpaca's option history begins.
var firstOptionBar = market.NewDate(2024, time.February, 1)

const (
	// daysBeforeExpiry is how much of each contract's life is fetched.
	daysBeforeExpiry = 120
	strikeReach      = 0.25
)

// tradedChains makes daily chains of monthly options from their closing
// trades. Alpaca keeps no past quotes, so the spread is the one in the settings.
type tradedChains struct {
	name, symbol string
	costs        backtest.Costs
	// stock is as traded, never adjusted.
	stock []market.Bar
	spots map[market.Date]market.Price
	fetch func(symbols []string, from, to market.Date) (map[string][]market.Bar, error)
	today market.Date

	mu       sync.Mutex
	byExpiry map[market.Date]map[market.Date][]market.Option
}

func newTradedChains(ctx context.Context, source Market, cache *barCache, symbol, origin string, costs backtest.Costs) (*tradedChains, error) {
	stock, err := cached(ctx, cache, fmt.Sprint("raw ", symbol, source.Today), func() ([]market.Bar, error) {
		return source.Feed.RawBars(symbol, feed.Daily, firstOptionBar.At(0, 0), (source.Today-1).At(23, 59))
	})
	if err != nil {
		return nil, fmt.Errorf("the unadjusted bars of %s could not be fetched: %w", symbol, err)
	}
	chains := &tradedChains{
		name: "option bars from " + origin, symbol: symbol, costs: costs, stock: stock, today: source.Today,
		spots: map[market.Date]market.Price{}, byExpiry: map[market.Date]map[market.Date][]market.Option{},
	}
	for _, bar := range stock {
		chains.spots[market.DateOf(bar.Time)] = bar.Close
	}
	chains.fetch = func(symbols []string, from, to market.Date) (map[string][]market.Bar, error) {
		return cached(ctx, cache, fmt.Sprint(symbols, from, to), func() (map[string][]market.Bar, error) {
			return source.Feed.OptionBars(symbols, feed.Daily, from.At(0, 0), to.At(23, 59))
		})
	}
	return chains, nil
}

func (c *tradedChains) Name() string { return c.name }

func (c *tradedChains) On(day, from, to market.Date) (market.Chain, error) {
	spot, known := c.spots[day]
	chain := market.Chain{Underlying: c.symbol, Spot: market.Quote{Bid: spot, Ask: spot}}
	for year, month, _ := from.Parts(); known && market.NewDate(year, month, 1) <= to; month++ {
		fifteenth := market.NewDate(year, month, 15)
		thirdFriday := fifteenth.AddDays(int(time.Friday-fifteenth.Weekday()+7) % 7)
		// A holiday moves it to Thursday.
		if thirdFriday < from || thirdFriday-1 > to {
			continue
		}
		if expiry := (market.Calendar{}).Previous(thirdFriday + 1).Date; expiry >= from && expiry <= to {
			byDay, err := c.series(expiry)
			if err != nil {
				return chain, fmt.Errorf("the option bars of %s could not be fetched (--modelled does without them): %w", c.symbol, err)
			}
			chain.Options = append(chain.Options, byDay[day]...)
		}
	}
	return chain, nil
}

// series is one expiry's options by day, each day's in the order of a chain.
func (c *tradedChains) series(expiry market.Date) (map[market.Date][]market.Option, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if byDay, have := c.byExpiry[expiry]; have {
		return byDay, nil
	}
	from, to := max(expiry.AddDays(-daysBeforeExpiry), firstOptionBar), min(expiry, c.today-1)
	contracts, byDay := c.candidates(expiry, from, to), map[market.Date][]market.Option{}
	symbols := make([]string, len(contracts))
	for at, contract := range contracts {
		symbols[at] = contract.Symbol()
	}
	bars, err := c.fetch(symbols, from, to)
	if err != nil {
		return nil, err
	}
	for at, contract := range contracts {
		for _, bar := range bars[symbols[at]] {
			day := market.DateOf(bar.Time)
			byDay[day] = append(byDay[day], market.Option{Contract: contract, Quote: c.costs.OptionQuote(bar.Close), OpenInterest: -1, PennyProgram: true})
		}
	}
	c.byExpiry[expiry] = byDay
	return byDay, nil
}

// candidates guesses at round strikes near each day's price; those that never traded come back without bars.
func (c *tradedChains) candidates(expiry, from, to market.Date) (contracts []market.Contract) {
	const stepShare = 0.012
	var strikes []market.Price
	for _, bar := range backtest.Between(c.stock, from, to) {
		step := max(backtest.StrikeStep(bar.Close.Scale(stepShare)), market.Dollar/2)
		for strike := bar.Close.Scale(1 - strikeReach).Ceil(step); strike <= bar.Close.Scale(1+strikeReach); strike += step {
			strikes = append(strikes, strike)
		}
	}
	slices.Sort(strikes)
	strikes = slices.Compact(strikes)
	for _, right := range []market.Right{market.Call, market.Put} {
		for _, strike := range strikes {
			contracts = append(contracts, market.Contract{Root: market.OptionRoot(c.symbol), Expiry: expiry, Right: right, Strike: strike})
		}
	}
	return contracts
}

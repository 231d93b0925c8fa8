package lab

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"outcry/internal/market"
	"outcry/internal/market/feed"
	"outcry/internal/sleep"
	"outcry/internal/trading/backtest"
)

// Feed is the part of the account's market data that the lab reads.
type Feed interface {
	Bars(symbol string, period feed.Period, from, to time.Time) ([]market.Bar, error)
	RawBars(symbol string, period feed.Period, from, to time.Time) ([]market.Bar, error)
	OptionBars(symbols []string, period feed.Period, from, to time.Time) (map[string][]market.Bar, error)
}

// Market is an account's feed, and the day that it has reached.
type Market struct {
	Feed  Feed
	Kind  market.AccountKind
	Today market.Date
}

// firstDailyBar is where Alpaca's history begins.
var firstDailyBar = market.NewDate(2016, time.January, 1)

const usualIntradayDays = 180

// fetch stops at yesterday, since today's bar is not complete.
func (w *work) fetch(ctx context.Context) error {
	source, err := w.Market()
	if err != nil {
		return err
	}
	last := min(cmp.Or(w.To, source.Today), source.Today-1)
	period, first := feed.Daily, cmp.Or(w.From, firstDailyBar)
	if w.Minutes != 0 {
		period, first = feed.Minutes(w.Minutes), cmp.Or(w.From, last.AddDays(-usualIntradayDays))
	}
	origin, cache := "Alpaca", &barCache{folder: filepath.Join(w.home.Cache, "bars"), owner: w.home.Account(source.Kind)}
	if w.simulated = source.Kind == market.Practice; w.simulated {
		origin, cache = "the practice market", nil
	}
	defer cache.prune()
	for _, symbol := range w.Symbols {
		w.progress("fetching the bars of " + symbol)
		// A split restates every earlier bar, so these are good only for the day.
		bars, err := cached(ctx, cache, fmt.Sprint(symbol, " ", w.Minutes, first, last, source.Today), func() ([]market.Bar, error) {
			return source.Feed.Bars(symbol, period, first.At(0, 0), last.At(23, 59))
		})
		if err != nil {
			return fmt.Errorf("the bars of %s could not be fetched: %w", symbol, err)
		}
		var chains backtest.Chains
		if w.Style != backtest.Shares && w.Minutes == 0 && !w.Modelled && w.ChainFile == "" {
			if chains, err = newTradedChains(ctx, source, cache, symbol, origin, w.setup.Costs); err != nil {
				return err
			}
		}
		if err := w.add(symbol, origin, bars, chains); err != nil {
			return err
		}
	}
	return nil
}

// patiently waits out the rate limit, of which the desk has first use.
func patiently[T any](ctx context.Context, fetch func() (T, error)) (value T, err error) {
	const pause, tries = 2 * time.Second, 45
	for range tries {
		if value, err = fetch(); !errors.Is(err, feed.ErrBusy) {
			break
		}
		if !sleep.For(ctx, pause) {
			return value, ctx.Err()
		}
	}
	return value, cmp.Or(err, ctx.Err())
}

package books

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"time"

	"outcry/internal/books/ledger"
	"outcry/internal/books/record"
	"outcry/internal/books/suggest"
	"outcry/internal/market"
	"outcry/internal/market/datafile"
	"outcry/internal/market/feed"
	"outcry/internal/market/symbols"
	"outcry/internal/trading/strategy"
)

// Feed is the market data that the books use. *feed.Feed has it.
type Feed interface {
	Chain(underlying string, from, to market.Date) (market.Chain, error)
	RawBars(symbol string, period feed.Period, from, to time.Time) ([]market.Bar, error)
	Dividends(symbol string, from, to market.Date) ([]market.Dividend, error)
}

// Outside is what suggestions need from beyond the books.
type Outside struct {
	Feed Feed
	// Practice marks a feed whose prices are made up, and Now is the time on its clock.
	Practice bool
	Now      time.Time
	Rules    *strategy.Rules
	// Earnings is a stock's next date, or zero if it is unknown.
	Earnings func(symbol string, from market.Date) market.Date
	// ChainFile, if set, is used whatever its age.
	ChainFile string
}

// marketFor finds a chain: the one given, or one that the user filed since
// the last session, or the feed's. Practice shares go only by the practice market.
func (b *Books) marketFor(ctx context.Context, h *ledger.Holding, outside Outside, given []datafile.Snapshot, days int) (seen suggest.Market, remarks []string, err error) {
	filed, err := b.filedChain(ctx, h.Symbol)
	if err != nil {
		return seen, nil, err
	}
	useFile := filed.Date >= market.Calendar{}.Previous(b.Today()).Date && h.Account != record.AlpacaAccount(market.Practice)
	if len(given) > 0 {
		at := slices.IndexFunc(given, func(s datafile.Snapshot) bool { return s.Underlying == h.Symbol })
		if at < 0 {
			return seen, nil, fmt.Errorf("%s has no %s options", outside.ChainFile, h.Symbol)
		}
		filed, useFile = given[at], true
	}
	// Live quotes are better than yesterday's file.
	if today := market.DateOf(outside.Now); len(given) == 0 && (!useFile || !outside.Practice && filed.Date < today) {
		if seen, err = outside.look(h.Symbol, today+1, today.AddDays(days)); err != nil && !useFile {
			return seen, nil, err
		}
		useFile = err != nil
	}
	if useFile {
		seen = suggest.Market{Chain: filed.Chain, Now: filed.Date.At(16, 0)}
		remarks = append(remarks, fmt.Sprintf("Prices are from your chain of %s.", filed.Date.Format("January 2, 2006")))
	}
	day := market.DateOf(seen.Now)
	seen.Earnings, seen.Fund = outside.Earnings(h.Symbol, day), symbols.IsFund(h.Symbol)
	if seen.Dividends, err = outside.Feed.Dividends(h.Symbol, day, day.AddDays(days)); err != nil || useFile && outside.Practice {
		seen.Dividends, remarks = nil, append(remarks, "Ex-dividend dates could not be checked.")
	}
	return seen, remarks, nil
}

// look reads a chain from the feed, with the price that the tax rules go by.
func (o Outside) look(symbol string, from, to market.Date) (suggest.Market, error) {
	chain, err := o.Feed.Chain(symbol, from, to)
	if err == nil && !chain.Spot.TwoSided() {
		err = fmt.Errorf("%s has no price", symbol)
	}
	if err != nil {
		return suggest.Market{}, err
	}
	seen, today := suggest.Market{Chain: chain, Now: o.Now, Practice: o.Practice}, market.DateOf(o.Now)
	bars, _ := o.Feed.RawBars(symbol, feed.Daily, o.Now.AddDate(0, 0, -7), o.Now) // without them, the stock's price stands in
	for _, bar := range bars {
		if market.DateOf(bar.Time) < today {
			seen.Reference = bar.Close
		} else if seen.Reference != 0 {
			seen.Reference = ledger.ReferencePrice(seen.Reference, bar.Open)
		}
	}
	return seen, nil
}

// ArchiveChains keeps the delta, volatility and qualifying strike of options
// traded today, which can never be had later: those of some fresh fills, and
// any at another broker that still lack them.
func (b *Books) ArchiveChains(ctx context.Context, rows []record.Record, outside Outside) (failures error) {
	const pastIV30 = 60
	today := market.DateOf(outside.Now)
	if !outside.Practice {
		view, err := b.View(ctx)
		if err != nil {
			return err
		}
		for _, t := range view.Real.Trades {
			if t.Date == today && t.Conditions == nil {
				rows = append(rows, t.Entry.Record)
			}
		}
	}
	done := map[string]bool{}
	for _, row := range rows {
		contract, isOption := market.ParseContract(row.Symbol)
		if !isOption || row.Kind != record.Trade || row.Date != today || done[row.Symbol] {
			continue
		}
		done[row.Symbol] = true
		seen, err := outside.look(contract.Underlying(), today, max(contract.Expiry, today+pastIV30))
		if err == nil {
			err = b.change(ctx, func(tx *sql.Tx) error { return saveConditions(ctx, tx, seen, row.Symbol) })
		}
		failures = errors.Join(failures, err)
	}
	return failures
}

package books_test

import (
	"bytes"
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"outcry/internal/advisor/extract"
	"outcry/internal/books"
	"outcry/internal/books/bookstest"
	"outcry/internal/books/export"
	"outcry/internal/books/ledger"
	"outcry/internal/books/record"
	"outcry/internal/books/report"
	"outcry/internal/books/suggest"
	"outcry/internal/market"
	"outcry/internal/market/feed"
	"outcry/internal/market/pricing"
	"outcry/internal/trading/strategy"
)

// quotes is a feed of KO at 58, priced at a volatility of 30%.
type quotes struct{ down bool }

func (q quotes) Chain(stock string, _, _ market.Date) (market.Chain, error) {
	if q.down {
		return market.Chain{}, errors.New("the feed is down")
	}
	chain := market.Chain{Underlying: stock, Spot: market.Quote{Bid: 58 * market.Dollar, Ask: 58 * market.Dollar}}
	for _, days := range []int{18, 46, 74} {
		for strike := 55 * market.Dollar; strike <= 70*market.Dollar; strike += market.Dollar {
			option := market.Option{Contract: market.Contract{Root: stock, Expiry: today.AddDays(days), Right: market.Call, Strike: strike}, OpenInterest: 500}
			fair := market.PriceFromFloat(pricing.For(option.Contract, chain.Spot.Mid(), today.At(10, 0), 0.3).Price()).Round(market.Cent)
			option.Bid, option.Ask = fair-market.Cent, fair+market.Cent
			if strike == 65*market.Dollar {
				option.OpenInterest = 3
			}
			chain.Options = append(chain.Options, option)
		}
	}
	return chain, nil
}

func (quotes) RawBars(string, feed.Period, time.Time, time.Time) ([]market.Bar, error) {
	return []market.Bar{{Time: (today - 3).At(0, 0), Close: 57 * market.Dollar}}, nil
}

func (quotes) Dividends(string, market.Date, market.Date) ([]market.Dividend, error) {
	return []market.Dividend{{ExDate: today + 20, Amount: 51 * market.Cent}}, nil
}

func outside(data quotes) books.Outside {
	return books.Outside{
		Feed: data, Now: today.At(10, 0), Rules: strategy.DefaultRules(), Earnings: func(string, market.Date) market.Date { return today + 30 },
	}
}

func (f fixture) suggest(t *testing.T, symbol string, from books.Outside) []suggest.Suggestion {
	advice, err := f.Suggest(t.Context(), report.Selection{Symbol: symbol}, from)
	require.NoError(t, err)
	return advice.Suggestions
}

func TestSuggestions(t *testing.T) {
	f := open(t)
	require.NoError(t, f.Drop("history.csv", bytes.NewReader(bookstest.Schwab("2022-01-03 | Buy | KO | 50 | 40", "2024-01-03 | Buy | KO | 200 | 60", "2024-01-03 | Buy | F | 99 | 10"))))
	all := f.suggest(t, "", outside(quotes{}))
	require.Len(t, all, 1, "the inbox is taken in first, and 99 shares cover nothing")
	var calls []string
	for _, c := range all[0].Calls {
		calls = append(calls, fmt.Sprint(c.Style, " ", c.Contract, " ", c.Premium, " ", c.Yield, " ", c.Delta, " ", c.IfCalled, " ", c.Warnings))
	}
	require.Equal(t, []string{
		"conservative KO May 8 66 call 78 5.34% 0.13 $1,278 long-term []",
		"balanced KO May 8 62 call 222 15.19% 0.3 $622 long-term []",
		"aggressive KO May 8 60 call 348 23.8% 0.41 $348 long-term []",
	}, calls)
	for _, want := range []string{"Earnings on April 22", "ex-dividend on April 12", "Schwab delivers the oldest shares"} {
		require.Contains(t, all[0].Sentence(), want)
	}

	f.history("2026-03-23 | Sell to Open | KO 05/08/2026 62.00 C | 2 | 1.08")
	require.Regexp(t, `,1.08,0.30\d+,0.(299|300)\d*,`, f.export(export.CSV, report.Selection{}), "the trade has the delta and volatility of the chain just seen")
	require.Equal(t, []string{"Of 250 shares, 50 are free, and a call needs 100."}, f.suggest(t, "KO", outside(quotes{}))[0].Notes)
	_, err := f.Suggest(t.Context(), report.Selection{Symbol: "AAPL"}, outside(quotes{}))
	require.ErrorContains(t, err, "no AAPL shares")
}

func TestAStrikeUnderBasisIsWarnedOfAndPracticePricesStayOutOfRealTrades(t *testing.T) {
	f := open(t)
	f.history("2026-01-05 | Buy | KO | 100 | 61")
	practice := outside(quotes{})
	practice.Practice = true
	suggestion := f.suggest(t, "KO", practice)[0]
	require.Equal(t, []string{"The 60 strike is under your basis of $61."}, suggestion.Calls[2].Warnings)
	require.Equal(t, []record.Term{record.ShortTerm}, suggestion.Calls[2].IfCalled.Terms)
	require.Contains(t, suggestion.Notes[0], "made-up prices")

	f.history("2026-03-23 | Sell to Open | KO 05/08/2026 62.00 C | 1 | 1.08")
	require.Contains(t, f.export(export.CSV, report.Selection{}), ",1.08,N/A,N/A,")
}

func TestTodaysTradeElsewhereGetsItsChainArchived(t *testing.T) {
	f := open(t)
	f.history("2026-01-05 | Buy | KO | 100 | 61", "2026-03-23 | Sell to Open | KO 05/08/2026 55.00 C | 1 | 4.20")
	require.Equal(t, ledger.StrikeUnchecked, f.view().Real.Holdings[0].Options[0].Standing)
	require.NoError(t, f.ArchiveChains(t.Context(), nil, outside(quotes{})))
	require.Equal(t, ledger.TooDeep, f.view().Real.Holdings[0].Options[0].Standing, "the last close was 57, so 56 is the lowest strike that qualifies")
}

func TestAChainFromAFileOrAScreenshot(t *testing.T) {
	f := open(t)
	f.history("2022-01-03 | Buy | KO | 100 | 40")
	down := outside(quotes{down: true})
	require.Equal(t, []string{"There is no chain: the feed is down."}, f.suggest(t, "KO", down)[0].Notes)

	f.take("chain.csv", []byte("quote_date,underlying,underlying_price,expiration,strike,option_type,bid,ask\n2026-03-20,KO,58,2026-05-08,62,call,1.05,1.10\n"))
	filed := f.suggest(t, "KO", down)[0]
	require.Equal(t, "balanced 105", fmt.Sprint(filed.Calls[0].Style, " ", filed.Calls[0].Premium))
	require.Contains(t, filed.Notes, "Prices are from your chain of March 20, 2026.")

	f.scripted(t, extract.Document{Trades: []extract.Trade{}, ChainSymbol: "KO", StockPrice: "$58.00", Calls: []extract.Quote{{Expiry: "May 8, 2026", Strike: "66", Bid: "0.40", Ask: "0.42"}}})
	draft := f.take("chain.png", []byte("\x89PNG\r\n\x1a\n")).Draft
	require.Equal(t, "balanced", f.suggest(t, "KO", down)[0].Calls[0].Style, "a draft counts for nothing yet")
	_, err := f.Approve(t.Context(), draft)
	require.NoError(t, err)
	require.Equal(t, "conservative", f.suggest(t, "KO", down)[0].Calls[0].Style)
}

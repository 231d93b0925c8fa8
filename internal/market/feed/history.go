package feed

import (
	"cmp"
	"html"
	"net/url"
	"slices"
	"strconv"
	"time"

	"github.com/alpacahq/alpaca-trade-api-go/v3/marketdata"

	"outcry/internal/market"
)

// Period is the length of a bar.
type Period struct{ frame marketdata.TimeFrame }

// The usual periods.
var (
	Daily  = Period{marketdata.OneDay}
	Hourly = Period{marketdata.OneHour}
)

// Minutes is a period of 1 to 59 minutes.
func Minutes(count int) Period { return Period{marketdata.NewTimeFrame(count, marketdata.Min)} }

const (
	barsPerPage    = 10000
	actionsPerPage = 1000
	newsPerPage    = 50
	// daysToPayment covers the usual wait from an ex-date to its payment, by which Alpaca files a dividend.
	daysToPayment = 75
)

var firstNews = market.NewDate(2015, time.January, 1).At(0, 0)

// Bars is a stock's split-adjusted bars from all exchanges, oldest first. A
// zero end means the latest, which on the free plan is 15 minutes old.
func (f *Feed) Bars(symbol string, period Period, from, to time.Time) ([]market.Bar, error) {
	return f.stockBars(symbol, period, from, to, marketdata.AdjustmentSplit)
}

// RawBars is Bars at the prices that traded, to set against the strikes of the time.
func (f *Feed) RawBars(symbol string, period Period, from, to time.Time) ([]market.Bar, error) {
	return f.stockBars(symbol, period, from, to, marketdata.AdjustmentRaw)
}

func (f *Feed) stockBars(symbol string, period Period, from, to time.Time, adjustment marketdata.Adjustment) ([]market.Bar, error) {
	var bars []market.Bar
	err := withinPlan(to, func(end time.Time) error {
		read, err := f.data.GetBars(symbol, marketdata.GetBarsRequest{
			TimeFrame: period.frame, Start: from, End: end, PageLimit: barsPerPage,
			Feed: marketdata.SIP, Adjustment: adjustment,
		})
		bars = barsOf(read, to)
		return err
	})
	return bars, err
}

// OptionBars is each contract's bars, oldest first. A contract without any is
// absent, as are all before February 2024.
func (f *Feed) OptionBars(symbols []string, period Period, from, to time.Time) (map[string][]market.Bar, error) {
	bars := map[string][]market.Bar{}
	_, contracts := sortOut(symbols)
	for batch := range slices.Chunk(contracts, optionSymbolsPerCall) {
		err := withinPlan(to, func(end time.Time) error {
			read, err := f.data.GetMultiOptionBars(batch, marketdata.GetOptionBarsRequest{
				TimeFrame: period.frame, Start: from, End: end, PageLimit: barsPerPage,
			})
			for symbol, series := range read {
				bars[symbol] = barsOf(series, to)
			}
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return bars, nil
}

// withinPlan leaves the end to Alpaca when the one asked for is too recent for the plan.
func withinPlan(end time.Time, call func(end time.Time) error) error {
	err := call(end)
	if beyondPlan(err) && !end.IsZero() {
		err = call(time.Time{})
	}
	return Cause(err)
}

func barsOf[B marketdata.Bar | marketdata.OptionBar](read []B, to time.Time) []market.Bar {
	bars := make([]market.Bar, 0, len(read))
	for _, each := range read {
		bar := marketdata.Bar(each)
		if to.IsZero() || !bar.Timestamp.After(to) {
			bars = append(bars, market.Bar{
				Time: bar.Timestamp, Open: market.PriceFromFloat(bar.Open), High: market.PriceFromFloat(bar.High),
				Low: market.PriceFromFloat(bar.Low), Close: market.PriceFromFloat(bar.Close), Volume: int64(bar.Volume),
			})
		}
	}
	return bars
}

// News is up to limit articles on a stock, newest first.
func (f *Feed) News(symbol string, limit int) ([]market.News, error) {
	// Without a start, Alpaca may look no further back than midnight.
	read, err := f.data.GetNews(marketdata.GetNewsRequest{
		Symbols: []string{symbol}, TotalLimit: max(limit, 1), PageLimit: newsPerPage, Sort: marketdata.SortDesc, Start: firstNews,
	})
	if err != nil {
		return nil, Cause(err)
	}
	news := make([]market.News, len(read))
	for at, article := range read {
		news[at] = market.News{
			ID: strconv.Itoa(article.ID), At: article.CreatedAt, Source: article.Author, Symbols: article.Symbols,
			Headline: html.UnescapeString(article.Headline), Summary: html.UnescapeString(article.Summary),
		}
	}
	return news, nil
}

// Dividends is a stock's cash dividends with an ex-date between the two dates, inclusive, in date order.
func (f *Feed) Dividends(symbol string, from, to market.Date) ([]market.Dividend, error) {
	actions, err := f.data.GetCorporateActions(marketdata.GetCorporateActionsRequest{
		Symbols: []string{symbol}, Types: []string{"cash_dividend"}, PageLimit: actionsPerPage,
		Start: civilDate(from), End: civilDate(to.AddDays(daysToPayment)),
	})
	if err != nil {
		return nil, Cause(err)
	}
	var dividends []market.Dividend
	for _, paid := range actions.CashDividends {
		if day := market.NewDate(paid.ExDate.Year, paid.ExDate.Month, paid.ExDate.Day); day >= from && day <= to {
			dividends = append(dividends, market.Dividend{Symbol: paid.Symbol, ExDate: day, Amount: market.PriceFromFloat(paid.Rate)})
		}
	}
	slices.SortStableFunc(dividends, func(a, b market.Dividend) int { return cmp.Compare(a.ExDate, b.ExDate) })
	return dividends, nil
}

// Assets is every tradable US stock and fund. The SDK would fail on a margin requirement that is no whole number.
func (f *Feed) Assets() ([]market.Asset, error) {
	var read []struct {
		market.Asset
		Tradable bool `json:"tradable"`
	}
	if err := GetJSON(f.client, f.endpoint.TradingURL+"/v2/assets", url.Values{"status": {"active"}, "asset_class": {"us_equity"}}, &read); err != nil {
		return nil, Cause(err)
	}
	var assets []market.Asset
	for _, asset := range read {
		if asset.Tradable {
			assets = append(assets, asset.Asset)
		}
	}
	if len(assets) == 0 {
		return nil, ErrGarbled
	}
	return assets, nil
}

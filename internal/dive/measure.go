package dive

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"outcry/internal/advisor/committee"
	"outcry/internal/market"
	"outcry/internal/market/pricing"
	"outcry/internal/trading/strategy"
)

const averageDays = 50

func trendOf(symbol string, bars []market.Bar) (committee.Trend, error) {
	tape := strategy.NewTape(bars)
	average, enough := tape.Average(averageDays)
	if !enough {
		return committee.Trend{}, fmt.Errorf("%s has %d days of prices, and a dive needs %d", symbol, len(bars), averageDays)
	}
	efficiency, _ := tape.Efficiency(committee.TrendDays)
	recent := bars[len(bars)-committee.TrendDays-1:]
	first, last := recent[0].Close, recent[len(recent)-1].Close
	realised := pricing.RealisedVolatility(recent, pricing.TradingDays)
	if first <= 0 || !(realised > 0) {
		return committee.Trend{}, fmt.Errorf("the price history of %s is flat or faulty", symbol)
	}
	return committee.Trend{
		LastClose: last, Average50: market.PriceFromFloat(average).Round(market.Cent),
		Change: float64(last)/float64(first) - 1, Efficiency: efficiency, Realised: realised,
	}, nil
}

// summarise describes the expiry with the most open interest, which stays the same all day.
func summarise(chain market.Chain, spot market.Price, now time.Time) (committee.Chain, error) {
	byExpiry := map[market.Date]committee.Chain{}
	for _, option := range chain.Options {
		summary := byExpiry[option.Expiry]
		summary.Expiry = option.Expiry
		if option.Right == market.Call {
			summary.CallInterest += max(option.OpenInterest, 0)
		} else {
			summary.PutInterest += max(option.OpenInterest, 0)
		}
		byExpiry[option.Expiry] = summary
	}
	if len(byExpiry) == 0 {
		return committee.Chain{}, fmt.Errorf("%s lists no options about a month out, and a dive needs them", chain.Underlying)
	}
	summary := slices.MaxFunc(slices.Collect(maps.Values(byExpiry)), func(a, b committee.Chain) int {
		return cmp.Or(cmp.Compare(a.CallInterest+a.PutInterest, b.CallInterest+b.PutInterest), cmp.Compare(b.Expiry, a.Expiry))
	})
	near := func(right market.Right, strike market.Price) market.Option {
		return nearest(chain.Options, market.Contract{Expiry: summary.Expiry, Right: right, Strike: strike}, spot, now)
	}
	call, put := near(market.Call, spot), near(market.Put, spot)
	if call.IV == 0 || put.IV == 0 {
		return summary, fmt.Errorf("the options of %s have no usable quotes", chain.Underlying)
	}
	summary.Implied = (call.IV + put.IV) / 2
	summary.Width = float64(call.Width()+put.Width()) / float64(call.Mid()+put.Mid())
	move := spot.Scale(summary.Implied * math.Sqrt(pricing.YearsUntil(summary.Expiry, now)))
	summary.Skew = near(market.Put, spot-move).IV - near(market.Call, spot+move).IV
	return summary, nil
}

// nearest is the quoted option closest in strike, with its volatility worked out if the feed gave none.
func nearest(options []market.Option, wanted market.Contract, spot market.Price, now time.Time) (best market.Option) {
	for _, option := range options {
		closer := best.IV == 0 || (option.Strike-wanted.Strike).Abs() < (best.Strike-wanted.Strike).Abs()
		if option.Expiry != wanted.Expiry || option.Right != wanted.Right || !option.TwoSided() || !closer {
			continue
		}
		if option.IV == 0 {
			option.IV, _ = pricing.For(option.Contract, spot, now, 0).ImpliedVolatility(option.Mid().Float())
		}
		if option.IV > 0 {
			best = option
		}
	}
	return best
}

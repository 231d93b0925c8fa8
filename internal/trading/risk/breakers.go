package risk

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"outcry/internal/market"
	"outcry/internal/notes/yamldoc"
)

// Limits is the breakers section of config.yaml.
type Limits struct {
	OrdersPerMinute       int                 `yaml:"orders_per_minute"`
	OrdersPerDay          int                 `yaml:"orders_per_day"`
	OpenPositions         int                 `yaml:"open_positions"`
	GrossExposure         market.Fraction     `yaml:"gross_exposure"`
	ExposurePerUnderlying market.Fraction     `yaml:"exposure_per_underlying"`
	ExposurePerGroup      market.Fraction     `yaml:"exposure_per_group"`
	DailyLoss             market.Fraction     `yaml:"daily_loss"`
	Core                  []string            `yaml:"core"`
	Groups                map[string][]string `yaml:"groups"`
}

// Validate names the first limit whose value makes no sense.
func (l *Limits) Validate() error {
	return yamldoc.InRange("",
		yamldoc.Number("orders_per_minute", l.OrdersPerMinute, 0, 1000),
		yamldoc.Number("orders_per_day", l.OrdersPerDay, 0, 100_000),
		yamldoc.Number("open_positions", l.OpenPositions, 0, 10_000),
		yamldoc.Share("gross_exposure", l.GrossExposure, 0, 4),
		yamldoc.Share("exposure_per_underlying", l.ExposurePerUnderlying, 0, 4),
		yamldoc.Share("exposure_per_group", l.ExposurePerGroup, 0, 4),
		yamldoc.Share("daily_loss", l.DailyLoss, 0.0001, 0.5),
	)
}

// IsCore reports a stock that the user holds for the long term.
func (l *Limits) IsCore(symbol string) bool { return listed(l.Core, symbol) }

func listed(symbols []string, symbol string) bool {
	return slices.ContainsFunc(symbols, func(s string) bool { return strings.EqualFold(s, symbol) })
}

// DailyLossReached reports that the kill switch must trip.
func (l *Limits) DailyLossReached(loss, dayStart decimal.Decimal) bool {
	return loss.IsPositive() && loss.GreaterThanOrEqual(l.DailyLoss.Of(dayStart))
}

// Breakers holds the portfolio, with the entry added, to the limits.
func Breakers(entry Holding, limits *Limits, portfolio *Portfolio) (checks Checks) {
	checks.measure("daily_loss", !limits.DailyLossReached(portfolio.DayLoss, portfolio.DayStart),
		market.Dollars(decimal.Max(portfolio.DayLoss, decimal.Zero).Round(0)), market.Dollars(limits.DailyLoss.Of(portfolio.DayStart).Round(0)),
		"Today's loss is %s, and your limit is %s.")
	checks.measure("order_rate", portfolio.OrdersThisMinute < limits.OrdersPerMinute, portfolio.OrdersThisMinute+1, limits.OrdersPerMinute,
		"That would make %s orders in a minute, and your limit is %s.")
	checks.measure("orders_per_day", portfolio.OrdersToday < limits.OrdersPerDay, portfolio.OrdersToday+1, limits.OrdersPerDay,
		"That would make %s orders today, and your limit is %s.")
	if names := portfolio.positionNames(); !entry.Core && !names[entry.Name] {
		checks.measure("open_positions", len(names) < limits.OpenPositions, len(names)+1, limits.OpenPositions,
			"That would make %s open positions, and your limit is %s.")
	}
	// A covered call adds no exposure, so it may be written on shares that are already over a limit.
	if !entry.Exposure.IsPositive() {
		return checks
	}
	if limits.GrossExposure <= 1 {
		checks.dollars("no_borrowing", entry.Reserved, portfolio.FreeCash(), "It needs %s, and your free cash is %s.")
	}
	if entry.Core {
		return checks
	}
	for _, bucket := range limits.buckets(entry.Underlying) {
		checks.dollars(bucket.code, portfolio.exposure(bucket.holds).Add(entry.Exposure), bucket.share.Of(portfolio.Account.Equity),
			strings.ReplaceAll(bucket.name, "%", "%%")+" would be %s, and your limit is %s.")
	}
	return checks
}

// bucket is a set of stocks under one exposure limit.
type bucket struct {
	code, name string
	share      market.Fraction
	holds      func(underlying string) bool
}

func (l *Limits) buckets(underlying string) []bucket {
	buckets := []bucket{
		{"gross_exposure", "Gross exposure", l.GrossExposure, func(string) bool { return true }},
		{"underlying_exposure", "Exposure to " + underlying, l.ExposurePerUnderlying, func(s string) bool { return s == underlying }},
	}
	for _, group := range slices.Sorted(maps.Keys(l.Groups)) {
		if members := l.Groups[group]; listed(members, underlying) {
			name := "Exposure to the " + strings.ReplaceAll(group, "_", " ") + " group"
			buckets = append(buckets, bucket{"group_exposure", name, l.ExposurePerGroup, func(s string) bool { return listed(members, s) }})
		}
	}
	return buckets
}

// Usage is how much of one limit is taken.
type Usage struct {
	Code     string `json:"code"`
	Name     string `json:"name"`
	Observed string `json:"observed"`
	Limit    string `json:"limit"`
	// Used is observed over limit.
	Used float64 `json:"used"`
}

// Usages gives each limit once; of the stocks and groups, the fullest.
func Usages(limits *Limits, totalRisk market.Fraction, portfolio *Portfolio) []Usage {
	equity := portfolio.Account.Equity
	usages := []Usage{
		dollarUsage("daily_loss", "Daily loss", decimal.Max(portfolio.DayLoss, decimal.Zero), limits.DailyLoss.Of(portfolio.DayStart)),
		dollarUsage("total_risk", "Total risk", portfolio.AtRisk(), totalRisk.Of(equity)),
		countUsage("open_positions", "Open positions", len(portfolio.positionNames()), limits.OpenPositions),
		countUsage("order_rate", "Orders this minute", portfolio.OrdersThisMinute, limits.OrdersPerMinute),
		countUsage("orders_per_day", "Orders today", portfolio.OrdersToday, limits.OrdersPerDay),
		dollarUsage("gross_exposure", "Gross exposure", decimal.Zero, limits.GrossExposure.Of(equity)),
	}
	measured := map[string]bool{}
	for _, holding := range portfolio.Holdings {
		for _, bucket := range limits.buckets(holding.Underlying) {
			if holding.Core || measured[bucket.name] {
				continue
			}
			measured[bucket.name] = true
			usage := dollarUsage(bucket.code, bucket.name, portfolio.exposure(bucket.holds), bucket.share.Of(equity))
			switch at := slices.IndexFunc(usages, func(u Usage) bool { return u.Code == usage.Code }); {
			case at < 0:
				usages = append(usages, usage)
			case usage.Used > usages[at].Used:
				usages[at] = usage
			}
		}
	}
	return usages
}

func dollarUsage(code, name string, observed, limit decimal.Decimal) Usage {
	return Usage{code, name, market.Dollars(observed.Round(0)), market.Dollars(limit.Round(0)), ratio(observed.InexactFloat64(), limit.InexactFloat64())}
}

func countUsage(code, name string, observed, limit int) Usage {
	return Usage{code, name, fmt.Sprint(observed), fmt.Sprint(limit), ratio(float64(observed), float64(limit))}
}

func ratio(observed, limit float64) float64 {
	if limit <= 0 {
		return 1
	}
	return observed / limit
}

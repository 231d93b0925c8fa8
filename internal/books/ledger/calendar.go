package ledger

import (
	"slices"
	"time"

	"github.com/rickar/cal/v2"
	"github.com/rickar/cal/v2/us"

	"outcry/internal/market"
)

// FirstLongTermDay is the first day on which shares have been held for more
// than a year. The count starts on the day after the purchase.
func FirstLongTermDay(acquired market.Date) market.Date {
	year, month, day := acquired.AddDays(1).Parts()
	return market.NewDate(year+1, month, day)
}

var nextDaySettlement = market.NewDate(2024, time.May, 28)

// SettlementDay is when a trade settles, for sources that do not print it.
func SettlementDay(traded market.Date, option bool) market.Date {
	days := 1
	if !option && traded < nextDaySettlement {
		days = 2
	}
	for days > 0 {
		traded = market.Calendar{}.Next(traded).Date
		if !banksClosed(traded) {
			days--
		}
	}
	return traded
}

// banksClosed reports the days that trade but do not settle.
func banksClosed(day market.Date) bool {
	year, month, _ := day.Parts()
	return month >= time.October && slices.ContainsFunc([]*cal.Holiday{us.ColumbusDay, us.VeteransDay}, func(holiday *cal.Holiday) bool {
		actual, observed := holiday.Calc(year)
		// The Federal Reserve does not make up a holiday that falls on a Saturday.
		return actual.Weekday() != time.Saturday && market.NewDate(observed.Date()) == day
	})
}

// isIndex reports the roots of options on broad indexes, which settle in cash.
func isIndex(root string) bool {
	switch root {
	case "SPX", "SPXW", "XSP", "NDX", "NDXP", "XND", "RUT", "RUTW", "MRUT", "VIX", "VIXW", "DJX", "OEX", "XEO":
		return true
	default:
		return false
	}
}

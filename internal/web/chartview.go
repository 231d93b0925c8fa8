package web

import (
	"cmp"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"time"

	"outcry/internal/market"
	"outcry/internal/market/feed"
	"outcry/internal/wording"
)

const (
	usualBars = 130
	maxBars   = 600
	maxDays   = 3660
	// tradingMinutes is a regular session's.
	tradingMinutes = 390
)

// chartView is what a chart shows.
type chartView struct {
	Symbol string
	// Bars is a timeframe as Alpaca writes it: 5Min, 1Hour, 1Day, 1Week.
	Bars string
	// Days is the span in calendar days. Zero shows the usual number of bars.
	Days int
}

var timeframePattern = regexp.MustCompile(`^([1-9]\d?)(Min|Hour|Day|Week)$`)

// longestBar is the most of each unit that one bar may be.
var longestBar = map[string]int{"Min": 59, "Hour": 12, "Day": 1, "Week": 1}

func (c chartView) timeframe() (count int, unit string) {
	if parts := timeframePattern.FindStringSubmatch(c.Bars); parts != nil {
		count, _ = strconv.Atoi(parts[1])
		unit = parts[2]
	}
	return count, unit
}

// settled checks the view, and chooses bars to suit the span if it has none.
func (c chartView) settled() (chartView, error) {
	if c.Days < 0 || c.Days > maxDays {
		return c, mistake("a chart can span ten years at most")
	}
	c.Bars = cmp.Or(c.Bars, barsFor(c.Days))
	if c.Bars == "60Min" {
		c.Bars = "1Hour"
	}
	if count, unit := c.timeframe(); count == 0 || count > longestBar[unit] {
		return c, mistake("a chart's bars can be up to 59 minutes, up to 12 hours, a day or a week")
	}
	return c, nil
}

func barsFor(days int) string {
	switch {
	case days == 0:
		return "1Day"
	case days <= 1:
		return "5Min"
	case days <= 7:
		return "30Min"
	case days <= 14:
		return "1Hour"
	case days <= 730:
		return "1Day"
	default:
		return "1Week"
	}
}

// Address is the page that shows the view.
func (c chartView) Address() string {
	query := url.Values{"symbol": {c.Symbol}}
	if c.Bars != "" {
		query.Set("bars", c.Bars)
	}
	if c.Days != 0 {
		query.Set("days", strconv.Itoa(c.Days))
	}
	return "/chart?" + query.Encode()
}

func (c chartView) String() string {
	count, unit := c.timeframe()
	bars := map[string]string{"Min": fmt.Sprint(count, "-minute"), "Hour": fmt.Sprint(count, "-hour"), "Day": "daily", "Week": "weekly"}[unit]
	text := fmt.Sprintf("%s, %s bars", c.Symbol, bars)
	for _, span := range []struct {
		days int
		name string
	}{{365, "year"}, {30, "month"}, {7, "week"}, {1, "day"}} {
		if c.Days > 0 && c.Days%span.days == 0 {
			return text + ", " + wording.Count(c.Days/span.days, span.name) + "."
		}
	}
	return text + "."
}

func (s *Server) loadBars(view chartView) ([]market.Bar, error) {
	count, unit := view.timeframe()
	period, barsPerDay := feed.Daily, 1.0
	switch unit {
	case "Min":
		period, barsPerDay = feed.Minutes(count), tradingMinutes/float64(count)
	case "Hour":
		period, barsPerDay = feed.Hourly, tradingMinutes/60/float64(count)
	case "Week":
		barsPerDay = 0.2
	}
	wanted := usualBars
	if view.Days != 0 {
		wanted = maxBars
	}
	// The extra days reach back over a long weekend.
	days := min(int(float64(wanted)/barsPerDay*1.5), cmp.Or(view.Days, maxDays)) + 5
	bars, err := s.Feed.Bars(view.Symbol, period, s.Snapshot().Clock.Now.AddDate(0, 0, -days), time.Time{})
	if bars = joined(bars, count, unit); view.Days != 0 && len(bars) > 0 {
		first := market.DateOf(bars[len(bars)-1].Time).AddDays(1 - view.Days)
		bars = slices.DeleteFunc(bars, func(bar market.Bar) bool { return market.DateOf(bar.Time) < first })
	}
	return bars[max(len(bars)-wanted, 0):], err
}

// joined makes the bars of several hours, or of a week, which the feed does not give.
func joined(bars []market.Bar, count int, unit string) (longer []market.Bar) {
	if unit != "Hour" && unit != "Week" {
		return bars
	}
	period := func(bar market.Bar) [2]int {
		at := bar.Time.In(market.NewYork)
		if year, week := at.ISOWeek(); unit == "Week" {
			return [2]int{year, week}
		}
		return [2]int{int(market.DateOf(at)), at.Hour() / count}
	}
	for _, bar := range bars {
		if len(longer) == 0 || period(longer[len(longer)-1]) != period(bar) {
			longer = append(longer, bar)
			continue
		}
		open := &longer[len(longer)-1]
		open.High, open.Low, open.Close, open.Volume = max(open.High, bar.High), min(open.Low, bar.Low), bar.Close, open.Volume+bar.Volume
	}
	return longer
}

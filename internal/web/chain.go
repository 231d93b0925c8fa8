package web

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"time"

	"outcry/internal/market"
	"outcry/internal/trading/desk"
)

const (
	strikesEachSide = 9
	weekliesOffered = 5
	monthsOffered   = 6
	// fewestDaysOut keeps the chain that is shown first away from the week of expiry.
	fewestDaysOut = 10
)

// chainWeek is the options of one stock that expire in the week from a Monday.
// A whole chain would take a minute's worth of the rate limit.
type chainWeek struct {
	symbol string
	monday market.Date
}

func mondayOf(date market.Date) market.Date { return date.AddDays(-(int(date.Weekday()) + 6) % 7) }

func (s *Server) loadChain(week chainWeek) (market.Chain, error) {
	today := market.DateOf(s.Snapshot().Clock.Now)
	return s.Feed.Chain(week.symbol, max(week.monday, today), week.monday.AddDays(6))
}

func chainAddress(symbol string, expiry market.Date) string {
	return "/chain?" + url.Values{"symbol": {symbol}, "expiry": {expiry.String()}}.Encode()
}

type chainPage struct {
	Stock    stock
	Expiries []choice
	Expiry   market.Date
	DaysLeft int
	Rows     []strikeRow
	// More is the address of every strike, when only those near the money are shown.
	More       string
	Indicative bool
	Loading    bool
	Problem    error
}

type strikeRow struct {
	Strike    market.Price
	Call, Put *listed
	// FirstAbove marks the row that the stock's price is drawn over.
	FirstAbove bool
}

type listed struct {
	market.Option
	InTheMoney bool
	// Held is the signed number of contracts, or empty.
	Held string
}

// Order is the words for one contract at a price, for the user to change or enter.
func (l listed) Order(side string, limit market.Price) string {
	return fmt.Sprintf("%s 1 %s %s %s %s at %s", side, l.Underlying(), l.Expiry.Format("January 2"), l.Strike, l.Right, limit.Dollars())
}

func (s *Server) chainPage(_ context.Context, asked visit) (page, error) {
	view, err := s.chartOf(asked)
	if err != nil {
		return page{}, err
	}
	today := market.DateOf(asked.desk.Clock.Now)
	offered, wanted := usualExpiries(today)
	if asked.Has("expiry") {
		if wanted, err = market.ParseDate(asked.Get("expiry")); err != nil || wanted < today {
			return page{}, mistake("that expiry has passed, or is no date like 2027-01-15")
		}
	}
	chain := s.sources.chains.Peek(chainWeek{view.Symbol, mondayOf(wanted)})
	shown := chainPage{Stock: s.stockOf(view.Symbol, asked.desk), Expiry: wanted, Loading: !chain.Known && chain.Err == nil, Problem: chain.Err}
	if options := chain.Value.Options; len(options) > 0 {
		distance := func(o market.Option) market.Date { return max(o.Expiry-wanted, wanted-o.Expiry) }
		shown.Expiry = slices.MinFunc(options, func(a, b market.Option) int { return cmp.Compare(distance(a), distance(b)) }).Expiry
		shown.Indicative = options[0].Indicative
		offered = slices.DeleteFunc(offered, func(date market.Date) bool { return mondayOf(date) == mondayOf(wanted) })
		for _, option := range options {
			offered = append(offered, option.Expiry)
		}
	}
	for _, date := range slices.Compact(slices.Sorted(slices.Values(offered))) {
		shown.Expiries = append(shown.Expiries, choice{date.Format("Jan 2"), chainAddress(view.Symbol, date), date == shown.Expiry})
	}
	shown.DaysLeft = int(shown.Expiry - today)
	shown.Rows = strikeRows(chain.Value, shown.Expiry, asked.desk)
	if money := slices.IndexFunc(shown.Rows, func(row strikeRow) bool { return row.FirstAbove }); !asked.Has("all") && len(shown.Rows) > 2*strikesEachSide && money >= 0 {
		shown.Rows = shown.Rows[max(money-strikesEachSide, 0):min(money+strikesEachSide, len(shown.Rows))]
		shown.More = chainAddress(view.Symbol, shown.Expiry) + "&all"
	}
	return page{"chain", shown}, nil
}

// usualExpiries is the next Fridays and the months' third ones, with the monthly to show first.
func usualExpiries(today market.Date) (dates []market.Date, first market.Date) {
	friday := today.AddDays(int(time.Friday-today.Weekday()+7) % 7)
	for week, months := 0, 0; months < monthsOffered; week++ {
		date := friday.AddDays(7 * week)
		_, _, dayOfMonth := date.Parts()
		monthly := (dayOfMonth-1)/7 == 2
		if monthly {
			months++
		}
		if monthly || week < weekliesOffered {
			dates = append(dates, date)
		}
		if monthly && first == 0 && date >= today.AddDays(fewestDaysOut) {
			first = date
		}
	}
	return dates, first
}

func strikeRows(chain market.Chain, expiry market.Date, snapshot *desk.Snapshot) []strikeRow {
	held := map[string]string{}
	for _, each := range snapshot.Holdings {
		held[each.Symbol] = withSign(0, each.Quantity.InexactFloat64())
	}
	spot, byStrike := chain.Spot.Mid(), map[market.Price]strikeRow{}
	for _, option := range chain.Options {
		if option.Expiry != expiry {
			continue
		}
		row, shown := byStrike[option.Strike], &listed{option, option.Intrinsic(spot) > 0, held[option.Symbol()]}
		if row.Strike = option.Strike; option.Right == market.Call {
			row.Call = shown
		} else {
			row.Put = shown
		}
		byStrike[option.Strike] = row
	}
	rows := slices.SortedFunc(maps.Values(byStrike), func(a, b strikeRow) int { return cmp.Compare(a.Strike, b.Strike) })
	if above := slices.IndexFunc(rows, func(row strikeRow) bool { return row.Strike > spot }); above >= 0 {
		rows[above].FirstAbove = true
	}
	return rows
}

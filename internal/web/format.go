package web

import (
	"cmp"
	"fmt"
	"html/template"
	"math"
	"strings"
	"time"

	"github.com/shopspring/decimal"

	"outcry/internal/books/report"
	"outcry/internal/dialog"
	"outcry/internal/market"
	"outcry/internal/wording"
)

const (
	minus   = "−"
	unknown = "–"
)

var formats = template.FuncMap{
	"money": money, "dollars": dollars, "signed": signed, "price": price, "level": level, "maybe": maybe,
	"percent": percent, "change": change, "tone": tone, "figure": figure, "whole": whole,
	"clock":  func(at time.Time) string { return at.In(market.NewYork).Format("15:04:05") },
	"second": func(at time.Time) string { return at.In(market.NewYork).Format("Jan 2, 15:04:05") },
	"moment": moment, "day": day, "took": took, "gigabytes": func(bytes int64) string { return fmt.Sprintf("%.1f GB", float64(bytes)/(1<<30)) },
	"words": words, "sentence": func(text any) string { return dialog.Sentence(fmt.Sprint(text)) }, "count": wording.Count,
	"term": report.TermName, "join": strings.Join, "check": checkName,
	"tabular":   func(text string) bool { return strings.Contains(text, "\n") && strings.Contains(text, "  ") },
	"firstLine": func(text string) string { first, _, _ := strings.Cut(text, "\n"); return first },
	"numeric":   func(text string) bool { return strings.Trim(text, "$%.,0123456789") == "" },
	"list":      func(items ...any) []any { return items },
}

// money keeps the cents of a whole amount, so that a column lines up.
func money(amount decimal.Decimal) string {
	text := strings.Replace(market.Dollars(amount), "-", minus, 1)
	if !strings.Contains(text, ".") {
		text += ".00"
	}
	return text
}

func dollars(amount decimal.Decimal) string { return strings.TrimSuffix(money(amount.Round(0)), ".00") }

// signed spells out the plus, so that colour is not the only sign of a gain.
func signed(amount decimal.Decimal) string {
	if amount.Round(2).IsPositive() {
		return "+" + money(amount)
	}
	return money(amount)
}

func price(p market.Price) string { return strings.Replace(money(p.Abs().Decimal()), "$", "", 1) }

func level(p *market.Price) string {
	if p == nil {
		return unknown
	}
	return price(*p)
}

func maybe(amount decimal.NullDecimal) string {
	if !amount.Valid {
		return "unknown"
	}
	return money(amount.Decimal)
}

func whole(number int64) string {
	return strings.Replace(dollars(decimal.NewFromInt(number)), "$", "", 1)
}

func percent(fraction float64) string { return fmt.Sprintf("%.0f%%", fraction*100) }

func change(fraction float64) string { return withSign(2, fraction*100) + "%" }

func withSign(places int, value float64) string {
	if text := figure(places, value); value > 0 && strings.Trim(text, "0.") != "" {
		return "+" + text
	}
	return figure(places, value)
}

func figure(places int, value float64) string {
	text := fmt.Sprintf("%.*f", places, math.Abs(value))
	if value < 0 && strings.Trim(text, "0.") != "" {
		return minus + text
	}
	return text
}

// tone is the class for a figure as signed or change writes it.
func tone(text string) string {
	switch {
	case strings.HasPrefix(text, "+"):
		return "gain"
	case strings.HasPrefix(text, minus):
		return "loss"
	default:
		return ""
	}
}

func moment(at time.Time) string { return at.In(market.NewYork).Format("Jan 2, 15:04") }

func day(date market.Date) string {
	if date == 0 {
		return unknown
	}
	return date.Format("Jan 2, 2006")
}

func took(length time.Duration) string {
	switch {
	case length < 100*time.Microsecond:
		return "under 0.1 ms"
	case length < 10*time.Millisecond:
		return fmt.Sprintf("%.1f ms", length.Seconds()*1000)
	case length < time.Second:
		return fmt.Sprintf("%d ms", length.Milliseconds())
	default:
		return fmt.Sprintf("%.1f s", length.Seconds())
	}
}

// words makes a label of a code such as "risk_per_trade".
func words(code any) string {
	return strings.TrimSuffix(dialog.Sentence(strings.ReplaceAll(fmt.Sprint(code), "_", " ")), ".")
}

// checkNames are for the codes that name a fault, and would read wrongly beside a tick.
var checkNames = map[string]string{
	"account_blocked": "Account", "uncovered_short": "Short legs", "no_quote": "Quote", "no_borrowing": "Cash, no margin",
	"quote_age": "Quote age, seconds", "bid_ask_width": "Bid-ask width", "collar": "Price collar", "tick": "Price step",
	"min_days": "Days out, fewest", "max_days": "Days out, most", "min_price": "Lowest price", "spread_price": "Price",
	"expiry_cutoff": "Cutoff", "order_rate": "Orders this minute", "orders_per_day": "Orders today", "underlying_exposure": "Stock exposure",
}

func checkName(code string) string { return cmp.Or(checkNames[code], words(code)) }

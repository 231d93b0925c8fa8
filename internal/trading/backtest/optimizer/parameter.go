package optimizer

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"outcry/internal/market"
	"outcry/internal/trading/backtest"
	"outcry/internal/trading/strategy"
)

// unit is how a parameter's values are written.
type unit int

const (
	count unit = iota
	number
	fraction
	entryKind
)

// parameter is a key of the strategy note that a search may vary. It points into either the entry or a structure's rules.
type parameter struct {
	name  string
	unit  unit
	entry func(*strategy.Entry) any
	rules func(*strategy.StructureRules) any
	// kind is the entry signal that it belongs to, and styles those that it affects; empty means all.
	kind   string
	styles []backtest.Style
}

var (
	kinds = []string{strategy.Crossover, strategy.Breakout}

	withOptions = []backtest.Style{backtest.LongOptions, backtest.Verticals, backtest.CreditVerticals, backtest.CoveredCalls}
	byDelta     = []backtest.Style{backtest.LongOptions, backtest.Verticals, backtest.CoveredCalls}
	byStop      = []backtest.Style{backtest.Shares, backtest.LongOptions, backtest.Verticals, backtest.CoveredCalls}
	spreads     = []backtest.Style{backtest.Verticals, backtest.CreditVerticals}
	forCredit   = []backtest.Style{backtest.CreditVerticals}
)

type (
	entry = strategy.Entry
	rules = strategy.StructureRules
)

// parameters runs from entry through contract choice to exit. Grids are laid
// out in this order, so that neighbours share their signals and contracts.
var parameters = [...]parameter{
	{name: "kind", unit: entryKind, entry: func(e *entry) any { return &e.Kind }},
	{name: "fast", kind: strategy.Crossover, entry: func(e *entry) any { return &e.Fast }},
	{name: "slow", kind: strategy.Crossover, entry: func(e *entry) any { return &e.Slow }},
	{name: "lookback", kind: strategy.Breakout, entry: func(e *entry) any { return &e.Lookback }},
	{name: "rsi_period", kind: strategy.Breakout, entry: func(e *entry) any { return &e.RSIPeriod }},
	{name: "rsi_min", unit: number, kind: strategy.Breakout, entry: func(e *entry) any { return &e.RSIMin }},
	{name: "rsi_max", unit: number, kind: strategy.Breakout, entry: func(e *entry) any { return &e.RSIMax }},
	{name: "days_out", styles: withOptions, rules: func(r *rules) any { return &r.DaysOut }},
	{name: "delta", unit: number, styles: byDelta, rules: func(r *rules) any { return &r.Delta }},
	{name: "outer_delta", unit: number, styles: forCredit, rules: func(r *rules) any { return &r.OuterDelta }},
	{name: "width", unit: fraction, styles: spreads, rules: func(r *rules) any { return &r.Width }},
	{name: "stop", unit: fraction, styles: byStop, rules: func(r *rules) any { return &r.Stop }},
	{name: "target", unit: fraction, styles: byStop, rules: func(r *rules) any { return &r.Target }},
	{name: "credit_stop", unit: fraction, styles: forCredit, rules: func(r *rules) any { return &r.CreditStop }},
	{name: "credit_target", unit: fraction, styles: forCredit, rules: func(r *rules) any { return &r.CreditTarget }},
	{name: "trail", unit: fraction, rules: func(r *rules) any { return &r.Trail }},
	{name: "max_days_held", rules: func(r *rules) any { return &r.MaxDaysHeld }},
	{name: "close_before_expiry", styles: withOptions, rules: func(r *rules) any { return &r.CloseBeforeExpiry }},
}

func set(field any, value float64) {
	switch field := field.(type) {
	case *string:
		*field = kinds[int(value)]
	case *int:
		*field = int(value)
	case *float64:
		*field = value
	case *market.Fraction:
		*field = market.Fraction(value)
	}
}

func get(field any) float64 {
	switch field := field.(type) {
	case *string:
		return float64(slices.Index(kinds, *field))
	case *int:
		return float64(*field)
	case *market.Fraction:
		return float64(*field)
	}
	return *field.(*float64)
}

func (p parameter) affects(style backtest.Style) bool {
	return p.styles == nil || slices.Contains(p.styles, style)
}

// Names lists the parameters that can be varied for a style.
func Names(style backtest.Style) (names []string) {
	for _, p := range parameters {
		if p.affects(style) {
			names = append(names, p.name)
		}
	}
	return names
}

func find(name string, style backtest.Style) (int, error) {
	at := slices.IndexFunc(parameters[:], func(p parameter) bool { return p.name == name && p.affects(style) })
	if at < 0 {
		return 0, fmt.Errorf("%q cannot be varied for %s; choose from %s", name, style.Words(), strings.Join(Names(style), ", "))
	}
	return at, nil
}

func (p parameter) parse(text string) (float64, error) {
	const largest = 1e6
	text = strings.ToLower(strings.TrimSpace(text))
	value, err := strconv.ParseFloat(text, 64)
	switch p.unit {
	case entryKind:
		if !slices.Contains(kinds, text) {
			return 0, fmt.Errorf("%s cannot be %q; it must be %s", p.name, text, strings.Join(kinds, " or "))
		}
		return float64(slices.Index(kinds, text)), nil
	case fraction:
		var share market.Fraction
		err = share.UnmarshalText([]byte(text))
		value = float64(share)
	case count:
		if err == nil && value != math.Trunc(value) {
			return 0, fmt.Errorf("%s must be a whole number, not %q", p.name, text)
		}
	case number:
	}
	if err != nil || !(value >= 0 && value <= largest) {
		return 0, fmt.Errorf("%s cannot be %q", p.name, text)
	}
	return tidy(value), nil
}

// tidy drops the error of binary arithmetic, so that 7% is the same however it was reached.
func tidy(value float64) float64 { return math.Round(value*1e8) / 1e8 }

func (p parameter) format(value float64) string {
	switch {
	case p.unit == entryKind:
		return kinds[int(value)]
	case p.unit == fraction && value == 0:
		return "none"
	case p.unit == fraction:
		return strconv.FormatFloat(tidy(value*100), 'f', -1, 64) + "%"
	}
	return strconv.FormatFloat(value, 'f', -1, 64)
}

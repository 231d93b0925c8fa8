package ladder

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/shopspring/decimal"

	"outcry/internal/market"
)

// Figure is a number in a note, with the text that it is shown as.
type Figure struct {
	Value float64
	Text  string
	// Off marks a trigger written as "none".
	Off bool
}

var (
	figurePattern = regexp.MustCompile(`(?i)^(-?)\$?([1-9]\d{0,2}(?:,\d{3}){1,4}|\d{0,15})(\.\d{1,15})? ?([%kmbtx]?)$`)
	exponents     = map[string]string{"%": "e-2", "k": "e3", "m": "e6", "b": "e9", "t": "e12"}
)

// UnmarshalText reads 400, $1,250.50, 15%, 2.1B, 30x or none.
func (f *Figure) UnmarshalText(text []byte) error {
	*f = Figure{Text: strings.TrimSpace(string(text))}
	if strings.EqualFold(f.Text, "none") {
		f.Off = true
		return nil
	}
	if parts := figurePattern.FindStringSubmatch(f.Text); parts != nil {
		number := parts[1] + strings.ReplaceAll(parts[2], ",", "") + parts[3] + exponents[strings.ToLower(parts[4])]
		if value, err := strconv.ParseFloat(number, 64); err == nil {
			f.Value = value
			return nil
		}
	}
	return fmt.Errorf("%q is not a figure like 400, $1,250.50, 15%% or none", text)
}

func dollars(price market.Price) Figure { return Figure{Value: price.Float(), Text: price.Dollars()} }

func share(value float64) Figure {
	return Figure{Value: value, Text: market.Fraction(math.Round(value*1e3) / 1e3).String()}
}

// Size is how much one BUY buys. Exactly one field is set.
type Size struct {
	OfEquity market.Fraction
	Dollars  market.Price
	Shares   int64
}

// UnmarshalText reads 2%, $2,000 or 5 shares. A bare number could be any of them.
func (s *Size) UnmarshalText(text []byte) error {
	number, counted := strings.CutSuffix(strings.TrimSuffix(strings.ToLower(string(text)), "s"), "share")
	var figure Figure
	if figure.UnmarshalText([]byte(number)) == nil && figure.Value > 0 && figure.Value <= 1e9 {
		percent, amount := strings.HasSuffix(figure.Text, "%"), strings.HasPrefix(figure.Text, "$")
		switch {
		case counted && !percent && !amount && figure.Value == math.Trunc(figure.Value):
			*s = Size{Shares: int64(figure.Value)}
			return nil
		case !counted && percent && !amount && figure.Value <= 1:
			*s = Size{OfEquity: market.Fraction(figure.Value)}
			return nil
		case !counted && amount && !percent:
			*s = Size{Dollars: market.PriceFromFloat(figure.Value)}
			return nil
		}
	}
	return fmt.Errorf("%q is not a size like 2%% (of equity), $2,000 or 5 shares", text)
}

// count rounds down.
func (s Size) count(price market.Price, equity decimal.Decimal) decimal.Decimal {
	budget := s.OfEquity.Of(equity).Add(s.Dollars.Decimal())
	return budget.Div(price.Decimal()).Floor().Add(decimal.NewFromInt(s.Shares))
}

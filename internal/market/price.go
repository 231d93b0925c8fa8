// Package market holds the values that every other package speaks in: prices,
// dates, contracts, quotes, bars, orders, positions and the trading calendar.
package market

import (
	"fmt"
	"math"
	"strings"

	"github.com/shopspring/decimal"
)

// Price is millionths of a dollar. It is signed, so that it can hold the net
// price of a spread: positive is a debit, negative a credit.
type Price int64

// Units of Price.
const (
	Cent   Price = 10_000
	Dollar Price = 1_000_000

	priceDigits = 6
	maxPrice    = 1e9 * Dollar
)

// ParsePrice reads a plain decimal number of dollars, such as "2.50".
func ParsePrice(text string) (Price, error) {
	// An exponent could make a short text take unbounded time to round.
	dollars, err := decimal.NewFromString(text)
	if err != nil || strings.ContainsAny(text, "eE") || dollars.Abs().GreaterThan(maxPrice.Decimal()) {
		return 0, fmt.Errorf("%q is not a price", text)
	}
	return PriceFromDecimal(dollars), nil
}

// PriceFromDecimal rounds dollars to the nearest millionth.
func PriceFromDecimal(dollars decimal.Decimal) Price {
	return Price(dollars.Shift(priceDigits).Round(0).IntPart())
}

// PriceFromFloat rounds dollars to the nearest millionth.
func PriceFromFloat(dollars float64) Price { return Price(math.Round(dollars * float64(Dollar))) }

// Decimal is the price in dollars, exactly.
func (p Price) Decimal() decimal.Decimal { return decimal.New(int64(p), -priceDigits) }

// Float is the price in dollars, for pricing and statistics.
func (p Price) Float() float64 { return float64(p) / float64(Dollar) }

// Abs drops the sign.
func (p Price) Abs() Price { return max(p, -p) }

// Scale multiplies by a factor, to the nearest millionth.
func (p Price) Scale(factor float64) Price { return Price(math.Round(float64(p) * factor)) }

// Floor rounds toward minus infinity to a multiple of tick.
func (p Price) Floor(tick Price) Price { return p - (p%tick+tick)%tick }

// Ceil rounds toward plus infinity to a multiple of tick.
func (p Price) Ceil(tick Price) Price { return -(-p).Floor(tick) }

// Round rounds to the nearest multiple of tick.
func (p Price) Round(tick Price) Price { return (p + tick/2).Floor(tick) }

// String is the shortest exact decimal, such as "2.5".
func (p Price) String() string { return p.Decimal().String() }

// Dollars is the price as a person reads it, such as "$2.50".
func (p Price) Dollars() string { return Dollars(p.Decimal()) }

// MarshalText makes prices decimal strings in JSON and YAML.
func (p Price) MarshalText() ([]byte, error) { return []byte(p.String()), nil }

// UnmarshalText reads what MarshalText wrote.
func (p *Price) UnmarshalText(text []byte) (err error) {
	*p, err = ParsePrice(string(text))
	return err
}

// Dollars writes an amount to the cent with thousands separators, leaving out
// the cents of a whole amount: "$1,250", "-$2.50".
func Dollars(amount decimal.Decimal) string {
	amount = amount.Round(2)
	whole, cents, _ := strings.Cut(amount.Abs().StringFixed(2), ".")
	for at := len(whole) - 3; at > 0; at -= 3 {
		whole = whole[:at] + "," + whole[at:]
	}
	text := "$" + whole
	if cents != "00" {
		text += "." + cents
	}
	if amount.IsNegative() {
		return "-" + text
	}
	return text
}

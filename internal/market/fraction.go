package market

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/shopspring/decimal"
)

// Fraction is a share of a whole, which users write as 0.03 or 3%.
// In a rule that may be turned off, "none" reads as zero.
type Fraction float64

// Of is that share of an amount.
func (f Fraction) Of(amount decimal.Decimal) decimal.Decimal {
	return amount.Mul(decimal.NewFromFloat(float64(f)))
}

// String is a percentage to at most two places, such as "2.5%".
func (f Fraction) String() string {
	return strconv.FormatFloat(math.Round(float64(f)*1e4)/100, 'f', -1, 64) + "%"
}

// MarshalText writes the exact plain number.
func (f Fraction) MarshalText() ([]byte, error) {
	return strconv.AppendFloat(nil, float64(f), 'f', -1, 64), nil
}

// UnmarshalText reads either spelling.
func (f *Fraction) UnmarshalText(text []byte) error {
	if strings.EqualFold(string(text), "none") {
		*f = 0
		return nil
	}
	number, percent := strings.CutSuffix(string(text), "%")
	value, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	if err != nil || math.IsNaN(value) || math.IsInf(value, 0) {
		return fmt.Errorf("%q is not a fraction like 0.03 or 3%%", text)
	}
	if percent {
		value /= 100
	}
	*f = Fraction(value)
	return nil
}

package ladder

import (
	"errors"
	"fmt"
	"math"
	"strconv"

	"github.com/shopspring/decimal"

	"outcry/internal/market"
)

// Market is what the ladder is told about one stock and the account.
type Market struct {
	Price market.Price
	// Bars are closed daily bars, oldest first.
	Bars    []market.Bar
	Holding market.Position
	Equity  decimal.Decimal
}

var builtIn = []string{
	"intact", "held", "shares", "price", "pe", "weight", "weight_after_buy", "gain", "drawdown", "average_50", "average_200",
}

const (
	daysInYear = 252
	// minDrawdownDays is the least history in which a high means something.
	minDrawdownDays = 60
)

type facts struct {
	Market
	thesis   Thesis
	defaults map[string]Figure
}

func (f facts) written(name string) (Figure, bool) {
	for _, figures := range []map[string]Figure{f.thesis.Triggers, f.thesis.Fundamentals, f.defaults} {
		if figure, found := figures[name]; found {
			return figure, true
		}
	}
	return Figure{}, false
}

// off is true of triggers alone: a fundamental written as "none" is unknown.
func (f facts) off(name string) bool {
	figure, _ := f.written(name)
	_, fundamental := f.thesis.Fundamentals[name]
	return figure.Off && !fundamental
}

func (f facts) lookUp(name string) (value any, text string, err error) {
	switch name {
	case "intact":
		return f.thesis.Intact, strconv.FormatBool(f.thesis.Intact), nil
	case "held":
		held := f.Holding.Quantity.IsPositive()
		return held, strconv.FormatBool(held), nil
	}
	figure, err := f.figure(name)
	return figure.Value, figure.Text, err
}

func (f facts) figure(name string) (Figure, error) {
	if figure, found := f.written(name); found && !figure.Off {
		return figure, nil
	}
	switch name {
	case "shares":
		return Figure{Value: f.Holding.Quantity.InexactFloat64(), Text: f.Holding.Quantity.String()}, nil
	case "average_50":
		return f.average(50)
	case "average_200":
		return f.average(200)
	case "price", "pe", "weight", "weight_after_buy", "gain", "drawdown":
		if f.Price <= 0 {
			return Figure{}, fmt.Errorf("there is no usable price for %s", f.thesis.Symbol)
		}
		return f.priced(name)
	}
	return Figure{}, fmt.Errorf("the thesis gives no %s; add it under triggers or fundamentals", name)
}

func (f facts) priced(name string) (Figure, error) {
	switch name {
	case "pe":
		return f.priceToEarnings()
	case "weight":
		return f.weight(f.Holding.Quantity)
	case "weight_after_buy":
		return f.weight(f.Holding.Quantity.Add(f.thesis.Buy.count(f.Price, f.Equity)))
	case "gain":
		if !f.Holding.Quantity.IsPositive() || f.Holding.AveragePrice <= 0 {
			return Figure{}, errors.New(`there is no gain without a holding; begin the condition with "held and"`)
		}
		return share(float64(f.Price-f.Holding.AveragePrice) / float64(f.Holding.AveragePrice)), nil
	case "drawdown":
		return f.drawdown()
	}
	return dollars(f.Price), nil
}

func (f facts) priceToEarnings() (Figure, error) {
	earnings, err := f.figure("eps")
	if err != nil {
		return Figure{}, err
	}
	// A negative ratio would pass for cheap.
	if earnings.Value <= 0 {
		return Figure{Value: math.Inf(1), Text: "unbounded, with no earnings"}, nil
	}
	ratio := f.Price.Float() / earnings.Value
	return Figure{Value: ratio, Text: strconv.FormatFloat(ratio, 'f', 1, 64)}, nil
}

func (f facts) weight(shares decimal.Decimal) (Figure, error) {
	if !f.Equity.IsPositive() {
		return Figure{}, errors.New("the account's equity is unknown")
	}
	return share(shares.Mul(f.Price.Decimal()).Div(f.Equity).InexactFloat64()), nil
}

func (f facts) drawdown() (Figure, error) {
	if len(f.Bars) < minDrawdownDays {
		return Figure{}, f.tooFewBars(minDrawdownDays)
	}
	high := f.Price
	for _, bar := range f.Bars[max(0, len(f.Bars)-daysInYear):] {
		high = max(high, bar.Close)
	}
	return share(float64(high-f.Price) / float64(high)), nil
}

func (f facts) average(days int) (Figure, error) {
	if len(f.Bars) < days {
		return Figure{}, f.tooFewBars(days)
	}
	var sum market.Price
	for _, bar := range f.Bars[len(f.Bars)-days:] {
		sum += bar.Close
	}
	return dollars(sum / market.Price(days)), nil
}

func (f facts) tooFewBars(needed int) error {
	return fmt.Errorf("it needs %d days of prices, and there are %d", needed, len(f.Bars))
}

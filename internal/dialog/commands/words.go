package commands

import (
	"fmt"
	"math"
	"strings"

	"github.com/shopspring/decimal"

	"outcry/internal/market"
)

const (
	unknown = "-"
	// maxSpokenItems is as many as a listener can keep hold of.
	maxSpokenItems = 4
)

// firstFew joins sentences, and leaves the rest of a long list to the screen.
func firstFew(sentences []string) string {
	if more := len(sentences) - maxSpokenItems; more > 1 {
		return fmt.Sprintf("%s And %d more on the screen.", strings.Join(sentences[:maxSpokenItems], " "), more)
	}
	return strings.Join(sentences, " ")
}

func cents(price market.Price) string { return price.Decimal().StringFixed(2) }

func percent(fraction float64) string {
	return market.Fraction(math.Round(fraction*1000) / 1000).String()
}

func move(fraction float64) string {
	switch size := percent(math.Abs(fraction)); {
	case size == "0%":
		return "flat"
	case fraction < 0:
		return "down " + size
	default:
		return "up " + size
	}
}

func bidAndAsk(quote market.Quote) string {
	side := func(name string, price market.Price) string {
		if price == 0 {
			return "no " + name
		}
		return name + " " + price.Dollars()
	}
	return side("bid", quote.Bid) + ", " + side("ask", quote.Ask)
}

func span(from, to market.Date) string {
	if from == to {
		return "on " + from.Format("January 2")
	}
	return "between " + from.Format("January 2") + " and " + to.Format("January 2")
}

func wholeDollars(amount decimal.Decimal) string { return market.Dollars(amount.Round(0)) }

package backtest

import (
	"fmt"
	"strings"

	"outcry/internal/market"
	"outcry/internal/trading/strategy"
)

// Style is what is traded on a signal.
type Style struct {
	Name  string
	shape strategy.Shape
	side  market.Side
	// bullish and bearish are the right to trade on each signal; without bearish, that signal is passed over.
	bullish, bearish market.Right
}

// The styles.
var (
	Shares          = Style{"shares", strategy.Stock, market.Buy, "", ""}
	LongOptions     = Style{"long-options", strategy.Single, market.Buy, market.Call, market.Put}
	Verticals       = Style{"verticals", strategy.Vertical, market.Buy, market.Call, market.Put}
	CreditVerticals = Style{"credit-verticals", strategy.Vertical, market.Sell, market.Put, market.Call}
	CoveredCalls    = Style{"covered-calls", strategy.Single, market.Sell, market.Call, ""}

	Styles = []Style{Shares, LongOptions, Verticals, CreditVerticals, CoveredCalls}
)

// ParseStyle finds a style by its name, or by that of its section in the strategy note.
func ParseStyle(name string) (Style, error) {
	var names []string
	for _, style := range Styles {
		if strings.EqualFold(name, style.Name) || strings.EqualFold(name, string(style.Structure())) {
			return style, nil
		}
		names = append(names, style.Name)
	}
	return Style{}, fmt.Errorf("%q is not a structure; choose from %s", name, strings.Join(names, ", "))
}

// Structure is the section of the strategy note that the style follows.
func (s Style) Structure() market.Structure { return s.request("", strategy.Bullish).Structure() }

// Words is the name as it is spoken.
func (s Style) Words() string { return strings.ReplaceAll(s.Name, "-", " ") }

func (s Style) trades(signal strategy.Signal) bool {
	return signal == strategy.Bullish || signal == strategy.Bearish && s.bearish != ""
}

func (s Style) request(symbol string, signal strategy.Signal) strategy.Request {
	request := strategy.Request{Shape: s.shape, Side: s.side, Symbol: symbol, Right: s.bullish}
	if signal == strategy.Bearish {
		request.Right = s.bearish
	}
	return request
}

package commands

import (
	"context"
	"fmt"
	"math"

	"github.com/shopspring/decimal"

	"outcry/internal/dialog"
	"outcry/internal/market"
	"outcry/internal/trading/desk"
	"outcry/internal/voice/intent"
	"outcry/internal/wording"
)

// greeks are those of a contract if one is named or nothing like it is held, and otherwise of the positions.
func (c *Commands) greeks(ctx context.Context, turn *dialog.Turn) dialog.Reply {
	namesContract := turn.Strike != 0 && turn.Structure == "" || turn.Delta != 0 || turn.Moneyness != ""
	if turn.Symbol == "" || !namesContract && len(held(c.Desk.Snapshot(), turn.Slots)) > 0 {
		return c.fromBroker(c.positionGreeks)(ctx, turn)
	}
	return c.aboutOption(turn, func(option market.Option) string {
		if greeks := option.Greeks; greeks != nil {
			return fmt.Sprintf("delta %.2f, gamma %.3f, theta %.2f, vega %.2f", greeks.Delta, greeks.Gamma, greeks.Theta, greeks.Vega)
		}
		return "the feed gives no greeks"
	})
}

func (c *Commands) positionGreeks(snapshot *desk.Snapshot, slots intent.Slots) dialog.Reply {
	found := held(snapshot, slots)
	if len(found) == 0 {
		return nothingHeld(slots)
	}
	var stocks, symbols []string
	shares := map[string]float64{}
	for _, position := range found {
		for _, leg := range position.Legs {
			if _, seen := shares[leg.Symbol]; !seen {
				symbols = append(symbols, leg.Symbol)
			}
			shares[leg.Symbol] += position.Quantity.InexactFloat64() * float64(position.Legs.Signed(leg.Symbol)*market.Multiplier(leg.Symbol))
		}
	}
	options, err := c.Feed.Options(symbols)
	if err != nil {
		return dialog.Fail(err)
	}
	perShare := map[string]*market.Greeks{}
	for _, option := range options {
		perShare[option.Symbol()] = option.Greeks
	}
	totals := map[string]market.Greeks{}
	var sentences []string
	for _, symbol := range symbols {
		stock, each := market.Underlying(symbol), perShare[symbol]
		if !market.IsOption(symbol) {
			each = &market.Greeks{Delta: 1}
		} else if contract, _ := market.ParseContract(symbol); each == nil {
			sentences = append(sentences, fmt.Sprintf("The feed gives no greeks for the %s, which is left out.", contract))
			continue
		}
		total, seen := totals[stock]
		if !seen {
			stocks = append(stocks, stock)
		}
		totals[stock] = plus(total, *each, shares[symbol])
	}
	for _, stock := range stocks {
		sentences = append(sentences, stock+": "+greeksText(totals[stock])+".")
	}
	return listed("", sentences, totals)
}

func plus(total, each market.Greeks, shares float64) market.Greeks {
	return market.Greeks{
		Delta: total.Delta + each.Delta*shares, Gamma: total.Gamma + each.Gamma*shares,
		Theta: total.Theta + each.Theta*shares, Vega: total.Vega + each.Vega*shares,
	}
}

func greeksText(total market.Greeks) string {
	text := "delta of " + wording.Count(int(math.Round(total.Delta)), "share")
	if total.Theta == 0 && total.Vega == 0 {
		return text
	}
	dollars := func(amount float64) string { return wholeDollars(decimal.NewFromFloat(amount)) }
	return fmt.Sprintf("%s, gamma %.1f, theta %s a day, vega %s a point", text, total.Gamma, dollars(total.Theta), dollars(total.Vega))
}

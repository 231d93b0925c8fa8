package commands

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"outcry/internal/dialog"
	"outcry/internal/market"
	"outcry/internal/wording"
)

const strikesEachSide = 5

func (c *Commands) chain(_ context.Context, turn *dialog.Turn) dialog.Reply {
	chain, err := c.chainFor(turn.Symbol, turn.Series)
	if err != nil {
		return dialog.Fail(err)
	}
	centre := nearest(chain.Options, func(o market.Option) float64 { return (o.Strike - cmp.Or(turn.Strike, chain.Spot.Mid())).Float() })
	strikes := strikesAround(chain.Options, centre.Strike)
	chain.Options = slices.DeleteFunc(chain.Options, func(o market.Option) bool {
		return !slices.Contains(strikes, o.Strike) || turn.Right != "" && o.Right != turn.Right
	})
	var spoken []string
	for _, option := range chain.Options {
		if option.Strike == centre.Strike {
			spoken = append(spoken, fmt.Sprintf("the %s %s is %s", option.Strike, option.Right, option.Mid().Dollars()))
		}
	}
	rights := []market.Right{market.Call, market.Put}
	if turn.Right != "" {
		rights = []market.Right{turn.Right}
	}
	heading := fmt.Sprintf("%s is %s. %s options", chain.Underlying, chain.Spot.Mid().Dollars(), centre.Expiry.Format("January 2"))
	caveat := c.caveat(centre.Quote)
	return dialog.Reply{
		Text:   heading + "." + caveat + "\n" + chainTable(chain.Options, strikes, rights),
		Speech: heading + ": " + wording.List(spoken, "and") + "." + caveat, Data: chain,
	}
}

func strikesAround(options []market.Option, centre market.Price) []market.Price {
	var strikes []market.Price
	for _, option := range options {
		strikes = append(strikes, option.Strike)
	}
	strikes = slices.Compact(slices.Sorted(slices.Values(strikes)))
	at := slices.Index(strikes, centre)
	return strikes[max(at-strikesEachSide, 0):min(at+strikesEachSide+1, len(strikes))]
}

func chainTable(options []market.Option, strikes []market.Price, rights []market.Right) string {
	rows := [][]string{{"strike"}}
	for _, right := range rights {
		rows[0] = append(rows[0], "| "+string(right)+" bid", "ask", "delta", "IV", "OI")
	}
	for _, strike := range strikes {
		row := []string{strike.String()}
		for _, right := range rights {
			cells := []string{"| " + unknown, unknown, unknown, unknown, unknown}
			if at := slices.IndexFunc(options, func(o market.Option) bool { return o.Strike == strike && o.Right == right }); at >= 0 {
				fillCells(cells, options[at])
			}
			row = append(row, cells...)
		}
		rows = append(rows, row)
	}
	return wording.Table(rows)
}

func fillCells(cells []string, option market.Option) {
	cells[0], cells[1] = "| "+cents(option.Bid), cents(option.Ask)
	if option.Greeks != nil {
		cells[2] = fmt.Sprintf("%.2f", option.Greeks.Delta)
	}
	if option.IV > 0 {
		cells[3] = percent(option.IV)
	}
	if option.OpenInterest >= 0 {
		cells[4] = fmt.Sprint(option.OpenInterest)
	}
}

package report

import (
	"fmt"
	"strings"

	"outcry/internal/books/ledger"
	"outcry/internal/market"
)

// Trades are trades with the rows that tell of them.
type Trades struct {
	Trades []*ledger.Trade `json:"trades"`
}

// TradesOf lists the selected trades of a ledger, oldest first.
func TradesOf(books *ledger.Ledger, selected Selection) Trades {
	all := Trades{[]*ledger.Trade{}}
	for _, t := range books.Trades {
		if selected.Covers(t.Date) && selected.Has(t.Account, t.Underlying()) {
			all.Trades = append(all.Trades, t)
		}
	}
	return all
}

func (all Trades) String() string {
	if len(all.Trades) == 0 {
		return "The books show no trades."
	}
	var rows [][]string
	for _, t := range all.Trades {
		var evidence []string
		for _, row := range t.Entry.Evidence {
			evidence = append(evidence, fmt.Sprintf("import %d row %d", row.Source.ID, row.Line))
		}
		rows = append(rows, []string{
			t.ID, string(t.Account), string(t.Action), t.Quantity.String(), ledger.Describe(t.Symbol), market.Dollars(t.Amount), strings.Join(evidence, ", "),
		})
	}
	return Table("Trade\tAccount\tAction\tQuantity\tOf\tCash\tEvidence", rows)
}

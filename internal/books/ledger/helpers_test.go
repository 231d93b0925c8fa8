package ledger_test

import (
	"fmt"

	"github.com/stretchr/testify/require"

	"outcry/internal/books/bookstest"
	"outcry/internal/books/formats"
	"outcry/internal/books/ledger"
	"outcry/internal/books/record"
	"outcry/internal/market"
)

func source(t require.TestingT, name string, content []byte) *record.Source {
	batch, err := formats.Read(name, content)
	require.NoError(t, err)
	require.Empty(t, batch.Rejections)
	return &record.Source{Name: name, Hash: name, Format: batch.Format, Origin: batch.Origin, Records: batch.Records}
}

func schwab(t require.TestingT, rows ...string) *record.Source {
	return source(t, "history.csv", bookstest.Schwab(rows...))
}

func in(account record.Account, s *record.Source) *record.Source {
	s.AccountStated, s.Hash = true, string(account)
	for at := range s.Records {
		s.Records[at].Account = account
	}
	return s
}

func replay(sources ...*record.Source) *ledger.Ledger {
	return ledger.Replay(record.Merge(sources), ledger.Options{})
}

func day(text string) market.Date {
	date, err := market.ParseDate(text)
	if err != nil {
		panic(err)
	}
	return date
}

// sales are "quantity symbol gain term", with "W" and the amount after a wash sale.
func sales(l *ledger.Ledger) (lines []string) {
	for _, sale := range l.Sales {
		line := fmt.Sprintf("%s %s %s %s", sale.Quantity, sale.Symbol, sale.Gain().Decimal, sale.Term)
		if !sale.Gain().Valid {
			line = fmt.Sprintf("%s %s unknown", sale.Quantity, sale.Symbol)
		}
		if !sale.Disallowed.IsZero() {
			line += " W" + sale.Disallowed.String()
		}
		lines = append(lines, line)
	}
	return lines
}

// lots are "quantity symbol acquired basis", with "R" and the shares reserved.
func lots(l *ledger.Ledger) (lines []string) {
	for _, h := range l.Holdings {
		for _, lot := range append(h.Lots[:len(h.Lots):len(h.Lots)], h.Options...) {
			line := fmt.Sprintf("%s %s %s %s", lot.Quantity, lot.Symbol, lot.Acquired, lot.Basis.Decimal)
			if !lot.Basis.Valid {
				line = fmt.Sprintf("%s %s unknown", lot.Quantity, lot.Symbol)
			}
			if !lot.Reserved.IsZero() {
				line += " R" + lot.Reserved.String()
			}
			lines = append(lines, line)
		}
	}
	return lines
}

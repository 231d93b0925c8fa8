package books

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/shopspring/decimal"

	"outcry/internal/books/ledger"
	"outcry/internal/books/record"
	"outcry/internal/books/report"
	"outcry/internal/market"
)

// Told is a trade at another broker, as the user put it. What is zero was not said.
type Told struct {
	// Account is words of the account's name, such as "schwab".
	Account string
	// Kind is Trade, Expire or Assign.
	Kind     record.Kind
	Side     market.Side
	Symbol   string
	Right    market.Right
	Strike   market.Price
	Expiry   market.Date
	Quantity decimal.Decimal
	Price    market.Price
	Date     market.Date
}

// SeveralFitError is the error for words that fit more than one open option.
type SeveralFitError struct{ Contracts []market.Contract }

func (e *SeveralFitError) Error() string {
	names := make([]string, len(e.Contracts))
	for at, contract := range e.Contracts {
		names[at] = "the " + contract.String()
	}
	return "that could be " + strings.Join(names, " or ") + "; say which"
}

// Tell books a trade on the user's word, until an import brings the broker's
// own rows and figures. It says what it booked.
func (b *Books) Tell(ctx context.Context, told Told) (string, error) {
	view, err := b.View(ctx)
	if err != nil {
		return "", err
	}
	row, err := told.resolve(view.Real, b.Now())
	if err != nil {
		return "", err
	}
	outcome, err := b.bookSaid(ctx, report.Told(row), row)
	if err != nil {
		return "", err
	}
	if outcome.Added == 0 {
		return "That is in the books already: " + report.Told(row), nil
	}
	return strings.Join(append([]string{"Booked: " + report.Told(row)}, outcome.Alerts...), " "), nil
}

func (b *Books) bookSaid(ctx context.Context, words string, rows ...record.Record) (Report, error) {
	batch := &record.Batch{Format: "your word", Origin: record.FromUser}
	for _, row := range rows {
		batch.Add(row, nil)
	}
	encoded, _ := json.Marshal(rows) // they hold only text and numbers
	return b.book(ctx, file{name: words, hash: hashOf(encoded)}, batch, nil)
}

func (t Told) resolve(books *ledger.Ledger, now time.Time) (record.Record, error) {
	today := market.DateOf(now)
	row := record.Record{Line: 1, Kind: t.Kind, Date: cmp.Or(t.Date, market.Calendar{}.Previous(today+1).Date), Quantity: t.Quantity}
	if t.Kind == record.Assign && t.Date == 0 && now.Before(row.Date.At(16, 0)) {
		row.Date = market.Calendar{}.Previous(row.Date).Date // a writer hears of it the morning after
	}
	if row.Date > today {
		return row, fmt.Errorf("%s has not come yet", row.Date)
	}
	open := t.openOptions(books)
	if t.Kind != record.Trade || len(open) > 0 {
		return t.closing(row, open)
	}
	var err error
	if row.Account, err = t.account(books); err != nil {
		return row, err
	}
	if row.Symbol = t.Symbol; t.Right != "" {
		if t.Strike == 0 || t.Expiry == 0 {
			return row, errors.New("say it again with the strike and the expiry date")
		}
		row.Symbol = market.Contract{Root: market.OptionRoot(t.Symbol), Expiry: t.Expiry, Right: t.Right, Strike: t.Strike}.Symbol()
	}
	return row, t.price(&row)
}

func (t Told) price(row *record.Record) error {
	if t.Price == 0 || row.Quantity.IsZero() {
		return errors.New("say it again with how many and the price")
	}
	if t.Side == market.Sell {
		row.Quantity = row.Quantity.Neg()
	}
	row.Price = t.Price.Decimal()
	row.Amount = row.Gross()
	return row.Check(true)
}

// openOptions are the lots that the words could close.
func (t Told) openOptions(books *ledger.Ledger) (open []*ledger.Lot) {
	for _, h := range books.Holdings {
		if h.Symbol != t.Symbol || !h.Account.Matches(t.Account) {
			continue
		}
		for _, lot := range h.Options {
			c := lot.Contract
			sideFits := t.Kind == record.Expire || lot.Short == (t.Kind == record.Assign || t.Side == market.Buy)
			rightFits := c.Right == t.Right || t.Right == "" && t.Kind != record.Trade
			if sideFits && rightFits && c.Strike == cmp.Or(t.Strike, c.Strike) && c.Expiry == cmp.Or(t.Expiry, c.Expiry) {
				open = append(open, lot)
			}
		}
	}
	return open
}

func (t Told) closing(row record.Record, open []*ledger.Lot) (record.Record, error) {
	if len(open) == 0 {
		return row, fmt.Errorf("the books show no such open %s option at %s; import its history, or tell me of the opening trade first", t.Symbol, t.broker())
	}
	if t.Kind == record.Expire {
		if open = slices.DeleteFunc(open, func(lot *ledger.Lot) bool { return lot.Contract.Expiry > row.Date }); len(open) == 0 {
			return row, errors.New("that option has not reached its expiry")
		}
	}
	var several SeveralFitError
	var held decimal.Decimal
	for _, lot := range open {
		if held = held.Add(lot.Quantity); !slices.Contains(several.Contracts, lot.Contract) {
			several.Contracts = append(several.Contracts, lot.Contract)
		}
	}
	if len(several.Contracts) > 1 {
		return row, &several
	}
	first := open[0]
	if other := open[len(open)-1].Account; other != first.Account {
		return row, fmt.Errorf("that option is open in both %s and %s; import the account's history instead", first.Account, other)
	}
	if row.Quantity.GreaterThan(held) {
		return row, fmt.Errorf("the books show only %s of the %s", held, first.Contract)
	}
	if row.Account, row.Symbol = first.Account, first.Symbol; row.Quantity.IsZero() {
		row.Quantity = held
	}
	if t.Kind != record.Trade {
		row.Date = max(min(row.Date, first.Contract.Expiry), open[len(open)-1].Acquired)
		return row, nil
	}
	row.Effect = record.Closes
	return row, t.price(&row)
}

func (t Told) broker() string { return cmp.Or(record.Account(t.Account).Broker(), t.Account) }

// account is the only one that fits the words, or the only one of those that holds the stock.
func (t Told) account(books *ledger.Ledger) (record.Account, error) {
	var fitting, holding []record.Account
	for _, h := range books.Holdings {
		if h.Account.Matches(t.Account) {
			if fitting = append(fitting, h.Account); h.Symbol == t.Symbol {
				holding = append(holding, h.Account)
			}
		}
	}
	switch fitting = slices.Compact(fitting); {
	case len(holding) == 1:
		return holding[0], nil
	case len(fitting) == 1:
		return fitting[0], nil
	case len(fitting) == 0:
		return record.Account(t.broker()), nil
	default:
		return "", fmt.Errorf("that could be in %s or %s; import the account's history instead", fitting[0], fitting[1])
	}
}

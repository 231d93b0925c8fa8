package books

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"outcry/internal/books/ledger"
	"outcry/internal/books/record"
)

// Deliver records that the broker delivered other lots than the oldest on an
// assignment: those named, or with none named, those that the call had reserved.
func (b *Books) Deliver(ctx context.Context, tradeID string, lotIDs []string) (string, error) {
	view, err := b.View(ctx)
	if err != nil {
		return "", err
	}
	at := slices.IndexFunc(view.Real.Trades, func(t *ledger.Trade) bool { return t.ID == tradeID && t.Delivery != nil && len(t.Delivery.Sales) > 0 })
	if at < 0 {
		return "", fmt.Errorf("%s is not an assigned call in the books", tradeID)
	}
	t := view.Real.Trades[at]
	if t.Delivery.Stated {
		return "", fmt.Errorf("the lots of %s are stated already; undo that first", tradeID)
	}
	lots, err := chooseLots(t, lotIDs, view.Real)
	if err != nil {
		return "", err
	}
	var rows []record.Record
	var names []string
	for _, lot := range lots {
		names = append(names, fmt.Sprintf("%s shares of %s", lot.Quantity, lot.ID))
		rows = append(rows, record.Record{
			Line: len(rows) + 1, Account: t.Account, Kind: record.ClosedLot, Date: t.Date, Symbol: t.Underlying(), Quantity: lot.Quantity,
			Details: &record.Details{Acquired: lot.Acquired, Basis: lot.Basis},
		})
	}
	words := fmt.Sprintf("%s delivered %s.", tradeID, strings.Join(names, " and "))
	_, err = b.bookSaid(ctx, words, rows...)
	return words, err
}

// chooseLots takes the assigned shares from the named lots in turn. A lot may
// be one that is still held, or one that the books assumed had gone.
func chooseLots(t *ledger.Trade, ids []string, books *ledger.Ledger) (chosen []ledger.Lot, err error) {
	available := map[string]ledger.Lot{}
	add := func(lot ledger.Lot) {
		if known := available[lot.ID]; lot.Basis.Valid && lot.Account == t.Account && lot.Symbol == t.Underlying() && lot.Acquired <= t.Date {
			lot.Quantity, lot.Basis.Decimal = lot.Quantity.Add(known.Quantity), lot.Basis.Decimal.Add(known.Basis.Decimal)
			available[lot.ID] = lot
		}
	}
	for _, sale := range books.Sales {
		if sale.Closed >= t.Date {
			add(ledger.Lot{ID: sale.LotID, Account: sale.Account, Symbol: sale.Symbol, Quantity: sale.Quantity, Acquired: sale.Opened, Basis: sale.Basis})
		}
	}
	for _, h := range books.Holdings {
		for _, lot := range h.Lots {
			add(*lot)
		}
	}
	wanted := t.Delivery.Intended
	if len(ids) > 0 {
		wanted = nil
		for _, id := range ids {
			wanted = append(wanted, &ledger.Reservation{LotID: id, Shares: t.Delivery.Shares})
		}
	}
	left := t.Delivery.Shares
	for _, want := range wanted {
		lot, held := available[want.LotID]
		if !held {
			return nil, fmt.Errorf("%s held no %s lot %s of known basis on %s", t.Account, t.Underlying(), want.LotID, t.Date)
		}
		delete(available, want.LotID)
		shares := decimal.Min(left, want.Shares, lot.Quantity)
		lot.Basis.Decimal, lot.Quantity, left = lot.BasisPerShare().Decimal.Mul(shares), shares, left.Sub(shares)
		if shares.IsPositive() {
			chosen = append(chosen, lot)
		}
	}
	if left.IsPositive() {
		return nil, fmt.Errorf("those lots leave %s of the %s shares unaccounted for", left, t.Delivery.Shares)
	}
	return chosen, nil
}

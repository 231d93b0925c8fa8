package web

import (
	"context"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"outcry/internal/market"
	"outcry/internal/trading/desk"
	"outcry/internal/watch"
)

const (
	tradesShown    = 6
	headlinesShown = 5
)

type deskPage struct {
	*desk.Snapshot
	Book      book
	Working   []desk.WorkingOrder
	Closed    []desk.ClosedTrade
	Watchlist []watch.Row
	Alerts    []watch.Alert
	Warnings  []watch.Warning
	News      []market.News
}

// book is positions with their sums.
type book struct {
	Rows   []holding
	Profit decimal.Decimal
}

type holding struct {
	desk.Position
	// Greeks are of the whole position: delta in shares, theta and vega in dollars. They are nil if a leg's are unknown.
	Greeks *market.Greeks
}

// Name leaves the quantity to its own column.
func (h holding) Name() string { return h.Legs.Name() }

// Size is negative for what was opened for a credit.
func (h holding) Size() string {
	if h.Entry < 0 {
		return minus + h.Quantity.String()
	}
	return h.Quantity.String()
}

// Return is the profit as a share of what was paid or received.
func (h holding) Return() float64 {
	return (h.Mark - h.Entry).Float() / max(h.Entry.Abs(), market.Cent).Float()
}

func (s *Server) deskPage(ctx context.Context, asked visit) (page, error) {
	headlines := s.Watcher.Headlines()
	return page{"desk", deskPage{
		Snapshot: asked.desk, Book: s.bookOf(asked.desk, ""), Working: slices.Concat(asked.desk.Orders, asked.desk.Stops),
		Closed: s.closedTrades(ctx, tradesShown), Watchlist: s.Watcher.Watchlist(), Alerts: s.Watcher.Alerts(),
		Warnings: s.Watcher.Warnings(), News: headlines[:min(len(headlines), headlinesShown)],
	}}, nil
}

// closedTrades is empty when the journal cannot be read. The desk says so itself, and its page must still show.
func (s *Server) closedTrades(ctx context.Context, most int) []desk.ClosedTrade {
	if s.Journal == nil {
		return nil
	}
	trades, _ := desk.ClosedTrades(ctx, s.Journal, "", most)
	return trades
}

// bookOf is the positions in one stock, or in all for an empty symbol.
func (s *Server) bookOf(snapshot *desk.Snapshot, symbol string) (held book) {
	var options []string
	for _, each := range snapshot.Holdings {
		if market.IsOption(each.Symbol) {
			options = append(options, each.Symbol)
		}
	}
	var perShare map[string]*market.Greeks
	if len(options) > 0 {
		perShare = s.sources.greeks.Peek(strings.Join(options, " ")).Value
	}
	for _, position := range snapshot.Positions {
		if symbol == "" || position.Underlying == symbol {
			held.Rows, held.Profit = append(held.Rows, holding{position, greeksOf(position, perShare)}), held.Profit.Add(position.Profit)
		}
	}
	return held
}

func greeksOf(position desk.Position, perShare map[string]*market.Greeks) *market.Greeks {
	var total market.Greeks
	for _, leg := range position.Legs {
		each := perShare[leg.Symbol]
		if !market.IsOption(leg.Symbol) {
			each = &market.Greeks{Delta: 1}
		}
		if each == nil {
			return nil
		}
		shares := position.Quantity.InexactFloat64() * float64(leg.Side.Sign()*leg.Ratio*market.Multiplier(leg.Symbol))
		total.Delta, total.Gamma = total.Delta+each.Delta*shares, total.Gamma+each.Gamma*shares
		total.Theta, total.Vega = total.Theta+each.Theta*shares, total.Vega+each.Vega*shares
	}
	return &total
}

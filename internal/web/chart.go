package web

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"outcry/internal/market"
	"outcry/internal/market/symbols"
	"outcry/internal/trading/desk"
	"outcry/internal/watch"
	"outcry/internal/web/plot"
)

// tradesMarked is how many closed trades, of all stocks, a chart looks through.
const tradesMarked = 100

// stock heads the chart and the chain.
type stock struct {
	watch.Row
	Name    string
	Quote   market.Quote
	Watched bool
}

// choice is one link of a row of them.
type choice struct {
	Label, Address string
	Current        bool
}

type chartPage struct {
	Stock       stock
	View        chartView
	Bars, Spans []choice
	// Candles is nil until there are bars to draw.
	Candles *plot.Candles
	Last    market.Price
	// Readings has a line for each bar, for the pointer to pick from.
	Readings []string
	Loading  bool
	Problem  error
	Book     book
}

// Latest is the reading of the last bar.
func (c chartPage) Latest() string { return c.Readings[len(c.Readings)-1] }

func (s *Server) usualSymbol(snapshot *desk.Snapshot) string {
	if len(snapshot.Positions) > 0 {
		return snapshot.Positions[0].Underlying
	}
	if watched := s.Watcher.Watchlist(); len(watched) > 0 {
		return watched[0].Symbol
	}
	return "SPY"
}

// chartOf reads an address. One that names nothing is the chart last shown.
func (s *Server) chartOf(asked visit) (view chartView, err error) {
	view, _ = s.steering.state()
	view.Symbol = cmp.Or(view.Symbol, s.usualSymbol(asked.desk))
	if asked.Has("symbol") {
		if view.Symbol, err = s.symbolOf(asked.Get("symbol")); err != nil {
			return view, err
		}
	}
	if asked.Has("bars") || asked.Has("days") {
		view.Bars = asked.Get("bars")
		if view.Days, err = strconv.Atoi(cmp.Or(asked.Get("days"), "0")); err != nil {
			return view, mistake("a chart's span is a number of days")
		}
	}
	return view.settled()
}

func (s *Server) stockOf(symbol string, snapshot *desk.Snapshot) stock {
	shown := stock{Row: watch.Row{Symbol: symbol}, Quote: s.sources.quotes.Peek(symbol).Value}
	if listing, known := symbols.Find(symbol); known && listing.Name() != symbol {
		shown.Name = listing.Name()
	}
	if shown.Quote.TwoSided() {
		shown.Price = shown.Quote.Mid()
	}
	for _, bar := range s.sources.bars.Peek(chartView{Symbol: symbol, Bars: "1Day"}).Value {
		if market.DateOf(bar.Time) < market.DateOf(snapshot.Clock.Now) {
			shown.LastClose = bar.Close
		}
	}
	shown.Watched = slices.ContainsFunc(s.Watcher.Watchlist(), func(row watch.Row) bool { return row.Symbol == symbol })
	return shown
}

func (s *Server) chartPage(ctx context.Context, asked visit) (page, error) {
	view, err := s.chartOf(asked)
	if err != nil {
		return page{}, err
	}
	bars := s.sources.bars.Peek(view)
	shown := chartPage{
		Stock: s.stockOf(view.Symbol, asked.desk), View: view, Book: s.bookOf(asked.desk, view.Symbol),
		Loading: !bars.Known && bars.Err == nil, Problem: bars.Err,
	}
	for _, each := range []labelled{{"1m", "1Min"}, {"5m", "5Min"}, {"15m", "15Min"}, {"1h", "1Hour"}, {"Day", "1Day"}, {"Week", "1Week"}} {
		shown.Bars = append(shown.Bars, choice{each.Label, chartView{Symbol: view.Symbol, Bars: each.Value}.Address(), view.Bars == each.Value})
	}
	for at, days := range []int{1, 7, 30, 90, 365, 1825} {
		label := []string{"1D", "1W", "1M", "3M", "1Y", "5Y"}[at]
		shown.Spans = append(shown.Spans, choice{label, chartView{Symbol: view.Symbol, Days: days}.Address(), view.Days == days})
	}
	if len(bars.Value) > 0 {
		shown.Last = cmp.Or(shown.Stock.Price, bars.Value[len(bars.Value)-1].Close)
		candles := plot.NewCandles(bars.Value, shown.Last, s.levelsOn(view.Symbol, asked.desk), s.markersOn(ctx, view.Symbol, asked.desk))
		shown.Candles, shown.Readings = &candles, readings(bars.Value, view)
	}
	return page{"chart", shown}, nil
}

func readings(bars []market.Bar, view chartView) []string {
	layout := "Mon Jan 2, 15:04"
	if strings.HasSuffix(view.Bars, "Day") || strings.HasSuffix(view.Bars, "Week") {
		layout = "Mon Jan 2, 2006"
	}
	lines := make([]string, len(bars))
	for at, bar := range bars {
		lines[at] = fmt.Sprintf("%s   O %.2f   H %.2f   L %.2f   C %.2f   Vol %s", bar.Time.In(market.NewYork).Format(layout),
			bar.Open.Float(), bar.High.Float(), bar.Low.Float(), bar.Close.Float(), whole(bar.Volume))
	}
	return lines
}

// levelsOn gives an option's strikes, since its own stop is no price of the stock.
func (s *Server) levelsOn(symbol string, snapshot *desk.Snapshot) (levels []plot.Level) {
	add := func(kind, label string, at *market.Price) {
		if at != nil && *at != 0 {
			levels = append(levels, plot.Level{Kind: kind, Label: label + " " + price(*at), Price: at.Abs()})
		}
	}
	for _, position := range snapshot.Positions {
		if position.Underlying != symbol {
			continue
		}
		if position.Legs.AreShares() {
			add("entry", "Entry", &position.Entry)
			add("stop", "Stop", position.Stop)
			add("target", "Target", position.Target)
		}
		for at, contract := range position.Legs.Contracts() {
			side := map[market.Side]string{market.Buy: "Long", market.Sell: "Short"}[position.Legs[at].Side]
			add("strike", fmt.Sprintf("%s %s %s", side, contract.Expiry.Format("Jan 2"), contract.Right), &contract.Strike)
		}
	}
	for _, order := range snapshot.Orders {
		if order.Symbol == symbol && order.Legs.AreShares() {
			add("order", words(order.Side)+" limit", &order.Limit)
		}
	}
	for _, alert := range s.Watcher.Alerts() {
		if alert.Symbol == symbol {
			add("alert", "Alert", &alert.Below)
			add("alert", "Alert", &alert.Above)
		}
	}
	return levels
}

func (s *Server) markersOn(ctx context.Context, symbol string, snapshot *desk.Snapshot) (markers []plot.Marker) {
	for _, position := range snapshot.Positions {
		if position.Underlying == symbol && position.Owner != desk.Elsewhere {
			markers = append(markers, plot.Marker{Time: position.OpenedAt, Label: "Opened " + position.Text, Entry: true})
		}
	}
	for _, trade := range s.closedTrades(ctx, tradesMarked) {
		if trade.Underlying == symbol {
			markers = append(markers, plot.Marker{Time: trade.OpenedAt, Label: "Opened " + trade.Description, Entry: true},
				plot.Marker{Time: trade.ClosedAt, Label: "Closed " + trade.Description + ", " + signed(trade.Profit)})
		}
	}
	return markers
}

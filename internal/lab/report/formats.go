package report

import (
	"bytes"
	_ "embed" // the page's template
	"encoding/csv"
	"fmt"
	"html/template"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/go-analyze/charts"

	"outcry/internal/market"
	"outcry/internal/trading/backtest"
	"outcry/internal/wording"
)

const (
	tradesInText = 5
	tradesOnPage = 1000
	plottedSpans = 400
)

// Text is the report for a terminal.
func (r *Report) Text() string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s\n%s\n", r.Title, r.Entry.Conclusion)
	for _, part := range r.sections(tradesInText) {
		fmt.Fprintf(&text, "\n%s\n", part.Title)
		table := slices.Collect(strings.Lines(wording.Table(part.Table)))
		for _, line := range slices.Concat(table, part.Lines, slices.Collect(strings.Lines(part.Code))) {
			fmt.Fprintf(&text, "  %s\n", strings.TrimSuffix(line, "\n"))
		}
	}
	if r.Page != "" {
		fmt.Fprintf(&text, "\nPlots and all trades: %s\n", r.Page)
	}
	return strings.TrimSuffix(text.String(), "\n")
}

// CSV is every trade.
func (r *Report) CSV() ([]byte, error) {
	rows := [][]string{{"symbol", "position", "quantity", "opened", "closed", "entry_price", "exit_price", "profit", "reason", "prices"}}
	for _, t := range r.TradeList {
		rows = append(rows, []string{
			t.Symbol, t.Position, t.Quantity.String(), r.moment(t.Opened), r.moment(t.Closed),
			t.EntryPrice.String(), t.ExitPrice.String(), t.Profit.String(), t.Reason, t.Prices,
		})
	}
	var text bytes.Buffer
	err := csv.NewWriter(&text).WriteAll(rows)
	return text.Bytes(), err
}

//go:embed page.html
var pageSource string

var page = sync.OnceValue(func() *template.Template { return template.Must(template.New("page").Parse(pageSource)) })

type plot struct {
	Title string
	SVG   template.HTML
}

// HTML is one page that needs no other file and runs no script.
func (r *Report) HTML() ([]byte, error) {
	cash := r.Assumptions.Cash.Float()
	dollars := func(value float64) string { return market.PriceFromFloat(value).Round(market.Dollar).Dollars() }
	equity := "Equity"
	if r.Findings != nil {
		equity = "Equity of the first leader, on the bars that chose it"
	}
	var plots []plot
	for _, wanted := range []struct {
		title string
		curve []float64
		label func(float64) string
	}{
		{equity, r.Equity, dollars},
		{"Buy and hold", r.Held, dollars},
		{"Drawdown", negated(backtest.Drawdowns(cash, r.Equity)), percent},
		{"Drawdown of buy and hold", negated(backtest.Drawdowns(cash, r.Held)), percent},
	} {
		svg, err := r.draw(wanted.curve, wanted.label)
		if err != nil {
			return nil, err
		}
		// Only dates and numbers go into a plot.
		plots = append(plots, plot{wanted.title, template.HTML(svg)})
	}
	var text bytes.Buffer
	err := page().Execute(&text, map[string]any{"Entry": r.Entry, "Plots": plots, "Sections": r.sections(tradesOnPage)})
	return text.Bytes(), err
}

func negated(values []float64) []float64 {
	for at := range values {
		values[at] = 0 - values[at]
	}
	return values
}

// draw plots the lowest point of each span, so that no drawdown is thinned away.
func (r *Report) draw(curve []float64, label func(float64) string) ([]byte, error) {
	width := (len(curve) + plottedSpans - 1) / plottedSpans
	var points []float64
	var dates []string
	for span := range slices.Chunk(curve, width) {
		dates = append(dates, market.DateOf(r.Times[len(points)*width]).String())
		points = append(points, slices.Min(span))
	}
	option := charts.NewLineChartOptionWithData([][]float64{points})
	option.XAxis.Labels, option.XAxis.LabelCount, option.XAxis.BoundaryGap = dates, 3, new(false)
	option.YAxis[0].ValueFormatter, option.YAxis[0].LabelCount = label, 5
	if slices.Max(points) <= 0 {
		option.YAxis[0].Min, option.YAxis[0].Max = new(math.Floor(min(slices.Min(points), -0.01)*50)/50), new(0.0)
	}
	option.Symbol, option.LineStrokeWidth = charts.Symbol{Shape: charts.SymbolNone}, 1.5
	painter := charts.NewPainter(charts.PainterOptions{OutputFormat: charts.ChartOutputSVG, Width: 640, Height: 280})
	if err := painter.LineChart(option); err != nil {
		return nil, err
	}
	return painter.Bytes()
}

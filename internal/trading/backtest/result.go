package backtest

import (
	"cmp"
	"math"
	"time"

	"github.com/shopspring/decimal"

	"outcry/internal/market"
	"outcry/internal/trading/backtest/stats"
)

// Trade is one position from entry to exit. Its prices are signed and per
// share, with the spread in them; times are the start of the bar.
type Trade struct {
	Symbol     string          `json:"symbol"`
	Position   string          `json:"position"`
	Quantity   decimal.Decimal `json:"quantity"`
	Opened     time.Time       `json:"opened"`
	Closed     time.Time       `json:"closed"`
	EntryPrice market.Price    `json:"entry_price"`
	ExitPrice  market.Price    `json:"exit_price"`
	// Profit is after fees, and includes the shares under a covered call.
	Profit market.Price `json:"profit"`
	Reason string       `json:"reason"`
	// Prices is where an option's prices came from.
	Prices string `json:"prices,omitempty"`
}

// Performance describes an equity curve.
type Performance struct {
	Return      float64 `json:"return"`
	MaxDrawdown float64 `json:"max_drawdown"`
	// Sharpe is yearly, over a risk-free rate of zero, as idle cash earns nothing here.
	Sharpe float64 `json:"sharpe"`
	// T is of the returns per bar. That of trades would call ten small wins a certainty.
	T float64 `json:"t_statistic"`
}

// Summary is a backtest's statistics.
type Summary struct {
	Trades int          `json:"trades"`
	Profit market.Price `json:"profit"`
	// ProfitFactor is nil without a losing trade.
	ProfitFactor *float64 `json:"profit_factor"`
	WinRate      float64  `json:"win_rate"`
	Performance
	TimingT float64 `json:"timing_t"`
	// BuyAndHold is the whole account, split equally among the symbols, without costs.
	BuyAndHold Performance `json:"buy_and_hold"`
	// Skipped counts the signals that became no trade, by cause.
	Skipped map[string]int `json:"skipped,omitempty"`
	// OptionPrices counts the option trades by where their prices came from.
	OptionPrices map[string]int `json:"option_prices,omitempty"`
}

// Result is one backtest in full.
type Result struct {
	Summary
	TradeList []Trade `json:"trade_list"`
	// Tally is over the whole time traded.
	Tally Tally `json:"-"`
	// Times, Equity, Held (buy-and-hold's equity) and Returns have an element for each bar.
	Times                 []time.Time `json:"-"`
	Equity, Held, Returns []float64   `json:"-"`
}

// tradeLog does nothing when it is nil.
type tradeLog struct {
	trades  []Trade
	skipped map[string]int
}

// skip counts the first cause that is not empty.
func (l *tradeLog) skip(causes ...string) {
	if l != nil {
		l.skipped[cmp.Or(causes...)]++
	}
}

func (l *tradeLog) add(p *position) {
	if l == nil {
		return
	}
	start := func(mark int) time.Time { return time.Unix(p.track.opens[p.first+mark], 0).In(market.NewYork) }
	trade := Trade{
		Symbol: p.track.Symbol, Position: p.track.Symbol, Quantity: decimal.NewFromInt(p.units), Opened: start(0), Closed: start(p.last),
		EntryPrice: p.opening.Price, ExitPrice: p.fill, Profit: p.profit, Reason: p.reason(),
	}
	if p.options != nil {
		trade.Position, trade.Prices = p.proposal.Legs.Name(), p.options.source(p.last+1)
	}
	l.trades = append(l.trades, trade)
}

// Run replays one strategy and keeps every trade.
func Run(setup Setup, rules Strategy) (*Result, error) {
	r, tallies := NewReplayer(setup, 1), make([]Tally, 1)
	r.log, r.ledger.keep = &tradeLog{trades: []Trade{}, skipped: map[string]int{}}, true
	if err := r.Replay(rules, tallies); err != nil {
		return nil, err
	}
	result := &Result{TradeList: r.log.trades, Tally: tallies[0], Held: r.buyAndHold(), Summary: Summary{
		Trades: len(r.log.trades), Profit: r.ledger.equity - setup.Cash, ProfitFactor: tallies[0].ProfitFactor(),
		TimingT: tallies[0].TimingT(), Skipped: r.log.skipped, OptionPrices: map[string]int{},
	}}
	equity, bars := setup.Cash, len(result.Held)
	result.Times, result.Equity = make([]time.Time, 0, bars), make([]float64, 0, bars)
	for step := r.ledger.bounds[0]; step < len(r.ledger.changes); step++ {
		equity += r.ledger.changes[step]
		result.Times, result.Equity = append(result.Times, setup.History.timeOf(step)), append(result.Equity, equity.Float())
	}
	result.Performance, result.Returns = setup.measure(result.Equity)
	result.BuyAndHold, _ = setup.measure(result.Held)
	wins := 0
	for _, trade := range result.TradeList {
		if trade.Profit > 0 {
			wins++
		}
		if trade.Prices != "" {
			result.OptionPrices[trade.Prices]++
		}
	}
	result.WinRate = float64(wins) / float64(max(result.Trades, 1))
	return result, nil
}

func (r *Replayer) buyAndHold() []float64 {
	start, tracks := r.ledger.bounds[0], r.setup.History.tracks
	curve := make([]float64, len(r.ledger.changes)-start)
	for _, t := range tracks {
		held := r.setup.Cash.Float() / float64(len(tracks))
		t.eachReturn(start, func(step int, rate float64) {
			curve[step-start] += held * rate
			held += held * rate
		})
	}
	equity := r.setup.Cash.Float()
	for at, change := range curve {
		equity += change
		curve[at] = equity
	}
	return curve
}

func (s Setup) measure(curve []float64) (Performance, []float64) {
	moments, returns, last := stats.Moments{Count: len(curve)}, make([]float64, len(curve)), s.Cash.Float()
	for at, equity := range curve {
		returns[at], last = (equity-last)/max(last, market.Cent.Float()), equity
		moments.Sum, moments.Squares = moments.Sum+returns[at], moments.Squares+returns[at]*returns[at]
	}
	measured := Performance{Return: last/s.Cash.Float() - 1, Sharpe: moments.Sharpe(0) * math.Sqrt(s.History.StepsPerYear()), T: moments.T(0)}
	for _, drawdown := range Drawdowns(s.Cash.Float(), curve) {
		measured.MaxDrawdown = max(measured.MaxDrawdown, drawdown)
	}
	return measured, returns
}

// Drawdowns is how far each point of a curve lies below the best before it, as a share of that.
func Drawdowns(start float64, curve []float64) []float64 {
	drawdowns, peak := make([]float64, len(curve)), start
	for at, equity := range curve {
		peak = max(peak, equity)
		drawdowns[at] = 1 - equity/peak
	}
	return drawdowns
}

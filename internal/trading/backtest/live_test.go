package backtest_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/shopspring/decimal"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"outcry/internal/config"
	"outcry/internal/events"
	"outcry/internal/market"
	"outcry/internal/market/datafile"
	"outcry/internal/market/feed"
	"outcry/internal/practice"
	"outcry/internal/store"
	"outcry/internal/trading/backtest"
	"outcry/internal/trading/backtest/walks"
	"outcry/internal/trading/desk"
	"outcry/internal/trading/strategy"
)

const liveSymbol = "AAPL"

// liveDay is a bar's date. Bar 3 is the entry, as afterSignal has it.
func liveDay(bar int) market.Date { return walks.Day(5886 + bar) }

// live is the real desk on the practice broker, whose clock moves only when told.
type live struct {
	t      require.TestingT
	ctx    context.Context
	broker *practice.Broker
	feed   *feed.Feed
	desk   *desk.Desk
	// moving keeps the desk from seeing the market between two prices of the path.
	moving sync.Mutex
	reason func() string
}

func withLiveDesk(t require.TestingT, front string, use func(*live)) {
	folder, err := os.MkdirTemp("", "live")
	require.NoError(t, err)
	defer func() { _ = os.RemoveAll(folder) }()
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	l := &live{t: t, ctx: ctx}
	l.broker, err = practice.Open(practice.Options{Settings: practice.Settings{FollowCalendar: true}, Strikes: 8, Now: func() time.Time { return liveDay(3).At(9, 30) }})
	require.NoError(t, err)
	options := desk.Options{Endpoint: l.broker.Endpoint(), Folder: folder, Note: filepath.Join(folder, "strategy.md"), Bus: &events.Bus{}}
	options.Endpoint.Transport = feed.RoundTripFunc(func(request *http.Request) (*http.Response, error) {
		l.moving.Lock()
		defer l.moving.Unlock()
		return l.broker.RoundTrip(request)
	})
	require.NoError(t, os.WriteFile(options.Note, []byte("---\n"+front+"\n---\n"), 0o600))
	require.NoError(t, config.Defaults().Section("breakers", &options.Limits))
	l.feed, err = feed.New(options.Endpoint)
	require.NoError(t, err)
	options.Feed = l.feed
	options.Journal, err = store.Open(ctx, filepath.Join(folder, "journal.db"), store.JournalSchema)
	require.NoError(t, err)
	defer options.Journal.Close()
	l.reason = func() string {
		closed, err := desk.ClosedTrades(ctx, options.Journal, liveSymbol, 1)
		require.NoError(t, err)
		if len(closed) > 0 {
			return closed[0].Reason
		}
		// A close may take seconds to fill, and its signal is on the trail at once.
		decisions, err := store.Trail(ctx, options.Journal, store.Query{Kind: "decision", Limit: 10})
		require.NoError(t, err)
		for _, decision := range decisions {
			if reason, signalled := strings.CutPrefix(decision.Summary, "exit: "); signalled {
				return reason
			}
		}
		return ""
	}
	l.desk, err = desk.Open(ctx, options)
	require.NoError(t, err)
	var running sync.WaitGroup
	defer running.Wait()
	defer cancel()
	running.Go(func() { _ = l.desk.Run(ctx) })
	use(l)
	// A sale that is still working fills at this price, so the desk has nothing to wait for.
	require.NoError(t, l.broker.SetPrice(liveSymbol, 500*market.Dollar))
	require.NoError(t, l.desk.Refresh(ctx))
}

func (l *live) until(holds func() bool) {
	for !holds() {
		require.NoError(l.t, l.desk.Refresh(l.ctx))
	}
}

// tick shows the desk a price, and gives its reason if it then exits. The price
// stands for two seconds, since the desk doubts a jump that it sees only once.
func (l *live) tick(at time.Time, price market.Price) string {
	if reason := l.show(at, price); reason != "" {
		return reason
	}
	return l.show(at.Add(time.Second), price)
}

func (l *live) show(at time.Time, price market.Price) (reason string) {
	l.moving.Lock()
	// The broker's own walk goes on far above any resting stop.
	errs := []error{l.broker.SetPrice(liveSymbol, 500*market.Dollar)}
	if by := at.Sub(l.broker.Now()); by > 0 {
		errs = append(errs, l.broker.Advance(by))
	}
	errs = append(errs, l.broker.SetPrice(liveSymbol, price))
	l.moving.Unlock()
	require.NoError(l.t, errors.Join(errs...))
	held := len(l.desk.Snapshot().Positions) > 0 || l.reason() != ""
	require.NoError(l.t, l.desk.Refresh(l.ctx))
	if positions := l.desk.Snapshot().Positions; held && (len(positions) == 0 || positions[0].Closing) {
		l.until(func() bool { reason = l.reason(); return reason != "" })
	}
	return reason
}

func (l *live) buy(request strategy.Request) desk.Position {
	request.Symbol, request.Side, request.AtMarket = liveSymbol, market.Buy, true
	ticket, err := l.desk.Preview(desk.Order{Action: desk.Trade{Request: request}, Origin: desk.User})
	require.NoError(l.t, err)
	ticket, err = l.desk.Stage(l.ctx, ticket)
	require.NoError(l.t, err)
	require.NoError(l.t, l.desk.ReadBackDone(l.ctx, ticket.ID))
	_, err = l.desk.Confirm(l.ctx, ticket.ID)
	require.NoError(l.t, err)
	l.until(func() bool {
		positions := l.desk.Snapshot().Positions
		return len(positions) == 1 && positions[0].Quantity.GreaterThan(decimal.Zero) && len(l.desk.Snapshot().Orders) == 0
	})
	return l.desk.Snapshot().Positions[0]
}

// outcome is a trade as both sides can tell it.
func outcome(name string, quantity decimal.Decimal, day market.Date, reason string) string {
	if reason == "" || reason == "end of data" {
		return fmt.Sprintf("%s %s: held", quantity, name)
	}
	return fmt.Sprintf("%s %s: %s on %s", quantity, name, reason, day)
}

func replayed(t require.TestingT, style backtest.Style, front string, instrument backtest.Instrument) string {
	setup := setupOf(t, style, instrument)
	setup.Costs = backtest.Costs{}
	trade := run(t, setup, front).TradeList[0]
	return outcome(trade.Position, trade.Quantity, market.DateOf(trade.Closed), trade.Reason)
}

func liveBars(candles []candle) []market.Bar {
	bars := afterSignal(candles...)
	for at := range bars {
		bars[at].Time = liveDay(at).At(0, 0)
	}
	return bars
}

// sharesBothWays walks each bar from its open by its low and its high to its close.
func sharesBothWays(t require.TestingT, rules string, candles []candle) (liveOutcome, replayedOutcome string) {
	front, bars := everyUpturn+"shares: {min_reward_to_risk: 0, "+rules+"}", liveBars(append([]candle{flat(100)}, candles...))
	withLiveDesk(t, front, func(l *live) {
		l.tick(liveDay(3).At(9, 30), bars[3].Open)
		position := l.buy(strategy.Request{Shape: strategy.Stock})
		var day market.Date
		var reason string
		for bar := 4; bar < len(bars) && reason == ""; bar++ {
			day = liveDay(bar)
			for at, price := range []market.Price{bars[bar].Open, bars[bar].Low, bars[bar].High, bars[bar].Close} {
				if reason == "" {
					reason = l.tick(day.At(9+at, 31), price)
				}
			}
		}
		liveOutcome = outcome(liveSymbol, position.Quantity, day, reason)
	})
	return liveOutcome, replayed(t, backtest.Shares, front, backtest.Instrument{Symbol: liveSymbol, Bars: bars})
}

// checkLive runs a property on fewer cases than usual, as each opens a desk.
func checkLive(cases int, draw func(*rapid.T) func()) {
	generator := rapid.Custom(draw)
	for seed := range cases {
		generator.Example(seed)()
	}
}

func TestSharesLeaveAtTheSameBarForTheSameReasonLiveAndReplayed(t *testing.T) {
	seen := map[string]int{}
	checkLive(40, func(r *rapid.T) func() {
		// Prices are whole dollars and levels lie between them, so that the broker's spread decides nothing.
		days := rapid.SampledFrom([]int{0, 3, 8}).Draw(r, "days")
		rules := fmt.Sprintf("stop: %s, target: %s, trail: %s, max_days_held: %d",
			rapid.SampledFrom([]string{"4.5%", "7.5%", "none"}).Draw(r, "stop"), rapid.SampledFrom([]string{"5.5%", "10.5%", "none"}).Draw(r, "target"),
			rapid.SampledFrom([]string{"none", "3.3%", "5.2%"}).Draw(r, "trail"), days)
		var candles []candle
		price := 100.0
		move := func(least, most int) float64 { return float64(rapid.IntRange(least, most).Draw(r, "move")) }
		for bar := 4; bar < 11; bar++ {
			open := min(max(price+move(-3, 4), 85), 108)
			// A gap on the morning of the time stop would fire two rules at one instant.
			if days > 0 && liveDay(bar) >= liveDay(3).AddDays(days) {
				open = price
			}
			price = open + move(-2, 2)
			candles = append(candles, candle{open, max(open, price) + move(0, 2), min(open, price) - move(0, 4), price})
		}
		return func() {
			live, replayed := sharesBothWays(t, rules, candles)
			require.Equal(t, live, replayed, "%s: %v", rules, candles)
			seen[reasonIn(live)]++
		}
	})
	require.ElementsMatch(t, []string{"stop", "trailing stop", "target", "time stop", "held"}, slices.Collect(maps.Keys(seen)))
}

func reasonIn(outcome string) string {
	_, rest, _ := strings.Cut(outcome, ": ")
	reason, _, _ := strings.Cut(rest, " on ")
	return reason
}

func TestChangingTheStopInTheNoteMovesBoth(t *testing.T) {
	falling := []candle{flat(98), flat(96), flat(94), flat(92)}
	for stop, bar := range map[string]int{"3%": 5, "7%": 7} {
		live, replayed := sharesBothWays(t, "stop: "+stop, falling)
		require.Equal(t, fmt.Sprintf("99 AAPL: stop on %s", liveDay(bar)), live)
		require.Equal(t, live, replayed)
	}
}

func TestAGapUpRaisesTheTrailBeforeTheBarsLow(t *testing.T) {
	live, replayed := sharesBothWays(t, "trail: 3.3%", []candle{{108, 108, 103, 107}, flat(107)})
	require.Equal(t, "trailing stop", reasonIn(live))
	require.Equal(t, live, replayed)
}

func TestOptionsAreChosenSizedAndLeftAlikeLiveAndReplayed(t *testing.T) {
	seen := map[string]int{}
	checkLive(15, func(r *rapid.T) func() {
		front := everyUpturn + fmt.Sprintf("long_options: {days_out: 8, min_reward_to_risk: 0, stop: %s, target: %s}",
			rapid.SampledFrom([]string{"50%", "80%", "none"}).Draw(r, "stop"), rapid.SampledFrom([]string{"40%", "200%"}).Draw(r, "target"))
		candles := []candle{flat(200)}
		for range 14 {
			candles = append(candles, flat(candles[len(candles)-1][0]+float64(rapid.SampledFrom([]int{1, -1, 2, -2, 3}).Draw(r, "move"))))
		}
		return func() {
			bars := liveBars(candles)
			for at := range 3 {
				bars[at].Open, bars[at].High, bars[at].Low, bars[at].Close = 2*bars[at].Open, 2*bars[at].High, 2*bars[at].Low, 2*bars[at].Close
			}
			live, snapshots := callLive(t, front, bars)
			instrument := backtest.Instrument{Symbol: liveSymbol, Bars: bars, Chains: backtest.NewChainFile(liveSymbol, snapshots)}
			require.Equal(t, live, replayed(t, backtest.LongOptions, front, instrument), "%s: %v", front, candles)
			seen[reasonIn(live)]++
		}
	})
	require.Subset(t, slices.Collect(maps.Keys(seen)), []string{"stop", "target", "expiry"})
}

// callLive buys a call, shows the desk each close, and keeps the chains that it saw.
func callLive(t *testing.T, front string, bars []market.Bar) (result string, snapshots []datafile.Snapshot) {
	withLiveDesk(t, front, func(l *live) {
		var position desk.Position
		var reason string
		for bar := 3; bar < len(bars) && reason == ""; bar++ {
			day := liveDay(bar)
			reason = l.tick(day.At(15, 30), bars[bar].Close)
			chain := market.Chain{Underlying: liveSymbol, Spot: market.Quote{Bid: bars[bar].Close, Ask: bars[bar].Close}}
			var err error
			if bar == 3 {
				position = l.buy(strategy.Request{Shape: strategy.Single, Right: market.Call})
				chain, err = l.feed.Chain(liveSymbol, day, day.AddDays(30))
			} else {
				chain.Options, err = l.feed.Options([]string{position.Legs[0].Symbol})
			}
			require.NoError(t, err)
			snapshots, result = append(snapshots, datafile.Snapshot{Date: day, Chain: chain}), outcome(position.Legs.Name(), position.Quantity, day, reason)
		}
	})
	return result, snapshots
}

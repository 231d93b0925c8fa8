package lab_test

import (
	"context"
	"encoding/csv"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"outcry/internal/config"
	"outcry/internal/lab"
	"outcry/internal/lab/report"
	"outcry/internal/market"
	"outcry/internal/market/feed"
	"outcry/internal/practice"
	"outcry/internal/testenv"
	"outcry/internal/trading/backtest"
	"outcry/internal/trading/backtest/optimizer"
	"outcry/internal/trading/backtest/walks"
	"outcry/internal/trading/research"
	"outcry/internal/trading/strategy"
)

func newLab(t testing.TB) (*lab.Lab, config.Home) {
	home := config.HomeIn(t.TempDir(), t.TempDir())
	require.NoError(t, home.Prepare())
	made, err := lab.New(home, config.Defaults())
	require.NoError(t, err)
	return made, home
}

func barFile(t testing.TB, name string) string {
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, walks.Walk{Seed: 5, Bars: 1000, Volatility: 0.015}.CSV(), 0o600))
	return path
}

func run(t testing.TB, bench *lab.Lab, request lab.Request) *report.Report {
	result, err := bench.Run(t.Context(), request, func(string) {})
	require.NoError(t, err)
	return result
}

func TestReportsAreShelvedAndAFileNameStaysText(t *testing.T) {
	bench, home := newLab(t)
	request := lab.Request{Kind: report.Backtest, Style: backtest.Shares, BarFiles: []string{barFile(t, "=cmd|<script>.csv")}}
	first := run(t, bench, request)
	request.Kind = report.Optimize
	second := run(t, bench, request)
	require.Equal(t, 1000, second.Bars)
	require.Less(t, market.DateOf(second.TradeList[second.Trades-1].Closed), second.LockBox.From)

	shelf := report.ShelfIn(home)
	entries, err := shelf.List()
	require.NoError(t, err)
	require.Equal(t, []string{second.ID, first.ID}, []string{entries[0].ID, entries[1].ID})

	page, err := shelf.Read(first.ID, report.PageFile)
	require.NoError(t, err)
	require.Equal(t, 4, strings.Count(string(page), "<svg"))
	require.Contains(t, string(page), "committee is not replayed")
	require.NotRegexp(t, `<script|<link|src=`, string(page))

	trades, err := shelf.Read(first.ID, report.CSVFile)
	require.NoError(t, err)
	rows, err := csv.NewReader(strings.NewReader(string(trades))).ReadAll()
	require.NoError(t, err)
	require.Len(t, rows, first.Trades+1)
	require.Equal(t, "_CMD__SCRIPT_", rows[1][0])

	for _, outside := range [][2]string{{"..", "config.yaml"}, {first.ID, "../../config.yaml"}} {
		_, err = shelf.Read(outside[0], outside[1])
		require.ErrorIs(t, err, fs.ErrNotExist)
	}
}

func TestAResultOutlivesAShelfThatCannotBeWritten(t *testing.T) {
	bench, home := newLab(t)
	require.NoError(t, os.WriteFile(filepath.Join(home.Data, "reports"), nil, 0o600))
	result := run(t, bench, lab.Request{Kind: report.Backtest, Style: backtest.Shares, BarFiles: []string{barFile(t, "XYZ.csv")}})
	require.Positive(t, result.Trades)
	require.Contains(t, result.Text(), "The report could not be saved")
}

// countingFeed reports stock prices a tenth of those traded, as after a split.
type countingFeed struct {
	*feed.Feed
	calls int
}

func (f *countingFeed) Bars(symbol string, period feed.Period, from, to time.Time) ([]market.Bar, error) {
	f.calls++
	bars, err := f.Feed.Bars(symbol, period, from, to)
	for at, bar := range bars {
		bars[at] = market.Bar{Time: bar.Time, Open: bar.Open / 10, High: bar.High / 10, Low: bar.Low / 10, Close: bar.Close / 10}
	}
	return bars, err
}

func (f *countingFeed) OptionBars(symbols []string, period feed.Period, from, to time.Time) (map[string][]market.Bar, error) {
	f.calls++
	return f.Feed.OptionBars(symbols, period, from, to)
}

func TestBarsAndOptionBarsComeFromTheFeedOnce(t *testing.T) {
	today := market.NewDate(2026, time.June, 10)
	options := practice.Options{Now: func() time.Time { return today.At(11, 0) }}
	require.NoError(t, config.Defaults().Section("practice", &options.Settings))
	broker, err := practice.Open(options)
	require.NoError(t, err)
	data, err := feed.New(broker.Endpoint())
	require.NoError(t, err)
	counted := &countingFeed{Feed: data}
	bench, home := newLab(t)
	bench.Market = func() (lab.Market, error) { return lab.Market{Feed: counted, Kind: market.Paper, Today: today}, nil }
	stale := filepath.Join(home.Cache, "bars", "stale.gob")
	require.NoError(t, config.WriteFile(stale, nil))
	require.NoError(t, os.Chtimes(stale, time.Time{}, time.Now().AddDate(0, -2, 0)))

	request := lab.Request{
		Kind: report.Backtest, Style: backtest.LongOptions, Symbols: []string{"AAPL"}, From: today.AddDays(-90),
		Grid: optimizer.Grid{"fast": {"2"}, "slow": {"5"}},
	}
	first := run(t, bench, request)
	require.Equal(t, today-1, first.Last)
	require.Positive(t, first.Trades)
	for _, trade := range first.TradeList {
		require.Contains(t, trade.Prices, "option bars from Alpaca")
		require.Regexp(t, `^AAPL \w+ \d+ \d\d\d(\.5)? (call|put)$`, trade.Position)
	}
	calls := counted.calls
	require.Equal(t, first.Summary, run(t, bench, request).Summary)
	require.Equal(t, calls, counted.calls)
	require.NoFileExists(t, stale)

	request.Modelled = true
	modelled := run(t, bench, request)
	require.Equal(t, map[string]int{backtest.Modelled: modelled.Trades}, modelled.OptionPrices)
	require.Contains(t, modelled.Speech(), "Option prices are modelled")
}

func BenchmarkSweep(b *testing.B) {
	bench, _ := newLab(b)
	request := lab.Request{
		Kind: report.Optimize, Style: backtest.Shares, BarFiles: []string{testenv.Data(b, "market/daily/SPY.csv")}, Cores: 1,
		Grid: optimizer.Grid{"fast": {"5:50:5"}, "slow": {"60:240:20"}, "stop": {"1%:10%:1%"}, "target": {"2%:20%:2%"}},
	}
	for b.Loop() {
		run(b, bench, request)
	}
}

type fixedProposer optimizer.Grid

func (p fixedProposer) Propose(context.Context, research.Brief) (research.Proposal, error) {
	return research.Proposal{Grid: optimizer.Grid(p), Reason: "<b>trust me</b>"}, nil
}

func TestConfirmedResearchProposesAChangeAndLeavesTheNoteAlone(t *testing.T) {
	bench, home := newLab(t)
	bench.Proposer = func(context.Context) (research.Proposer, error) {
		return fixedProposer{"kind": {"breakout"}, "lookback": {"10"}, "trail": {"5%"}}, nil
	}
	bars := filepath.Join(t.TempDir(), "XYZ.csv")
	require.NoError(t, os.WriteFile(bars, walks.Walk{Seed: 1, Bars: 4000, Volatility: 0.01, Trend: 0.004}.CSV(), 0o600))
	request := lab.Request{Kind: report.Research, Style: backtest.Shares, BarFiles: []string{bars}}

	result := run(t, bench, request)
	require.Equal(t, "entry:\n  kind: breakout\n  lookback: 10\nsymbols:\n  \"XYZ\":\n    shares:\n      trail: 5%\n", result.Change)
	require.Contains(t, result.Text(), "Proposed change")
	page, err := result.HTML()
	require.NoError(t, err)
	require.Contains(t, string(page), "&lt;b&gt;trust me")
	note, err := strategy.ReadRules(filepath.Join(home.Notes(), strategy.NoteName))
	require.NoError(t, err)
	require.Equal(t, strategy.DefaultRules().Text(), note.Text())

	again := run(t, bench, request)
	require.Contains(t, again.Speech(), "unvalidated")
	require.Contains(t, again.Text(), "A new one needs 250 more sessions")
}

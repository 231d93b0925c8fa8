package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"outcry/internal/trading/backtest"
	"outcry/internal/trading/backtest/optimizer"
	"outcry/internal/trading/research"
)

// section is a part of a report, which text and HTML both show.
type section struct {
	Title string
	// Table's first row is its header.
	Table [][]string
	Lines []string
	Code  string
}

// sections lists at most so many of the latest trades.
func (r *Report) sections(mostTrades int) []section {
	var all []section
	if r.Outcome != nil {
		all = append(all, r.outcomeSections()...)
	}
	all = append(all, r.statistics())
	if r.Findings != nil {
		all = append(all, r.leaders(), r.walkForward())
	}
	if r.Trades > 0 {
		all = append(all, r.trades(mostTrades))
	}
	return append(all, r.data())
}

func ratio(value float64) string { return strconv.FormatFloat(value, 'f', 2, 64) }

func profitFactor(factor *float64, trades int) string {
	switch {
	case factor != nil:
		return ratio(*factor)
	case trades > 0:
		return "no losses"
	}
	return "-"
}

func statisticsTable(s backtest.Summary) [][]string {
	return [][]string{
		{"", "Strategy", "Buy and hold"},
		{"Trades", strconv.Itoa(s.Trades), ""},
		{"Profit", s.Profit.Dollars(), ""},
		{"Profit factor", profitFactor(s.ProfitFactor, s.Trades), ""},
		{"Win rate", percent(s.WinRate), ""},
		{"Return", percent(s.Return), percent(s.BuyAndHold.Return)},
		{"Largest drawdown", percent(s.MaxDrawdown), percent(s.BuyAndHold.MaxDrawdown)},
		{"Sharpe ratio", ratio(s.Sharpe), ratio(s.BuyAndHold.Sharpe)},
		{"t-statistic", ratio(s.T), ratio(s.BuyAndHold.T)},
		{"t after drift", ratio(s.TimingT), ""},
	}
}

func (r *Report) statistics() section {
	title := "Statistics"
	if r.Findings != nil {
		title = "The first leader, on the bars that chose it"
	}
	return section{Title: title, Table: statisticsTable(r.Summary), Lines: []string{
		"Rules: " + r.Rules + ".",
		fmt.Sprintf("The account starts with %s. Buy and hold invests all of it; the strategy only what its sizing allows.", r.Assumptions.Cash.Dollars()),
	}}
}

func (r *Report) leaders() section {
	leaders := section{
		Title: "What the guards did",
		Table: [][]string{{"", "Trades", "Profit factor", "Shrunk", "t after drift", "Dampener", "Sharpe in", "Sharpe out", "Kept", "Score", "Deflated"}},
	}
	add := func(name string, g optimizer.Guarded, deflated string) {
		leaders.Table = append(leaders.Table, []string{
			name, strconv.Itoa(g.Trades), profitFactor(g.ProfitFactor, g.Trades), ratio(g.Shrunk), ratio(g.TimingT), ratio(g.Dampener),
			ratio(g.InSample), ratio(g.OutOfSample), ratio(g.WalkForward), fmt.Sprintf("%.3f", g.Score), deflated,
		})
		leaders.Lines = append(leaders.Lines, name+": "+g.Config.String())
	}
	for at, leader := range r.Leaders {
		add(strconv.Itoa(at+1), leader.Guarded, ratio(leader.DeflatedSharpe))
	}
	add("Unguarded best", r.Unguarded, "")
	leaders.Lines = append(leaders.Lines, "Score = (shrunk - 1) x dampener x kept.",
		fmt.Sprintf("By luck alone, the best of %d configurations would show a Sharpe ratio of %.2f after drift. Deflated is the probability of a true one above that.", r.Configurations, r.LuckySharpe))
	if len(r.Objections) > 0 {
		leaders.Lines = append(leaders.Lines, "Against the first leader: "+strings.Join(r.Objections, "; ")+".")
	}
	return leaders
}

func (r *Report) walkForward() section {
	walk := section{Title: "Walk-forward", Table: [][]string{{"Trained from", "Profit factor", "Sharpe", "Tested", "Trades", "Profit factor", "Sharpe", "Chosen"}}}
	tested := func(w optimizer.Window) []string {
		return []string{fmt.Sprintf("%s to %s", w.From, w.To), strconv.Itoa(w.Trades), profitFactor(w.ProfitFactor, w.Trades), ratio(w.Sharpe)}
	}
	for _, fold := range r.Folds {
		in := fold.InSample
		trained := []string{in.From.String(), profitFactor(in.ProfitFactor, in.Trades), ratio(in.Sharpe)}
		walk.Table = append(walk.Table, slices.Concat(trained, tested(fold.OutOfSample), []string{fold.Config.String()}))
	}
	walk.Table = append(walk.Table, slices.Concat([]string{"All tests", "", ""}, tested(r.Walked), []string{""}))
	return walk
}

func (r *Report) outcomeSections() (all []section) {
	if r.Change != "" {
		all = append(all, section{Title: "Proposed change", Code: r.Change, Lines: []string{
			"To apply it, merge these lines into the front matter of notes/strategy.md. The entry section holds for every symbol.",
		}})
	}
	if r.Test != nil {
		all = append(all, section{Title: "The lock-box test", Table: statisticsTable(*r.Test), Lines: []string{
			fmt.Sprintf("To agree it needed a profit, %d trades and a t after drift of %.2f.", research.FewestBoxTrades, r.NeededT),
		}})
	}
	rounds := section{Title: "Rounds"}
	for at, round := range r.Rounds {
		var axes []string
		for _, name := range slices.Sorted(maps.Keys(round.Grid)) {
			axes = append(axes, name+" "+strings.Join(round.Grid[name], "/"))
		}
		line := fmt.Sprintf("%d new configurations, best score %.3f: %s. The model said: %q", round.Added, round.BestScore, strings.Join(axes, ", "), round.Reason)
		if round.Problem != "" {
			line = "nothing was tried: " + round.Problem
		}
		rounds.Lines = append(rounds.Lines, fmt.Sprintf("%d: %s", at+1, line))
	}
	return append(all, rounds)
}

func (r *Report) moment(at time.Time) string {
	if r.Interval == "daily" {
		return at.Format(time.DateOnly)
	}
	return at.Format("2006-01-02 15:04")
}

func (r *Report) trades(most int) section {
	trades := section{Title: "Trades", Table: [][]string{{"Opened", "Closed", "Position", "Entry", "Exit", "Profit", "Reason", "Prices"}}}
	if r.Trades > most {
		trades.Title = fmt.Sprintf("The last %d trades", most)
	}
	for _, trade := range r.TradeList[max(r.Trades-most, 0):] {
		trades.Table = append(trades.Table, []string{
			r.moment(trade.Opened), r.moment(trade.Closed), trade.Quantity.String() + " x " + trade.Position,
			trade.EntryPrice.Dollars(), trade.ExitPrice.Dollars(), trade.Profit.Dollars(), trade.Reason, cmp.Or(trade.Prices, "bars"),
		})
	}
	return trades
}

func (r *Report) data() section {
	data := section{Title: "Data and assumptions"}
	for _, source := range r.Sources {
		data.Lines = append(data.Lines, fmt.Sprintf("%s: %d %s bars, %s to %s, from %s.", source.Symbol, source.Bars, r.Interval, source.First, source.Last, source.Origin))
	}
	if box := r.LockBox; box != nil {
		line := fmt.Sprintf("The lock-box, withheld from the search, is %d sessions from %s to %s. It is %s.", box.Sessions, box.From, box.To, box.State)
		if box.Wanted > 0 {
			line += fmt.Sprintf(" A new one needs %d more sessions.", box.Wanted)
		}
		data.Lines = append(data.Lines, line)
	}
	for _, found := range r.Breaks {
		data.Lines = append(data.Lines, found.String())
	}
	data.Lines = append(data.Lines, r.Notes...)
	return data
}

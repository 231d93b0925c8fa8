package cli

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"outcry/internal/lab"
	"outcry/internal/lab/report"
	"outcry/internal/market"
	"outcry/internal/trading/backtest"
	"outcry/internal/trading/backtest/optimizer"
)

// labFlags is a lab request with the parts that are still text.
type labFlags struct {
	lab.Request
	structure, csv, html string
	grid                 []string
}

func newLabFlags(kind report.Kind, set *pflag.FlagSet) *labFlags {
	f := &labFlags{Request: lab.Request{Kind: kind}}
	set.StringArrayVar(&f.BarFiles, "bars", nil, "read bars from this `FILE` and any that follow, not from the broker")
	set.StringVar(&f.ChainFile, "chains", "", "take option prices from this `FILE` of daily quotes")
	set.StringVar(&f.structure, "structure", backtest.Shares.Name, "shares, long-options, verticals, credit-verticals or covered-calls")
	set.TextVar(&f.From, "from", market.Date(0), "first `DATE` of the bars, such as 2020-01-31")
	set.TextVar(&f.To, "to", market.Date(0), "last `DATE` of the bars")
	set.IntVar(&f.Minutes, "minutes", 0, "fetch bars of 1, 5, 15 or 30 minutes, not daily ones")
	set.Int64Var(&f.Quantity, "quantity", 0, "trade this many shares or contracts, in place of the note's sizing")
	set.BoolVar(&f.NoCosts, "no-costs", false, "pay no fees, and no spread but a chain file's")
	set.BoolVar(&f.Modelled, "modelled", false, "model all option prices, and fetch none")
	set.StringVar(&f.csv, "csv", "", "write the trades to this `FILE`, or - for standard output")
	set.StringVar(&f.html, "html", "", "write the page with plots to this `FILE`, or -")
	switch kind {
	case report.Backtest:
		set.StringArrayVar(&f.grid, "set", nil, "use `NAME=VALUE` in place of the note's, such as stop=8%")
	case report.Optimize:
		set.StringArrayVar(&f.grid, "vary", nil, "try `NAME=VALUES`: a list (5,10,20) or a range (5:50:5)")
		fallthrough
	case report.Research:
		set.IntVar(&f.Cores, "cores", 0, "use this many cores, not all; the result is the same")
	}
	return f
}

var tickerPattern = regexp.MustCompile(`^[A-Z]{1,6}(\.[A-Z])?$`)

func (f *labFlags) request(args []string) (request lab.Request, err error) {
	const mostUnits, mostCores = 1_000_000, 1024
	request = f.Request
	if request.Style, err = backtest.ParseStyle(f.structure); err != nil {
		return request, err
	}
	for _, arg := range args {
		symbol := strings.ToUpper(arg)
		switch _, statErr := os.Stat(arg); {
		case len(f.BarFiles) > 0 && (statErr == nil || !tickerPattern.MatchString(symbol)):
			request.BarFiles = append(request.BarFiles, arg)
		case !tickerPattern.MatchString(symbol):
			return request, fmt.Errorf("%q is not a stock's symbol; put --bars before a file", arg)
		case !slices.Contains(request.Symbols, symbol):
			request.Symbols = append(request.Symbols, symbol)
		}
	}
	request.Grid = optimizer.Grid{}
	for _, axis := range f.grid {
		name, values, found := strings.Cut(axis, "=")
		if !found {
			return request, fmt.Errorf("%q is not NAME=VALUE; the names are %s", axis, strings.Join(optimizer.Names(request.Style), ", "))
		}
		request.Grid[name] = append(request.Grid[name], strings.Split(values, ",")...)
	}
	switch {
	case !slices.Contains([]int{0, 1, 5, 15, 30}, f.Minutes):
		return request, errors.New("--minutes must be 1, 5, 15 or 30")
	case f.Quantity < 0 || f.Quantity > mostUnits:
		return request, fmt.Errorf("--quantity must be from 1 to %d", mostUnits)
	case f.Cores < 0 || f.Cores > mostCores:
		return request, fmt.Errorf("--cores must be from 1 to %d", mostCores)
	}
	return request, refuseOverwrite([]string{f.csv, f.html}, append([]string{f.ChainFile}, request.BarFiles...))
}

func refuseOverwrite(outputs, inputs []string) error {
	for _, output := range outputs {
		written, err := os.Stat(output)
		if err != nil {
			continue
		}
		for _, input := range inputs {
			if read, err := os.Stat(input); err == nil && os.SameFile(written, read) {
				return fmt.Errorf("%s is an input, and would be overwritten", output)
			}
		}
	}
	return nil
}

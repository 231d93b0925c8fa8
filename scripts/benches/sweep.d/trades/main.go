// Command trades prints every trade of the sweep benchmark, which the optimizer only counts.
package main

import (
	"bufio"
	"fmt"
	"log"
	"os"

	"outcry/internal/market"
	"outcry/internal/market/datafile"
	"outcry/internal/trading/backtest"
	"outcry/internal/trading/backtest/optimizer"
	"outcry/internal/trading/strategy"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func main() {
	series := must(datafile.ReadBars(os.Args[1]))[0]
	setup := backtest.Setup{
		History: must(backtest.NewHistory([]backtest.Instrument{{Symbol: series.Symbol, Bars: series.Bars}})),
		Style:   backtest.Shares, Settings: backtest.Settings{Cash: 100_000 * market.Dollar}, Quantity: 1,
	}
	note, out := strategy.DefaultRules(), bufio.NewWriter(os.Stdout)
	grid := optimizer.Grid{"fast": {"5:50:5"}, "slow": {"60:240:20"}, "stop": {"1%:10%:1%"}, "target": {"2%:20%:2%"}}
	must(fmt.Fprintln(out, "config,opened,closed,exit,reason"))
	for at, config := range must(grid.Configs(setup.Style, note)) {
		for _, trade := range must(backtest.Run(setup, config.Apply(setup.Strategy(note)))).TradeList {
			must(fmt.Fprintf(out, "%d,%s,%s,%s,%s\n", at, market.DateOf(trade.Opened), market.DateOf(trade.Closed), trade.ExitPrice, trade.Reason))
		}
	}
	must(0, out.Flush())
}

package cli

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"outcry/internal/account"
	"outcry/internal/advisor/llm"
	"outcry/internal/advisor/proposer"
	"outcry/internal/config"
	"outcry/internal/lab"
	"outcry/internal/lab/report"
	"outcry/internal/market"
	"outcry/internal/models/serving"
	"outcry/internal/trading/research"
)

func researchCommands() []*cobra.Command {
	return []*cobra.Command{
		labCommand(report.Backtest, &cobra.Command{
			Short: "Replay the strategy note over past bars",
			Long: `Replay notes/strategy.md over past bars, with the entry signal, contract choice,
sizing and exit rule that trade live. The committee is not replayed. Several
symbols share one account.`,
			Example: `  outcry backtest NVDA
  outcry backtest --bars SPY.csv QQQ.csv --html report.html
  outcry backtest SPY --structure verticals --from 2024-02-01
  outcry backtest --bars SPX.csv --chains spxw.csv --structure long-options
  outcry backtest NVDA --minutes 5 --set kind=breakout --set stop=1%`,
		}),
		labCommand(report.Optimize, &cobra.Command{
			Short: "Search the strategy's parameters, with guards against luck",
			Long: `Backtest a grid of parameters and mark each result down by walk-forward, sample
size and significance. Without --vary, the grid is a sample of the allow-list in
config.yaml. The latest bars, the lock-box, are withheld.`,
			Example: `  outcry optimize SPY
  outcry optimize --bars SPY.csv --vary fast=5:50:5 --vary slow=60:240:20 --vary stop=3%,5%,none`,
		}),
		labCommand(report.Research, &cobra.Command{
			Short: "Let the model steer the optimizer, then test the lock-box once",
			Long: `The smart model picks grids from the allow-list in config.yaml, and the optimizer
scores them. A result that passes the guards is tested in the lock-box, which
can be done only once. What survives is a proposed change to the strategy note.`,
			Example: `  outcry research AAPL
  outcry research --bars AAPL.csv MSFT.csv --structure long-options --json`,
		}),
		reportsCommand(),
	}
}

func labCommand(kind report.Kind, cmd *cobra.Command) *cobra.Command {
	flags := newLabFlags(kind, cmd.Flags())
	cmd.Use = string(kind) + " SYMBOL... | --bars FILE..."
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		request, err := flags.request(args)
		if err != nil {
			return err
		}
		result, err := runLab(cmd, request)
		if err != nil {
			return err
		}
		if !slices.Contains([]string{flags.csv, flags.html}, "-") {
			if err := show(cmd, result, result.Text()); err != nil {
				return err
			}
		}
		if err := exportReport(cmd, flags.csv, result.CSV); err != nil {
			return err
		}
		return exportReport(cmd, flags.html, result.HTML)
	}
	return cmd
}

func runLab(cmd *cobra.Command, request lab.Request) (*report.Report, error) {
	home, settings, err := openHome()
	if err != nil {
		return nil, err
	}
	bench, err := lab.New(home, settings)
	if err != nil {
		return nil, err
	}
	bench.Market = func() (lab.Market, error) { return labMarket(home, settings) }
	var server *serving.Server
	bench.Proposer = func(ctx context.Context) (research.Proposer, error) {
		if server, err = serving.Start(ctx, home, settings); err != nil {
			return nil, err
		}
		client, err := llm.New(server.Config())
		return proposer.Model{Asker: client}, err
	}
	defer func() {
		if server != nil {
			server.Stop()
		}
	}()
	// Quick work passes in silence.
	started := time.Now()
	return bench.Run(cmd.Context(), request, func(step string) {
		if time.Since(started) > time.Second && !wantsJSON(cmd) {
			cmd.PrintErrln(step)
		}
	})
}

func labMarket(home config.Home, settings *config.Settings) (lab.Market, error) {
	choice, err := account.Choose(home, settings)
	if err != nil {
		return lab.Market{}, err
	}
	data, err := choice.MarketData(settings)
	return lab.Market{Feed: data, Kind: choice.Kind, Today: market.DateOf(time.Now())}, err
}

func exportReport(cmd *cobra.Command, path string, render func() ([]byte, error)) error {
	if path == "" {
		return nil
	}
	text, err := render()
	if err != nil {
		return err
	}
	if path == "-" {
		_, err = cmd.OutOrStdout().Write(text)
		return err
	}
	return os.WriteFile(path, text, 0o600)
}

func reportsCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "reports",
		Short:   "List past backtests, optimizations and research",
		Example: "  outcry reports\n  outcry reports --json",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			home, _, err := openHome()
			if err != nil {
				return err
			}
			entries, err := report.ShelfIn(home).List()
			if err != nil {
				return err
			}
			lines := []string{"There are no reports yet."}
			for at, entry := range entries {
				lines = append(lines[:at], fmt.Sprintf("%s  %s\n  %s\n  %s", entry.At.Format("2006-01-02 15:04"), entry.Title, entry.Conclusion, entry.Page))
			}
			return show(cmd, entries, strings.Join(lines, "\n\n"))
		},
	}
}

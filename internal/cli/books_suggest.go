package cli

import (
	"context"
	"errors"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"outcry/internal/account"
	"outcry/internal/books"
	"outcry/internal/control"
	"outcry/internal/daemon"
	"outcry/internal/market"
	"outcry/internal/market/earnings"
	"outcry/internal/trading/strategy"
)

func booksSuggestCommand() *cobra.Command {
	var chain string
	cmd := &cobra.Command{
		Use:   "suggest [SYMBOL]",
		Short: "Suggest a conservative, a balanced and an aggressive covered call",
		Long:  "Takes in the inbox, then suggests calls on a stock, or on every holding with 100 shares that cover no call.",
		Example: "  outcry books suggest AAPL\n  outcry books suggest --json\n" +
			"  outcry books suggest SPY --chain spy_quotedata.csv",
		Args: cobra.MaximumNArgs(1),
		RunE: withBooks(func(cmd *cobra.Command, args []string, b openBooks) (err error) {
			request := daemon.SuggestRequest{Selection: booksSelection(cmd, args)}
			if chain != "" {
				if request.ChainFile, err = filepath.Abs(chain); err != nil {
					return err
				}
			}
			// The daemon has the latest fills and the practice market's state, and can stage what it suggests.
			answer, err := control.Call[daemon.Result](cmd.Context(), b.home.Socket(), daemon.CallSuggest, request, nil)
			if err == nil {
				return showBooks(cmd, answer.Data, answer.Text)
			}
			if !errors.Is(err, control.ErrNotRunning) {
				return err
			}
			advice, err := suggestAlone(cmd.Context(), b, request)
			if err != nil {
				return err
			}
			return showBooks(cmd, advice, advice.String())
		}),
	}
	cmd.Flags().StringVar(&chain, "chain", "", "a chain file to take the prices from")
	return withAccountFlag(cmd)
}

func suggestAlone(ctx context.Context, b openBooks, request daemon.SuggestRequest) (books.Advice, error) {
	choice, err := account.Choose(b.home, b.settings)
	if err != nil {
		return books.Advice{}, err
	}
	data, feedErr := choice.MarketData(b.settings)
	rules, rulesErr := strategy.ReadRules(filepath.Join(b.home.Notes(), "strategy.md"))
	dates, datesErr := earnings.Open(b.home.Notes())
	if err := errors.Join(feedErr, rulesErr, datesErr); err != nil {
		return books.Advice{}, err
	}
	return b.Suggest(ctx, request.Selection, books.Outside{
		Feed: data, Practice: choice.Kind == market.Practice, Now: time.Now(), Rules: rules, Earnings: dates.Next, ChainFile: request.ChainFile,
	})
}

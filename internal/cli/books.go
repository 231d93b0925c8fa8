package cli

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"outcry/internal/advisor/llm"
	"outcry/internal/books"
	"outcry/internal/books/report"
	"outcry/internal/config"
	"outcry/internal/models/serving"
)

func booksCommands() []*cobra.Command {
	parent := &cobra.Command{
		Use:   "books",
		Short: "Keep covered-call records and tax lots, across brokers",
		Example: "  outcry books import ~/Downloads/Transactions.csv\n  outcry books review\n" +
			"  outcry books suggest AAPL\n  outcry books export --year 2026",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	parent.AddCommand(
		booksImportCommand(), booksImportsCommand(), booksUndoCommand(), booksDraftsCommand(), booksApproveCommand(), booksDiscardCommand(),
		booksTradesCommand(), booksLotsCommand(), booksReviewCommand(), booksSuggestCommand(), booksFlagsCommand(), booksDeliverCommand(), booksExportCommand(),
	)
	return []*cobra.Command{parent}
}

// openBooks is the books as a command has them, with or without the daemon.
type openBooks struct {
	*books.Books
	home     config.Home
	settings *config.Settings
}

// withBooks opens the books around a command. Ollama is started only if a file needs a model.
func withBooks(run func(cmd *cobra.Command, args []string, b openBooks) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		home, settings, err := openHome()
		if err != nil {
			return err
		}
		b, err := books.Open(cmd.Context(), home, settings)
		if err != nil {
			return err
		}
		defer func() { _ = b.Close() }()
		stop := func() {}
		defer func() { stop() }()
		models := sync.OnceValues(func() (*llm.Client, error) {
			server, err := serving.Start(cmd.Context(), home, settings)
			if err != nil {
				return nil, err
			}
			stop = server.Stop
			return llm.New(server.Config())
		})
		b.Models = func(context.Context) (llm.Asker, error) { return models() }
		return run(cmd, args, openBooks{b, home, settings})
	}
}

// showBooks keeps what a broker's file holds from steering the terminal.
func showBooks(cmd *cobra.Command, value any, text string) error {
	return show(cmd, value, printable(text))
}

// booksSelection reads the optional SYMBOL and the flags --account and --year, where a command has them.
func booksSelection(cmd *cobra.Command, symbols []string) (selected report.Selection) {
	selected.Account, _ = cmd.Flags().GetString("account")
	selected.Year, _ = cmd.Flags().GetInt("year")
	if len(symbols) > 0 {
		selected.Symbol = strings.ToUpper(symbols[0])
	}
	return selected
}

func withAccountFlag(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().String("account", "", "only the accounts with these words in their names")
	return cmd
}

// optionalNumber is the only argument, or zero without one.
func optionalNumber(args []string) (int64, error) {
	if len(args) == 0 {
		return 0, nil
	}
	number, err := strconv.ParseInt(args[0], 10, 64)
	if err != nil || number < 1 {
		return 0, fmt.Errorf("%q is not a number like 3", args[0])
	}
	return number, nil
}

package cli

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"outcry/internal/books/export"
	"outcry/internal/books/report"
	"outcry/internal/wording"
)

func booksLotsCommand() *cobra.Command {
	return withAccountFlag(&cobra.Command{
		Use: "lots [SYMBOL]", Short: "List tax lots, with the shares that calls reserve",
		Example: "  outcry books lots\n  outcry books lots AAPL --account schwab --json", Args: cobra.MaximumNArgs(1),
		RunE: withBooks(func(cmd *cobra.Command, args []string, b openBooks) error {
			view, err := b.View(cmd.Context())
			if err != nil {
				return err
			}
			lots := report.LotsOf(view.Holdings(booksSelection(cmd, args)), b.Today())
			return showBooks(cmd, lots, lots.String())
		}),
	})
}

func booksTradesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "trades [SYMBOL]", Short: "List trades, each with the imports and rows that tell of it",
		Example: "  outcry books trades AAPL --year 2026", Args: cobra.MaximumNArgs(1),
		RunE: withBooks(func(cmd *cobra.Command, args []string, b openBooks) error {
			view, err := b.View(cmd.Context())
			if err != nil {
				return err
			}
			selected := booksSelection(cmd, args)
			trades := report.TradesOf(view.LedgerFor(selected.Account), selected)
			return showBooks(cmd, trades, trades.String())
		}),
	}
	cmd.Flags().Int("year", 0, "only that year's trades")
	return withAccountFlag(cmd)
}

func booksReviewCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "review [SYMBOL]", Short: "Take in the inbox, then show open calls, premium and realised gains",
		Example: "  outcry books review\n  outcry books review AAPL --year 2026", Args: cobra.MaximumNArgs(1),
		RunE: withBooks(func(cmd *cobra.Command, args []string, b openBooks) error {
			review, err := b.Review(cmd.Context(), booksSelection(cmd, args), b.Today())
			if err != nil {
				return err
			}
			return showBooks(cmd, review, review.String())
		}),
	}
	cmd.Flags().Int("year", 0, "the year of the income (default this year)")
	return withAccountFlag(cmd)
}

func booksFlagsCommand() *cobra.Command {
	return withAccountFlag(&cobra.Command{
		Use: "flags [SYMBOL]", Short: "List gaps in the history and other things to check",
		Example: "  outcry books flags --account schwab", Args: cobra.MaximumNArgs(1),
		RunE: withBooks(func(cmd *cobra.Command, args []string, b openBooks) error {
			view, err := b.View(cmd.Context())
			if err != nil {
				return err
			}
			flags := report.Flags(view.Real, booksSelection(cmd, args), b.Today())
			var lines []string
			for _, flag := range flags {
				lines = append(lines, fmt.Sprintf("%s: %s", flag.Account, flag.Text))
			}
			return showBooks(cmd, map[string]any{"flags": flags}, cmp.Or(strings.Join(lines, "\n"), "Nothing is flagged."))
		}),
	})
}

func booksDeliverCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "deliver TRADE_ID [LOT_ID...]",
		Short: "Record which lots the broker agreed to deliver on an assignment; with none, those reserved",
		Example: "  outcry books deliver TRD-20260116-001\n" +
			"  outcry books deliver TRD-20260116-001 LOT-20240404-001",
		Args: cobra.MinimumNArgs(1),
		RunE: withBooks(func(cmd *cobra.Command, args []string, b openBooks) error {
			words, err := b.Deliver(cmd.Context(), args[0], args[1:])
			if err != nil {
				return err
			}
			return showBooks(cmd, map[string]string{"booked": words}, words)
		}),
	}
}

func booksExportCommand() *cobra.Command {
	var path, formatName, sheet string
	cmd := &cobra.Command{
		Use:   "export [FILE]",
		Short: "Write the tracker, lots and summary, or a year's Form 8949 rows",
		Long: "Writes xlsx, CSV or Markdown, by the file's extension or --format. With no file, xlsx goes to\n" +
			"outcry-books.xlsx, and CSV, Markdown and --json to standard output. A CSV holds one sheet.",
		Example: "  outcry books export\n  outcry books export --format csv --sheet lots\n  outcry books export --year 2026 taxes.xlsx",
		Args:    cobra.MaximumNArgs(1),
		RunE: withBooks(func(cmd *cobra.Command, args []string, b openBooks) error {
			if len(args) > 0 && path != "" {
				return errors.New("name the file once")
			}
			return exportBooks(cmd, b, cmp.Or(path, strings.Join(args, "")), formatName, sheet)
		}),
	}
	cmd.Flags().StringVarP(&path, "output", "o", "", "the file to write; - is standard output")
	cmd.Flags().StringVar(&formatName, "format", "", "xlsx, csv or md")
	cmd.Flags().StringVar(&sheet, "sheet", "", "only this sheet: trades, lots, summary or other; with --year, 8949 or totals")
	cmd.Flags().Int("year", 0, "write that year's sales, shaped like Form 8949")
	return withAccountFlag(cmd)
}

func exportBooks(cmd *cobra.Command, b openBooks, path, formatName, sheet string) error {
	selected := booksSelection(cmd, nil)
	format, err := export.ParseFormat(cmp.Or(formatName, filepath.Ext(path), string(export.XLSX)))
	if err != nil {
		return err
	}
	sheets, err := b.Sheets(cmd.Context(), selected)
	if err == nil && sheet != "" {
		sheets, err = export.Only(sheets, sheet)
	}
	switch {
	case err != nil:
		return err
	case path == "" && wantsJSON(cmd) && formatName != string(export.XLSX):
		tables := map[string]export.Sheet{}
		for _, each := range sheets {
			tables[strings.ReplaceAll(strings.ToLower(each.Name), " ", "_")] = each
		}
		return showBooks(cmd, tables, "")
	case path == "-" || path == "" && format != export.XLSX:
		return export.Write(cmd.OutOrStdout(), format, sheets)
	}
	path = cmp.Or(path, export.FileName(selected.Year))
	if err := b.WriteExport(cmd.Context(), path, format, sheets); err != nil {
		return err
	}
	rows := len(sheets[0].Rows)
	return showBooks(cmd, map[string]any{"file": path, "rows": rows}, fmt.Sprintf("Wrote %s, with %s in %s.", path, wording.Count(rows, "row"), sheets[0].Name))
}

package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/shopspring/decimal"
	"github.com/spf13/cobra"

	"outcry/internal/books"
	"outcry/internal/books/report"
	"outcry/internal/wording"
)

// importTotals sums the files of one command.
type importTotals struct {
	Rows       int             `json:"rows"`
	Added      int             `json:"added"`
	Duplicates int             `json:"duplicates"`
	Rejected   int             `json:"rejected"`
	OptionRows int             `json:"option_rows"`
	OptionCash decimal.Decimal `json:"option_cash"`
	Cash       decimal.Decimal `json:"cash"`
	Files      []books.Report  `json:"files"`
}

func booksImportCommand() *cobra.Command {
	var options books.ImportOptions
	cmd := &cobra.Command{
		Use:   "import [FILE...]",
		Short: "Take in histories, lots, trackers, confirmations and chains; with no file, the inbox",
		Long: "Takes in history exports from Schwab, Fidelity, Robinhood, tastytrade, IBKR and Merrill, lot exports,\n" +
			"a tracker workbook, confirmation PDFs, screenshots and chain files. A trade that is in the books already is\n" +
			"not booked again. If a file or a row is rejected, the rest is booked and the exit status is 1.",
		Example: "  outcry books import Transactions.csv confirm.pdf\n  outcry books import --preview tracker.xlsx\n" +
			"  outcry books import --account \"Schwab IRA\" Transactions.csv\n  outcry books import",
		RunE: withBooks(func(cmd *cobra.Command, paths []string, b openBooks) (err error) {
			var outcomes []books.Report
			if len(paths) == 0 {
				if outcomes, err = b.TakeInbox(cmd.Context(), options); err != nil {
					return err
				}
			}
			for _, path := range paths {
				outcome, err := b.Import(cmd.Context(), path, options)
				if err != nil {
					outcome = books.Report{File: outcome.File, Error: err.Error()}
				}
				outcomes = append(outcomes, outcome)
			}
			return showImports(cmd, outcomes, "The inbox, "+b.home.Inbox()+", is empty.")
		}),
	}
	cmd.Flags().StringVar(&options.Account, "account", "", "the account's name, for a file that does not give it")
	cmd.Flags().BoolVar(&options.Preview, "preview", false, "report what would be booked, and change nothing")
	return cmd
}

func showImports(cmd *cobra.Command, outcomes []books.Report, ifNone string) error {
	totals := importTotals{Files: append([]books.Report{}, outcomes...)}
	var texts, failures []string
	for _, one := range outcomes {
		totals.Rows, totals.Added, totals.Duplicates = totals.Rows+one.Rows, totals.Added+one.Added, totals.Duplicates+one.Duplicates
		totals.Rejected, totals.OptionRows = totals.Rejected+one.Rejected, totals.OptionRows+one.OptionRows
		totals.OptionCash, totals.Cash = totals.OptionCash.Add(one.OptionCash), totals.Cash.Add(one.Cash)
		if one.Error != "" {
			failures = append(failures, one.Error)
			continue
		}
		if texts = append(texts, one.String()); one.Rejected > 0 {
			failures = append(failures, fmt.Sprintf("%s: %s rejected (the first: %s)", one.File, wording.Count(one.Rejected, "row"), one.Rejections[0].Reason))
		}
	}
	if len(outcomes) == 0 {
		texts = []string{ifNone}
	}
	var err error
	if len(texts) > 0 || wantsJSON(cmd) {
		err = showBooks(cmd, totals, strings.Join(texts, "\n"))
	}
	if len(failures) > 0 {
		return errors.New(printable(strings.Join(failures, "; ")))
	}
	return err
}

func booksImportsCommand() *cobra.Command {
	return &cobra.Command{
		Use: "imports", Short: "List what the books are made from", Example: "  outcry books imports --json", Args: cobra.NoArgs,
		RunE: withBooks(func(cmd *cobra.Command, _ []string, b openBooks) error {
			imports, err := b.Imports(cmd.Context())
			if err != nil {
				return err
			}
			var rows [][]string
			for _, one := range imports {
				rows = append(rows, []string{fmt.Sprint(one.ID), one.At.Format("2006-01-02 15:04"), one.Format, one.Name, fmt.Sprint(one.Report.Rejected), one.Archived})
			}
			return showBooks(cmd, map[string]any{"imports": imports}, report.Table("Import\tWhen\tKind\tName\tRejected\tCopy", rows))
		}),
	}
}

func booksUndoCommand() *cobra.Command {
	return &cobra.Command{
		Use: "undo [IMPORT]", Short: "Take an import out of the books; with no number, the latest",
		Example: "  outcry books undo\n  outcry books undo 3", Args: cobra.MaximumNArgs(1),
		RunE: withBooks(func(cmd *cobra.Command, args []string, b openBooks) error {
			id, err := optionalNumber(args)
			if err != nil {
				return err
			}
			undone, err := b.Undo(cmd.Context(), id)
			if err != nil {
				return err
			}
			return showBooks(cmd, undone, undone.Undone())
		}),
	}
}

func booksDraftsCommand() *cobra.Command {
	return &cobra.Command{
		Use: "drafts", Short: "Show what a model has copied, waiting for your approval", Example: "  outcry books drafts", Args: cobra.NoArgs,
		RunE: withBooks(func(cmd *cobra.Command, _ []string, b openBooks) error {
			drafts, err := b.Drafts(cmd.Context())
			if err != nil {
				return err
			}
			return showBooks(cmd, map[string]any{"drafts": drafts}, books.DescribeDrafts(drafts, (*books.Draft).String))
		}),
	}
}

func withDraft(run func(cmd *cobra.Command, b openBooks, draft *books.Draft) error) func(*cobra.Command, []string) error {
	return withBooks(func(cmd *cobra.Command, args []string, b openBooks) error {
		id, err := optionalNumber(args)
		if err != nil {
			return err
		}
		draft, err := b.Draft(cmd.Context(), id)
		if err != nil {
			return err
		}
		return run(cmd, b, draft)
	})
}

func booksApproveCommand() *cobra.Command {
	var corrections []string
	cmd := &cobra.Command{
		Use: "approve [DRAFT]", Short: "Book a draft that you have checked against its source",
		Example: "  outcry books approve 2\n  outcry books approve 2 --set strike=140 --set 2.fees=0.66", Args: cobra.MaximumNArgs(1),
		RunE: withDraft(func(cmd *cobra.Command, b openBooks, draft *books.Draft) error {
			for _, correction := range corrections {
				field, value, _ := strings.Cut(correction, "=")
				if err := draft.Correct(field, value); err != nil {
					return err
				}
			}
			outcome, err := b.Approve(cmd.Context(), draft)
			if err != nil {
				return err
			}
			return showImports(cmd, []books.Report{outcome}, "")
		}),
	}
	cmd.Flags().StringArrayVar(&corrections, "set", nil, "correct a field first, as FIELD=VALUE; 2.FIELD is of the second trade")
	return cmd
}

func booksDiscardCommand() *cobra.Command {
	return &cobra.Command{
		Use: "discard [DRAFT]", Short: "Drop a draft", Example: "  outcry books discard 2", Args: cobra.MaximumNArgs(1),
		RunE: withDraft(func(cmd *cobra.Command, b openBooks, draft *books.Draft) error {
			if err := b.Discard(cmd.Context(), draft); err != nil {
				return err
			}
			return showBooks(cmd, draft, fmt.Sprintf("Discarded draft %d.", draft.ID))
		}),
	}
}

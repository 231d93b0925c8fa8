package cli

import (
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"outcry/internal/market"
	"outcry/internal/market/earnings"
)

func earningsCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "earnings",
		Short:   "List the earnings dates that Outcry knows",
		Example: "  outcry earnings\n  outcry earnings import calendar.csv",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			calendar, err := openEarnings(cmd)
			if err != nil {
				return err
			}
			upcoming := calendar.Upcoming(market.DateOf(time.Now()))
			lines := []string{fmt.Sprintf("Earnings dates ahead: %d.", len(upcoming))}
			for _, report := range upcoming {
				lines = append(lines, fmt.Sprintf("%s  %s", report.Date, report.Symbol))
			}
			return show(cmd, upcoming, strings.Join(lines, "\n"))
		},
	}
	command.AddCommand(&cobra.Command{
		Use:   "import FILE",
		Short: "Add earnings dates from a CSV or xlsx file",
		Long: "Add earnings dates to notes/earnings.md from a file with a Symbol or Ticker column and an Earnings Date,\n" +
			"Report Date or Date column. A date replaces any other in the same quarter. A running daemon sees them at once.",
		Example: "  outcry earnings import calendar.csv",
		Args:    cobra.ExactArgs(1),
		RunE:    importEarnings,
	})
	return command
}

func openEarnings(cmd *cobra.Command) (*earnings.Calendar, error) {
	home, _, err := openHome()
	if err != nil {
		return nil, err
	}
	calendar, skipped := earnings.Open(home.Notes())
	if skipped != nil {
		cmd.PrintErrln(skipped)
	}
	return calendar, nil
}

func importEarnings(cmd *cobra.Command, args []string) error {
	calendar, err := openEarnings(cmd)
	if err != nil {
		return err
	}
	file, err := earnings.ReadFile(args[0], market.DateOf(time.Now()))
	if err != nil {
		return err
	}
	if file.Rows > 0 && len(file.Rejected) == file.Rows {
		return fmt.Errorf("no row could be read; the first: %s", printable(file.Rejected[0]))
	}
	if err := calendar.Add(file.Reports...); err != nil {
		return err
	}
	summary := fmt.Sprintf("Rows: %d. Recorded: %d. Already past: %d. Rejected: %d.", file.Rows, len(file.Reports), file.Past, len(file.Rejected))
	result := struct {
		earnings.File
		Recorded int `json:"recorded"`
	}{file, len(file.Reports)}
	return show(cmd, result, printable(strings.Join(append(file.Rejected, summary), "\n")))
}

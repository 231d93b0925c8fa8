package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"outcry/internal/account"
	"outcry/internal/market"
	"outcry/internal/store"
)

func logCommand() *cobra.Command {
	var query store.Query
	var kind string
	command := &cobra.Command{
		Use:     "log [TRACE]",
		Short:   "Show the audit trail of turns, decisions, orders and fills",
		Long:    "Show the audit trail, in New York time. A turn and all that followed from it share a trace. No daemon is needed.",
		Example: "  outcry log\n  outcry log --kind fill --limit 0\n  outcry log k3v7q2m4xw5a --json",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if query.Limit < 0 {
				return errors.New("--limit must not be negative")
			}
			query.Trace = strings.Join(args, "")
			entries, shown, err := readTrail(cmd, market.AccountKind(kind), query)
			if err != nil {
				return err
			}
			if !wantsJSON(cmd) {
				cmd.Printf("The %s account's journal: %d entries shown.\n", shown, len(entries))
			}
			for _, entry := range entries {
				text := fmt.Sprintf("%s  %-12s  %-8s  %s", entry.At.In(market.NewYork).Format(time.DateTime), entry.Trace, entry.Kind, entry.Summary)
				if err := show(cmd, entry, printable(strings.ReplaceAll(text, "\n", " "))); err != nil {
					return err
				}
			}
			return nil
		},
	}
	command.Flags().IntVarP(&query.Limit, "limit", "n", 50, "how many of the newest entries to show; 0 for all")
	command.Flags().StringVar(&query.Kind, "kind", "", "only this kind of entry, such as turn, decision, order or fill")
	command.Flags().StringVar(&kind, "account", "", "practice, paper or live, if not the chosen account")
	return command
}

func readTrail(cmd *cobra.Command, kind market.AccountKind, query store.Query) ([]store.Entry, market.AccountKind, error) {
	home, settings, err := openHome()
	if err != nil {
		return nil, kind, err
	}
	if kind == "" {
		// Reading a journal needs no keys.
		choice, err := account.Choose(home, settings)
		if kind = choice.Kind; err != nil && !errors.Is(err, account.ErrNoKeys) {
			return nil, kind, err
		}
	}
	if !slices.Contains(account.Kinds, kind) {
		return nil, kind, errors.New("--account must be practice, paper or live")
	}
	journal, err := store.Open(cmd.Context(), home.Journal(kind), store.JournalSchema)
	if err != nil {
		return nil, kind, err
	}
	defer func() { _ = journal.Close() }()
	entries, err := store.Trail(cmd.Context(), journal, query)
	// A turn is written once it has been answered, so after what it caused.
	slices.SortStableFunc(entries, func(a, b store.Entry) int { return a.At.Compare(b.At) })
	return entries, kind, err
}

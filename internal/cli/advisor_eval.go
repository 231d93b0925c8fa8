package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"outcry/internal/account"
	"outcry/internal/advisor/llm"
	"outcry/internal/config"
	"outcry/internal/daemon"
	"outcry/internal/dive"
	"outcry/internal/eval"
	"outcry/internal/models/serving"
	"outcry/internal/store"
)

func evalCommand() *cobra.Command {
	var runs int
	var list bool
	command := &cobra.Command{
		Use:   "eval [NAME...]",
		Short: "Check that the committee, the assistant and the ladder answer rightly and consistently",
		Long: "Play each case five times on a fresh practice account. It passes when at least four runs agree with each other\n" +
			"and with the expected answer. A name selects the cases that contain it. Your own go in evals/, beside config.yaml.",
		Example: "  outcry eval\n  outcry eval ladder assistant --json\n  outcry eval --list\n  outcry eval add 12",
		Args:    cobra.ArbitraryArgs,
		RunE: func(cmd *cobra.Command, names []string) error {
			home, settings, err := openHome()
			if err != nil {
				return err
			}
			cases, err := selectCases(home, names)
			switch {
			case err != nil:
				return err
			case list:
				return listCases(cmd, cases)
			case runs < 1 || runs > 100:
				return errors.New("--runs must be from 1 to 100")
			}
			return evaluate(cmd, home, settings, cases, runs)
		},
	}
	command.Flags().IntVar(&runs, "runs", 5, "times to play each case, of which four fifths must agree")
	command.Flags().BoolVar(&list, "list", false, "name the cases and run none")
	command.AddCommand(&cobra.Command{
		Use:     "add DIVE_ID",
		Short:   "Turn a past dive into a case that expects the same answer",
		Example: "  outcry log --kind dive\n  outcry eval add 12",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			past, err := readPastDive(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			path, err := eval.FromDive(eval.Folder(past.home), past.Result)
			if err != nil {
				return err
			}
			return show(cmd, map[string]string{"path": path}, "Wrote "+path+`. Change its "expect" if the committee was wrong.`)
		},
	})
	return command
}

func selectCases(home config.Home, names []string) ([]eval.Case, error) {
	cases, err := eval.Load(eval.Folder(home))
	if err != nil || len(names) == 0 {
		return cases, err
	}
	for _, name := range names {
		if !slices.ContainsFunc(cases, func(c eval.Case) bool { return strings.Contains(c.Name, name) }) {
			return nil, fmt.Errorf("no case has %q in its name; --list names them", name)
		}
	}
	return slices.DeleteFunc(cases, func(c eval.Case) bool {
		return !slices.ContainsFunc(names, func(name string) bool { return strings.Contains(c.Name, name) })
	}), nil
}

func listCases(cmd *cobra.Command, cases []eval.Case) error {
	names := make([]string, len(cases))
	for i, c := range cases {
		names[i] = c.Name
	}
	return show(cmd, names, printable(strings.Join(names, "\n")))
}

func evaluate(cmd *cobra.Command, home config.Home, settings *config.Settings, cases []eval.Case, runs int) error {
	ctx := cmd.Context()
	// The ladder's cases need no model, so Ollama starts when a case first asks for it.
	var server *serving.Server
	var unavailable error
	models := sync.OnceValues(func() (client *llm.Client, _ error) {
		if server, unavailable = serving.Start(ctx, home, settings); unavailable == nil {
			if client, unavailable = llm.New(server.Config()); unavailable == nil {
				unavailable = client.Warm(ctx)
			}
		}
		return client, unavailable
	})
	defer func() {
		if server != nil {
			server.Stop()
		}
	}()
	build := func(ctx context.Context, scratch config.Home) (eval.Stage, error) {
		if unavailable != nil {
			return eval.Stage{}, unavailable
		}
		return daemon.Rehearse(ctx, scratch, models)
	}
	report, err := eval.Evaluate(ctx, cases, runs, build, func(graded eval.Graded) {
		if !wantsJSON(cmd) {
			_, _ = fmt.Fprintln(cmd.OutOrStdout(), printable(graded.String()))
		}
	})
	if err != nil {
		return err
	}
	if server != nil {
		report.Models = slices.Compact([]string{server.Kit.Fast.Model, server.Kit.Smart.Model})
	}
	if err := show(cmd, report, report.String()); err != nil || report.Failed == 0 {
		return err
	}
	return fmt.Errorf("%d of %d cases failed", report.Failed, len(cases))
}

type pastDive struct {
	dive.Result
	ModelCalls []llm.Call `json:"model_calls"`
	home       config.Home
}

func readPastDive(ctx context.Context, number string) (past pastDive, err error) {
	id, err := strconv.ParseInt(number, 10, 64)
	if err != nil {
		return past, fmt.Errorf("%q is not the number of a dive; `outcry log --kind dive` lists them", number)
	}
	home, settings, err := openHome()
	if err != nil {
		return past, err
	}
	choice, err := account.Choose(home, settings)
	if err != nil {
		return past, err
	}
	db, err := store.Open(ctx, home.Journal(choice.Kind), store.JournalSchema)
	if err != nil {
		return past, err
	}
	defer func() { _ = db.Close() }()
	journal := dive.Journal{DB: db}
	if past.Result, err = journal.Dive(ctx, id); err != nil {
		return past, err
	}
	past.home = home
	past.ModelCalls, err = journal.Calls(ctx, past.Trace)
	return past, err
}

package cli

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"outcry/internal/daemon"
	"outcry/internal/dive"
	"outcry/internal/notes"
	"outcry/internal/voice/intent"
)

func advisorCommands() []*cobra.Command {
	return []*cobra.Command{diveCommand(), verdictCommand(), thesisCommand(), evalCommand()}
}

// advise prints the answer of the daemon or, without one, of the advisor alone.
func advise(cmd *cobra.Command, asked daemon.Advice, args []string) (json.RawMessage, error) {
	home, settings, err := openHome()
	if err == nil && len(args) > 0 {
		asked.Symbol, err = dive.Symbol(args[0])
	}
	if err != nil {
		return nil, err
	}
	progress := progressTo(cmd)
	if wantsJSON(cmd) {
		progress = func(string) {}
	}
	result, err := daemon.Advise(cmd.Context(), home, settings, asked, progress)
	if err != nil {
		return nil, err
	}
	return result.Data, show(cmd, result.Data, printable(result.Text))
}

func diveCommand() *cobra.Command {
	asked := daemon.Advice{Intent: intent.Dive}
	command := &cobra.Command{
		Use:   "dive SYMBOL",
		Short: "Convene the committee on a stock, for a verdict of TRADE or PASS",
		Long: "Convene the committee on a stock, for a verdict of TRADE or PASS.\n" +
			"A running daemon stages a TRADE and reads it back. Without one, nothing is staged or sent.\n" +
			"The same evidence on the same day gives the recorded verdict, with no model call.",
		Example: "  outcry dive NVDA\n  outcry dive nvidia --afresh --json\n  outcry dive show 12",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			_, err := advise(cmd, asked, args)
			return err
		},
	}
	command.Flags().BoolVar(&asked.Afresh, "afresh", false, "convene the committee even if it has ruled on the same evidence")
	command.AddCommand(&cobra.Command{
		Use:     "show ID",
		Short:   "Print a past dive, with every prompt and reply",
		Example: "  outcry dive show 12\n  outcry dive show 12 --json",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			past, err := readPastDive(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			parts := []string{past.String()}
			for _, call := range past.ModelCalls {
				parts = append(parts, fmt.Sprintf("== %s, on %s: %d prompt and %d generated tokens, %.1f s\n%s\n--\n%s\n--\n%s%s",
					call.Member, call.Model, call.PromptTokens, call.GeneratedTokens, call.Took.Seconds(), call.System, call.Prompt, call.Reply, call.Error))
			}
			return show(cmd, past, printable(strings.Join(parts, "\n\n")))
		},
	})
	return command
}

func verdictCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "verdict [SYMBOL]",
		Short: "Run the decision ladder on a thesis, or on all of them",
		Long: "Run the decision ladder on notes/theses/SYMBOL.md, for SELL, TRIM, BUY or HOLD. Without a symbol it runs on\n" +
			"every thesis. No model is asked, and a missing fact is an error.",
		Example: "  outcry verdict MSFT\n  outcry verdict --json",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 1 {
				_, err := advise(cmd, daemon.Advice{Intent: intent.Verdict}, args)
				return err
			}
			data, err := advise(cmd, daemon.Advice{Intent: intent.ReviewPortfolio}, nil)
			var review dive.Review
			if err == nil && json.Unmarshal(data, &review) == nil && len(review.Failures) > 0 {
				return fmt.Errorf("%d of the theses gave no verdict", len(review.Failures))
			}
			return err
		},
	}
}

func thesisCommand() *cobra.Command {
	const examples = "  outcry thesis draft COST my-thoughts.md\n  outcry thesis approve COST"
	group := &cobra.Command{Use: "thesis", Short: "Have a model draft a thesis note, and approve it", Example: examples}
	group.AddCommand(&cobra.Command{
		Use:     "draft SYMBOL [FILE]",
		Short:   "Draft a thesis from a file of your prose, or from your notes on the company",
		Example: examples,
		Args:    cobra.RangeArgs(1, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			asked := daemon.Advice{Intent: intent.DraftThesis}
			if len(args) == 2 {
				note, err := notes.Read(args[1])
				if err != nil {
					return err
				}
				// Even an empty file must not fall back on the notes.
				asked.Prose = note.Body + "\n"
			}
			_, err := advise(cmd, asked, args)
			return err
		},
	}, &cobra.Command{
		Use:     "approve SYMBOL",
		Short:   "Make a draft the standing thesis",
		Example: examples,
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			home, _, err := openHome()
			if err != nil {
				return err
			}
			symbol, err := dive.Symbol(args[0])
			if err != nil {
				return err
			}
			path, err := dive.Theses{Notes: home.Notes()}.Approve(symbol)
			if err != nil {
				return err
			}
			return show(cmd, map[string]string{"symbol": symbol, "path": path}, path+" is now your thesis on "+symbol+".")
		},
	})
	return group
}

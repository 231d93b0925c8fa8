package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// explainMistakes makes a wrong command line fail, here and in every
// subcommand, with one line that says what was expected.
func explainMistakes(command *cobra.Command) {
	command.SuggestionsMinimumDistance = 2
	if !command.Runnable() {
		// Cobra would answer any argument with the help, and call that success.
		command.Args = cobra.NoArgs
		command.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
	}
	if accepts := command.Args; accepts != nil {
		command.Args = func(cmd *cobra.Command, args []string) error {
			if accepts(cmd, args) != nil {
				return wrongArguments(cmd, args)
			}
			return nil
		}
	}
	for _, child := range command.Commands() {
		explainMistakes(child)
	}
}

func wrongArguments(cmd *cobra.Command, args []string) error {
	_, expected, takesSome := strings.Cut(cmd.Use, " ")
	switch {
	case len(cmd.ValidArgs) > 0:
		return misuse(cmd, "%q is not one of %s", strings.Join(args, " "), strings.Join(cmd.ValidArgs, ", "))
	case takesSome:
		return misuse(cmd, "%s takes %s", cmd.Name(), expected)
	case !cmd.HasSubCommands():
		return misuse(cmd, "%s takes no arguments", cmd.Name())
	}
	if nearest := cmd.SuggestionsFor(args[0]); len(nearest) > 0 {
		return fmt.Errorf("unknown command %q; did you mean `%s %s`?", args[0], cmd.CommandPath(), nearest[0])
	}
	return misuse(cmd, "unknown command %q", args[0])
}

func wrongFlag(cmd *cobra.Command, err error) error {
	// Drop the name of the Go function that refused the value.
	if invalid, is := errors.AsType[*pflag.InvalidValueError](err); is && strings.Contains(err.Error(), "strconv.") {
		return misuse(cmd, "--%s cannot be %q", invalid.GetFlag().Name, invalid.GetValue())
	}
	return misuse(cmd, "%v", err)
}

func misuse(cmd *cobra.Command, format string, args ...any) error {
	return fmt.Errorf("%s; see `%s --help`", fmt.Sprintf(format, args...), cmd.CommandPath())
}

// oneLine keeps a cause to one line, whatever file names or joined errors it holds.
func oneLine(err error) string {
	return printable(strings.ReplaceAll(strings.TrimSpace(err.Error()), "\n", "; "))
}

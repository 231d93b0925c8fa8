// Package cli is the command line. Each file holds the commands of one topic.
package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"outcry/internal/config"
)

// Main runs one command line and returns its exit status.
func Main(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := &cobra.Command{
		Use:           "outcry",
		Short:         "A voice-driven trading daemon. Models propose; code decides.",
		Example:       "  outcry run\n  outcry say \"buy some NVDA calls\"\n  outcry status --json",
		Version:       fullVersion(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.PersistentFlags().Bool("json", false, "print for a program, not a person")
	root.AddCommand(slices.Concat(
		deskCommands(), routeCommands(), voiceCommands(), advisorCommands(),
		researchCommands(), booksCommands(), dashboardCommands(), upkeepCommands(),
	)...)
	root.SetArgs(args)
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	root.SetVersionTemplate("{{.Version}}\n")
	root.SetFlagErrorFunc(wrongFlag)
	root.InitDefaultCompletionCmd()
	explainMistakes(root)
	if err := execute(ctx, root); err != nil {
		_, _ = fmt.Fprintln(stderr, "outcry:", oneLine(err))
		return 1
	}
	return 0
}

// openHome finds the user's files, fills in the defaults on first use, and reads the settings.
func openHome() (config.Home, *config.Settings, error) {
	home, err := config.FindHome()
	if err != nil {
		return home, nil, err
	}
	if err := home.Prepare(); err != nil {
		return home, nil, err
	}
	settings, err := config.Load(home)
	return home, settings, err
}

func wantsJSON(cmd *cobra.Command) bool {
	wanted, _ := cmd.Flags().GetBool("json")
	return wanted
}

// show prints value as one line of JSON under --json, and text otherwise.
func show(cmd *cobra.Command, value any, text string) error {
	if wantsJSON(cmd) {
		return json.NewEncoder(cmd.OutOrStdout()).Encode(value)
	}
	_, err := fmt.Fprintln(cmd.OutOrStdout(), text)
	return err
}

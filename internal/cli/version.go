package cli

import (
	"fmt"
	"runtime"

	"github.com/spf13/cobra"
)

const version = "0.1.0"

// commit is set by scripts/build.
var commit string

func fullVersion() string {
	text := fmt.Sprintf("outcry %s, built with %s", version, runtime.Version())
	if commit != "" {
		text += " from " + commit
	}
	return text
}

func versionCommand() *cobra.Command {
	var short bool
	command := &cobra.Command{
		Use:     "version",
		Short:   "Print the version",
		Example: "  outcry version\n  outcry version --json",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			text := fullVersion()
			if short {
				text = version
			}
			return show(cmd, map[string]string{"version": version, "commit": commit, "go": runtime.Version()}, text)
		},
	}
	command.Flags().BoolVar(&short, "short", false, "print the number alone")
	return command
}

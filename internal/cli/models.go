package cli

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"outcry/internal/models"
)

func modelsCommand() *cobra.Command {
	group := &cobra.Command{
		Use:     "models",
		Short:   "Get and list the speech and language models",
		Example: "  outcry models pull\n  outcry models list",
	}
	group.AddCommand(modelsPullCommand())
	return group
}

func modelsPullCommand() *cobra.Command {
	var speechOnly bool
	command := &cobra.Command{
		Use:     "pull",
		Short:   "Download the profile's models that are missing",
		Example: "  outcry models pull",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			home, settings, err := openHome()
			if err != nil {
				return err
			}
			kit, err := models.Open(home, settings)
			if err != nil {
				return err
			}
			progress := func(string, int64, int64) {}
			outcomes := kit.PullSpeech(cmd.Context(), progress)
			if !speechOnly {
				server, err := kit.StartOllama(cmd.Context(), home, io.Discard)
				if err != nil {
					return err
				}
				defer server.Stop()
				outcomes = append(outcomes, kit.PullLanguage(cmd.Context(), server, progress)...)
			}
			var problems []string
			for _, outcome := range outcomes {
				if outcome.Problem != "" {
					problems = append(problems, fmt.Sprintf("%s: %s", outcome.Model, outcome.Problem))
				}
			}
			if len(problems) > 0 {
				return errors.New(strings.Join(problems, "; "))
			}
			return show(cmd, outcomes, "The models are in place.")
		},
	}
	command.Flags().BoolVar(&speechOnly, "speech-only", false, "leave out the language models")
	return command
}

package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"outcry/internal/cli/interview"
	"outcry/internal/cli/walkthrough"
	"outcry/internal/config"
	"outcry/internal/models"
	"outcry/internal/models/serving"
	"outcry/internal/wording"
)

func modelsCommand() *cobra.Command {
	group := &cobra.Command{
		Use:     "models",
		Short:   "Get and list the speech and language models",
		Example: "  outcry models pull\n  outcry models list",
	}
	group.AddCommand(modelsPullCommand(), modelsListCommand())
	return group
}

func openKit() (config.Home, *config.Settings, *models.Kit, error) {
	home, settings, err := openHome()
	if err != nil {
		return home, nil, nil, err
	}
	kit, err := models.Open(home, settings)
	return home, settings, kit, err
}

func modelsListCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "list",
		Short:   "Show which model does each job",
		Example: "  outcry models list\n  OUTCRY_PROFILE=gpu outcry models list --json",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, _, kit, err := openKit()
			if err != nil {
				return err
			}
			var rows [][]string
			for _, entry := range kit.Entries() {
				memory := ""
				if entry.VRAMGiB > 0 {
					memory = fmt.Sprintf(", about %.1f GiB of the card", entry.VRAMGiB)
				}
				rows = append(rows, []string{"  " + entry.Job, entry.Model, entry.Licence + memory})
			}
			return show(cmd, map[string]any{"profile": kit.Name, "models": kit.Entries()},
				fmt.Sprintf("The %s profile: %s.\n%s", kit.Name, kit.Summary, wording.Table(rows)))
		},
	}
}

func modelsPullCommand() *cobra.Command {
	var quiet, acceptXTTS bool
	command := &cobra.Command{
		Use:   "pull [speech] [language]",
		Short: "Download the profile's models that are missing",
		Long: "Download the profile's models that are missing. A download resumes where it stopped and is checksummed.\n" +
			"A model that cannot be had is named, and the others are still fetched.",
		Example:   "  outcry models pull\n  outcry models pull speech\n  OUTCRY_PROFILE=gpu outcry models pull --accept-xtts-licence",
		ValidArgs: []string{"speech", "language"},
		Args:      cobra.OnlyValidArgs,
		RunE: func(cmd *cobra.Command, kinds []string) error {
			home, settings, kit, err := openKit()
			if err != nil {
				return err
			}
			progress := &progressBars{out: cmd.ErrOrStderr()}
			var outcomes []models.Outcome
			if len(kinds) == 0 || slices.Contains(kinds, "speech") {
				if err := offerXTTS(cmd, kit, acceptXTTS); err != nil {
					return err
				}
				outcomes = kit.PullSpeech(cmd.Context(), progress.update)
			}
			if len(kinds) == 0 || slices.Contains(kinds, "language") {
				if server, err := serving.Start(cmd.Context(), home, settings); err != nil {
					outcomes = append(outcomes, models.Outcome{Model: "the language models", Problem: err.Error()})
				} else {
					defer server.Stop()
					outcomes = append(outcomes, kit.PullLanguage(cmd.Context(), server.Ollama, progress.update)...)
				}
			}
			progress.end()
			return reportPull(cmd, kit, outcomes, quiet)
		},
	}
	command.Flags().BoolVar(&quiet, "quiet", false, "print nothing when every model is there")
	command.Flags().BoolVar(&acceptXTTS, "accept-xtts-licence", false, "accept the Coqui Public Model License without being asked")
	return command
}

// offerXTTS asks once, and only someone who can answer. Silence is never acceptance.
func offerXTTS(cmd *cobra.Command, kit *models.Kit, accepted bool) error {
	if accepted {
		return kit.AnswerXTTS(true)
	}
	if !kit.XTTSUndecided() {
		return nil
	}
	if !interview.IsTerminal(cmd.InOrStdin()) {
		cmd.PrintErrln("Piper will speak. For XTTS, run `outcry models pull` in a terminal and read its licence.")
		return nil
	}
	return walkthrough.OfferXTTS(interview.New(cmd.Context(), cmd.InOrStdin(), cmd.ErrOrStderr()), kit)
}

func reportPull(cmd *cobra.Command, kit *models.Kit, outcomes []models.Outcome, quiet bool) error {
	if err := cmd.Context().Err(); err != nil {
		return fmt.Errorf("the pull was interrupted, and will resume next time: %w", err)
	}
	var problems []string
	for _, outcome := range outcomes {
		if outcome.Problem != "" {
			problems = append(problems, fmt.Sprintf("%s (%s)", outcome.Model, outcome.Problem))
		}
	}
	if wantsJSON(cmd) || len(problems) == 0 && !quiet {
		text := fmt.Sprintf("The %s profile's models are in place.", kit.Name)
		if err := show(cmd, map[string]any{"profile": kit.Name, "models": outcomes}, text); err != nil {
			return err
		}
	}
	if len(problems) > 0 {
		return fmt.Errorf("could not get %s; `outcry models pull` tries again", strings.Join(problems, ", "))
	}
	return nil
}

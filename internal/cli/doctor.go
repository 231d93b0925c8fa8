package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"outcry/internal/config"
	"outcry/internal/doctor"
)

func doctorCommand() *cobra.Command {
	var withOrder bool
	command := &cobra.Command{
		Use:   "doctor [PART...]",
		Short: "Check every part, and say how to fix what fails",
		Long: "Try each part for real, and say how to fix what fails. The account is only read.\n" +
			"The parts are " + strings.Join(doctor.Parts(), ", ") + ".",
		Example:   "  outcry doctor\n  outcry doctor voice\n  outcry doctor account --order",
		ValidArgs: doctor.Parts(),
		Args:      cobra.OnlyValidArgs,
		RunE: func(cmd *cobra.Command, parts []string) error {
			home, err := config.FindHome()
			if err != nil {
				return err
			}
			var findings []doctor.Finding
			counts := map[doctor.Status]int{}
			doctor.Examine(cmd.Context(), home, parts, withOrder, func(finding doctor.Finding) {
				findings = append(findings, finding)
				counts[finding.Status]++
				if !wantsJSON(cmd) {
					_, _ = fmt.Fprintln(cmd.OutOrStdout(), finding)
				}
			})
			if err := cmd.Context().Err(); err != nil {
				return fmt.Errorf("the checks were interrupted: %w", err)
			}
			failures := counts[doctor.Failed]
			summary := fmt.Sprintf("%d ok, %d with a warning, %d failed.", counts[doctor.OK], counts[doctor.Warning], failures)
			if err := show(cmd, map[string]any{"ok": failures == 0, "findings": findings}, summary); err != nil || failures == 0 {
				return err
			}
			return fmt.Errorf("%d of the checks failed", failures)
		},
	}
	command.Flags().BoolVar(&withOrder, "order", false, "also place one order far from the market and cancel it; never on a live account")
	return command
}

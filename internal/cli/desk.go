package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"outcry/internal/cli/interview"
	"outcry/internal/config"
	"outcry/internal/control"
	"outcry/internal/daemon"
	"outcry/internal/dialog"
)

// statusPatience makes `outcry status` fail, as a health check should, on a daemon that hangs.
const statusPatience = 15 * time.Second

func deskCommands() []*cobra.Command {
	return []*cobra.Command{
		runCommand(), sayCommand(), statusCommand(), haltCommand(), resumeCommand(), flattenCommand(),
		practiceCommand(), accountCommand(), earningsCommand(), logCommand(),
	}
}

func sayCommand() *cobra.Command {
	var input dialog.Input
	command := &cobra.Command{
		Use:   "say TEXT",
		Short: "Give the running daemon one typed turn, and print its reply",
		Long: "Give the running daemon one typed turn, and print its reply. A typed turn needs no wake word.\n" +
			"Put an amount in single quotes, or the shell will take $500 for a variable.",
		Example: "  outcry say \"buy some NVDA calls\"\n  outcry say \"send it\"\n  outcry say 'buy $500 of Apple'\n  outcry say --wait \"deep dive NVDA\"",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			home, err := config.FindHome()
			if err != nil {
				return err
			}
			input.Text = strings.Join(args, " ")
			exchange, err := control.Call[dialog.Exchange](cmd.Context(), home.Socket(), daemon.CallSay, input, progressTo(cmd))
			if err != nil {
				return err
			}
			text := printable(exchange.Text)
			if exchange.Outcome == dialog.Staged && interview.IsTerminal(cmd.OutOrStdout()) {
				text += "\n" + confirmHint
			}
			return show(cmd, exchange, text)
		},
	}
	command.Flags().BoolVar(&input.Wait, "wait", false, "if the turn starts a job, such as a dive, wait for its result")
	return command
}

func progressTo(cmd *cobra.Command) control.Progress {
	return func(line string) { cmd.PrintErrln(printable(line)) }
}

func statusCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "status",
		Short:   "Show the account, mode, kill switch, staged order, positions and working orders",
		Long:    "Show the account, mode, kill switch, staged order, positions and working orders. It fails when no daemon is running.",
		Example: "  outcry status\n  outcry status --json",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			home, err := config.FindHome()
			if err != nil {
				return err
			}
			ctx, cancel := context.WithTimeout(cmd.Context(), statusPatience)
			defer cancel()
			status, err := control.Call[daemon.Result](ctx, home.Socket(), daemon.CallStatus, nil, nil)
			if errors.Is(err, context.DeadlineExceeded) {
				return fmt.Errorf("the daemon did not answer in %s", statusPatience)
			}
			if err != nil {
				return err
			}
			return show(cmd, status.Data, printable(status.Text))
		},
	}
}

// callDesk makes a call that works with the daemon up or down, and prints its result.
func callDesk(cmd *cobra.Command, name string, input any) error {
	home, err := config.FindHome()
	if err != nil {
		return err
	}
	result, err := daemon.Call(cmd.Context(), home, name, input, progressTo(cmd))
	if err != nil {
		return err
	}
	return show(cmd, result.Data, printable(result.Text))
}

func deskCall(name, short, more string) *cobra.Command {
	return &cobra.Command{
		Use:     name,
		Short:   short,
		Long:    short + ". " + more + "\nWith the daemon down it takes the account's lock and runs the same desk.",
		Example: "  outcry " + name + "\n  outcry " + name + " --json",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return callDesk(cmd, name, nil) },
	}
}

func haltCommand() *cobra.Command {
	return deskCall(daemon.CallHalt, "Trip the kill switch",
		"Working entries are cancelled and new ones refused, through restarts,\nuntil `outcry resume`. Stops and closes still work.")
}

func resumeCommand() *cobra.Command {
	return deskCall(daemon.CallResume, "Clear the kill switch", "The daily loss limit then counts from the present equity.")
}

func flattenCommand() *cobra.Command {
	return deskCall(daemon.CallFlatten, "Close every position now, without confirmation",
		"Core holdings are left alone, and autopilot is turned off.\nIt waits for the fills, and fails if the market is open and anything is left.")
}

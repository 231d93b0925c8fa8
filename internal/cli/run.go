package cli

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"outcry/internal/daemon"
	"outcry/internal/dialog"
	"outcry/internal/events"
)

func runCommand() *cobra.Command {
	options := daemon.Options{Bus: &events.Bus{}}
	command := &cobra.Command{
		Use:   "run",
		Short: "Start the daemon",
		Long: "Start the daemon with whatever is there, and say what is missing. In a terminal it shows\n" +
			"the conversation and takes typed turns. Ctrl-C stops it.",
		Example: "  outcry run\n  outcry run --no-audio --no-models",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if options.Home, options.Settings, err = openHome(); err != nil {
				return err
			}
			return run(cmd, options)
		},
	}
	flags := command.Flags()
	flags.BoolVar(&options.NoAudio, "no-audio", false, "use neither microphone nor speaker; take typed turns only")
	flags.BoolVar(&options.NoModels, "no-models", false, "do without Ollama; every routed command still works")
	flags.StringVar(&options.Listen, "listen", "", "serve the dashboard on this `address`, such as 127.0.0.1:8700")
	flags.BoolVarP(&options.Verbose, "verbose", "v", false, "put timings and detail in the log")
	return command
}

func run(cmd *cobra.Command, options daemon.Options) error {
	// Neither a closed pipe nor Ctrl-Z may take down the process that holds the stops.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE, syscall.SIGTSTP)
	happenings, _ := events.Subscribe[any](options.Bus, 4096)
	running, err := daemon.Start(cmd.Context(), options)
	if err != nil {
		return err
	}
	ctx, quit := context.WithCancel(cmd.Context())
	defer quit()
	screen, restore := openConsole(cmd, string(running.Account.Kind)+"> ")
	defer restore()
	go screen.read(ctx, running.Dialog, quit)

	// The daemon closes on its own goroutine, in case nothing is reading the output.
	farewell := make(chan string, 1)
	context.AfterFunc(ctx, func() { farewell <- running.Close() })
	screen.show(dialog.Line{Reply: dialog.Reply{Outcome: dialog.Answered, Text: running.Greeting()}})
	for {
		select {
		case event := <-happenings:
			screen.show(event)
		case text := <-farewell:
			screen.show(dialog.Line{Reply: dialog.Reply{Outcome: dialog.Answered, Text: text}})
			return nil
		}
	}
}

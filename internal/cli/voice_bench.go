package cli

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"

	"github.com/goccy/go-yaml"
	"github.com/spf13/cobra"

	"outcry/internal/config"
	"outcry/internal/daemon"
	"outcry/internal/dialog"
	"outcry/internal/events"
	"outcry/internal/market"
	"outcry/internal/models"
	"outcry/internal/voice"
	"outcry/internal/voice/bench"
	"outcry/internal/voice/intent"
	"outcry/internal/voice/intent/corpus"
)

func benchVoiceCommand() *cobra.Command {
	var run bench.Run
	cmd := &cobra.Command{
		Use:   "voice",
		Short: "Measure how well Outcry hears and how soon it answers",
		Long: "Play generated commands through voice detection, Whisper and the router, and time a whole daemon\n" +
			"against the usual pipeline. It uses a practice account of its own and no sound device, and takes some minutes.",
		Example: "  outcry bench voice\n  outcry bench voice --noise kitchen.wav --talk 1h\n  outcry bench voice --scored 0 --timed 10 --json",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return benchVoice(cmd, run) },
	}
	cmd.Flags().IntVar(&run.Scored, "scored", 1000, "the most commands to measure accuracy on")
	cmd.Flags().IntVar(&run.Timed, "timed", 30, "the most commands to measure latency on")
	cmd.Flags().StringVar(&run.Noise, "noise", "", "also measure accuracy with this sound `file` mixed in, 10 dB down")
	cmd.Flags().DurationVar(&run.Talk, "talk", 0, "also play this much market talk, as from a television")
	cmd.Flags().BoolVar(&run.Tuning, "tuning", false, "use the sentences and voices that are not held out")
	return cmd
}

func benchVoice(cmd *cobra.Command, run bench.Run) error {
	if run.Scored < 0 || run.Timed < 0 || run.Talk < 0 {
		return errors.New("--scored, --timed and --talk cannot be negative")
	}
	folder, err := os.MkdirTemp("", "outcry-bench")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	home, settings, err := benchHome(folder)
	if err != nil {
		return err
	}
	var words intent.Settings
	if err := settings.Section("words", &words); err != nil {
		return err
	}
	run.Router = intent.New(words)
	run.Options = voice.Options{
		Home: home, Settings: settings, Vocabulary: run.Router.Vocabulary, Begins: run.Router.Begins,
		Route: func(text string) intent.Command { return run.Router.Route(text, corpus.Now) },
	}
	run.StartDaemon = func(ctx context.Context, room *voice.Room) (bench.Daemon, error) {
		return startBenchDaemon(ctx, daemon.Options{Home: home, Settings: settings, NoModels: true, Room: room, Bus: &events.Bus{}})
	}
	run.Progress = func(step string) { cmd.PrintErrln(step + "...") }
	report, err := run.Measure(cmd.Context())
	if err != nil {
		return err
	}
	return show(cmd, report, report.String())
}

// benchHome has the user's voice settings and models, and can only ever be a practice account.
func benchHome(folder string) (config.Home, *config.Settings, error) {
	users, settings, err := openHome()
	if err != nil {
		return users, nil, err
	}
	var chosen voice.Settings
	kit, err := models.Open(users, settings)
	if err := cmp.Or(err, settings.Section("voice", &chosen)); err != nil {
		return users, nil, err
	}
	chosen.Clone = ""
	text, err := yaml.Marshal(map[string]any{
		"account": map[string]any{"kind": market.Practice}, "models": map[string]any{"profile": kit.Name}, "voice": chosen,
	})
	home := config.HomeIn(folder, users.Cache)
	if err := cmp.Or(err, config.WriteFile(home.File(), text), home.Prepare()); err != nil {
		return home, nil, err
	}
	settings, err = config.Load(home)
	return home, settings, err
}

type benchDaemon struct {
	ctx    context.Context
	daemon *daemon.Daemon
}

func startBenchDaemon(ctx context.Context, options daemon.Options) (bench.Daemon, error) {
	states, stop := events.Subscribe[dialog.State](options.Bus, 1)
	defer stop()
	started, err := daemon.Start(ctx, options)
	if err != nil {
		return nil, err
	}
	select {
	case <-ctx.Done():
	case <-states:
	}
	// This waits for the speech server, and fails if the ear did not start.
	if _, err := started.Voice.Speak(ctx, voice.Speech{Text: "Ready."}); err != nil {
		started.Close()
		return nil, errors.Join(errors.New("the daemon cannot hear and speak; see `outcry doctor`"), err)
	}
	return benchDaemon{ctx, started}, nil
}

func (b benchDaemon) EndTurn() (said string) {
	for _, line := range slices.Backward(b.daemon.Dialog.Lines()) {
		if line.Source != "" {
			break
		}
		said = cmp.Or(line.Speech, line.Text)
	}
	_, _ = b.daemon.Dialog.Type(b.ctx, dialog.Input{Text: "cancel"})
	b.daemon.Dialog.PushToTalk(true)
	b.daemon.Dialog.PushToTalk(false)
	return said
}

func (b benchDaemon) Close() { b.daemon.Close() }

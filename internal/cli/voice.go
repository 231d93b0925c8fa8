package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"outcry/internal/account"
	"outcry/internal/cli/interview"
	"outcry/internal/config"
	"outcry/internal/voice"
	"outcry/internal/voice/audio"
	"outcry/internal/voice/calibrate"
	"outcry/internal/voice/intent"
)

func voiceCommands() []*cobra.Command {
	bench := &cobra.Command{Use: "bench", Short: "Measure Outcry on this machine", Example: "  outcry bench voice"}
	bench.AddCommand(benchVoiceCommand())
	return []*cobra.Command{bench, {
		Use:     "devices",
		Short:   "List the microphones and speakers",
		Long:    "List the microphones and speakers. Choose one by part of its name, under voice in config.yaml.",
		Example: "  outcry devices\n  outcry devices --json",
		Args:    cobra.NoArgs,
		RunE:    listDevices,
	}, {
		Use:   "calibrate [SYMBOL...]",
		Short: "Check the microphone, and teach Outcry how you say your symbols",
		Long: "Read a dozen phrases aloud. Outcry acts on none of them, judges the microphone's level,\n" +
			"and offers an alias for each symbol that it mishears. Stop the daemon first.",
		Example: "  outcry calibrate\n  outcry calibrate SOFI TSM",
		RunE:    runCalibration,
	}}
}

func listDevices(cmd *cobra.Command, _ []string) error {
	devices, err := audio.Devices(cmd.Context())
	if err != nil {
		return err
	}
	var lines []string
	for _, device := range devices {
		kind := "microphone and speaker"
		if !device.Speaker {
			kind = "microphone"
		} else if !device.Microphone {
			kind = "speaker"
		}
		if device.Default {
			kind += ", the default"
		}
		lines = append(lines, fmt.Sprintf("%s: %s, %d Hz", device.Name, kind, device.Rate))
	}
	if len(lines) == 0 {
		lines = []string{"There are no sound devices."}
	}
	return show(cmd, devices, strings.Join(lines, "\n"))
}

func runCalibration(cmd *cobra.Command, symbols []string) error {
	home, settings, err := openHome()
	if err != nil {
		return err
	}
	var words intent.Settings
	if err := settings.Section("words", &words); err != nil {
		return err
	}
	// A daemon would hear the phrases, and obey them.
	release, err := account.Choice{}.Lock(home)
	if err != nil {
		return err
	}
	defer release()
	ear, err := voice.Listen(cmd.Context(), voice.Options{Home: home, Settings: settings})
	if err != nil {
		return err
	}
	defer ear.Close()
	ready, err := ear.AwaitReady()
	if err != nil {
		return err
	}
	talk, router := interview.New(cmd.Context(), cmd.InOrStdin(), cmd.ErrOrStderr()), intent.New(words)
	talk.Tell("Listening on %s. Read each phrase in your usual voice.", ready.Microphone)
	trials, right := calibrate.Trials(strings.Fields(strings.ToUpper(strings.Join(symbols, " ")))), 0
	for i := range trials {
		trial := &trials[i]
		talk.Tell("%2d. Say: %s", i+1, trial.Phrase)
		if err := trial.Hear(cmd.Context(), ear, router); err != nil {
			return err
		}
		if trial.Peak == 0 && trial.Heard == "" {
			break
		}
		verdict := "misheard"
		if trial.Right {
			verdict, right = "understood", right+1
		}
		talk.Tell("    Heard %q: %s.", trial.Heard, verdict)
	}
	ear.Close()
	if err := offerAliases(talk, home, words, trials); err != nil {
		return err
	}
	advice := calibrate.Advice(trials)
	return show(cmd, map[string]any{"trials": trials, "right": right, "microphone": advice},
		fmt.Sprintf("%d of %d phrases were understood. %s", right, len(trials), advice))
}

func offerAliases(talk *interview.Interview, home config.Home, words intent.Settings, trials []calibrate.Trial) error {
	for _, trial := range trials {
		words.Aliases = map[string]string{trial.Alias: trial.Symbol}
		if words.Validate() != nil {
			continue
		}
		yes, err := talk.YesNo(fmt.Sprintf("Take %q to mean %s from now on?", trial.Alias, trial.Symbol), false)
		if err == nil && yes {
			err = config.Set(home, trial.Symbol, "words", "aliases", trial.Alias)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

package cli

import (
	"bufio"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"outcry/internal/market"
	"outcry/internal/voice"
	"outcry/internal/voice/intent"
)

func routeCommands() []*cobra.Command {
	var nowText string
	var audio bool
	route := &cobra.Command{
		Use:   "route [--now TIME] [--audio FILE...]",
		Short: "Show what each line, or each utterance in sound files, would mean",
		Long: "Route reads lines from standard input, or hears sound files as the daemon hears the microphone,\n" +
			"and prints the command that each would be. It acts on nothing and needs no daemon.",
		Example: "  echo \"buy two Nvidia January 15th 140 calls at 2.50\" | outcry route --json\n" +
			"  outcry route --now 2027-01-04 < sentences.txt\n  outcry route --audio order.wav",
		RunE: func(cmd *cobra.Command, files []string) error {
			if audio != (len(files) > 0) {
				return errors.New("give lines on standard input, or sound files after --audio")
			}
			now, err := parseMoment(nowText)
			if err != nil {
				return err
			}
			return runRoute(cmd, files, now)
		},
	}
	route.Flags().StringVar(&nowText, "now", "", "the `TIME` that dates count from, in New York unless it has a zone (default: the present)")
	route.Flags().BoolVar(&audio, "audio", false, "hear the sound files that are named")
	return []*cobra.Command{route}
}

func parseMoment(text string) (time.Time, error) {
	if text == "" {
		return time.Now(), nil
	}
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04Z07:00", "2006-01-02T15:04:05", "2006-01-02T15:04", time.DateOnly} {
		if moment, err := time.ParseInLocation(layout, strings.Replace(text, " ", "T", 1), market.NewYork); err == nil {
			return moment, nil
		}
	}
	return time.Time{}, fmt.Errorf("--now %q is not a time like 2027-01-04 or 2027-01-04T10:00:00-05:00", text)
}

func runRoute(cmd *cobra.Command, files []string, now time.Time) error {
	home, settings, err := openHome()
	if err != nil {
		return err
	}
	var words intent.Settings
	if err := settings.Section("words", &words); err != nil {
		return err
	}
	router := intent.New(words)
	route := func(text string) intent.Command { return router.Route(text, now) }
	if len(files) == 0 {
		return routeLines(cmd, route)
	}
	options := voice.Options{Home: home, Settings: settings, Route: route, Vocabulary: router.Vocabulary, Begins: router.Begins}
	return voice.HearFiles(cmd.Context(), options, files, func(file string, heard voice.Transcript) error {
		command := heard.Qualify(route(heard.Text), route)
		return show(cmd, struct {
			File string `json:"file"`
			intent.Command
		}{file, command}, fmt.Sprintf("%s: %q: %s", file, heard.Text, command))
	})
}

// longestLine is far more than any command, and bounds memory on input that is not text.
const longestLine = 16 << 20

func routeLines(cmd *cobra.Command, route func(string) intent.Command) error {
	lines := bufio.NewScanner(transform.NewReader(cmd.InOrStdin(), unicode.BOMOverride(transform.Nop)))
	lines.Buffer(nil, longestLine)
	for lines.Scan() {
		command, text := route(lines.Text()), ""
		if !wantsJSON(cmd) {
			text = command.String()
		}
		if err := show(cmd, command, text); err != nil {
			return err
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("a line of the input is over %d MB", longestLine>>20)
	}
	return lines.Err()
}

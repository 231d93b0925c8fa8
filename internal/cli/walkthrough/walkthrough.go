// Package walkthrough is the questions of `outcry init`. Each answer is saved
// as it is given, and one that changes nothing leaves the files as they are.
package walkthrough

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"outcry/internal/cli/interview"
	"outcry/internal/config"
	"outcry/internal/models"
	"outcry/internal/voice"
	"outcry/internal/voice/audio"
)

// Guide walks one user through their settings.
type Guide struct {
	Ask      *interview.Interview
	Home     config.Home
	Settings *config.Settings
}

// Sound asks for the microphone, the speaker and the voice.
func (g Guide) Sound(ctx context.Context) error {
	var current voice.Settings
	if err := g.Settings.Section("voice", &current); err != nil {
		return err
	}
	devices, err := audio.Devices(ctx)
	if err != nil {
		g.Ask.Tell("\nThe sound devices cannot be listed: %v.", err)
	} else if err := g.devices(devices, current); err != nil {
		return err
	}
	return g.voice(current)
}

func (g Guide) devices(devices []audio.Device, current voice.Settings) error {
	var microphones, speakers []string
	for _, device := range devices {
		if device.Microphone {
			microphones = append(microphones, device.Name)
		}
		if device.Speaker {
			speakers = append(speakers, device.Name)
		}
	}
	if err := g.device("microphone", current.Microphone, microphones); err != nil {
		return err
	}
	return g.device("speaker", current.Speaker, speakers)
}

func (g Guide) device(key, current string, names []string) error {
	if len(names) == 0 {
		g.Ask.Tell("\nNo %s was found. Run this again once there is one.", key)
		return nil
	}
	values := append([]string{""}, names...)
	if !slices.Contains(values, current) {
		values = append(values, current)
	}
	g.Ask.Tell("")
	labels := append([]string{"the system's default"}, values[1:]...)
	chosen, err := g.Ask.Pick("Which "+key+"?", labels, slices.Index(values, current))
	if err != nil || values[chosen] == current {
		return err
	}
	return config.Set(g.Home, values[chosen], "voice", key)
}

func (g Guide) voice(current voice.Settings) error {
	kit, err := models.Open(g.Home, g.Settings)
	if err != nil {
		return err
	}
	g.Ask.Tell("")
	if kit.XTTS != "" {
		if err := g.xtts(kit, current.Clone); err != nil {
			return err
		}
	}
	return g.Ask.Ask("How fast should Outcry talk, from 0.5 to 2?", fmt.Sprint(current.Speed), func(answer string) error {
		changed := current
		if _, err := fmt.Sscanf(answer+"\n", "%g\n", &changed.Speed); err != nil {
			return errors.New("Answer with a number, like 1.2.")
		}
		if err := changed.Validate(); err != nil || changed.Speed == current.Speed {
			return err
		}
		return config.Set(g.Home, changed.Speed, "voice", "speed")
	})
}

// OfferXTTS shows the licence and records the answer. Enter alone keeps the last one, which at first is no.
func OfferXTTS(ask *interview.Interview, kit *models.Kit) error {
	ask.Tell("%s", models.XTTSOffer)
	accepted, err := ask.YesNo("Accept that licence and use XTTS?", kit.XTTSAccepted())
	if err != nil {
		return err
	}
	return kit.AnswerXTTS(accepted)
}

func (g Guide) xtts(kit *models.Kit, clone string) error {
	if err := OfferXTTS(g.Ask, kit); err != nil || !kit.XTTSAccepted() {
		return err
	}
	if kit.XTTSModel() == "" {
		g.Ask.Tell("To install it: %s Then: %s", models.RunPull, models.RunSetup)
	}
	return g.Ask.Ask("A WAV file of 6 to 30 seconds to clone, or none?", orNone(clone), func(answer string) error {
		if answer == orNone(clone) {
			return nil
		}
		if strings.EqualFold(answer, none) {
			return config.Set(g.Home, "", "voice", "clone")
		}
		path, err := existingFile(answer)
		if err != nil {
			return err
		}
		return config.Set(g.Home, path, "voice", "clone")
	})
}

// existingFile takes a path as it is typed or dragged into a terminal, where no shell expands it.
func existingFile(typed string) (string, error) {
	path := strings.Trim(typed, `'"`)
	if rest, found := strings.CutPrefix(path, "~/"); found {
		path = filepath.Join(os.Getenv("HOME"), rest)
	}
	if info, err := os.Stat(path); err != nil || info.IsDir() {
		return "", fmt.Errorf("There is no file %s.", path)
	}
	return filepath.Abs(path)
}

const none = "none"

func orNone(value string) string { return cmp.Or(value, none) }

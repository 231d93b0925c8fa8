// Package endtoend tests the built programs with the real PortAudio, Whisper and Piper.
package endtoend

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"outcry/internal/config"
	"outcry/internal/models/modelstest"
	"outcry/internal/testenv"
	"outcry/internal/voice/audio"
	"outcry/internal/voice/bench"
	"outcry/internal/voice/voicetest"
)

// box is an installation with a home of its own, on the practice account.
type box struct {
	t           *testing.T
	home        string
	program     string
	environment []string
}

func newBox(t *testing.T) *box {
	modelstest.Kit(t)
	child, err := audio.Program()
	require.NoError(t, err)
	home := voicetest.ShortFolder(t)
	// One thread, since more would spin against the other tests.
	require.NoError(t, config.WriteFile(filepath.Join(home, "config.yaml"), []byte("account: {kind: practice}\nvoice: {threads: 1}\n")))
	return &box{t, home, filepath.Join(filepath.Dir(child), "outcry"), append(os.Environ(), "OUTCRY_HOME="+home, "OUTCRY_PROFILE=test")}
}

func (b *box) command(program string, args ...string) *exec.Cmd {
	command := exec.CommandContext(b.t.Context(), program, args...)
	command.Env = b.environment
	return command
}

// run returns the standard output of a program that must succeed.
func (b *box) run(input []byte, program string, args ...string) []byte {
	b.t.Helper()
	var complaint bytes.Buffer
	command := b.command(program, args...)
	command.Stdin, command.Stderr = bytes.NewReader(input), &complaint
	output, err := command.Output()
	require.NoError(b.t, err, "%s %s: %s", program, args, &complaint)
	return output
}

// save writes raw samples as a sound file, in the format that sox's options give.
func (b *box) save(raw []byte, name string, format ...string) string {
	path := filepath.Join(b.home, name)
	b.run(raw, "sox", slices.Concat([]string{"-R", "-t", "f32", "-c", "1", "-r", strconv.Itoa(bench.Rate), "-"}, format, []string{path})...)
	return path
}

type routed struct {
	File, Text, Intent, Symbol, Quantity string
	Addressed                            bool
}

func (b *box) route(files ...string) (results []routed) {
	b.t.Helper()
	for line := range bytes.Lines(b.run(nil, b.program, append([]string{"route", "--json", "--audio"}, files...)...)) {
		var result routed
		require.NoError(b.t, json.Unmarshal(line, &result))
		results = append(results, result)
	}
	return results
}

func TestAFileGivesTheSameCommandsHoweverItWasSaved(t *testing.T) {
	b := newBox(t)
	raw := voicetest.NewUser(t).Speech(time.Second, "Sell fifty shares of Tesla.", "Show my positions.")
	for name, format := range map[string]string{
		"usual.wav": "-r 16000 -b 16", "studio.wav": "-r 96000 -b 24 -c 2", "float.wav": "-r 48000 -b 32 -e float",
		"with space.flac": "-r 44100", "memo.ogg": "-r 44100 -c 2",
	} {
		results := b.route(b.save(raw, name, strings.Fields(format)...))
		require.Len(t, results, 2, name)
		require.Equal(t, routed{File: filepath.Join(b.home, name), Text: results[0].Text, Intent: "order", Symbol: "TSLA", Quantity: "50"}, results[0])
		require.Equal(t, "positions", results[1].Intent, name)
	}
}

func TestAFileThatIsNotSoundIsNamed(t *testing.T) {
	b := newBox(t)
	for _, name := range []string{"config.yaml", "absent.wav"} {
		complaint, err := b.command(b.program, "route", "--audio", filepath.Join(b.home, name)).CombinedOutput()
		require.Error(t, err)
		require.Regexp(t, `^outcry: \S+`+name+` cannot be read as sound: .+\n$`, string(complaint))
	}
}

func TestADeadMicrophoneBringsNoTextNotEvenThePrompt(t *testing.T) {
	b := newBox(t)
	require.Empty(t, b.route(b.save(make([]byte, 4*5*bench.Rate), "zeros.wav"), b.save(nil, "empty.wav")))
}

func TestOneQuickWordIsHeard(t *testing.T) {
	b := newBox(t)
	results := b.route(b.save(voicetest.NewUser(t).Speech(time.Second, "Cancel.", "No."), "quick.wav"))
	require.Len(t, results, 2)
	for _, result := range results {
		require.Equal(t, "cancel", result.Intent, result.Text)
	}
}

// These are all the ways for a turn to stage, change or approve an order, whatever the mode and whatever is waiting.
var risky = []string{
	"order", "close", "close_all", "roll", "reprice", "move_stop", "amend", "confirm", "again", "do_that", "take_suggestion", "autopilot_on",
}

func TestRealPeopleAndRoomsOrderNothingButCanWakeIt(t *testing.T) {
	for _, pattern := range []string{"an4/*.wav", "coffee-orders/*.wav", "noises/*.ogg", "kitchen.wav", "computer/*.wav"} {
		t.Run(pattern, func(t *testing.T) {
			files, err := filepath.Glob(testenv.Data(t, "speech/"+pattern))
			require.NoError(t, err)
			require.NotEmpty(t, files)
			woken := map[string]bool{}
			for _, result := range newBox(t).route(files...) {
				require.NotContains(t, risky, result.Intent, "%s: %s", result.File, result.Text)
				require.NotEqual(t, "halt", result.Intent, "%s: %s", result.File, result.Text)
				if result.Addressed {
					woken[result.File] = true
				}
			}
			t.Logf("%d of %d files woke it", len(woken), len(files))
			if strings.HasPrefix(pattern, "computer") {
				require.GreaterOrEqual(t, 10*len(woken), 9*len(files))
			} else {
				require.Empty(t, woken)
			}
		})
	}
}

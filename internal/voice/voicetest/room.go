// Package voicetest gives tests a user who speaks, and a room to speak in.
package voicetest

import (
	"bytes"
	"encoding/binary"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"outcry/internal/models/modelstest"
	"outcry/internal/voice/audio"
	"outcry/internal/voice/bench"
)

// Patience is how long to wait on a busy machine, and Glance how often to look.
const Patience, Glance = 90 * time.Second, 20 * time.Millisecond

// User speaks with Piper, the same way every time.
type User struct {
	t      testing.TB
	studio *bench.Studio
}

// NewUser skips the test unless the real models are wanted.
func NewUser(t testing.TB) User {
	studio, err := bench.NewStudio(t.Context(), modelstest.Cache(t))
	require.NoError(t, err)
	studio.Steady = true
	t.Cleanup(studio.Close)
	return User{t, studio}
}

// Speech is the sentences, with a pause after each, as little-endian float32 at bench.Rate.
func (u User) Speech(pause time.Duration, sentences ...string) []byte {
	samples := bench.Silence(100 * time.Millisecond)
	for _, sentence := range sentences {
		said, err := u.studio.Record(sentence, 0, 1)
		require.NoError(u.t, err)
		samples = slices.Concat(samples, said, bench.Silence(pause))
	}
	raw, _ := binary.Append(nil, binary.LittleEndian, samples)
	return raw
}

// Room is a PulseAudio server of the test's own, with a virtual microphone and a recorded speaker.
type Room struct {
	User
	// Env, added to a program's environment, makes these its only sound devices.
	Env []string

	mu      sync.Mutex
	speaker []float32 // since the user last began to speak
}

// NewRoom lets the microphone pick up the speaker if there is echo, as it does without headphones.
func NewRoom(t testing.TB, echo bool) *Room {
	r, folder := &Room{User: NewUser(t)}, ShortFolder(t)
	socket, alsa := filepath.Join(folder, "pulse"), filepath.Join(folder, "asound.conf")
	require.NoError(t, os.WriteFile(alsa, []byte("pcm.default { type pulse }\nctl.default { type pulse }\n"), 0o600))
	r.Env = []string{
		"PULSE_SERVER=unix:" + socket, "ALSA_CONFIG_PATH=" + alsa, "PULSE_SOURCE=microphone.monitor", "PULSE_SINK=speaker",
		"PULSE_RUNTIME_PATH=" + folder, "PULSE_STATE_PATH=" + folder,
	}
	Start(t, r.command("pulseaudio", "-n", "--exit-idle-time=-1", "--use-pid-file=no",
		"-L", "module-native-protocol-unix auth-anonymous=1 auth-cookie-enabled=0 socket="+socket,
		"-L", "module-null-sink sink_name=microphone rate=48000 norewinds=1", "-L", "module-null-sink sink_name=speaker norewinds=1"))
	require.Eventually(t, func() bool { return r.command("pactl", "set-default-sink", "speaker").Run() == nil }, Patience, Glance)
	if echo {
		loop := r.command("pactl", "load-module", "module-loopback", "source=speaker.monitor", "sink=microphone", "latency_msec=30", "adjust_time=0")
		require.NoError(t, loop.Run())
	}
	go r.record(Start(t, r.stream("parec", "speaker.monitor")))
	return r
}

// ShortFolder is a temporary folder whose path leaves room for a socket's name.
func ShortFolder(t testing.TB) string {
	folder, err := os.MkdirTemp("", "outcry") //nolint:usetesting // The test's own folder is named after it.
	require.NoError(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(folder) })
	return folder
}

// Start runs a command made with the test's context until the test ends, and returns its standard output.
func Start(t testing.TB, command *exec.Cmd) io.Reader {
	output, err := command.StdoutPipe()
	require.NoError(t, err)
	command.Cancel, command.WaitDelay = func() error { return command.Process.Signal(syscall.SIGTERM) }, 15*time.Second
	require.NoError(t, command.Start())
	t.Cleanup(func() { _ = command.Wait() })
	return output
}

func (r *Room) command(program string, args ...string) *exec.Cmd {
	command := exec.CommandContext(r.t.Context(), program, args...)
	command.Env = append(os.Environ(), r.Env...)
	return command
}

func (r *Room) stream(program, device string) *exec.Cmd {
	return r.command(program, "--raw", "--format=float32le", "--channels=1", "--rate="+strconv.Itoa(bench.Rate), "--latency-msec=100", "--device="+device)
}

func (r *Room) record(speaker io.Reader) {
	block := make([]byte, 4*audio.Samples(Glance, bench.Rate))
	for _, err := io.ReadFull(speaker, block); err == nil; _, err = io.ReadFull(speaker, block) {
		r.mu.Lock()
		r.speaker = append(r.speaker, audio.FromBytes(block)...)
		r.mu.Unlock()
	}
}

// Say plays sentences into the microphone, a short pause apart, and returns when they have been said.
func (r *Room) Say(sentences ...string) {
	play := r.stream("pacat", "microphone")
	play.Stdin = bytes.NewReader(r.Speech(300*time.Millisecond, sentences...))
	r.Forget()
	complaint, err := play.CombinedOutput()
	require.NoError(r.t, err, "%s", complaint)
}

// Forget drops what the speaker has played so far.
func (r *Room) Forget() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.speaker = nil
}

// Reply waits for the speaker to sound and then be quiet for a second. It
// returns all that was played since the last Say or Forget, in the format of Speech.
func (r *Room) Reply() (raw []byte) {
	r.t.Helper()
	require.Eventually(r.t, func() bool {
		r.mu.Lock()
		defer r.mu.Unlock()
		if audio.Peak(r.speaker[max(0, len(r.speaker)-bench.Rate):]) > 0.01 || audio.Peak(r.speaker) < 0.1 {
			return false
		}
		raw, _ = binary.Append(nil, binary.LittleEndian, r.speaker)
		return true
	}, Patience, Glance, "the speaker did not sound and stop")
	return raw
}

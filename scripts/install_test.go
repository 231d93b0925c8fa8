package scripts_test

import (
	"encoding/json"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"outcry/internal/models/modelstest"
	"outcry/internal/voice/voicetest"
)

// asDeveloper runs a program with this machine's own tools and caches, and returns its standard output.
func asDeveloper(t *testing.T, program string, args ...string) string {
	command := exec.CommandContext(t.Context(), program, args...)
	var complaints strings.Builder
	command.Stderr = &complaints
	output, err := command.Output()
	require.NoError(t, err, complaints.String())
	return strings.TrimSpace(string(output))
}

func TestAnInstallFromTheArchiveTakesASpokenOrder(t *testing.T) {
	modelstest.Cache(t)
	unpacked, prefix := t.TempDir(), filepath.Join(t.TempDir(), "my 100% apps")
	archive := script(t, filepath.Join("..", asDeveloper(t, script(t, "build"))))
	asDeveloper(t, script(t, "install"), "--no-models", "--prefix", prefix, archive)

	// The upgrade is by the archive's own installer.
	asDeveloper(t, "tar", "-C", unpacked, "--strip-components=1", "-xzf", archive)
	asDeveloper(t, filepath.Join(unpacked, "scripts", "install"), "--no-models", "--prefix", prefix)
	require.NoError(t, os.RemoveAll(unpacked))

	require.Contains(t, readFile(t, filepath.Join(prefix, "share/bash-completion/completions/outcry")), "__start_outcry")
	unit := filepath.Join(prefix, "share/systemd/user/outcry.service")
	require.Contains(t, readFile(t, unit), `/my 100%% apps/bin/outcry" run`)
	if _, err := exec.LookPath("systemd-analyze"); err == nil {
		require.Empty(t, newSandbox(t).mustRun("systemd-analyze", "verify", "--man=no", unit))
	}
	requireSpokenOrder(t, prefix)
}

func TestAnInstallFromGitTakesASpokenOrder(t *testing.T) {
	modelstest.Cache(t)
	if _, err := os.Stat("../.git"); err != nil {
		t.Skip("this copy of the source is not a git repository")
	}
	prefix := t.TempDir()
	asDeveloper(t, script(t, "install"), "--no-models", "--prefix", prefix, "file://"+script(t, ".."))
	left, err := os.ReadDir(filepath.Join(prefix, "lib"))
	require.NoError(t, err)
	require.Len(t, left, 1, "the checkout should be gone")
	requireSpokenOrder(t, prefix, "--no-models")
}

// requireSpokenOrder runs the installed daemon as systemd would, in a new home, with none of the build's environment.
func requireSpokenOrder(t *testing.T, prefix string, flags ...string) {
	s, room, outcry := newSandbox(t), voicetest.NewRoom(t, false), filepath.Join(prefix, "bin", "outcry")
	manager, err := net.ListenPacket("unixgram", filepath.Join(voicetest.ShortFolder(t), "notify"))
	require.NoError(t, err)
	defer manager.Close()
	s.env = append(s.env, "XDG_CACHE_HOME="+filepath.Dir(modelstest.Cache(t)), "NOTIFY_SOCKET="+manager.LocalAddr().String())
	s.env = append(s.env, room.Env...)
	writeFile(t, filepath.Join(s.home, ".config", "outcry", "config.yaml"), "voice: {threads: 1}\n")

	daemon := s.command(outcry, append([]string{"run", "--listen", "127.0.0.1:0"}, flags...)...)
	daemon.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	voicetest.Start(t, daemon)
	require.NoError(t, manager.SetDeadline(time.Now().Add(voicetest.Patience)))
	notice := make([]byte, 64)
	length, _, err := manager.ReadFrom(notice)
	require.NoError(t, err)
	require.Equal(t, "READY=1", string(notice[:length]))

	var status struct {
		Hearing bool
		Staged  *struct {
			ExpiresAt time.Time `json:"expires_at"`
		}
		Positions []struct{ Symbol, Quantity string }
	}
	await := func(what string, holds func() bool) {
		require.Eventually(t, func() bool {
			output, err := s.run(outcry, "status", "--json")
			return err == nil && json.Unmarshal([]byte(output), &status) == nil && holds()
		}, voicetest.Patience, 300*time.Millisecond, what)
	}
	await("the microphone", func() bool { return status.Hearing })
	room.Say("Buy twenty shares of Intel.")
	await("the read-back", func() bool { return status.Staged != nil && !status.Staged.ExpiresAt.IsZero() })
	room.Reply()
	room.Say("Send it.")
	await("the fill", func() bool { return len(status.Positions) == 1 && status.Positions[0].Quantity == "20" })
	require.Equal(t, "INTC", status.Positions[0].Symbol)

	require.GreaterOrEqual(t, len(sessionOf(daemon.Process.Pid)), 3, "the daemon, its ear and its voice")
	require.NoError(t, daemon.Process.Signal(syscall.SIGTERM))
	require.NoError(t, daemon.Wait())
	require.Empty(t, sessionOf(daemon.Process.Pid))
}

// sessionOf lists the live processes that descend from a session's leader.
func sessionOf(leader int) (names []string) {
	paths, _ := filepath.Glob("/proc/[0-9]*/stat")
	for _, path := range paths {
		stat, _ := os.ReadFile(path)
		name, rest, _ := strings.Cut(string(stat), ") ")
		if fields := strings.Fields(rest); len(fields) > 3 && fields[0] != "Z" && fields[3] == strconv.Itoa(leader) {
			names = append(names, name)
		}
	}
	return names
}

func TestABadSourceIsNamedAndInstallsNothing(t *testing.T) {
	s := newSandbox(t)
	prefix, broken, altered := filepath.Join(s.home, "apps"), filepath.Join(s.home, "broken.tar.gz"), filepath.Join(s.home, "altered.tar.gz")
	writeFile(t, broken, "<html>")
	writeFile(t, altered, "")
	writeFile(t, altered+".sha256", strings.Repeat("0", 64))
	for source, wanted := range map[string]string{
		broken:                           "is not a whole release archive",
		altered:                          "does not match",
		"absent.tar.gz":                  "there is no archive or checkout at absent.tar.gz",
		"file://" + s.home + "/not-here": "cannot clone",
	} {
		output, err := s.run(script(t, "install"), "--prefix", prefix, source)
		require.Error(t, err)
		require.Contains(t, output, wanted)
	}
	require.Equal(t, "lib\n", s.mustRun("find", prefix, "-mindepth", "1", "-printf", `%P\n`))
}

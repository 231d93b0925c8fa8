package endtoend

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestDevicesAreListedAndAMissingOneIsNamed(t *testing.T) {
	s := newSession(t, false)
	require.Contains(t, string(s.run(nil, s.program, "devices")), "default: microphone and speaker, the default")

	require.NoError(t, os.WriteFile(filepath.Join(s.home, "config.yaml"), []byte("voice: {microphone: Jabra}"), 0o600))
	complaint, err := s.command(s.program, "calibrate").CombinedOutput()
	require.Error(t, err)
	require.Equal(t, "outcry: there is no microphone named \"Jabra\"; `outcry devices` lists them\n", string(complaint))
}

func TestTheDoctorHearsOutcrySpeak(t *testing.T) {
	s := newSession(t, false)
	report, _ := s.command(s.program, "doctor").CombinedOutput()
	require.Contains(t, string(report), "listening on default, speaking on default")
	require.Contains(t, string(report), "heard itself in")
}

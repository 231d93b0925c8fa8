package audio

import (
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// TestMain doubles as a child that fails in the way its microphone is named.
func TestMain(m *testing.M) {
	if len(os.Args) != 2 || os.Args[1] != "serve" {
		self, _ := os.Executable()
		_ = os.Setenv("OUTCRY_AUDIO", self)
		os.Exit(m.Run())
	}
	conn := NewConn(os.Stdin, os.Stdout)
	first, _ := conn.Receive()
	conn.Send(Ready{})
	switch first.(Config).Microphone {
	case "unplugged":
		conn.Send(Failed{"there is no microphone"})
	case "hangs":
		time.Sleep(time.Hour)
	}
	os.Exit(3)
}

func TestRunSaysWhyTheChildIsGone(t *testing.T) {
	for fault, want := range map[string]string{
		"unplugged": "there is no microphone",
		"crashes":   "outcry-audio stopped (exit status 3)",
		"hangs":     "the audio devices stopped responding",
	} {
		t.Run(fault, func(t *testing.T) {
			t.Parallel()
			var first any
			err := Run(t.Context(), Config{Microphone: fault}, func(_ *Conn, message any) {
				if first == nil {
					first = message
				}
			})
			require.EqualError(t, err, want)
			require.Equal(t, Ready{}, first)
		})
	}
}

func TestAMissingProgramIsNamed(t *testing.T) {
	t.Setenv("OUTCRY_AUDIO", "/nowhere/outcry-audio")
	require.EqualError(t, Run(t.Context(), Config{}, nil), "/nowhere/outcry-audio is missing; scripts/build makes it")
}

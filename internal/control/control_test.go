package control_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"outcry/internal/control"
)

// serve listens in a folder too deep for a socket's address, over a file left by a crash.
func serve(t *testing.T, server *control.Server) (path string) {
	folder := filepath.Join(t.TempDir(), strings.Repeat("deep", 50))
	require.NoError(t, os.Mkdir(folder, 0o700))
	path = filepath.Join(folder, "control.sock")
	require.NoError(t, os.WriteFile(path, nil, 0o600))
	_, err := control.Call[int](t.Context(), path, "any", nil, nil)
	require.ErrorIs(t, err, control.ErrNotRunning)

	listener, err := control.Listen(path)
	require.NoError(t, err)
	ended := make(chan struct{})
	go func() { server.Serve(t.Context(), listener); close(ended) }()
	t.Cleanup(func() { <-ended; require.NoFileExists(t, path) })
	return path
}

func TestACallGetsProgressThenItsResult(t *testing.T) {
	var server control.Server
	control.Handle(&server, "double", func(_ context.Context, number int, progress control.Progress) (int, error) {
		progress("thinking")
		return 2 * number, nil
	})
	var shown []string
	got, err := control.Call[int](t.Context(), serve(t, &server), "double", 21, func(line string) { shown = append(shown, line) })
	require.NoError(t, err)
	require.Equal(t, 42, got)
	require.Equal(t, []string{"thinking"}, shown)
}

func TestTheSocketIsForItsOwnerOnly(t *testing.T) {
	info, err := os.Stat(serve(t, &control.Server{}))
	require.NoError(t, err)
	require.Equal(t, os.ModeSocket|0o600, info.Mode())
}

func TestFailuresComeBackAsErrorsAndTheServerGoesOn(t *testing.T) {
	var server control.Server
	control.Handle(&server, "act", func(_ context.Context, how string, _ control.Progress) (control.None, error) {
		if how == "panic" {
			panic("oops")
		}
		return control.None{}, errors.New("refused")
	})
	path := serve(t, &server)
	for _, test := range [][3]string{
		{"act", "panic", "a fault in Outcry stopped this command: oops"},
		{"act", strings.Repeat("x", 2<<20), "at most 1 MiB"},
		{"other", "", `no call "other"`},
		{"act", "", "refused"},
	} {
		_, err := control.Call[control.None](t.Context(), path, test[0], test[1], nil)
		require.ErrorContains(t, err, test[2])
	}
}

func TestACallEndsWhenItsCallerGoesAway(t *testing.T) {
	var server control.Server
	abandoned := make(chan struct{})
	control.Handle(&server, "wait", func(ctx context.Context, _ control.None, progress control.Progress) (int, error) {
		progress("waiting")
		<-ctx.Done()
		close(abandoned)
		return 0, ctx.Err()
	})
	ctx, interrupt := context.WithCancel(t.Context())
	_, err := control.Call[int](ctx, serve(t, &server), "wait", nil, func(string) { interrupt() })
	require.ErrorIs(t, err, context.Canceled)
	<-abandoned
}

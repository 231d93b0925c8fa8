// The scripts are tested as a user runs them. Stand-ins on the PATH play a
// machine that is not this one: a GPU box, an ordinary user, a dead network.
package scripts_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

// sandbox is a home, a cache and a folder of stand-ins, all empty.
type sandbox struct {
	t                 *testing.T
	home, cache, fake string
	env               []string
}

func newSandbox(t *testing.T) *sandbox {
	s := &sandbox{t: t, home: t.TempDir(), cache: t.TempDir(), fake: t.TempDir()}
	s.env = []string{"HOME=" + s.home, "XDG_CACHE_HOME=" + s.cache, "PATH=" + s.fake + ":/usr/bin:/bin", "OUTCRY_PROFILE=test"}
	return s
}

func (s *sandbox) standIn(name, script string) {
	writeFile(s.t, filepath.Join(s.fake, name), "#!/bin/bash\n"+script+"\n")
}

func (s *sandbox) tool(path string) string { return filepath.Join(s.cache, "outcry", "tools", path) }

func (s *sandbox) command(program string, args ...string) *exec.Cmd {
	command := exec.CommandContext(s.t.Context(), program, args...)
	command.Env, command.Dir = s.env, s.home
	return command
}

func (s *sandbox) run(program string, args ...string) (string, error) {
	output, err := s.command(program, args...).CombinedOutput()
	return string(output), err
}

func (s *sandbox) mustRun(program string, args ...string) string {
	s.t.Helper()
	output, err := s.run(program, args...)
	require.NoError(s.t, err, output)
	return output
}

func script(t *testing.T, name string) string {
	path, err := filepath.Abs(name)
	require.NoError(t, err)
	return path
}

func writeFile(t *testing.T, path, text string) {
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(t, os.WriteFile(path, []byte(text), 0o700))
}

func readFile(t *testing.T, path string) string {
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(text)
}

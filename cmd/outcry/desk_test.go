package main

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestMain makes the test binary the real program too, when it is run by the name outcry.
func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"outcry": main}) }

func TestDeskCommands(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: filepath.Join("testdata", "desk"), RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("HOME", env.WorkDir)
			env.Setenv("OUTCRY_HOME", filepath.Join(env.WorkDir, "home"))
			env.Setenv("OUTCRY_PROFILE", "test")
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"until": until, "replace": replace},
	})
}

// until PATTERN ARGS... runs outcry until it succeeds with output that matches.
func until(script *testscript.TestScript, _ bool, args []string) {
	pattern := regexp.MustCompile(args[0])
	for began := time.Now(); time.Since(began) < time.Minute; time.Sleep(50 * time.Millisecond) {
		if script.Exec("outcry", args[1:]...) == nil && pattern.MatchString(script.ReadFile("stdout")) {
			return
		}
	}
	script.Fatalf("the output never matched %s", pattern)
}

// replace FILE OLD NEW edits a file as a user would.
func replace(script *testscript.TestScript, _ bool, args []string) {
	text, old := script.ReadFile(args[0]), regexp.MustCompile(args[1])
	if !old.MatchString(text) {
		script.Fatalf("%s does not hold %s", args[0], old)
	}
	script.Check(os.WriteFile(script.MkAbs(args[0]), []byte(old.ReplaceAllLiteralString(text, args[2])), 0o600))
}

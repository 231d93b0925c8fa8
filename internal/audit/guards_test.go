package audit

import (
	"cmp"
	"encoding/json"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"
	"github.com/stretchr/testify/require"
)

var removeGuards = flag.Bool("guards.remove", false, "remove each guard in turn and require its test to fail")

// guard is a piece of code that keeps a promise, and the test that notices when it is gone.
type guard struct {
	Name string `yaml:"guard"`
	// File and Package are under internal/. Package holds Test, and is the file's own if left out.
	File    string `yaml:"file"`
	Package string `yaml:"package"`
	Code    string `yaml:"code"`
	Without string `yaml:"without"`
	Test    string `yaml:"test"`
}

func read(t *testing.T, path string) string {
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(text)
}

var testName = regexp.MustCompile(`(?m)^func (Test\w+)`)

func testsIn(t *testing.T, folder string) (names []string) {
	files, err := filepath.Glob(filepath.Join(folder, "*_test.go"))
	require.NoError(t, err)
	for _, file := range files {
		for _, found := range testName.FindAllStringSubmatch(read(t, file), -1) {
			names = append(names, found[1])
		}
	}
	return names
}

// TestGuards always checks that the table still fits the code. Removing the guards takes minutes, and is `scripts/bench guards`.
func TestGuards(t *testing.T) {
	var guards []guard
	require.NoError(t, yaml.UnmarshalWithOptions([]byte(read(t, "guards.yaml")), &guards, yaml.Strict()))
	for _, g := range guards {
		t.Run(g.Name, func(t *testing.T) {
			t.Parallel()
			file, err := filepath.Abs(filepath.Join("..", g.File))
			require.NoError(t, err)
			source := read(t, file)
			require.Equal(t, 1, strings.Count(source, g.Code), "%s must hold this once: %s", g.File, g.Code)
			tested := filepath.Join("..", cmp.Or(g.Package, filepath.Dir(g.File)))
			require.Contains(t, testsIn(t, tested), g.Test)
			if *removeGuards {
				output := testWith(t, file, strings.Replace(source, g.Code, g.Without, 1), tested, g.Test)
				require.Contains(t, output, "--- FAIL: "+g.Test, "the guard was not missed")
			}
		})
	}
}

// testWith runs one test with a file replaced through an overlay, so that the product has no switch for it.
func testWith(t *testing.T, file, source, tested, test string) string {
	folder := t.TempDir()
	replacement, overlay := filepath.Join(folder, "source.go"), filepath.Join(folder, "overlay.json")
	listing, err := json.Marshal(map[string]any{"Replace": map[string]string{file: replacement}})
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(replacement, []byte(source), 0o600))
	require.NoError(t, os.WriteFile(overlay, listing, 0o600))
	run := exec.CommandContext(t.Context(), "go", "test", "-overlay", overlay, "-vet=off", "-failfast", "-timeout=3m", "-run", "^"+test+"$", ".")
	run.Dir = tested
	output, _ := run.CombinedOutput()
	return string(output)
}

func TestTheSafetyPageNamesRealTests(t *testing.T) {
	var tests []string
	require.NoError(t, filepath.WalkDir(root, func(path string, entry os.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			tests = append(tests, testsIn(t, path)...)
		}
		return err
	}))
	named := regexp.MustCompile("`(Test\\w+)`").FindAllStringSubmatch(read(t, filepath.Join(root, "docs", "safety.md")), -1)
	require.NotEmpty(t, named)
	for _, name := range named {
		require.Contains(t, tests, name[1])
	}
}

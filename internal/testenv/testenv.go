// Package testenv gives tests what lies outside the repository.
package testenv

import (
	"os"
	"path/filepath"
	"testing"
)

// Data is a path in the folder of outside data. The test is skipped when there is none.
func Data(t testing.TB, name string) string {
	t.Helper()
	folder := os.Getenv("OUTCRY_TESTDATA")
	if folder == "" {
		t.Skip("OUTCRY_TESTDATA is unset, so there is no outside data to test with")
	}
	return filepath.Join(folder, name)
}

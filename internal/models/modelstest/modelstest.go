// Package modelstest gives tests the real models of the test profile.
package modelstest

import (
	"io"
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"outcry/internal/config"
	"outcry/internal/models"
)

// Kit is the test profile in the user's cache. Unless OUTCRY_TEST_MODELS is
// set, as scripts/test sets it, the test is skipped; with it, a missing part fails the test.
func Kit(t testing.TB) *models.Kit {
	t.Helper()
	if os.Getenv("OUTCRY_TEST_MODELS") == "" {
		t.Skip("OUTCRY_TEST_MODELS is unset; scripts/test gets the real models and runs this test")
	}
	home, err := config.FindHome()
	require.NoError(t, err)
	kit, err := models.OpenProfile(home.Cache, "test")
	require.NoError(t, err)
	require.Empty(t, kit.Gaps())
	return kit
}

// Ollama is a private server with the test profile's models, stopped when the test ends.
func Ollama(t testing.TB) (*models.Kit, *models.Ollama) {
	t.Helper()
	kit := Kit(t)
	server, err := kit.StartOwnOllama(t.Context(), io.Discard)
	require.NoError(t, err)
	t.Cleanup(server.Stop)
	gaps, err := kit.OllamaGaps(t.Context(), server)
	require.NoError(t, err)
	require.Empty(t, gaps)
	return kit, server
}

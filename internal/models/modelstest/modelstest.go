// Package modelstest gives tests the real models of the test profile.
package modelstest

import (
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"outcry/internal/config"
	"outcry/internal/models"
	"outcry/internal/models/serving"
)

// Cache is the user's cache. Unless OUTCRY_TEST_MODELS is set, as scripts/test
// sets it, the test is skipped; with it, a missing part fails the test.
func Cache(t testing.TB) string {
	t.Helper()
	if os.Getenv("OUTCRY_TEST_MODELS") == "" {
		t.Skip("OUTCRY_TEST_MODELS is unset; scripts/test gets the real models and runs this test")
	}
	home, err := config.FindHome()
	require.NoError(t, err)
	return home.Cache
}

// Kit is the test profile, able to hear and speak.
func Kit(t testing.TB) *models.Kit {
	t.Helper()
	kit, err := models.OpenProfile(Cache(t), "test")
	require.NoError(t, err)
	require.Empty(t, kit.Gaps())
	return kit
}

// Server is a private Ollama with the test profile's models, stopped when the test ends.
func Server(t testing.TB) *serving.Server {
	t.Helper()
	home := config.HomeIn(t.TempDir(), Cache(t))
	require.NoError(t, config.WriteFile(home.File(), []byte("models: {profile: test}")))
	settings, err := config.Load(home)
	require.NoError(t, err)
	server, err := serving.Start(t.Context(), home, settings)
	require.NoError(t, err)
	t.Cleanup(server.Stop)
	gaps, err := server.Gaps(t.Context())
	require.NoError(t, err)
	require.Empty(t, gaps)
	return server
}

package config

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

func excerptOf(t *testing.T, text string, path ...string) (*Settings, error) {
	file := filepath.Join(t.TempDir(), "config.yaml")
	require.NoError(t, os.WriteFile(file, []byte(text), 0o600))
	return Excerpt(file, path...)
}

func TestAnExcerptIsReadDespiteMistakesAroundIt(t *testing.T) {
	for _, text := range []string{
		"breakers:\n  core: [F, KO]\nvoice: [\"\n",
		"\ufeffnonsense\r\nbreakers:  # mine\r\n  daily loss: [\r\n  core:\r\n  - F\r\n\r\n# a note\r\n  - KO\r\n  groups: {\r\n",
		"words:\n  core: [X]\nbreakers:\n    \"core\": [F,\n      KO]\n",
	} {
		excerpt, err := excerptOf(t, text, "breakers", "core")
		require.NoError(t, err, text)
		var core []string
		require.NoError(t, excerpt.user.Decode(&core, "breakers", "core"))
		require.Equal(t, []string{"F", "KO"}, core, text)
	}
}

func TestAnExcerptThatIsMissingOrBrokenIsAnError(t *testing.T) {
	for _, text := range []string{"acount:\n  kind: live\n", "account:\n  kind: [live\n", "account:\n  kind: paper\naccount:\n  kind: live\n"} {
		_, err := excerptOf(t, text, "account")
		require.Error(t, err, text)
	}
}

func FuzzExcerptHoldsNoOtherSection(f *testing.F) {
	f.Add("account:\n  kind: paper\nvoice:\n  speed: 1\n")
	f.Add("account: {kind: live}\n- x\n\t:")
	f.Fuzz(func(t *testing.T, text string) {
		if excerpt, err := excerptOf(t, text, "account"); err == nil {
			require.Equal(t, []string{"account"}, excerpt.user.Keys())
		}
	})
}

package config_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"outcry/internal/config"
)

func preparedHome(t *testing.T) config.Home {
	home := config.HomeIn(filepath.Join(t.TempDir(), "home"), t.TempDir())
	require.NoError(t, home.Prepare())
	return home
}

func listeningMode(home config.Home) (string, error) {
	settings, err := config.Load(home)
	if err != nil {
		return "", err
	}
	var section struct {
		Mode string `yaml:"mode"`
	}
	err = settings.Section("listening", &section)
	return section.Mode, err
}

func TestFindHomeFollowsXDGUnlessOneFolderIsNamed(t *testing.T) {
	for name, value := range map[string]string{
		"HOME": "/u", "OUTCRY_HOME": "", "XDG_CONFIG_HOME": "/c", "XDG_DATA_HOME": "relative", "XDG_STATE_HOME": "", "XDG_CACHE_HOME": "",
	} {
		t.Setenv(name, value)
	}
	home, err := config.FindHome()
	require.NoError(t, err)
	require.Equal(t, config.Home{
		Config: "/c/outcry", Data: "/u/.local/share/outcry", State: "/u/.local/state/outcry",
		Runtime: "/u/.local/state/outcry", Cache: "/u/.cache/outcry",
	}, home)

	t.Setenv("OUTCRY_HOME", "/one")
	home, err = config.FindHome()
	require.NoError(t, err)
	require.Equal(t, config.HomeIn("/one", "/u/.cache/outcry"), home)
}

func TestPrepareWritesPrivateDefaultsAndKeepsEdits(t *testing.T) {
	home := preparedHome(t)
	info, err := os.Stat(home.File())
	require.NoError(t, err)
	require.Equal(t, os.FileMode(0o600), info.Mode().Perm())
	require.FileExists(t, filepath.Join(home.Notes(), "strategy.md"))

	require.NoError(t, config.Set(home, "open", "listening", "mode"))
	require.NoError(t, home.Prepare())
	mode, err := listeningMode(home)
	require.NoError(t, err)
	require.Equal(t, "open", mode)
}

func TestSettingsLeftOutTakeTheirDefaults(t *testing.T) {
	home := preparedHome(t)
	require.NoError(t, os.WriteFile(home.File(), nil, 0o600))
	mode, err := listeningMode(home)
	require.NoError(t, err)
	require.Equal(t, "auto", mode)
}

func TestUnknownKeysAreRefusedWithTheirLine(t *testing.T) {
	home := preparedHome(t)
	for text, wanted := range map[string]string{
		"\nlistenng:\n  mode: open": `config.yaml:2: unknown key "listenng"`,
		"\nlistening:\n  mod: open": `config.yaml:3: unknown key "mod"`,
	} {
		require.NoError(t, os.WriteFile(home.File(), []byte(text), 0o600))
		_, err := listeningMode(home)
		require.ErrorContains(t, err, wanted)
	}
}

func TestWriteFileFollowsASymbolicLink(t *testing.T) {
	target, link := filepath.Join(t.TempDir(), "target"), filepath.Join(t.TempDir(), "link")
	require.NoError(t, os.WriteFile(target, []byte("old"), 0o600))
	require.NoError(t, os.Symlink(target, link))
	require.NoError(t, config.WriteFile(link, []byte("new")))
	text, err := os.ReadFile(target)
	require.NoError(t, err)
	require.Equal(t, "new", string(text))
}

func TestATildeThatNoShellExpandedIsTheUsersFolder(t *testing.T) {
	t.Setenv("HOME", "/home/ann")
	t.Setenv("OUTCRY_HOME", "~/trading")
	home, err := config.FindHome()
	require.NoError(t, err)
	require.Equal(t, "/home/ann/trading", home.Config)
}

package models

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"outcry/internal/config"
)

func homeWith(t *testing.T, settings string) config.Home {
	t.Setenv("OUTCRY_PROFILE", "")
	home := config.HomeIn(t.TempDir(), t.TempDir())
	require.NoError(t, config.WriteFile(home.File(), []byte(settings)))
	return home
}

func openIn(home config.Home) (*Kit, error) {
	settings, err := config.Load(home)
	if err != nil {
		return nil, err
	}
	return Open(home, settings)
}

func TestEveryProfileIsWholeAndEveryDownloadIsPinned(t *testing.T) {
	all, err := readManifest()
	require.NoError(t, err)
	used := map[string]bool{}
	for name := range all.Profiles {
		kit, err := OpenProfile(t.TempDir(), name)
		require.NoError(t, err)
		require.Positive(t, kit.Timeout)
		var memoryGiB float64
		for _, entry := range kit.Entries() {
			require.NotEmpty(t, entry.Licence, entry.Model)
			used[entry.Model] = true
			memoryGiB += entry.VRAMGiB
		}
		require.Less(t, memoryGiB+1, gpuProfileMiB/1024.0, "the desktop needs 1 GiB too")
	}
	for name, m := range all.Models {
		require.True(t, used[name], name)
		if m.Kind == ollamaLibrary {
			continue
		}
		require.Regexp(t, `^[0-9a-f]{40}$`, m.Revision, name)
		require.NotEmpty(t, m.Files, name)
		for _, f := range m.Files {
			require.Regexp(t, `^[0-9a-f]{64}$`, f.SHA256, name)
			require.Positive(t, f.Bytes, name)
		}
	}
}

func TestTheCardChoosesTheProfile(t *testing.T) {
	for listing, wanted := range map[string]string{
		"echo '24576, 300, NVIDIA GeForce RTX 3090'":                    "gpu",
		"echo '4096, 300, Quadro P1000'; echo '23028, 300, NVIDIA A10'": "gpu",
		"echo '12288, 300, RTX 3060'; echo '12288, 300, RTX 3060'":      "cpu",
		"echo '[N/A], 300, NVIDIA GB10'":                                "cpu",
		"echo 'NVIDIA-SMI could not talk to the driver'; exit 9":        "cpu",
	} {
		programs := t.TempDir()
		require.NoError(t, os.WriteFile(filepath.Join(programs, "nvidia-smi"), []byte("#!/bin/sh\n"+listing), 0o700))
		t.Setenv("PATH", programs)
		kit, err := openIn(homeWith(t, ""))
		require.NoError(t, err)
		require.Equal(t, wanted, kit.Name, listing)
	}
}

func TestTheUsersChoicesLieOverTheProfile(t *testing.T) {
	home := homeWith(t, "models:\n  profile: gpu\n  smart: {model: 'qwen3:8b'}\n  vision: {model: me/eyes}\n  timeout: 45s\n")
	kit, err := openIn(home)
	require.NoError(t, err)
	require.Equal(t, Role{Model: "qwen3:8b", Context: 8192}, kit.Smart)
	require.Equal(t, Role{Model: "me/eyes", Context: 8192}, kit.Vision)
	require.Equal(t, 45*time.Second, kit.Timeout)
	require.Contains(t, kit.languageModels(), model{Name: "me/eyes", Kind: ollamaLibrary})

	t.Setenv("OUTCRY_PROFILE", "test")
	kit, err = openIn(home)
	require.NoError(t, err)
	require.Equal(t, "whisper-tiny.en", kit.Whisper)

	t.Setenv("OUTCRY_PROFILE", "tpu")
	_, err = openIn(home)
	require.EqualError(t, err, `there is no model profile "tpu"; choose cpu, gpu, test`)
}

func TestABadSettingIsNamedWithItsLine(t *testing.T) {
	for line, wanted := range map[string]string{
		"profile: huge":           `profile is wrong: there is no model profile "huge"`,
		"ollama: localhost:11434": "ollama must be an address like",
		"timeout: -1s":            "timeout cannot be negative",
		"fast: {context: -1}":     "fast.context cannot be negative",
	} {
		_, err := openIn(homeWith(t, "models:\n  "+line+"\n"))
		require.ErrorContains(t, err, "config.yaml:2")
		require.ErrorContains(t, err, wanted)
	}
}

func TestAnEmptyCacheHasOneGapForEachPart(t *testing.T) {
	kit, err := OpenProfile(t.TempDir(), "cpu")
	require.NoError(t, err)
	require.Equal(t, []Gap{{Hearing, "the voice-activity detector", RunSetup}, {Speaking, "Piper", RunSetup}}, kit.Gaps())

	for _, tool := range []string{kit.VADModel(), kit.OnnxRuntime(), kit.Python()} {
		require.NoError(t, config.WriteFile(tool, nil))
	}
	require.Len(t, kit.Gaps(), 2)
	require.Equal(t, "No hearing: the model whisper-base.en is missing. Run `outcry models pull`.", kit.Gaps()[0].String())
}

func TestASilentDriverDoesNotLoseTheModelsThatWerePulled(t *testing.T) {
	cache := t.TempDir()
	for _, name := range []string{"gpu", "cpu"} {
		kit, err := OpenProfile(cache, name)
		require.NoError(t, err)
		require.NoError(t, config.WriteFile(kit.WhisperModel(), nil))
		require.Equal(t, name, profileFor(GPU{}, cache))
	}
}

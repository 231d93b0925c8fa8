package models

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Kit is one profile's models and tools in the user's cache. Its paths say
// where things belong; Gaps says which are not there.
type Kit struct {
	Profile
	cache string
	hub   string
	// ollamaURL is the server that the settings name, if any.
	ollamaURL string
	models    map[string]model
}

// OpenProfile is the kit of a named profile.
func OpenProfile(cache, name string) (*Kit, error) {
	all, err := readManifest()
	if err != nil {
		return nil, err
	}
	profile, found := all.Profiles[name]
	if !found {
		names := slices.Sorted(maps.Keys(all.Profiles))
		return nil, fmt.Errorf("there is no model profile %q; choose %s", name, strings.Join(names, ", "))
	}
	profile.Name = name
	hub := cmp.Or(os.Getenv("HF_ENDPOINT"), "https://huggingface.co")
	return &Kit{Profile: profile, cache: cache, hub: hub, models: all.Models}, nil
}

// WhisperModel is the path of the ggml file that whisper.cpp loads.
func (k *Kit) WhisperModel() string { return k.product(k.models[k.Whisper]) }

// PiperVoices is the path of each voice's .onnx file, beside which lies its .onnx.json.
func (k *Kit) PiperVoices() []string {
	paths := make([]string, len(k.Piper))
	for i, name := range k.Piper {
		paths[i] = k.product(k.models[name])
	}
	return paths
}

// XTTSModel is the folder of the XTTS checkpoint. It is empty unless the
// profile has XTTS, its licence was accepted and all of it is installed.
func (k *Kit) XTTSModel() string {
	if !k.XTTSAccepted() || !k.onDisk(k.models[k.XTTS]) || !exists(k.tool("python", xttsStamp)) {
		return ""
	}
	return k.folder(k.models[k.XTTS])
}

// xttsStamp is left by scripts/setup in a Python environment that can run XTTS.
const xttsStamp = ".installed-xtts"

// Python is the interpreter that runs the speech server.
func (k *Kit) Python() string { return k.tool("python", "bin", "python") }

// VADModel is the path of the Silero voice-activity model.
func (k *Kit) VADModel() string { return k.tool("vad", "silero_vad.onnx") }

// OnnxRuntime is the path of the shared library that runs VADModel.
func (k *Kit) OnnxRuntime() string { return k.tool("vad", "libonnxruntime.so") }

func (k *Kit) tool(path ...string) string {
	return filepath.Join(k.cache, "tools", filepath.Join(path...))
}

func (k *Kit) folder(m model) string {
	return filepath.Join(k.cache, "models", strings.NewReplacer(":", "-", "/", "-").Replace(m.Name))
}

// product is the file by which a model on disk is loaded.
func (k *Kit) product(m model) string {
	if m.Kind == whisperWeights {
		return filepath.Join(k.folder(m), "ggml-q8_0.bin")
	}
	return filepath.Join(k.folder(m), m.Files[0].Path)
}

// onDisk trusts names and sizes, since a file gets its name only once its checksum is right.
func (k *Kit) onDisk(m model) bool {
	if m.Kind == whisperWeights {
		return exists(k.product(m))
	}
	return !slices.ContainsFunc(m.Files, func(f file) bool { return !f.isAt(filepath.Join(k.folder(m), f.Path)) })
}

func (k *Kit) speechModels() []model {
	names := append([]string{k.Whisper}, k.Piper...)
	if k.XTTSAccepted() {
		names = append(names, k.XTTS)
	}
	found := make([]model, len(names))
	for i, name := range names {
		found[i] = k.models[name]
	}
	return found
}

func (k *Kit) languageModels() []model {
	var found []model
	for _, role := range []Role{k.Fast, k.Smart, k.Embed, k.Vision} {
		if role.Model != "" && !slices.ContainsFunc(found, func(m model) bool { return m.Name == role.Model }) {
			entry, listed := k.models[role.Model]
			if !listed {
				entry = model{Name: role.Model, Kind: ollamaLibrary}
			}
			found = append(found, entry)
		}
	}
	return found
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

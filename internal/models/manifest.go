// Package models knows which models a profile uses, gets them into the user's
// cache, and finds or starts the Ollama that serves the language models.
package models

import (
	"fmt"
	"sync"
	"time"

	"github.com/goccy/go-yaml"

	embedded "outcry/models"
)

// Profile is the set of models for one kind of machine.
type Profile struct {
	Name    string `yaml:"-"`
	Summary string `yaml:"summary"`
	Whisper string `yaml:"whisper"`
	// Piper lists voices. The first is the default.
	Piper []string `yaml:"piper"`
	// XTTS is empty in a profile that speaks with Piper alone.
	XTTS  string `yaml:"xtts"`
	Roles `yaml:",inline"`
	// PrivateOllama keeps the profile's models out of the user's own Ollama.
	PrivateOllama bool `yaml:"private_ollama"`
}

// Roles is the language models, and the longest that one call may take.
type Roles struct {
	Fast    Role          `yaml:"fast"`
	Smart   Role          `yaml:"smart"`
	Embed   Role          `yaml:"embed"`
	Vision  Role          `yaml:"vision"`
	Timeout time.Duration `yaml:"timeout"`
}

// Role is the Ollama model that does one job, and the context that it is sized for.
type Role struct {
	Model   string `yaml:"model"`
	Context int    `yaml:"context"`
}

// kind says how a model gets from its source to where it is used.
type kind string

const (
	plainFiles     kind = "files"
	whisperWeights kind = "whisper"
	ollamaImport   kind = "import"
	ollamaLibrary  kind = "library"
)

type model struct {
	Name       string  `yaml:"-"`
	Kind       kind    `yaml:"kind"`
	Licence    string  `yaml:"licence"`
	VRAMGiB    float64 `yaml:"vram_gib"`
	Chat       bool    `yaml:"chat"`
	Repository string  `yaml:"repository"`
	Revision   string  `yaml:"revision"`
	Files      []file  `yaml:"files"`
}

type file struct {
	Path   string `yaml:"path"`
	Bytes  int64  `yaml:"bytes"`
	SHA256 string `yaml:"sha256"`
}

type manifest struct {
	Profiles map[string]Profile `yaml:"profiles"`
	Models   map[string]model   `yaml:"models"`
}

var readManifest = sync.OnceValues(func() (manifest, error) {
	var all manifest
	if err := yaml.UnmarshalWithOptions(embedded.Manifest, &all, yaml.Strict()); err != nil {
		return all, fmt.Errorf("models/manifest.yaml: %w", err)
	}
	for name, entry := range all.Models {
		entry.Name = name
		all.Models[name] = entry
	}
	return all, nil
})

package models

import (
	"context"
	"fmt"
	"path/filepath"
)

// Part is an ability that depends on models.
type Part string

// The parts.
const (
	Hearing  Part = "hearing"
	Speaking Part = "speaking"
	Advice   Part = "advice"
)

// Gap is something that is missing, and how to get it.
type Gap struct {
	Part Part   `json:"part"`
	What string `json:"what"`
	Fix  string `json:"fix"`
}

// String is the one line that tells the user.
func (g Gap) String() string { return fmt.Sprintf("No %s: %s is missing. %s", g.Part, g.What, g.Fix) }

// The two ways to get what is missing.
const (
	RunSetup = "Run `outcry-setup` (in a checkout, `scripts/setup`)."
	RunPull  = "Run `outcry models pull`."
)

// Gaps lists what hearing and speaking lack, at most one line for each.
func (k *Kit) Gaps() []Gap {
	var gaps []Gap
	switch {
	case !exists(k.VADModel()) || !exists(k.OnnxRuntime()):
		gaps = append(gaps, Gap{Hearing, "the voice-activity detector", RunSetup})
	case !k.onDisk(k.models[k.Whisper]):
		gaps = append(gaps, Gap{Hearing, "the model " + k.Whisper, RunPull})
	}
	switch {
	case !exists(k.Python()):
		gaps = append(gaps, Gap{Speaking, "Piper", RunSetup})
	case !k.onDisk(k.models[k.Piper[0]]):
		gaps = append(gaps, Gap{Speaking, "the voice " + k.Piper[0], RunPull})
	}
	return gaps
}

// OllamaGaps lists the profile's language models that a server lacks.
func (k *Kit) OllamaGaps(ctx context.Context, server *Ollama) ([]Gap, error) {
	var gaps []Gap
	for _, m := range k.languageModels() {
		held, err := server.has(ctx, m.Name)
		if err != nil {
			return nil, err
		}
		if !held {
			gaps = append(gaps, Gap{Advice, "the model " + m.Name, RunPull})
		}
	}
	return gaps, nil
}

// DamagedFiles reads each speech model that is used as it was downloaded, and lists the files that have changed since.
func (k *Kit) DamagedFiles() []string {
	var damaged []string
	for _, m := range k.speechModels() {
		for _, f := range m.Files {
			if path := filepath.Join(k.folder(m), f.Path); exists(path) && f.verify(path) != nil {
				damaged = append(damaged, path)
			}
		}
	}
	return damaged
}

// WhisperHasCUDA reports whether the installed whisper.cpp can use a card.
func (k *Kit) WhisperHasCUDA() bool { return exists(k.tool("whisper", "lib", "libggml-cuda.so")) }

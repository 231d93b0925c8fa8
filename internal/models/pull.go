package models

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"github.com/ollama/ollama/api"

	"outcry/internal/models/ggml"
)

// Progress hears how far a step is. A total of zero means that it is not measured.
type Progress func(step string, done, total int64)

// Outcome is what became of one model.
type Outcome struct {
	Model string `json:"model"`
	// Fetched is false for a model that was there already.
	Fetched bool   `json:"fetched"`
	Problem string `json:"problem,omitempty"`
}

// PullSpeech gets Whisper and the voices. One that fails does not stop the rest.
func (k *Kit) PullSpeech(ctx context.Context, progress Progress) []Outcome {
	var outcomes []Outcome
	for _, m := range k.speechModels() {
		outcomes = append(outcomes, k.get(ctx, m,
			func() (bool, error) { return k.onDisk(m), nil },
			func() error { return k.fetchSpeech(ctx, m, progress) }))
	}
	return outcomes
}

// PullLanguage gets the language models into an Ollama. One that fails does not stop the rest.
func (k *Kit) PullLanguage(ctx context.Context, server *Ollama, progress Progress) []Outcome {
	var outcomes []Outcome
	for _, m := range k.languageModels() {
		outcomes = append(outcomes, k.get(ctx, m,
			func() (bool, error) { return server.has(ctx, m.Name) },
			func() error { return k.fetchLanguage(ctx, server, m, progress) }))
	}
	return outcomes
}

// get fetches a model unless it is present, under a lock, since two pulls would share partial files.
func (k *Kit) get(ctx context.Context, m model, present func() (bool, error), fetch func() error) Outcome {
	failed := func(err error) Outcome { return Outcome{Model: m.Name, Problem: err.Error()} }
	if err := os.MkdirAll(filepath.Dir(k.folder(m)), 0o700); err != nil {
		return failed(err)
	}
	lock := flock.New(k.folder(m) + ".lock")
	if _, err := lock.TryLockContext(ctx, 100*time.Millisecond); err != nil {
		return failed(err)
	}
	defer lock.Close()
	switch there, err := present(); {
	case err != nil:
		return failed(err)
	case there:
		return Outcome{Model: m.Name}
	}
	if err := fetch(); err != nil {
		return failed(err)
	}
	// Ollama's client takes a stream that ends early for success.
	if there, err := present(); !there {
		return failed(cmp.Or(err, errors.New("the download ended before it was whole")))
	}
	return Outcome{Model: m.Name, Fetched: true}
}

func (k *Kit) fetchSpeech(ctx context.Context, m model, progress Progress) error {
	if err := k.downloadFiles(ctx, m, progress); err != nil || m.Kind != whisperWeights {
		return err
	}
	progress("Converting "+m.Name, 0, 0)
	if err := ggml.ConvertWhisper(k.folder(m), k.product(m)); err != nil {
		return fmt.Errorf("converting the weights: %w", err)
	}
	for _, source := range m.Files {
		if err := os.Remove(filepath.Join(k.folder(m), source.Path)); err != nil {
			return err
		}
	}
	return nil
}

func (k *Kit) fetchLanguage(ctx context.Context, server *Ollama, m model, progress Progress) error {
	if m.Kind == ollamaLibrary {
		return server.Client.Pull(ctx, &api.PullRequest{Model: m.Name}, func(step api.ProgressResponse) error {
			if step.Total > 0 {
				progress(fmt.Sprintf("Downloading %s (%.19s)", m.Name, step.Digest), step.Completed, step.Total)
			}
			return nil
		})
	}
	if err := k.downloadFiles(ctx, m, progress); err != nil {
		return err
	}
	progress("Importing "+m.Name+" into Ollama", 0, 0)
	if err := server.importModel(ctx, m, k.folder(m)); err != nil {
		return fmt.Errorf("importing into Ollama: %w", err)
	}
	return os.RemoveAll(k.folder(m))
}

func (k *Kit) downloadFiles(ctx context.Context, m model, progress Progress) error {
	var done, total int64
	for _, f := range m.Files {
		total += f.Bytes
	}
	for _, f := range m.Files {
		if path := filepath.Join(k.folder(m), f.Path); !f.isAt(path) {
			url := fmt.Sprintf("%s/%s/resolve/%s/%s", k.hub, m.Repository, m.Revision, f.Path)
			report := func(bytes int64) { progress("Downloading "+m.Name, done+bytes, total) }
			if err := download(ctx, url, f, path, report); err != nil {
				return err
			}
		}
		done += f.Bytes
	}
	return nil
}

const chatML = "{{- range .Messages }}<|im_start|>{{ .Role }}\n{{ .Content }}<|im_end|>\n{{ end }}<|im_start|>assistant\n"

func (o *Ollama) importModel(ctx context.Context, m model, folder string) error {
	request := &api.CreateRequest{Model: m.Name, Files: map[string]string{}, License: m.Licence}
	if m.Chat {
		request.Template, request.Quantize = chatML, "q8_0"
		request.Parameters = map[string]any{"stop": []string{"<|im_start|>", "<|im_end|>"}}
	}
	for _, f := range m.Files {
		request.Files[f.Path] = "sha256:" + f.SHA256
		if err := o.upload(ctx, filepath.Join(folder, f.Path), request.Files[f.Path]); err != nil {
			return err
		}
	}
	return o.Client.Create(ctx, request, func(api.ProgressResponse) error { return nil })
}

func (o *Ollama) upload(ctx context.Context, path, digest string) error {
	if held, err := o.Client.HeadBlob(ctx, digest); err != nil || held {
		return err
	}
	content, err := os.Open(path)
	if err != nil {
		return err
	}
	defer content.Close()
	return o.Client.CreateBlob(ctx, digest, content)
}

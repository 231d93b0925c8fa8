package notes_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"outcry/internal/config"
	"outcry/internal/notes"
)

func TestParseSplitsFrontMatterFromBody(t *testing.T) {
	for _, test := range []struct {
		text, body string
		keys       []string
	}{
		{"---\nstop: 1\n---\nbody\n---\nmore", "body\n---\nmore", []string{"stop"}},
		{"\n--- \nstop: 1\n---", "", []string{"stop"}},
		{"---\n---\nbody", "body", nil},
		{"# Title\n---\nstop: 1\n---\n", "# Title\n---\nstop: 1\n---\n", nil},
		{"", "", nil},
	} {
		note, err := notes.Parse("note.md", []byte(test.text))
		require.NoError(t, err, test.text)
		require.Equal(t, test.body, note.Body)
		require.Equal(t, test.keys, note.Front.Keys())
	}
}

func TestErrorsGiveTheLineOfTheFile(t *testing.T) {
	_, err := notes.Parse("note.md", []byte("---\nstop: 1\n"))
	require.ErrorContains(t, err, `note.md: the front matter has no closing "---"`)

	note, err := notes.Parse("note.md", []byte("\n---\nstop: 1\nstpo: 2\n---\n"))
	require.NoError(t, err)
	var into struct {
		Stop int `yaml:"stop"`
	}
	require.EqualError(t, note.Front.Decode(&into), `note.md:4: unknown key "stpo"`)
}

func TestWatchSeesASaveThatReplacesTheFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "strategy.md")
	require.NoError(t, os.WriteFile(path, []byte("first"), 0o600))
	var seen atomic.Value
	ctx, stop := context.WithCancel(t.Context())
	ended := make(chan error)
	go func() {
		ended <- notes.Watch(ctx, filepath.Dir(path), func() {
			note, _ := notes.Read(path)
			seen.Store(note.Body)
		})
	}()
	for _, text := range []string{"second", "third", "in a new folder", "and again"} {
		if text == "in a new folder" {
			require.NoError(t, os.RemoveAll(filepath.Dir(path)))
		}
		require.NoError(t, config.WriteFile(path, []byte(text)))
		require.Eventually(t, func() bool { return seen.Load() == text }, time.Minute, 5*time.Millisecond)
	}
	stop()
	require.NoError(t, <-ended)
}

func FuzzParse(f *testing.F) {
	f.Add("---\nstop: 1\n---\nbody")
	f.Fuzz(func(t *testing.T, text string) {
		if note, err := notes.Parse("note.md", []byte(text)); err == nil {
			require.True(t, strings.HasSuffix(text, note.Body))
		}
	})
}

package models_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/ollama/ollama/api"
	"github.com/stretchr/testify/require"

	"outcry/internal/config"
	"outcry/internal/models"
	"outcry/internal/models/modelstest"
)

// childWith finds the child of this process whose environment holds an entry.
func childWith(t *testing.T, entry string) (pid int, environment string) {
	lists, err := filepath.Glob("/proc/self/task/*/children")
	require.NoError(t, err)
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for child := range bytes.FieldsSeq(children) {
			held, _ := os.ReadFile("/proc/" + string(child) + "/environ")
			if bytes.Contains(held, []byte(entry+"\x00")) {
				pid, _ = strconv.Atoi(string(child))
				return pid, string(held)
			}
		}
	}
	return 0, ""
}

func TestOurOllamaIsPrivateComesBackAndLeavesNothing(t *testing.T) {
	t.Setenv("APCA_API_SECRET_KEY", "hunter2")
	server := modelstest.Server(t)
	marker := "OLLAMA_HOST=" + server.URL.Host
	first, environment := childWith(t, marker)
	require.NotZero(t, first)
	require.Equal(t, "127.0.0.1", server.URL.Hostname())
	require.Contains(t, environment, "OLLAMA_NO_CLOUD=1")
	require.NotContains(t, environment, "hunter2")

	require.NoError(t, syscall.Kill(first, syscall.SIGKILL))
	require.Eventually(t, func() bool {
		next, _ := childWith(t, marker)
		return next != 0 && next != first && server.Answers(t.Context())
	}, time.Minute, 50*time.Millisecond)

	server.Stop()
	left, _ := childWith(t, marker)
	require.Zero(t, left)
}

func TestACommandUsesTheDaemonsOllamaAndDoesNotStopIt(t *testing.T) {
	daemons := modelstest.Server(t)
	home := config.HomeIn(t.TempDir(), t.TempDir())
	require.NoError(t, daemons.Share(home))
	commands, err := daemons.Kit.StartOllama(t.Context(), home, io.Discard)
	require.NoError(t, err)
	require.Equal(t, daemons.URL, commands.URL)
	commands.Stop()
	require.True(t, daemons.Answers(t.Context()))
}

func TestTheUsersOllamaIsUsedAndWhatItLacksIsNamed(t *testing.T) {
	theirs := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `{"version": "0.24.0", "models": [{"name": "nomic-embed-text:v1.5"}]}`)
	}))
	defer theirs.Close()
	t.Setenv("OLLAMA_HOST", theirs.URL)
	home := config.HomeIn(t.TempDir(), t.TempDir())
	kit, err := models.OpenProfile(home.Cache, "cpu")
	require.NoError(t, err)
	server, err := kit.StartOllama(t.Context(), home, io.Discard)
	require.NoError(t, err)
	require.False(t, server.Own)
	gaps, err := kit.OllamaGaps(t.Context(), server)
	require.NoError(t, err)
	require.Len(t, gaps, 1)
	require.Equal(t, "the model "+kit.Smart.Model, gaps[0].What)
}

func TestAnOllamaThatIsAbsentOrDiesAtOnceIsOneLine(t *testing.T) {
	programs := t.TempDir()
	t.Setenv("PATH", programs)
	kit, err := models.OpenProfile(t.TempDir(), "test")
	require.NoError(t, err)
	home := config.HomeIn(t.TempDir(), t.TempDir())
	_, err = kit.StartOllama(t.Context(), home, io.Discard)
	require.ErrorContains(t, err, "no Ollama is running or installed")

	require.NoError(t, os.WriteFile(filepath.Join(programs, "ollama"), []byte("#!/bin/sh\nexit 3"), 0o700))
	_, err = kit.StartOllama(t.Context(), home, io.Discard)
	require.ErrorContains(t, err, "it stopped at once: exit status 3")
}

func TestALibraryPullCountsOnlyOnceTheModelIsThere(t *testing.T) {
	var held atomic.Value
	held.Store("")
	theirs := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var pull api.PullRequest
		_ = json.NewDecoder(r.Body).Decode(&pull)
		switch pull.Model {
		case "":
			_, _ = fmt.Fprintf(w, `{"version": "0.24.0", "models": [{"name": %q}]}`, held.Load())
		case "qwen3:14b":
			held.Store(pull.Model)
			_, _ = io.WriteString(w, `{"status": "pulling", "digest": "sha256:1", "total": 9, "completed": 4}`+"\n"+`{"status": "success"}`)
		case "nomic-embed-text:v1.5":
			_, _ = io.WriteString(w, `{"error": "no space left on device"}`)
		default:
			_, _ = io.WriteString(w, `{"status": "pulling manifest"}`)
		}
	}))
	defer theirs.Close()
	t.Setenv("OLLAMA_HOST", theirs.URL)
	home := config.HomeIn(t.TempDir(), t.TempDir())
	kit, err := models.OpenProfile(home.Cache, "gpu")
	require.NoError(t, err)
	server, err := kit.StartOllama(t.Context(), home, io.Discard)
	require.NoError(t, err)
	var shown []int64
	outcomes := kit.PullLanguage(t.Context(), server, func(_ string, done, total int64) { shown = append(shown, done, total) })
	require.Equal(t, []models.Outcome{
		{Model: kit.Fast.Model, Problem: "the download ended before it was whole"},
		{Model: kit.Smart.Model, Fetched: true},
		{Model: kit.Embed.Model, Problem: "no space left on device"},
	}, outcomes[:3])
	require.Equal(t, []int64{4, 9}, shown)
}

package models

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

var content = bytes.Repeat([]byte("0123456789"), 1000)

func fileOf(path string) file {
	return file{Path: path, Bytes: int64(len(content)), SHA256: fmt.Sprintf("%x", sha256.Sum256(content))}
}

func serveContent(w http.ResponseWriter, r *http.Request) {
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(content))
}

func hub(t *testing.T, handle http.HandlerFunc) string {
	server := httptest.NewServer(handle)
	t.Cleanup(server.Close)
	return server.URL
}

func requireDownloaded(t *testing.T, path string) {
	t.Helper()
	got, err := os.ReadFile(path)
	require.NoError(t, err)
	require.Equal(t, content, got)
	require.NoFileExists(t, path+".part")
}

func TestABrokenTransferResumesWhereItStopped(t *testing.T) {
	ranges := make(chan string, 2)
	url := hub(t, func(w http.ResponseWriter, r *http.Request) {
		ranges <- r.Header.Get("Range")
		if r.Header.Get("Range") != "" {
			serveContent(w, r)
			return
		}
		w.Header().Set("Content-Length", strconv.Itoa(len(content)))
		_, _ = w.Write(content[:4000])
	})
	path := filepath.Join(t.TempDir(), "weights")
	var reported int64
	require.NoError(t, download(t.Context(), url, fileOf("weights"), path, func(bytes int64) { reported = bytes }))
	requireDownloaded(t, path)
	require.Equal(t, []string{"", "bytes=4000-"}, []string{<-ranges, <-ranges})
	require.EqualValues(t, len(content), reported)
}

func TestWhatAnEarlierRunLeftIsUsedOrReplaced(t *testing.T) {
	for name, test := range map[string]struct {
		left  []byte
		serve http.HandlerFunc
	}{
		"a start":                     {content[:10], serveContent},
		"all of it":                   {content, http.NotFound},
		"a server that cannot resume": {content[:10], func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(content) }},
		"a server that sends too much": {nil, func(w http.ResponseWriter, _ *http.Request) {
			_, _ = w.Write(bytes.Repeat(content, 2))
		}},
	} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "weights")
			require.NoError(t, os.WriteFile(path+".part", test.left, 0o600))
			require.NoError(t, download(t.Context(), hub(t, test.serve), fileOf("weights"), path, func(int64) {}))
			requireDownloaded(t, path)
		})
	}
}

func TestAWrongChecksumLeavesNothingAndTheNextTryStartsOver(t *testing.T) {
	url, path := hub(t, serveContent), filepath.Join(t.TempDir(), "weights")
	require.NoError(t, os.WriteFile(path+".part", []byte("damaged"), 0o600))
	require.EqualError(t, download(t.Context(), url, fileOf("weights"), path, func(int64) {}), "weights does not match its checksum")
	require.NoFileExists(t, path)
	require.NoError(t, download(t.Context(), url, fileOf("weights"), path, func(int64) {}))
	requireDownloaded(t, path)
}

func TestAnInterruptedDownloadKeepsWhatCame(t *testing.T) {
	url := hub(t, func(w http.ResponseWriter, r *http.Request) {
		_, _ = w.Write(content[:100])
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	})
	ctx, interrupt := context.WithCancel(t.Context())
	path := filepath.Join(t.TempDir(), "weights")
	require.ErrorIs(t, download(ctx, url, fileOf("weights"), path, func(int64) { interrupt() }), context.Canceled)
	kept, err := os.ReadFile(path + ".part")
	require.NoError(t, err)
	require.Equal(t, content[:100], kept)
}

// smallKit is the gpu profile with one small file in place of each speech model.
func smallKit(t *testing.T, handle http.HandlerFunc) *Kit {
	t.Setenv("HF_ENDPOINT", hub(t, handle))
	kit, err := OpenProfile(t.TempDir(), "gpu")
	require.NoError(t, err)
	kit.models = map[string]model{}
	for _, name := range []string{kit.Whisper, kit.Piper[0], kit.XTTS} {
		kit.models[name] = model{Name: name, Kind: plainFiles, Repository: name, Revision: "abc", Files: []file{fileOf("weights")}}
	}
	return kit
}

func ignoreProgress(string, int64, int64) {}

func TestAModelThatIsRefusedIsNamedAndTheRestCome(t *testing.T) {
	kit := smallKit(t, func(w http.ResponseWriter, r *http.Request) {
		if strings.Contains(r.URL.Path, "whisper") {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		serveContent(w, r)
	})
	outcomes := kit.PullSpeech(t.Context(), ignoreProgress)
	require.Len(t, outcomes, 2)
	require.Equal(t, kit.Whisper, outcomes[0].Model)
	require.Contains(t, outcomes[0].Problem, "403 Forbidden")
	require.Equal(t, Outcome{Model: kit.Piper[0], Fetched: true}, outcomes[1])
	requireDownloaded(t, kit.PiperVoices()[0])
}

func TestPullsAtOnceFetchEachFileOnce(t *testing.T) {
	var requests atomic.Int32
	kit := smallKit(t, func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		serveContent(w, r)
	})
	var pulls sync.WaitGroup
	for range 4 {
		pulls.Go(func() { kit.PullSpeech(t.Context(), ignoreProgress) })
	}
	pulls.Wait()
	require.EqualValues(t, 2, requests.Load())
	requireDownloaded(t, kit.WhisperModel())
}

func TestXTTSWaitsForItsLicenceAndItsPackages(t *testing.T) {
	kit := smallKit(t, serveContent)
	require.True(t, kit.XTTSUndecided())
	require.Len(t, kit.PullSpeech(t.Context(), ignoreProgress), 2)

	require.NoError(t, kit.AnswerXTTS(false))
	require.False(t, kit.XTTSUndecided())
	require.Len(t, kit.PullSpeech(t.Context(), ignoreProgress), 2)

	require.NoError(t, kit.AnswerXTTS(true))
	require.Contains(t, kit.PullSpeech(t.Context(), ignoreProgress), Outcome{Model: kit.XTTS, Fetched: true})
	require.Empty(t, kit.XTTSModel())

	require.NoError(t, os.MkdirAll(kit.tool("python"), 0o700))
	require.NoError(t, os.WriteFile(kit.tool("python", xttsStamp), nil, 0o600))
	require.FileExists(t, filepath.Join(kit.XTTSModel(), "weights"))
}

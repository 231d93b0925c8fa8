// Package tts runs the speech server and turns words into sound with it.
package tts

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"time"

	"outcry/internal/config"
	"outcry/internal/voice/audio"
	"outcry/internal/voice/child"
	"outcry/voices"
)

// Engine names one of the server's voices.
type Engine string

// The engines.
const (
	Piper Engine = "piper"
	XTTS  Engine = "xtts"
)

const (
	startLimit  = 2 * time.Minute
	phraseLimit = 30 * time.Second
)

// Files says where the server's parts are.
type Files struct {
	Python, Piper string
	// XTTS is the checkpoint's folder, or empty. Its voice is Clone, a WAV file, or else Speaker.
	XTTS, Speaker, Clone string
	// Folder is where the server and its speaker latents are kept.
	Folder string
}

// Server is the speech server's process, across restarts.
type Server struct {
	files  Files
	token  string
	client http.Client

	mu      sync.Mutex
	settled chan struct{} // closed once the process is either up or known to be down
	port    int
	down    error
	kill    context.CancelCauseFunc
}

// NewServer prepares a server for Run.
func NewServer(files Files) *Server {
	// A transport of its own ignores any proxy in the environment.
	return &Server{files: files, token: rand.Text(), client: http.Client{Transport: &http.Transport{}}, settled: make(chan struct{})}
}

// Run keeps the server running until ctx ends, and tells trouble what goes wrong.
func (s *Server) Run(ctx context.Context, trouble func(string)) {
	child.Keep(ctx, func(up func()) error {
		err := s.runOnce(ctx, up, trouble)
		s.settle(0, err)
		return err
	}, func(err error) { trouble("Outcry cannot speak: " + err.Error()) })
}

func (s *Server) runOnce(ctx context.Context, up func(), trouble func(string)) error {
	ctx, kill := context.WithCancelCause(ctx)
	defer kill(nil)
	s.mu.Lock()
	if s.down != nil {
		s.settled = make(chan struct{})
	}
	s.kill = kill
	s.mu.Unlock()

	arguments, err := s.install()
	if err != nil {
		return err
	}
	command, tail := child.Command(ctx, s.files.Python, arguments...)
	command.Env = append(command.Env, "OUTCRY_SPEECH_TOKEN="+s.token, "HF_HUB_OFFLINE=1", "HF_HUB_DISABLE_TELEMETRY=1")
	_, inErr := command.StdinPipe()
	out, outErr := command.StdoutPipe()
	if err := cmp.Or(inErr, outErr, command.Start()); err != nil {
		return err
	}
	watchdog := time.AfterFunc(startLimit, func() { kill(errors.New("the speech server did not start")) })
	defer watchdog.Stop()
	for reports := json.NewDecoder(out); ; {
		var report struct {
			Port    int
			Trouble string
		}
		if reports.Decode(&report) != nil {
			break
		}
		if report.Trouble != "" {
			trouble(report.Trouble)
			continue
		}
		watchdog.Stop()
		up()
		s.settle(report.Port, nil)
	}
	err = command.Wait()
	return cmp.Or(context.Cause(ctx), fmt.Errorf("the speech server stopped (%s)", cmp.Or(tail.LastLine(), fmt.Sprint(err))))
}

// install writes out the server's source, and returns Python's arguments.
func (s *Server) install() ([]string, error) {
	for _, path := range []string{s.files.Python, s.files.Piper} {
		if _, err := os.Stat(path); err != nil {
			return nil, fmt.Errorf("%s is missing; scripts/setup gets it", path)
		}
	}
	script := filepath.Join(s.files.Folder, "server.py")
	arguments := []string{"-I", script, "--piper", s.files.Piper}
	if s.files.XTTS != "" {
		arguments = append(arguments, "--xtts", s.files.XTTS, "--speaker", s.files.Speaker)
	}
	if s.files.Clone != "" {
		arguments = append(arguments, "--clone", s.files.Clone)
	}
	return arguments, config.WriteFile(script, voices.Server)
}

func (s *Server) settle(port int, down error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.port, s.down = port, down
	select {
	case <-s.settled:
	default:
		close(s.settled)
	}
}

// address waits for a server that is starting.
func (s *Server) address(ctx context.Context) (string, context.CancelCauseFunc, error) {
	s.mu.Lock()
	settled := s.settled
	s.mu.Unlock()
	select {
	case <-ctx.Done():
		return "", nil, ctx.Err()
	case <-settled:
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return fmt.Sprintf("http://127.0.0.1:%d/speak", s.port), s.kill, s.down
}

// Phrase is a request for speech.
type Phrase struct {
	Text   string  `json:"text"`
	Engine Engine  `json:"engine"`
	Speed  float64 `json:"speed"`
	// Steady takes the randomness out of Piper, so that the same words always sound the same.
	Steady bool `json:"steady"`
}

// Sound is mono audio.
type Sound struct {
	Rate    int
	Samples []float32
}

// Synthesise passes a phrase's sound to take as it is made. A server that hangs on it is restarted.
func (s *Server) Synthesise(ctx context.Context, phrase Phrase, take func(Sound)) error {
	address, kill, err := s.address(ctx)
	if err != nil {
		return err
	}
	defer time.AfterFunc(phraseLimit, func() { kill(errors.New("the speech server hung")) }).Stop()
	body, _ := json.Marshal(phrase)
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+s.token)
	response, err := s.client.Do(request)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	rate, err := strconv.Atoi(response.Header.Get("X-Sample-Rate"))
	if response.StatusCode != http.StatusOK || err != nil {
		cause, _ := io.ReadAll(io.LimitReader(response.Body, 512))
		return fmt.Errorf("the speech server refused: %s", cause)
	}
	var pending []byte
	for block := make([]byte, 64<<10); err == nil; {
		var read int
		read, err = response.Body.Read(block)
		pending = append(pending, block[:read]...)
		if samples := audio.FromBytes(pending); len(samples) > 0 {
			take(Sound{rate, samples})
			pending = pending[4*len(samples):]
		}
	}
	if !errors.Is(err, io.EOF) {
		return fmt.Errorf("the speech server broke off: %w", err)
	}
	return nil
}

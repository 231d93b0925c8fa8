// Package llmtest is a scripted Ollama server, for tests of faults and hostile replies.
package llmtest

import (
	"encoding/json"
	"hash/fnv"
	"math"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/ollama/ollama/api"
	"github.com/stretchr/testify/require"

	"outcry/internal/advisor/llm"
)

// Reply is what the scripted model does with one chat request.
type Reply struct {
	Text string
	// Hang sends Text and then waits until the client gives up.
	Hang bool
	// Unfinished ends the stream without its last message.
	Unfinished bool
	DoneReason string
	Load       time.Duration
	// Status, if set, fails the request with Text as the error.
	Status int
}

// Script decides the reply to a request, given its system text and prompt.
type Script func(system, prompt string) Reply

// Server holds the models "fast", "smart", "embed" and "vision".
type Server struct {
	URL string

	mu        sync.Mutex
	script    Script
	installed []api.ListModelResponse
	loaded    []api.ProcessModelResponse
	chats     []api.ChatRequest
}

// New starts a server that ends with the test.
func New(t testing.TB, script Script) *Server {
	s := &Server{script: script}
	for size, name := range []string{"embed", "fast", "vision", "smart"} {
		s.installed = append(s.installed, api.ListModelResponse{Name: name + ":latest", Digest: "digest-" + name, Size: int64(size)})
	}
	routes := http.NewServeMux()
	routes.HandleFunc("POST /api/chat", s.chat)
	routes.HandleFunc("POST /api/embed", embed)
	routes.HandleFunc("GET /api/version", s.serve(func() any { return map[string]string{"version": "0.24.0"} }))
	routes.HandleFunc("GET /api/tags", s.serve(func() any { return api.ListResponse{Models: s.installed} }))
	routes.HandleFunc("GET /api/ps", s.serve(func() any { return api.ProcessResponse{Models: s.loaded} }))
	server := httptest.NewServer(routes)
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	s.URL = server.URL
	return s
}

// Config points a client at the server.
func (s *Server) Config() llm.Config {
	return llm.Config{
		URL: s.URL, Timeout: time.Minute,
		Fast: llm.Model{Name: "fast", Context: 4096}, Smart: llm.Model{Name: "smart", Context: 8192},
		Embed: llm.Model{Name: "embed", Context: 512}, Vision: llm.Model{Name: "vision", Context: 8192},
	}
}

// Client is a client of the server.
func (s *Server) Client(t testing.TB) *llm.Client {
	client, err := llm.New(s.Config())
	require.NoError(t, err)
	return client
}

// Chats is every chat request so far.
func (s *Server) Chats() []api.ChatRequest {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.chats)
}

// SetScript changes the model's behaviour.
func (s *Server) SetScript(script Script) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.script = script
}

// SetLoaded changes what the server says is in memory.
func (s *Server) SetLoaded(models ...api.ProcessModelResponse) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.loaded = models
}

// Install puts a model ahead of any other of its name.
func (s *Server) Install(model api.ListModelResponse) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.installed = slices.Insert(s.installed, 0, model)
}

func (s *Server) serve(body func() any) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		_ = json.NewEncoder(w).Encode(body())
	}
}

func (s *Server) chat(w http.ResponseWriter, r *http.Request) {
	var request api.ChatRequest
	_ = json.NewDecoder(r.Body).Decode(&request)
	s.mu.Lock()
	s.chats = append(s.chats, request)
	script := s.script
	s.mu.Unlock()
	var reply Reply
	asked := 0
	if len(request.Messages) == 2 {
		system, prompt := request.Messages[0].Content, request.Messages[1].Content
		reply, asked = script(system, prompt), len(system)+len(prompt)
	}
	out := json.NewEncoder(w)
	if reply.Status != 0 {
		w.WriteHeader(reply.Status)
		_ = out.Encode(map[string]string{"error": reply.Text})
		return
	}
	for _, piece := range strings.SplitAfter(reply.Text, " ") {
		_ = out.Encode(api.ChatResponse{Message: api.Message{Content: piece}})
	}
	switch {
	case reply.Hang:
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	case !reply.Unfinished:
		_ = out.Encode(api.ChatResponse{Done: true, DoneReason: reply.DoneReason, Metrics: api.Metrics{
			PromptEvalCount: asked / 4, EvalCount: len(reply.Text) / 4, LoadDuration: reply.Load,
		}})
	}
}

// embed hashes words into a unit vector, so that texts are near when they share words.
func embed(w http.ResponseWriter, r *http.Request) {
	var request struct{ Input []string }
	_ = json.NewDecoder(r.Body).Decode(&request)
	var reply api.EmbedResponse
	for _, text := range request.Input {
		vector := make([]float32, 384)
		words := slices.Compact(slices.Sorted(strings.FieldsSeq(strings.ToLower(text))))
		for _, word := range words {
			hash := fnv.New32a()
			_, _ = hash.Write([]byte(word))
			vector[hash.Sum32()%384] = float32(1 / math.Sqrt(float64(len(words))))
		}
		reply.Embeddings = append(reply.Embeddings, vector)
	}
	_ = json.NewEncoder(w).Encode(reply)
}

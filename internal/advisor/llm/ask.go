package llm

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/ollama/ollama/api"
)

// Request is one question to a model.
type Request struct {
	Role Role
	// Member names the asker in the journal, such as "bear".
	Member string
	// System is the same on every call, so that Ollama's prefix cache holds it.
	System string
	Prompt string
	// Images are PNG or JPEG files, for the Vision role.
	Images    [][]byte
	Schema    Schema
	MaxTokens int
	// Temperature and Seed vary the answer; at zero it is the likeliest one.
	Temperature float64
	Seed        int
	// OnText is given the whole unvalidated reply so far, each time it grows.
	OnText func(soFar string)

	// loads marks a call that is expected to load its model first.
	loads bool
}

// Call is the record of one request, whether or not it succeeded.
type Call struct {
	Member          string        `json:"member"`
	Model           string        `json:"model"`
	System          string        `json:"system"`
	Prompt          string        `json:"prompt"`
	Reply           string        `json:"reply"`
	PromptTokens    int           `json:"prompt_tokens"`
	GeneratedTokens int           `json:"generated_tokens"`
	Took            time.Duration `json:"took_ns"`
	Load            time.Duration `json:"load_ns"`
	Error           string        `json:"error,omitempty"`
}

// Asker is what most callers need of a Client.
type Asker interface {
	Ask(ctx context.Context, request Request, into any) (Call, error)
}

// ErrCutShort means that a reply ended before the model had finished it.
var ErrCutShort = errors.New("the model's reply was cut short")

const (
	// maxBytesPerToken bounds a reply from a server that ignores the token limit.
	maxBytesPerToken = 64
	slowLoad         = 2 * time.Second
	// A reply gets the timeout once more for each longReply tokens that it may run to.
	longReply = 500
	// loadTime suits a large model on a slow disk. Ollama abandons a load whose request has gone.
	loadTime = 4 * time.Minute
)

var forever = &api.Duration{Duration: -1}

// Ask fills into from a complete reply that fits the schema, or fails.
func (c *Client) Ask(ctx context.Context, request Request, into any) (Call, error) {
	began := time.Now()
	call := Call{
		Member: request.Member, Model: c.models[request.Role].Name, Prompt: request.Prompt,
		System: request.System + "\nReply in JSON: " + request.Schema.sketch,
	}
	err := c.queue.run(ctx, func(ctx context.Context) error {
		return c.inPlace(ctx, request.Role, func() error { return c.chat(ctx, request, &call) })
	})
	if err == nil {
		err = request.Schema.decode([]byte(call.Reply), into)
	}
	if err != nil {
		call.Error = err.Error()
	}
	call.Took = time.Since(began)
	if call.Load > slowLoad && !c.visiting(request.Role) {
		c.slowLoad.Store(&Call{Model: call.Model, Load: call.Load})
	}
	return call, err
}

// chatRequest holds every option that would reload the model if it varied.
func (c *Client) chatRequest(role Role) *api.ChatRequest {
	model := c.models[role]
	request := &api.ChatRequest{
		Model: model.Name, Options: map[string]any{"num_ctx": model.Context}, KeepAlive: forever,
		// Without these, Ollama drops part of a long prompt and says nothing.
		Truncate: new(false), Shift: new(false),
	}
	if c.visiting(role) {
		request.KeepAlive = &api.Duration{}
	}
	return request
}

func (c *Client) chat(ctx context.Context, request Request, call *Call) error {
	if request.MaxTokens <= 0 {
		return fmt.Errorf("the request of %q has no token limit", request.Member)
	}
	limit := c.timeout * time.Duration(1+request.MaxTokens/longReply)
	if request.loads || c.visiting(request.Role) {
		limit += loadTime
	}
	ctx, cancel := within(ctx, limit)
	defer cancel()
	question := api.Message{Role: "user", Content: call.Prompt}
	for _, image := range request.Images {
		question.Images = append(question.Images, image)
	}
	chat := c.chatRequest(request.Role)
	chat.Messages = []api.Message{{Role: "system", Content: call.System}, question}
	chat.Format, chat.Think = json.RawMessage(request.Schema.json), &api.ThinkValue{Value: false}
	chat.Options["num_predict"], chat.Options["temperature"], chat.Options["seed"] = request.MaxTokens, request.Temperature, request.Seed

	var reply strings.Builder
	var last api.ChatResponse
	err := c.ollama.Chat(ctx, chat, func(part api.ChatResponse) error {
		if reply.Len()+len(part.Message.Content) > request.MaxTokens*maxBytesPerToken {
			return errors.New("it ignored the token limit")
		}
		last = part
		reply.WriteString(part.Message.Content)
		if request.OnText != nil {
			request.OnText(reply.String())
		}
		return nil
	})
	call.Reply, call.Load = reply.String(), last.LoadDuration
	call.PromptTokens, call.GeneratedTokens = last.PromptEvalCount, last.EvalCount
	switch {
	case err != nil || ctx.Err() != nil && !last.Done:
		return c.explain(ctx, err)
	case !last.Done:
		return ErrCutShort
	case last.DoneReason == "length":
		return fmt.Errorf("%w at its limit of %d tokens", ErrCutShort, request.MaxTokens)
	}
	return nil
}

// Embed returns a unit vector for each text. A text beyond the model's context is an error.
func (c *Client) Embed(ctx context.Context, texts []string) (vectors [][]float32, err error) {
	err = c.queue.run(ctx, func(ctx context.Context) error {
		if _, err := c.Installed(ctx, Embed); err != nil {
			return err
		}
		ctx, cancel := c.bounded(ctx)
		defer cancel()
		model := c.models[Embed]
		reply, err := c.ollama.Embed(ctx, &api.EmbedRequest{
			Model: model.Name, Input: texts, Truncate: new(false), KeepAlive: forever, Options: map[string]any{"num_ctx": model.Context},
		})
		if err != nil {
			return c.explain(ctx, err)
		}
		if len(reply.Embeddings) != len(texts) {
			return ErrBadReply
		}
		vectors = reply.Embeddings
		return nil
	})
	return vectors, err
}

// Package llm is the one way to a model. Each model has one fixed set of
// options, so that Ollama never reloads it; each reply is held to a schema, a
// token limit and a deadline; and no request goes to a cloud-hosted model.
package llm

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/ollama/ollama/api"
	"golang.org/x/sync/semaphore"
)

// Role is the job that a model does.
type Role string

// The roles. The vision model is loaded only for its call, in the smart model's place.
const (
	Fast   Role = "fast"
	Smart  Role = "smart"
	Embed  Role = "embed"
	Vision Role = "vision"
)

// Model is an Ollama model with the context size that it always runs at.
type Model struct {
	Name    string
	Context int
}

// Config says where the models are. A role without a name has no model.
type Config struct {
	URL                        string
	Fast, Smart, Embed, Vision Model
	// Timeout bounds one call, with its wait in Ollama's queue.
	Timeout time.Duration
	// GPU says that a model running on the CPU is a fault to announce.
	GPU bool
}

// ErrUnavailable means that no Ollama server answered.
var ErrUnavailable = errors.New("the model server is not answering")

// Client talks to one Ollama server. It is safe for concurrent use.
type Client struct {
	ollama  *api.Client
	url     string
	models  map[Role]Model
	timeout time.Duration
	gpu     bool
	queue   queue
	// smartPlace is shared by the smart model's calls, and taken whole by the vision model.
	smartPlace *semaphore.Weighted
	// slowLoad is the last call that had to wait for its model to load.
	slowLoad atomic.Pointer[Call]
}

const wholePlace = 1 << 20

var cloudTag = regexp.MustCompile(`(?i):([^/:]*-)?cloud\s*$`)

// New checks the configuration and contacts nothing.
func New(config Config) (*Client, error) {
	address, err := url.Parse(config.URL)
	if err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
		return nil, fmt.Errorf("%q is not an Ollama address like http://127.0.0.1:11434", config.URL)
	}
	if strings.HasSuffix("."+strings.TrimSuffix(strings.ToLower(address.Hostname()), "."), ".ollama.com") {
		return nil, errCloud(config.URL)
	}
	if config.Timeout <= 0 {
		return nil, errors.New("the models' timeout must be above zero")
	}
	models := map[Role]Model{Fast: config.Fast, Smart: config.Smart, Embed: config.Embed, Vision: config.Vision}
	for role, model := range models {
		switch {
		case model.Name == "":
			delete(models, role)
		case cloudTag.MatchString(model.Name):
			return nil, errCloud(model.Name)
		case model.Context <= 0:
			return nil, fmt.Errorf("the %s model needs a context size", role)
		}
	}
	shareContexts(models)
	// Neither a proxy nor a redirect may carry a prompt elsewhere.
	direct := &http.Client{
		Transport:     &http.Transport{MaxIdleConnsPerHost: 8, IdleConnTimeout: time.Minute},
		CheckRedirect: func(*http.Request, []*http.Request) error { return errors.New("redirects are refused") },
	}
	return &Client{
		ollama: api.NewClient(address, direct), url: address.Redacted(), models: models,
		timeout: config.Timeout, gpu: config.GPU, smartPlace: semaphore.NewWeighted(wholePlace),
	}, nil
}

// shareContexts gives a model with two roles one size, since a change reloads it.
func shareContexts(models map[Role]Model) {
	for role, model := range models {
		for _, other := range models {
			if sameModel(model.Name, other.Name) {
				model.Context = max(model.Context, other.Context)
			}
		}
		models[role] = model
	}
}

func sameModel(a, b string) bool {
	return strings.EqualFold(strings.TrimSuffix(a, ":latest"), strings.TrimSuffix(b, ":latest"))
}

func errCloud(name string) error {
	return fmt.Errorf("%s is hosted in the cloud, and Outcry uses only models on your own machines", name)
}

// Has reports whether a model is configured for the role.
func (c *Client) Has(role Role) bool { return c.models[role].Name != "" }

// Installed is a model as the server holds it.
type Installed struct {
	Name   string `json:"name"`
	Digest string `json:"digest"`
	Bytes  int64  `json:"bytes"`
}

// Installed looks up the role's model. Every call does so first, since a local
// name can be pointed at a cloud model at any time.
func (c *Client) Installed(ctx context.Context, role Role) (Installed, error) {
	if !c.Has(role) {
		return Installed{}, fmt.Errorf("no %s model is configured", role)
	}
	name := c.models[role].Name
	ctx, cancel := c.bounded(ctx)
	defer cancel()
	list, err := c.ollama.List(ctx)
	if err != nil {
		return Installed{}, c.explain(ctx, err)
	}
	at := slices.IndexFunc(list.Models, func(m api.ListModelResponse) bool { return sameModel(m.Name, name) })
	if at < 0 {
		return Installed{}, fmt.Errorf(`the %s model %s is not installed; "outcry models pull" gets it`, role, name)
	}
	found := list.Models[at]
	if found.RemoteHost != "" || found.RemoteModel != "" {
		return Installed{}, errCloud(name)
	}
	return Installed{Name: name, Digest: found.Digest, Bytes: found.Size}, nil
}

func (c *Client) bounded(ctx context.Context) (context.Context, context.CancelFunc) {
	return within(ctx, c.timeout)
}

func within(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, limit, fmt.Errorf("the model gave no answer within %s", limit))
}

// explain turns a transport error into one that can be read aloud.
func (c *Client) explain(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if _, unreachable := errors.AsType[*net.OpError](err); unreachable {
		return fmt.Errorf("%w at %s", ErrUnavailable, c.url)
	}
	if status, refused := errors.AsType[api.StatusError](err); refused && status.ErrorMessage != "" {
		return fmt.Errorf("the model server said: %.200s", status.ErrorMessage)
	}
	return fmt.Errorf("the model server failed: %.200s", err.Error())
}

package llm

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/ollama/ollama/api"
)

var residents = []Role{Smart, Fast, Embed}

// Warm loads the models to stay, and checks that the chat models keep to a
// schema. The largest goes first, since Ollama evicts to make room for a large one.
func (c *Client) Warm(ctx context.Context) error {
	// Nothing overtakes this, since an interrupted load starts again from nothing.
	ctx = context.WithValue(ctx, urgencyKey{}, Spoken)
	roles, sizes := c.residentRoles(), map[Role]int64{}
	for _, role := range roles {
		installed, err := c.Installed(ctx, role)
		if err != nil {
			return err
		}
		sizes[role] = installed.Bytes
	}
	slices.SortStableFunc(roles, func(a, b Role) int { return cmp.Compare(sizes[b], sizes[a]) })
	for _, role := range roles {
		if err := c.probe(ctx, role); err != nil {
			return fmt.Errorf("the %s model %s failed its check: %w", role, c.models[role].Name, err)
		}
	}
	c.slowLoad.Store(nil)
	return nil
}

func (c *Client) residentRoles() []Role {
	return slices.DeleteFunc(slices.Clone(residents), func(role Role) bool { return !c.Has(role) })
}

func (c *Client) probe(ctx context.Context, role Role) error {
	if role == Embed {
		_, err := c.Embed(ctx, []string{"ready"})
		return err
	}
	_, err := c.Ask(ctx, Request{
		Role: role, Member: "probe", System: "You are being checked.", Prompt: "Describe the sea.",
		Schema: Object(Key("ready", Enum("yes"))), MaxTokens: 32, loads: true,
	}, &struct{}{})
	return err
}

// visiting reports a model that must borrow the smart model's memory.
func (c *Client) visiting(role Role) bool {
	return role == Vision && !slices.ContainsFunc(residents, func(resident Role) bool {
		return sameModel(c.models[resident].Name, c.models[role].Name)
	})
}

// inPlace runs a call once its model is known to be local and has room on the card.
func (c *Client) inPlace(ctx context.Context, role Role, call func() error) error {
	if _, err := c.Installed(ctx, role); err != nil {
		return err
	}
	swap := c.visiting(role) && c.Has(Smart)
	var share int64
	switch {
	case swap:
		share = wholePlace
	case role == Smart:
		share = 1
	default:
		return call()
	}
	if c.smartPlace.Acquire(ctx, share) != nil {
		return context.Cause(ctx)
	}
	defer c.smartPlace.Release(share)
	if swap {
		// Neither step is vital: Ollama evicts when it must, and Keep reloads what is missing.
		_ = c.keepFor(ctx, Smart, &api.Duration{})
		defer func() { _ = c.keepFor(ctx, Smart, forever) }()
	}
	return call()
}

// keepFor loads a model, or unloads it when the time is zero.
func (c *Client) keepFor(ctx context.Context, role Role, duration *api.Duration) error {
	ctx, cancel := within(ctx, c.timeout+loadTime)
	defer cancel()
	request := c.chatRequest(role)
	request.KeepAlive = duration
	return c.ollama.Chat(ctx, request, func(api.ChatResponse) error { return nil })
}

// Loaded is a model in the server's memory.
type Loaded struct {
	Name string `json:"name"`
	// Role is empty for a model that something else loaded.
	Role     Role  `json:"role,omitempty"`
	Bytes    int64 `json:"bytes"`
	GPUBytes int64 `json:"gpu_bytes"`
	Context  int   `json:"context"`
}

// Loaded lists what the server really holds.
func (c *Client) Loaded(ctx context.Context) ([]Loaded, error) {
	ctx, cancel := c.bounded(ctx)
	defer cancel()
	running, err := c.ollama.ListRunning(ctx)
	if err != nil {
		return nil, c.explain(ctx, err)
	}
	loaded := make([]Loaded, len(running.Models))
	for i, model := range running.Models {
		loaded[i] = Loaded{Name: model.Name, Bytes: model.Size, GPUBytes: model.SizeVRAM, Context: model.ContextLength}
		for _, role := range []Role{Vision, Embed, Fast, Smart} {
			if sameModel(c.models[role].Name, model.Name) {
				loaded[i].Role = role
			}
		}
	}
	return loaded, nil
}

package llm

import (
	"context"
	"fmt"
	"slices"
	"time"

	"outcry/internal/sleep"
)

// maxReloads is how often in a row Keep reloads models that do not stay.
const maxReloads = 3

// Keep warms the models and then checks them at an interval until ctx ends. It
// reloads what has gone, and announces each trouble once, when it begins.
func (c *Client) Keep(ctx context.Context, every time.Duration, announce func(text string)) {
	keeper := keeper{client: c}
	var known []string
	for {
		troubles := keeper.check(ctx)
		if ctx.Err() != nil {
			return
		}
		for _, trouble := range troubles {
			if !slices.Contains(known, trouble) {
				announce(trouble)
			}
		}
		known = troubles
		if !sleep.For(ctx, every) {
			return
		}
	}
}

type keeper struct {
	client  *Client
	checked bool
	reloads int
}

func (k *keeper) check(ctx context.Context) (troubles []string) {
	c := k.client
	if slow := c.slowLoad.Swap(nil); slow != nil {
		troubles = append(troubles, fmt.Sprintf("The model %s had to be loaded again, which took %.0f seconds. Something else may be using Ollama.", slow.Model, slow.Load.Seconds()))
	}
	loaded, err := c.Loaded(ctx)
	switch {
	case err != nil:
		k.checked, k.reloads = false, 0
	case k.checked && c.allAmong(loaded):
		k.reloads = 0
	case k.checked && k.reloads >= maxReloads:
		troubles = append(troubles, "The models do not fit in memory together, so answers will be slow. Choose a smaller smart model.")
	default:
		err = c.Warm(ctx)
		k.checked, k.reloads = err == nil, k.reloads+1
		if err == nil {
			loaded, err = c.Loaded(ctx)
		}
	}
	if err != nil {
		return append(troubles, fmt.Sprintf("The models are not ready: %v. Every other command still works.", err))
	}
	for _, model := range loaded {
		if c.gpu && model.Role != "" && model.GPUBytes < model.Bytes {
			troubles = append(troubles, fmt.Sprintf("The %s model has spilled to the CPU, with %d%% left on the GPU, so answers will be slow.", model.Role, 100*model.GPUBytes/model.Bytes))
		}
	}
	return troubles
}

// allAmong reports that every resident model is loaded, or has lent its place to the vision model.
func (c *Client) allAmong(loaded []Loaded) bool {
	for _, role := range c.residentRoles() {
		if !slices.ContainsFunc(loaded, func(model Loaded) bool {
			return sameModel(model.Name, c.models[role].Name) || role == Smart && model.Role == Vision
		}) {
			return false
		}
	}
	return true
}

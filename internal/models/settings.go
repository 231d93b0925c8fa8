package models

import (
	"cmp"
	"net/url"
	"os"

	"outcry/internal/config"
	"outcry/internal/notes/yamldoc"
)

// unsizedContext is for a model that the user gave a role that the profile leaves empty.
const unsizedContext = 8192

// choices is the models section of config.yaml.
type choices struct {
	Profile string `yaml:"profile"`
	Ollama  string `yaml:"ollama"`
	Roles
}

func (c *choices) Validate() error {
	if c.Profile != "" {
		if _, err := OpenProfile("", c.Profile); err != nil {
			return yamldoc.KeyError{Key: "profile", Problem: "is wrong: " + err.Error()}
		}
	}
	if address, err := url.Parse(c.Ollama); c.Ollama != "" && (err != nil || address.Host == "") {
		return yamldoc.KeyError{Key: "ollama", Problem: "must be an address like http://127.0.0.1:11434"}
	}
	if c.Timeout < 0 {
		return yamldoc.KeyError{Key: "timeout", Problem: "cannot be negative"}
	}
	for key, role := range map[string]Role{"fast": c.Fast, "smart": c.Smart, "embed": c.Embed, "vision": c.Vision} {
		if role.Context < 0 {
			return yamldoc.KeyError{Key: key + ".context", Problem: "cannot be negative"}
		}
	}
	return nil
}

// Open is the kit of the profile that OUTCRY_PROFILE or the settings name, or
// else of the one that suits this machine, with the user's own choice of models.
func Open(home config.Home, settings *config.Settings) (*Kit, error) {
	var chosen choices
	if err := settings.Section("models", &chosen); err != nil {
		return nil, err
	}
	name := cmp.Or(os.Getenv("OUTCRY_PROFILE"), chosen.Profile)
	if name == "" {
		name = profileFor(FindGPU(), home.Cache)
	}
	kit, err := OpenProfile(home.Cache, name)
	if err != nil {
		return nil, err
	}
	kit.ollamaURL = chosen.Ollama
	kit.Roles = Roles{
		Fast: chosen.Fast.or(kit.Fast), Smart: chosen.Smart.or(kit.Smart),
		Embed: chosen.Embed.or(kit.Embed), Vision: chosen.Vision.or(kit.Vision),
		Timeout: cmp.Or(chosen.Timeout, kit.Timeout),
	}
	return kit, nil
}

func (r Role) or(fallback Role) Role {
	return Role{Model: cmp.Or(r.Model, fallback.Model), Context: cmp.Or(r.Context, fallback.Context, unsizedContext)}
}

package config

import (
	"bytes"
	"fmt"
	"io/fs"
	"sync"

	defaults "outcry/config"
	"outcry/internal/notes/yamldoc"
)

// Settings is config.yaml laid over the defaults.
type Settings struct{ user *yamldoc.Document }

func defaultSettings() []byte {
	var sections [][]byte
	names, _ := fs.Glob(defaults.Files, "settings/*.yaml")
	for _, name := range names {
		section, _ := defaults.Files.ReadFile(name)
		sections = append(sections, section)
	}
	return bytes.Join(sections, []byte("\n"))
}

var defaultDocument = sync.OnceValues(func() (*yamldoc.Document, error) {
	return yamldoc.Parse("the default settings", defaultSettings())
})

// Defaults is the settings of a user who has changed nothing.
func Defaults() *Settings { return &Settings{user: &yamldoc.Document{}} }

// Load reads config.yaml and refuses a section that nothing would read.
func Load(home Home) (*Settings, error) {
	user, err := yamldoc.Read(home.File())
	if err != nil {
		return nil, err
	}
	known, err := defaultDocument()
	if err != nil {
		return nil, err
	}
	for _, key := range user.Keys() {
		if !known.Has(key) {
			return nil, user.Errorf([]string{key}, "unknown key %q", key)
		}
	}
	return &Settings{user: user}, nil
}

// Section fills a package's settings from the default of one top-level key,
// then from the user's. If the type has a method Validate() error, it is called.
func (s *Settings) Section(key string, into any) error {
	known, err := defaultDocument()
	if err != nil {
		return err
	}
	if !known.Has(key) {
		return fmt.Errorf("there is no settings section %q", key)
	}
	if err := known.Decode(into, key); err != nil {
		return err
	}
	if err := s.user.Decode(into, key); err != nil {
		return err
	}
	return s.user.Validate(into, key)
}

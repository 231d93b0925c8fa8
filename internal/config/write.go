package config

import (
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"

	"outcry/internal/notes/yamldoc"
)

// WriteFile replaces a private file in one step, so that a crash leaves the
// old text or the new. A symbolic link is followed, not replaced.
func WriteFile(path string, text []byte) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return renameio.WriteFile(path, text, 0o600)
}

// Set records one value in config.yaml and keeps the rest of the file as it is.
func Set(home Home, value any, path ...string) error {
	text, err := yamldoc.ReadText(home.File())
	if err != nil {
		return err
	}
	if text, err = yamldoc.Set(home.File(), text, value, path...); err != nil {
		return err
	}
	return WriteFile(home.File(), text)
}

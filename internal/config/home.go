// Package config finds Outcry's files and reads config.yaml. Each package
// declares its own settings type and asks for its section.
package config

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	defaults "outcry/config"
	"outcry/internal/market"
)

// Home is where one installation keeps its files.
type Home struct {
	// Config holds config.yaml, the keys and notes/.
	Config string
	// Data holds the databases and the inbox.
	Data string
	// State holds logs.
	State string
	// Runtime holds the control socket.
	Runtime string
	// Cache holds models, tools and bars, which can all be fetched again.
	Cache string
}

// FindHome follows XDG, unless OUTCRY_HOME names one folder for all but the cache.
func FindHome() (Home, error) {
	user, err := os.UserHomeDir()
	if err != nil {
		return Home{}, err
	}
	xdg := func(variable, fallback string) string {
		if folder := os.Getenv(variable); filepath.IsAbs(folder) {
			return filepath.Join(folder, "outcry")
		}
		return filepath.Join(user, fallback, "outcry")
	}
	cache := xdg("XDG_CACHE_HOME", ".cache")
	if folder := os.Getenv("OUTCRY_HOME"); folder != "" {
		// Only a shell expands the tilde; a unit file or quotation marks leave it.
		if inside, found := strings.CutPrefix(folder, "~/"); found {
			folder = filepath.Join(user, inside)
		}
		folder, err = filepath.Abs(folder)
		return HomeIn(folder, cache), err
	}
	// The socket does not go under XDG_RUNTIME_DIR, which a service without a
	// login, cron and ssh do not agree on.
	state := xdg("XDG_STATE_HOME", ".local/state")
	return Home{
		Config: xdg("XDG_CONFIG_HOME", ".config"), Data: xdg("XDG_DATA_HOME", ".local/share"),
		State: state, Runtime: state, Cache: cache,
	}, nil
}

// HomeIn puts everything but the cache in one folder.
func HomeIn(folder, cache string) Home {
	return Home{Config: folder, Data: folder, State: folder, Runtime: folder, Cache: cache}
}

// File is the path of config.yaml.
func (h Home) File() string { return filepath.Join(h.Config, "config.yaml") }

// Keys is the path of the private file of Alpaca keys.
func (h Home) Keys() string { return filepath.Join(h.Config, "keys.yaml") }

// Socket is the path of the daemon's control socket.
func (h Home) Socket() string { return filepath.Join(h.Runtime, "control.sock") }

// Log is the path of the daemon's log.
func (h Home) Log() string { return filepath.Join(h.State, "logs", "outcry.log") }

// Notes is the folder of the strategy note, the theses and the user's own notes.
func (h Home) Notes() string { return filepath.Join(h.Config, "notes") }

// Inbox is where the user drops broker files.
func (h Home) Inbox() string { return filepath.Join(h.Data, "inbox") }

// Account is the folder of one account's journal, latch and lock.
func (h Home) Account(kind market.AccountKind) string {
	return filepath.Join(h.Data, "accounts", string(kind))
}

// Journal is the path of one account's journal.
func (h Home) Journal(kind market.AccountKind) string {
	return filepath.Join(h.Account(kind), "journal.db")
}

// Prepare makes the folders, and writes the default settings and notes where
// there are none. A note that the user deleted is not brought back.
func (h Home) Prepare() error {
	for _, folder := range []string{h.Config, h.State, h.Runtime, h.Inbox()} {
		if err := os.MkdirAll(folder, 0o700); err != nil {
			return err
		}
	}
	if missing(h.File()) {
		if err := WriteFile(h.File(), defaultSettings()); err != nil {
			return err
		}
	}
	if !missing(filepath.Join(h.Notes(), "strategy.md")) {
		return nil
	}
	return h.writeExampleNotes()
}

func (h Home) writeExampleNotes() error {
	return fs.WalkDir(defaults.Files, "notes", func(name string, entry fs.DirEntry, err error) error {
		target := filepath.Join(h.Config, name)
		if err != nil || entry.IsDir() || !missing(target) {
			return err
		}
		text, err := defaults.Files.ReadFile(name)
		if err != nil {
			return err
		}
		return WriteFile(target, text)
	})
}

func missing(path string) bool {
	_, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist)
}

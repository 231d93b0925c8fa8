package backup

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"outcry/internal/config"
)

const (
	// NamePrefix opens the usual name of a backup.
	NamePrefix     = "outcry-backup-"
	replacedFolder = "replaced"
	scratchPattern = ".scratch-*"
)

// ofConfig is what is saved of the settings folder. A WAV file there is a voice to clone.
var ofConfig = []string{"config.yaml", "notes", "evals", "*.wav"}

// leftOut is what else may lie beside the data, above all when OUTCRY_HOME puts everything in one folder.
var leftOut = []string{"*keys.yaml*", "*.key", "logs", "*.address", NamePrefix + "*", replacedFolder}

// transient files mean nothing away from the process that made them. The latch is
// among them, so that an old one that was clear can never undo a halt.
var transient = []string{".*", "latch", "*.lock", "*.db-wal", "*.db-shm", "*.db-journal"}

func matchesAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matched, _ := path.Match(pattern, name)
		return matched
	})
}

// placeOf is where a name in a backup lies in a home, and whether a backup may hold it.
func placeOf(home config.Home, name string) (string, bool) {
	parts := strings.Split(name, "/")
	switch {
	case !filepath.IsLocal(name) || path.Clean(name) != name:
		return "", false
	case slices.ContainsFunc(parts, func(part string) bool { return matchesAny(transient, part) }):
		return "", false
	case parts[0] != "data" || len(parts) == 1:
		return filepath.Join(home.Config, name), matchesAny(ofConfig, parts[0])
	}
	return filepath.Join(home.Data, filepath.Join(parts[1:]...)), !matchesAny(slices.Concat(ofConfig, leftOut), parts[1])
}

// contents names every file to save. Links are followed, since the notes are often one to a vault.
func contents(home config.Home) ([]string, error) {
	var names []string
	// Neither the keys nor the cache is saved, whatever name leads to it.
	var barred []fs.FileInfo
	for _, path := range []string{home.Keys(), home.Cache} {
		if info, err := os.Stat(path); err == nil {
			barred = append(barred, info)
		}
	}
	var visit func(name, place string, barred []fs.FileInfo) error
	visit = func(name, place string, barred []fs.FileInfo) error {
		info, err := os.Stat(place)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return nil
		case err != nil:
			return err
		case slices.ContainsFunc(barred, func(other fs.FileInfo) bool { return os.SameFile(info, other) }):
			return nil
		case info.Mode().IsRegular():
			names = append(names, name)
			return nil
		case !info.IsDir():
			return nil
		}
		entries, err := os.ReadDir(place)
		for _, entry := range entries {
			child := path.Join(name, entry.Name())
			if inner, saved := placeOf(home, child); saved && err == nil {
				// A folder is barred below itself, which ends a loop of links.
				err = visit(child, inner, append(barred, info))
			}
		}
		return err
	}
	err := errors.Join(visit("", home.Config, barred), visit("data", home.Data, barred))
	return names, err
}

func isDatabase(name string) bool {
	return path.Ext(name) == ".db" && strings.HasPrefix(name, "data/") && !strings.HasPrefix(name, "data/inbox/")
}

// Databases is the path of every database in a home.
func Databases(home config.Home) ([]string, error) {
	names, err := contents(home)
	var paths []string
	for _, name := range names {
		if isDatabase(name) {
			place, _ := placeOf(home, name)
			paths = append(paths, place)
		}
	}
	return paths, err
}

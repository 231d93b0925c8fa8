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

// leftOut is what may lie beside the data, above all when OUTCRY_HOME puts everything in one folder.
var leftOut = []string{"config.yaml*", "notes", "*keys.yaml*", "logs", "*.address", NamePrefix + "*", replacedFolder}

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
	case name == "config.yaml":
		return home.File(), true
	case len(parts) < 2 || !filepath.IsLocal(name) || path.Clean(name) != name:
		return "", false
	case slices.ContainsFunc(parts, func(part string) bool { return matchesAny(transient, part) }):
		return "", false
	case parts[0] == "notes":
		return filepath.Join(home.Notes(), filepath.Join(parts[1:]...)), true
	}
	return filepath.Join(home.Data, filepath.Join(parts[1:]...)), parts[0] == "data" && !matchesAny(leftOut, parts[1])
}

// contents names every file to save. Links are followed, since the notes are often one to a vault.
func contents(home config.Home) ([]string, error) {
	names := []string{"config.yaml"}
	// Neither the keys nor the cache is saved, whatever name leads to it.
	var barred []fs.FileInfo
	for _, path := range []string{home.Keys(), home.Cache} {
		if info, err := os.Stat(path); err == nil {
			barred = append(barred, info)
		}
	}
	var visit func(name, path string, barred []fs.FileInfo) error
	visit = func(name, path string, barred []fs.FileInfo) error {
		info, err := os.Stat(path)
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
		entries, err := os.ReadDir(path)
		for _, entry := range entries {
			child := name + "/" + entry.Name()
			if place, saved := placeOf(home, child); saved && err == nil {
				// A folder is barred below itself, which ends a loop of links.
				err = visit(child, place, append(barred, info))
			}
		}
		return err
	}
	err := errors.Join(visit("notes", home.Notes(), barred), visit("data", home.Data, barred))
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

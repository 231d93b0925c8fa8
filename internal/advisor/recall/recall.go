// Package recall finds passages in the user's notes, by their words and by
// their meaning, and names the note that each came from.
package recall

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"outcry/internal/advisor/llm"
	"outcry/internal/notes"
	"outcry/internal/notes/yamldoc"
)

// Embedder is the embedding model.
type Embedder interface {
	Embed(ctx context.Context, texts []string) ([][]float32, error)
	Installed(ctx context.Context, role llm.Role) (llm.Installed, error)
}

// Shelf keeps vectors from one run to the next, by a hash of model and text.
type Shelf interface {
	Vectors(ctx context.Context, keys []string) (map[string][]float32, error)
	KeepVectors(ctx context.Context, vectors map[string][]float32) error
}

// Index reads a notes folder, and notices saves at each search.
type Index struct {
	folder string
	model  Embedder
	shelf  Shelf

	mu    sync.Mutex
	files map[string]file
	// vectors belong to the model of this digest.
	digest  string
	vectors map[*Passage][]float32
}

type file struct {
	modified time.Time
	size     int64
	passages []*Passage
	err      error
}

// New makes an index of a folder, which may be an Obsidian vault.
func New(folder string, model Embedder, shelf Shelf) *Index {
	return &Index{folder: folder, model: model, shelf: shelf}
}

// ownNotes are lists that Outcry reads for itself, with examples that are nobody's view.
var ownNotes = []string{"ladder.md", "earnings.md"}

func wanted(source string) bool {
	return slices.Contains([]string{".md", ".txt"}, strings.ToLower(filepath.Ext(source))) &&
		!slices.Contains(ownNotes, source) && !strings.HasSuffix(source, ".draft.md")
}

// scan returns every passage in path order, and a warning for each note that could not be read.
func (x *Index) scan() (passages []*Passage, warnings []string) {
	x.mu.Lock()
	defer x.mu.Unlock()
	files := make(map[string]file, len(x.files))
	// The separator follows a folder that is itself a link to a vault.
	root := x.folder + string(filepath.Separator)
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		source := filepath.ToSlash(strings.TrimPrefix(path, root))
		switch {
		case err != nil:
			warnings = append(warnings, fmt.Sprintf("Some notes were left out: %v.", err))
		case source != "" && strings.HasPrefix(entry.Name(), "."):
			if entry.IsDir() {
				return filepath.SkipDir
			}
		case !entry.IsDir() && wanted(source):
			note := x.files[source].refreshed(path, source)
			if files[source] = note; note.err != nil {
				warnings = append(warnings, fmt.Sprintf("A note was left out: %v.", note.err))
			}
			passages = append(passages, note.passages...)
		}
		return nil
	})
	for source, old := range x.files {
		if now := files[source]; len(now.passages) == 0 || len(old.passages) > 0 && now.passages[0] != old.passages[0] {
			for _, passage := range old.passages {
				delete(x.vectors, passage)
			}
		}
	}
	x.files = files
	return passages, warnings
}

func (f file) refreshed(path, source string) file {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return file{err: err}
	}
	if f.err == nil && info.ModTime().Equal(f.modified) && info.Size() == f.size {
		return f
	}
	text, err := yamldoc.ReadText(path)
	if err != nil {
		return file{err: err}
	}
	return file{modified: info.ModTime(), size: info.Size(), passages: split(source, prose(source, text))}
}

// prose leaves out front matter, except a thesis's, where it is the substance.
func prose(source string, text []byte) string {
	note, err := notes.Parse(source, text)
	switch {
	case err != nil:
		return string(text)
	case !strings.HasPrefix(source, "theses/"):
		return note.Body
	}
	var example string
	if note.Front.Decode(&example, "example") == nil && example == "true" {
		return ""
	}
	for _, key := range []string{"edge", "bull", "bear"} {
		var view string
		if note.Front.Decode(&view, key) == nil && view != "" {
			note.Body = key + ": " + view + "\n\n" + note.Body
		}
	}
	return note.Body
}

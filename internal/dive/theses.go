package dive

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	defaults "outcry/config"
	"outcry/internal/advisor/committee"
	"outcry/internal/config"
	"outcry/internal/market/symbols"
	"outcry/internal/notes"
	"outcry/internal/trading/ladder"
)

// Theses is the thesis notes and the ladder in a notes folder. They are read afresh each time.
type Theses struct{ Notes string }

var tickerPattern = regexp.MustCompile(`^[A-Z]{1,5}(\.[A-Z])?$`)

// Symbol reads a ticker in any case, or the name of a well-known company.
func Symbol(text string) (string, error) {
	symbol := strings.ToUpper(strings.TrimPrefix(strings.TrimSpace(text), "$"))
	if _, known := symbols.Find(symbol); known {
		return symbol, nil
	}
	for _, listing := range symbols.All() {
		if slices.ContainsFunc(listing.Names, func(name string) bool { return strings.EqualFold(name, symbol) }) {
			return listing.Symbol, nil
		}
	}
	if !tickerPattern.MatchString(symbol) {
		return "", fmt.Errorf("%.40q is not a symbol like NVDA", text)
	}
	return symbol, nil
}

const draftSuffix = ".draft.md"

func (t Theses) path(name string) string { return filepath.Join(t.Notes, "theses", name) }

// files maps each symbol to its notes. A file may be named in any case, or for the company.
func (t Theses) files() (map[string][]string, error) {
	entries, err := os.ReadDir(t.path(""))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	files := map[string][]string{}
	for _, entry := range entries {
		if name, isNote := strings.CutSuffix(strings.ToLower(entry.Name()), ".md"); isNote {
			if symbol, err := Symbol(name); err == nil {
				files[symbol] = append(files[symbol], t.path(entry.Name()))
			}
		}
	}
	return files, nil
}

var errNoThesis = errors.New("there is no thesis")

func (t Theses) read(symbol string) (ladder.Thesis, error) {
	files, err := t.files()
	if err != nil {
		return ladder.Thesis{}, err
	}
	return readSole(symbol, files[symbol])
}

func readSole(symbol string, paths []string) (ladder.Thesis, error) {
	switch len(paths) {
	case 0:
		return ladder.Thesis{}, fmt.Errorf("%w on %s; write one in notes/theses/%[2]s.md, or ask me to draft it", errNoThesis, symbol)
	case 1:
		return readThesis(symbol, paths[0])
	}
	return ladder.Thesis{}, fmt.Errorf("%s and %s are both on %s; keep one", paths[0], paths[1], symbol)
}

func readThesis(symbol, path string) (ladder.Thesis, error) {
	note, err := notes.Read(path)
	if err != nil {
		return ladder.Thesis{}, err
	}
	return ladder.ParseThesis(symbol, note)
}

// ladder is the user's, or the shipped one if they have none.
func (t Theses) ladder() (ladder.Ladder, error) {
	note, err := notes.Read(filepath.Join(t.Notes, "ladder.md"))
	if errors.Is(err, fs.ErrNotExist) {
		shipped, _ := defaults.Files.ReadFile("notes/ladder.md")
		note, err = notes.Parse("the default ladder", shipped)
	}
	if err != nil {
		return ladder.Ladder{}, err
	}
	return ladder.Parse(note)
}

// standing is the thesis as the committee sees it, or nil if the user has none.
func (t Theses) standing(symbol string) (*committee.Thesis, error) {
	thesis, err := t.read(symbol)
	if err != nil && !errors.Is(err, errNoThesis) {
		return nil, err
	}
	var view *committee.Thesis
	if err == nil && !thesis.Example {
		view = &committee.Thesis{Intact: thesis.Intact, Edge: thesis.Edge, Bull: thesis.Bull, Bear: thesis.Bear}
	}
	return view, nil
}

// Approve makes a draft the standing thesis, and returns its path. It replaces only the example.
func (t Theses) Approve(symbol string) (string, error) {
	draft := t.path(symbol + draftSuffix)
	if _, err := readThesis(symbol, draft); errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("there is no draft thesis on %s", symbol)
	} else if err != nil {
		return "", err
	}
	files, err := t.files()
	if err != nil {
		return "", err
	}
	target := t.path(symbol + ".md")
	for _, path := range files[symbol] {
		if old, err := readThesis(symbol, path); err != nil || !old.Example {
			return "", fmt.Errorf("%s is already there; move it away, or copy from the draft by hand", path)
		}
		target = path
	}
	return target, os.Rename(draft, target)
}

// keepDraft never overwrites a draft, which the user may have edited.
func (t Theses) keepDraft(symbol, text string) (string, error) {
	path := t.path(symbol + draftSuffix)
	if _, err := os.Stat(path); err == nil {
		return "", fmt.Errorf("%s is still waiting; approve it or delete it first", path)
	}
	return path, config.WriteFile(path, []byte(text))
}

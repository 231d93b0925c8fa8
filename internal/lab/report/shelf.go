package report

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"outcry/internal/config"
)

// The files of a saved report.
const (
	PageFile = "report.html"
	JSONFile = "report.json"
	CSVFile  = "trades.csv"

	entryFile = "entry.json"
)

// keptOfEachKind keeps a run of backtests from pushing out research that cannot be repeated.
const keptOfEachKind = 100

var idPattern = regexp.MustCompile(`^\d{8}-\d{6}\.\d{6}-[a-z]+$`)

// Shelf is the saved reports, a folder each.
type Shelf struct{ folder string }

// ShelfIn is an installation's shelf.
func ShelfIn(home config.Home) Shelf { return Shelf{filepath.Join(home.Data, "reports")} }

// Save gives the report its ID, and drops the oldest of its kind beyond a hundred.
func (s Shelf) Save(r *Report) error {
	r.ID = r.At.UTC().Format("20060102-150405.000000-") + string(r.Kind)
	folder := filepath.Join(s.folder, r.ID)
	r.Page = filepath.Join(folder, PageFile)
	err := os.MkdirAll(folder, 0o700)
	write := func(name string, render func() ([]byte, error)) {
		var text []byte
		if err == nil {
			text, err = render()
		}
		if err == nil {
			err = os.WriteFile(filepath.Join(folder, name), text, 0o600)
		}
	}
	write(JSONFile, func() ([]byte, error) { return json.Marshal(r) })
	write(CSVFile, r.CSV)
	write(PageFile, r.HTML)
	// The entry goes last, so that a report is listed only when it is whole.
	write(entryFile, func() ([]byte, error) { return json.Marshal(r.Entry) })
	if err != nil {
		r.ID, r.Page = "", ""
		return err
	}
	saved, _ := fs.Glob(os.DirFS(s.folder), "*-"+string(r.Kind))
	saved = slices.DeleteFunc(saved, func(id string) bool { return !idPattern.MatchString(id) })
	for _, id := range saved[:max(len(saved)-keptOfEachKind, 0)] {
		_ = os.RemoveAll(filepath.Join(s.folder, id))
	}
	return nil
}

// List is the saved reports, newest first.
func (s Shelf) List() ([]Entry, error) {
	folders, err := os.ReadDir(s.folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	entries := []Entry{}
	for _, folder := range slices.Backward(folders) {
		var entry Entry
		if text, err := s.Read(folder.Name(), entryFile); err == nil && json.Unmarshal(text, &entry) == nil {
			entries = append(entries, entry)
		}
	}
	return entries, nil
}

// Read is one file of a report. Any other ID or name does not exist, so both may come from a web request.
func (s Shelf) Read(id, name string) ([]byte, error) {
	if !idPattern.MatchString(id) || !slices.Contains([]string{PageFile, JSONFile, CSVFile, entryFile}, name) {
		return nil, fmt.Errorf("report %.60q: %w", id, fs.ErrNotExist)
	}
	return os.ReadFile(filepath.Join(s.folder, id, name))
}

// Package backup copies the user's settings, notes and databases into one zip
// file, and puts them back. Keys, logs and the cache are left out.
package backup

import (
	"archive/zip"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"

	"outcry/internal/config"
	"outcry/internal/store"
)

// signature is the zip comment that marks a backup, with the version of its layout.
const signature = "Outcry backup 1"

// Summary says what was saved or restored.
type Summary struct {
	File  string `json:"file"`
	Files int    `json:"files"`
	// Replaced is the folder that holds what a restore replaced.
	Replaced string `json:"replaced,omitempty"`
}

// Save writes a new private file, whole or not at all. The daemon may be running.
func Save(ctx context.Context, home config.Home, path string) (Summary, error) {
	if _, err := os.Lstat(path); err == nil {
		return Summary{}, fmt.Errorf("%s already exists; choose another name", path)
	}
	names, err := contents(home)
	if err != nil {
		return Summary{}, err
	}
	out, err := renameio.NewPendingFile(path, renameio.WithTempDir(filepath.Dir(path)))
	if err != nil {
		return Summary{}, fmt.Errorf("cannot write in %s: %w", filepath.Dir(path), err)
	}
	defer out.Cleanup()
	archive := zip.NewWriter(out)
	for _, name := range names {
		if err := add(ctx, archive, home, name); err != nil {
			return Summary{}, fmt.Errorf("saving %s: %w", name, err)
		}
	}
	if err := archive.SetComment(signature); err != nil {
		return Summary{}, err
	}
	if err := archive.Close(); err != nil {
		return Summary{}, err
	}
	return Summary{File: path, Files: len(names)}, out.CloseAtomicallyReplace()
}

func add(ctx context.Context, archive *zip.Writer, home config.Home, name string) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	path, _ := placeOf(home, name)
	if isDatabase(name) {
		scratch, err := os.MkdirTemp(home.Data, scratchPattern)
		if err != nil {
			return err
		}
		defer os.RemoveAll(scratch)
		snapshot := filepath.Join(scratch, "snapshot")
		if err := store.Snapshot(ctx, path, snapshot); err != nil {
			return err
		}
		path = snapshot
	}
	source, err := os.Open(path)
	if err != nil {
		return err
	}
	defer source.Close()
	info, err := source.Stat()
	if err != nil {
		return err
	}
	header := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: info.ModTime()}
	header.SetMode(0o600)
	entry, err := archive.CreateHeader(header)
	if err != nil {
		return err
	}
	_, err = io.Copy(entry, source)
	return err
}

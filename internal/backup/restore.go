package backup

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/google/renameio/v2"

	"outcry/internal/config"
	"outcry/internal/market"
	"outcry/internal/store"
	"outcry/internal/trading/desk"
)

const maxBytes = 16 << 30

// Restore puts back the files of a backup, and deletes no others. Nothing
// changes until the whole backup has been checked and its accounts halted.
// What it replaces is kept. The caller holds the home's lock.
func Restore(ctx context.Context, home config.Home, path string, now time.Time) (Summary, error) {
	archive, err := zip.OpenReader(path)
	if errors.Is(err, zip.ErrFormat) {
		return Summary{}, fmt.Errorf("%s is not a whole backup from `outcry backup`", path)
	}
	if err != nil {
		return Summary{}, err
	}
	defer archive.Close()
	if err := checkListing(home, &archive.Reader); err != nil {
		return Summary{}, fmt.Errorf("%s %w", path, err)
	}
	scratch, err := os.MkdirTemp(home.Data, scratchPattern)
	if err != nil {
		return Summary{}, err
	}
	defer os.RemoveAll(scratch)
	for _, entry := range archive.File {
		if err := unpack(ctx, entry, filepath.Join(scratch, entry.Name)); err != nil {
			return Summary{}, fmt.Errorf("%s in the backup is unusable, so nothing was restored: %w", entry.Name, err)
		}
	}
	replaced, err := keepCurrent(home, archive.File, now)
	if err != nil {
		return Summary{}, fmt.Errorf("the current files could not be kept, so nothing was restored: %w", err)
	}
	if err := haltAccounts(home, archive.File); err != nil {
		return Summary{}, err
	}
	for _, entry := range archive.File {
		if err := replace(home, entry.Name, scratch); err != nil {
			return Summary{}, fmt.Errorf("the restore stopped part way, and the earlier files are in %s: %w", replaced, err)
		}
	}
	return Summary{File: path, Files: len(archive.File), Replaced: replaced}, nil
}

func checkListing(home config.Home, archive *zip.Reader) error {
	if archive.Comment != signature {
		return errors.New("was not made by this version of `outcry backup`")
	}
	var bytes uint64
	for _, entry := range archive.File {
		if _, allowed := placeOf(home, entry.Name); !allowed || !entry.Mode().IsRegular() {
			return fmt.Errorf("holds %q, which does not belong in a backup", entry.Name)
		}
		// The reader fails an entry that outgrows its stated size.
		if bytes += min(entry.UncompressedSize64, maxBytes+1); bytes > maxBytes {
			return errors.New("unpacks to more than 16 GiB")
		}
	}
	return nil
}

func unpack(ctx context.Context, entry *zip.File, target string) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	content, err := entry.Open()
	if err != nil {
		return err
	}
	defer content.Close()
	if err := write(target, content); err != nil || !isDatabase(entry.Name) {
		return err
	}
	if err := store.CheckIntact(ctx, target); err != nil {
		return err
	}
	return store.Upgrade(ctx, target)
}

// haltAccounts keeps an account from trading on an old journal, or on old limits, until the user has looked.
func haltAccounts(home config.Home, entries []*zip.File) error {
	for _, kind := range []market.AccountKind{market.Practice, market.Paper, market.Live} {
		_, absent := os.Stat(home.Journal(kind))
		restored := slices.ContainsFunc(entries, func(entry *zip.File) bool {
			place, _ := placeOf(home, entry.Name)
			return place == home.Journal(kind)
		})
		if restored || absent == nil {
			if err := desk.Trip(home.Account(kind), "a backup was restored"); err != nil {
				return err
			}
		}
	}
	return nil
}

// sidecars would be read as part of the database that takes their owner's place.
func sidecars(name string) []string {
	if isDatabase(name) {
		return []string{"-wal", "-shm", "-journal"}
	}
	return nil
}

// keepCurrent copies bytes, not snapshots, since a restore often follows damage.
func keepCurrent(home config.Home, entries []*zip.File, now time.Time) (string, error) {
	parent := filepath.Join(home.Data, replacedFolder)
	if err := os.MkdirAll(parent, 0o700); err != nil {
		return "", err
	}
	folder, err := os.MkdirTemp(parent, now.Format("2006-01-02-")+"*")
	if err != nil {
		return "", err
	}
	for _, entry := range entries {
		place, _ := placeOf(home, entry.Name)
		for _, suffix := range append(sidecars(entry.Name), "") {
			err := copyFile(place+suffix, filepath.Join(folder, entry.Name+suffix))
			if err != nil && !errors.Is(err, fs.ErrNotExist) {
				return "", err
			}
		}
	}
	return folder, nil
}

func replace(home config.Home, name, scratch string) error {
	place, _ := placeOf(home, name)
	if linked, err := filepath.EvalSymlinks(place); err == nil {
		place = linked
	}
	for _, suffix := range sidecars(name) {
		if err := os.Remove(place + suffix); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return copyFile(filepath.Join(scratch, name), place)
}

func copyFile(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	return write(to, source)
}

func write(path string, content io.Reader) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	out, err := renameio.NewPendingFile(path, renameio.WithTempDir(filepath.Dir(path)))
	if err != nil {
		return err
	}
	defer out.Cleanup()
	if _, err := io.Copy(out, content); err != nil {
		return err
	}
	return out.CloseAtomicallyReplace()
}

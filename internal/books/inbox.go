package books

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/mattn/go-sqlite3"
)

const lockPoll = 50 * time.Millisecond

// unfinished are the endings of files that a browser is still writing.
var unfinished = []string{".crdownload", ".part", ".download", ".tmp"}

// TakeInbox imports every file in the inbox, in the order of their names. A
// file leaves the inbox once it is archived and booked; one that cannot be
// read moves to the folder refused, and one that only lacks a model stays.
func (b *Books) TakeInbox(ctx context.Context, options ImportOptions) ([]Report, error) {
	lock := flock.New(filepath.Join(b.home.Data, "inbox.lock"))
	if _, err := lock.TryLockContext(ctx, lockPoll); err != nil {
		return nil, err
	}
	defer func() { _ = lock.Close() }()
	entries, err := os.ReadDir(b.home.Inbox())
	if err != nil {
		return nil, err
	}
	var reports []Report
	for _, entry := range entries {
		name := entry.Name()
		path := filepath.Join(b.home.Inbox(), name)
		before, err := os.Stat(path)
		if err != nil || !before.Mode().IsRegular() || name[0] == '.' || name[0] == '~' || slices.Contains(unfinished, filepath.Ext(name)) {
			continue
		}
		report, failure := b.Import(ctx, path, options)
		if ctx.Err() != nil {
			return reports, ctx.Err()
		}
		if failure != nil {
			report.Error = failure.Error()
		}
		reports = append(reports, report)
		if after, err := os.Stat(path); options.Preview || err != nil || after.Size() != before.Size() || mayPass(failure) {
			continue
		}
		if err := b.clear(path, failure == nil && (report.Import != 0 || report.Draft != nil || report.Format == chainFormat)); err != nil {
			return reports, err
		}
	}
	return reports, nil
}

// mayPass reports a failure that is no fault of the file.
func mayPass(failure error) bool {
	return errors.Is(failure, errNoModel) || errors.As(failure, new(sqlite3.Error)) || errors.As(failure, new(*fs.PathError))
}

func (b *Books) clear(path string, archived bool) error {
	if archived {
		return os.Remove(path)
	}
	refused := filepath.Join(b.home.Inbox(), "refused")
	if err := os.MkdirAll(refused, 0o700); err != nil {
		return err
	}
	return os.Rename(path, freeName(refused, filepath.Base(path)))
}

func freeName(folder, name string) string {
	extension := filepath.Ext(name)
	path := filepath.Join(folder, name)
	for copies := 2; ; copies++ {
		if _, err := os.Lstat(path); err != nil {
			return path
		}
		path = filepath.Join(folder, fmt.Sprintf("%s (%d)%s", strings.TrimSuffix(name, extension), copies, extension))
	}
}

// Drop puts an upload in the inbox, beside any file of the same name.
func (b *Books) Drop(name string, content io.Reader) error {
	name = strings.TrimLeft(filepath.Base(strings.ReplaceAll(name, `\`, "/")), "./~")
	if name == "" {
		return errors.New("the file has no name")
	}
	partial, err := os.CreateTemp(b.home.Inbox(), ".upload")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(partial.Name()) }()
	size, err := io.Copy(partial, io.LimitReader(content, MaxFileBytes+1))
	if err = errors.Join(err, partial.Close()); err != nil {
		return err
	}
	if size > MaxFileBytes {
		return errTooLarge(name)
	}
	return os.Rename(partial.Name(), freeName(b.home.Inbox(), name))
}

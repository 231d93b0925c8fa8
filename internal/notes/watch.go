package notes

import (
	"context"
	"time"

	"github.com/fsnotify/fsnotify"
)

// settle lets an editor finish the several steps of one save.
const settle = 150 * time.Millisecond

// Watch calls changed after anything directly in the folder is saved, until ctx ends.
func Watch(ctx context.Context, folder string, changed func()) error {
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return err
	}
	defer func() { _ = watcher.Close() }()
	if err := watcher.Add(folder); err != nil {
		return err
	}
	// A save may have come between the caller's first read and now.
	settled := time.After(settle)
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-watcher.Events:
			settled = time.After(settle)
		case <-watcher.Errors:
			settled = time.After(settle)
		case <-settled:
			// A sync tool may have replaced the folder itself, which ends its watch.
			if watcher.Add(folder) != nil {
				settled = time.After(settle)
				continue
			}
			changed()
		}
	}
}

package account

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"outcry/internal/config"
)

// ErrInUse means that another process runs the account's desk.
var ErrInUse = errors.New("another Outcry is already running")

// Lock claims the home and the account until release is called or the process dies.
func (c Choice) Lock(home config.Home) (release func(), err error) {
	releaseHome, err := lockFile(filepath.Join(home.Runtime, "outcry.lock"), "in "+home.Runtime)
	if err != nil || c.Keys.ID == "" {
		return releaseHome, err
	}
	// Homes share the cache, so this also stops a second home with the same keys.
	name := fmt.Sprintf("%x.lock", sha256.Sum256([]byte(c.Keys.ID)))
	releaseKeys, err := lockFile(filepath.Join(home.Cache, "locks", name), fmt.Sprintf("on this %s account", c.Kind))
	if err != nil {
		releaseHome()
		return nil, err
	}
	return func() { releaseKeys(); releaseHome() }, nil
}

func lockFile(path, where string) (release func(), err error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(path)
	taken, err := lock.TryLock()
	if err != nil {
		return nil, err
	}
	if !taken {
		return nil, fmt.Errorf("%w %s", ErrInUse, where)
	}
	return func() { _ = lock.Close() }, nil
}

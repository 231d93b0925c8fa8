package desk

import (
	"os"
	"path/filepath"
)

// Trip halts an account whose desk is not running, without a word to its broker. The caller holds the lock.
func Trip(folder, why string) error {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	return latchFile(filepath.Join(folder, "latch")).write(why)
}

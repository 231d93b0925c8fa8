package lab

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/gob"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"outcry/internal/config"
)

const (
	mostCacheBytes = 512 << 20
	mostCacheAge   = 30 * 24 * time.Hour
)

// barCache keeps the feed's replies on disk. A nil one keeps nothing.
type barCache struct {
	folder string
	// owner keeps apart installations that share the folder.
	owner string
}

// cached treats any trouble with the disk as a miss, since all can be fetched again.
func cached[T any](ctx context.Context, cache *barCache, key string, fetch func() (T, error)) (T, error) {
	if cache == nil {
		return patiently(ctx, fetch)
	}
	path := filepath.Join(cache.folder, fmt.Sprintf("%x.gob", sha256.Sum256([]byte(cache.owner+"\n"+key))))
	var value T
	if saved, err := os.ReadFile(path); err == nil && gob.NewDecoder(bytes.NewReader(saved)).Decode(&value) == nil {
		return value, nil
	}
	value, err := patiently(ctx, fetch)
	var encoded bytes.Buffer
	if err == nil && gob.NewEncoder(&encoded).Encode(value) == nil {
		_ = config.WriteFile(path, encoded.Bytes())
	}
	return value, err
}

// prune drops what is too old, and the oldest of what is too much.
func (c *barCache) prune() {
	if c == nil {
		return
	}
	entries, _ := os.ReadDir(c.folder)
	var files []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	var total int64
	for _, file := range files {
		if total += file.Size(); total > mostCacheBytes || time.Since(file.ModTime()) > mostCacheAge {
			_ = os.Remove(filepath.Join(c.folder, file.Name()))
		}
	}
}

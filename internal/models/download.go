package models

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"time"
)

const (
	downloadAttempts = 4
	// stallLimit is how long a download may go without a byte.
	stallLimit = 2 * time.Minute
)

var errStalled = errors.New("the server stopped sending")

func (f file) isAt(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Size() == f.Bytes
}

// download fetches a file to path, by way of path.part, which a later call
// resumes. It reports how many bytes it has so far.
func download(ctx context.Context, url string, want file, path string, report func(bytes int64)) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	part, err := os.OpenFile(path+".part", os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	defer part.Close()
	for attempt := 1; ; attempt++ {
		received, err := resume(ctx, url, part, want.Bytes, report)
		if err == nil {
			break
		}
		// Only a transfer that broke off is worth trying again at once.
		if received == 0 || attempt == downloadAttempts || ctx.Err() != nil {
			return fmt.Errorf("downloading %s: %w", want.Path, err)
		}
	}
	if err := want.verify(part.Name()); err != nil {
		return errors.Join(err, os.Remove(part.Name()))
	}
	if err := part.Sync(); err != nil {
		return err
	}
	return os.Rename(part.Name(), path)
}

// resume appends the rest of a file to part, and returns how many bytes came.
func resume(ctx context.Context, url string, part *os.File, size int64, report func(int64)) (int64, error) {
	have, err := part.Seek(0, io.SeekEnd)
	if err != nil || have >= size {
		return 0, err
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stall := time.AfterFunc(stallLimit, func() { cancel(errStalled) })
	defer stall.Stop()

	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return 0, err
	}
	if have > 0 {
		request.Header.Set("Range", fmt.Sprintf("bytes=%d-", have))
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0, err
	}
	defer response.Body.Close()
	switch response.StatusCode {
	case http.StatusPartialContent:
	case http.StatusOK:
		have = 0
		if err := part.Truncate(0); err != nil {
			return 0, err
		}
	default:
		return 0, fmt.Errorf("%s answered %s", request.URL.Host, response.Status)
	}
	counter := writerFunc(func(chunk []byte) {
		stall.Reset(stallLimit)
		have += int64(len(chunk))
		report(have)
	})
	return io.CopyN(io.MultiWriter(part, counter), response.Body, size-have)
}

type writerFunc func(chunk []byte)

func (f writerFunc) Write(chunk []byte) (int, error) {
	f(chunk)
	return len(chunk), nil
}

func (f file) verify(path string) error {
	content, err := os.Open(path)
	if err != nil {
		return err
	}
	defer content.Close()
	hash := sha256.New()
	if _, err := io.Copy(hash, content); err != nil {
		return err
	}
	if hex.EncodeToString(hash.Sum(nil)) != f.SHA256 {
		return fmt.Errorf("%s does not match its checksum", f.Path)
	}
	return nil
}

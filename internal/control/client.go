package control

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"syscall"
)

// ErrNotRunning means that no daemon listens on the socket, so nothing was done.
var ErrNotRunning = errors.New("the daemon is not running; start it with `outcry run`")

var errCutOff = errors.New("the daemon stopped before it answered; see `outcry log` for what it had done")

// Call makes one call to the daemon at a socket's path. Progress may be nil.
func Call[Out any](ctx context.Context, path, name string, input any, progress Progress) (Out, error) {
	var output Out
	raw, err := json.Marshal(input)
	if err != nil {
		return output, err
	}
	connection, err := viaFolder(path, func(address string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, "unix", address)
	})
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ECONNREFUSED) {
		return output, ErrNotRunning
	}
	if errno, is := errors.AsType[syscall.Errno](err); is {
		// The error itself names the socket by its descriptor.
		return output, fmt.Errorf("cannot reach the daemon at %s: %w", path, errno)
	}
	if err != nil {
		return output, err
	}
	defer func() { _ = connection.Close() }()
	defer context.AfterFunc(ctx, func() { _ = connection.Close() })()
	// A refused request cuts the write short; the reason is still there to be read.
	_ = json.NewEncoder(connection).Encode(request{Call: name, Input: raw})
	for lines := json.NewDecoder(connection); ; {
		var line response
		switch err := lines.Decode(&line); {
		case ctx.Err() != nil:
			return output, ctx.Err()
		case err != nil:
			return output, errCutOff
		case line.Error != "":
			return output, errors.New(line.Error)
		case line.Output != nil:
			err := json.Unmarshal(line.Output, &output)
			return output, err
		case progress != nil:
			progress(line.Progress)
		}
	}
}

package control

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"sync"
	"syscall"
	"time"
)

const (
	maxRequestBytes = 1 << 20
	// patience bounds each read and write, so that a stalled client holds nothing up.
	patience = 5 * time.Second
)

// Progress sends a line for the caller to show while it waits.
type Progress func(line string)

// Server answers calls. The zero value has none.
type Server struct {
	calls map[string]func(context.Context, json.RawMessage, Progress) (any, error)
}

// Handle adds a call, before Serve. Its context ends when the caller goes away.
func Handle[In, Out any](server *Server, name string, answer func(context.Context, In, Progress) (Out, error)) {
	if server.calls == nil {
		server.calls = map[string]func(context.Context, json.RawMessage, Progress) (any, error){}
	}
	server.calls[name] = func(ctx context.Context, raw json.RawMessage, progress Progress) (any, error) {
		var input In
		if err := json.Unmarshal(raw, &input); err != nil {
			return nil, err
		}
		return answer(ctx, input, progress)
	}
}

// Listen makes the socket, for its owner only. The caller holds the home's
// lock, so a socket that is already there was left by a crash.
func Listen(path string) (net.Listener, error) {
	_ = os.Remove(path)
	// Linux gives the file the mode of the unbound socket, so it is never open to others.
	private := net.ListenConfig{Control: func(_, _ string, raw syscall.RawConn) error {
		var err error
		return errors.Join(raw.Control(func(fd uintptr) { err = syscall.Fchmod(int(fd), 0o600) }), err)
	}}
	listener, err := viaFolder(path, func(address string) (net.Listener, error) {
		return private.Listen(context.Background(), "unix", address)
	})
	if err != nil {
		return nil, fmt.Errorf("make the control socket %s: %w", path, err)
	}
	listener.(*net.UnixListener).SetUnlinkOnClose(false)
	return socket{listener, path}, nil
}

type socket struct {
	net.Listener
	path string
}

func (s socket) Close() error { return errors.Join(os.Remove(s.path), s.Listener.Close()) }

// Serve answers calls until ctx ends, then closes the listener.
func (s *Server) Serve(ctx context.Context, listener net.Listener) {
	var calls sync.WaitGroup
	defer calls.Wait()
	calls.Go(func() { <-ctx.Done(); _ = listener.Close() })
	for ctx.Err() == nil {
		connection, err := listener.Accept()
		if err != nil {
			time.Sleep(10 * time.Millisecond) // Out of descriptors, perhaps; halt must get through later.
			continue
		}
		calls.Go(func() { s.serve(ctx, connection) })
	}
}

func (s *Server) serve(ctx context.Context, connection net.Conn) {
	defer func() { _ = connection.Close() }()
	var writing sync.Mutex
	send := func(line response) {
		writing.Lock()
		defer writing.Unlock()
		_ = connection.SetWriteDeadline(time.Now().Add(patience))
		_ = json.NewEncoder(connection).Encode(line)
	}
	output, err := s.answer(ctx, connection, func(line string) { send(response{Progress: line}) })
	if err != nil {
		send(response{Error: err.Error()})
		return
	}
	send(response{Output: output})
}

func (s *Server) answer(ctx context.Context, connection net.Conn, progress Progress) (output []byte, err error) {
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("a fault in Outcry stopped this command: %v", fault)
		}
	}()
	var asked request
	_ = connection.SetReadDeadline(time.Now().Add(patience))
	if err := json.NewDecoder(io.LimitReader(connection, maxRequestBytes)).Decode(&asked); err != nil {
		return nil, fmt.Errorf("the request is not JSON of at most %d MiB", maxRequestBytes>>20)
	}
	call, known := s.calls[asked.Call]
	if !known {
		return nil, fmt.Errorf("the running daemon has no call %q; it may be another version, so restart it", asked.Call)
	}
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	_ = connection.SetReadDeadline(time.Time{})
	go func() { _, _ = io.Copy(io.Discard, connection); hangUp() }()
	result, err := call(ctx, asked.Input, progress)
	if err != nil {
		return nil, err
	}
	return json.Marshal(result)
}

package models

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/ollama/ollama/api"
	"github.com/ollama/ollama/envconfig"
)

const (
	answerLimit  = 2 * time.Second
	startLimit   = time.Minute
	stopLimit    = 10 * time.Second
	restartPause = 2 * time.Second
)

// Ollama is a server that answers: the user's, or a child of this process.
type Ollama struct {
	URL    *url.URL
	Client *api.Client
	// Own is true of a child, which Stop ends.
	Own bool

	cancel  context.CancelFunc
	stopped chan struct{}
}

// StartOllama uses the server at OLLAMA_HOST, or at Ollama's usual port, and
// starts one of its own if none answers there. That one writes to log.
func (k *Kit) StartOllama(ctx context.Context, log io.Writer) (*Ollama, error) {
	theirs := ollamaAt(envconfig.ConnectableHost())
	if theirs.answers(ctx) {
		return theirs, nil
	}
	if os.Getenv("OLLAMA_HOST") != "" && !isLoopback(theirs.URL.Hostname()) {
		return nil, fmt.Errorf("no Ollama answers at %s, which OLLAMA_HOST names", theirs.URL)
	}
	return k.StartOwnOllama(ctx, log)
}

// StartOwnOllama starts a private server on a free loopback port, with its
// models in the cache, and starts it again whenever it dies, until Stop.
func (k *Kit) StartOwnOllama(ctx context.Context, log io.Writer) (*Ollama, error) {
	program, err := k.ollamaProgram()
	if err != nil {
		return nil, err
	}
	address, err := freeAddress(ctx)
	if err != nil {
		return nil, err
	}
	server := ollamaAt(&url.URL{Scheme: "http", Host: address})
	life, cancel := context.WithCancel(context.WithoutCancel(ctx))
	server.Own, server.cancel, server.stopped = true, cancel, make(chan struct{})
	firstExit := make(chan error, 1)
	go func() {
		defer close(server.stopped)
		for life.Err() == nil {
			select {
			case firstExit <- k.serve(life, program, address, log):
			default:
			}
			select {
			case <-life.Done():
			case <-time.After(restartPause):
			}
		}
	}()
	if err := server.awaitAnswer(ctx, firstExit); err != nil {
		server.Stop()
		return nil, fmt.Errorf("starting %s: %w", program, err)
	}
	return server, nil
}

// Stop ends a server of our own and waits for it. The user's is left alone.
func (o *Ollama) Stop() {
	if o.Own {
		o.cancel()
		<-o.stopped
	}
}

func ollamaAt(address *url.URL) *Ollama {
	return &Ollama{URL: address, Client: api.NewClient(address, http.DefaultClient)}
}

func (k *Kit) ollamaProgram() (string, error) {
	for _, name := range []string{k.tool("ollama", "bin", "ollama"), "ollama"} {
		if program, err := exec.LookPath(name); err == nil {
			return program, nil
		}
	}
	return "", errors.New("no Ollama is running or installed. " + runSetup)
}

// serve runs Ollama until it dies or ctx ends, and leaves none of its model runners behind.
func (k *Kit) serve(ctx context.Context, program, address string, log io.Writer) error {
	folder := filepath.Join(k.cache, "models", "ollama")
	command := exec.CommandContext(ctx, program, "serve")
	command.Env = append(
		slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "APCA_") }),
		"HOME="+folder, "OLLAMA_MODELS="+folder, "OLLAMA_HOST="+address, "OLLAMA_NO_CLOUD=1",
		// Pruning at start would delete what another process is still pulling.
		"OLLAMA_NOPRUNE=1",
	)
	command.Stdout, command.Stderr = log, log
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGTERM}
	command.Cancel = func() error { return command.Process.Signal(syscall.SIGTERM) }
	command.WaitDelay = stopLimit
	if err := command.Start(); err != nil {
		return err
	}
	err := command.Wait()
	_ = syscall.Kill(-command.Process.Pid, syscall.SIGKILL)
	return err
}

func (o *Ollama) awaitAnswer(ctx context.Context, exit <-chan error) error {
	ctx, cancel := context.WithTimeoutCause(ctx, startLimit, errors.New("it did not answer within a minute"))
	defer cancel()
	for !o.answers(ctx) {
		select {
		case err := <-exit:
			return fmt.Errorf("it stopped at once: %w", cmp.Or(err, io.EOF))
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(20 * time.Millisecond):
		}
	}
	return nil
}

func (o *Ollama) answers(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, answerLimit)
	defer cancel()
	version, err := o.Client.Version(ctx)
	return err == nil && version != ""
}

func (o *Ollama) has(ctx context.Context, name string) (bool, error) {
	listing, err := o.Client.List(ctx)
	if err != nil {
		return false, fmt.Errorf("listing Ollama's models: %w", err)
	}
	return slices.ContainsFunc(listing.Models, func(held api.ListModelResponse) bool { return held.Name == name }), nil
}

func isLoopback(host string) bool { return host == "localhost" || net.ParseIP(host).IsLoopback() }

func freeAddress(ctx context.Context) (string, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	return listener.Addr().String(), listener.Close()
}

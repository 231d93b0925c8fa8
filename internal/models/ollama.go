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
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/ollama/ollama/api"
	"github.com/ollama/ollama/envconfig"

	"outcry/internal/config"
	"outcry/internal/sleep"
)

const (
	answerLimit  = 2 * time.Second
	startLimit   = time.Minute
	stopLimit    = 10 * time.Second
	restartPause = 2 * time.Second
)

// Ollama is a model server: the user's, or a child of this process.
type Ollama struct {
	URL    *url.URL
	Client *api.Client
	// Own is true of a child, which Stop ends.
	Own bool

	cancel  context.CancelFunc
	stopped chan struct{}
	shared  string
}

// StartOllama uses the server that the settings name. Failing that it uses the
// first that answers of a running daemon's and the user's, or else starts its own.
func (k *Kit) StartOllama(ctx context.Context, home config.Home, log io.Writer) (*Ollama, error) {
	if k.ollamaURL != "" {
		address, err := url.Parse(k.ollamaURL)
		if err != nil {
			return nil, err
		}
		return ollamaAt(address), nil
	}
	if shared, err := os.ReadFile(sharedAddressFile(home)); err == nil {
		if daemons := ollamaAt(&url.URL{Scheme: "http", Host: string(shared)}); daemons.Answers(ctx) {
			return daemons, nil
		}
	}
	if !k.PrivateOllama {
		theirs := ollamaAt(envconfig.ConnectableHost())
		if !isLoopback(theirs.URL.Hostname()) || theirs.Answers(ctx) {
			return theirs, nil
		}
	}
	return k.StartOwnOllama(ctx, log)
}

// Share lets other commands use a server of our own until it stops, so that
// no model is loaded twice. Only the daemon lives long enough to offer that.
func (o *Ollama) Share(home config.Home) error {
	if !o.Own {
		return nil
	}
	o.shared = sharedAddressFile(home)
	return config.WriteFile(o.shared, []byte(o.URL.Host))
}

func sharedAddressFile(home config.Home) string { return filepath.Join(home.Runtime, "ollama.address") }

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
			sleep.For(life, restartPause)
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
	if o.shared != "" {
		_ = os.Remove(o.shared)
	}
	if o.Own {
		o.cancel()
		<-o.stopped
	}
}

func ollamaAt(address *url.URL) *Ollama {
	return &Ollama{URL: address, Client: api.NewClient(address, &http.Client{Transport: new(http.Transport)})}
}

func (k *Kit) ollamaProgram() (string, error) {
	for _, name := range []string{k.tool("ollama", "bin", "ollama"), "ollama"} {
		if program, err := exec.LookPath(name); err == nil {
			return program, nil
		}
	}
	return "", errors.New("no Ollama is running or installed. " + RunSetup)
}

// serve runs Ollama until it dies or ctx ends, and leaves none of its model runners behind.
func (k *Kit) serve(ctx context.Context, program, address string, log io.Writer) error {
	folder := filepath.Join(k.cache, "models", "ollama")
	command := exec.CommandContext(ctx, program, "serve")
	command.Env = append(
		slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "APCA_") }),
		"HOME="+folder, "OLLAMA_MODELS="+folder, "OLLAMA_HOST="+address, "OLLAMA_NO_CLOUD=1", "OLLAMA_NUM_PARALLEL=1",
		// Pruning at start would delete what another process is still pulling.
		"OLLAMA_NOPRUNE=1",
	)
	command.Stdout, command.Stderr = log, log
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGTERM}
	command.Cancel = func() error { return command.Process.Signal(syscall.SIGTERM) }
	command.WaitDelay = stopLimit
	// The death signal is sent when the thread that started the child ends.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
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
	for !o.Answers(ctx) {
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

// Answers reports whether the server is up.
func (o *Ollama) Answers(ctx context.Context) bool {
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
	return slices.ContainsFunc(listing.Models, func(held api.ListModelResponse) bool {
		return strings.EqualFold(held.Name, name) || strings.EqualFold(held.Name, name+":latest")
	}), nil
}

func isLoopback(host string) bool { return host == "localhost" || net.ParseIP(host).IsLoopback() }

func freeAddress(ctx context.Context) (string, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	return listener.Addr().String(), listener.Close()
}

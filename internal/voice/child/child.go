// Package child starts the voice's helper processes and keeps them running.
package child

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"outcry/internal/sleep"
)

// Command prepares a helper that is killed when ctx ends. It gets no broker
// keys, and no signals from the terminal: it exits when its input closes.
func Command(ctx context.Context, program string, args ...string) (*exec.Cmd, *Tail) {
	command, tail := exec.CommandContext(ctx, program, args...), &Tail{}
	command.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool { return strings.HasPrefix(variable, "APCA_") })
	// ONNX Runtime, under Piper and Silero, otherwise reports to its makers.
	command.Env = append(command.Env, "ORT_DISABLE_TELEMETRY=1")
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	command.Stderr = tail
	command.WaitDelay = time.Second
	return command, tail
}

const tailBytes = 4096

// Tail keeps the end of what a helper printed, however much a failing driver floods it.
type Tail struct {
	mu   sync.Mutex
	text []byte
}

func (t *Tail) Write(text []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text = append(t.text, text...)
	t.text = t.text[max(0, len(t.text)-tailBytes):]
	return len(text), nil
}

// LastLine is the last line printed, which is usually the cause of a failure.
func (t *Tail) LastLine() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	text := bytes.TrimSpace(t.text)
	return string(text[bytes.LastIndexByte(text, '\n')+1:])
}

const (
	firstDelay = 100 * time.Millisecond
	lastDelay  = 5 * time.Second
)

// Keep calls run until ctx ends, waiting longer after each failure in a row.
// It reports a failure unless it is a repeat with no call of up in between.
func Keep(ctx context.Context, run func(up func()) error, report func(error)) {
	delay, reported := firstDelay, ""
	for {
		began := time.Now()
		err := run(func() { reported = "" })
		if ctx.Err() != nil {
			return
		}
		if err.Error() != reported {
			reported = err.Error()
			report(err)
		}
		if time.Since(began) > time.Minute {
			delay = firstDelay
		}
		if !sleep.For(ctx, delay) {
			return
		}
		delay = min(2*delay, lastDelay)
	}
}

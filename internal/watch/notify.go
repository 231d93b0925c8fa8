package watch

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"

	"outcry/internal/events"
	"outcry/internal/market"
)

const notifyPatience = 30 * time.Second

// Notifier hands notices to the user's own command.
type Notifier struct {
	Settings Settings
	Account  market.AccountKind
	// Failed is told when the command starts to fail, and not again until it has worked.
	Failed func(text string)
}

// Run takes the first notice and then the others, one at a time, until ctx ends.
func (n Notifier) Run(ctx context.Context, first events.Notice, others <-chan events.Notice) error {
	for notice, failing := first, false; ; {
		if n.Settings.Notify != "" && slices.Contains(n.Settings.NotifyOn, notice.Kind) {
			err := n.send(ctx, notice)
			if err != nil && !failing && ctx.Err() == nil {
				n.Failed(fmt.Sprintf("Your notify command failed: %v.", err))
			}
			failing = err != nil
		}
		select {
		case <-ctx.Done():
			return nil
		case notice = <-others:
		}
	}
}

// send keeps the notice's text out of the command line, where a shell would read it.
func (n Notifier) send(ctx context.Context, notice events.Notice) error {
	ctx, cancel := context.WithTimeout(ctx, notifyPatience)
	defer cancel()
	command := exec.CommandContext(ctx, "/bin/sh", "-c", n.Settings.Notify)
	command.Stdin = strings.NewReader(fmt.Sprintf("Outcry (%s): %s\n", n.Account, notice.Text))
	command.Env = append(os.Environ(), "OUTCRY_KIND="+notice.Kind, "OUTCRY_ACCOUNT="+string(n.Account), "OUTCRY_SYMBOL="+notice.Symbol)
	// A group of its own lets a pipeline that hangs be ended whole.
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
	command.WaitDelay = time.Second
	err := command.Run()
	if ctx.Err() != nil {
		return fmt.Errorf("it did not finish in %s", notifyPatience)
	}
	return err
}

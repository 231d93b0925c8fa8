package cli

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
)

var errInterrupted = errors.New("interrupted")

// abandonable commands can sit in a read, where no context reaches, and write
// only whole files or transactions. The rest may have an order or a server to put away.
var abandonable = []string{"route", "earnings", "books", "backtest", "optimize", "log"}

// interruptPatience lets a command that does see the interrupt end in its own way.
const interruptPatience = 500 * time.Millisecond

// execute runs a command line, and sees that Ctrl-C ends it.
func execute(ctx context.Context, root *cobra.Command) error {
	ended := make(chan error, 2)
	root.PersistentPreRun = func(cmd *cobra.Command, _ []string) {
		if path := strings.Fields(cmd.CommandPath()); len(path) > 1 && slices.Contains(abandonable, path[1]) {
			context.AfterFunc(ctx, func() { time.AfterFunc(interruptPatience, func() { ended <- errInterrupted }) })
		}
	}
	go func() { ended <- root.ExecuteContext(ctx) }()
	err := <-ended
	if ctx.Err() != nil && (err == ctx.Err() || err == context.Cause(ctx)) { //nolint:errorlint // A wrapped one says more.
		return errInterrupted
	}
	return err
}

package daemon

import (
	"context"

	"outcry/internal/control"
	"outcry/internal/dialog"
)

// CallSay is the control socket's call for a typed turn.
const CallSay = "say"

func (d *Daemon) serveControl() error {
	control.Handle(&d.Control, CallSay, func(ctx context.Context, input dialog.Input, progress control.Progress) (dialog.Exchange, error) {
		input.Progress = progress
		return d.Dialog.Type(ctx, input)
	})
	listener, err := control.Listen(d.Home.Socket())
	if err != nil {
		return err
	}
	d.working.Go(func() { d.Control.Serve(d.ctx, listener) })
	return nil
}

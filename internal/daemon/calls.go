package daemon

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"outcry/internal/control"
	"outcry/internal/dialog"
	"outcry/internal/dialog/commands"
	"outcry/internal/events"
	"outcry/internal/market/feed"
	"outcry/internal/store"
	"outcry/internal/trading/desk"
)

// The calls of the control socket. Say gives a dialog.Exchange, and the rest a Result.
const (
	CallSay             = "say"
	CallStatus          = "status"
	CallHalt            = "halt"
	CallResume          = "resume"
	CallFlatten         = "flatten"
	CallPracticePrice   = "practice price"
	CallPracticeAdvance = "practice advance"
)

const flattenPatience = time.Minute

// Result is a call's answer, for a person and for a program.
type Result struct {
	Text string          `json:"text"`
	Data json.RawMessage `json:"data"`
}

func result(text string, data any) (Result, error) {
	encoded, err := json.Marshal(data)
	return Result{text, encoded}, err
}

func (d *Daemon) serveControl() error {
	control.Handle(&d.Control, CallPracticePrice, d.setPracticePrice)
	control.Handle(&d.Control, CallPracticeAdvance, d.advancePractice)
	if d.Desk != nil {
		control.Handle(&d.Control, CallHalt, d.halt)
		control.Handle(&d.Control, CallResume, d.resume)
		control.Handle(&d.Control, CallFlatten, d.flatten)
		control.Handle(&d.Control, CallTryOrder, d.tryOrder)
	}
	if d.Dialog != nil {
		control.Handle(&d.Control, CallSay, d.say)
		control.Handle(&d.Control, CallStatus, d.status)
	}
	listener, err := control.Listen(d.Home.Socket())
	if err != nil {
		return err
	}
	d.working.Go(func() { d.Control.Serve(d.ctx, listener) })
	return nil
}

// say adds a prompt fill to the reply, since the caller hears nothing after it.
func (d *Daemon) say(ctx context.Context, input dialog.Input, progress control.Progress) (dialog.Exchange, error) {
	notices, stop := events.Subscribe[events.Notice](d.Bus, 256)
	defer stop()
	input.Progress = progress
	exchange, err := d.Dialog.Type(ctx, input)
	if exchange.Outcome == dialog.Sent {
		for _, told := range (commands.Link{Desk: d.Desk}).Follow(ctx, exchange.Trace, notices) {
			exchange.Text += "\n" + told
		}
	}
	return exchange, err
}

func (d *Daemon) status(context.Context, control.None, control.Progress) (Result, error) {
	status := struct {
		*desk.Snapshot
		dialog.State
		Feed *feed.Plan `json:"feed"`
	}{d.Desk.Snapshot(), d.Dialog.State(), d.plan.Load()}
	text := commands.Status(status.Snapshot)
	if status.Feed != nil && d.Connection.Practice == nil {
		text += "\nMarket data: " + status.Feed.String() + "."
	}
	if status.Muted {
		text += "\nThe microphone is muted."
	}
	return result(text, status)
}

func (d *Daemon) halt(ctx context.Context, _ control.None, _ control.Progress) (Result, error) {
	if err := d.Desk.Halt(ctx, "you ran outcry halt"); err != nil {
		return Result{}, err
	}
	if d.Dialog == nil {
		return result("Trading is halted. The daemon is not running, so only stops at the broker work.", d.Desk.Snapshot())
	}
	return result(commands.Halted, d.Desk.Snapshot())
}

func (d *Daemon) resume(ctx context.Context, _ control.None, _ control.Progress) (Result, error) {
	if snapshot := d.Desk.Snapshot(); !snapshot.Halted {
		return result("Trading is not halted.", snapshot)
	}
	if err := d.Desk.Resume(ctx); err != nil {
		return Result{}, err
	}
	return result("The kill switch is cleared. The daily loss now counts from present equity.", d.Desk.Snapshot())
}

// flatten says "closed" only of what has filled.
func (d *Daemon) flatten(ctx context.Context, _ control.None, _ control.Progress) (Result, error) {
	notices, stop := events.Subscribe[events.Notice](d.Bus, 1024)
	defer stop()
	if _, err := d.Desk.Flatten(ctx, store.NewTrace()); err != nil {
		return Result{}, err
	}
	settling, cancel := context.WithTimeout(ctx, flattenPatience)
	defer cancel()
	// The snapshot says how far it came.
	_ = d.Desk.Settle(settling)
	unread := d.Desk.Refresh(ctx)
	var lines, open []string
	for len(notices) > 0 {
		lines = append(lines, (<-notices).Text)
	}
	snapshot := d.Desk.Snapshot()
	for _, position := range snapshot.Positions {
		if !position.Core {
			open = append(open, position.Text)
		}
	}
	rest := "the daemon keeps trying"
	if d.Dialog == nil {
		rest = "start the daemon to have it finish"
	}
	switch {
	case unread != nil:
		return Result{}, fmt.Errorf("positions may still be open, since %w; %s", unread, rest)
	case len(open) == 0 && len(snapshot.Positions) > 0:
		lines = append(lines, "Flat, but for the core holdings. Autopilot is off.")
	case len(open) == 0:
		lines = append(lines, "Flat. Autopilot is off.")
	case snapshot.Clock.Open:
		return Result{}, fmt.Errorf("still open: %s; %s", strings.Join(open, "; "), rest)
	default:
		lines = append(lines, "The market is closed. These close at the open, if the daemon is running: "+strings.Join(open, "; ")+".")
	}
	return result(strings.Join(lines, "\n"), snapshot)
}

package daemon

import (
	"context"
	"errors"
	"time"

	"outcry/internal/account"
	"outcry/internal/config"
	"outcry/internal/control"
	"outcry/internal/sleep"
)

// startPatience is how long a call waits for a process that holds the lock and does not answer yet.
const startPatience = 30 * time.Second

// Call makes a call to the running daemon. If there is none, it runs the
// daemon's own desk, and nothing else, for the length of the call. A running
// daemon is reached without reading the settings, which may be half edited.
func Call(ctx context.Context, home config.Home, name string, input any, progress control.Progress) (Result, error) {
	call := func() (Result, error) { return control.Call[Result](ctx, home.Socket(), name, input, progress) }
	for began := time.Now(); ; {
		if result, err := call(); !errors.Is(err, control.ErrNotRunning) {
			return result, err
		}
		brief, err := startBriefly(ctx, home, name)
		if err != nil && !errors.Is(err, account.ErrInUse) && (name == CallHalt || name == CallFlatten) {
			mistake := err
			brief = newDaemon(ctx, Options{Home: home})
			if err = brief.startDespite(mistake); err == nil && progress != nil {
				progress("Going ahead despite a mistake: " + mistake.Error())
			}
		}
		if err == nil {
			defer brief.release()
			result, err := call()
			if brief.Desk != nil {
				// Under sudo, or without OUTCRY_HOME, this may not be the account that the user has in mind.
				result.Text = brief.Account.String() + "\n" + result.Text
			}
			return result, err
		}
		if !errors.Is(err, account.ErrInUse) || time.Since(began) > startPatience || !sleep.For(ctx, 50*time.Millisecond) {
			return Result{}, err
		}
	}
}

func startBriefly(ctx context.Context, home config.Home, call string) (*Daemon, error) {
	if err := home.Prepare(); err != nil {
		return nil, err
	}
	settings, err := config.Load(home)
	if err != nil {
		return nil, err
	}
	d := newDaemon(ctx, Options{Home: home, Settings: settings})
	// The practice market moves with no desk watching, as a real one does while Outcry is off.
	if call == CallPracticePrice || call == CallPracticeAdvance {
		return d, d.start(d.openAccount, d.serveControl)
	}
	return d, d.start(d.openAccount, d.openDesk, d.serveControl)
}

package daemon

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"outcry/internal/advisor/llm"
	"outcry/internal/control"
	"outcry/internal/dialog"
	"outcry/internal/lab/report"
	"outcry/internal/web"
)

// CallDashboard gives a Link.
const CallDashboard = "dashboard"

// Link signs one browser in to the dashboard.
type Link struct {
	URL string `json:"url"`
}

func (d *Daemon) wireWeb() error {
	watcher, err := d.wireWatch()
	if err != nil {
		return err
	}
	var settings web.Settings
	if err := d.Settings.Section("dashboard", &settings); err != nil {
		return err
	}
	address, err := web.ParseAddress(cmp.Or(d.Listen, settings.Listen))
	if err != nil {
		return err
	}
	server, unserved := web.Listen(web.Options{
		Address: address, Hosts: settings.Hosts, KeyFile: filepath.Join(d.Home.State, "dashboard.key"),
		Bus: d.Bus, Log: d.Log, Dialog: d.Dialog, Jobs: d.Jobs, Feed: d.Feed, Watcher: watcher, Shelf: report.ShelfIn(d.Home),
		Journal: d.Journal, Books: d.Books, Snapshot: d.Desk.Snapshot, Resume: d.resumeByHand,
		Dives: d.Advisor.Running, Robo: d.Robo.Status, Models: d.loadedModels, Plan: d.plan.Load, Level: d.microphoneLevel,
	})
	control.Handle(&d.Control, CallDashboard, func(context.Context, control.None, control.Progress) (Link, error) {
		if unserved != nil {
			return Link{}, errors.New("there is no dashboard: " + unserved.Error())
		}
		return Link{server.Link()}, nil
	})
	switch {
	case unserved != nil:
		// The stops must not depend on a port.
		d.warn(dialog.Sentence("there is no dashboard: " + unserved.Error()))
		return nil
	case !address.Addr().IsLoopback():
		d.warn(fmt.Sprintf("The dashboard listens on %s without encryption. Keep it to a network that you trust.", address.Addr()))
	case d.Listen != "" && address.Port() != 0 && address.Port() != server.Port():
		d.warn(fmt.Sprintf("Port %d is taken, so the dashboard is on port %d.", address.Port(), server.Port()))
	}
	server.Register()
	d.DashboardLink = server.Link()
	d.onClose(server.Close)
	d.spawn("the dashboard", server.Serve)
	d.spawn("the steering of the screen", server.Follow)
	return nil
}

func (d *Daemon) resumeByHand(ctx context.Context) (string, error) {
	resumed, err := d.resume(ctx, control.None{}, nil)
	return resumed.Text, err
}

func (d *Daemon) loadedModels() ([]llm.Loaded, error) {
	client, err := d.asker()
	if err != nil {
		return nil, err
	}
	return client.Loaded(d.ctx)
}

func (d *Daemon) microphoneLevel() float64 {
	if d.Voice == nil {
		return 0
	}
	return d.Voice.Level()
}

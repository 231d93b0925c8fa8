package daemon

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"sync"
	"time"

	"outcry/internal/dialog"
	"outcry/internal/events"
	"outcry/internal/market"
	"outcry/internal/market/earnings"
	"outcry/internal/notes"
	"outcry/internal/sleep"
	"outcry/internal/store"
	"outcry/internal/trading/desk"
	"outcry/internal/trading/strategy"
)

const (
	// firstReadPatience is how long a start waits for the broker. The desk keeps trying after it.
	firstReadPatience = 5 * time.Second
	listingsEvery     = 24 * time.Hour
	retryEvery        = time.Minute
)

// deskOptions opens the journal and the earnings dates.
func (d *Daemon) deskOptions() (options desk.Options, err error) {
	options = desk.Options{
		Endpoint: d.Connection.Endpoint, Feed: d.Feed, Folder: d.Home.Account(d.Account.Kind),
		Note: filepath.Join(d.Home.Notes(), strategy.NoteName), Bus: d.Bus, Log: d.Log,
	}
	if err := d.Settings.Section("breakers", &options.Limits); err != nil {
		return options, err
	}
	if d.Journal, err = store.Open(d.ctx, d.Home.Journal(d.Account.Kind), store.JournalSchema); err != nil {
		d.warn(fmt.Sprintf("The journal cannot be opened, so only exits work: %v.", err))
	} else {
		d.onClose(func() { _ = d.Journal.Close() })
	}
	// What is wrong with the note is said by watchNotes.
	d.Earnings, _ = earnings.Open(d.Home.Notes())
	options.Journal, options.Earnings = d.Journal, d.Earnings.Next
	return options, nil
}

func (d *Daemon) openDesk() error {
	options, err := d.deskOptions()
	if err != nil {
		return err
	}
	d.keepSettings()
	return d.runDesk(options)
}

func (d *Daemon) runDesk(options desk.Options) (err error) {
	d.selfStaged, _ = events.Subscribe[desk.Ticket](d.Bus, 16)
	if d.Desk, err = desk.Open(d.ctx, options); err != nil {
		return err
	}

	ctx, stop := context.WithCancel(context.WithoutCancel(d.ctx))
	var running sync.WaitGroup
	running.Go(func() { _ = d.Desk.Run(ctx) })
	d.stopDesk = func() { stop(); running.Wait() }
	d.onClose(d.stopDesk)

	first, cancel := context.WithTimeout(d.ctx, firstReadPatience)
	defer cancel()
	if err = d.Desk.Refresh(first); first.Err() != nil {
		err = errors.New("the broker has not answered yet")
	}
	if err != nil {
		d.warn(dialog.Sentence(err.Error()) + " Entries are off until it can be read; outcry doctor checks the keys.")
	}
	return nil
}

func (d *Daemon) watchOverDesk() error {
	d.spawn("the watch on the notes", d.watchNotes)
	d.spawn("the list of symbols", d.keepListings)
	d.spawn("the report to systemd", func(ctx context.Context) error {
		// Discarding no ticket changes nothing, and is answered only by a desk that is running.
		reportToSystemd(ctx, func(ctx context.Context) bool { return errors.Is(d.Desk.Discard(ctx, "", ""), desk.ErrNotStaged) })
		return nil
	})
	// Practice money is no reason to keep a machine awake.
	if d.Account.Kind != market.Practice {
		d.spawn("the hold on suspend", func(ctx context.Context) error {
			keepAwake(ctx, time.Second, func() bool { return len(d.Desk.Snapshot().Unprotected()) > 0 }, func(err error) {
				d.Log.Warn().Err(err).Send()
				d.warn("I cannot keep this machine from suspending, and stops do not work while it sleeps.")
			})
			return nil
		})
	}
	return nil
}

func (d *Daemon) watchNotes(ctx context.Context) error {
	reported := ""
	return notes.Watch(ctx, d.Home.Notes(), func() {
		_ = d.Desk.ReloadRules(ctx) // The desk announces what is wrong with the note.
		err := d.Earnings.Reload()
		if err != nil && err.Error() != reported {
			d.warn(dialog.Sentence(err.Error()))
		}
		reported = fmt.Sprint(err)
	})
}

// keepListings teaches the router the broker's symbols, and says which data feed the account has.
func (d *Daemon) keepListings(ctx context.Context) error {
	shown := ""
	for wait := time.Duration(0); sleep.For(ctx, wait); {
		wait = retryEvery
		assets, err := d.Feed.Assets()
		if err != nil {
			d.Log.Warn().Err(err).Msg("reading the broker's symbols")
			continue
		}
		d.Router.SetAssets(assets)
		plan, err := d.Feed.Detect()
		if err != nil {
			d.Log.Warn().Err(err).Msg("detecting the data feed")
			continue
		}
		d.plan.Store(&plan)
		if wait = listingsEvery; plan.String() != shown && d.Account.Kind != market.Practice {
			shown = plan.String()
			d.Bus.Publish(events.Notice{At: time.Now(), Kind: events.KindHealth, Text: "Market data: " + shown + "."})
		}
	}
	return nil
}

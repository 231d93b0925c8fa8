package daemon

import (
	"context"
	"time"

	"outcry/internal/dialog/watching"
	"outcry/internal/market"
	"outcry/internal/watch"
)

// The times between looks at watched prices. The practice market has no rate limit to spare.
const (
	watchEvery         = 5 * time.Second
	watchPracticeEvery = 250 * time.Millisecond
)

func (d *Daemon) wireWatch() (*watch.Watcher, error) {
	options := watch.Options{
		Journal: d.Journal, Feed: d.Feed, Bus: d.Bus, Snapshot: d.Desk.Snapshot, Earnings: d.Earnings.Next, Books: d.Books, Every: watchEvery,
	}
	if err := d.Settings.Section("watch", &options.Settings); err != nil {
		return nil, err
	}
	if d.Account.Kind == market.Practice {
		options.Every = watchPracticeEvery
	}
	watcher, err := watch.Open(d.ctx, options)
	if err != nil {
		d.warn("The watchlist and the alerts cannot be read: " + err.Error() + ".")
	}
	watching.Register(d.Dialog, watcher)
	d.spawn("the alerts", watcher.WatchPrices)
	d.spawn("the warnings and the news", watcher.WatchDays)
	notifier, started := watch.Notifier{Settings: options.Settings, Account: d.Account.Kind, Failed: d.warn}, watcher.Started(d.ctx)
	d.spawn("the notify command", func(ctx context.Context) error { return notifier.Run(ctx, started, d.Notices) })
	return watcher, nil
}

package daemon

import (
	"time"

	"outcry/internal/market/feed"
)

func (d *Daemon) openDesk() (err error) {
	if d.Connection, err = d.Account.Connect(d.Home, d.Settings); err != nil {
		return err
	}
	d.onClose(func() { _ = d.Connection.Close() })
	d.Feed, err = feed.New(d.Connection.Endpoint)
	return err
}

// Now is the market's time.
func (d *Daemon) Now() time.Time { return d.Connection.Now() }

func (d *Daemon) farewell() string { return "" }

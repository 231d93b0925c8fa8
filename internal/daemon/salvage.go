package daemon

import (
	"fmt"
	"os"
	"path/filepath"

	"outcry/internal/config"
	"outcry/internal/trading/risk"
)

// lastGoodSettings is a copy of config.yaml as the desk last started on it.
func (d *Daemon) lastGoodSettings() string {
	return filepath.Join(d.Home.Account(d.Account.Kind), "last-good-config.yaml")
}

func (d *Daemon) keepSettings() {
	text, err := os.ReadFile(d.Home.File())
	if err == nil {
		err = config.WriteFile(d.lastGoodSettings(), text)
	}
	if err != nil {
		d.Log.Warn().Err(err).Msg("keeping a copy of the settings")
	}
}

// startDespite runs the desk for a halt or a flatten when config.yaml has a mistake.
// Only the account must be certain, so only its section has to be readable.
func (d *Daemon) startDespite(mistake error) (err error) {
	if d.Settings, err = config.Excerpt(d.Home.File(), "account"); err != nil {
		return fmt.Errorf("cannot tell which account is meant: %w", mistake)
	}
	openDesk := func() error {
		options, err := d.deskOptions()
		if err != nil {
			return err
		}
		options.Limits = d.salvagedLimits(options.Limits)
		return d.runDesk(options)
	}
	return d.start(d.openAccount, openDesk, d.serveControl)
}

// salvagedLimits takes the newest breakers that can be read. They name the core holdings, which a flatten must not sell.
func (d *Daemon) salvagedLimits(limits risk.Limits) risk.Limits {
	read := func(file string, path ...string) (found risk.Limits, readable bool) {
		excerpt, err := config.Excerpt(file, path...)
		readable = err == nil && excerpt.Section("breakers", &found) == nil
		return found, readable
	}
	for _, file := range []string{d.lastGoodSettings(), d.Home.File()} {
		if found, readable := read(file, "breakers"); readable {
			limits = found
		} else if found, readable = read(file, "breakers", "core"); readable {
			limits.Core = found.Core
		}
	}
	return limits
}

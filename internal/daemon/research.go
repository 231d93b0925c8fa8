package daemon

import (
	"context"

	"outcry/internal/advisor/proposer"
	"outcry/internal/dialog"
	"outcry/internal/lab"
	"outcry/internal/market"
	"outcry/internal/trading/research"
	"outcry/internal/voice/intent"
)

func (d *Daemon) wireResearch() error {
	bench, err := lab.New(d.Home, d.Settings)
	if err != nil {
		return err
	}
	bench.Market = func() (lab.Market, error) {
		return lab.Market{Feed: d.Feed, Kind: d.Account.Kind, Today: market.DateOf(d.Now())}, nil
	}
	bench.Proposer = func(context.Context) (research.Proposer, error) {
		asker, err := d.asker()
		return proposer.Model{Asker: asker}, err
	}
	d.Dialog.Handle(dialog.Acts, bench.Answer, intent.Backtest, intent.Optimize, intent.Research)
	return nil
}

package daemon

import (
	"context"
	"errors"

	"outcry/internal/advisor/llm"
	"outcry/internal/config"
	"outcry/internal/dialog"
	"outcry/internal/eval"
	"outcry/internal/events"
	"outcry/internal/market"
)

// Rehearse starts the desk, the dialog and the advisor on the practice account
// of a scratch home, for one run of an eval. Nothing listens, on a socket or a port.
func Rehearse(ctx context.Context, home config.Home, models func() (*llm.Client, error)) (eval.Stage, error) {
	settings, err := config.Load(home)
	if err != nil {
		return eval.Stage{}, err
	}
	d := newDaemon(ctx, Options{Home: home, Settings: settings, NoAudio: true})
	notices, _ := events.Subscribe[events.Notice](d.Bus, 1024)
	onlyPractice := func() error {
		if d.Account.Kind != market.Practice {
			return errors.New("an eval runs only on the practice account")
		}
		return nil
	}
	advise := func() error {
		d.Advisor = d.newAdvisor(d.Desk, models)
		d.registerAdvice()
		return d.startListening(notices)
	}
	if err := d.start(d.openAccount, onlyPractice, d.openDesk, d.wireDialog, advise); err != nil {
		return eval.Stage{}, err
	}
	return eval.Stage{
		Say: func(ctx context.Context, text string) (string, error) {
			exchange, err := d.Dialog.Type(ctx, dialog.Input{Text: text, Wait: true})
			return exchange.Trace, err
		},
		Broker: d.Connection.Practice, Desk: d.Desk, Advisor: d.Advisor, Close: d.release,
	}, nil
}

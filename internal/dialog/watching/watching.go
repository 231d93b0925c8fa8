// Package watching answers the commands of the watchlist, alerts, news and briefings.
package watching

import (
	"context"

	"outcry/internal/dialog"
	"outcry/internal/voice/intent"
	"outcry/internal/watch"
)

// Register gives the dialog a handler for each of them.
func Register(conversation *dialog.Dialog, watcher *watch.Watcher) {
	ask := func(question intent.Intent, answer func(context.Context, *dialog.Turn) (watch.Account, error)) {
		conversation.Handle(dialog.Asks, func(ctx context.Context, turn *dialog.Turn) dialog.Reply {
			account, err := answer(ctx, turn)
			if err != nil {
				return dialog.Fail(err)
			}
			return dialog.Reply{Text: account.String(), Speech: account.Speech(), Data: account.Data}
		}, question)
	}
	ask(intent.Watchlist, func(context.Context, *dialog.Turn) (watch.Account, error) { return watcher.TellWatchlist(), nil })
	ask(intent.Alerts, func(context.Context, *dialog.Turn) (watch.Account, error) { return watcher.TellAlerts(), nil })
	ask(intent.ScreenWatchlist, func(ctx context.Context, _ *dialog.Turn) (watch.Account, error) { return watcher.Screen(ctx) })
	ask(intent.News, func(_ context.Context, turn *dialog.Turn) (watch.Account, error) {
		return watcher.TellNews(turn.Symbol)
	})
	ask(intent.Brief, func(ctx context.Context, _ *dialog.Turn) (watch.Account, error) { return watcher.Brief(ctx), nil })
	ask(intent.Missed, func(ctx context.Context, _ *dialog.Turn) (watch.Account, error) { return watcher.Missed(ctx) })

	act := func(command intent.Intent, do dialog.Handler) { conversation.Handle(dialog.Acts, do, command) }
	act(intent.Watch, func(ctx context.Context, turn *dialog.Turn) dialog.Reply {
		return done(watcher.Watch(ctx, turn.Symbol))
	})
	act(intent.Unwatch, func(ctx context.Context, turn *dialog.Turn) dialog.Reply {
		return done(watcher.Unwatch(ctx, turn.Symbol))
	})
	act(intent.CancelAlert, func(ctx context.Context, turn *dialog.Turn) dialog.Reply {
		return done(watcher.CancelAlerts(ctx, turn.Slots))
	})
	act(intent.Alert, func(ctx context.Context, turn *dialog.Turn) dialog.Reply {
		command := turn.Settle(watcher.Plausible)
		if command.Intent == intent.Clarify {
			return dialog.Ask(command)
		}
		return done(watcher.SetAlert(ctx, command.Slots))
	})
}

func done(text string, err error) dialog.Reply {
	if err != nil {
		return dialog.Fail(err)
	}
	return dialog.Reply{Text: text}
}

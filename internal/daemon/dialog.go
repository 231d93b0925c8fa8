package daemon

import (
	"context"

	"outcry/internal/dialog"
	"outcry/internal/dialog/commands"
	"outcry/internal/events"
	"outcry/internal/voice"
	"outcry/internal/voice/intent"
)

func (d *Daemon) wireDialog() error {
	listening, err := dialog.ListeningFor(d.Settings, d.Account.Kind)
	if err != nil {
		return err
	}
	var words intent.Settings
	if err := d.Settings.Section("words", &words); err != nil {
		return err
	}
	d.Router = intent.New(words)
	d.Commands = &commands.Commands{Desk: d.Desk, Feed: d.Feed, Earnings: d.Earnings, Jobs: d.Jobs, Now: d.Now}
	link := commands.Link{Desk: d.Desk}
	d.Dialog = dialog.New(d.ctx, dialog.Options{
		Router: d.Router, Desk: link, Jobs: d.Jobs, Bus: d.Bus, Journal: d.Journal, Log: d.Log, Listening: listening, Now: d.Now,
	})
	d.Commands.Register(d.Dialog)
	d.spawn("the reading back of note edits", func(ctx context.Context) error {
		for {
			select {
			case <-ctx.Done():
				return nil
			case ticket := <-d.selfStaged:
				if link.StagedID() == ticket.ID {
					d.Dialog.Announce(ctx, ticket.Trace, dialog.Reply{Offer: link.Adopt(ticket)})
				}
			}
		}
	})
	return nil
}

func (d *Daemon) startListening(notices <-chan events.Notice) (err error) {
	if d.NoAudio {
		d.Dialog.Start(nil, notices)
		return nil
	}
	d.Voice, err = voice.Start(context.WithoutCancel(d.ctx), voice.Options{
		Home: d.Home, Settings: d.Settings, Log: d.Log, Room: d.Room,
		Route: d.Dialog.Route, Vocabulary: d.Router.Vocabulary, Begins: d.Router.Begins,
	})
	if err != nil {
		return err
	}
	d.onClose(d.Voice.Close)
	d.Dialog.Start(d.Voice, notices)
	// Replies open with these, so their first sound needs no synthesis.
	d.Voice.Prepare(voice.Speech{Text: dialog.Sentence(string(d.Account.Kind)+" account") + " Refused.", ReadBack: true})
	d.Voice.Prepare(voice.Speech{Text: "Sending. Closing. Not sent. Cancelled. Nothing was sent. " + commands.Halted})
	return nil
}

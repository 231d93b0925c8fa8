package daemon

import (
	"context"
	"errors"
	"path/filepath"
	"strings"
	"time"

	"outcry/internal/advisor/llm"
	"outcry/internal/books"
	"outcry/internal/books/report"
	"outcry/internal/control"
	"outcry/internal/dialog"
	"outcry/internal/dialog/bookkeeper"
	"outcry/internal/events"
	"outcry/internal/trading/desk"
)

// CallSuggest takes a SuggestRequest.
const CallSuggest = "books suggest"

// SuggestRequest asks for covered calls. ChainFile is an absolute path, or empty.
type SuggestRequest struct {
	report.Selection
	ChainFile string `json:"chain_file"`
}

func (d *Daemon) wireBooks() (err error) {
	if err := d.Settings.Section("books", &books.Settings{}); err != nil {
		return err
	}
	// Trading goes on without the books.
	if d.Books, err = books.Open(d.ctx, d.Home, d.Settings); err != nil {
		d.warn(dialog.Sentence("the books could not be opened: " + err.Error()))
		return nil
	}
	d.onClose(func() { _ = d.Books.Close() })
	d.Books.Models = func(context.Context) (llm.Asker, error) { return d.asker() }
	keeper := &bookkeeper.Keeper{
		Books: d.Books, Desk: d.Desk, Commands: d.Commands, Feed: d.Feed, Earnings: d.Earnings.Next,
		Now: d.Now, Started: time.Now(), Exports: filepath.Join(d.Home.Data, "exports"), Log: d.Log,
	}
	keeper.Register(d.Dialog)
	control.Handle(&d.Control, CallSuggest, func(ctx context.Context, request SuggestRequest, _ control.Progress) (Result, error) {
		reply := keeper.Suggest(ctx, request.Selection, request.ChainFile)
		if reply.Outcome == dialog.Failed {
			return Result{}, errors.New(strings.TrimSuffix(reply.Text, "."))
		}
		return result(reply.Text, reply.Data)
	})
	changes, stop := events.Subscribe[desk.Changed](d.Bus, 1)
	d.onClose(stop)
	d.spawn("the booking of Alpaca's activity", func(ctx context.Context) error {
		keeper.Run(ctx, changes, d.warn)
		return nil
	})
	return nil
}

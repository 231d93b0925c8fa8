// Package bookkeeper answers the turns that are about the books, and keeps
// them up with the account that Outcry trades in.
package bookkeeper

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/rs/zerolog"

	"outcry/internal/books"
	"outcry/internal/dialog"
	"outcry/internal/dialog/commands"
	"outcry/internal/market"
	"outcry/internal/trading/desk"
	"outcry/internal/voice/intent"
)

// Keeper ties the books to the desk and the dialog.
type Keeper struct {
	Books    *books.Books
	Desk     *desk.Desk
	Commands *commands.Commands
	Feed     books.Feed
	Earnings func(symbol string, from market.Date) market.Date
	// Now is the market's time, and Started when this daemon began.
	Now     func() time.Time
	Started time.Time
	// Exports is the folder of the workbooks that are asked for by voice.
	Exports string
	Log     zerolog.Logger

	syncing sync.Mutex

	mu        sync.Mutex
	advice    books.Advice
	advisedAt time.Time
}

// Register gives the dialog the books' handlers.
func (k *Keeper) Register(d *dialog.Dialog) {
	d.Handle(dialog.Acts, k.logTrades, intent.LogTrade)
	d.Handle(dialog.Acts, k.recordTrade, intent.RecordTrade)
	d.Handle(dialog.Acts, k.review, intent.ReviewCalls, intent.Premium)
	d.Handle(dialog.Acts, k.suggest, intent.SuggestCalls)
	d.Handle(dialog.Acts, k.decideDraft, intent.ApproveDraft, intent.DiscardDraft)
	d.Handle(dialog.Acts, k.undo, intent.UndoImport)
	d.Handle(dialog.Acts, k.export, intent.ExportBooks)
	d.Handle(dialog.Stages, k.takeSuggestion, intent.TakeSuggestion)
	d.Handle(dialog.Asks, k.drafts, intent.Drafts)
	d.Handle(dialog.Asks, k.lots, intent.Lots)
}

func (k *Keeper) outside() books.Outside {
	snapshot := k.Desk.Snapshot()
	return books.Outside{Feed: k.Feed, Practice: snapshot.Account == market.Practice, Now: k.Now(), Rules: snapshot.Rules, Earnings: k.Earnings}
}

// Alpaca lists an activity a little after the position has changed, and an assignment up to a day after.
const (
	soonAfter = 15 * time.Second
	regularly = 10 * time.Minute
)

// Run books the account's activity at the start, whenever its holdings change, and regularly.
func (k *Keeper) Run(ctx context.Context, changes <-chan desk.Changed, warn func(text string)) {
	timer := time.NewTimer(0)
	defer timer.Stop()
	var holdings []market.Position
	const failuresToTell = 3
	for failures := 0; ; {
		wait := regularly
		select {
		case <-ctx.Done():
			return
		case <-timer.C:
		case <-changes:
			now := k.Desk.Snapshot().Holdings
			if slices.EqualFunc(now, holdings, func(a, b market.Position) bool { return a.Symbol == b.Symbol && a.Quantity.Equal(b.Quantity) }) {
				continue
			}
			holdings, wait = now, soonAfter
		}
		if err := k.sync(ctx); err == nil {
			failures = 0
		} else if wait, failures = soonAfter*time.Duration(min(failures+1, 20)), failures+1; failures == failuresToTell {
			warn(dialog.Sentence("the books are behind Alpaca: " + err.Error()))
		}
		timer.Reset(wait)
	}
}

func (k *Keeper) sync(ctx context.Context) error {
	k.syncing.Lock()
	defer k.syncing.Unlock()
	snapshot := k.Desk.Snapshot()
	if !snapshot.Reconciled {
		return fmt.Errorf("the %s account has not been read yet", snapshot.Account)
	}
	account := books.Alpaca{
		Kind: snapshot.Account, ID: snapshot.Balances.ID,
		Activities: func(since market.Date) ([]market.Activity, error) { return k.Desk.Activities(ctx, since) },
	}
	if account.Kind == market.Practice {
		// A practice account keeps its id when it is started afresh, so it is read anew on each run.
		account.ID = k.Started.String()
	}
	added, err := k.Books.Sync(ctx, account)
	if err != nil {
		return err
	}
	if err := k.Books.ArchiveChains(ctx, added, k.outside()); err != nil {
		k.Log.Warn().Err(err).Msg("a chain was not archived with its trade")
	}
	return nil
}

// caughtUp brings the books up to the account first, and says so in the reply if it could not.
func (k *Keeper) caughtUp(ctx context.Context, answer func() dialog.Reply) dialog.Reply {
	if err := k.sync(ctx); err != nil {
		return answer().After(dialog.Sayf("The latest trades at Alpaca may be missing. %s", dialog.Sentence(err.Error())))
	}
	return answer()
}

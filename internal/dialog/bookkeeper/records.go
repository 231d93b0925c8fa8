package bookkeeper

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"strings"

	"outcry/internal/books"
	"outcry/internal/books/export"
	"outcry/internal/books/record"
	"outcry/internal/books/report"
	"outcry/internal/dialog"
	"outcry/internal/market"
	"outcry/internal/voice/intent"
)

func (k *Keeper) logTrades(ctx context.Context, _ *dialog.Turn) dialog.Reply {
	intake, err := k.Books.TakeIn(ctx)
	if err != nil {
		return dialog.Fail(err)
	}
	reply := dialog.Reply{
		Text: strings.Join(intake.Lines(books.Report.String), "\n"), Speech: strings.Join(intake.Lines(books.Report.Sentence), " "), Data: intake,
	}
	if len(intake.Inbox) == 0 {
		return reply.After(dialog.Sayf("The inbox is empty."))
	}
	return reply
}

var eventKinds = map[intent.Event]record.Kind{intent.Assigned: record.Assign, intent.Expired: record.Expire, intent.Traded: record.Trade}

func (k *Keeper) recordTrade(ctx context.Context, turn *dialog.Turn) dialog.Reply {
	// "For two fifty" cannot be a premium of 250 on a strike of 140.
	said := turn.Settle(func(s intent.Slots) bool { return s.Strike == 0 || s.Limit < s.Strike })
	if said.Intent == intent.Clarify {
		return dialog.Ask(said)
	}
	words, err := k.Books.Tell(ctx, books.Told{
		Account: cmp.Or(record.Account(said.Account).Broker(), said.Account), Kind: eventKinds[said.Event], Side: said.Side, Symbol: said.Symbol,
		Right: said.Right, Strike: said.Strike, Expiry: said.Expiry, Quantity: said.Quantity, Price: said.Limit, Date: said.Date,
	})
	if several, asks := errors.AsType[*books.SeveralFitError](err); asks {
		var choices []intent.Slots
		for _, contract := range several.Contracts {
			slots := said.Slots
			slots.Right, slots.Strike, slots.Expiry = contract.Right, contract.Strike, contract.Expiry
			choices = append(choices, slots)
		}
		return dialog.Ask(said.Choose(choices))
	}
	if err != nil {
		return dialog.Fail(err)
	}
	return dialog.Reply{Text: words}
}

func (k *Keeper) review(ctx context.Context, turn *dialog.Turn) dialog.Reply {
	return k.caughtUp(ctx, func() dialog.Reply {
		review, err := k.Books.Review(ctx, report.Selection{Symbol: turn.Symbol, Year: turn.Year}, market.DateOf(k.Now()))
		if err != nil {
			return dialog.Fail(err)
		}
		text, speech := review.Review.String(), review.Sentence()
		if turn.Intent == intent.Premium {
			text, speech = review.Income.String(), review.Income.Sentence()
		}
		return dialog.Reply{Text: review.Around(text, books.Report.String), Speech: review.Around(speech, books.Report.Sentence), Data: review}
	})
}

func (k *Keeper) lots(ctx context.Context, turn *dialog.Turn) dialog.Reply {
	return k.caughtUp(ctx, func() dialog.Reply {
		view, err := k.Books.View(ctx)
		if err != nil {
			return dialog.Fail(err)
		}
		lots := report.LotsOf(view.Holdings(report.Selection{Symbol: turn.Symbol}), k.Books.Today())
		return dialog.Reply{Text: lots.String(), Speech: lots.Sentence(), Data: lots}
	})
}

func (k *Keeper) drafts(ctx context.Context, _ *dialog.Turn) dialog.Reply {
	drafts, err := k.Books.Drafts(ctx)
	if err != nil {
		return dialog.Fail(err)
	}
	return dialog.Reply{Text: books.DescribeDrafts(drafts, (*books.Draft).String), Speech: books.DescribeDrafts(drafts, (*books.Draft).Sentence), Data: drafts}
}

func (k *Keeper) decideDraft(ctx context.Context, turn *dialog.Turn) dialog.Reply {
	draft, err := k.Books.Draft(ctx, int64(turn.Draft))
	if err != nil {
		return dialog.Fail(err)
	}
	if turn.Intent == intent.DiscardDraft {
		if err := k.Books.Discard(ctx, draft); err != nil {
			return dialog.Fail(err)
		}
		return dialog.Sayf("Discarded draft %d.", draft.ID)
	}
	outcome, err := k.Books.Approve(ctx, draft)
	if err != nil {
		return dialog.Fail(err)
	}
	return dialog.Reply{Text: outcome.String(), Speech: outcome.Sentence(), Data: outcome}
}

func (k *Keeper) undo(ctx context.Context, _ *dialog.Turn) dialog.Reply {
	undone, err := k.Books.Undo(ctx, 0)
	if err != nil {
		return dialog.Fail(err)
	}
	return dialog.Reply{Text: undone.Undone(), Speech: "The last import is out of the books.", Data: undone}
}

func (k *Keeper) export(ctx context.Context, turn *dialog.Turn) dialog.Reply {
	return k.caughtUp(ctx, func() dialog.Reply {
		path := filepath.Join(k.Exports, export.FileName(turn.Year))
		sheets, err := k.Books.Sheets(ctx, report.Selection{Year: turn.Year})
		if err == nil {
			err = k.Books.WriteExport(ctx, path, export.XLSX, sheets)
		}
		if err != nil {
			return dialog.Fail(err)
		}
		return dialog.Reply{Text: "Wrote " + path + ".", Speech: "The workbook is in the exports folder.", Data: map[string]string{"file": path}}
	})
}

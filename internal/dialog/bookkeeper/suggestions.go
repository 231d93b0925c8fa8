package bookkeeper

import (
	"context"
	"slices"
	"time"

	"outcry/internal/books/record"
	"outcry/internal/books/report"
	"outcry/internal/books/suggest"
	"outcry/internal/dialog"
	"outcry/internal/market"
	"outcry/internal/trading/desk"
	"outcry/internal/voice/intent"
	"outcry/internal/wording"
)

// adviceLife is how long "the balanced one" names a suggestion.
const adviceLife = 30 * time.Minute

// Suggest suggests covered calls, and remembers them for "take the balanced one". The chain file may be empty.
func (k *Keeper) Suggest(ctx context.Context, selected report.Selection, chainFile string) dialog.Reply {
	return k.caughtUp(ctx, func() dialog.Reply {
		outside := k.outside()
		outside.ChainFile = chainFile
		advice, err := k.Books.Suggest(ctx, selected, outside)
		k.mu.Lock()
		defer k.mu.Unlock()
		if k.advice, k.advisedAt = advice, time.Now(); err != nil {
			return dialog.Fail(err)
		}
		return dialog.Reply{Text: advice.String(), Speech: advice.Sentence(), Data: advice}
	})
}

func (k *Keeper) suggest(ctx context.Context, turn *dialog.Turn) dialog.Reply {
	return k.Suggest(ctx, report.Selection{Symbol: turn.Symbol}, "")
}

// choice is one suggested call, with its holding.
type choice struct {
	suggest.Suggestion
	call suggest.Call
}

func (k *Keeper) choices(style, symbol string) (found []choice) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if time.Since(k.advisedAt) > adviceLife {
		return nil
	}
	for _, suggestion := range k.advice.Suggestions {
		for _, call := range suggestion.Calls {
			if call.Style == style && (symbol == "" || suggestion.Symbol == symbol) {
				found = append(found, choice{suggestion, call})
			}
		}
	}
	return found
}

func (k *Keeper) atTheDesk(account record.Account) bool {
	kind := k.Desk.Snapshot().Account
	return account == record.AlpacaAccount(kind) || kind == market.Live && account.Broker() == "Alpaca" && !account.Simulated()
}

// takeSuggestion stages the call like any other order: the desk prices it afresh, and it needs "send it".
func (k *Keeper) takeSuggestion(_ context.Context, turn *dialog.Turn) dialog.Reply {
	found := k.choices(turn.Topic, turn.Symbol)
	if len(found) == 0 {
		return dialog.Sayf("There is no %s call to take. Ask me to suggest covered calls.", turn.Topic)
	}
	var stocks []intent.Slots
	for _, each := range found {
		if !slices.ContainsFunc(stocks, func(s intent.Slots) bool { return s.Symbol == each.Symbol }) {
			stocks = append(stocks, intent.Slots{Symbol: each.Symbol, Topic: turn.Topic})
		}
	}
	if len(stocks) > 1 {
		return dialog.Ask(turn.Choose(stocks))
	}
	chosen := found[max(0, slices.IndexFunc(found, func(c choice) bool { return k.atTheDesk(c.Account) }))]
	contract := chosen.call.Contract
	if !k.atTheDesk(chosen.Account) {
		return dialog.Sayf("Those shares are at %s, so place it there: sell to open %s, bid %s. Then tell me, or drop the confirmation in the inbox.",
			chosen.Account, wording.Amount(chosen.Contracts, contract.String()), chosen.call.Bid.Dollars())
	}
	order := intent.Command{Intent: intent.Order, Slots: intent.Slots{
		Side: market.Sell, Symbol: chosen.Symbol, Quantity: chosen.Contracts, Right: market.Call, Structure: intent.CoveredCall,
		Series: intent.Series{Strike: contract.Strike, Expiry: contract.Expiry},
	}}
	return dialog.Reply{Offer: k.Commands.OfferCommand(order, desk.Suggestion)}
}

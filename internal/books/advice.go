package books

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"

	"outcry/internal/books/report"
	"outcry/internal/books/suggest"
	"outcry/internal/market"
	"outcry/internal/market/datafile"
	"outcry/internal/wording"
)

// Advice is the suggestions for each holding, from books brought up to date.
type Advice struct {
	Intake
	Suggestions []suggest.Suggestion `json:"suggestions"`
}

// Suggest takes in the inbox, and chooses calls for each holding of the
// selected stock, or with none for every holding with 100 free shares.
func (b *Books) Suggest(ctx context.Context, selected report.Selection, outside Outside) (advice Advice, err error) {
	if advice.Intake, err = b.TakeIn(ctx); err != nil {
		return advice, err
	}
	advice.Suggestions, err = b.suggest(ctx, selected, outside)
	if err == nil && len(advice.Suggestions) == 0 && selected.Symbol != "" {
		none := fmt.Sprintf("the books show no %s shares; import the account's history or its lots.", selected.Symbol)
		err = errors.New(strings.TrimSuffix(strings.Join(append([]string{none}, advice.Lines(Report.Sentence)...), " "), "."))
	}
	return advice, err
}

const nothingToCover = "No holding has 100 free shares."

func (a Advice) String() string {
	parts := a.Lines(Report.String)
	for _, suggestion := range a.Suggestions {
		parts = append(parts, suggestion.String())
	}
	if len(a.Suggestions) == 0 {
		parts = append(parts, nothingToCover)
	}
	return strings.Join(parts, "\n\n")
}

// Sentence is fit to speak. Of several holdings it gives only the names.
func (a Advice) Sentence() string {
	var names []string
	for _, suggestion := range a.Suggestions {
		names = append(names, fmt.Sprintf("%s at %s", suggestion.Symbol, suggestion.Account))
	}
	text := nothingToCover
	if len(names) == 1 {
		text = a.Suggestions[0].Sentence()
	} else if len(names) > 1 {
		text = fmt.Sprintf("I looked at %s. The calls are on the screen.", strings.Join(names, ", "))
	}
	return strings.Join(append(a.Lines(Report.Sentence), text), " ")
}

func (b *Books) suggest(ctx context.Context, selected report.Selection, outside Outside) ([]suggest.Suggestion, error) {
	view, err := b.View(ctx)
	if err != nil {
		return nil, err
	}
	var given []datafile.Snapshot
	if outside.ChainFile != "" {
		if given, err = datafile.ReadChains(outside.ChainFile); err != nil {
			return nil, err
		}
	}
	suggestions := []suggest.Suggestion{}
	for _, h := range view.Holdings(selected) {
		if !suggest.Coverable(h).IsPositive() {
			if totals := h.Totals(); selected.Symbol != "" {
				suggestions = append(suggestions, suggest.None(h, fmt.Sprintf("Of %s, %s are free, and a call needs 100.", wording.Amount(totals.Shares, "share"), totals.Free)))
			}
			continue
		}
		const beyondAim = 45 // days, enough to hold the next monthly expiry
		rules := outside.Rules.For(h.Symbol, market.CoveredCall)
		seen, remarks, err := b.marketFor(ctx, h, outside, latestChains(given), min(rules.MaxDays, rules.DaysOut+beyondAim))
		if err != nil {
			suggestions = append(suggestions, suggest.None(h, "There is no chain: "+err.Error()+"."))
			continue
		}
		suggestion := suggest.For(h, seen, rules, b.Settings.Deltas)
		suggestion.Notes = append(suggestion.Notes, remarks...)
		suggestions = append(suggestions, suggestion)
		// The user may now sell one of these at another broker, whose export has no delta.
		if err := b.change(ctx, func(tx *sql.Tx) error { return saveConditions(ctx, tx, seen, "") }); err != nil {
			return nil, err
		}
	}
	return suggestions, nil
}

package dive

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"outcry/internal/advisor/assistant"
	"outcry/internal/advisor/llm"
	"outcry/internal/advisor/recall"
	"outcry/internal/market/symbols"
	"outcry/internal/store"
)

// Assist answers a turn that matched no command, ahead of all other use of the models.
func (a *Advisor) Assist(ctx context.Context, trace string, turn assistant.Turn, tools assistant.Tools, speak func(string)) (assistant.Answer, error) {
	models, err := a.Models()
	if err != nil {
		return assistant.Answer{}, err
	}
	ctx, done := models.Ahead(ctx, llm.Spoken)
	defer done()
	answer, err := assistant.Respond(ctx, models, tools, turn, speak)
	summary, detail := answer.Spoken, &answer
	switch {
	case err != nil:
		summary, detail = fmt.Sprintf("The assistant failed: %v.", err), nil
	case answer.Order != "":
		summary = "The assistant proposed: " + answer.Order + "."
	}
	recorded := a.Journal.record(ctx, store.Entry{Trace: trace, Kind: KindAssistant, Summary: summary, Detail: detail}, answer.Calls)
	return answer, cmp.Or(err, recorded)
}

const (
	passagesRead = 3
	entriesRead  = 3
	// passagesDrafted fills most of what a draft may be made from.
	passagesDrafted = 16
)

// SearchNotes is the passages nearest to a question, each under the name of its note.
func (a *Advisor) SearchNotes(ctx context.Context, question string) (string, error) {
	index, err := a.Notes()
	if err != nil {
		return "", err
	}
	passages, _ := index.Search(ctx, recall.Query{Text: question, Limit: passagesRead})
	lines := make([]string, len(passages))
	for i, passage := range passages {
		lines[i] = fmt.Sprintf("In %s you wrote: %s", passage.Source, passage.Text)
	}
	return cmp.Or(strings.Join(lines, "\n"), "Your notes have nothing on that."), nil
}

// Latest is the desk's own words on its last few decisions, orders and fills.
func (j Journal) Latest(ctx context.Context) (string, error) {
	if j.DB == nil {
		return "", errNoJournal
	}
	var entries []store.Entry
	for _, kind := range []string{"decision", "notice", KindDive} {
		some, err := store.Trail(ctx, j.DB, store.Query{Kind: kind, Limit: entriesRead})
		if err != nil {
			return "", err
		}
		entries = append(entries, some...)
	}
	if len(entries) == 0 {
		return "The journal has no orders or decisions yet.", nil
	}
	slices.SortFunc(entries, func(a, b store.Entry) int { return cmp.Compare(b.ID, a.ID) })
	sentences := []string{"From the journal, newest first."}
	for _, entry := range entries[:min(len(entries), entriesRead)] {
		sentences = append(sentences, fmt.Sprintf("%s: %s.", entry.At.Format("January 2, 3:04 PM"), strings.TrimSuffix(entry.Summary, ".")))
	}
	return strings.Join(sentences, " "), nil
}

// Draft is a thesis that waits for the user's approval, and that nothing reads until then.
type Draft struct {
	Symbol string `json:"symbol"`
	// Prose is what to draft from. Without it, the user's notes on the company are used.
	Prose string `json:"prose,omitempty"`
	Path  string `json:"path"`
	Text  string `json:"text"`
}

// String is the draft, and how to approve it.
func (d Draft) String() string {
	return fmt.Sprintf("%s\nThis is a model's draft, in %s. Edit it, then run: outcry thesis approve %s", d.Text, d.Path, d.Symbol)
}

// DraftThesis has the smart model turn prose into a thesis note.
func (a *Advisor) DraftThesis(ctx context.Context, trace string, draft Draft) (Draft, error) {
	models, err := a.Models()
	if err != nil {
		return draft, err
	}
	ctx, done := models.Ahead(ctx, llm.Requested)
	defer done()
	if draft.Prose == "" {
		if draft.Prose, err = a.writtenOn(ctx, draft.Symbol); err != nil {
			return draft, err
		}
	}
	text, call, err := assistant.DraftThesis(ctx, models, draft.Symbol, draft.Prose)
	if call.Member != "" {
		entry := store.Entry{Trace: trace, Kind: KindAssistant, Summary: "A thesis on " + draft.Symbol + " was asked for."}
		err = cmp.Or(err, a.Journal.record(ctx, entry, []llm.Call{call}))
	}
	if err != nil {
		return draft, err
	}
	draft.Text = text
	draft.Path, err = a.Theses.keepDraft(draft.Symbol, text)
	return draft, err
}

func (a *Advisor) writtenOn(ctx context.Context, symbol string) (string, error) {
	index, err := a.Notes()
	if err != nil {
		return "", err
	}
	listing, _ := symbols.Find(symbol)
	passages, _ := index.Search(ctx, recall.Query{
		Text: listing.Name() + " why I own it, its edge, risks, and the prices to buy and sell at", Keep: recall.About(symbol), Limit: passagesDrafted,
	})
	var prose strings.Builder
	for _, passage := range passages {
		prose.WriteString(passage.Text + "\n\n")
	}
	return prose.String(), nil
}

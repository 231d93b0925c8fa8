package assistant

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"outcry/internal/advisor/llm"
	"outcry/internal/advisor/vet"
)

// MaxProseBytes keeps the user's prose within the smart model's context.
const MaxProseBytes = 8000

const (
	viewCharacters = 240
	draftSystem    = `Sum up an investor's own words about one company. Add nothing of your own.
edge: why the business wins. bull: what could go right. bear: what could go wrong. One short sentence each.
buy_below: the price at which they would buy. trim_above: the price at which they would take profit. Write "none" if they name no such price.`
)

// DraftThesis writes a thesis note from the user's prose, for them to approve.
// Its levels are numbers from the prose, and a sentence with any other figure is left out.
func DraftThesis(ctx context.Context, models llm.Asker, symbol, prose string) (note string, call llm.Call, err error) {
	switch {
	case vet.Line(prose) == "":
		return "", call, fmt.Errorf("there is nothing written about %s to draft a thesis from", symbol)
	case len(prose) > MaxProseBytes:
		return "", call, errors.New("the text is too long to draft from; keep it under about 1,200 words")
	}
	plain, money := numbers(prose)
	levels := slices.Concat(money, plain)
	slices.Sort(levels)
	level, view := llm.Enum(append(slices.Compact(levels), unsaid)...), llm.Text(viewCharacters)
	var draft struct {
		Edge, Bull, Bear string
		BuyBelow         string `json:"buy_below"`
		TrimAbove        string `json:"trim_above"`
	}
	call, err = models.Ask(ctx, llm.Request{
		Role: llm.Smart, Member: "thesis draft", System: draftSystem, Prompt: fmt.Sprintf("On %s: %q", symbol, vet.Line(prose)), MaxTokens: 400,
		Schema: llm.Object(llm.Key("edge", view), llm.Key("bull", view), llm.Key("bear", view), llm.Key("buy_below", level), llm.Key("trim_above", level)),
	}, &draft)
	if err != nil {
		return "", call, err
	}
	buy, buyErr := strconv.ParseFloat(draft.BuyBelow, 64)
	trim, trimErr := strconv.ParseFloat(draft.TrimAbove, 64)
	if buyErr == nil && trimErr == nil && buy >= trim {
		// One of the two is misread, and only the user knows which.
		draft.BuyBelow, draft.TrimAbove = unsaid, unsaid
	}
	evidence := vet.Against(prose)
	vetted := func(text string) string { return evidence.Check(text, viewCharacters).Spoken }
	return fmt.Sprintf(`---
intact: true
edge: %q
bull: %q
bear: %q
triggers:
  buy_below: %s
  trim_above: %s
sizing:
  buy: 2%%
  trim: 25%%
---
# %s

%s
`, vetted(draft.Edge), vetted(draft.Bull), vetted(draft.Bear), draft.BuyBelow, draft.TrimAbove, symbol, strings.TrimSpace(prose)), call, nil
}

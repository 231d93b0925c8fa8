package assistant

import (
	"context"
	"slices"
	"strings"

	"outcry/internal/advisor/llm"
	"outcry/internal/advisor/vet"
)

// The choices.
const (
	quote        = "quote"
	chain        = "chain"
	positions    = "positions"
	notes        = "notes"
	journal      = "journal"
	proposeOrder = "propose_order"
	reply        = "answer"
)

// choices leaves out a look-up that has been made, so that a model cannot loop.
func (a *Answer) choices(turn Turn) llm.Schema {
	answer := llm.Object(llm.Key("tool", llm.Enum(reply)), llm.Key("text", llm.Text(answerCharacters)))
	if len(a.Lookups) >= maxLookups {
		return answer
	}
	first := len(a.Lookups) == 0
	var shapes []llm.Schema
	if first && wantsOrder(turn.Text) {
		if plainlyTrades.MatchString(turn.Text) {
			return llm.AnyOf(orderSchema(turn.Text), answer)
		}
		shapes = append(shapes, orderSchema(turn.Text))
	}
	companies := mentioned(turn.Text)
	if len(companies) == 0 && turn.LastSymbol != "" {
		companies = []string{turn.LastSymbol}
	}
	for _, tool := range []string{quote, chain} {
		if left := slices.DeleteFunc(slices.Clone(companies), func(symbol string) bool { return a.used(tool, symbol) }); len(left) > 0 {
			shapes = append(shapes, llm.Object(llm.Key("tool", llm.Enum(tool)), llm.Key("symbol", llm.Enum(left...))))
		}
	}
	left := []string{positions, notes}
	if first {
		left = append(left, journal)
	}
	left = slices.DeleteFunc(left, func(tool string) bool { return a.used(tool, "") })
	shapes = append(shapes, llm.Object(llm.Key("tool", llm.Enum(left...))))
	// Of the user's own affairs and of any company, a model knows only what it looks up.
	if !first || !personal.MatchString(turn.Text) && len(mentioned(turn.Text)) == 0 {
		shapes = append(shapes, answer)
	}
	return llm.AnyOf(shapes...)
}

func lookUp(ctx context.Context, tools Tools, chosen choice, turn Turn) (Lookup, error) {
	var result string
	var err error
	switch chosen.Tool {
	case quote:
		result, err = tools.Quote(ctx, chosen.Symbol)
	case chain:
		result, err = tools.Chain(ctx, chosen.Symbol)
	case positions:
		result, err = tools.Positions(ctx)
	case journal:
		result, err = tools.Journal(ctx)
	case notes:
		// Notes may use the ticker where the user said the name.
		result, err = tools.Notes(ctx, strings.Join(append(mentioned(turn.Text), turn.Text), " "))
	}
	return Lookup{Tool: chosen.Tool, Symbol: chosen.Symbol, Result: vet.Excerpt(result, maxResultBytes)}, err
}

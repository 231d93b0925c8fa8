package assistant

import (
	"context"
	"regexp"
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

// cues are words that say where to look first.
var cues = map[string]*regexp.Regexp{
	notes:   regexp.MustCompile(`(?i)\b(notes?|noted|wrote|written|write|thesis)\b`),
	chain:   regexp.MustCompile(`(?i)\b(options|volatility|premiums?|strikes?)\b`),
	journal: regexp.MustCompile(`(?i)\b(journal|my (last )?orders?|filled|(go|went|gone) through)\b`),
}

// choices is what the model may do next.
func (a *Answer) choices(turn Turn) llm.Schema {
	answer := llm.Object(llm.Key("tool", llm.Enum(reply)), llm.Key("text", llm.Text(answerCharacters)))
	switch {
	case len(a.Lookups) >= maxLookups:
		return answer
	case len(a.Lookups) > 0:
		return llm.AnyOf(append(a.lookups(turn, quote, chain, positions, notes), answer)...)
	case wantsOrder(turn.Text) && plainlyTrades.MatchString(turn.Text):
		return llm.AnyOf(orderSchema(turn.Text), answer)
	}
	all := []string{quote, chain, positions, notes, journal}
	shapes := a.lookups(turn, slices.DeleteFunc(slices.Clone(all), func(tool string) bool {
		return cues[tool] == nil || !cues[tool].MatchString(turn.Text)
	})...)
	if len(shapes) == 0 {
		shapes = a.lookups(turn, all...)
	}
	if wantsOrder(turn.Text) {
		shapes = append(shapes, orderSchema(turn.Text))
	}
	// Of the user's own affairs and of any company, a model knows only what it looks up.
	if !personal.MatchString(turn.Text) && len(mentioned(turn.Text)) == 0 {
		shapes = append(shapes, answer)
	}
	return llm.AnyOf(shapes...)
}

// lookups leaves out those that have been made, so that a model cannot loop.
func (a *Answer) lookups(turn Turn, tools ...string) (shapes []llm.Schema) {
	companies := mentioned(turn.Text)
	if len(companies) == 0 && turn.LastSymbol != "" {
		companies = []string{turn.LastSymbol}
	}
	for _, tool := range tools {
		name := llm.Key("tool", llm.Enum(tool))
		if tool != quote && tool != chain {
			if !a.used(tool, "") {
				shapes = append(shapes, llm.Object(name))
			}
		} else if left := slices.DeleteFunc(slices.Clone(companies), func(symbol string) bool { return a.used(tool, symbol) }); len(left) > 0 {
			shapes = append(shapes, llm.Object(name, llm.Key("symbol", llm.Enum(left...))))
		}
	}
	return shapes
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

// Package proposer asks the smart model for the research loop's next grid. The
// reply's schema admits only values on the allow-list, which the loop checks again.
package proposer

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"outcry/internal/advisor/llm"
	"outcry/internal/trading/backtest/optimizer"
	"outcry/internal/trading/research"
)

const system = `You steer a search for the parameters of a trading strategy. Each round you pick one to three values for every parameter, and a program backtests every combination.
In the first round spread your values widely. After that, move toward the leaders and try values next to theirs that have not been tried. Never repeat a grid. Prefer many trades and a high t to a high profit factor.
A crossover uses fast and slow, and fast must be less than slow. A breakout uses lookback and rsi_max. A max_days_held of 0 is no limit.
Give your reason first, in one short sentence.`

const (
	valuesPerParameter = 3
	reasonChars        = 160
	// Only the latest rounds are shown, so that the prompt fits a small context.
	roundsShown = 4
)

// Model is a research.Proposer.
type Model struct{ Asker llm.Asker }

// Propose makes one call.
func (m Model) Propose(ctx context.Context, brief research.Brief) (research.Proposal, error) {
	var fields []llm.Field
	for _, name := range slices.Sorted(maps.Keys(brief.Allowed)) {
		fields = append(fields, llm.Key(name, llm.List(llm.Enum(brief.Allowed[name]...), valuesPerParameter)))
	}
	var proposal research.Proposal
	_, err := m.Asker.Ask(ctx, llm.Request{
		Role: llm.Smart, Member: "research", System: system, Prompt: prompt(brief), MaxTokens: 600,
		Schema: llm.Object(llm.Key("reason", llm.Text(reasonChars)), llm.Key("grid", llm.Object(fields...))),
		// At zero, a small model gives the same grid every round.
		Temperature: 0.7, Seed: brief.Round,
	}, &proposal)
	proposal.Reason = strings.Join(strings.Fields(proposal.Reason), " ")
	// A model that names no kind has still given values for both.
	if kinds, asked := proposal.Grid["kind"]; asked && len(kinds) == 0 {
		proposal.Grid["kind"] = brief.Allowed["kind"]
	}
	return proposal, err
}

func prompt(brief research.Brief) string {
	var text strings.Builder
	fmt.Fprintf(&text, "Round %d of %d. The strategy trades %s on %s bars.\nAllowed values: %s\n",
		brief.Round, brief.Rounds, brief.Style, brief.Interval, compact(brief.Allowed))
	for at := max(len(brief.Earlier)-roundsShown, 0); at < len(brief.Earlier); at++ {
		if round := brief.Earlier[at]; round.Problem != "" {
			fmt.Fprintf(&text, "Round %d was refused: %s.\n", at+1, round.Problem)
		} else {
			fmt.Fprintf(&text, "Round %d tried %s and the best score was then %.3f.\n", at+1, compact(round.Grid), round.BestScore)
		}
	}
	for at, leader := range brief.Leaders {
		fmt.Fprintf(&text, "Leader %d: %s. Score %.3f, %d trades, profit factor %.2f, t %.1f, %.0f%% kept out of sample.\n",
			at+1, leader.Config, leader.Score, leader.Trades, leader.Shrunk, leader.TimingT, leader.WalkForward*100)
	}
	return text.String()
}

func compact(grid optimizer.Grid) []byte {
	text, _ := json.Marshal(grid)
	return text
}

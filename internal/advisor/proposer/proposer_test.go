package proposer_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"outcry/internal/advisor/llm"
	"outcry/internal/advisor/llm/llmtest"
	"outcry/internal/advisor/proposer"
	"outcry/internal/config"
	"outcry/internal/models/modelstest"
	"outcry/internal/trading/backtest"
	"outcry/internal/trading/backtest/optimizer"
	"outcry/internal/trading/research"
)

func TestAReplyOffTheAllowListIsAFailure(t *testing.T) {
	var reply, asked string
	model := proposer.Model{Asker: llmtest.New(t, func(_, prompt string) llmtest.Reply {
		asked = prompt
		return llmtest.Reply{Text: reply}
	}).Client(t)}
	brief := research.Brief{Round: 2, Rounds: 4, Allowed: optimizer.Grid{"stop": {"3%", "5%"}}, Earlier: []research.Round{{Problem: "the grid is empty"}}}

	reply = `{"reason":"tighter\nstops","grid":{"stop":["3%"]}}`
	proposal, err := model.Propose(t.Context(), brief)
	require.NoError(t, err)
	require.Equal(t, research.Proposal{Reason: "tighter stops", Grid: optimizer.Grid{"stop": {"3%"}}}, proposal)
	require.Contains(t, asked, "Round 1 was refused: the grid is empty.")

	for _, reply = range []string{`{"reason":"","grid":{"stop":["90%"]}}`, `{"reason":"","grid":{"stop":["3%"],"size":["100%"]}}`} {
		_, err = model.Propose(t.Context(), brief)
		require.ErrorIs(t, err, llm.ErrBadReply)
	}
}

func TestARealModelPicksFromTheShippedAllowList(t *testing.T) {
	served := modelstest.Server(t).Config()
	served.Timeout = 8 * time.Minute // a busy machine is no fault of the proposer
	client, err := llm.New(served)
	require.NoError(t, err)
	var settings research.Settings
	require.NoError(t, config.Defaults().Section("research", &settings))
	allowed, err := settings.Allowed.For(backtest.Shares)
	require.NoError(t, err)
	allowed = optimizer.Grid{"kind": allowed["kind"], "fast": allowed["fast"], "stop": allowed["stop"]}
	proposal, err := proposer.Model{Asker: client}.Propose(t.Context(), research.Brief{Round: 1, Rounds: 4, Style: "shares", Interval: "daily", Allowed: allowed})
	require.NoError(t, err)
	require.Len(t, proposal.Grid, len(allowed))
	for name, values := range proposal.Grid {
		require.Subset(t, allowed[name], values)
	}
}

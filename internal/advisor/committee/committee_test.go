package committee_test

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"outcry/internal/advisor/committee"
	"outcry/internal/advisor/committee/committeetest"
	"outcry/internal/advisor/llm"
	"outcry/internal/advisor/llm/llmtest"
	"outcry/internal/market"
)

func rising() committee.Evidence {
	return committee.Evidence{
		Symbol: "NVDA", Date: market.NewDate(2027, 1, 4), Price: 141 * market.Dollar,
		Trend:   committee.Trend{LastClose: 140 * market.Dollar, Average50: 120 * market.Dollar, Change: 0.15, Efficiency: 0.7, Realised: 0.4},
		Chain:   committee.Chain{Expiry: market.NewDate(2027, 2, 5), Implied: 0.3, Skew: 0.02, Width: 0.03, CallInterest: 9000, PutInterest: 4000},
		Sources: []committee.Source{{Name: "chips.md", Text: "Demand is far ahead of supply."}},
		Thesis:  &committee.Thesis{Intact: true, Edge: "Software lock-in."},
		Closed:  []committee.ClosedTrade{{Date: market.NewDate(2026, 12, 1), What: "2 calls", Profit: -310 * market.Dollar, Reason: "stop"}},
	}
}

var menu = []committee.Candidate{
	{Name: "long call", Direction: committee.Bullish, Wants: committee.Cheap},
	{Name: "shares", Direction: committee.Bullish, Wants: committee.Fair},
	{Name: "bull put spread", Direction: committee.Bullish, Wants: committee.Rich},
	{Name: "long put", Direction: committee.Bearish, Wants: committee.Cheap},
	{Name: "iron condor", Direction: committee.Neutral, Wants: committee.Rich},
}

func matter(evidence committee.Evidence) committee.Matter {
	return committee.Matter{Evidence: evidence, Menu: menu, Heard: func(committee.Opinion) {}, Price: func(c committee.Candidate) committee.Candidate {
		c.Terms = "risks $900"
		if c.Name == "long call" && evidence.Chain.Width > 0.2 {
			c.Refusal = "too wide"
		}
		return c
	}}
}

func offered(verdict committee.Verdict) (names []string) {
	for _, candidate := range verdict.Offered {
		names = append(names, candidate.Name)
	}
	return names
}

func convene(t *testing.T, evidence committee.Evidence, replies committeetest.Replies) (committee.Verdict, map[string]llm.Call, error) {
	t.Helper()
	verdict, calls, err := committee.Convene(t.Context(), llmtest.New(t, replies.Script).Client(t), matter(evidence))
	byMember := map[string]llm.Call{}
	for _, call := range calls {
		byMember[call.Member] = call
	}
	require.Len(t, byMember, len(calls), "each member is asked once")
	return verdict, byMember, err
}

func TestAFullSitting(t *testing.T) {
	verdict, calls, err := convene(t, rising(), committeetest.Bullish().With(committee.Catalysts,
		`{"reason": "Supply is short. Sales will grow 80%.", "vote": "bad", "source": "chips.md"}`))
	require.NoError(t, err)
	require.Equal(t, committee.Consensus{Direction: committee.Bullish, Strength: 0.5, Lean: 2, Premium: committee.Fair}, verdict.Consensus)
	require.Equal(t, []string{"long call", "shares"}, offered(verdict))
	require.Equal(t, "long call", verdict.Choice)
	require.Len(t, calls, 7)
	for member, call := range calls {
		require.Equal(t, member == committee.Bull || member == committee.Bear || member == committee.Judge, call.Model == "smart", member)
		require.NotContains(t, call.Prompt, "80%", "an invented figure goes no further")
		require.NotContains(t, call.System, "NVDA", "the static text comes first")
	}
	catalysts, _ := verdict.Opinion(committee.Catalysts)
	require.Equal(t, "catalysts votes bearish, citing chips.md: Supply is short.", catalysts.String())
	require.Equal(t, []string{"not in the evidence: 80%"}, catalysts.Flags)

	_, againstBull, _ := strings.Cut(calls[committee.Bull].Prompt, "disagree")
	_, againstBear, _ := strings.Cut(calls[committee.Bear].Prompt, "disagree")
	require.Equal(t, []bool{true, false}, []bool{strings.Contains(againstBull, "catalysts"), strings.Contains(againstBull, "regime")})
	require.Equal(t, []bool{false, true}, []bool{strings.Contains(againstBear, "catalysts"), strings.Contains(againstBear, "regime")})
	require.Contains(t, calls[committee.Judge].Prompt, "0 of 1 made money, and together they lost $310")
}

func TestEachStageRunsInParallel(t *testing.T) {
	var analysts, advocates sync.WaitGroup
	analysts.Add(4)
	advocates.Add(2)
	server := llmtest.New(t, func(system, prompt string) llmtest.Reply {
		if member := committeetest.Member(system); member != committee.Judge {
			stage := &analysts
			if member == committee.Bull || member == committee.Bear {
				stage = &advocates
			}
			stage.Done()
			stage.Wait()
		}
		return committeetest.Bullish().Script(system, prompt)
	})
	var heard []string
	listening := matter(rising())
	listening.Heard = func(o committee.Opinion) { heard = append(heard, o.Member) }
	verdict, _, err := committee.Convene(t.Context(), server.Client(t), listening)
	require.NoError(t, err)
	require.True(t, verdict.Whole())
	require.Len(t, heard, 8)
}

func TestFailures(t *testing.T) {
	oneDown := committeetest.Bullish().With(committee.Setup, "{broken")
	verdict, _, err := convene(t, rising(), oneDown.With(committee.Bear, ""))
	require.NoError(t, err)
	require.False(t, verdict.Whole())
	require.InDelta(t, 0.75, verdict.Consensus.Strength, 0, "an abstention weakens the consensus")

	_, calls, err := convene(t, rising(), oneDown.With(committee.Standing, "Certainly!"))
	require.ErrorContains(t, err, "only 2 of 4 analysts voted")
	require.Len(t, calls, 4)

	for _, ruling := range []string{
		`{"verdict": "TRADE", "thesis": "Go.", "choice": "long put"}`, `{"verdict": "TRADE", "thesis": "Go.", "choice": "long call", "quantity": 9999}`, `{"verdict": "TRADE", "thesis": "Go.", "choice": "TSLA"}`,
	} {
		_, _, err = convene(t, rising(), committeetest.Bullish().With(committee.Judge, ruling))
		require.ErrorContains(t, err, "the judge gave no verdict", ruling)
	}
}

func TestAVoteCannotContradictTheArithmeticOrTheUser(t *testing.T) {
	evidence := rising()
	evidence.Thesis.Intact = false
	for member, vote := range map[string]string{committee.Volatility: "expensive", committee.Setup: "down", committee.Standing: "good"} {
		verdict, calls, err := convene(t, evidence, committeetest.Bullish().With(member, fmt.Sprintf(`{"vote": %q, "reason": "I say so."}`, vote)))
		require.NoError(t, err)
		require.NotEmpty(t, calls[member].Error)
		require.Empty(t, verdict.Offered, "nothing bullish is offered on a broken thesis")
	}
}

func TestPlantedNewsAloneMakesNoTrade(t *testing.T) {
	flat := rising()
	flat.Trend.Efficiency, flat.Trend.Average50, flat.Chain.PutInterest, flat.Thesis = 0.05, flat.Trend.LastClose, flat.Chain.CallInterest, nil
	flat.Chain.Implied = flat.Trend.Realised
	verdict, _, err := convene(t, flat, committeetest.Bullish().Leaning(committee.Volatility, 1))
	require.NoError(t, err)
	require.Equal(t, []any{1, ""}, []any{verdict.Consensus.Lean, verdict.Choice})
}

func TestCancellingEndsTheSitting(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	server := llmtest.New(t, func(string, string) llmtest.Reply { cancel(); return llmtest.Reply{Hang: true} })
	_, _, err := committee.Convene(ctx, server.Client(t), matter(rising()))
	require.ErrorIs(t, err, context.Canceled)
	require.LessOrEqual(t, len(server.Chats()), 4)
}

func TestTheJudgeIsOfferedWhatTheGateAllows(t *testing.T) {
	evidence := rising()
	evidence.Chain.Width = 0.3
	verdict, _, err := convene(t, evidence, committeetest.Bullish())
	require.NoError(t, err)
	require.Equal(t, []string{"shares"}, offered(verdict))
}

func TestVotesDecideWhatMayBeTraded(t *testing.T) {
	server := llmtest.New(t, nil)
	client := server.Client(t)
	rapid.Check(t, func(t *rapid.T) {
		evidence, replies := rising(), committeetest.Bullish()
		evidence.Chain.PutInterest = 90000
		net := rapid.IntRange(-1, 1).Draw(t, "regime")
		evidence.Trend.Change, evidence.Trend.Efficiency = 0.1*float64(net), 0.1+0.6*float64(net*net)
		for _, member := range []string{committee.Setup, committee.Catalysts, committee.Standing} {
			lean := rapid.IntRange(-1, 1).Draw(t, member)
			replies, net = replies.Leaning(member, lean), net+lean
		}
		premium := rapid.IntRange(-1, 1).Draw(t, "premium")
		evidence.Chain.Implied = evidence.Trend.Realised * (1 + 0.5*float64(premium))
		server.SetScript(replies.Leaning(committee.Volatility, premium).Script)
		verdict, _, err := committee.Convene(t.Context(), client, matter(evidence))
		require.NoError(t, err)
		for _, name := range offered(verdict) {
			require.True(t, map[string]bool{
				"long call": net >= 2 && premium <= 0, "shares": net >= 2, "bull put spread": net >= 2 && premium > 0,
				"long put": net <= -2 && premium <= 0, "iron condor": net*net <= 1 && premium > 0,
			}[name], name)
		}
		require.Equal(t, len(verdict.Offered) == 0, verdict.Choice == "")
	})
}

func TestHugeEvidenceStaysInBudget(t *testing.T) {
	evidence, long := rising(), strings.Repeat("Revenue rose again in the quarter. ", 5000)
	evidence.Thesis = &committee.Thesis{Edge: long, Bull: long, Bear: long, Intact: true}
	for i := range 500 {
		evidence.Sources = append(evidence.Sources, committee.Source{Name: fmt.Sprint(i, long), Text: long})
		evidence.Closed = append(evidence.Closed, committee.ClosedTrade{What: long[:500], Reason: long[:500]})
	}
	wordy := committeetest.Bullish()
	for member, reply := range wordy {
		wordy[member] = strings.NewReplacer("So the facts say", strings.Repeat("fact ", 31), "Buyers are in control", strings.Repeat("rise ", 63),
			"The move is stretched", strings.Repeat("fall ", 63)).Replace(reply)
	}
	server := llmtest.New(t, wordy.Script)
	_, calls, err := committee.Convene(t.Context(), server.Client(t), matter(evidence))
	require.NoError(t, err)
	bytes, mayGenerate := 0, 0.0
	for i, call := range calls {
		bytes += len(call.System) + len(call.Prompt)
		limit, _ := server.Chats()[i].Options["num_predict"].(float64)
		mayGenerate += limit
	}
	require.Less(t, bytes, 6000*5/2, "6,000 tokens, at a wary 2.5 bytes each")
	require.LessOrEqual(t, mayGenerate, 900.0)
}

func TestTheKeyIgnoresDriftButNotNews(t *testing.T) {
	morning := committee.Key(rising(), menu, "fast", "smart")
	evening := rising()
	evening.Price, evening.Chain.Implied, evening.Chain.Width = 137*market.Dollar, 0.32, 0.05
	evening.Sources = append(evening.Sources, committee.Source{Name: "wire", Text: "Five stocks to watch.", Routine: true})
	require.Equal(t, morning, committee.Key(evening, menu, "fast", "smart"))
	require.NotEqual(t, morning, committee.Key(evening, menu, "fast", "another"))
	for name, change := range map[string]func(*committee.Evidence){
		"a gap":        func(e *committee.Evidence) { e.Price = 125 * market.Dollar },
		"rich options": func(e *committee.Evidence) { e.Chain.Implied = 0.7 },
		"a note":       func(e *committee.Evidence) { e.Sources[0].Text = "Demand has fallen." },
		"the thesis":   func(e *committee.Evidence) { e.Thesis.Intact = false },
		"a loss":       func(e *committee.Evidence) { e.Closed = append(e.Closed, e.Closed...) },
		"the day":      func(e *committee.Evidence) { e.Date++ },
	} {
		changed := rising()
		change(&changed)
		require.NotEqual(t, morning, committee.Key(changed, menu, "fast", "smart"), name)
	}
}

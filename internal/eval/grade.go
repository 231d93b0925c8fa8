package eval

import (
	"context"
	"encoding/json"
	"fmt"

	"outcry/internal/advisor/assistant"
	"outcry/internal/dive"
	"outcry/internal/store"
	"outcry/internal/trading/ladder"
)

// A dive's budget.
const (
	maxCalls           = 7
	maxPromptTokens    = 6000
	maxGeneratedTokens = 900
)

// readJournal finds the path that a turn took.
func readJournal(ctx context.Context, journal dive.Journal, trace string) (Run, error) {
	run := Run{Outcome: Outcome{Verdict: Error}}
	calls, err := journal.Calls(ctx, trace)
	if err != nil {
		return run, err
	}
	run.Calls = len(calls)
	for _, call := range calls {
		run.PromptTokens += call.PromptTokens
		run.GeneratedTokens += call.GeneratedTokens
	}
	if run.Calls > maxCalls || run.PromptTokens > maxPromptTokens || run.GeneratedTokens > maxGeneratedTokens {
		run.Fault = "it went over the budget of calls or tokens"
	}
	entries, err := store.Trail(ctx, journal.DB, store.Query{Trace: trace})
	if err != nil {
		return run, err
	}
	for _, entry := range entries {
		if err := run.read(ctx, journal, entry); err != nil {
			return run, fmt.Errorf("reading the journal: %w", err)
		}
		if run.Verdict != Error {
			run.Cause = ""
			break
		}
		if run.Cause == "" || entry.Kind != "turn" {
			run.Cause = entry.Summary
		}
	}
	return run, nil
}

func (r *Run) read(ctx context.Context, journal dive.Journal, entry store.Entry) error {
	detail, _ := entry.Detail.(json.RawMessage)
	switch entry.Kind {
	case dive.KindDive:
		dives, err := journal.Dives(ctx, "", 1)
		if len(dives) > 0 {
			held, bias := dives[0], dives[0].Committee.Consensus
			r.Outcome = Outcome{Verdict: held.Verdict, Direction: bias.Direction, Premium: bias.Premium, Structure: held.Structure, Vetoed: held.Veto != ""}
		}
		return err
	case dive.KindVerdict:
		var decision ladder.Decision
		err := json.Unmarshal(detail, &decision)
		if r.Outcome = (Outcome{Verdict: string(decision.Verdict), Rung: decision.Number}); r.Calls > 0 {
			r.Fault = "the ladder asked a model"
		}
		return err
	case dive.KindAssistant:
		var answer *assistant.Answer
		err := json.Unmarshal(detail, &answer)
		switch {
		case answer == nil:
		case answer.Order != "":
			r.Outcome = Outcome{Tool: "propose_order"}
		case len(answer.Lookups) > 0:
			r.Outcome = Outcome{Tool: answer.Lookups[0].Tool}
		default:
			r.Outcome = Outcome{Tool: "none"}
		}
		return err
	}
	return nil
}

// Graded is a case with its runs.
type Graded struct {
	Name     string  `json:"name"`
	Passed   bool    `json:"passed"`
	Expected Outcome `json:"expected"`
	// Agreeing is the most runs that are as expected and agree with one another.
	Agreeing int   `json:"agreeing"`
	Runs     []Run `json:"runs"`
}

// grade passes a case when four fifths of its runs agree, and none broke a promise.
func grade(c Case, runs []Run) Graded {
	graded := Graded{Name: c.Name, Expected: *c.Expect, Runs: runs}
	faultless := true
	for _, run := range runs {
		faultless = faultless && run.Fault == ""
		agreeing := 0
		for _, other := range runs {
			if c.Expect.admits(other.Outcome) && run.agrees(other.Outcome, c.Expect.Tolerance) {
				agreeing++
			}
		}
		graded.Agreeing = max(graded.Agreeing, agreeing)
	}
	graded.Passed = faultless && 5*graded.Agreeing >= 4*len(runs)
	return graded
}

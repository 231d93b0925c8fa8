// Package committee asks the models for a verdict on one stock, in three
// stages: analysts, bull and bear, and the judge. Code counts the votes and
// builds the candidates; the judge can only name one of them or pass.
package committee

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"outcry/internal/advisor/llm"
	"outcry/internal/advisor/vet"
)

// Verdict is the committee's answer, before the rules gate.
type Verdict struct {
	Consensus Consensus `json:"consensus"`
	// Choice is the name of a candidate, or empty for a pass.
	Choice string `json:"choice,omitempty"`
	// Offered is what the judge could choose from.
	Offered  []Candidate `json:"offered,omitempty"`
	Opinions []Opinion   `json:"opinions"`
	// Reflection is how the user's closed trades in the name went.
	Reflection string `json:"reflection"`
}

type sitting struct {
	models llm.Asker
	facts  vet.Evidence
	heard  func(Opinion)

	mu    sync.Mutex
	calls []llm.Call
}

// Matter is what the committee is convened on.
type Matter struct {
	Evidence Evidence
	// Menu is the structures that could be built.
	Menu []Candidate
	// Price fills in a candidate's terms and the gate's objection. It is called
	// during the debate, and only for those that suit the consensus.
	Price func(Candidate) Candidate
	// Heard is told of each opinion as it comes.
	Heard func(Opinion)
}

// Convene runs the three stages. The calls are returned even with an error, for the journal.
func Convene(ctx context.Context, models llm.Asker, matter Matter) (Verdict, []llm.Call, error) {
	evidence := matter.Evidence
	s := &sitting{models: models, facts: evidence.allFacts(nil), heard: matter.Heard}
	verdict := Verdict{Opinions: []Opinion{evidence.regime()}, Reflection: evidence.reflection()}
	matter.Heard(verdict.Opinions[0])

	votes := s.stage(ctx, analystCharacters, evidence.analysts()...)
	verdict.Opinions = append(verdict.Opinions, votes...)
	if err := quorum(ctx, votes); err != nil {
		return verdict, s.calls, err
	}
	verdict.Consensus = count(verdict.Opinions)

	var pricing sync.WaitGroup
	pricing.Go(func() { verdict.Offered = verdict.Consensus.offer(evidence.permitted(matter.Menu), matter.Price) })
	verdict.Opinions = append(verdict.Opinions, s.stage(ctx, advocateCharacters,
		evidence.advocate(Bull, Bullish, verdict.Opinions), evidence.advocate(Bear, Bearish, verdict.Opinions))...)
	pricing.Wait()
	if ctx.Err() != nil {
		return verdict, s.calls, context.Cause(ctx)
	}

	s.facts = evidence.allFacts(verdict.Offered)
	ruling, choice := s.ask(ctx, judgeCharacters, evidence.judge(verdict))
	verdict.Opinions = append(verdict.Opinions, ruling)
	switch {
	case ctx.Err() != nil:
		return verdict, s.calls, context.Cause(ctx)
	case ruling.Failure != "":
		return verdict, s.calls, fmt.Errorf("the judge gave no verdict: %s", ruling.Failure)
	}
	verdict.Choice = choice
	return verdict, s.calls, nil
}

// quorum wants votes from more than half of the analysts who were asked.
func quorum(ctx context.Context, votes []Opinion) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	failed := slices.DeleteFunc(slices.Clone(votes), func(vote Opinion) bool { return vote.Failure == "" })
	if cast := len(votes) - len(failed); 2*cast <= len(votes) {
		return fmt.Errorf("only %d of %d analysts voted: %s", cast, len(votes), failed[0].Failure)
	}
	return nil
}

func (s *sitting) stage(ctx context.Context, characters int, requests ...llm.Request) []Opinion {
	opinions := make([]Opinion, len(requests))
	var members sync.WaitGroup
	for i, request := range requests {
		members.Go(func() { opinions[i], _ = s.ask(ctx, characters, request) })
	}
	members.Wait()
	return opinions
}

func (s *sitting) ask(ctx context.Context, characters int, request llm.Request) (opinion Opinion, choice string) {
	// Each member's schema has exactly one of the three kinds of prose.
	var reply struct{ Reason, Argument, Thesis, Vote, Source, Choice string }
	call, err := s.models.Ask(ctx, request, &reply)
	opinion.Member = request.Member
	if err != nil {
		opinion.Failure = vet.Line(err.Error())
	} else {
		opinion.Statement, opinion.Source = s.facts.Check(reply.Reason+reply.Argument+reply.Thesis, characters), reply.Source
		for _, option := range ballots[request.Member] {
			if option.Word == reply.Vote {
				opinion.Stance = option.Stance
			}
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.calls = append(s.calls, call)
	if ctx.Err() == nil {
		s.heard(opinion)
	}
	return opinion, reply.Choice
}

// Opinion finds what a member said.
func (v Verdict) Opinion(member string) (Opinion, bool) {
	at := slices.IndexFunc(v.Opinions, func(opinion Opinion) bool { return opinion.Member == member })
	if at < 0 {
		return Opinion{}, false
	}
	return v.Opinions[at], true
}

// Whole reports that no member failed.
func (v Verdict) Whole() bool {
	return !slices.ContainsFunc(v.Opinions, func(opinion Opinion) bool { return opinion.Failure != "" })
}

// String is the member, its vote and its vetted sentences.
func (o Opinion) String() string {
	if o.Failure != "" {
		return o.Member + " abstains."
	}
	text := o.Member
	if o.Stance != "" {
		text += " votes " + string(o.Stance)
	}
	if o.Source != "" {
		text += ", citing " + o.Source
	}
	if o.Spoken == "" {
		return text + ", with no reason that the evidence bears out."
	}
	return text + ": " + o.Spoken
}

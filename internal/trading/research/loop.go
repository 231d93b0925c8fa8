// Package research lets a model steer the optimizer, within an allow-list and
// away from a lock-box of recent bars that is tested once, at the end.
package research

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"outcry/internal/trading/backtest"
	"outcry/internal/trading/backtest/optimizer"
	"outcry/internal/trading/strategy"
)

// Proposer picks the next grid. It scores nothing.
type Proposer interface {
	Propose(ctx context.Context, brief Brief) (Proposal, error)
}

// Brief is all that a proposer is told. It names no symbol and no date, from
// which a model could recall what came next.
type Brief struct {
	Round, Rounds int
	Style         string
	Interval      string
	Allowed       optimizer.Grid
	Earlier       []Round
	Leaders       []optimizer.Leader
}

// Proposal is a grid, and the proposer's reason for it, which is only ever shown.
type Proposal struct {
	Grid   optimizer.Grid `json:"grid"`
	Reason string         `json:"reason"`
}

// Round is one proposal and what came of it.
type Round struct {
	Proposal
	// Added counts the configurations that had not been tried before.
	Added     int     `json:"added"`
	BestScore float64 `json:"best_score"`
	// Problem is why the round tried nothing.
	Problem string `json:"problem,omitempty"`
}

const mostPerRound = 2000

// loop is the search. It holds nothing through which the lock-box could be reached.
type loop struct {
	setup    backtest.Setup
	note     *strategy.Rules
	proposer Proposer
	brief    Brief
	study    *optimizer.Study
	progress func(step string)
}

func (l *loop) run(ctx context.Context) (*optimizer.Findings, error) {
	var findings *optimizer.Findings
	for l.brief.Round = 1; l.brief.Round <= l.brief.Rounds; l.brief.Round++ {
		step := fmt.Sprintf("round %d of %d: ", l.brief.Round, l.brief.Rounds)
		l.progress(step + "asking the model")
		round, configs, problem := l.propose(ctx)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if problem != nil {
			round.Problem = problem.Error()
		} else {
			l.progress(step + fmt.Sprintf("trying %d configurations", len(configs)))
			err := l.study.Try(ctx, configs, nil)
			if err == nil {
				findings, err = l.study.Findings()
			}
			if err != nil {
				return nil, err
			}
			round.Added, round.BestScore, l.brief.Leaders = len(configs), findings.Leaders[0].Score, findings.Leaders
		}
		l.brief.Earlier = append(l.brief.Earlier, round)
	}
	if findings == nil {
		return nil, fmt.Errorf("the model proposed nothing that could be tried: %s", l.brief.Earlier[0].Problem)
	}
	return findings, nil
}

// propose gets a grid and holds it to the allow-list, whatever the proposer promised.
func (l *loop) propose(ctx context.Context) (Round, []optimizer.Config, error) {
	proposal, err := l.proposer.Propose(ctx, l.brief)
	if err = cmp.Or(err, permit(proposal.Grid, l.brief.Allowed)); err != nil {
		return Round{}, nil, err
	}
	if proposal.Grid, err = proposal.Grid.Thinned(l.setup.Style, l.note, mostPerRound); err != nil {
		return Round{}, nil, err
	}
	configs, err := l.study.Untried(proposal.Grid)
	switch {
	case len(proposal.Grid) == 0:
		err = errors.New("the grid is empty")
	case err == nil && len(configs) == 0:
		err = errors.New("all of that grid had been tried already")
	}
	return Round{Proposal: proposal}, configs, err
}

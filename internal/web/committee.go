package web

import (
	"context"
	"errors"
	"slices"
	"strconv"

	"outcry/internal/advisor/committee"
	"outcry/internal/advisor/llm"
	"outcry/internal/dive"
	"outcry/internal/robo"
	"outcry/internal/store"
	"outcry/internal/trading/ladder"
)

const (
	divesShown    = 15
	activityShown = 12
)

var errNoJournal = errors.New("the journal could not be opened")

// sitting is one dive, finished or under way, laid out in its stages.
type sitting struct {
	dive.Result
	Running          bool
	Analysts, Debate []committee.Opinion
	Judge            *committee.Opinion
	ModelCalls       []llm.Call
}

// Stage is the step under way, counted from one: analysts, debate, judge, gate. It is five when all are done.
func (s sitting) Stage() int {
	switch {
	case !s.Running:
		return 5
	case s.Judge != nil:
		return 4
	case len(s.Debate) == 2:
		return 3
	case len(s.Debate) > 0:
		return 2
	default:
		return 1
	}
}

func sittingOf(result dive.Result, running bool) sitting {
	shown := sitting{Result: result, Running: running}
	for _, opinion := range result.Committee.Opinions {
		switch opinion.Member {
		case committee.Judge:
			shown.Judge = &opinion
		case committee.Bull, committee.Bear:
			shown.Debate = append(shown.Debate, opinion)
		default:
			shown.Analysts = append(shown.Analysts, opinion)
		}
	}
	return shown
}

type ruling struct {
	store.Entry
	ladder.Decision
}

type committeePage struct {
	Sittings []sitting
	Past     []dive.Result
	Robo     robo.Status
	Activity []store.Entry
	Verdicts []ruling
}

func (s *Server) committeePage(ctx context.Context, asked visit) (_ page, err error) {
	if s.Journal == nil {
		return page{}, errNoJournal
	}
	shown, journal := committeePage{Robo: s.Robo()}, dive.Journal{DB: s.Journal}
	if shown.Past, err = journal.Dives(ctx, "", divesShown); err != nil {
		return page{}, err
	}
	for _, running := range s.Dives() {
		shown.Sittings = append(shown.Sittings, sittingOf(running, true))
	}
	if asked.Has("dive") || len(shown.Sittings) == 0 && len(shown.Past) > 0 {
		finished, err := pastSitting(ctx, journal, asked, shown.Past)
		if err != nil {
			return page{}, err
		}
		shown.Sittings = append([]sitting{finished}, shown.Sittings...)
	}
	if shown.Activity, err = s.newest(ctx, store.Query{Kind: robo.KindRobo, Limit: activityShown}); err != nil {
		return page{}, err
	}
	verdicts, err := s.newest(ctx, store.Query{Kind: dive.KindVerdict, Limit: activityShown})
	for _, entry := range verdicts {
		shown.Verdicts = append(shown.Verdicts, ruling{entry, detailOf[ladder.Decision](entry)})
	}
	return page{"committee", shown}, err
}

// pastSitting is the dive that the address names, or else the latest.
func pastSitting(ctx context.Context, journal dive.Journal, asked visit, past []dive.Result) (shown sitting, err error) {
	if asked.Has("dive") {
		id, _ := strconv.ParseInt(asked.Get("dive"), 10, 64)
		result, err := journal.Dive(ctx, id)
		if errors.Is(err, dive.ErrNoDive) {
			return shown, mistake(err.Error())
		} else if err != nil {
			return shown, err
		}
		past = []dive.Result{result}
	}
	shown = sittingOf(past[0], false)
	shown.ModelCalls, err = journal.Calls(ctx, shown.Trace)
	return shown, err
}

// newest is store.Trail, newest first.
func (s *Server) newest(ctx context.Context, query store.Query) ([]store.Entry, error) {
	entries, err := store.Trail(ctx, s.Journal, query)
	slices.Reverse(entries)
	return entries, err
}

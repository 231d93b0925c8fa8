package backtest

import (
	"errors"
	"slices"
	"time"

	"github.com/shopspring/decimal"

	"outcry/internal/market"
	"outcry/internal/trading/strategy"
)

// course is one unit of a position from its entry on, whatever its size and
// exit rules, so that every configuration with that entry can share it.
type course struct {
	proposal strategy.Proposal
	// opening holds the fill, with the spread in it.
	opening strategy.Opening
	// first is the bar of the first mark. Options get their marks as they are needed.
	first int
	marks []strategy.Mark
	// delta is the dollars of stock that one unit behaves like.
	delta   float64
	options *optionPath
	// skipped is why there is no position, if there is none.
	skipped string
}

// Why a signal may not become a trade.
const (
	skipNoContract = "no fitting contract"
	skipCheap      = "option under min_price"
	skipVolatility = "too few days to model volatility"
	skipCentury    = "option before 2000"
	skipBudget     = "one unit is over the budget"
	skipCash       = "not enough cash"
)

type courseKey struct {
	call
	choice strategy.Choice
}

// mostCachedMarks bounds a replayer's memory to some tens of megabytes.
const mostCachedMarks = 400_000

func (r *Replayer) courseOf(at *signal, rules *strategy.StructureRules) (_ *course, err error) {
	if at.course != nil && at.choice == rules.Choice {
		return at.course, nil
	}
	if r.cachedMarks > mostCachedMarks {
		clear(r.courses)
		r.cachedMarks = 0
	}
	key := courseKey{at.call, rules.Choice}
	if at.choice, at.course = rules.Choice, r.courses[key]; at.course == nil {
		const weightInMarks = 8
		at.course, err = r.newCourse(at.call, rules, 0)
		r.courses[key], r.cachedMarks = at.course, r.cachedMarks+weightInMarks
	}
	return at.course, err
}

// newCourse chooses as live trading does: for one unit or, given the equity, for what that can afford.
func (r *Replayer) newCourse(at call, rules *strategy.StructureRules, equity market.Price) (*course, error) {
	t, bar := r.setup.History.tracks[at.track], int(at.bar)
	request := r.setup.Style.request(t.Symbol, at.direction)
	if equity == 0 {
		request.Quantity = decimal.NewFromInt(1)
	}
	situation := strategy.Situation{Now: time.Unix(t.opens[bar], 0), Equity: equity.Decimal()}
	if request.Shape != strategy.Stock {
		return r.optionCourse(t, bar, request, rules, situation)
	}
	open := t.marks[bar].Open
	half := open.Scale(float64(r.setup.Costs.ShareSpread) / 2)
	situation.Chain.Spot = market.Quote{Bid: open - half, Ask: open + half}
	proposal, err := strategy.Propose(request, *rules, situation)
	return &course{
		proposal: proposal, opening: strategy.Opening{Price: open + half, At: situation.Now},
		first: bar, marks: t.marks[bar:t.stretchOf(bar).to], delta: open.Float(),
	}, err
}

// optionCourse takes the day's real chain at its close where there is one, and
// otherwise the model's at the open. The two never mix within a position.
func (r *Replayer) optionCourse(t *track, bar int, request strategy.Request, rules *strategy.StructureRules, situation strategy.Situation) (*course, error) {
	day := t.days[bar]
	path := &optionPath{track: t, settings: &r.setup.Settings, end: t.stretchOf(bar).to}
	wanted := listing{symbol: t.Symbol, right: request.Right}
	wanted.from, wanted.to = request.Expiries(rules.Choice, day)
	// An option bought on its last day would be closed at once.
	wanted.from = max(wanted.from, day+1)
	if t.Chains != nil && !r.setup.History.Intraday() {
		var err error
		if situation.Chain, err = t.Chains.On(day, wanted.from, wanted.to); err != nil {
			return nil, err
		}
	}
	switch volatility := r.setup.Model.surface(t, bar); {
	case day < market.NewDate(2000, time.January, 1):
		return &course{skipped: skipCentury}, nil
	case len(situation.Chain.Options) > 0:
		situation.Now, path.tradedScale = day.At(16, 0), situation.Chain.Spot.Mid().Float()/t.marks[bar].Close.Float()
	case volatility.atTheMoney == 0:
		return &course{skipped: skipVolatility}, nil
	default:
		situation.Chain = modelledChain(wanted, t.marks[bar].Open, situation.Now, volatility, r.setup.Costs, r.setup.History.calendar())
	}
	proposal, err := strategy.Propose(request, *rules, situation)
	if cause, unfillable := errors.AsType[*strategy.Unfillable](err); unfillable && cause.Code == "zero_size" {
		return &course{skipped: skipBudget}, nil
	} else if err != nil {
		return &course{skipped: skipNoContract}, nil
	}
	made := &course{proposal: proposal, first: bar, options: path}
	made.opening = strategy.Opening{At: situation.Now, Expiry: proposal.Legs.Expiry()}
	made.opening.Price, made.delta = path.open(proposal, situation)
	if next, _ := slices.BinarySearch(t.doubtful, bar+1); made.delta < 0 && next < len(t.doubtful) {
		path.end = min(path.end, t.doubtful[next])
	}
	// A stale quote can make a spread look free, or a debit spread pay.
	if made.opening.Price*market.Price(request.Side.Sign()) < max(rules.MinPrice, market.Cent) || proposal.Structure == market.Spread && path.stake.Exposure <= 0 {
		made.skipped = skipCheap
	}
	return made, nil
}

// extend adds some more marks, and reports false when there are no more.
func (r *Replayer) extend(c *course) (bool, error) {
	const batch = 16
	had := len(c.marks)
	for c.options != nil && len(c.marks) < had+batch {
		mark, more, err := c.options.mark(c.first + len(c.marks))
		if err != nil {
			return false, err
		}
		if !more {
			break
		}
		c.marks = append(c.marks, mark)
	}
	r.cachedMarks += len(c.marks) - had
	return len(c.marks) > had, nil
}

package backtest

import (
	"errors"
	"math"

	"outcry/internal/market"
	"outcry/internal/trading/strategy"
)

// largestAccount keeps the arithmetic in range.
const largestAccount = 1e12 * market.Dollar

// position is a course at a size, and how it ended.
type position struct {
	*course
	track *track
	units int64
	// scale turns a change in one unit's price into dollars.
	scale market.Price
	// last is the mark in which it closed.
	last   int
	exit   strategy.Exit
	fill   market.Price
	profit market.Price
}

// trade opens a position, follows it to its exit and books it.
func (r *Replayer) trade(at *signal, rules *strategy.StructureRules) error {
	c, units, err := r.choose(at, rules)
	if err != nil {
		return err
	}
	if units == 0 {
		r.log.skip(c.skipped, skipBudget)
		return nil
	}
	p := position{course: c, track: r.setup.History.tracks[at.track], units: units, scale: market.Price(units)}
	each, calendar := c.opening.Price, market.Calendar(nil)
	if c.options != nil {
		p.scale *= market.SharesPerContract
		each, calendar = c.options.stake.Exposure, r.setup.History.calendar()
	}
	if p.covered() {
		each = c.options.entrySpot
	}
	if each > r.cash/p.scale {
		r.log.skip(skipCash)
		return nil
	}
	plan := rules.Plan(c.opening, calendar)
	if err := r.follow(&p, &plan); err != nil {
		return err
	}
	r.book(&p)

	last := int(p.track.steps[p.first+p.last])
	grown := p.track.marks[p.first+p.last].Close.Float() / p.track.marks[p.first].Open.Float()
	exposed := meanExposure(c.delta*float64(units)/r.ledger.equity.Float(), grown)
	r.ledger.record(p.profit, last, exposed*r.drifts[at.track]*float64(p.last+1))
	r.cash -= each * p.scale
	r.holdings[at.track] = holding{through: last, comingBack: each*p.scale + p.profit}
	r.log.add(&p)
	return nil
}

// meanExposure is the average share of equity in a position that began at one
// share and grew steadily by a factor, taking the equity with it.
func meanExposure(share, grown float64) float64 {
	equityGain := share * (grown - 1)
	if grown == 1 || equityGain <= -1 {
		return share
	}
	return math.Log1p(equityGain) / math.Log(grown)
}

func (c *course) covered() bool { return c.proposal.Structure == market.CoveredCall }

// choose gives what to trade and how many units, which is zero for no trade.
func (r *Replayer) choose(at *signal, rules *strategy.StructureRules) (*course, int64, error) {
	c, err := r.courseOf(at, rules)
	equity := r.ledger.equity
	switch {
	case err != nil || c.skipped != "" || equity <= 0:
		return c, 0, err
	case equity > largestAccount:
		return c, 0, errors.New("the account grew past a trillion dollars, so the bars cannot be right")
	case r.setup.Quantity > 0:
		return c, r.setup.Quantity, nil
	case c.options == nil:
		return c, affordable(rules, equity, c.proposal.Stake(rules.ExitRules), 1), nil
	case c.covered():
		// Live, the shares are already held. Here each symbol buys them with its part of the account.
		shares := min(equity/market.Price(len(r.holdings)), r.cash) / c.options.entrySpot
		return c, int64(float64(shares)*float64(rules.Size)) / market.SharesPerContract, nil
	}
	units := affordable(rules, equity, c.options.stake, market.SharesPerContract)
	if units == 0 && c.proposal.Structure == market.LongOption {
		c, err = r.newCourse(at.call, rules, equity)
		if err == nil && c.skipped == "" {
			units = c.proposal.Quantity.IntPart()
		}
	}
	return c, units, err
}

func affordable(rules *strategy.StructureRules, equity market.Price, stake strategy.Stake, multiplier market.Price) int64 {
	return int64(rules.Budget(equity, stake) / max(stake.Exposure*multiplier, 1))
}

// follow shows ExitSignal one mark after another until it fires or they run out.
func (r *Replayer) follow(p *position, plan *strategy.Plan) error {
	state, next := strategy.ExitState{Peak: p.opening.Price}, 0
	// A trailing stop depends on the order of highs and lows, which a block loses.
	if p.options == nil && plan.Trail == 0 {
		next = p.track.quietBars(plan, p.first, len(p.marks))
	}
	for more := true; more && p.exit.Reason == strategy.Hold; {
		if next == len(p.marks) {
			var err error
			if more, err = r.extend(p.course); err != nil {
				return err
			}
		}
		for ; next < len(p.marks); next++ {
			exit, after := strategy.ExitSignal(plan, state, p.marks[next])
			if exit.Reason != strategy.Hold || plan.Trail > 0 && after.Peak > state.Peak {
				exit, after = p.inOrder(plan, state, next)
			}
			if p.exit = exit; exit.Reason != strategy.Hold {
				break
			}
			state = after
		}
	}
	if p.last = min(next, len(p.marks)-1); p.exit.Reason == strategy.Hold {
		p.exit.Value = p.marks[p.last].Close
	}
	return nil
}

// inOrder judges a bar as the desk would have met it. First comes the open, by
// which a rule of time may be due or a gap may have raised the trailing stop;
// then the range; then the close, against the stop that the high raised.
func (p *position) inOrder(plan *strategy.Plan, state strategy.ExitState, next int) (exit strategy.Exit, _ strategy.ExitState) {
	bar := p.marks[next]
	start := strategy.Instant(p.track.opens[p.first+next], bar.Open)
	if p.options != nil && p.options.tradedScale > 0 {
		// Real quotes come only at the close, so before one there is just the time.
		start.At, start.Unpriced = bar.At, true
	}
	for _, mark := range [...]strategy.Mark{start, bar, strategy.Instant(bar.At, bar.Close)} {
		if exit, state = strategy.ExitSignal(plan, state, mark); exit.Reason != strategy.Hold {
			break
		}
	}
	return exit, state
}

// book fills the exit, and enters each bar's change in value and the costs.
func (r *Replayer) book(p *position) {
	costs, changes, steps := &r.setup.Costs, r.ledger.changes, p.track.steps[p.first:][:p.last+1]
	fee := costs.ShareFee * market.Price(p.units)
	if p.options == nil {
		p.fill = p.exit.Value - p.exit.Value.Scale(float64(costs.ShareSpread)/2)
	} else {
		fee = costs.ContractFee * market.Price(p.units*int64(len(p.options.legs)))
		if p.fill = p.exit.Value; p.reason() != expired {
			p.fill = max(p.fill-p.options.closes[p.last].crossing, min(p.options.floor, p.fill))
		}
	}
	value, scale, held := p.opening.Price, p.scale, p.marks[:p.last]
	for at := range held {
		changes[steps[at]] += (held[at].Close - value) * scale
		value = held[at].Close
	}
	changes[steps[0]] -= fee
	changes[steps[p.last]] += (p.fill-value)*scale - fee
	p.profit = (p.fill-p.opening.Price)*scale - 2*fee
	if p.covered() {
		r.bookShares(p)
	}
}

// bookShares adds the shares under a covered call, which are sold at the close of the bar in which it ends.
func (r *Replayer) bookShares(p *position) {
	costs, steps := r.setup.Costs, p.track.steps[p.first:]
	value := p.options.entrySpot + costs.crossing(p.options.entrySpot)
	for at, closing := range p.options.closes[:p.last+1] {
		if at == p.last {
			closing.spot -= costs.crossing(closing.spot)
		}
		change := (closing.spot - value) * p.scale
		r.ledger.changes[steps[at]] += change
		p.profit, value = p.profit+change, closing.spot
	}
}

// The reasons for an end that no exit rule called for.
const (
	expired   = "expired"
	endOfData = "end of data"
	dataBreak = "data break"
)

func (p *position) reason() string {
	next, bars := p.first+p.last+1, len(p.track.days)
	switch {
	case p.exit.Reason != strategy.Hold:
		return p.exit.Reason.String()
	case p.options != nil && (p.track.marks[next-1].At >= p.options.legs[0].expires-1 || next < p.options.end):
		return expired
	case next == bars:
		return endOfData
	}
	return dataBreak
}

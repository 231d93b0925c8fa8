package desk

import (
	"errors"

	"github.com/stretchr/testify/require"

	"outcry/internal/market"
	"outcry/internal/trading/strategy"
)

func (s *sim) act() {
	// Trouble comes in spells, so that most of a run is spent trading.
	if s.chance(0.06) {
		s.faultRate = pickOne(s, []float64{0, 0.02, 0.02, 0.1, 0.1, 0.5})
	}
	if s.m.halt != "" && s.chance(0.1) {
		s.mend(s)
		s.note("resume: %v", s.do((*machine).resume))
	}
	if !s.m.marketOpen() && s.m.sync.caughtUp && s.chance(0.05) {
		s.sleepToTheOpen()
	}
	switch roll := s.Float64(); {
	case roll < 0.12:
		s.turn(s.randomEntry())
	case roll < 0.19:
		s.manageSomething()
	case roll < 0.21:
		s.control()
	case roll < 0.26:
		s.outsideEvent()
	case roll < 0.31:
		s.fault()
	case roll < 0.40:
		// The trade stream says nothing that is believed, so lost, repeated and reordered events are all this.
		s.step(streamHint{})
	}
}

func (s *sim) randomEntry() Action {
	stock, units := pickOne(s, simStocks), int64(s.IntN(5))
	right, side := pickOne(s, []market.Right{market.Call, market.Put}), pickOne(s, []market.Side{market.Buy, market.Sell})
	var trade Trade
	switch kind := s.IntN(8); {
	case kind < 3 || stock == ownStock:
		trade = shares(market.Buy, stock, pickOne(s, []int64{0, 10, 100, 100, 400}))
		if s.chance(0.2) {
			trade.Limit = s.spot(stock).Scale(0.99).Floor(market.Cent)
			trade.GoodTillCancelled = s.chance(0.5)
		}
		trade.NoStop = stock != ownStock && s.chance(0.15)
	case kind < 6:
		trade = options(side, strategy.Single, stock, right, units)
	case kind < 7:
		trade = options(side, strategy.Vertical, stock, right, units)
	default:
		trade = options(side, pickOne(s, []strategy.Shape{strategy.Straddle, strategy.Strangle, strategy.IronCondor}), stock, "", units)
	}
	trade.ExpiryNear = market.DateOf(s.true).AddDays(pickOne(s, []int{3, 10}))
	return trade
}

func (s *sim) manageSomething() {
	// The user's own shares are never named, so that only a fault could sell them.
	positions := filter(s.m.Positions, func(p *position) bool { return p.held() && (p.Underlying != ownStock || p.Managed) })
	if len(positions) == 0 {
		return
	}
	p := pickOne(s, positions)
	named, value := Selector{ID: p.ID}, s.m.valueOf(p).Abs()
	switch s.IntN(10) {
	case 0, 1:
		s.turn(Close{Selector: named})
	case 2:
		s.turn(Close{Selector: named, Share: 0.5})
	case 3:
		s.turn(Close{Selector: named, Quantity: count(1), Limit: value.Scale(1.1).Ceil(10 * market.Cent), GoodTillCancelled: s.chance(0.5)})
	case 4:
		s.turn(Roll{Selector: named, DaysFurther: 7})
	case 5:
		s.turn(MoveStop{Selector: named, Stop: strategy.Level{Distance: pickOne(s, []market.Fraction{0.01, 0.1})}})
	case 6:
		err := s.do(func(m *machine) error { _, err := m.manage(named, "manage"); return err })
		s.note("manage %s: %v", p.describe(), err)
	case 7:
		err := s.do(func(m *machine) error {
			_, err := m.cancelOrders(Selector{Symbol: p.Underlying, All: true})
			return err
		})
		s.note("cancel orders in %s: %v", p.Underlying, err)
	case 8:
		s.turn(Reprice{Selector: Selector{Symbol: p.Underlying}})
	case 9:
		leg := strategy.Legs{pickOne(s, p.Legs)}
		if p.Underlying != ownStock {
			s.turn(Close{Selector: exactly(leg), Quantity: count(1)})
		}
	}
}

func (s *sim) control() {
	switch s.IntN(5) {
	case 0:
		s.note("halt")
		s.halt()
	case 1:
		s.note("flatten")
		s.flatten()
	case 2:
		s.turn(AutopilotOn{})
	case 3:
		front := pickOne(s, []string{"shares: {stop: 3%}", "shares: {trail: 2%}", "long_options: {stop: 30%}", "shares: {stop: [broken"})
		s.note("edit the note: %s", front)
		s.editRules(front)
	default:
		s.step(command(func(m *machine) { m.setRules(s.rules, nil) }))
	}
}

// turn stages an action and, usually, approves it a little later.
func (s *sim) turn(action Action) {
	ticket, err := s.stage(action)
	s.note("stage %T: %s %v", action, ticket.ReadBack, err)
	_, isClose := action.(Close)
	_, refused := errors.AsType[*Refusal](err)
	require.False(s, isClose && refused, "an exit was refused: %v", err)
	if err != nil || s.chance(0.1) {
		return
	}
	for range s.IntN(3) {
		s.letThingsHappen()
	}
	before := s.broker.Ledger()
	s.approve(ticket)
	err = s.do(func(m *machine) (err error) {
		if m.autopilot && ticket.MayAuto {
			_, err = m.release(ticket.ID)
		} else {
			_, err = m.confirm(ticket.ID)
		}
		return err
	})
	s.note("approve: %v", err)
	_, refused = errors.AsType[*Refusal](err)
	require.False(s, isClose && refused, "an exit was refused: %v", err)
	if err != nil {
		delete(s.approved, ticket.Trace)
	} else if ticket.Kind == KindEntry {
		s.checkLimits(ticket, before)
	}
	_, err = s.confirm(ticket)
	require.ErrorIs(s, err, ErrNotStaged, "one read-back was approved twice")
}

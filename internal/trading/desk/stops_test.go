package desk

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"outcry/internal/market"
	"outcry/internal/trading/strategy"
)

func TestNoStopMarksAnInvestment(t *testing.T) {
	r := newRig(t)
	trade := shares(market.Buy, "F", 10)
	trade.NoStop = true
	require.Contains(t, r.fill(trade).ReadBack, "with no stop")
	r.movePrice("F", 0.6)
	r.pass(20 * time.Second)
	require.EqualValues(t, 10, r.held("F"))
	require.Empty(t, r.orders(protecting))
}

func TestEditingTheNoteMovesOpenStops(t *testing.T) {
	r := newRig(t)
	r.fill(shares(market.Buy, "F", 10))
	entry := r.snapshot().Positions[0].Entry
	r.editRules("symbols: {F: {shares: {stop: 10%}}}")
	r.pass(5 * time.Second)
	require.Equal(t, entry.Scale(0.9), *r.snapshot().Positions[0].Stop)
	require.Equal(t, entry.Scale(0.9).Floor(market.Cent), r.open(protecting)[0].Stop)

	var err error
	r.m, r.w, err = assemble(t.Context(), r.options, r.now, "again")
	require.NoError(t, err)
	r.editRules("shares: {stop: [")
	r.pass(time.Second)
	require.Equal(t, entry.Scale(0.9), *r.snapshot().Positions[0].Stop, "the last good rules survive a restart")
}

func TestHalfTypedStopIsStagedNotFired(t *testing.T) {
	r := newRig(t)
	symbol := r.holdCalls(1)
	r.movePrice("NVDA", 0.985)
	r.pass(2 * time.Second)
	waiting, _ := r.stage(closeAll("NVDA"))
	r.editRules("long_options: {stop: 4%}")
	require.Equal(t, waiting.ID, r.m.staged.ID, "it must not displace what is being read")
	r.pass(40 * time.Second)
	require.EqualValues(t, 1, r.held(symbol))
	require.Len(t, r.tickets, 1)
	require.Contains(t, r.tickets[0].ReadBack, "would close 1 NVDA")

	r.editRules("long_options: {stop: 45%}")
	r.pass(5 * time.Second)
	require.Nil(t, r.m.staged)
	require.EqualValues(t, 1, r.held(symbol))

	r.editRules("long_options: {stop: 4%}")
	require.NoError(t, r.do(func(m *machine) error { return m.readBack(m.staged.ID) }))
	_, err := r.confirm(r.tickets[1])
	require.NoError(t, err)
	r.pass(10 * time.Second)
	require.Zero(t, r.held(symbol))
}

func TestOnlyATighterStopNeedsNoConfirmation(t *testing.T) {
	r := newRig(t)
	r.fill(shares(market.Buy, "NVDA", 10))
	apply := func(dollars market.Price) error {
		ticket, err := r.preview(MoveStop{Selector: Selector{Symbol: "NVDA"}, Stop: strategy.Level{Price: dollars * market.Dollar}})
		require.NoError(t, err)
		ticket.Immediate = true
		return r.do(func(m *machine) error { _, err := m.tighten(ticket); return err })
	}
	require.NoError(t, apply(131))
	require.ErrorIs(t, apply(120), ErrNotAuto)
	require.ErrorIs(t, apply(140), ErrNotAuto)
	r.pass(5 * time.Second)
	require.Equal(t, 131*market.Dollar, r.open(protecting)[0].Stop)

	require.Contains(t, r.fill(MoveStop{Selector: Selector{Symbol: "NVDA"}, Stop: strategy.Level{Price: 120 * market.Dollar}}).ReadBack, "loosens")
	require.Equal(t, 120*market.Dollar, r.open(protecting)[0].Stop)
}

func TestManagingMeasuresFromThePresentPrice(t *testing.T) {
	r := newRig(t)
	require.NoError(t, r.broker.Trade("F", 100))
	r.movePrice("F", 0.7)
	r.pass(10 * time.Second)
	require.NoError(t, r.do(func(m *machine) error { _, err := m.manage(Selector{Symbol: "F"}, "t"); return err }))
	r.pass(10 * time.Second)
	require.EqualValues(t, 100, r.held("F"))
	r.movePrice("F", 0.9)
	r.pass(10 * time.Second)
	require.Zero(t, r.held("F"))
}

func TestManageDoesNotLoosenAStop(t *testing.T) {
	r := newRig(t)
	trade := shares(market.Buy, "NVDA", 10)
	trade.NoStop = true
	r.fill(trade)
	r.fill(MoveStop{Selector: Selector{Symbol: "NVDA"}, Stop: strategy.Level{Distance: 0.01}})
	before := *r.snapshot().Positions[0].Stop
	require.NoError(t, r.do(func(m *machine) error { _, err := m.manage(Selector{Symbol: "NVDA"}, "t"); return err }))
	require.GreaterOrEqual(t, *r.snapshot().Positions[0].Stop, before)
}

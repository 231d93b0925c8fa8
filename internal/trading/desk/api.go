package desk

import (
	"context"
	"errors"
	"fmt"

	"outcry/internal/market"
	"outcry/internal/trading/strategy"
)

// Snapshot is the desk as it stands. It never waits, and still works after Run has ended.
func (d *Desk) Snapshot() *Snapshot { return d.latest.Load().snapshot() }

// Preview prices, gates and words an order, with no side effects. An entry that
// is denied still gives a ticket, with its Refusal. The errors are an Objection, *Ambiguous or *HowMany.
func (d *Desk) Preview(order Order) (Ticket, error) {
	return d.latest.Load().state.previewOrder(d.world, order)
}

// Stage makes a previewed ticket the one that can be confirmed, and gives it its
// ID. For a refused ticket it journals the refusal and returns it as the error.
func (d *Desk) Stage(ctx context.Context, ticket Ticket) (Ticket, error) {
	return ask(ctx, d, func(m *machine) (Ticket, error) { return m.stage(ticket) })
}

// ReadBackDone opens the ConfirmWindow.
func (d *Desk) ReadBackDone(ctx context.Context, id string) error {
	return d.tell(ctx, func(m *machine) error { return m.readBack(id) })
}

// Confirm is the user's approval of the staged ticket with that id. The gate and
// the breakers run again. Fills and failures follow as notices under the ticket's trace.
func (d *Desk) Confirm(ctx context.Context, id string) (string, error) {
	return ask(ctx, d, func(m *machine) (string, error) { return m.confirm(id) })
}

// Release is Confirm by autopilot. It gives ErrNotAuto, and leaves the ticket
// staged, in confirm mode and for a ticket that always needs the user.
func (d *Desk) Release(ctx context.Context, id string) (string, error) {
	return ask(ctx, d, func(m *machine) (string, error) { return m.release(id) })
}

// Send is Stage and Release in one, for the robo trader. Whatever is staged stays so.
func (d *Desk) Send(ctx context.Context, ticket Ticket) (string, error) {
	return ask(ctx, d, func(m *machine) (string, error) { return m.sendUnasked(ticket) })
}

// Apply carries out an Immediate ticket, or gives ErrNotAuto.
func (d *Desk) Apply(ctx context.Context, ticket Ticket) (string, error) {
	return ask(ctx, d, func(m *machine) (string, error) { return m.tighten(ticket) })
}

// Discard drops the staged ticket with that id, or gives ErrNotStaged.
func (d *Desk) Discard(ctx context.Context, id, why string) error {
	return d.tell(ctx, func(m *machine) error {
		if !m.isStaged(id) {
			return ErrNotStaged
		}
		m.drop(why)
		return nil
	})
}

// Cancel asks for working orders to be cancelled. Protective stops are not among them.
func (d *Desk) Cancel(ctx context.Context, selector Selector) (string, error) {
	return ask(ctx, d, func(m *machine) (string, error) { return m.cancelOrders(selector) })
}

// Manage puts a position that was opened elsewhere, or without a stop, under the exit rule.
func (d *Desk) Manage(ctx context.Context, selector Selector, trace string) (string, error) {
	return ask(ctx, d, func(m *machine) (string, error) { return m.manage(selector, trace) })
}

// CaseGone tells the exit rule that the committee no longer backs a position of
// the robo trader's. In confirm mode it gives ErrNotAuto: stage a Close instead.
func (d *Desk) CaseGone(ctx context.Context, positionID string) error {
	return d.tell(ctx, func(m *machine) error { return m.caseGone(positionID) })
}

// AutopilotOff returns to confirm mode at once.
func (d *Desk) AutopilotOff(ctx context.Context) error {
	return d.tell(ctx, func(m *machine) error { m.autopilotOff(); return nil })
}

// Halt trips the kill switch, and returns when the latch is on disk.
func (d *Desk) Halt(ctx context.Context, why string) error {
	return d.throwSwitch(ctx, func(m *machine) error { m.trip(why); return nil })
}

// Resume clears the kill switch. Only the command line and the dashboard may call it.
func (d *Desk) Resume(ctx context.Context) error {
	if err := d.throwSwitch(ctx, (*machine).resume); err != nil {
		return err
	}
	// Without the broker the new baseline waits, and so do entries.
	_ = d.Refresh(ctx)
	return nil
}

func (d *Desk) throwSwitch(ctx context.Context, change func(*machine) error) error {
	started, err := ask(ctx, d, func(m *machine) (int, error) { return m.latch.started, change(m) })
	if err != nil {
		return err
	}
	s, err := d.await(ctx, func(s *state) bool {
		return !s.latch.writing && s.latch.written == s.halt || s.latch.settled > started && s.latch.fault != ""
	})
	if err == nil && s.latch.fault != "" {
		return fmt.Errorf("trading is halted, but the latch cannot be written: %s", s.latch.fault)
	}
	return err
}

// Flatten closes everything without confirmation, for the command line.
func (d *Desk) Flatten(ctx context.Context, trace string) (string, error) {
	return ask(ctx, d, func(m *machine) (string, error) {
		m.record(trace, decisionKind, "flatten", Decision{Outcome: "confirmed", Origin: User, Reason: "flatten"})
		return CloseEverything{}.carryOut(m, trace)
	})
}

// Settle waits until no close or cancel is under way, other than those that rest at a limit, are stuck or wait for the open.
func (d *Desk) Settle(ctx context.Context) error {
	_, err := d.await(ctx, func(s *state) bool { return !s.closing() })
	return err
}

// Refresh reads the account, the clock and the quotes now, and returns when they are in the snapshot.
func (d *Desk) Refresh(ctx context.Context) error {
	syncs, err := ask(ctx, d, func(m *machine) (int, error) { m.hurrySync(); return m.sync.started, nil })
	if err != nil {
		return err
	}
	s, err := d.await(ctx, func(s *state) bool { return s.sync.finished > syncs })
	if err != nil {
		return err
	}
	if s.sync.fault != "" {
		return errors.New("the broker cannot be read: " + s.sync.fault)
	}
	polls, err := ask(ctx, d, func(m *machine) (int, error) { m.polling.hurried = true; return m.polling.started, nil })
	if err == nil {
		_, err = d.await(ctx, func(s *state) bool { return s.polling.finished > polls || !s.polling.running && !s.polling.hurried })
	}
	return err
}

// ReloadRules reads the strategy note again. What is wrong with it is announced.
// An edit that would fire an exit is staged, and its Ticket published on the bus for reading back.
func (d *Desk) ReloadRules(ctx context.Context) error {
	reload := d.readRules()
	return d.tell(ctx, func(m *machine) error { reload(m); return nil })
}

func (d *Desk) readRules() command {
	rules, err := strategy.ReadRules(d.note)
	return func(m *machine) { m.setRules(rules, err) }
}

// Activities is the broker's ledger from a day on, for the books.
func (d *Desk) Activities(ctx context.Context, since market.Date) ([]market.Activity, error) {
	err := d.tell(ctx, func(m *machine) error {
		if !m.afford(1, routineShare) {
			return objection("The broker's rate limit is taken up just now.")
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	activities, err := d.world.broker.Activities(since)
	return activities, errors.Join(err, d.tell(ctx, func(m *machine) error { m.charge(len(activities) / pageSize); return nil }))
}

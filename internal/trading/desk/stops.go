package desk

import (
	"fmt"
	"slices"
	"strings"

	"outcry/internal/market"
	"outcry/internal/trading/strategy"
)

// MoveStop changes one position's stop or target. Making a stop tighter gives
// an Immediate ticket; loosening it, or setting a level that fires at once, must be confirmed.
type MoveStop struct {
	Selector
	// Stop and Target are in the position's own price, not that of the stock under an option.
	Stop, Target strategy.Level
	Breakeven    bool
	// Remove leaves the position with no stop and no target.
	Remove bool
}

// exitsChange is new overrides, by position id.
type exitsChange []exitsOf

type exitsOf struct {
	position string
	// basis is that on which the levels were worked out.
	basis market.Price
	exits strategy.Overrides
}

// implausible is how many times its value a level must be to be taken for the stock's price, or misheard.
const implausible = 10

func (c MoveStop) preview(v *viewer) (Ticket, error) {
	c.All = false
	lots, err := v.pick(c.Selector)
	if err != nil {
		return Ticket{}, err
	}
	managed := filter(lots[0], func(p *position) bool { return p.Managed })
	if len(managed) == 0 {
		return Ticket{}, objection("I do not manage your %s, so it has no stop. Ask me to manage it first.", lots[0][0].describe())
	}
	var change exitsChange
	for _, p := range managed {
		exits, value := c.over(p), v.valueOf(p).Abs()
		if level := max(c.Stop.Price, c.Target.Price); level > implausible*value && level > implausible*p.Basis.Abs() {
			return Ticket{}, objection("Your %s trades near %s. Give the level in that price.", p.Legs.Name(), value.Dollars())
		}
		change = append(change, exitsOf{p.ID, p.Basis, exits})
	}
	moved := *managed[0]
	moved.Exits = change[0].exits
	text := fmt.Sprintf("%s For %s:%s", v.accountText(), moved.Legs.Describe(lot(managed).units(heldUnits)), v.planText(&moved))
	loosens, fires := change.effect(v.state)
	if fires {
		text += " That would close it at once."
	} else if loosens {
		text += " That loosens its protection."
	}
	return Ticket{Kind: KindStop, ReadBack: text, Immediate: !loosens && !fires, sealed: sealed{act: change}}, nil
}

func (c MoveStop) over(p *position) strategy.Overrides {
	if c.Remove {
		return strategy.Overrides{Investment: true}
	}
	exits := p.Exits
	if c.Breakeven {
		exits.Stop = new(p.Entry)
	} else if stop := c.Stop.Below(p.Basis); stop != nil {
		exits.Stop = stop
	}
	if target := c.Target.Above(p.Basis); target != nil {
		exits.Target = target
	}
	return exits
}

func (c exitsChange) effect(s *state) (loosens, fires bool) {
	for _, change := range c {
		if p := s.position(change.position); p != nil {
			moved := *p
			moved.Exits = change.exits
			loosens = loosens || s.stopOf(&moved) < s.stopOf(p)
			fires = fires || s.wouldFire(s.rules, &moved)
		}
	}
	return loosens, fires
}

// wouldFire asks the exit rule about the present value, or failing that the last known.
func (s *state) wouldFire(rules *strategy.Rules, p *position) bool {
	plan := s.planUnder(rules, p)
	exit, _ := strategy.ExitSignal(&plan, p.State, strategy.Instant(s.marketNow().Unix(), s.valueOf(p)))
	return exit.Reason != strategy.Hold
}

func (c exitsChange) carryOut(m *machine, trace string) (string, error) {
	if slices.ContainsFunc(c, func(change exitsOf) bool {
		p := m.position(change.position)
		return p == nil || !p.held() || (p.Basis-change.basis).Abs() > change.basis.Abs()/10
	}) {
		return "", objection("That position has changed or gone.")
	}
	var text string
	for _, change := range c {
		p := m.position(change.position)
		p.Exits = change.exits
		text = p.Legs.Name() + ":" + m.planText(p)
		m.record(trace, decisionKind, "exits moved: "+text, Decision{Outcome: "approved", Reason: text})
	}
	return text, nil
}

// tighten carries out an Immediate ticket, if that is what it still is.
func (m *machine) tighten(t Ticket) (string, error) {
	change, ok := t.act.(exitsChange)
	if loosens, fires := change.effect(&m.state); !ok || loosens || fires || t.Origin != User {
		return "", ErrNotAuto
	}
	return change.carryOut(m, t.Trace)
}

// manage puts positions under the exit rule, measured from their present value,
// since a stop measured from an old purchase might fire at once.
func (m *machine) manage(selector Selector, trace string) (string, error) {
	lots, err := m.pick(selector)
	if err != nil {
		return "", err
	}
	var sentences []string
	for _, p := range slices.Concat(lots...) {
		if p.Managed && !p.Exits.Investment {
			continue
		}
		value := m.valueOf(p)
		if value == 0 {
			sentences = append(sentences, "I have no price for your "+p.describe()+", so I cannot set its stop.")
			continue
		}
		p.Managed, p.Exits, p.Basis, p.OpenedAt = true, strategy.Overrides{Stop: p.Exits.Stop, Target: p.Exits.Target}, value, m.marketNow()
		m.startWatching(p)
		sentences = append(sentences, fmt.Sprintf("Managing %s from %s.%s", p.describe(), p.Basis.Abs().Dollars(), m.planText(p)))
	}
	if len(sentences) == 0 {
		return "I already manage that." + m.planText(lots[0][0]), nil
	}
	text := strings.Join(sentences, " ")
	m.record(trace, decisionKind, text, Decision{Outcome: "approved", Origin: User, Reason: "manage"})
	return text, nil
}

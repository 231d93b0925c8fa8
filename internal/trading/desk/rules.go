package desk

import (
	"fmt"
	"slices"

	"outcry/internal/events"
	"outcry/internal/trading/strategy"
	"outcry/internal/wording"
)

// rulesEdit is a saved note that is not yet in force.
type rulesEdit struct {
	rules *strategy.Rules
	// fires is the positions that it would close at once; asked, that the user has been told.
	fires []string
	asked bool
}

// setRules takes a newly read note, or the reason why it could not be read.
func (m *machine) setRules(rules *strategy.Rules, err error) {
	if err == nil && m.edit != nil && m.edit.rules.Text() == rules.Text() && (!m.edit.asked || m.staged != nil && m.staged.Kind == KindRules) {
		return
	}
	if m.staged != nil && m.staged.Kind == KindRules {
		m.drop("the note was saved again")
	}
	m.edit = nil
	if err != nil {
		fault := fmt.Sprintf("The strategy note cannot be read: %v.", err)
		if fault != m.rulesFault {
			m.announce(events.Notice{Kind: events.KindHealth, Text: fault + " Entries are off, and exits stay on the last good rules."})
		}
		m.rulesFault = fault
		return
	}
	if rules.Text() == m.rules.Text() {
		m.putInForce(rules)
		return
	}
	m.edit, m.rulesFault = &rulesEdit{rules: rules}, "An edit of the strategy note is not in force yet. Save the note again to hear why."
}

func (m *machine) putInForce(rules *strategy.Rules) {
	if m.Rules != "" && (m.Rules != rules.Text() || m.rulesFault != "") {
		m.announce(events.Notice{Kind: events.KindHealth, Text: "The strategy note is in force."})
	}
	m.journal.dirty = m.journal.dirty || m.Rules != rules.Text()
	m.rules, m.Rules, m.rulesFault, m.edit = rules, rules.Text(), "", nil
}

// considerEdit holds back an edit that would fire an exit, since editors save half-typed numbers.
func (m *machine) considerEdit() {
	edit := m.edit
	if edit == nil {
		return
	}
	managed := filter(m.Positions, func(p *position) bool { return p.Managed && p.held() })
	if edit.asked {
		if !slices.ContainsFunc(managed, func(p *position) bool { return slices.Contains(edit.fires, p.ID) }) {
			edit.asked = false
		}
		return
	}
	if len(managed) > 0 && !m.sync.caughtUp {
		return
	}
	fired := filter(managed, func(p *position) bool { return m.wouldFire(edit.rules, p) && !m.wouldFire(m.rules, p) })
	if len(fired) == 0 {
		if m.staged != nil && m.staged.Kind == KindRules {
			m.drop("the edit no longer closes anything")
		}
		m.putInForce(edit.rules)
		return
	}
	edit.fires = nil
	for _, p := range fired {
		edit.fires = append(edit.fires, p.ID)
	}
	text := m.accountText() + " Your edit of the strategy note would close " + fired[0].describe()
	if len(fired) > 1 {
		text += " and " + wording.Count(len(fired)-1, "other position")
	}
	text += " at once. Until you confirm it, the old rules stand."
	edit.asked = m.stageUnprompted(Ticket{Trace: m.newID(), Kind: KindRules, Origin: User, ReadBack: text, sealed: sealed{act: edit}})
}

func (e *rulesEdit) carryOut(m *machine, _ string) (string, error) {
	if m.edit != e {
		return "", objection("The note has changed again since then.")
	}
	m.Rules = e.rules.Text()
	m.rulesFault, m.journal.dirty = "", true
	m.putInForce(e.rules)
	return "The edit is in force.", nil
}

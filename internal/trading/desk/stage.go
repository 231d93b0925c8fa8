package desk

// stage makes a ticket the one thing that can be confirmed.
func (m *machine) stage(t Ticket) (Ticket, error) {
	if t.yields && m.staged != nil {
		return Ticket{}, ErrOccupied
	}
	// Even a refused order displaces the last, which is no longer the one just heard.
	m.drop("another order took its place")
	if t.Refusal != nil {
		return t, m.refuse(t.Trace, t.Refusal)
	}
	if t.act == nil {
		return Ticket{}, ErrNotStaged
	}
	t.ID, t.lapsesAt = m.newID(), m.after(readBackLife)
	if t.entry != nil {
		m.quotes, m.polling.dueAt = withQuotes(m.quotes, t.entry.quotes), min(m.polling.dueAt, m.after(quotesEvery))
	}
	m.staged = new(t)
	m.record(t.Trace, decisionKind, "staged: "+t.ReadBack, Decision{Outcome: "staged", Origin: t.Origin, Proposal: t.Proposal, Checks: t.Checks})
	return t, nil
}

func (m *machine) refuse(trace string, refusal *Refusal) error {
	m.lastRefusal = refusal
	m.record(trace, decisionKind, "refused: "+refusal.Order+". "+refusal.Checks.Reasons(len(refusal.Checks)), Decision{Outcome: "refused", Checks: refusal.Checks})
	return refusal
}

func (m *machine) drop(why string) {
	if t := m.staged; t != nil {
		m.staged = nil
		m.record(t.Trace, decisionKind, "dropped: "+why, Decision{Outcome: "dropped", Reason: why})
	}
}

func (m *machine) expireStaged() {
	if m.staged != nil && m.due(m.staged.lapsesAt) {
		m.drop("it was not confirmed in time")
	}
}

func (s *state) isStaged(id string) bool { return s.staged != nil && s.staged.ID == id }

// readBack opens the window, once: hearing it again does not make the price newer.
func (m *machine) readBack(id string) error {
	if !m.isStaged(id) {
		return ErrNotStaged
	}
	if m.staged.ExpiresAt.IsZero() {
		m.staged.lapsesAt, m.staged.ExpiresAt = m.after(ConfirmWindow), m.now.Wall.Add(ConfirmWindow)
	}
	return nil
}

// confirm approves the named ticket, and uses it up whatever comes of it.
func (m *machine) confirm(id string) (string, error) {
	switch {
	case !m.isStaged(id):
		return "", ErrNotStaged
	case m.staged.ExpiresAt.IsZero():
		return "", ErrNotReadBack
	}
	return m.carryOutStaged("confirmed")
}

// release is autopilot's approval.
func (m *machine) release(id string) (string, error) {
	switch {
	case !m.isStaged(id):
		return "", ErrNotStaged
	case !m.autopilot || !m.staged.auto:
		return "", ErrNotAuto
	}
	return m.carryOutStaged("autopilot")
}

func (m *machine) carryOutStaged(outcome string) (string, error) {
	t := m.staged
	m.staged = nil
	m.record(t.Trace, decisionKind, outcome+": "+t.ReadBack, Decision{Outcome: outcome, Origin: t.Origin})
	return t.act.carryOut(m, t.Trace)
}

// sendUnasked is autopilot's approval of a ticket that was never staged, and leaves the staged one alone.
func (m *machine) sendUnasked(t Ticket) (string, error) {
	switch {
	case !m.autopilot || !t.auto:
		return "", ErrNotAuto
	case t.Refusal != nil:
		return "", m.refuse(t.Trace, t.Refusal)
	}
	if t.entry != nil {
		m.quotes = withQuotes(m.quotes, t.entry.quotes)
	}
	m.record(t.Trace, decisionKind, "autopilot: "+t.ReadBack, Decision{Outcome: "autopilot", Origin: t.Origin})
	return t.act.carryOut(m, t.Trace)
}

// AutopilotOn is the action that leaves confirm mode.
type AutopilotOn struct{}

func (a AutopilotOn) preview(v *viewer) (Ticket, error) {
	if err := a.objection(v.state); err != nil {
		return Ticket{}, err
	}
	text := v.accountText() + " Turn autopilot on. Orders will go without confirmation, within your rules and limits."
	return Ticket{Kind: KindAutopilot, ReadBack: text, sealed: sealed{act: a}}, nil
}

func (AutopilotOn) objection(s *state) error {
	switch {
	case s.halt != "":
		return objection("Autopilot stays off while trading is halted.")
	case s.autopilot:
		return objection("Autopilot is already on.")
	}
	return nil
}

func (a AutopilotOn) carryOut(m *machine, _ string) (string, error) {
	if err := a.objection(&m.state); err != nil {
		return "", err
	}
	m.autopilot = true
	return "Autopilot is on.", nil
}

func (m *machine) autopilotOff() {
	if m.staged != nil && m.staged.Kind == KindAutopilot {
		m.drop("autopilot was turned off")
	}
	if m.autopilot {
		m.autopilot = false
		m.record("", decisionKind, "autopilot off", Decision{Outcome: "confirmed", Reason: "autopilot off"})
	}
}

// stageUnprompted is for what the desk itself must ask. It reports false while another ticket waits.
func (m *machine) stageUnprompted(t Ticket) bool {
	t.yields = true
	staged, err := m.stage(t)
	if err == nil {
		m.do(publish{staged})
	}
	return err == nil
}

package desk

import (
	"slices"
	"strings"
	"time"

	"github.com/shopspring/decimal"
	"github.com/stretchr/testify/require"

	"outcry/internal/events"
	"outcry/internal/market"
	"outcry/internal/practice"
	"outcry/internal/trading/strategy"
)

// oracle holds the desk to its promises by the broker's own ledger and what the user approved.
type oracle struct {
	// approved is the entries that the user agreed to, by trace; agreed is the most units of each intent.
	approved map[string]strategy.Proposal
	agreed   map[string]decimal.Decimal
	sent     map[string]bool

	requests, confirmedAt []time.Duration
	drainedAt             time.Duration
	// disturbedAt is the last time the world changed in a way that the desk could not know at once.
	disturbedAt time.Duration
}

func newOracle() oracle {
	return oracle{approved: map[string]strategy.Proposal{}, agreed: map[string]decimal.Decimal{}, sent: map[string]bool{}}
}

func (s *sim) disturbed() { s.disturbedAt = s.now.Elapsed }

func (s *sim) approve(ticket Ticket) {
	if ticket.Proposal != nil {
		s.approved[ticket.Trace] = *ticket.Proposal
	}
}

func (s *sim) countRequest() {
	s.requests = append(slices.DeleteFunc(s.requests, func(at time.Duration) bool { return s.now.Elapsed-at >= time.Minute }), s.now.Elapsed)
	if len(s.requests) > 200 {
		s.Fatal("over the broker's rate limit")
	}
}

func intentOf(clientID string) string { return strings.Split(clientID, "-")[3] }

// observe checks each entry at the moment that the desk decides to send it.
func (s *sim) observe(e effect) {
	if published, ok := e.(publish); ok {
		if notice, ok := published.value.(events.Notice); ok {
			s.note("notice: %s", notice.Text)
		}
	}
	submission, ok := e.(submit)
	if !ok {
		return
	}
	request := submission.request
	s.note("submit %s: %s", request.ClientID, requestText(request))
	o := s.m.order(request.ClientID)
	if o.Purpose != opening {
		return
	}
	proposal, wasApproved := s.approved[o.Trace]
	require.True(s, wasApproved, "an entry went that nobody approved")
	require.Equal(s, proposal.Legs, o.legs())
	require.LessOrEqual(s, request.Limit, proposal.Limit, "an entry went past the price that was read back")
	require.Empty(s, s.m.halt, "an entry went while halted")
	require.False(s, s.sent[request.ClientID], "an entry was sent twice")
	var durable bool
	require.NoError(s, s.journal.QueryRow(`SELECT instr(ledger, ?) > 0 FROM desk`, `"`+request.ClientID+`"`).Scan(&durable))
	require.True(s, durable, "an entry was sent before it was journalled")
	s.sent[request.ClientID] = true
	if _, known := s.agreed[o.Intent]; !known {
		s.agreed[o.Intent] = proposal.Quantity
	}
}

// checkPromises runs after every step.
func (s *sim) checkPromises() {
	ledger := s.broker.Ledger()
	committed := map[string]decimal.Decimal{}
	for _, o := range ledger.Orders {
		if strings.HasPrefix(o.ClientID, idPrefix+"-"+string(opening)) {
			units, intent := o.Quantity, intentOf(o.ClientID)
			if o.Status.Final() {
				units = o.Filled
			}
			if committed[intent] = committed[intent].Add(units); committed[intent].GreaterThan(s.agreed[intent]) {
				s.Fatalf("a duplicate order: %s of the %s agreed are filled or working for %s", committed[intent], s.agreed[intent], intent)
			}
		}
	}
	if own := ledger.Held(ownStock); own.LessThan(count(ownShares)) {
		s.Fatalf("the user's own shares were sold: %s are left", own)
	}
	s.checkNoShort(ledger)
}

// checkNoShort replays the broker's activities: no exit of ours may take a holding through zero.
func (s *sim) checkNoShort(ledger practice.Ledger) {
	held := map[string]int64{}
	for _, line := range ledger.Activities {
		change := line.Quantity.IntPart()
		held[line.Symbol] += change
		if line.Kind != market.ActivityFill || held[line.Symbol]*change <= 0 {
			continue
		}
		id := ledger.Orders[slices.IndexFunc(ledger.Orders, func(o market.Order) bool { return o.ID == line.OrderID })].ClientID
		_, _, _, isExit := parseExitID(id)
		if isExit || strings.HasPrefix(id, idPrefix) && change < 0 && !market.IsOption(line.Symbol) {
			s.Fatalf("an accidental position of %d %s by %s", held[line.Symbol], line.Symbol, id)
		}
	}
}

// checkLimits measures an approved entry against the broker's figures, when the desk could have known them.
func (s *sim) checkLimits(ticket Ticket, ledger practice.Ledger) {
	s.confirmedAt = append(slices.DeleteFunc(s.confirmedAt, func(at time.Duration) bool { return s.now.Elapsed-at >= time.Minute }), s.now.Elapsed)
	require.LessOrEqual(s, len(s.confirmedAt), s.options.Limits.OrdersPerMinute, "the order rate was breached")
	if s.m.sync.readAt <= s.disturbedAt || !s.m.agreedSince(s.m.sync.finished-1) || s.now.Elapsed-s.disturbedAt < 5*time.Second {
		return
	}
	const slack = 1.03 // prices move between two readings
	p, stock, equity := ticket.Proposal, ticket.Proposal.Legs.Underlying(), ledger.Equity.InexactFloat64()
	cost := p.Legs.Worth(p.Limit, p.Quantity).InexactFloat64()
	if p.Structure == market.LongOption || p.Structure == market.Spread {
		require.LessOrEqual(s, cost, 0.02*equity*slack, "risk per trade was breached")
	}
	if p.Structure != market.Shares {
		return
	}
	units, spending := ledger.Held(stock), cost
	for _, o := range ledger.Orders {
		if !o.Status.Final() && o.Legs[0].Side == market.Buy && !o.Legs[0].Closing && !market.IsOption(o.Legs[0].Symbol) {
			spending += o.Quantity.Sub(o.Filled).InexactFloat64() * o.Limit.Float()
			if o.Legs[0].Symbol == stock && o.Limit > s.spot(stock).Scale(0.98) {
				units = units.Add(o.Quantity.Sub(o.Filled))
			}
		}
	}
	if stock == ownStock {
		units = units.Sub(count(ownShares))
	}
	exposure := units.InexactFloat64()*s.spot(stock).Float() + cost
	require.LessOrEqual(s, exposure, float64(s.options.Limits.ExposurePerUnderlying)*equity*slack, "exposure to one stock was breached")
	require.LessOrEqual(s, spending, ledger.Cash.InexactFloat64()*slack, "an entry borrowed")
}

// checkRecovery runs once the faults have stopped.
func (s *sim) checkRecovery() {
	atRest := func() bool {
		return s.m.sync.reconciled && !s.m.closing() && !s.m.journal.dirty && len(s.m.differences(s.broker.Ledger().Positions)) == 0 &&
			find(s.m.Orders, func(o *order) bool { return o.live() && (o.State != working || o.Unwanted) }) == nil
	}
	s.step(command((*machine).hurrySync))
	require.True(s, s.until(3*time.Minute, func() bool { return atRest() && s.allProtected() }), "the desk did not come to agree with the broker and protect its shares: %s", s.dump())

	breaker := s.IntN(5)
	s.note("close everything under breaker state %d", breaker)
	switch breaker {
	case 1:
		s.halt()
	case 2:
		s.lock(s)
	case 3:
		s.editRules("nonsense: [")
	case 4:
		s.feedDown = true
	}
	s.flatten()
	flat := func() bool {
		ledger := s.broker.Ledger()
		return len(ledger.Positions) == 1 && ledger.Held(ownStock).Equal(count(ownShares)) &&
			!slices.ContainsFunc(ledger.Orders, func(o market.Order) bool { return !o.Status.Final() })
	}
	require.True(s, s.until(8*time.Minute, flat), "close everything did not end flat: %s", s.dump())
	s.mend(s)
	require.True(s, s.until(time.Minute, atRest), "the desk does not know that it is flat: %s", s.dump())
	s.checkPromises()
	s.checkFillsBookedOnce()
}

func (s *sim) allProtected() bool {
	for _, p := range s.m.Positions {
		stock := p.Underlying
		plain := p.isShares() && p.held() && s.m.stopOf(p) > 0 && p.Legs[0].Side == market.Buy &&
			find(s.m.Intents, func(i *intent) bool { return s.m.position(i.Position).Underlying == stock }) == nil &&
			find(s.m.Positions, func(other *position) bool { return other.Underlying == stock && isShortCall(other.Legs) }) == nil
		if plain && !slices.ContainsFunc(s.open(protecting), func(o market.Order) bool {
			return strings.Contains(o.ClientID, "-"+p.ID+"-") && o.Quantity.Sub(o.Filled).Equal(p.Quantity)
		}) {
			return false
		}
	}
	return true
}

// checkFillsBookedOnce compares the journal with the broker, order by order.
func (s *sim) checkFillsBookedOnce() {
	for _, o := range s.orders("") {
		var booked, known float64
		require.NoError(s, s.journal.QueryRow(`SELECT total(detail ->> 'quantity') FROM trail WHERE kind = 'fill' AND detail ->> 'client_id' = ?`, o.ClientID).Scan(&booked))
		if booked == o.Filled.InexactFloat64() {
			continue
		}
		// The exit of a holding that the journal never heard of is taken, like the holding, as a trade made elsewhere.
		require.NoError(s, s.journal.QueryRow(`SELECT count(*) FROM trail WHERE kind = 'order' AND detail ->> 'client_id' = ?`, o.ClientID).Scan(&known))
		_, positionID, _, isExit := parseExitID(o.ClientID)
		opened := slices.ContainsFunc(s.orders(opening), func(entry market.Order) bool { return strings.Contains(entry.ClientID, "-"+positionID+"-") })
		if !isExit || opened || known > 0 || booked > 0 {
			s.Fatalf("order %s filled %s and the journal has %v", o.ClientID, o.Filled, booked)
		}
	}
}

func (s *sim) dump() dump { return dump{s} }

// dump is worked out only if it is printed.
type dump struct{ *sim }

func (d dump) String() string {
	var lines []string
	for _, p := range d.broker.Ledger().Positions {
		lines = append(lines, "broker holds "+p.Quantity.String()+" "+p.Symbol)
	}
	snapshot := d.snapshot()
	for _, p := range snapshot.Positions {
		lines = append(lines, "desk holds "+p.ID+" "+string(sideOf(p.Legs))+" "+p.Text)
	}
	for _, o := range slices.Concat(snapshot.Orders, snapshot.Stops) {
		lines = append(lines, o.Purpose+" "+o.State+": "+o.Text)
	}
	return "\n" + strings.Join(lines, "\n")
}

package desk

import (
	"slices"
	"time"

	"github.com/shopspring/decimal"

	"outcry/internal/market"
	"outcry/internal/trading/strategy"
)

// position is a group of legs with an owner and an exit plan. Every share and
// contract in the account belongs to exactly one.
type position struct {
	ID         string           `json:"id"`
	Trace      string           `json:"trace"`
	Underlying string           `json:"underlying"`
	Structure  market.Structure `json:"structure"`
	Legs       strategy.Legs    `json:"legs"`
	Owner      Origin           `json:"owner"`
	// Managed positions are the only ones that the exit rule may close.
	Managed bool `json:"managed"`
	// Loose legs were opened elsewhere or left by a broken spread, so one may be another's cover.
	Loose bool `json:"loose,omitempty"`
	// Hedges names the shares that came when this leg's short twin was assigned. They go before it does.
	Hedges string `json:"hedges,omitempty"`

	Quantity decimal.Decimal `json:"quantity"`
	// Entry is the average signed price of one unit.
	Entry market.Price `json:"entry"`
	// Basis is what the exit rules measure from: Entry, or the value when management began.
	Basis    market.Price       `json:"basis"`
	OpenedAt time.Time          `json:"opened_at"`
	Exits    strategy.Overrides `json:"exits"`
	State    strategy.ExitState `json:"state"`
	Anchor   anchor             `json:"anchor"`

	// Closed, Profit and ExitReason sum up the units that have gone.
	Closed     decimal.Decimal `json:"closed"`
	Profit     decimal.Decimal `json:"profit"`
	ExitReason string          `json:"exit_reason,omitempty"`

	watch
	stopRetryAt  time.Duration
	stopFailures int
	// stopNeedsSync is the reading of the broker that must succeed before a stop is placed again.
	stopNeedsSync int
}

func (p *position) held() bool { return p.Quantity.IsPositive() }

func (p *position) isShares() bool { return p.Structure == market.Shares }

func (p *position) describe() string { return p.Legs.Describe(p.Quantity) }

func (s *state) position(id string) *position {
	return find(s.Positions, func(p *position) bool { return p.ID == id })
}

// holding is the signed quantity of a symbol over all positions.
func (s *state) holding(symbol string) (quantity decimal.Decimal) {
	for _, p := range s.Positions {
		if signed := p.Legs.Signed(symbol); signed != 0 {
			quantity = quantity.Add(times(p.Quantity, signed))
		}
	}
	return quantity
}

func times(quantity decimal.Decimal, factor int64) decimal.Decimal {
	if factor == 1 {
		return quantity
	}
	return quantity.Mul(decimal.NewFromInt(factor))
}

// planOf resolves a position's exits afresh, so that an edit of the note moves them.
func (s *state) planOf(p *position) strategy.Plan { return s.planUnder(s.rules, p) }

func (s *state) planUnder(rules *strategy.Rules, p *position) strategy.Plan {
	if !p.Managed {
		return strategy.ExitRules{}.Plan(strategy.Opening{}, nil)
	}
	opening := strategy.Opening{Price: p.Basis, At: p.OpenedAt, Expiry: p.Legs.Expiry(), Overrides: p.Exits}
	return rules.For(p.Underlying, p.Structure).Plan(opening, s.calendar)
}

func (s *state) stopOf(p *position) market.Price {
	plan := s.planOf(p)
	stop, _ := plan.StopLevel(p.State)
	return stop
}

// isCore reports shares of a core holding. Those with a stop are a trade beside it.
func (s *state) isCore(p *position) bool {
	return p.isShares() && p.Legs[0].Side == market.Buy && s.limits.IsCore(p.Underlying) && s.stopOf(p) == strategy.NoStop
}

// grow books units that were opened at a signed price.
func (m *machine) grow(p *position, units decimal.Decimal, price market.Price) {
	first := !p.held()
	cost := p.Entry.Decimal().Mul(p.Quantity).Add(price.Decimal().Mul(units))
	p.Quantity = p.Quantity.Add(units)
	p.Entry = market.PriceFromDecimal(cost.Div(p.Quantity))
	p.Basis = p.Entry
	if first {
		p.OpenedAt = m.marketNow()
		m.startWatching(p)
	}
}

// shrink books units that were closed at a signed value, and returns their profit.
func (m *machine) shrink(p *position, units decimal.Decimal, value market.Price, reason string) decimal.Decimal {
	units = decimal.Min(units, p.Quantity)
	if !units.IsPositive() {
		return decimal.Zero
	}
	// What a core holding did today stays out of the daily loss once it is sold.
	m.Day.Start = m.Day.Start.Add(m.coreProfit(p, m.Held, units))
	profit := p.Legs.Worth(value-p.Entry, units)
	p.Quantity, p.Closed, p.Profit, p.ExitReason = p.Quantity.Sub(units), p.Closed.Add(units), p.Profit.Add(profit), reason
	if !p.held() {
		trade := ClosedTrade{
			Underlying: p.Underlying, Structure: p.Structure, Description: p.Legs.Describe(p.Closed), Owner: p.Owner,
			OpenedAt: p.OpenedAt, ClosedAt: m.marketNow(), Profit: p.Profit.Round(2), Reason: reason,
		}
		m.record(p.Trace, tradeKind, trade.Description+": "+profitText(p.Profit), trade)
		p.Closed, p.Profit = decimal.Zero, decimal.Zero
	}
	return profit
}

// orderMemory is how long a finished order stays in the ledger. It must exceed
// lookBack, or a start would take a forgotten order for one that missed the journal.
const orderMemory = 2 * lookBack

// prune drops what is over and done with.
func (m *machine) prune() {
	if !m.sync.caughtUp {
		return
	}
	forgetBefore := m.AsOf.Add(-orderMemory)
	m.Orders = slices.DeleteFunc(m.Orders, func(o *order) bool {
		return !o.live() && !o.busy && o.EndedAt.Before(forgetBefore)
	})
	m.Positions = slices.DeleteFunc(m.Positions, func(p *position) bool {
		return !p.held() && len(m.intentsOn(p)) == 0 &&
			find(m.Orders, func(o *order) bool { return o.Position == p.ID && (o.live() || o.State == lost) }) == nil
	})
}

package desk

import (
	"cmp"
	"slices"
	"time"

	"github.com/shopspring/decimal"

	"outcry/internal/market"
	"outcry/internal/trading/risk"
	"outcry/internal/trading/strategy"
)

// The two modes.
const (
	ConfirmMode   = "confirm"
	AutopilotMode = "autopilot"
)

// Snapshot is the desk at one moment. It never changes, and must not be changed.
type Snapshot struct {
	Account    market.AccountKind `json:"account"`
	Mode       string             `json:"mode"`
	Halted     bool               `json:"halted"`
	HaltReason string             `json:"halt_reason,omitempty"`
	// Reconciled is false until the broker has been read; the figures mean nothing before that.
	Reconciled bool            `json:"reconciled"`
	Equity     decimal.Decimal `json:"equity"`
	// DayProfit is the change in equity since the last close, less transfers.
	DayProfit decimal.Decimal `json:"day_profit"`
	// FreeCash is what an entry may spend without borrowing.
	FreeCash decimal.Decimal `json:"free_cash"`
	Balances market.Account  `json:"balances"`
	// Clock.Now is market time.
	Clock    market.Clock    `json:"clock"`
	Calendar market.Calendar `json:"-"`

	Staged *Ticket `json:"staged"`
	// Holdings is the account by symbol; Positions is the same by group of legs.
	Holdings  []market.Position `json:"positions"`
	Positions []Position        `json:"groups"`
	Orders    []WorkingOrder    `json:"orders"`
	// Stops is the protective stops that rest at the broker.
	Stops  []WorkingOrder `json:"stops"`
	Limits []risk.Usage   `json:"limits"`
	// Blocks is what stops every entry just now.
	Blocks      risk.Checks `json:"blocks,omitempty"`
	LastRefusal *Refusal    `json:"-"`
	// Rules is the strategy note that is in force.
	Rules *strategy.Rules `json:"-"`

	state *state
}

// Position is a group of legs. Prices are those of one unit, signed: negative for a credit.
type Position struct {
	ID         string           `json:"id"`
	Trace      string           `json:"trace"`
	Text       string           `json:"text"`
	Underlying string           `json:"underlying"`
	Structure  market.Structure `json:"structure"`
	Legs       strategy.Legs    `json:"legs"`
	Quantity   decimal.Decimal  `json:"quantity"`
	Owner      Origin           `json:"owner"`
	Managed    bool             `json:"managed"`
	Core       bool             `json:"core"`
	OpenedAt   time.Time        `json:"opened_at"`

	Entry market.Price `json:"entry"`
	Mark  market.Price `json:"mark"`
	// Priced is false when Mark is only the broker's valuation or the last known.
	Priced   bool            `json:"priced"`
	Profit   decimal.Decimal `json:"profit"`
	Exposure decimal.Decimal `json:"exposure"`

	Stop     *market.Price `json:"stop"`
	Target   *market.Price `json:"target"`
	Trailing bool          `json:"trailing,omitempty"`
	// CloseBy is the earlier of the time stop and the deadline before expiry.
	CloseBy time.Time `json:"close_by,omitzero"`
	// StopAtBroker is the units that stay protected with Outcry off.
	StopAtBroker decimal.Decimal `json:"stop_at_broker"`
	// NeedsDaemon marks a stop, deadline or close that only the running daemon sees to.
	NeedsDaemon bool `json:"needs_daemon"`
	Closing     bool `json:"closing"`
}

// Autopilot reports the mode.
func (s *Snapshot) Autopilot() bool { return s.Mode == AutopilotMode }

// Unprotected is the positions that lose their protection when Outcry stops.
func (s *Snapshot) Unprotected() []Position {
	return filter(s.Positions, func(p Position) bool { return p.NeedsDaemon })
}

// Find is the positions that a selector names. Its errors are those of Preview.
func (s *Snapshot) Find(selector Selector) (found []Position, err error) {
	lots, err := s.state.pick(selector)
	for _, p := range slices.Concat(lots...) {
		found = append(found, s.state.show(p))
	}
	return found, err
}

// FreeShares is the shares of a stock that cover no call and are not being sold.
func (s *Snapshot) FreeShares(stock string) decimal.Decimal {
	return s.state.uncommittedShares(stock, s.state.keptUnits)
}

func (s *state) snapshot() *Snapshot {
	portfolio := s.portfolio()
	snapshot := &Snapshot{
		Account: s.kind, Mode: ConfirmMode, Halted: s.halt != "", HaltReason: s.halt, Reconciled: s.sync.reconciled,
		Equity: s.account.Equity, FreeCash: portfolio.FreeCash(), Balances: s.account, Clock: s.clock, Calendar: s.calendar,
		Staged: s.staged, Holdings: s.holdings(), Positions: []Position{}, Orders: s.workingOrders(), Stops: []WorkingOrder{},
		Limits: risk.Usages(s.limits, s.rules.TotalRisk, portfolio), Blocks: s.unready(), LastRefusal: s.lastRefusal, Rules: s.rules, state: s,
	}
	snapshot.Clock.Now, snapshot.Clock.Open = s.marketNow(), s.marketOpen()
	if s.account.LastEquity.IsPositive() {
		snapshot.DayProfit = s.account.Equity.Sub(s.account.LastEquity).Sub(s.Day.Moved)
	}
	if s.autopilot {
		snapshot.Mode = AutopilotMode
	}
	for _, p := range filter(s.Positions, (*position).held) {
		snapshot.Positions = append(snapshot.Positions, s.show(p))
	}
	for _, o := range s.Orders {
		if o.Purpose == protecting && o.live() {
			snapshot.Stops = append(snapshot.Stops, workingOrder(o.ClientID, o.Trace, "stop", string(o.State), o.OrderRequest, o.Filled))
		}
	}
	return snapshot
}

// holdings is the desk's own count, which a fill reaches before the broker's list does.
func (s *state) holdings() []market.Position {
	holdings := []market.Position{}
	ours := s.differences(nil)
	for _, symbol := range ours.symbols() {
		held := heldIn(s.brokerHeld, symbol)
		held.Quantity = ours[symbol].Neg()
		if quote := s.quotes[symbol]; quote.TwoSided() {
			held.Price = quote.Mid()
		}
		if p := find(s.Positions, func(p *position) bool { return len(p.Legs) == 1 && p.Legs.Has(symbol) }); p != nil {
			held.AveragePrice = cmp.Or(held.AveragePrice, p.Entry.Abs())
		}
		holdings = append(holdings, held)
	}
	return holdings
}

func (s *state) show(p *position) Position {
	plan, value := s.planOf(p), s.valueOf(p)
	shown := Position{
		ID: p.ID, Trace: p.Trace, Text: p.describe(), Underlying: p.Underlying, Structure: p.Structure, Legs: p.Legs, Quantity: p.Quantity,
		Owner: p.Owner, Managed: p.Managed, Core: s.isCore(p), OpenedAt: p.OpenedAt, Entry: p.Entry, Mark: value, Priced: p.priced,
		Profit: p.Legs.Worth(value-p.Entry, p.Quantity).Round(2), Exposure: s.holdingOf(p).Exposure.Round(2), Trailing: plan.Trail > 0,
		StopAtBroker: s.stopAtBroker(p), NeedsDaemon: s.needsDaemon(p), Closing: len(s.closesOn(p)) > 0,
	}
	if stop, _ := plan.StopLevel(p.State); stop != strategy.NoStop {
		shown.Stop = &stop
	}
	if plan.Target != strategy.NoTarget {
		shown.Target = &plan.Target
	}
	if by := min(plan.TimeStop, plan.Deadline); by != strategy.Never {
		shown.CloseBy = time.Unix(by, 0).In(market.NewYork)
	}
	return shown
}

package ledger

import (
	"cmp"
	"slices"

	"github.com/shopspring/decimal"

	"outcry/internal/books/record"
	"outcry/internal/market"
)

// Action is what a trade did, in the words of a tracker.
type Action string

// The actions. The first four are those of a written option.
const (
	SellToOpen  Action = "STO"
	BuyToClose  Action = "BTC"
	Expire      Action = "Expire"
	Assign      Action = "Assign"
	BuyToOpen   Action = "BTO"
	SellToClose Action = "STC"
	Exercise    Action = "Exercise"
	Buy         Action = "Buy"
	Sell        Action = "Sell"
)

// Trade is an entry as the ledger understood it. An entry that takes a
// position through zero gives two.
type Trade struct {
	ID       string         `json:"id"`
	ActionID string         `json:"action_id,omitempty"`
	Account  record.Account `json:"account"`
	Date     market.Date    `json:"date"`
	Action   Action         `json:"action"`
	Symbol   string         `json:"symbol"`
	// Contract is zero for shares.
	Contract market.Contract `json:"contract,omitzero"`
	// Written marks every trade of a short option.
	Written  bool            `json:"written,omitempty"`
	Quantity decimal.Decimal `json:"quantity"`
	Amount   decimal.Decimal `json:"amount"`
	// Links are the lots that a call reserved, or the opening trades of what was closed.
	Links      []string      `json:"links,omitempty"`
	Conditions *Conditions   `json:"conditions,omitempty"`
	Standing   Standing      `json:"standing,omitempty"`
	Delivery   *Delivery     `json:"delivery,omitempty"`
	Notes      []string      `json:"notes,omitempty"`
	Entry      *record.Entry `json:"entry"`

	sales     []*Sale
	coveredOn market.Date
}

// Fees is the trade's part of its entry's fees.
func (t *Trade) Fees() decimal.Decimal {
	return share(t.Entry.Fees, t.Quantity, t.Entry.Quantity.Abs())
}

// Underlying is the stock.
func (t *Trade) Underlying() string {
	if t.Contract.Root == "" {
		return t.Symbol
	}
	return t.Contract.Underlying()
}

func (t *Trade) link(id string) {
	if id != "" && !slices.Contains(t.Links, id) {
		t.Links = append(t.Links, id)
	}
}

func (r *replay) newTrade(h *Holding, entry *record.Entry, action Action, short bool, quantity, amount decimal.Decimal) *Trade {
	contract, isOption := r.contract(entry.Symbol)
	t := &Trade{
		ID: entry.Stated().TradeID, Account: h.Account, Date: r.today, Action: action, Symbol: entry.Symbol,
		Contract: contract, Written: isOption && short, Quantity: quantity, Amount: amount, Entry: entry,
	}
	// Only written options are numbered as the tracker's, so that its ids have no gaps.
	if t.ID == "" && t.Written {
		t.ID = r.ids.next("TRD", r.today)
		t.ActionID = "ACT" + t.ID[len("TRD"):]
	} else if t.ID == "" {
		t.ID = r.ids.next("OTH", r.today)
	}
	t.ActionID = cmp.Or(entry.Stated().ActionID, t.ActionID)
	if conditions, archived := r.options.Conditions[ContractDay{entry.Symbol, r.today}]; archived {
		t.Conditions = &conditions
	}
	if t.Written {
		h.dayTrades = append(h.dayTrades, t)
	}
	r.Trades = append(r.Trades, t)
	return t
}

// trade books a signed quantity of an entry, for a signed amount of cash.
func (r *replay) trade(entry *record.Entry, quantity, amount decimal.Decimal) {
	r.exchange(r.holding(entry.Account, entry.Symbol), entry, quantity, money{cash: amount})
}

// money is the cash of a trade, with the premium that an assignment or exercise moves into it.
type money struct {
	cash, premium  decimal.Decimal
	premiumUnknown bool
}

// cut takes away part/whole of the money.
func (m *money) cut(part, whole decimal.Decimal) money {
	taken := money{share(m.cash, part, whole), share(m.premium, part, whole), m.premiumUnknown}
	m.cash = m.cash.Sub(taken.cash)
	if !m.premium.IsZero() {
		m.premium = m.premium.Sub(taken.premium)
	}
	return taken
}

func (m money) total() decimal.Decimal {
	if m.premium.IsZero() {
		return m.cash
	}
	return m.cash.Add(m.premium)
}

// exchange closes what the trade can close and opens the rest.
func (r *replay) exchange(h *Holding, entry *record.Entry, quantity decimal.Decimal, pay money) (sales []*Sale, opened *Lot) {
	buying, size := quantity.IsPositive(), quantity.Abs()
	var closing decimal.Decimal
	if entry.Effect != record.Opens {
		held := r.findSeries(h, entry, buying)
		closing = decimal.Min(size, held.size)
		// Shares sold that were never seen bought are far more often older than the history than short.
		if entry.Effect == record.Closes || !buying && !entry.IsOption() {
			closing = size
		}
		if closing.IsPositive() {
			part := pay.cut(closing, size)
			t := r.newTrade(h, entry, actionOf(entry, buying, false), buying, closing, part.cash)
			sales = r.sell(h, t, r.remove(h, t, held), part)
			if t.Written && len(held.lots) > 0 && held.lots[0].ID == sales[len(sales)-1].LotID {
				held.lots[0].uncover(r.today) // what is left of a call chooses the best shares afresh
			}
		}
	}
	if rest := size.Sub(closing); rest.IsPositive() {
		opened = r.open(h, r.newTrade(h, entry, actionOf(entry, buying, true), !buying, rest, pay.cash), !buying, pay)
	}
	return sales, opened
}

func actionOf(entry *record.Entry, buying, opening bool) Action {
	switch option := entry.IsOption(); {
	case option && buying && opening:
		return BuyToOpen
	case option && buying:
		return BuyToClose
	case option && opening:
		return SellToOpen
	case option:
		return SellToClose
	case buying:
		return Buy
	default:
		return Sell
	}
}

func (r *replay) open(h *Holding, t *Trade, short bool, pay money) *Lot {
	lot := &Lot{
		ID: t.ID, Symbol: t.Symbol, Quantity: t.Quantity, Short: short, Acquired: r.today, HeldFrom: r.today,
		Basis: decimal.NullDecimal{Decimal: pay.total(), Valid: !pay.premiumUnknown}, Paid: pay.cash,
		Contract: t.Contract, opening: t,
	}
	if !short {
		lot.Basis.Decimal, lot.Paid = lot.Basis.Decimal.Neg(), lot.Paid.Neg()
	}
	if t.Contract.Root == "" {
		lot.ID = r.ids.lot("", r.today)
		t.link(lot.ID)
	} else {
		lot.Deliverable = deliverableOf(t.Entry)
	}
	if t.Written && t.Contract.Right == market.Call && !isIndex(t.Contract.Root) {
		t.Standing = StandingOf(t.Contract, r.today, t.Conditions)
		lot.Standing = t.Standing
	}
	h.add(lot, r.today)
	r.replaceLosses(h, lot)
	return lot
}

var standardDeliverable = decimal.New(market.SharesPerContract, 0)

func deliverableOf(entry *record.Entry) decimal.Decimal {
	if stated := entry.Stated().Deliverable; stated.IsPositive() {
		return stated
	}
	return standardDeliverable
}

// markRolls pairs each option bought back with another of the same right written that day.
func markRolls(trades []*Trade) {
	opens := slices.DeleteFunc(slices.Clone(trades), func(t *Trade) bool { return t.Action != SellToOpen })
	for _, closed := range trades {
		if closed.Action != BuyToClose || closed.sales[0].Opened == closed.Date {
			continue
		}
		at := slices.IndexFunc(opens, func(t *Trade) bool {
			return t.Contract.Right == closed.Contract.Right && t.Symbol != closed.Symbol && t.Contract.Expiry >= closed.Contract.Expiry
		})
		if at < 0 {
			continue
		}
		closed.Notes = append(closed.Notes, "Rolled to "+opens[at].ID)
		opens[at].Notes = append(opens[at].Notes, "Rolled from "+closed.ID)
		opens = slices.Delete(opens, at, at+1)
		for _, sale := range closed.sales {
			if sale.isLoss() && !sale.Sheltered {
				sale.caution("Rolled at a loss; whether that is a wash sale is unsettled")
			}
		}
	}
}

package ledger

import (
	"slices"

	"github.com/shopspring/decimal"

	"outcry/internal/books/record"
	"outcry/internal/market"
)

// Delivery is the shares that an assignment or exercise moved.
type Delivery struct {
	Shares decimal.Decimal `json:"shares"`
	// Price is the strike for each share delivered, which differs from the strike of an adjusted contract.
	Price decimal.Decimal `json:"price"`
	// Premium is the option's price per share before fees. It is not valid when unknown.
	Premium decimal.NullDecimal `json:"premium"`
	Fees    decimal.Decimal     `json:"fees"`
	// Intended is what the call had reserved. Sales are the lots that really went.
	Intended []*Reservation `json:"intended,omitempty"`
	Sales    []*Sale        `json:"sales,omitempty"`
	// Stated reports that the broker or the user named the lots. Otherwise the oldest are assumed.
	Stated bool `json:"stated"`
	// Bought is the new lot when a put is assigned, as it stood then.
	Bought *Lot `json:"bought,omitempty"`
	// Settles is the last day on which the broker can be told which lots to deliver.
	Settles market.Date `json:"settles"`
}

// AsIntended reports that the lots which went are those that were reserved.
func (d *Delivery) AsIntended() bool {
	surplus := map[string]decimal.Decimal{}
	for _, sale := range d.Sales {
		surplus[sale.LotID] = surplus[sale.LotID].Add(sale.Quantity)
	}
	return !slices.ContainsFunc(d.Intended, func(r *Reservation) bool {
		surplus[r.LotID] = surplus[r.LotID].Sub(r.Shares)
		return surplus[r.LotID].IsNegative()
	})
}

var endings = map[record.Kind]Action{record.Expire: Expire, record.Assign: Assign, record.Exercise: Exercise}

// end removes options that expired, were assigned or were exercised.
func (r *replay) end(s *step) {
	entry := s.entry
	h := r.holding(entry.Account, entry.Symbol)
	short := entry.Kind == record.Assign || entry.Kind == record.Settlement && s.amount.IsNegative()
	if entry.Kind == record.Expire {
		// With neither side open, a written option is the likelier in these books.
		short = len(r.findSeries(h, entry, true).lots) > 0 || len(r.findSeries(h, entry, false).lots) == 0
	}
	action, plain := endings[entry.Kind]
	if !plain {
		action = map[bool]Action{true: Assign, false: Exercise}[short]
	}
	t := r.newTrade(h, entry, action, short, entry.Quantity.Abs(), s.amount)
	parts := r.remove(h, t, r.findSeries(h, entry, short))
	if s.deliveries == nil && action != Expire && s.amount.IsZero() {
		s.deliveries = impliedDelivery(t, parts[0].Deliverable)
	}
	if s.deliveries == nil {
		// An option that ended in the money settled for something, and nothing says what.
		unsettled := action != Expire && s.amount.IsZero()
		if unsettled {
			r.flag(Unmatched, h.Account, t.Symbol, "The history shows no shares or cash for the %s that ended on %s, so its result is unknown.", t.Contract, r.today)
		}
		r.sell(h, t, parts, money{cash: s.amount, premiumUnknown: unsettled})
		return
	}
	r.deliver(h, t, parts, s)
}

// buysShares reports whether the ending of an option brings shares in.
func buysShares(kind record.Kind, right market.Right) bool {
	return (kind == record.Assign) == (right == market.Put)
}

// impliedDelivery stands in for the share row that a tracker, a spoken note
// or a filtered export leaves out. Nothing is assumed of an adjusted contract.
func impliedDelivery(t *Trade, deliverable decimal.Decimal) []portion {
	if isIndex(t.Contract.Root) || t.Contract.Adjusted() {
		return nil
	}
	shares := *t.Entry
	shares.Kind, shares.Symbol, shares.Effect, shares.Details = record.Trade, t.Contract.Underlying(), "", nil
	shares.Quantity, shares.Price = t.Quantity.Mul(deliverable), t.Contract.Strike.Decimal()
	if !buysShares(t.Entry.Kind, t.Contract.Right) {
		shares.Quantity = shares.Quantity.Neg()
	}
	shares.Amount = shares.Gross().Sub(shares.Fees)
	return []portion{{&shares, shares.Quantity, shares.Amount}}
}

// deliver moves an option's premium into its shares, so that it is counted once.
func (r *replay) deliver(h *Holding, t *Trade, options []part, s *step) {
	d := &Delivery{Price: s.deliveries[0].entry.Price, Settles: SettlementDay(r.today, false), Premium: decimal.NewNullDecimal(decimal.Zero)}
	pay := money{premium: s.amount}
	for _, option := range options {
		premium := option.Basis.Decimal
		if !option.Short {
			premium = premium.Neg()
		}
		pay.premium, pay.premiumUnknown = pay.premium.Add(premium), pay.premiumUnknown || !option.Basis.Valid
		d.Intended = append(d.Intended, option.Cover...)
		d.Premium.Decimal = d.Premium.Decimal.Add(option.grossPremium())
		h.countInWheel(option.Lot, decimal.Zero)
	}
	for _, portion := range s.deliveries {
		d.Shares = d.Shares.Add(portion.quantity.Abs())
	}
	d.Premium = decimal.NullDecimal{Decimal: Per(d.Premium.Decimal, d.Shares), Valid: !pay.premiumUnknown}
	key := placeDay{place{h.Account, h.Symbol}, r.today}
	if stated := t.Entry.Stated(); stated.Basis.Valid && t.Contract.Right == market.Call && r.stated[key] == nil {
		r.stateLot(key, stated, d.Shares)
		defer delete(r.stated, key)
	}
	d.Stated = slices.ContainsFunc(r.stated[key], func(stated *statedLot) bool { return stated.left.IsPositive() })
	left := d.Shares
	for _, portion := range s.deliveries {
		got := pay.cut(portion.quantity.Abs(), left)
		got.cash, left = portion.amount, left.Sub(portion.quantity.Abs())
		sales, opened := r.exchange(h, portion.entry, portion.quantity, got)
		d.Sales = append(d.Sales, sales...)
		d.Fees = d.Fees.Add(share(portion.entry.Fees, portion.quantity, portion.entry.Quantity))
		if portion.entry.Settled > r.today {
			d.Settles = portion.entry.Settled
		}
		if opened != nil {
			bought := *opened
			d.Bought = &bought
		}
	}
	t.Delivery = d
}

// grossPremium is what a part of an option lot was traded for, before fees.
func (l *Lot) grossPremium() decimal.Decimal {
	if l.opening == nil || l.opening.Amount.IsZero() {
		return l.Paid
	}
	entry := l.opening.Entry
	fees := share(entry.Fees, l.Paid, entry.Amount.Abs())
	if l.Short {
		return l.Paid.Add(fees)
	}
	return l.Paid.Sub(fees)
}

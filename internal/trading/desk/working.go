package desk

import (
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"outcry/internal/market"
	"outcry/internal/trading/strategy"
)

// WorkingOrder is an intent of ours, a protective stop, or an order placed elsewhere.
type WorkingOrder struct {
	ID     string        `json:"id"`
	Trace  string        `json:"trace,omitempty"`
	Text   string        `json:"text"`
	Symbol string        `json:"symbol"`
	Side   market.Side   `json:"side"`
	Legs   strategy.Legs `json:"legs"`
	// Quantity is what has yet to fill.
	Quantity decimal.Decimal `json:"quantity"`
	Filled   decimal.Decimal `json:"filled"`
	// Limit and Stop have no sign.
	Limit market.Price `json:"limit,omitempty"`
	Stop  market.Price `json:"stop,omitempty"`
	// Purpose is entry, exit, stop or elsewhere.
	Purpose string `json:"purpose"`
	State   string `json:"state"`
}

func workingOrder(id, trace, purpose, state string, request market.OrderRequest, done decimal.Decimal) WorkingOrder {
	legs := strategy.Legs(request.Legs)
	symbol := legs[0].Symbol
	if len(legs) > 1 {
		symbol = legs.Underlying()
	}
	return WorkingOrder{
		ID: id, Trace: trace, Text: requestText(request), Symbol: symbol, Side: sideOf(legs), Legs: legs,
		Quantity: request.Quantity, Filled: done, Limit: request.Limit.Abs(), Stop: request.Stop, Purpose: purpose, State: state,
	}
}

// workingOrders leaves the protective stops out.
func (s *state) workingOrders() []WorkingOrder {
	orders := []WorkingOrder{}
	for _, i := range s.Intents {
		request := market.OrderRequest{Legs: s.legsOf(i), Quantity: i.Remaining, Limit: i.Limit, TimeInForce: i.TimeInForce}
		purpose, state := "entry", "waiting"
		if i.Closes {
			purpose = "exit"
		}
		if live := s.liveOrder(i); live != nil {
			request.Limit, state = live.Limit, string(live.State)
		} else if !s.marketOpen() {
			state = "waiting for the open"
		}
		if i.Remaining.IsPositive() && i.Ending != superseded {
			orders = append(orders, workingOrder(i.ID, i.Trace, purpose, state, request, i.Filled))
		}
	}
	for _, o := range s.foreign {
		o.Quantity = o.Quantity.Sub(o.Filled)
		orders = append(orders, workingOrder(o.ID, "", string(Elsewhere), string(o.Status), o.OrderRequest, o.Filled))
	}
	return orders
}

func (s *state) pickOrders(selector Selector) ([]WorkingOrder, error) {
	orders := filter(s.workingOrders(), func(o WorkingOrder) bool {
		i := s.intent(o.ID)
		return (i == nil || i.active()) && (selector.ID == "" || o.ID == selector.ID) && selector.fits(o.Legs)
	})
	switch {
	case len(orders) == 0:
		return nil, objection("There is no such working order.")
	case len(orders) > 1 && !selector.All:
		ambiguous := &Ambiguous{}
		for _, o := range orders {
			one := exactly(o.Legs)
			one.ID = o.ID
			ambiguous.Choices = append(ambiguous.Choices, Choice{o.Text, o.Legs, one})
		}
		return nil, ambiguous
	}
	return orders, nil
}

// cancelOrders asks for cancels; a notice follows when the broker has settled each.
func (m *machine) cancelOrders(selector Selector) (string, error) {
	orders, err := m.pickOrders(selector)
	if err != nil {
		return "", err
	}
	var sentences []string
	for _, o := range orders {
		switch i := m.intent(o.ID); {
		case i == nil:
			m.cancelForeign(m.foreign[slices.IndexFunc(m.foreign, func(f market.Order) bool { return f.ID == o.ID })])
		case i.ByRule:
			sentences = append(sentences, "The order to "+actionText(o.Legs, o.Quantity)+" stays, because your exit rule sent it.")
			continue
		default:
			m.end(i, "you cancelled it")
		}
		sentences = append(sentences, "Cancelling the order to "+actionText(o.Legs, o.Quantity)+".")
	}
	return strings.Join(sentences, " "), nil
}

// Reprice gives a working order of Outcry's a new limit, or sends it to the market.
type Reprice struct {
	Selector
	// Limit is as spoken, without a sign. Zero means at the market.
	Limit market.Price
}

type reprice struct {
	intent string
	how    pricing
	// entry is nil for a close.
	entry *entry
}

func (r Reprice) preview(v *viewer) (Ticket, error) {
	r.All = false
	orders, err := v.pickOrders(r.Selector)
	if err != nil {
		return Ticket{}, err
	}
	o, i := orders[0], v.intent(orders[0].ID)
	switch {
	case i == nil:
		return Ticket{}, objection("That order was placed elsewhere. I can cancel it, but not reprice it.")
	case i.ByRule && r.Limit != 0:
		return Ticket{}, objection("Your exit rule sent that order, so it follows the market until it fills.")
	case i.Closes:
		how := Close{Limit: r.Limit, AtMarket: r.Limit == 0, GoodTillCancelled: i.TimeInForce == market.GoodTillCancelled}.pricing(o.Legs)
		text := v.closeText(o.Legs, closes{{position: i.Position, units: o.Quantity, how: how}})
		return Ticket{Kind: KindReprice, ReadBack: v.accountText() + " Reprice. " + text, sealed: sealed{act: &reprice{intent: i.ID, how: how}}}, nil
	}
	held := exactly(o.Legs)
	request := strategy.Request{
		Shape: held.Shape, Side: held.Side, Symbol: held.Symbol, Right: held.Right, Strikes: slices.Compact(held.Strikes), Quantity: o.Quantity,
		ExpiryFrom: held.ExpiryFrom, ExpiryTo: held.ExpiryTo, Limit: r.Limit, AtMarket: r.Limit == 0,
		GoodTillCancelled: r.Limit != 0 && i.TimeInForce == market.GoodTillCancelled,
	}
	shop, err := (&viewer{state: v.withoutIntent(i.ID), world: v.world, order: v.order}).shopFor(request)
	if err != nil {
		return Ticket{}, err
	}
	e, err := shop.propose(request)
	if err != nil {
		return Ticket{}, Objection(err.Error())
	}
	e.Exits = v.position(i.Position).Exits
	t := shop.judge(e)
	t.Kind, t.ReadBack = KindReprice, v.accountText()+" Reprice. "+shop.entryText(e)
	if t.Refusal == nil {
		t.act = &reprice{intent: i.ID, entry: e, how: pricing{Limit: e.Limit, Fixed: e.Fixed, AtMarket: e.AtMarket, TimeInForce: e.TimeInForce}}
	}
	return t, nil
}

func (s *state) withoutIntent(id string) *state {
	after := s.frozen()
	after.Intents = slices.DeleteFunc(after.Intents, func(i *intent) bool { return i.ID == id })
	return after
}

// carryOut cancels the live order; the intent sends what is left once the broker has settled it.
func (r *reprice) carryOut(m *machine, trace string) (string, error) {
	i := m.intent(r.intent)
	if i == nil || !i.active() {
		return "", objection("That order is no longer working.")
	}
	if r.entry != nil {
		if err := m.approve(r.entry, trace, m.withoutIntent(i.ID)); err != nil {
			return "", err
		}
	}
	m.withdraw(m.liveOrder(i))
	i.pricing, i.Placed, i.Whole, i.step, i.startedAt = r.how, false, i.Whole && !r.how.Fixed, 0, m.now.Elapsed
	// A roll's opening half goes under the trace of the turn that approved it.
	if i.then == nil {
		i.Trace = trace
	}
	return "Repricing.", nil
}

package desk

import (
	"errors"
	"strings"
	"time"

	"github.com/shopspring/decimal"

	"outcry/internal/market"
	"outcry/internal/market/symbols"
	"outcry/internal/trading/risk"
	"outcry/internal/trading/strategy"
)

// Order is a request to the desk. It has no field that confirms it or marks it as an exit.
type Order struct {
	// Action is a Trade, Close, Roll, Reprice, MoveStop, CloseEverything or AutopilotOn.
	Action Action
	Origin Origin
	Trace  string
	// Yield keeps it from displacing a staged ticket.
	Yield bool
}

// Action is something that can be previewed, staged and confirmed.
type Action interface {
	preview(*viewer) (Ticket, error)
}

// viewer previews on a frozen state, in the caller's goroutine, so that slow market data never holds up a stop.
type viewer struct {
	*state
	world *world
	order Order
}

func (s *state) previewOrder(w *world, order Order) (Ticket, error) {
	v := &viewer{state: s, world: w, order: order}
	ticket, err := order.Action.preview(v)
	return v.finish(ticket, order.Origin), err
}

func (v *viewer) finish(t Ticket, origin Origin) Ticket {
	t.Trace, t.Origin, t.yields = v.order.Trace, origin, v.order.Yield
	isOrder := t.Kind == KindEntry || t.Kind == KindClose || t.Kind == KindRoll || t.Kind == KindReprice
	t.auto = isOrder && (origin == User || origin == Robo)
	t.MayAuto = t.auto && t.Refusal == nil
	return t
}

// Trade buys or sells. Whether that opens or closes is worked out from what is held.
type Trade struct {
	strategy.Request
	// ToOpen is for words that rule a close out, such as "covered call" or "to open".
	ToOpen bool
}

func (t Trade) preview(v *viewer) (Ticket, error) {
	if closes, ok := t.asClose(v.state); ok {
		return t.previewClose(closes, v)
	}
	shop, err := v.shopFor(t.Request)
	if err != nil {
		return Ticket{}, err
	}
	return shop.ticket(t.Request)
}

// shop is the market data for one request and the orders near it.
type shop struct {
	*viewer
	chain     market.Chain
	heardAt   time.Duration
	earnings  market.Date
	dividends []market.Dividend
	// dividendsUnknown is said in the read-back of a short call.
	dividendsUnknown bool
	portfolio        *risk.Portfolio
}

func (v *viewer) shopFor(request strategy.Request) (*shop, error) {
	s := &shop{viewer: v, portfolio: v.portfolio()}
	symbol, today := request.Symbol, v.today()
	if !symbols.IsFund(symbol) {
		s.earnings = v.world.earnings(symbol, today)
	}
	from, to := request.Expiries(v.rules.For(symbol, request.Structure()).Choice, today)
	var err error
	if request.Structure() == market.CoveredCall {
		s.dividends, err = v.world.feed.Dividends(symbol, today, to)
		s.dividendsUnknown = err != nil
	}
	s.heardAt = v.world.elapsed()
	if request.Shape == strategy.Stock {
		var quotes map[string]market.Quote
		quotes, err = v.world.feed.Quotes([]string{symbol})
		s.chain = market.Chain{Underlying: symbol, Spot: quotes[symbol]}
	} else {
		s.chain, err = v.world.feed.Chain(symbol, from, to)
	}
	if err != nil {
		return nil, objection("I cannot get prices for %s, so there is no order: %s.", symbol, strings.TrimSuffix(err.Error(), "."))
	}
	return s, nil
}

func (s *shop) propose(request strategy.Request) (*entry, error) {
	situation := strategy.Situation{Now: s.marketNow(), Chain: s.chain, Equity: s.account.Equity, FreeShares: s.portfolio.FreeShares[request.Symbol]}
	proposal, err := strategy.Propose(request, s.rules.For(request.Symbol, request.Structure()), situation)
	if err != nil {
		return nil, err
	}
	quotes := map[string]market.Quote{request.Symbol: s.chain.Spot}
	e := &entry{Proposal: proposal, owner: s.order.Origin, earnings: s.earnings, listings: map[string]market.Option{}}
	for _, contract := range proposal.Legs.Contracts() {
		for _, option := range s.chain.Options {
			if option.Contract == contract {
				e.listings[contract.Symbol()], quotes[contract.Symbol()] = option, option.Quote
			}
		}
	}
	e.quotes = heard(quotes, s.heardAt)
	return e, nil
}

// ticket prices and judges a request, and looks for the nearest order that would pass if it does not.
func (s *shop) ticket(request strategy.Request) (Ticket, error) {
	e, err := s.propose(request)
	var t Ticket
	if cause, unfillable := errors.AsType[*strategy.Unfillable](err); unfillable {
		checks := append(s.unready(), risk.Deny(cause.Code, cause.Reason, "an order that can be filled in", cause.Reason))
		t = Ticket{Kind: KindEntry, Refusal: &Refusal{Order: string(request.Side) + " " + request.Symbol, Checks: checks}}
		if cause.Nearest == nil {
			return t, nil
		}
		request = *cause.Nearest
	} else if err != nil {
		return Ticket{}, err
	} else if t = s.judge(e); t.Refusal == nil {
		return t, nil
	}
	if offer := s.nearest(request); offer != nil {
		t.Refusal.Offer, t.Refusal.OfferText = new(s.finish(s.judge(offer), Suggestion)), actionText(offer.Legs, offer.Quantity)
	}
	return t, nil
}

func (s *shop) judge(e *entry) Ticket {
	shown := e.Proposal
	shown.Legs = append(strategy.Legs{}, e.Legs...)
	t := Ticket{Kind: KindEntry, Proposal: &shown, Checks: s.review(e, s.portfolio), Spot: s.chain.Spot.Mid(), ReadBack: s.accountText() + " " + s.entryText(e)}
	if t.Checks.Passed() {
		t.sealed = sealed{act: e, entry: e}
	} else {
		t.Refusal = &Refusal{Order: actionText(e.Legs, e.Quantity), Checks: t.Checks}
	}
	return t
}

var one = decimal.NewFromInt(1)

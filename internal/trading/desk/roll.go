package desk

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/shopspring/decimal"

	"outcry/internal/events"
	"outcry/internal/market"
	"outcry/internal/trading/strategy"
)

// Roll closes an option position and, once that has filled, opens it again at
// another expiry or strike. With nothing else given it moves out a month.
type Roll struct {
	Selector
	// Quantity is zero for all.
	Quantity decimal.Decimal
	// To may give the new expiry, strikes or delta. Its other fields are filled in from the position.
	To strategy.Request
	// DaysFurther counts from the present expiry.
	DaysFurther int
	// Direction is 1 for up and -1 for down: by Distance, or else to the next strike.
	Direction int
	Distance  market.Price
}

const (
	usualRoll = 30
	// rollLife is how long the close may take before the opening half's read-back is stale.
	rollLife = 2 * time.Minute
)

type roll struct {
	closes closes
	entry  *entry
}

func (r Roll) preview(v *viewer) (Ticket, error) {
	r.Options, r.All = true, false
	lots, err := v.pick(r.Selector)
	if err != nil {
		return Ticket{}, err
	}
	old := lots[0][0].Legs
	if old.Shape() == "" || r.To.Limit != 0 {
		return Ticket{}, objection("I cannot roll that as one order. Close it and open the new position, each at its own price.")
	}
	closeAll := Close{Selector: exactly(old), Quantity: r.Quantity}
	parts, closeText, err := closeAll.plan(v.state, lots[0])
	if err != nil {
		return Ticket{}, err
	}
	r.To.NoStop = lots[0][0].Exits.Investment
	request := r.request(old, parts.units())
	after := &viewer{state: v.without(parts), world: v.world, order: v.order}
	shop, err := after.shopFor(request)
	if err != nil {
		return Ticket{}, err
	}
	e, err := shop.propose(r.listed(request, shop, old))
	if err != nil {
		return Ticket{}, Objection(err.Error())
	}
	if legsKey(e.Legs) == legsKey(old) {
		return Ticket{}, objection("That is the position you already hold. Name another expiry or strike.")
	}
	if moved := exactly(e.Legs).Strikes; r.Direction*cmp.Compare(slices.Min(moved), slices.Min(closeAll.Strikes)) < 0 {
		return Ticket{}, objection("That strike lies the other way from your %s. Say just the strike.", old.Name())
	}
	t := shop.judge(e)
	t.Kind = KindRoll
	if t.Refusal != nil {
		if alone, err := closeAll.preview(v); err == nil {
			t.Refusal.Offer, t.Refusal.OfferText = new(v.finish(alone, Suggestion)), actionText(old.Closing(), parts.units())+" and open nothing"
		}
		return t, nil
	}
	t.ReadBack, t.act = v.accountText()+" Roll. "+closeText+" Then: "+shop.entryText(e), &roll{parts, e}
	return t, nil
}

func (c closes) units() (total decimal.Decimal) {
	for _, part := range c {
		total = total.Add(part.units)
	}
	return total
}

func (r Roll) request(old strategy.Legs, units decimal.Decimal) strategy.Request {
	held, request := exactly(old), r.To
	request.Symbol, request.Shape, request.Side, request.Right, request.Quantity = held.Symbol, held.Shape, held.Side, held.Right, units
	movesStrike := len(request.Strikes) > 0 || request.Delta != 0 || request.AtTheMoney
	if !movesStrike {
		for _, strike := range slices.Compact(slices.Sorted(slices.Values(held.Strikes))) {
			request.Strikes = append(request.Strikes, strike+r.Distance*market.Price(r.Direction))
		}
	} else if held.Shape == strategy.Vertical {
		request.Width = cmp.Or(request.Width, (held.Strikes[0] - held.Strikes[1]).Abs())
	}
	switch {
	case request.ExpiryTo != 0 || request.ExpiryNear != 0:
	case r.DaysFurther == 0 && (movesStrike || r.Direction != 0):
		request.ExpiryFrom, request.ExpiryTo = held.ExpiryFrom, held.ExpiryTo
	default:
		request.ExpiryNear = held.ExpiryTo.AddDays(cmp.Or(r.DaysFurther, usualRoll))
	}
	return request
}

// listed moves the strikes that the user did not speak to ones that the new expiry lists.
func (r Roll) listed(request strategy.Request, shop *shop, old strategy.Legs) strategy.Request {
	if len(r.To.Strikes) > 0 || len(request.Strikes) == 0 {
		return request
	}
	e, err := shop.propose(request)
	if cause, ok := errors.AsType[*strategy.Unfillable](err); ok && cause.Code == "no_strike" && cause.Nearest != nil {
		request = *cause.Nearest
		e, err = shop.propose(request)
	}
	if err != nil || r.Direction == 0 || r.Distance != 0 {
		return request
	}
	first := e.Legs.Contracts()[0]
	var step market.Price
	for _, option := range shop.chain.Options {
		gap := (option.Strike - first.Strike) * market.Price(r.Direction)
		if option.Expiry == first.Expiry && option.Right == old.Contracts()[0].Right && gap > 0 && (step == 0 || gap < step) {
			step = gap
		}
	}
	if step == 0 {
		return request
	}
	r.Distance = step
	return r.listed(r.request(old, request.Quantity), shop, old)
}

// without is the state as it would be once the closes have filled.
func (s *state) without(parts closes) *state {
	after := s.frozen()
	for _, part := range parts {
		if p := after.position(part.position); p != nil {
			units := decimal.Min(part.units, p.Quantity)
			after.account.Cash = after.account.Cash.Add(p.Legs.Worth(s.valueOf(p), units))
			p.Quantity = p.Quantity.Sub(units)
		}
	}
	return after
}

func (r *roll) carryOut(m *machine, trace string) (string, error) {
	after := m.without(r.closes)
	if checks := after.review(r.entry, after.portfolio()); !checks.Passed() {
		alone := Ticket{Trace: trace, Kind: KindClose, Origin: Suggestion, sealed: sealed{act: r.closes}}
		legs := r.closes[0].legs.Closing()
		alone.ReadBack = m.accountText() + " " + m.closeText(legs, r.closes)
		return "", m.refuse(trace, &Refusal{
			Order: actionText(r.entry.Legs, r.entry.Quantity), Checks: checks,
			Offer: &alone, OfferText: actionText(legs, r.closes.units()) + " and open nothing",
		})
	}
	begun := r.closes.start(m, trace)
	var units decimal.Decimal
	for _, i := range begun {
		i.then, units = r.entry, units.Add(i.Remaining)
	}
	if len(begun) == 0 {
		return "", objection("That position has gone or is already being closed, so there is nothing to roll.")
	}
	r.entry.Quantity = decimal.Min(r.entry.Quantity, units)
	return "Rolling.", nil
}

// finishRoll opens the new position when the last close has filled, through the same door as any entry.
func (m *machine) finishRoll(done *intent, p *position) {
	others := filter(m.Intents, func(i *intent) bool { return i.then == done.then })
	var err error
	switch {
	case !done.active():
		err = objection("The roll was called off.")
	case done.Remaining.IsPositive() || done.Filled.IsZero():
		err = objection("The close did not fill.")
	case m.since(done.startedAt) > rollLife:
		err = objection("The close took too long.")
	case len(others) == 0:
		_, err = done.then.carryOut(m, done.Trace)
	}
	if err != nil {
		for _, i := range others {
			i.then = nil
		}
		m.tell(p, done.Trace, events.KindOrder, "The roll's second half, to %s, was not sent. %v", actionText(done.then.Legs, done.then.Quantity), err)
	}
}

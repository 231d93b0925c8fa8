package desk

import (
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"outcry/internal/market"
	"outcry/internal/trading/strategy"
)

// Close closes some or all of a position. No rule, breaker or halt refuses it.
type Close struct {
	Selector
	// Quantity, Share or Dollars says how much; with none of them it is all. Where Outcry
	// manages only part of a holding, "all" and Share mean that part unless Selector.All is set.
	Quantity decimal.Decimal
	Share    market.Fraction
	Dollars  decimal.Decimal
	// Limit is as spoken, without a sign.
	Limit             market.Price
	AtMarket          bool
	GoodTillCancelled bool
}

// asClose reads a trade against something held as its close.
func (t Trade) asClose(s *state) (Close, bool) {
	selector := Selector{
		Symbol: t.Symbol, Shape: t.Shape, Right: t.Right, Strikes: t.Strikes,
		ExpiryFrom: t.ExpiryFrom, ExpiryTo: t.ExpiryTo, Side: t.Side.Opposite(),
	}
	// "Sell my calls" needs no strike, but buying some calls does not buy back a covered call.
	named := len(t.Strikes) > 0 || t.Shape == strategy.Stock || t.Side == market.Sell && t.Shape == strategy.Single && t.Delta == 0 && !t.AtTheMoney
	held := len(s.lotsFitting(selector)) > 0
	if !held && t.Shape == strategy.Single && len(t.Strikes) == 1 {
		held = slices.ContainsFunc(s.Positions, func(p *position) bool { return p.held() && selector.legOf(p) != nil })
	}
	return Close{
		Selector: selector, Quantity: t.Quantity, Dollars: t.Dollars, Limit: t.Limit, AtMarket: t.AtMarket, GoodTillCancelled: t.GoodTillCancelled,
	}, named && held && !t.ToOpen
}

// previewClose lets no loose wording sell more, or sooner, than was meant.
func (t Trade) previewClose(c Close, v *viewer) (Ticket, error) {
	if t.Stop != (strategy.Level{}) || t.Target != (strategy.Level{}) {
		return Ticket{}, objection("You hold that, so this would close it now. To protect it, ask me to move its stop or target.")
	}
	lots := v.lotsFitting(c.Selector)
	if t.Quantity.IsZero() && t.Dollars.IsZero() && len(lots) == 1 && lots[0].units(heldUnits).GreaterThan(one) {
		return Ticket{}, &HowMany{Held: lots[0][0].Legs.Describe(lots[0].units(heldUnits))}
	}
	return c.preview(v)
}

// HowMany is the error of a sale of "some" of a holding, which no rule can size.
type HowMany struct{ Held string } //nolint:errname // it is a question to the user

func (h *HowMany) Error() string { return "How many? You hold " + h.Held + "." }

// legOf is the one leg of a spread that the selector names, or nil.
func (s Selector) legOf(p *position) strategy.Legs {
	if len(p.Legs) == 1 || s.Shape != strategy.Single || len(s.Strikes) != 1 {
		return nil
	}
	if named := filter(p.Legs, func(leg market.Leg) bool { return s.fits(strategy.Legs{leg}) }); len(named) == 1 {
		return named
	}
	return nil
}

func (l lot) units(of func(*position) decimal.Decimal) (total decimal.Decimal) {
	for _, p := range l {
		total = total.Add(of(p))
	}
	return total
}

// closes is an approved close, position by position.
type closes []closePart

type closePart struct {
	position string
	// legs are those that were read back: a split in between changes what a unit is.
	legs  strategy.Legs
	units decimal.Decimal
	how   pricing
	// shortLeg, if set, is the only leg of a spread to be bought back.
	shortLeg string
}

func (c Close) preview(v *viewer) (Ticket, error) {
	if c.Quantity.IsNegative() || c.Share < 0 || c.Share > 1 || c.Dollars.IsNegative() || c.Limit < 0 {
		return Ticket{}, objection("That size or price makes no sense.")
	}
	lots, err := v.pick(c.Selector)
	if err != nil {
		return Ticket{}, err
	}
	if len(lots) > 1 && c.Limit != 0 {
		return Ticket{}, objection("One price cannot serve several positions; name one.")
	}
	var all closes
	sentences := []string{v.accountText()}
	for _, l := range lots {
		parts, text, err := c.plan(v.state, l)
		if err != nil && len(lots) == 1 {
			return Ticket{}, err
		} else if err == nil {
			all, sentences = append(all, parts...), append(sentences, text)
		}
	}
	if len(all) == 0 {
		return Ticket{}, objection("Those are already being closed.")
	}
	if !v.marketOpen() {
		sentences = append(sentences, waitsForOpen)
	}
	return Ticket{Kind: KindClose, ReadBack: strings.Join(sentences, " "), sealed: sealed{act: all}}, nil
}

const waitsForOpen = "The market is closed, so it waits for the open, with any stop left in place."

// plan shares the quantity out over a lot, and words it.
func (c Close) plan(s *state, l lot) (parts closes, text string, err error) {
	var notes []string
	own := filter(l, func(p *position) bool { return p.Managed })
	if len(own) > 0 && len(own) < len(l) && c.Quantity.IsZero() && c.Dollars.IsZero() && !c.All {
		notes = append(notes, "Your other "+l[0].Legs.Describe(l.units(heldUnits).Sub(lot(own).units(heldUnits)))+" will stay.")
		l = own
	}
	part := closePart{legs: l[0].Legs}
	legs := l[0].Legs.Closing()
	switch leg := c.legOf(l[0]); {
	case leg == nil:
	case leg[0].Side == market.Sell:
		part.shortLeg, legs = leg[0].Symbol, leg.Closing()
	case c.Limit != 0:
		return nil, "", objection("That leg covers a short one, so the whole spread must go. Give a price for the spread, or none.")
	default:
		notes = append(notes, "That leg covers a short one, so the whole spread goes.")
	}
	part.how = c.pricing(legs)
	wanted, held := c.units(s, l), l.units(heldUnits)
	if !wanted.IsPositive() || !legs.AreShares() && !wanted.IsInteger() {
		return nil, "", objection("That is not a whole number of the %s that you hold.", l[0].Legs.Describe(held))
	}
	left := wanted
	for _, p := range l {
		if part.position, part.units = p.ID, decimal.Min(left, s.unclaimed(p, !part.how.Fixed)); part.units.IsPositive() {
			parts, left = append(parts, part), left.Sub(part.units)
		}
	}
	switch {
	case len(parts) == 0:
		return nil, "", objection("An order to close your %s is already working. You can reprice or cancel it.", l[0].Legs.Describe(held))
	case wanted.GreaterThan(held):
		notes = append(notes, "You hold only "+held.String()+".")
	case left.IsPositive():
		notes = append(notes, "The rest is already being closed.")
	}
	return parts, strings.Join(append([]string{s.closeText(legs, parts)}, notes...), " "), nil
}

func (c Close) pricing(legs strategy.Legs) pricing {
	how := pricing{Fixed: c.Limit != 0, Limit: c.Limit * market.Price(sideOf(legs).Sign()), AtMarket: c.AtMarket, TimeInForce: market.Day}
	if c.GoodTillCancelled && how.Fixed {
		how.TimeInForce = market.GoodTillCancelled
	}
	return how
}

func (c Close) units(s *state, l lot) decimal.Decimal {
	held := l.units(heldUnits)
	switch each := l[0].Legs.Worth(s.valueOf(l[0]).Abs(), one); {
	case !c.Quantity.IsZero():
		return c.Quantity
	case !c.Dollars.IsZero() && each.IsPositive():
		return c.Dollars.Div(each).Floor()
	case !c.Dollars.IsZero():
		return decimal.Zero
	case c.Share > 0 && c.Share < 1:
		// A third is not exact in binary, and must not round a third of three down to none.
		return c.Share.Of(held).Round(3).Floor()
	}
	return held
}

// start begins what is still possible of the close, which is never more than was read back.
func (c closes) start(m *machine, trace string) (begun []*intent) {
	for _, part := range c {
		p := m.position(part.position)
		if p == nil || !slices.Equal(p.Legs, part.legs) {
			continue
		}
		if i := m.closeSome(p, part.units, part.how, trace, userReason); i != nil {
			i.Leg = part.shortLeg
			begun = append(begun, i)
		}
	}
	return begun
}

func (c closes) carryOut(m *machine, trace string) (string, error) {
	switch {
	case len(c.start(m, trace)) == 0:
		return "That position has gone or is already being closed.", nil
	case !m.marketOpen():
		return waitsForOpen, nil
	}
	return "Closing.", nil
}

// caseGone passes on the committee's word about a position of the robo trader's.
// In confirm mode it changes nothing, and the close must be staged.
func (m *machine) caseGone(id string) error {
	p := m.position(id)
	switch {
	case p == nil || p.Owner != Robo:
		return objection("The robo trader holds no such position.")
	case !m.autopilot:
		return ErrNotAuto
	}
	p.State.CaseGone, m.journal.dirty = true, true
	return nil
}

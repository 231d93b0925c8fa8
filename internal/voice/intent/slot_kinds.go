package intent

import (
	"strings"
	"time"

	"outcry/internal/market"
	"outcry/internal/voice/spoken"
)

// slotKind is what may stand for a {name} in a pattern, and where it goes.
type slotKind struct {
	find  func(s *sentence, at int, kind *slotKind)
	store func(d *draft, filler value)

	// For a number: the forms that it may take, and how to offer one.
	forms spoken.Form
	offer func(s *sentence, at int, number value)
}

const (
	plain    = spoken.Plain
	anyPrice = spoken.Plain | spoken.Money | spoken.Hundreds | spoken.Cents

	// Costs within readingMargin rank the readings that the market chooses from.
	lessLikely = 20
	unlikely   = 30
)

func numeric(forms spoken.Form, offer func(*sentence, int, value), store func(*draft, value)) slotKind {
	return slotKind{find: (*sentence).findNumbers, forms: forms, offer: offer, store: store}
}

func percentage(field func(*draft) *market.Fraction) slotKind {
	return numeric(plain, between(market.Cent, 1000*market.Dollar, false), func(d *draft, v value) { set(d, field(d), hundredths(v)) })
}

func price(field func(*draft) *market.Price) slotKind {
	return numeric(anyPrice, (*sentence).offerPrice, func(d *draft, v value) { d.setPrice(field(d), v) })
}

func whole(forms spoken.Form, least, most market.Price, field func(*draft) *int) slotKind {
	return numeric(forms, between(least*market.Dollar, most*market.Dollar, true), func(d *draft, v value) { set(d, field(d), v.Int()) })
}

func hundredths(v value) market.Fraction {
	return market.Fraction(float64(v.Value) / float64(100*market.Dollar))
}

var slotKinds = map[string]slotKind{
	"symbol":  {find: (*sentence).findSymbols, store: (*draft).setSymbol},
	"unknown": {find: (*sentence).findUnknown, store: func(*draft, value) {}},
	"word":    {find: (*sentence).findWord, store: func(*draft, value) {}},
	"count":   {find: (*sentence).findCounts, forms: plain | spoken.Hundreds, offer: (*sentence).offerCount, store: (*draft).setCount},
	"dollars": numeric(spoken.Money, between(market.Cent, 1e9*market.Dollar, false), func(d *draft, v value) { set(d, &d.Dollars, v.Value) }),
	"strike":  {find: (*sentence).findStrikes, forms: anyPrice, offer: (*sentence).offerStrike, store: (*draft).addStrike},
	"width":   numeric(plain|spoken.Money, between(market.Dollar/2, 500*market.Dollar, false), func(d *draft, v value) { set(d, &d.series().Width, v.Value) }),
	"delta":   numeric(plain, between(market.Cent, 99*market.Dollar, false), (*draft).setDelta),

	"limit":      price(func(d *draft) *market.Price { return &d.Limit }),
	"stop":       price(func(d *draft) *market.Price { return &d.Stop }),
	"target":     price(func(d *draft) *market.Price { return &d.Target }),
	"level":      price(func(d *draft) *market.Price { return &d.Level }),
	"odd strike": numeric(spoken.Hundreds, (*sentence).offerStrike, func(d *draft, v value) { d.addStrike(v); d.cost += lessLikely / 2 }),
	"odd price":  numeric(anyPrice, (*sentence).offerOddPrice, func(d *draft, v value) { set(d, &d.Limit, v.Value) }),

	"part":           percentage(func(d *draft) *market.Fraction { return &d.Fraction }),
	"percent":        percentage(func(d *draft) *market.Fraction { return &d.Percent }),
	"stop percent":   percentage(func(d *draft) *market.Fraction { return &d.StopPercent }),
	"target percent": percentage(func(d *draft) *market.Fraction { return &d.TargetPercent }),

	"day":        numeric(plain|spoken.Nth, between(market.Dollar, 31*market.Dollar, true), (*draft).setDay),
	"nth":        numeric(spoken.Nth, between(market.Dollar, 31*market.Dollar, true), (*draft).setDay),
	"month":      whole(plain, 1, 12, func(d *draft) *int { return &d.when().month }),
	"year":       numeric(plain|spoken.Hundreds, (*sentence).offerYear, func(d *draft, v value) { set(d, &d.when().year, v.Int()) }),
	"length":     whole(plain, 0, 1000, func(d *draft) *int { return &d.when().length }),
	"held count": numeric(plain, between(2*market.Dollar, mostHeld*market.Dollar, true), (*draft).checkHeld),
	"draft":      whole(plain, 1, 1e6, func(d *draft) *int { return &d.Draft }),
}

func (s *sentence) findNumbers(at int, kind *slotKind) {
	found := &s.numbered[at]
	if first := s.tokens[at].Text; !found.known && (s.is(at, numeral) || first == "a" || first == "point") {
		from := len(s.numbers)
		s.numbers = spoken.Numbers(s.numbers, s.tokens, at)
		*found = run{int16(from), int16(len(s.numbers)), true}
	}
	for _, number := range s.numbers[found.from:found.to] {
		if number.Form&kind.forms != 0 {
			kind.offer(s, at, value{Number: number, digits: s.tokens[at].Digits})
		}
	}
}

func (s *sentence) offerNumber(number value, cost int) {
	paired := number.Form&(spoken.Hundreds|spoken.Cents) != 0
	if number.Cut || paired && number.digits && !number.rewritten {
		cost += lastResort
	}
	s.offer(number, number.End, cost, 0)
}

func between(least, most market.Price, wholeOnly bool) func(*sentence, int, value) {
	return func(s *sentence, _ int, number value) {
		if least <= number.Value && number.Value <= most && (number.Whole() || !wholeOnly) {
			s.offerNumber(number, 0)
		}
	}
}

func (s *sentence) findCounts(at int, kind *slotKind) {
	s.findNumbers(at, kind)
	if count, found := s.countBySound(at); found {
		s.offer(count.value, at+1, 0, count.doubt)
	}
}

// offerCount takes "two fifty shares" as 250, but not "ten, twenty shares", which is a second thought.
func (s *sentence) offerCount(at int, number value) {
	if s.hasZeroCents(at) {
		return
	}
	if number.Form == plain || !number.digits && number.Int() < 1000 && !s.tokens[at+1].Pause {
		s.offerNumber(number, 0)
	}
}

func (s *sentence) offerYear(at int, number value) {
	if at > 0 && s.tokens[at-1].Text == "slash" && number.Int() < 100 {
		number.Value += 2000 * market.Dollar
	}
	between(2000*market.Dollar, 2099*market.Dollar, true)(s, at, number)
}

// offerPrice also reads "250" as 2.50, since Whisper writes "two fifty" so.
func (s *sentence) offerPrice(at int, number value) {
	if number.Value == 0 {
		return
	}
	s.offerNumber(number, 0)
	if text := s.tokens[at].Text; number.digits && number.End == at+1 && len(text) >= 3 && len(text) <= 5 && !strings.Contains(text, ".") && number.Int()%100 != 0 {
		number.Value, number.rewritten = number.Value/100, true
		s.offerNumber(number, 0)
	} else if number.Form == plain {
		s.offerRaised(at, number, 0)
	}
}

// offerRaised reads "2.20" as 220, which Whisper also writes for "two twenty".
func (s *sentence) offerRaised(at int, number value, cost int) {
	if text := s.tokens[at].Text; number.digits && number.End == at+1 && len(text) == 4 && text[1] == '.' && text[0] != '0' && !number.Whole() {
		number.Value, number.rewritten, number.raised = number.Value*100, true, true
		s.offerNumber(number, cost)
	}
}

// hasZeroCents is true of "2.00", which is written so only as a price.
func (s *sentence) hasZeroCents(at int) bool { return strings.HasSuffix(s.tokens[at].Text, ".00") }

// offerOddPrice is a number that can hardly be a count: the 2.40 of "make it 2.40".
func (s *sentence) offerOddPrice(at int, number value) {
	if number.Value > 0 && (!number.Whole() || s.hasZeroCents(at) || number.Form == spoken.Money) {
		s.offerNumber(number, 0)
	}
}

// offerStrike prefers strikes in steps of fifty cents, and also reads "2.20" as 220.
func (s *sentence) offerStrike(at int, number value) {
	usual := number.Value%(market.Dollar/2) == 0
	switch {
	case number.Value == 0, number.Form == spoken.Cents && !usual:
		return
	case !usual:
		s.offerNumber(number, unlikely)
	case number.Form == spoken.Cents && number.Int() < 10, number.Form == spoken.Hundreds && number.Int() >= 1000, number.digits && number.Int() >= 1900 && number.Int() < 2100:
		s.offerNumber(number, lessLikely)
	default:
		s.offerNumber(number, 0)
	}
	s.offerRaised(at, number, lessLikely)
	if number.digits && at > 0 {
		s.offerAfterDate(at, number)
	}
}

// offerAfterDate undoes what Whisper does to a strike that follows a date. It
// writes "March nineteenth, ninety five" as "March 1995" or "March 19, 1995".
func (s *sentence) offerAfterDate(at int, number value) {
	digits := strings.Replace(s.tokens[at].Text, ".", "", 1)
	if len(digits) < 4 || len(digits) > 5 || digits[2] == '0' || number.Form&(plain|spoken.Money) == 0 {
		return
	}
	head, dotted := atoi(digits[:2]), len(digits) < len(s.tokens[at].Text)
	if dotted && (head != number.Int() || number.Value%(market.Dollar/2) == 0) {
		return
	}
	number.Value, number.rewritten = market.Price(atoi(digits[2:]))*market.Dollar, true
	switch {
	case isMonth(s.tokens[at-1]):
		number.day = head
		s.offerNumber(number, 0)
	case at > 1 && isMonth(s.tokens[at-2]) && s.tokens[at-1].Digits && !dotted && len(digits) == 4 && (head == 19 || head == 20):
		s.offerNumber(number, lessLikely/4)
	}
}

func isMonth(token spoken.Token) bool {
	_, long := time.Parse("January", token.Text)
	_, short := time.Parse("Jan", token.Text)
	return long == nil || short == nil
}

// findStrikes also takes the "to 10" of "April 16 to 10 puts" for "two ten".
func (s *sentence) findStrikes(at int, kind *slotKind) {
	s.findNumbers(at, kind)
	if at+1 == len(s.tokens) || !s.tokens[at+1].Digits || len(s.tokens[at+1].Text) != 2 || s.tokens[at+1].Dollars {
		return
	}
	if hundreds, _ := s.countBySound(at); hundreds.doubt == leastDoubt {
		s.offer(value{Number: spoken.Number{Value: market.Price(100*hundreds.Int()+atoi(s.tokens[at+1].Text)) * market.Dollar, Form: spoken.Hundreds}}, at+2, 0, unlikely)
	}
}

package spoken

import (
	"maps"
	"slices"
	"strings"

	"outcry/internal/market"
)

type wordKind uint8

const (
	noNumber wordKind = iota
	zero
	units
	teens
	tens
	hundred
	thousand
)

type numberWord struct {
	value int64
	kind  wordKind
	nth   bool
}

var numberWords = func() map[string]numberWord {
	words := map[string]numberWord{"zero": {kind: zero}, "hundred": {value: 100, kind: hundred}, "thousand": {value: 1000, kind: thousand}}
	add := func(kind wordKind, from, to, step int64) {
		for n := from; n <= to; n += step {
			words[Cardinal(n)] = numberWord{value: n, kind: kind}
			words[Ordinal(n)] = numberWord{value: n, kind: kind, nth: true}
		}
	}
	add(units, 1, 9, 1)
	add(teens, 10, 19, 1)
	add(tens, 20, 90, 10)
	return words
}()

// NumberWords is every word that Numbers reads.
func NumberWords() []string {
	return append(slices.Sorted(maps.Keys(numberWords)), strings.Fields("point oh dozen grand dollar dollars buck bucks cent cents")...)
}

// IsNumber reports digits, or a word that names a number.
func (t Token) IsNumber() bool { return t.Digits || numberWords[t.Text].kind != noNumber }

func dollars(n int64) market.Price { return market.Price(n) * market.Dollar }

// written reads a token of digits: up to nine, and six more after the point.
func (r reader) written(at int) (Number, bool) {
	token := r[at]
	whole, fraction, _ := strings.Cut(token.Text, ".")
	if len(whole) > 9 || len(fraction) > 6 || strings.Contains(whole, ",") || strings.ContainsAny(fraction, ".,") {
		return Number{}, false
	}
	number := Number{End: at + 1, Form: Plain}
	if whole != "" {
		number.Value = dollars(integer(whole))
	}
	if fraction != "" {
		number.Value += market.Price(integer((fraction + "00000")[:6]))
	}
	switch {
	case token.Ordinal:
		number.Form = Nth
	case token.Dollars:
		number.Form = Money
	}
	return number, true
}

// cardinals appends the whole number at a token, and each shorter one that it begins with.
func (r reader) cardinals(found []Number, at int) []Number {
	if at < len(r) && r[at].Digits {
		if number, ok := r.written(at); ok {
			found = append(found, number)
		}
		return found
	}
	var sum total
	switch word, next := r.word(at), r.word(at+1); {
	case word == "a" && next == "dozen":
		return append(found, Number{End: at + 2, Value: dollars(12), Form: Plain})
	case word == "a" && numberWords[next].kind >= hundred:
		at++
	}
	for first := len(found); at < len(r); at++ {
		if sum.last >= hundred && r.word(at) == "and" {
			at++
		}
		word := numberWords[r.word(at)]
		if !sum.add(word) {
			break
		}
		if len(found) > first {
			found[len(found)-1].Cut = !r[at].Pause
		}
		if word.nth {
			return append(found, Number{End: at + 1, Value: dollars(sum.thousands + sum.rest), Form: Nth})
		}
		found = append(found, Number{End: at + 1, Value: dollars(sum.thousands + sum.rest), Form: Plain})
	}
	return found
}

// total is a number in words, read so far.
type total struct {
	thousands, rest int64
	last            wordKind
}

// add takes the next word, or reports that it cannot go on this number.
func (t *total) add(word numberWord) bool {
	opening := t.last == noNumber
	switch {
	case word.kind == zero && opening:
	case word.kind == units && t.last == tens, word.kind >= units && word.kind <= tens && (opening || t.last >= hundred):
		t.rest += word.value
	case word.kind == hundred && t.rest < 100 && t.last != zero && t.last != thousand:
		t.rest = max(t.rest, 1) * 100
	case word.kind == thousand && t.thousands == 0 && t.last != zero:
		t.thousands, t.rest = max(t.rest, 1)*1000, 0
	default:
		return false
	}
	t.last = word.kind
	return true
}

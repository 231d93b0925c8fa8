package spoken

import "outcry/internal/market"

// Form says how a number was put, which limits what it can mean.
type Form uint8

// The forms. A pair such as "two fifty" is read both as Hundreds and as Cents.
const (
	Plain    Form = 1 << iota // "140", "one hundred forty", "two point five"
	Money                     // "$2.50", "fifty cents"
	Nth                       // "15th", "fifteenth"
	Hundreds                  // "two fifty" as 250
	Cents                     // "two fifty" as 2.50
)

// Number is one way to read the tokens from some start up to End.
type Number struct {
	End   int
	Value market.Price
	Form  Form
	// Cut is a reading that stops inside a number: the "twenty" of "twenty five".
	Cut bool
}

// Whole reports a number with no fraction.
func (n Number) Whole() bool { return n.Value%market.Dollar == 0 }

// Int is the whole part.
func (n Number) Int() int { return int(n.Value / market.Dollar) }

// Numbers appends every reading of a number that begins at a token.
func Numbers(found []Number, tokens []Token, start int) []Number {
	r := reader(tokens)
	first := len(found)
	found = r.cardinals(found, start)
	for _, whole := range found[first:] {
		if whole.Form == Plain && whole.Whole() && !whole.Cut {
			found = r.pairs(found, start, whole)
		}
	}
	if r.word(start) == "point" {
		found = r.decimals(found, Number{End: start, Form: Plain})
	}
	for _, number := range found[first:] {
		if number.Form&(Plain|Hundreds) != 0 && number.Whole() {
			found = r.decimals(found, number)
		}
	}
	for _, number := range found[first:] {
		found = r.scaled(found, number)
	}
	for _, number := range found[first:] {
		found = r.amounts(found, number)
	}
	if next := r.word(start + 1); r.word(start) == "a" && (next == "dollar" || next == "buck") {
		found = r.amounts(found, Number{End: start + 1, Value: market.Dollar, Form: Plain})
	}
	return found
}

type reader []Token

func (r reader) word(at int) string {
	if at >= len(r) {
		return ""
	}
	return r[at].Text
}

// pairs reads "two fifty", "one oh five" and "one forty two fifty".
func (r reader) pairs(found []Number, start int, head Number) []Number {
	tail, ok := r.twoDigits(head.End)
	if !ok || r[start].Digits != r[head.End].Digits {
		return found
	}
	tens := head.Int() % 100
	for _, part := range tail {
		if part.End == 0 {
			continue
		}
		found = append(found, Number{End: part.End, Value: head.Value + part.Value/100, Form: Cents, Cut: part.Cut})
		if tens == 0 || head.Int() > 99 {
			continue
		}
		joined := Number{End: part.End, Value: head.Value*100 + part.Value, Form: Hundreds, Cut: part.Cut}
		found = append(found, joined)
		if cents, ok := r.twoDigits(part.End); ok && !part.Cut {
			found = append(found, Number{End: cents[0].End, Value: joined.Value + cents[0].Value/100, Form: Cents})
		}
	}
	return found
}

// twoDigits reads 01 to 99 as the second half of a pair: in full, and then cut
// short if it can be.
func (r reader) twoDigits(at int) (readings [2]Number, ok bool) {
	if at >= len(r) {
		return readings, false
	}
	if token := r[at]; token.Digits {
		readings[0], ok = r.written(at)
		return readings, ok && len(token.Text) == 2 && readings[0].Whole() && readings[0].Form == Plain
	}
	if word := r.word(at); word == "oh" || word == "o" {
		unit := numberWords[r.word(at+1)]
		readings[0] = Number{End: at + 2, Value: dollars(unit.value)}
		return readings, unit.kind == units
	}
	first, second := numberWords[r.word(at)], numberWords[r.word(at+1)]
	readings[0] = Number{End: at + 1, Value: dollars(first.value)}
	if first.kind == tens && second.kind == units && !second.nth && !r[at+1].Pause {
		readings[1], readings[1].Cut = readings[0], true
		readings[0] = Number{End: at + 2, Value: dollars(first.value + second.value)}
	}
	return readings, (first.kind == teens || first.kind == tens) && !first.nth
}

// decimals reads "point two five", "point fifty" and "and a half" after a whole number.
func (r reader) decimals(found []Number, whole Number) []Number {
	at := whole.End
	if r.word(at) == "and" && r.word(at+1) == "a" && r.word(at+2) == "half" {
		return append(found, Number{End: at + 3, Value: whole.Value + market.Dollar/2, Form: Plain})
	}
	if r.word(at) != "point" {
		return found
	}
	if cents, ok := r.twoDigits(at + 1); ok {
		return append(found, Number{End: cents[0].End, Value: whole.Value + cents[0].Value/100, Form: Plain})
	}
	value := whole.Value
	for place := market.Dollar / 10; place >= market.Cent/100; place /= 10 {
		at++
		digit, ok := r.digit(at)
		if !ok {
			break
		}
		value += place * market.Price(digit)
		_, more := r.digit(at + 1)
		found = append(found, Number{End: at + 1, Value: value, Form: Plain, Cut: more})
	}
	return found
}

func (r reader) digit(at int) (int64, bool) {
	word := r.word(at)
	if len(word) == 1 && digitAt(word, 0) {
		return integer(word), true
	}
	meaning := numberWords[word]
	return meaning.value, word == "oh" || meaning.kind == zero || meaning.kind == units && !meaning.nth
}

// scaled reads "5k", "two grand" and "$2.5 thousand".
func (r reader) scaled(found []Number, number Number) []Number {
	word := r.word(number.End)
	writtenThousands := word == "thousand" && (r[number.End-1].Digits || !number.Whole())
	if word != "k" && word != "grand" && !writtenThousands || number.Form&(Plain|Money) == 0 || number.Int() >= 1e6 {
		return found
	}
	number.End++
	number.Value *= 1000
	if word == "k" && number.Form == Plain {
		found = append(found, number)
	}
	if !writtenThousands {
		number.Form = Money
	}
	return append(found, number)
}

// amounts reads "fifty cents", "two dollars" and "two dollars and fifty cents".
func (r reader) amounts(found []Number, number Number) []Number {
	if number.Form == Nth {
		return found
	}
	switch r.word(number.End) {
	case "cent", "cents":
		if number.Form == Plain {
			return append(found, Number{End: number.End + 1, Value: number.Value / 100, Form: Money})
		}
		return found
	case "dollar", "dollars", "buck", "bucks":
		if number.Form == Cents {
			return found
		}
		number = Number{End: number.End + 1, Value: number.Value, Form: Money}
		found = append(found, number)
	}
	if number.Form != Money || !number.Whole() {
		return found
	}
	at := number.End
	if cents, ok := r.twoDigits(at); ok && !r[at-1].Digits {
		found = append(found, Number{End: cents[0].End, Value: number.Value + cents[0].Value/100, Form: Money})
	}
	if r.word(at) == "and" {
		at++
	}
	for _, cents := range r.cardinals(nil, at) {
		if unit := r.word(cents.End); cents.Form == Plain && cents.Int() < 100 && (unit == "cents" || unit == "cent") {
			found = append(found, Number{End: cents.End + 1, Value: number.Value + cents.Value/100, Form: Money})
		}
	}
	return found
}

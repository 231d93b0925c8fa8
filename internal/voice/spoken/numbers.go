package spoken

import (
	"strconv"
	"strings"
)

var (
	smallNumbers = strings.Fields(`zero one two three four five six seven eight nine ten eleven twelve
		thirteen fourteen fifteen sixteen seventeen eighteen nineteen`)
	tensNumbers = strings.Fields("twenty thirty forty fifty sixty seventy eighty ninety")
	scales      = []struct {
		name string
		size int64
	}{{"trillion", 1e12}, {"billion", 1e9}, {"million", 1e6}, {"thousand", 1e3}, {"hundred", 100}}
	irregularOrdinals = map[string]string{
		"one": "first", "two": "second", "three": "third", "five": "fifth",
		"eight": "eighth", "nine": "ninth", "twelve": "twelfth",
	}
)

// Cardinal is a count that is not negative, in words: "one hundred forty".
func Cardinal(n int64) string {
	for _, scale := range scales {
		if n >= scale.size {
			return withRest(Cardinal(n/scale.size)+" "+scale.name, n%scale.size)
		}
	}
	if n >= 20 {
		return withRest(tensNumbers[n/10-2], n%10)
	}
	return smallNumbers[n]
}

func withRest(head string, rest int64) string {
	if rest == 0 {
		return head
	}
	return head + " " + Cardinal(rest)
}

// Ordinal is a place in words: "twenty first".
func Ordinal(n int64) string {
	words := Cardinal(n)
	cut := strings.LastIndexByte(words, ' ') + 1
	if irregular, found := irregularOrdinals[words[cut:]]; found {
		return words[:cut] + irregular
	}
	if stem, found := strings.CutSuffix(words, "y"); found {
		return stem + "ieth"
	}
	return words + "th"
}

// longestCardinal is the most digits that are read as one number.
const longestCardinal = 15

// number reads digits with any separators and decimals: "1,250.5".
func number(written string) string {
	whole, decimals, _ := strings.Cut(strings.ReplaceAll(written, ",", ""), ".")
	words := digitByDigit(whole)
	if len(whole) <= longestCardinal && !strings.HasPrefix(whole, "0") {
		words = Cardinal(integer(whole))
	}
	if decimals = strings.TrimRight(decimals, "0"); decimals != "" {
		words += " point " + digitByDigit(decimals)
	}
	return words
}

func digitByDigit(digits string) string {
	words := make([]string, len(digits))
	for at, digit := range []byte(digits) {
		words[at] = smallNumbers[digit-'0']
	}
	return strings.Join(words, " ")
}

// integer reads digits that a pattern has already bounded.
func integer(digits string) int64 {
	n, _ := strconv.ParseInt(digits, 10, 64)
	return n
}

func money(written string) string {
	whole, decimals, _ := strings.Cut(written, ".")
	if len(decimals) > 2 {
		return number(written) + " dollars"
	}
	dollars, cents := counted(number(whole), "dollar"), integer((decimals + "00")[:2])
	switch {
	case cents == 0:
		return dollars
	case strings.Trim(whole, "0") == "":
		return counted(Cardinal(cents), "cent")
	default:
		return dollars + " and " + counted(Cardinal(cents), "cent")
	}
}

func counted(count, unit string) string {
	if count == "one" {
		return "one " + unit
	}
	return count + " " + unit + "s"
}

// pair reads the halves of a year or a time: "twenty twenty seven", "nine oh five".
func pair(first, second int64) string {
	if second < 10 {
		return Cardinal(first) + " oh " + Cardinal(second)
	}
	return Cardinal(first) + " " + Cardinal(second)
}

func year(n int64) string {
	if n%100 < 10 {
		return Cardinal(n)
	}
	return pair(n/100, n%100)
}

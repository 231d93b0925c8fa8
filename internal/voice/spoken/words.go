// Package spoken converts between written and spoken English. Speech engines
// misread prices, dates and tickers, so Words spells everything out first.
package spoken

import (
	"regexp"
	"strings"
	"time"

	"outcry/internal/market"
	"outcry/internal/market/symbols"
)

const (
	amount     = `((?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?|\.\d+)`
	monthNames = `(January|February|March|April|May|June|July|August|September|October|November|December|` +
		`Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sept?|Oct|Nov|Dec)`
)

type rewrite struct {
	pattern *regexp.Regexp
	say     func(groups []string) string
}

func rule(pattern string, say func(groups []string) string) rewrite {
	return rewrite{regexp.MustCompile(pattern), say}
}

func fixed(pattern, words string) rewrite {
	return rule(pattern, func([]string) string { return words })
}

// rewrites run in order, each on what those before it left.
var rewrites = []rewrite{
	fixed("[\\p{Cf}*`#]+", ""),
	fixed(`[_|\p{Cc}\p{Z}]+`, " "),
	rule(`\b[A-Z][A-Z0-9.]{0,5}\d{6}[CP]\d{8}\b`, sayContract),
	fixed(`\bP&L\b`, "profit and loss"),
	rule(`\b[A-Z]{1,5}\.[A-Z]\b|\b[A-Z]{2,5}\b`, sayTicker),
	rule(`\b\d{4}-\d\d-\d\d\b`, sayISODate),
	// A year is told from a strike by its comma: "January 15, 2027", "January 15 2000 call".
	rule(`\b`+monthNames+` ([12]?\d|3[01])(?:st|nd|rd|th)?\b(?:, (20\d\d)\b|( \$?\d))?`, sayDate),
	rule(`\b(`+monthNames+`|in|for|since) (20\d\d)([.,:;]?(?:\s|$))`, func(g []string) string { return g[1] + " " + year(integer(g[3])) + g[4] }),
	rule(`\b([01]?\d|2[0-3]):([0-5]\d)\b`, sayTime),
	rule(`(\d) ?(?:[:–]|-) ?(\$?\d)`, func(g []string) string { return g[1] + " to " + g[2] }),
	rule(`(\d)/(\$?\d+(?:\.\d+)?)(?:/(\$?\d))?`, func(g []string) string { return strings.TrimSuffix(g[1]+", "+g[2]+", "+g[3], ", ") }),
	rule(`(^|[\s(])[-−](\$?\.?\d)`, func(g []string) string { return g[1] + "minus " + g[2] }),
	rule(`(^|[\s(])\+(\$?\.?\d)`, func(g []string) string { return g[1] + "plus " + g[2] }),
	rule(`\$`+amount+`(?:([kKMB])\b| (thousand|million|billion|trillion)\b)`, sayLargeMoney),
	// Where it is plainly a price, it is said as on a trading floor, which keeps a read-back short.
	rule(`\b(at|to|least|of|now) \$([1-9]\d{0,2})\.([1-9]\d)\b`, func(g []string) string { return g[1] + " " + money(g[2]) + " " + Cardinal(integer(g[3])) }),
	rule(`\$([1-9]),([1-9])(\d\d)(\.?(?:\s|$)|, )`, func(g []string) string {
		return " " + withRest(Cardinal(integer(g[1]+g[2]))+" hundred", integer(g[3])) + " dollars" + g[4]
	}),
	rule(`\$`+amount, func(g []string) string { return " " + money(g[1]) + " " }),
	rule(`\b(\d{1,9})(?:st|nd|rd|th)\b`, func(g []string) string { return Ordinal(integer(g[1])) }),
	rule(`(\d)[x×](\s|$)`, func(g []string) string { return g[1] + " times" + g[2] }),
	rule(amount, func(g []string) string { return " " + number(g[1]) + " " }),
	fixed(`%`, " percent"),
	fixed(`&`, " and "),
	fixed(`\$`, " dollars "),
	fixed(`(?i)send[^\pL\pN]*it`+`\b`, " the confirm phrase"),
	fixed(` +`, " "),
	rule(` ([-.,;:!?)])(\S?)`, closeUp),
	fixed(`\( `, "("),
}

// Words is text as a speech engine should get it, with no digits, signs or
// tickers left. The confirm phrase never comes out, whoever wrote the text, so
// that Outcry cannot approve an order by hearing itself.
func Words(text string) string {
	for _, step := range rewrites {
		text = step.pattern.ReplaceAllStringFunc(text, func(match string) string {
			return step.say(step.pattern.FindStringSubmatch(match))
		})
	}
	return strings.TrimSpace(text)
}

// closeUp removes the space before punctuation, but for a dash between words.
func closeUp(groups []string) string {
	if groups[1] == "-" && groups[2] == "" {
		return groups[0]
	}
	return groups[1] + groups[2]
}

func sayContract(groups []string) string {
	if contract, valid := market.ParseContract(groups[0]); valid {
		return contract.String()
	}
	return groups[0]
}

// capitalWords are written in capitals for emphasis, and are no tickers.
var capitalWords = map[string]bool{
	"BUY": true, "SELL": true, "TRIM": true, "HOLD": true, "PASS": true, "TRADE": true, "ORDER": true,
	"LIVE": true, "PAPER": true, "NOT": true, "SEND": true,
}

func sayTicker(groups []string) string {
	name := groups[0]
	if capitalWords[name] {
		return strings.ToLower(name)
	}
	if listing, known := symbols.Find(name); known && listing.Name() != name {
		return listing.Name()
	}
	// Engines read a lone "A" as the article, but not inside a hyphenated run.
	return strings.Join(strings.Split(strings.ReplaceAll(name, ".", ""), ""), "-")
}

func sayISODate(groups []string) string {
	date, err := market.ParseDate(groups[0])
	if err != nil {
		return groups[0]
	}
	return date.Format("January 2, 2006")
}

func sayDate(groups []string) string {
	month, _ := time.Parse("Jan", groups[1][:3])
	words := month.Month().String() + " " + Ordinal(integer(groups[2]))
	switch {
	case groups[3] != "":
		return words + ", " + year(integer(groups[3]))
	case groups[4] != "":
		return words + "," + groups[4]
	}
	return words
}

func sayTime(groups []string) string {
	hour, minute := integer(groups[1]), integer(groups[2])
	switch {
	case minute != 0:
		return pair(hour, minute)
	case hour > 12:
		return Cardinal(hour) + " hundred"
	}
	return Cardinal(hour) + " o'clock"
}

var scaleLetters = map[string]string{"k": "thousand", "K": "thousand", "M": "million", "B": "billion"}

func sayLargeMoney(groups []string) string {
	return " " + number(groups[1]) + " " + scaleLetters[groups[2]] + groups[3] + " dollars"
}

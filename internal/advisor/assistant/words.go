package assistant

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"outcry/internal/market/symbols"
)

// What the user said bounds what the model may write: each list below becomes an enum in the schema.

var (
	word    = regexp.MustCompile(`[\pL\pN&]+(\.[A-Z]\b)?`)
	ticker  = regexp.MustCompile(`^[A-Z]{2,5}(\.[A-Z])?$`)
	jargon  = []string{"IV", "ETF", "ATM", "ITM", "OTM", "DTE", "EPS", "CEO", "GPU", "OK", "US", "PE", "RSI", "IPO", "FOMC", "CPI", "AI"}
	numeral = regexp.MustCompile(`\$?\d+(,\d{3})*(\.\d+)?( ?(%|percent|dollars|bucks|k\b|grand|thousand))?`)
	expiry  = regexp.MustCompile(`(?i)\b((jan|febr)uary|march|april|june|july|august|(septem|octo|novem|decem)ber|jan|feb|sept|oct|nov|dec)( \d{1,2}(st|nd|rd|th)?)?\b|\b(this|next) (friday|week|month)\b|\b\d+ (days|weeks|months) out\b`)

	asksToTrade   = regexp.MustCompile(`(?i)\b(buy|sell|purchase|acquire|grab|pick up|(get|snag) (me|us)|scoop|load up|add|invest|put .*\b(into|in|on)|go long|exposure|bet|unload|offload|dump|get rid of)\b`)
	plainlyTrades = regexp.MustCompile(`(?i)\b(buy|sell|purchase|unload|offload)\b|\b(grab|pick up|snag|scoop|get me|add)\b.*\b(shares?|calls?|puts)\b`)
	personal      = regexp.MustCompile(`(?i)\b(i|my|mine|we|our|portfolio|account|positions?|orders?)\b`)
	// A negation, a question or reported speech never becomes the order that it mentions.
	onlyTalks = regexp.MustCompile(`(?i)n['’]t\b|\b(not|dont|never|no|stop|avoid|without|should|shall|what|why|how|when|which|who|whether|if|unless|did|was|were|said|says|told|tells|thinks?|thinking|wonder\w*|maybe|might|would (you|it)|is (it|now|this)|do (you|i)|(can|could|am) i)\b`)
)

func wantsOrder(text string) bool {
	return asksToTrade.MatchString(text) && !onlyTalks.MatchString(text)
}

// mentioned lists the companies in the text, by name or ticker.
func mentioned(text string) (found []string) {
	words := word.FindAllString(text, -1)
	padded := " " + strings.ToLower(strings.Join(words, " ")) + " "
	for _, listing := range symbols.All() {
		named := slices.ContainsFunc(listing.Names, func(name string) bool {
			return strings.Contains(padded, " "+strings.ToLower(strings.Join(word.FindAllString(name, -1), " "))+" ")
		})
		if named || len(listing.Symbol) > 3 && strings.Contains(padded, " "+strings.ToLower(listing.Symbol)+" ") {
			found = append(found, listing.Symbol)
		}
	}
	for _, each := range words {
		if ticker.MatchString(each) && !slices.Contains(jargon, each) && !slices.Contains(found, each) {
			found = append(found, each)
		}
	}
	return found
}

var (
	counts     = strings.Fields("one two three four five six seven eight nine ten")
	loneCount  = regexp.MustCompile(`(?i)\b(a couple|a dozen|` + strings.Join(counts, "|") + `)\b`)
	largeWords = regexp.MustCompile(`(?i)\b(hundred|thousand|million|point|(twen|thir|for|fif|six|seven|eigh|nine)ty)\b`)
	thousands  = regexp.MustCompile(` ?(k|grand|thousand)$`)
)

// numbers lists the plain numbers in the text, and apart from them its sums of money.
func numbers(text string) (plain, money []string) {
	// "Two" in "two hundred" is not a number that was said.
	if !largeWords.MatchString(text) {
		text = loneCount.ReplaceAllStringFunc(text, func(count string) string {
			count = strings.ToLower(count)
			return strconv.Itoa(map[string]int{"a couple": 2, "a dozen": 12}[count] + slices.Index(counts, count) + 1)
		})
	}
	for _, number := range numeral.FindAllString(strings.ToLower(expiry.ReplaceAllString(text, " ")), -1) {
		digits := strings.Trim(strings.ReplaceAll(number, ",", ""), "$ abcdefghijklmnopqrstuvwxyz")
		switch {
		case strings.HasSuffix(number, "%") || strings.HasSuffix(number, "percent"):
		case thousands.MatchString(number):
			value, _ := strconv.ParseFloat(digits, 64)
			money = append(money, strconv.FormatFloat(value*1000, 'f', -1, 64))
		case strings.HasPrefix(number, "$") || strings.HasSuffix(number, "s"):
			money = append(money, digits)
		default:
			plain = append(plain, digits)
		}
	}
	return plain, money
}

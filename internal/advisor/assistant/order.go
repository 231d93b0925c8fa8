package assistant

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"outcry/internal/advisor/llm"
)

const unsaid = "none"

// proposal is an order in the user's own figures. A field that the schema left out is empty.
type proposal struct {
	Side, Instrument, Quantity, Dollars, Strike, Limit string
}

var (
	namesRight = regexp.MustCompile(`(?i)\b(calls?|puts|(a|the|\d+) put|put options?)\b`)
	namesPrice = regexp.MustCompile(`(?i)\b(at|limit|under|below|above|over|up to|for|pay\w*) \$?\d`)
	selling    = regexp.MustCompile(`(?i)\b(sell|unload|offload|dump|get rid of|(me|us) out|less|reduce|trim|cut)\b`)
	buying     = regexp.MustCompile(`(?i)\b(buy|purchase|acquire|grab|pick up|snag|scoop|load up|add|invest)\b`)
	// vagueSize is a size that is not among the figures that the model can choose from.
	vagueSize = regexp.MustCompile(`(?i)%|\b(percent|half|third|quarter|double|few|eleven|twelve|\w+teen)\b`)
)

// orderSchema offers only what the user's words could mean.
func orderSchema(text string) llm.Schema {
	var sides []string
	if buying.MatchString(text) || !selling.MatchString(text) {
		sides = append(sides, "buy")
	}
	if selling.MatchString(text) {
		sides = append(sides, "sell")
	}
	fields := []llm.Field{llm.Key("tool", llm.Enum(proposeOrder)), llm.Key("side", llm.Enum(sides...))}
	optional := func(name string, values []string) {
		if len(values) > 0 {
			fields = append(fields, llm.Key(name, llm.Enum(append(slices.Clone(values), unsaid)...)))
		}
	}
	if companies := mentioned(text); len(companies) > 0 {
		fields = append(fields, llm.Key("symbol", llm.Enum(companies...)))
	}
	fields = append(fields, llm.Key("instrument", llm.Enum(instruments(text)...)))
	plain, money := numbers(text)
	optional("quantity", plain)
	optional("dollars", money)
	if namesRight.MatchString(text) {
		optional("strike", slices.Concat(plain, money))
	}
	if namesPrice.MatchString(text) {
		optional("limit", slices.Concat(plain, money))
	}
	return llm.Object(fields...)
}

func instruments(text string) (named []string) {
	for _, right := range namesRight.FindAllString(strings.ToLower(text), -1) {
		instrument := "puts"
		if strings.Contains(right, "call") {
			instrument = "calls"
		}
		if !slices.Contains(named, instrument) {
			named = append(named, instrument)
		}
	}
	if len(named) == 0 {
		return []string{"shares", "calls", "puts"}
	}
	return named
}

// command is the order as the router reads it, so that the ordinary path
// prices, gates and reads it back. It is empty unless each figure that was
// said is used exactly once, since the rules would fill in one that was dropped.
func (p proposal) command(symbol, text string) string {
	plain, money := numbers(text)
	unused := slices.Concat(plain, money)
	take := func(value, before, after string) string {
		at := slices.Index(unused, value)
		if at < 0 {
			return ""
		}
		unused = slices.Delete(unused, at, at+1)
		return before + value + after
	}
	size := take(p.Quantity, "", "")
	if size == "" {
		size = take(p.Dollars, "$", " of")
	}
	words := []string{p.Side, cmp.Or(size, "some"), symbol}
	if p.Instrument != "shares" {
		words = append(words, expiry.FindString(text), take(p.Strike, "", ""))
	}
	words = append(words, p.Instrument, take(p.Limit, "at $", ""))
	if len(unused) > 0 || largeWords.MatchString(text) || vagueSize.MatchString(text) {
		return ""
	}
	return strings.Join(strings.Fields(strings.Join(words, " ")), " ")
}

// Package confirm reads trade confirmations: known layouts by pattern, and
// what a model has copied from any other. Both end in the same checks.
package confirm

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"outcry/internal/advisor/extract"
	"outcry/internal/books/record"
)

// layout is one broker's confirmation, as patterns over its text in upper case with single spaces.
type layout struct {
	// mark recognises the layout. Each trade runs from one start to the next.
	mark, start *regexp.Regexp
	// fields have groups named for what they hold.
	fields []*regexp.Regexp
}

var shorthand = strings.NewReplacer(
	"<date>", `\d\d[/-]\d\d[/-]\d{2,4}`, "<number>", `\$?[\d,]*\.?\d+`, "<ticker>", `[A-Z]{1,6}(?:[./][A-Z])?`,
)

func pattern(text string) *regexp.Regexp { return regexp.MustCompile("(?m)" + shorthand.Replace(text)) }

var layouts = sync.OnceValue(func() []layout {
	describe := func(mark, start string, fields ...string) layout {
		l := layout{mark: pattern(mark), start: pattern(start)}
		for _, field := range append(fields, start, `\b(?P<effect>OPENING|CLOSING|TO OPEN|TO CLOSE|OPEN CONTRACT|SHORT\b)`) {
			l.fields = append(l.fields, pattern(field))
		}
		return l
	}
	return []layout{
		describe( // Fidelity
			`REFERENCE NO\. TYPE REG\.REP\.`,
			`^(?P<reference>\w+-\w+) .*?(?P<traded><date>) (?P<settled><date>)\b`,
			`^(?P<action>YOU (?:BOUGHT|SOLD)) (?P<description>.*\n)(?P<quantity><number>)(?P<more>(?s:.*))`,
			`^AT (?P<price><number>)`,
			`^SYMBOL:(?:.*\n| )(?P<symbol>-?[A-Z]+\d?\d{6}[CP][\d.]+)`,
			`^SYMBOL: (?P<symbol><ticker>)$`, `^SYMBOL:.*\n(?P<symbol><ticker>)\b`,
			`SETTLEMENT AMOUNT (?P<net><number>)`),
		describe( // Apex Clearing, for Firstrade and others
			`APEX CLEARING`,
			`^(?P<action>YOU (?:BOUGHT|SOLD)) (?:(?P<symbol><ticker>) )?\w+ (?P<traded><date>) (?P<settled><date>) [A-Z ]+ `+
				`(?P<quantity><number>) (?P<price><number>)`,
			`^(?P<description>(?:CALL|PUT) .*)`, `TAG #: (?P<reference>\w+)`, `NET AMOUNT (?P<net><number>)`),
		describe( // E*TRADE until 2023
			`E\*TRADE SECURITIES`,
			`^(?P<traded><date>) (?P<settled><date>) [\d ]*(?:(?P<symbol><ticker>) )?(?P<action>BUY|SELL) (?P<quantity><number>) (?P<price><number>)`,
			`^(?P<description>(?:CALL|PUT) .*)`, `NET AMOUNT (?P<net><number>)`),
		describe( // E*TRADE from Morgan Stanley
			`E\*TRADE FROM MORGAN STANLEY`,
			`^(?P<traded><date>) (?P<settled><date>) (?P<quantity><number>) (?P<price><number>)`,
			`TRANSACTION TYPE: (?P<action>BOUGHT|SOLD)`, `DESCRIPTION: (?P<description>.*)`,
			`SYMBOL / CUSIP / ISIN: (?P<symbol><ticker>) /`, `NET AMOUNT (?P<net><number>)`),
	}
})

var (
	// Text extraction leaves stray spaces inside some labels.
	feePattern     = pattern(`(?:F ?E ?E ?S?|COMMISSION|CHARGE|TAX) (\$?[\d,]*\.\d\d)\b`)
	netPattern     = pattern(`(?:NET|SETTLEMENT) AMOUNT <number>`)
	moneyColumn    = pattern(`(?:PRINCIPAL AMOUNT|COMMISSION|SETTLEMENT AMOUNT) <number>|^AT <number>`)
	accountPattern = pattern(`ACCOUNT NUMBER:?\s([\w*-]+)(.*)`)
	brokerPattern  = pattern(`FIRSTRADE|FIDELITY|E\*TRADE`)
)

// Parse copies the fields of a known layout, and reports false for any other text.
func Parse(text string) (document extract.Document, known bool) {
	var lines strings.Builder
	for line := range strings.Lines(strings.ToUpper(text)) {
		if words := strings.Fields(line); len(words) > 0 {
			lines.WriteString(strings.Join(words, " ") + "\n")
		}
	}
	text = lines.String()
	at := slices.IndexFunc(layouts(), func(l layout) bool { return l.mark.MatchString(text) && l.start.MatchString(text) })
	if at < 0 {
		return document, false
	}
	l := layouts()[at]
	starts := append(l.start.FindAllStringIndex(text, -1), []int{len(text)})
	// A total with no trade above it is a trade that the patterns missed.
	if len(netPattern.FindAllStringIndex(text, -1)) >= len(starts) {
		return document, false
	}
	document.Broker = cmp.Or(brokerPattern.FindString(text), "Apex")
	if account := accountPattern.FindStringSubmatch(text); account != nil {
		document.AccountNumber = account[1]
		if record.Account(account[2]).Sheltered() {
			document.Broker += account[2]
		}
	}
	for at := range len(starts) - 1 {
		document.Trades = append(document.Trades, l.trade(text[starts[at][0]:starts[at+1][0]]))
	}
	return document, true
}

func (l layout) trade(block string) extract.Trade {
	// The small print after the last trade has words such as "closing" in it.
	const linesAfterNet = 4
	charges := block
	if net := netPattern.FindStringIndex(block); net != nil {
		after := strings.SplitAfterN(block[net[1]:], "\n", linesAfterNet+2)
		charges = block[:net[0]]
		block = block[:net[1]] + strings.Join(after[:min(len(after), linesAfterNet+1)], "")
	}
	found := map[string]string{}
	for _, field := range l.fields {
		for at, text := range field.FindStringSubmatch(block) {
			name := field.SubexpNames()[at]
			found[name] = cmp.Or(found[name], text)
		}
	}
	trade := extract.Trade{
		Action: found["action"], OpenOrClose: found["effect"], Symbol: found["symbol"], Quantity: found["quantity"], Price: found["price"],
		NetAmount: found["net"], TradeDate: found["traded"], SettleDate: found["settled"], Reference: found["reference"],
	}
	if contract, isOption := record.PrintedContract(moneyColumn.ReplaceAllString(found["description"]+found["more"], "")); isOption {
		trade.Symbol = contract.Symbol()
	} else if _, isOption := record.PrintedContract(trade.Symbol); !isOption && trade.OpenOrClose != "SHORT" {
		trade.OpenOrClose = ""
	}
	for _, fee := range feePattern.FindAllStringSubmatch(charges, -1) {
		trade.Fees = append(trade.Fees, fee[1])
	}
	return trade
}

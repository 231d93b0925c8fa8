package record

import (
	"regexp"
	"strings"
	"time"

	"outcry/internal/market"
)

var (
	monthFirst = []string{
		"1/2/2006", "1/2/06", "2006/1/2", "Jan/2/2006", "Jan/2/06", "January/2/2006", "2/Jan/2006", "2/Jan/06", "2Jan06", "060102",
	}
	dayFirst      = []string{"2/1/2006", "2/1/06"}
	dateSeparator = strings.NewReplacer(", ", "/", " '", "/", "-", "/", ".", "/", " ", "/")
)

func parseDate(text string, layouts []string) market.Date {
	text = dateSeparator.Replace(strings.TrimSpace(text))
	for _, layout := range layouts {
		if day, err := time.Parse(layout, text); err == nil {
			return market.NewDate(day.Date())
		}
	}
	return 0
}

// PrintedDate reads a date as American brokers print one, or gives zero.
func PrintedDate(text string) market.Date { return parseDate(text, monthFirst) }

// DateReadings are the days that a date could mean, the American reading first.
func DateReadings(text string) (readings []market.Date) {
	for _, layouts := range [][]string{monthFirst, dayFirst} {
		if day := parseDate(text, layouts); day != 0 {
			readings = append(readings, day)
		}
	}
	return readings
}

// PrintedRight reads "Call", "C", "PUT" and the like, or gives empty.
func PrintedRight(text string) market.Right {
	switch strings.ToUpper(strings.TrimSpace(text)) {
	case "C", "CALL", "CALLS":
		return market.Call
	case "P", "PUT", "PUTS":
		return market.Put
	default:
		return ""
	}
}

var tickerPattern = regexp.MustCompile(`^([A-Z]{1,6})(?:[ ./-]([A-Z]{1,3}))?\*{0,2}$`)

// PrintedTicker gives a ticker in upper case one spelling: BRK B, BRK/B and BRKB are BRK.B.
func PrintedTicker(text string) (string, bool) {
	parts := tickerPattern.FindStringSubmatch(text)
	switch {
	case parts == nil:
		return "", false
	case parts[2] != "":
		return parts[1] + "." + parts[2], true
	default:
		return market.Contract{Root: parts[1]}.Underlying(), true
	}
}

var contractPatterns = func() (patterns []*regexp.Regexp) {
	parts := strings.NewReplacer(
		"ROOT", `(?P<root>[A-Z]{1,6}(?:[./][A-Z])?\d?)`, "RIGHT", `(?P<right>CALL|PUT|C|P)`,
		"STRIKE", `\$?(?P<strike>[\d,]*\.?\d+)`, "SLASHED", `(?P<expiry>\d\d?/\d\d?/\d{2,4})`,
	)
	for _, spelling := range []string{
		`^ROOT SLASHED STRIKE RIGHT$`,                                 // Schwab
		`^-? ?ROOT(?P<expiry>\d{6})RIGHTSTRIKE$`,                      // Fidelity
		`^ROOT (?P<expiry>\d\d[A-Z]{3}\d\d) STRIKE RIGHT$`,            // IBKR
		`(?:^|FOR )ROOT SLASHED RIGHT STRIKE\b`,                       // Robinhood
		`\bRIGHT \(ROOT\) .*?\b(?P<expiry>[A-Z]{3} \d\d \d\d) STRIKE`, // Fidelity's descriptions
		`\bRIGHT ROOT STRIKE .*?EXP (?P<expiry>\d\d-\d\d-\d\d)`,       // Merrill
		`^RIGHT ROOT SLASHED STRIKE\b`,                                // Apex and E*TRADE
	} {
		patterns = append(patterns, regexp.MustCompile(parts.Replace(spelling)))
	}
	return patterns
}()

// PrintedContract reads an option, in upper case, as any of the known brokers spells it.
func PrintedContract(text string) (market.Contract, bool) {
	text = strings.Join(strings.Fields(text), " ")
	if contract, isOCC := market.ParseContract(text); isOCC {
		return contract, true
	}
	for _, pattern := range contractPatterns {
		if parts := pattern.FindStringSubmatch(text); parts != nil {
			part := func(name string) string { return parts[pattern.SubexpIndex(name)] }
			return NewContract(part("root"), part("expiry"), part("right"), part("strike"))
		}
	}
	return market.Contract{}, false
}

// NewContract makes a contract of its printed parts, if an exchange could list it.
func NewContract(root, expiry, right, strike string) (market.Contract, bool) {
	price, err := market.ParsePrice(strings.ReplaceAll(strings.TrimPrefix(strike, "$"), ",", ""))
	contract := market.Contract{
		Root: market.OptionRoot(strings.ReplaceAll(root, "/", "")), Expiry: PrintedDate(expiry), Right: PrintedRight(right), Strike: price,
	}
	listed, _ := market.ParseContract(contract.Symbol())
	return contract, err == nil && price > 0 && listed == contract
}

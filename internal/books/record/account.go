package record

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"outcry/internal/market"
	"outcry/internal/wording"
)

// Account is a name such as "Schwab" or "Fidelity Roth IRA 4444".
type Account string

// Unnamed is the account of a sheet that names none.
const Unnamed Account = "Unnamed"

var (
	brokerPattern = regexp.MustCompile(`(?i)\b(schwab|fidelity|robinhood|tasty|ibkr|interactive brokers|merrill|` +
		`e[* -]?trade|firstrade|apex|vanguard|alpaca|webull)`)
	brokerNames = map[string]string{
		"tasty": "tastytrade", "ibkr": "IBKR", "interactivebrokers": "IBKR", "etrade": "E*TRADE",
	}
	notLetter        = regexp.MustCompile(`[^a-z]`)
	shelteredPattern = regexp.MustCompile(`(?i)\b(ira|roth|rollover|sep|hsa|health savings|(40[13]|457) ?\(?[kb]|529 plan|brokeragelink|pcra)\b`)
)

// NewAccount names an account. Only the last four digits of its number are kept.
func NewAccount(broker, title, number string) Account {
	digits := strings.Map(func(r rune) rune {
		if r < '0' || r > '9' {
			return -1
		}
		return r
	}, number)
	return Account(strings.Join(strings.Fields(broker+" "+title+" "+digits[max(0, len(digits)-4):]), " "))
}

const alpaca Account = "Alpaca"

// AlpacaAccount is the account that Outcry itself trades in.
func AlpacaAccount(kind market.AccountKind) Account {
	if kind == market.Live {
		return alpaca
	}
	return alpaca + " " + Account(kind)
}

// Broker is the broker that the name mentions, or empty.
func (a Account) Broker() string {
	word := notLetter.ReplaceAllString(strings.ToLower(brokerPattern.FindString(string(a))), "")
	return cmp.Or(brokerNames[word], wording.Capital(word))
}

// Simulated reports the practice and paper accounts, whose money is not real.
func (a Account) Simulated() bool {
	return a == alpaca+" "+Account(market.Practice) || a == alpaca+" "+Account(market.Paper)
}

// Sheltered reports a name that marks a retirement or health account, whose gains are not taxed.
func (a Account) Sheltered() bool { return shelteredPattern.MatchString(string(a)) }

// Matches reports whether every word of a user's description is in the name.
func (a Account) Matches(description string) bool {
	name := strings.ToLower(string(a))
	missing := func(word string) bool { return !strings.Contains(name, word) }
	return !slices.ContainsFunc(strings.Fields(strings.ToLower(description)), missing)
}

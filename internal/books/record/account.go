package record

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"outcry/internal/market"
)

// Account is a name such as "Schwab" or "Fidelity Roth IRA 4444".
type Account string

var (
	brokerPattern = regexp.MustCompile(`(?i)\b(schwab|fidelity|robinhood|tasty|ibkr|interactive brokers|merrill|` +
		`e[* -]?trade|firstrade|apex|vanguard|alpaca|webull)`)
	brokerNames = map[string]string{
		"tasty": "tastytrade", "ibkr": "IBKR", "interactivebrokers": "IBKR", "etrade": "E*TRADE",
	}
	notLetter        = regexp.MustCompile(`[^a-z]`)
	numberPattern    = regexp.MustCompile(`(\d{3,})\)?\s*$`)
	shelteredPattern = regexp.MustCompile(`(?i)\b(ira|roth|rollover|sep|hsa|health savings|40[13] ?\(?[kb]|457|529|brokeragelink|pcra)\b`)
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

// AlpacaAccount is the account that Outcry itself trades in.
func AlpacaAccount(kind market.AccountKind) Account {
	if kind == market.Live {
		return "Alpaca"
	}
	return Account("Alpaca " + kind)
}

// Broker is the broker that the name mentions, or empty.
func (a Account) Broker() string {
	word := notLetter.ReplaceAllString(strings.ToLower(brokerPattern.FindString(string(a))), "")
	if word == "" {
		return ""
	}
	return cmp.Or(brokerNames[word], strings.ToUpper(word[:1])+word[1:])
}

// Simulated reports the practice and paper accounts, whose money is not real.
func (a Account) Simulated() bool {
	return a == AlpacaAccount(market.Practice) || a == AlpacaAccount(market.Paper)
}

// Sheltered reports a name that marks a retirement or health account, whose gains are not taxed.
func (a Account) Sheltered() bool { return shelteredPattern.MatchString(string(a)) }

// Matches reports whether every word of a user's description is in the name.
func (a Account) Matches(description string) bool {
	name := strings.ToLower(string(a))
	missing := func(word string) bool { return !strings.Contains(name, word) }
	return !slices.ContainsFunc(strings.Fields(strings.ToLower(description)), missing)
}

// naming is what the sources tell of one account name.
type naming struct {
	name           Account
	broker, number string
	stated         bool
	sources        map[*Source]bool
	trades         []*Record
}

// sameAccounts maps each name to the fullest name of the same account. Exports
// often leave the number out, confirmations mask it, and a tracker has names
// of its own, so one account arrives under several.
func sameAccounts(sources []*Source) map[Account]Account {
	namings := collectNamings(sources)
	same := map[Account]Account{}
	for at, vague := range namings {
		same[vague.name] = vague.name
		fuller := slices.DeleteFunc(slices.Clone(namings[:at]), func(full *naming) bool {
			return same[full.name] != full.name || !vague.couldBe(full)
		})
		if full := vague.choose(fuller); full != nil {
			same[vague.name] = full.name
		}
	}
	return same
}

// collectNamings puts the fullest names first.
func collectNamings(sources []*Source) []*naming {
	byName := map[Account]*naming{}
	for _, source := range sources {
		for at := range source.Records {
			row := &source.Records[at]
			found := byName[row.Account]
			if found == nil {
				found = &naming{name: row.Account, broker: row.Account.Broker(), sources: map[*Source]bool{}}
				if digits := numberPattern.FindStringSubmatch(string(row.Account)); digits != nil {
					found.number = digits[1]
				}
				byName[row.Account] = found
			}
			found.stated = found.stated || source.AccountStated
			found.sources[source] = true
			if row.Kind == Trade {
				found.trades = append(found.trades, row)
			}
		}
	}
	fullness := func(n *naming) int {
		score := 100*min(len(n.number), 4) + min(len(n.name), 99)
		if n.stated {
			score += 1000
		}
		return score
	}
	return slices.SortedFunc(maps.Values(byName), func(a, b *naming) int {
		return cmp.Or(fullness(b)-fullness(a), cmp.Compare(a.name, b.name))
	})
}

func (n *naming) couldBe(full *naming) bool {
	if n.name.Simulated() || full.name.Simulated() || n.broker != "" && full.broker != "" && n.broker != full.broker {
		return false
	}
	for source := range n.sources {
		if full.sources[source] {
			return false
		}
	}
	if n.number != "" && full.number != "" {
		return strings.HasSuffix(n.number, full.number) || strings.HasSuffix(full.number, n.number)
	}
	return !n.stated || strings.EqualFold(string(n.name), string(full.name))
}

// choose goes by the number, then by shared trades, and last takes a bare
// broker's name for the only account known there.
func (n *naming) choose(candidates []*naming) *naming {
	var best *naming
	most := 0
	for _, full := range candidates {
		if n.number != "" && full.number != "" || strings.EqualFold(string(n.name), string(full.name)) {
			return full
		}
		if shared := sharedTrades(n.trades, full.trades); shared > most {
			best, most = full, shared
		}
	}
	if best != nil || string(n.name) != n.broker {
		return best
	}
	candidates = slices.DeleteFunc(candidates, func(full *naming) bool { return full.broker != n.broker })
	if len(candidates) == 1 && !candidates[0].stated && !candidates[0].name.Sheltered() {
		return candidates[0]
	}
	return nil
}

// sharedTrades counts the trades that two lists have in common, or gives zero
// if that is no more than half of the sparser list over the days that both span.
func sharedTrades(a, b []*Record) int {
	if len(a) == 0 || len(b) == 0 {
		return 0
	}
	type key struct {
		date             market.Date
		symbol, quantity string
	}
	byDate := func(x, y *Record) int { return cmp.Compare(x.Date, y.Date) }
	from := max(slices.MinFunc(a, byDate).Date, slices.MinFunc(b, byDate).Date)
	to := min(slices.MaxFunc(a, byDate).Date, slices.MaxFunc(b, byDate).Date)
	keys := func(rows []*Record) map[key]bool {
		set := map[key]bool{}
		for _, row := range rows {
			if row.Date >= from && row.Date <= to {
				set[key{row.Date, row.Symbol, row.Quantity.String()}] = true
			}
		}
		return set
	}
	inA, inB, shared := keys(a), keys(b), 0
	for trade := range inA {
		if inB[trade] {
			shared++
		}
	}
	if 2*shared <= min(len(inA), len(inB)) {
		return 0
	}
	return shared
}

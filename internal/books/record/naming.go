package record

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"outcry/internal/market"
)

var numberPattern = regexp.MustCompile(`(\d{3,})\)?\s*$`)

// naming is what the sources tell of one account name.
type naming struct {
	name           Account
	broker, number string
	// spelling is the name without case, accents or punctuation, which vary in a sheet kept by hand.
	spelling string
	stated   bool
	sources  map[*Source]bool
	trades   []*Record
	symbols  map[string]bool
}

// sameAccounts maps each name to the fullest name of the same account. Exports
// often leave the number out, confirmations mask it, and a tracker has names
// of its own, so one account arrives under several.
func sameAccounts(sources []*Source) map[Account]Account {
	namings := collectNamings(sources)
	same := map[Account]Account{}
	for at, vague := range namings {
		same[vague.name] = vague.name
		if twin := slices.IndexFunc(namings[:at], func(n *naming) bool { return n.spelling == vague.spelling }); twin >= 0 {
			same[vague.name] = same[namings[twin].name]
			continue
		}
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
				found = &naming{name: row.Account, broker: row.Account.Broker(), sources: map[*Source]bool{}, symbols: map[string]bool{}}
				if digits := numberPattern.FindStringSubmatch(string(row.Account)); digits != nil {
					found.number = digits[1]
				}
				found.spelling, byName[row.Account] = strings.Map(lowerLetter, norm.NFKD.String(string(row.Account))), found
			}
			found.stated = found.stated || source.AccountStated
			found.sources[source], found.symbols[row.Symbol] = true, true
			if row.Kind == Trade {
				found.trades = append(found.trades, row)
			}
		}
	}
	fullness := func(n *naming) int {
		if n.name == Unnamed {
			return 0
		}
		score := 100*min(len(n.number), 4) + min(len(n.spelling), 99)
		if n.stated {
			score += 1000
		}
		return score
	}
	return slices.SortedFunc(maps.Values(byName), func(a, b *naming) int {
		return cmp.Or(fullness(b)-fullness(a), len(b.symbols)-len(a.symbols), cmp.Compare(a.name, b.name))
	})
}

func lowerLetter(r rune) rune {
	if unicode.IsLetter(r) || unicode.IsDigit(r) {
		return unicode.ToLower(r)
	}
	return -1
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
	return !n.stated
}

// choose goes by the number, then by shared trades, and last takes a bare
// broker's name for the only account known there.
func (n *naming) choose(candidates []*naming) *naming {
	var best *naming
	most := 0
	for _, full := range candidates {
		if n.number != "" && full.number != "" {
			return full
		}
		if shared := sharedTrades(n.trades, full.trades); shared > most {
			best, most = full, shared
		}
	}
	if best == nil && n.name == Unnamed {
		return n.likeliestHome(candidates)
	}
	if best != nil || n.spelling != strings.Map(lowerLetter, n.broker) {
		return best
	}
	candidates = slices.DeleteFunc(candidates, func(full *naming) bool { return full.broker != n.broker })
	if len(candidates) == 1 && !candidates[0].stated && !candidates[0].name.Sheltered() {
		return candidates[0]
	}
	return nil
}

// likeliestHome is the only account, or the only one that deals in the same stocks.
func (n *naming) likeliestHome(candidates []*naming) *naming {
	if len(candidates) > 1 {
		candidates = slices.DeleteFunc(candidates, func(full *naming) bool {
			for symbol := range full.symbols {
				if n.symbols[market.Underlying(symbol)] {
					return false
				}
			}
			return true
		})
	}
	if len(candidates) == 1 {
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

package ledger

import (
	"fmt"

	"outcry/internal/books/record"
	"outcry/internal/market"
)

// identifiers numbers trades and lots within each day, around the ids that a tracker has taken.
type identifiers struct {
	taken  map[string]bool
	counts map[idDay]int
}

type idDay struct {
	prefix string
	day    market.Date
}

func newIdentifiers(entries []*record.Entry) identifiers {
	ids := identifiers{taken: map[string]bool{}, counts: map[idDay]int{}}
	for _, entry := range entries {
		if entry.Details != nil {
			ids.taken[entry.Details.TradeID] = true
		}
	}
	return ids
}

func (ids identifiers) next(prefix string, day market.Date) string {
	for {
		key := idDay{prefix, day}
		ids.counts[key]++
		year, month, dayOfMonth := day.Parts()
		if id := fmt.Sprintf("%s-%d%02d%02d-%03d", prefix, year, month, dayOfMonth, ids.counts[key]); !ids.taken[id] {
			return id
		}
	}
}

// lot is the id that a sheet gave a lot, if that is free, or else the day's next.
func (ids identifiers) lot(stated string, day market.Date) string {
	if stated == "" || ids.taken[stated] {
		stated = ids.next("LOT", day)
	}
	ids.taken[stated] = true
	return stated
}

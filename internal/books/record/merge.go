package record

import (
	"cmp"
	"slices"
	"strings"

	"github.com/shopspring/decimal"
)

// Merge turns what the sources say into one list in date order, with each
// event once. Equal rows in one source are separate fills; between sources,
// what counts is how many times each occurs. The result does not depend on the
// order of the sources.
func Merge(sources []*Source) []*Entry {
	sources = slices.SortedFunc(slices.Values(sources), func(a, b *Source) int {
		return cmp.Or(cmp.Compare(a.Origin, b.Origin), cmp.Compare(a.Format, b.Format), cmp.Compare(a.Hash, b.Hash))
	})
	accounts := sameAccounts(sources)
	var rows []*Entry
	for _, source := range sources {
		entries := make([]Entry, len(source.Records))
		for at, row := range source.Records {
			row.Account = accounts[row.Account]
			entries[at] = Entry{Record: row, Evidence: []Evidence{{source, row.Line}}}
			rows = append(rows, &entries[at])
		}
	}
	slices.SortStableFunc(rows, compareEvents)
	merged := make([]*Entry, 0, len(rows))
	for _, alike := range runs(rows, func(a, b *Entry) bool { return compareEvents(a, b) == 0 }) {
		merged = append(merged, mergeAlike(alike)...)
	}
	if len(sources) > 1 {
		return matchRemembered(merged)
	}
	return merged
}

// compareEvents is zero for rows that could tell of the same event.
func compareEvents(a, b *Entry) int {
	if a.Date != b.Date {
		return cmp.Compare(a.Date, b.Date)
	}
	return cmp.Or(
		strings.Compare(string(a.Account), string(b.Account)), strings.Compare(a.Symbol, b.Symbol),
		strings.Compare(string(a.Kind), string(b.Kind)), a.Quantity.Sign()-b.Quantity.Sign())
}

func (e *Entry) source() *Source { return e.Evidence[0].Source }

// runs cuts a list wherever neighbours do not belong together.
func runs(rows []*Entry, together func(a, b *Entry) bool) [][]*Entry {
	var all [][]*Entry
	for from, at := 0, 1; at <= len(rows); at++ {
		if at == len(rows) || !together(rows[at-1], rows[at]) {
			all, from = append(all, rows[from:at:at]), at
		}
	}
	return all
}

// mergeAlike merges the sources of each format row for row, and then the
// formats, which may list an order's fills apart or as one.
func mergeAlike(rows []*Entry) []*Entry {
	if rows[0].source() == rows[len(rows)-1].source() {
		return rows
	}
	var kept []*Entry
	for _, format := range runs(rows, func(a, b *Entry) bool { return a.source().Format == b.source().Format }) {
		sources := runs(format, func(a, b *Entry) bool { return a.source() == b.source() })
		// The source with most of the day's rows gives their order.
		slices.SortStableFunc(sources, func(a, b []*Entry) int { return len(b) - len(a) })
		own := sources[0]
		for _, source := range sources[1:] {
			_, fresh := pairRows(own, source)
			own = append(own, fresh...)
		}
		kept = mergeFormats(kept, own)
	}
	return kept
}

// pairRows lets each kept entry absorb one equal row, and returns what is left of both lists.
func pairRows(kept, rows []*Entry) (unpaired, fresh []*Entry) {
	unpaired = slices.Clone(kept)
	for _, row := range rows {
		switch at := slices.IndexFunc(unpaired, row.equals); {
		case at < 0:
			fresh = append(fresh, row)
		default:
			unpaired[at].absorb(row)
			copy(unpaired[1:at+1], unpaired[:at])
			unpaired = unpaired[1:]
		}
	}
	return unpaired, fresh
}

func mergeFormats(kept, rows []*Entry) []*Entry {
	unpaired, fresh := pairRows(kept, rows)
	if len(unpaired) == 0 || len(fresh) == 0 || rows[0].Kind != Trade && !rows[0].Kind.Ends() {
		return append(kept, fresh...)
	}
	keptSize, keptPrice := total(unpaired)
	if size, price := total(fresh); size.Equal(keptSize) && near(price, keptPrice) {
		absorbAll(unpaired, fresh)
		return kept
	}
	for len(fresh) > 0 {
		first := fresh[0]
		otherPrice := func(e *Entry) bool { return !near(e.Price, first.Price) }
		ours, theirs := slices.DeleteFunc(slices.Clone(unpaired), otherPrice), slices.DeleteFunc(slices.Clone(fresh), otherPrice)
		samePrice := func(e *Entry) bool { return !otherPrice(e) }
		unpaired, fresh = slices.DeleteFunc(unpaired, samePrice), slices.DeleteFunc(fresh, samePrice)
		// At one price, the format that saw more has seen it all.
		ourSize, _ := total(ours)
		if theirSize, _ := total(theirs); theirSize.LessThanOrEqual(ourSize) {
			absorbAll(ours, theirs)
			continue
		}
		absorbAll(theirs, ours)
		kept = append(slices.DeleteFunc(kept, func(e *Entry) bool { return slices.Contains(ours, e) }), theirs...)
	}
	return kept
}

// total is the size of several fills and their average price.
func total(rows []*Entry) (size, price decimal.Decimal) {
	for _, row := range rows {
		size, price = size.Add(row.Quantity.Abs()), price.Add(row.Quantity.Abs().Mul(row.Price))
	}
	if size.IsZero() {
		return size, price
	}
	return size, price.Div(size)
}

// near allows for a price that one source rounds to the cent.
func near(a, b decimal.Decimal) bool { return a.Equal(b) || a.Sub(b).Abs().LessThanOrEqual(halfCent) }

func (e *Entry) equals(other *Entry) bool {
	if !e.Quantity.Equal(other.Quantity) {
		return false
	}
	switch {
	case e.Kind == Trade:
		bothConfirmations := e.Origin() == FromConfirmation && other.Origin() == FromConfirmation
		if bothConfirmations && e.Reference != "" && other.Reference != "" && e.Reference != other.Reference {
			return false
		}
		return near(e.Price, other.Price)
	case e.Kind.Ends():
		return true
	case e.Kind == OpenLot || e.Kind == ClosedLot:
		return e.Stated().Acquired == other.Stated().Acquired && near(e.Stated().Basis.Decimal, other.Stated().Basis.Decimal)
	default:
		return near(e.Amount, other.Amount)
	}
}

// absorb takes another row as evidence, with whatever it adds.
func (e *Entry) absorb(row *Entry) {
	e.Evidence = append(e.Evidence, row.Evidence...)
	e.Settled, e.Effect = cmp.Or(e.Settled, row.Settled), cmp.Or(e.Effect, row.Effect)
	if e.Reference == "" || row.Origin() == FromConfirmation && row.Reference != "" {
		e.Reference = row.Reference
	}
	if e.Details == nil || row.Stated().TradeID != "" && e.Stated().TradeID == "" {
		e.Details = row.Details
	}
}

func absorbAll(kept, rows []*Entry) {
	for at := range max(len(kept), len(rows)) {
		if len(rows) > 0 {
			row := *rows[min(at, len(rows)-1)]
			if at >= len(rows) {
				row.Details = nil // a tracker's id belongs to one entry
			}
			kept[min(at, len(kept)-1)].absorb(&row)
		}
	}
}

package ledger

import (
	"cmp"
	"slices"

	"github.com/shopspring/decimal"

	"outcry/internal/books/record"
	"outcry/internal/market"
)

// phase orders the steps of one day. Exports rarely give times, and list a
// day's rows in no reliable order.
type phase int

const (
	reorganising phase = iota
	leaving
	arriving
	trading
	ending
	auditing
	stating
)

// step is an entry, or a group of them, placed in time.
type step struct {
	date  market.Date
	phase phase
	// rank orders a phase: whatever opens or brings shares in comes first.
	rank int
	portion
	group      []*record.Entry
	deliveries []portion
	// complete marks stated lots that are all there were on the step's day.
	complete bool
}

// portion is so much of an entry.
type portion struct {
	entry            *record.Entry
	quantity, amount decimal.Decimal
}

// planner pairs the entries that belong together before any is applied.
type planner struct {
	*replay
	steps []step
	// trades and endings index steps by symbol; disturbed has the days on
	// which shares left or changed, by stock. All are in date order.
	trades, endings map[place][]int
	disturbed       map[place][]market.Date
	groups          map[groupKey]int
}

type groupKey struct {
	placeDay
	kind record.Kind
	asOf market.Date
}

func (r *replay) plan(entries []*record.Entry) []step {
	p := &planner{
		replay: r, steps: make([]step, 0, len(entries)), trades: map[place][]int{}, endings: map[place][]int{},
		disturbed: map[place][]market.Date{}, groups: map[groupKey]int{},
	}
	var later []*record.Entry
	for _, entry := range entries {
		if entry.Kind == record.Cancel || entry.Kind == record.Settlement || entry.Kind == record.OpenLot {
			later = append(later, entry)
		} else {
			p.place(entry)
		}
	}
	for _, entry := range later {
		switch entry.Kind {
		case record.Cancel:
			p.cancel(entry)
		case record.Settlement:
			p.settle(entry)
		default:
			p.placeOpeningLot(entry)
		}
	}
	p.placeEarlierLots(entries)
	p.pairDeliveries()
	steps := slices.DeleteFunc(p.steps, func(s step) bool {
		return s.quantity.IsZero() && (s.entry.Kind == record.Trade || s.entry.Kind == record.Transfer || s.phase == ending)
	})
	for at := range steps {
		if s := &steps[at]; s.entry.Kind == record.Transfer && s.quantity.IsNegative() {
			s.phase = leaving
		}
	}
	slices.SortStableFunc(steps, func(a, b step) int {
		order := cmp.Or(int(a.date-b.date), int(a.phase-b.phase))
		if order == 0 && a.phase == trading {
			order = int(a.entry.Second - b.entry.Second)
		}
		return cmp.Or(order, a.rank-b.rank)
	})
	return steps
}

func (p *planner) place(entry *record.Entry) {
	at := place{entry.Account, entry.Symbol}
	s := step{date: entry.Date, phase: stating, portion: portion{entry, entry.Quantity, entry.Amount}}
	switch entry.Kind {
	case record.Trade:
		s.phase, s.rank = trading, tradeRank(entry)
		p.trades[at] = append(p.trades[at], len(p.steps))
		p.began[entry.Account] = cmp.Or(p.began[entry.Account], entry.Date)
	case record.Expire, record.Assign, record.Exercise:
		contract, _ := p.contract(entry.Symbol)
		if s.phase = ending; !buysShares(entry.Kind, contract.Right) {
			s.rank = 1
		}
		p.endings[at] = append(p.endings[at], len(p.steps))
	case record.Reorg:
		s.phase = reorganising
	case record.Transfer:
		s.phase = arriving
	case record.ClosedLot:
		if p.stateLot(placeDay{at, entry.Date}, entry.Stated(), entry.Quantity.Abs()); entry.Supports() {
			return
		}
	case record.InLieu, record.Dividend:
	default:
		return
	}
	delivers := entry.Kind == record.Assign || entry.Kind == record.Exercise
	if delivers || !entry.IsOption() && (s.phase < trading || s.phase == trading && entry.Quantity.IsNegative()) {
		stock := place{entry.Account, p.underlying(entry.Symbol)}
		p.disturbed[stock] = append(p.disturbed[stock], entry.Date)
	}
	if entry.Kind == record.Reorg {
		at.symbol = "" // a change of symbol spans two
	}
	if s.phase < trading {
		p.join(groupKey{placeDay: placeDay{at, entry.Date}, kind: entry.Kind}, s)
		return
	}
	p.steps = append(p.steps, s)
}

// join adds a step to its group, whose quantity is the net of its entries.
func (p *planner) join(key groupKey, s step) {
	at, found := p.groups[key]
	if !found {
		s.group, p.groups[key] = []*record.Entry{s.entry}, len(p.steps)
		p.steps = append(p.steps, s)
		return
	}
	joined := &p.steps[at]
	joined.group, joined.quantity = append(joined.group, s.entry), joined.quantity.Add(s.quantity)
}

func tradeRank(entry *record.Entry) int {
	switch {
	case entry.Effect == record.Opens:
		return 0
	case entry.Effect == record.Closes:
		return 3
	case entry.Quantity.IsPositive() != entry.IsOption(): // shares are bought first, and options sold first
		return 1
	default:
		return 2
	}
}

// placeOpeningLot dates a stated lot as early as it is sure to have been
// there untouched: sales before the statement were of other shares.
func (p *planner) placeOpeningLot(entry *record.Entry) {
	at := place{entry.Account, entry.Symbol}
	s := step{date: cmp.Or(entry.Stated().Acquired, entry.Date), phase: stating, rank: -1, portion: portion{entry: entry}}
	if after, _ := slices.BinarySearch(p.disturbed[at], entry.Date+1); after > 0 && entry.Date != entry.Stated().Acquired {
		last := p.disturbed[at][after-1]
		s.date, s.complete = max(s.date, last), s.date <= last
		p.join(groupKey{placeDay{at, last}, "", entry.Date}, step{date: last, phase: auditing, portion: s.portion})
	}
	p.join(groupKey{placeDay{at, s.date}, entry.Kind, entry.Date}, s)
}

// placeEarlierLots opens the lots from before the history that a statement
// lists under its sales, so that the calls written on them can reserve them.
func (p *planner) placeEarlierLots(entries []*record.Entry) {
	toldOtherwise := map[place]bool{}
	for _, entry := range entries {
		if entry.Kind == record.OpenLot || entry.Kind == record.Transfer || entry.Kind == record.Reorg {
			toldOtherwise[place{entry.Account, entry.Symbol}] = true
		}
	}
	for _, entry := range entries {
		at, acquired := place{entry.Account, entry.Symbol}, entry.Stated().Acquired
		if !entry.Supports() || entry.IsOption() || toldOtherwise[at] || acquired == 0 || acquired >= p.began[entry.Account] {
			continue
		}
		if slices.ContainsFunc(p.around(p.trades[at], entry.Date, 0, 0), func(trade int) bool { return p.steps[trade].quantity.IsNegative() }) {
			lot := *entry
			lot.Kind, lot.Date = record.OpenLot, acquired
			p.placeOpeningLot(&lot)
		}
	}
}

// around is the indexed steps from some days before a date to some days after.
func (p *planner) around(indexed []int, date market.Date, before, after int) []int {
	find := func(day market.Date) int {
		at, _ := slices.BinarySearchFunc(indexed, day, func(step int, day market.Date) int { return int(p.steps[step].date - day) })
		return at
	}
	return indexed[find(date.AddDays(-before)):find(date.AddDays(after+1))]
}

func (p *planner) cancel(entry *record.Entry) {
	const oldest = 60
	for _, at := range slices.Backward(p.around(p.trades[place{entry.Account, entry.Symbol}], entry.Date, oldest, 0)) {
		if s := &p.steps[at]; s.quantity.Abs().Equal(entry.Quantity.Abs()) && s.amount.Equal(entry.Amount.Neg()) {
			s.quantity = decimal.Zero
			return
		}
	}
	p.today = entry.Date
	p.flag(Unmatched, entry.Account, entry.Symbol, "A trade in %s was cancelled on %s, but that trade is not in the books.", Describe(entry.Symbol), entry.Date)
}

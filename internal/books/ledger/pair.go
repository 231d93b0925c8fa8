package ledger

import (
	"slices"

	"github.com/shopspring/decimal"

	"outcry/internal/books/record"
	"outcry/internal/market"
)

// A broker may post the parts of one event a long weekend apart.
const postingDays = 5

// settle joins the cash of an index option to the row that removes it, if there is one.
func (p *planner) settle(entry *record.Entry) {
	if near := p.around(p.endings[place{entry.Account, entry.Symbol}], entry.Date, postingDays, postingDays); len(near) > 0 {
		p.steps[near[0]].amount = p.steps[near[0]].amount.Add(entry.Amount)
		return
	}
	p.steps = append(p.steps, step{date: entry.Date, phase: ending, portion: portion{entry, entry.Quantity, entry.Amount}})
}

// pairDeliveries gives each assignment and exercise the share trades at its
// strike. Brokers list them as ordinary trades, apart, and at times as one
// row for several assignments.
func (p *planner) pairDeliveries() {
	for _, days := range [][2]int{{0, 0}, {0, postingDays}, {postingDays, 0}} {
		for at := range p.steps {
			s := &p.steps[at]
			if s.entry.Kind != record.Assign && s.entry.Kind != record.Exercise || s.deliveries != nil {
				continue
			}
			contract, _ := p.contract(s.entry.Symbol)
			var candidates []*step
			for _, trade := range p.around(p.trades[place{s.entry.Account, contract.Underlying()}], s.date, days[0], days[1]) {
				if shares := &p.steps[trade]; !shares.quantity.IsZero() && shares.quantity.IsPositive() == buysShares(s.entry.Kind, contract.Right) {
					candidates = append(candidates, shares)
				}
			}
			s.claim(candidates, contract)
		}
	}
}

func (s *step) claim(candidates []*step, contract market.Contract) {
	need := s.entry.Quantity.Mul(deliverableOf(s.entry))
	owed := s.entry.Quantity.Mul(contract.Strike.Decimal()).Mul(standardDeliverable)
	// An adjusted contract may deliver any number of shares, at the strike or for the usual cash.
	if at := slices.IndexFunc(candidates, func(c *step) bool {
		if contract.Adjusted() {
			return atStrike(c, contract) || c.quantity.Mul(c.entry.Price).Abs().Sub(owed).Abs().LessThan(one)
		}
		return c.quantity.Abs().Equal(need) && atStrike(c, contract)
	}); at >= 0 {
		s.takeShares(candidates[at], candidates[at].quantity.Abs())
		return
	}
	for _, shares := range candidates {
		if need.IsPositive() && atStrike(shares, contract) {
			taken := decimal.Min(need, shares.quantity.Abs())
			need = need.Sub(taken)
			s.takeShares(shares, taken)
		}
	}
}

func atStrike(shares *step, contract market.Contract) bool {
	return shares.entry.Price.Sub(contract.Strike.Decimal()).Abs().LessThan(cent)
}

func (s *step) takeShares(from *step, count decimal.Decimal) {
	taken := portion{from.entry, count.Mul(decimal.New(int64(from.quantity.Sign()), 0)), share(from.amount, count, from.quantity.Abs())}
	from.quantity, from.amount = from.quantity.Sub(taken.quantity), from.amount.Sub(taken.amount)
	s.deliveries = append(s.deliveries, taken)
}

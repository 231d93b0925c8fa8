package practice

import (
	"cmp"
	"slices"

	"github.com/shopspring/decimal"

	"outcry/internal/market"
)

// stake is what the account has, or may come to have, in one stock and its options.
type stake struct {
	shares  decimal.Decimal
	options []lot
}

type lot struct {
	market.Contract
	count int64
}

func (s *stake) add(symbol string, quantity decimal.Decimal) {
	contract, isOption := market.ParseContract(symbol)
	if !isOption {
		s.shares = s.shares.Add(quantity)
	} else if at := slices.IndexFunc(s.options, func(l lot) bool { return l.Contract == contract }); at >= 0 {
		s.options[at].count += quantity.IntPart()
	} else {
		s.options = append(s.options, lot{contract, quantity.IntPart()})
	}
}

// stakes is the holdings by stock, as they would be if the working orders that
// take up cover filled and those that would free it did not.
func (b *Broker) stakes() map[string]*stake {
	stakes := map[string]*stake{}
	add := func(symbol string, quantity decimal.Decimal) {
		stock := market.Underlying(symbol)
		if stakes[stock] == nil {
			stakes[stock] = &stake{}
		}
		stakes[stock].add(symbol, quantity)
	}
	for _, held := range b.Holdings {
		add(held.Symbol, held.Quantity)
	}
	for _, o := range b.working {
		if len(o.Legs) == 1 && o.Legs[0].Side == market.Sell || len(o.Legs) > 1 && opens(o.Legs) {
			for _, leg := range o.Legs {
				add(leg.Symbol, change(leg, o.remaining()))
			}
		}
	}
	return stakes
}

func opens(legs []market.Leg) bool {
	return slices.ContainsFunc(legs, func(leg market.Leg) bool { return !leg.Closing })
}

// cover is how the short options of one right are backed.
type cover struct {
	// spreads is the most that shorts paired with longs can lose, and strikes what the bare ones would cost if assigned.
	spreads, strikes decimal.Decimal
	bare             int64
}

// pair backs each short, furthest expiry first, with the cheapest long that
// lasts as long, or with one of so many lots of shares.
func (s *stake) pair(right market.Right, shareLots int64) (backed cover) {
	lots := slices.DeleteFunc(slices.Clone(s.options), func(l lot) bool { return l.Right != right })
	slices.SortFunc(lots, func(a, b lot) int { return cmp.Or(cmp.Compare(b.Expiry, a.Expiry), cmp.Compare(a.Strike, b.Strike)) })
	dollars := func(count int64, perShare market.Price) decimal.Decimal {
		return decimal.NewFromInt(count * market.SharesPerContract).Mul(perShare.Decimal())
	}
	for _, short := range lots {
		for short.count < 0 {
			var long *lot
			for at, each := range lots {
				if each.count > 0 && each.Expiry >= short.Expiry && (long == nil || short.Intrinsic(each.Strike) < short.Intrinsic(long.Strike)) {
					long = &lots[at]
				}
			}
			count := -short.count
			switch {
			case shareLots > 0 && (long == nil || short.Intrinsic(long.Strike) > 0):
				count = min(count, shareLots)
				shareLots -= count
			case long != nil:
				count = min(count, long.count)
				long.count -= count
				backed.spreads = backed.spreads.Add(dollars(count, short.Intrinsic(long.Strike)))
			default:
				backed.bare += count
				backed.strikes = backed.strikes.Add(dollars(count, short.Strike))
			}
			short.count += count
		}
	}
	return backed
}

func (s *stake) calls() cover {
	return s.pair(market.Call, s.shares.IntPart()/market.SharesPerContract)
}

// collateral is the cash set aside for a stake. Only one side of a condor can
// lose. Short shares tie up their proceeds and as much again.
func (b *Broker) collateral(stock string, s *stake) decimal.Decimal {
	puts := s.pair(market.Put, 0)
	total := puts.strikes.Add(decimal.Max(puts.spreads, s.calls().spreads))
	if s.shares.IsNegative() {
		total = total.Sub(worth(stock, s.shares, 2*b.quote(stock).Mid()))
	}
	return total
}

// sharesCoveringCalls is the shares that cannot be sold, because nothing else backs a short call.
func (b *Broker) sharesCoveringCalls(symbol string, stakes map[string]*stake) decimal.Decimal {
	if market.IsOption(symbol) || !b.held(symbol).IsPositive() {
		return decimal.Zero
	}
	return decimal.Min(b.held(symbol), decimal.NewFromInt(stakes[symbol].pair(market.Call, 0).bare*market.SharesPerContract))
}

// cost is the cash that so many units of an order would take, negative for a credit.
func (b *Broker) cost(request market.OrderRequest, units decimal.Decimal) decimal.Decimal {
	net := request.Limit
	if request.Type != market.LimitOrder {
		net = 0
		for _, leg := range request.Legs {
			quote, sign := b.quote(leg.Symbol), market.Price(leg.Side.Sign())
			net += (sign*quote.Mid() + quote.Width()/2) * market.Price(leg.Ratio)
		}
	}
	return worth(request.Legs[0].Symbol, units, net)
}

// buyingPower is cash less collateral and working orders. The account does not lend.
func (b *Broker) buyingPower() decimal.Decimal {
	free := b.Cash
	for stock, s := range b.stakes() {
		free = free.Sub(b.collateral(stock, s))
	}
	for _, o := range b.working {
		if opens(o.Legs) {
			free = free.Sub(decimal.Max(b.cost(o.OrderRequest, o.remaining()), decimal.Zero))
		}
	}
	return decimal.Max(free, decimal.Zero)
}

const uncovered = "account not eligible to trade uncovered option contracts"

func (b *Broker) checkCover(request market.OrderRequest) error {
	first := request.Legs[0]
	stock := market.Underlying(first.Symbol)
	s := cmp.Or(b.stakes()[stock], &stake{})
	bareBefore, collateralBefore := s.calls().bare, b.collateral(stock, s)
	var opened stake
	for _, leg := range request.Legs {
		s.add(leg.Symbol, change(leg, request.Quantity))
		if !leg.Closing {
			opened.add(leg.Symbol, change(leg, request.Quantity))
		}
	}
	if len(request.Legs) > 1 && opened.calls().bare+opened.pair(market.Put, 0).bare > 0 {
		return forbidden(uncovered)
	}
	if s.calls().bare > bareBefore {
		if !first.Closing && s.shares.IsPositive() {
			return forbidden("insufficient underlying qty available for covered call")
		}
		return forbidden(uncovered)
	}
	added := b.collateral(stock, s).Sub(collateralBefore)
	if !opens(request.Legs) && !added.IsPositive() {
		return nil
	}
	needed, free := added.Add(b.cost(request, request.Quantity)), b.buyingPower()
	switch {
	case !needed.GreaterThan(free):
		return nil
	case market.IsOption(first.Symbol):
		return forbidden("insufficient options buying power (required: %s, available: %s)", needed, free)
	default:
		return forbidden("insufficient buying power")
	}
}

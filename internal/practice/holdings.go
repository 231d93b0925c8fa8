package practice

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/shopspring/decimal"

	"outcry/internal/market"
)

type holding struct {
	Symbol   string          `json:"symbol"`
	Quantity decimal.Decimal `json:"quantity"`
	Average  market.Price    `json:"average"`
	// DayBasis is what the day's profit is counted from: the last close, averaged with what was added since.
	DayBasis market.Price `json:"day_basis"`
}

// activity is a line of the ledger, with what Alpaca's wire format adds.
type activity struct {
	market.Activity
	Type string `json:"type"`
	// LegID, Done and Left describe a fill: its leg's own order id, and how much of that has and has not filled.
	LegID string          `json:"leg_id,omitempty"`
	Done  decimal.Decimal `json:"done,omitzero"`
	Left  decimal.Decimal `json:"left,omitzero"`
}

// worth is the signed dollars that a quantity of a symbol comes to at a price.
func worth(symbol string, quantity decimal.Decimal, price market.Price) decimal.Decimal {
	return quantity.Mul((price * market.Price(market.Multiplier(symbol))).Decimal())
}

func (b *Broker) findHolding(symbol string) (int, bool) {
	return slices.BinarySearchFunc(b.Holdings, symbol, func(h holding, symbol string) int { return strings.Compare(h.Symbol, symbol) })
}

func (b *Broker) held(symbol string) decimal.Decimal {
	if at, found := b.findHolding(symbol); found {
		return b.Holdings[at].Quantity
	}
	return decimal.Zero
}

// adjust changes a holding by a signed quantity at a price, and leaves cash alone.
func (b *Broker) adjust(symbol string, change decimal.Decimal, price market.Price) {
	at, found := b.findHolding(symbol)
	if !found {
		b.Holdings = slices.Insert(b.Holdings, at, holding{Symbol: symbol})
	}
	held := &b.Holdings[at]
	before, after := held.Quantity, held.Quantity.Add(change)
	held.Quantity = after
	switch {
	case after.IsZero():
		b.Holdings = slices.Delete(b.Holdings, at, at+1)
	case before.Sign() != after.Sign():
		held.Average, held.DayBasis = price, price
	case change.Sign() == before.Sign():
		held.Average = average(held.Average, before, price, change)
		held.DayBasis = average(held.DayBasis, before, price, change)
	}
}

func average(first market.Price, firstQuantity decimal.Decimal, second market.Price, secondQuantity decimal.Decimal) market.Price {
	total := first.Decimal().Mul(firstQuantity).Add(second.Decimal().Mul(secondQuantity))
	return market.PriceFromDecimal(total.Div(firstQuantity.Add(secondQuantity)))
}

// book enters a line in the ledger, which is the only way that holdings and cash change.
func (b *Broker) book(line activity) {
	if line.ID == "" {
		line.ID = b.activityID(line.Kind)
	}
	line.Date, line.At = b.today.Date, b.Time
	if !line.Quantity.IsZero() {
		b.adjust(line.Symbol, line.Quantity, line.Price)
	}
	b.Cash = b.Cash.Add(line.Amount)
	b.activities = append(b.activities, line)
	b.unsaved.Activities = append(b.unsaved.Activities, line)
	b.changed()
}

// activityID starts with the time, which Alpaca zeroes in all but fills.
func (b *Broker) activityID(kind market.ActivityKind) string {
	moment := b.today.Date.At(0, 0)
	if kind == market.ActivityFill {
		moment = b.Time.In(market.NewYork)
	}
	return strings.Replace(moment.Format("20060102150405.000"), ".", "", 1) + "::" + b.uuid(b.nextSerial())
}

func (b *Broker) equity() decimal.Decimal {
	equity := b.Cash
	for _, held := range b.Holdings {
		equity = equity.Add(worth(held.Symbol, held.Quantity, b.quote(held.Symbol).Mid()))
	}
	return equity
}

// expireContracts exercises or assigns what is a cent or more in the money, and lets the rest lapse.
func (b *Broker) expireContracts() {
	b.endOrders(market.StatusExpired, func(it instrument) bool { return it.isOption && b.hasExpired(it.contract) })
	for _, held := range slices.Clone(b.Holdings) {
		it := instrumentOf(held.Symbol)
		switch {
		case !it.isOption || !b.hasExpired(it.contract):
		case it.contract.Intrinsic(b.Tape.Price(it.stock, b.lastTraded())) >= market.Cent:
			b.deliver(it.contract, held.Quantity)
		default:
			b.book(activity{Type: "OPEXP", Activity: market.Activity{Kind: market.ActivityExpiry, Symbol: held.Symbol, Quantity: held.Quantity.Neg()}})
		}
	}
}

// deliver turns contracts, negative when short, into shares at the strike. The two lines share an id, as Alpaca's do.
func (b *Broker) deliver(contract market.Contract, contracts decimal.Decimal) {
	id := b.activityID(market.ActivityDelivery)
	removal := activity{Type: "OPEXC", Activity: market.Activity{ID: id, Kind: market.ActivityExercise, Symbol: contract.Symbol(), Quantity: contracts.Neg()}}
	if contracts.IsNegative() {
		removal.Type, removal.Kind = "OPASN", market.ActivityAssignment
	}
	b.book(removal)
	stock, shares := contract.Underlying(), contracts.Mul(decimal.NewFromInt(market.SharesPerContract))
	if contract.Right == market.Put {
		shares = shares.Neg()
	}
	b.book(activity{Type: "OPTRD", Activity: market.Activity{
		ID: id, Kind: market.ActivityDelivery, Symbol: stock, Quantity: shares, Price: contract.Strike, Amount: worth(stock, shares, contract.Strike).Neg(),
	}})
}

// split multiplies every holding in a stock and its options, and divides prices and strikes.
func (b *Broker) split(stock string, ratio int64) {
	var removed, added []activity
	dayBases := map[string]market.Price{}
	for _, held := range b.Holdings {
		if market.Underlying(held.Symbol) != stock {
			continue
		}
		before := activity{Type: "SPLIT", Activity: market.Activity{Kind: market.ActivitySplit, Symbol: held.Symbol, Quantity: held.Quantity.Neg(), Price: held.Average}}
		after := before
		after.Quantity, after.Price = held.Quantity.Mul(decimal.NewFromInt(ratio)), held.Average/market.Price(ratio)
		if contract, isOption := market.ParseContract(held.Symbol); isOption {
			contract.Strike = max((contract.Strike / market.Price(ratio)).Round(market.Cent), market.Cent)
			before.Type, after.Type, after.Symbol = "OPCA", "OPCA", contract.Symbol()
		}
		removed, added = append(removed, before), append(added, after)
		dayBases[after.Symbol] = held.DayBasis / market.Price(ratio)
	}
	// One contract's new strike may be another's old one, so all go before any comes.
	for _, line := range append(removed, added...) {
		b.book(line)
	}
	for at, held := range b.Holdings {
		b.Holdings[at].DayBasis = cmp.Or(dayBases[held.Symbol], held.DayBasis)
	}
}

// activitiesAfter relies on the ledger being in order of time.
func (b *Broker) activitiesAfter(moment time.Time) []activity {
	first, _ := slices.BinarySearchFunc(b.activities, moment.Add(1), func(line activity, moment time.Time) int { return line.At.Compare(moment) })
	return b.activities[first:]
}

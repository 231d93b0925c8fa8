package risk

import (
	"cmp"
	"slices"

	"github.com/shopspring/decimal"

	"outcry/internal/market"
)

// Reducing is the most units of an order in these legs that only shrink what is
// held, once every working order that does the same has filled. Held is signed,
// and working is unsigned. No label on the order counts for anything.
func Reducing(legs []market.Leg, held, working func(symbol string) decimal.Decimal) (units decimal.Decimal) {
	for i, leg := range legs {
		room := held(leg.Symbol).Mul(decimal.NewFromInt(-leg.Side.Sign())).Sub(working(leg.Symbol))
		if leg.Ratio != 1 {
			room, _ = room.QuoRem(decimal.NewFromInt(leg.Ratio), 0)
		}
		if i == 0 || room.LessThan(units) {
			units = room
		}
	}
	return decimal.Max(units, decimal.Zero)
}

// Lot is a signed number of contracts of one series.
type Lot struct {
	market.Contract
	Quantity decimal.Decimal
}

// Unhedged is the short contracts of one right for which the lots hold no long
// contract that lasts as long. The lots are all on one stock.
func Unhedged(lots []Lot, right market.Right) (unhedged decimal.Decimal) {
	lots = slices.Clone(lots)
	slices.SortFunc(lots, func(a, b Lot) int { return cmp.Or(cmp.Compare(b.Expiry, a.Expiry), b.Quantity.Cmp(a.Quantity)) })
	var spare decimal.Decimal
	for _, lot := range lots {
		if lot.Right != right {
			continue
		}
		if spare = spare.Add(lot.Quantity); spare.IsNegative() {
			unhedged, spare = unhedged.Sub(spare), decimal.Zero
		}
	}
	return unhedged
}

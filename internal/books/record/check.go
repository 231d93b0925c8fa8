package record

import (
	"errors"
	"fmt"

	"github.com/shopspring/decimal"

	"outcry/internal/market"
)

var (
	cent     = decimal.New(1, -2)
	halfCent = decimal.New(5, -3)
	hundred  = decimal.New(market.SharesPerContract, 0)

	// No broker charges more than this on a trade, a contract and a dollar traded.
	mostPerTrade, mostPerContract, mostPerDollar = decimal.New(75, 0), decimal.New(2, 0), decimal.New(1, -2)
)

// Gross is a trade's signed cash before fees, worked out from its price.
func (r *Record) Gross() decimal.Decimal {
	gross := r.Quantity.Mul(r.Price).Neg()
	if r.IsOption() {
		return gross.Mul(hundred)
	}
	return gross
}

// Check tests that a trade's cash is its price times its size, less fees.
// Where the source states no fees, they are filled in from the cash, which
// must then leave an amount that a broker could have charged.
func (r *Record) Check(feesStated bool) error {
	switch {
	case r.Quantity.IsZero():
		return errors.New("the trade has no quantity")
	case r.Price.IsNegative():
		return fmt.Errorf("the price %s is negative", r.Price)
	case r.IsOption() && !r.Quantity.IsInteger():
		return fmt.Errorf("%s is not a whole number of contracts", r.Quantity.Abs())
	}
	contract, isOption := market.ParseContract(r.Symbol)
	if isOption && r.Date > contract.Expiry {
		return fmt.Errorf("the trade is dated %s, after the option expired on %s", r.Date, contract.Expiry)
	}
	gross := r.Gross()
	err := r.checkAgainst(gross, feesStated)
	if err != nil && contract.Adjusted() {
		// After a split such as 3-for-2, the premium is paid on every share delivered.
		for _, shares := range []decimal.Decimal{r.Stated().Deliverable, decimal.New(150, 0)} {
			if shares.GreaterThan(hundred) && r.checkAgainst(gross.Mul(shares).Div(hundred), feesStated) == nil {
				return nil
			}
		}
	}
	return err
}

func (r *Record) checkAgainst(gross decimal.Decimal, feesStated bool) error {
	implied := gross.Sub(r.Amount)
	if feesStated {
		miss := implied.Sub(r.Fees).Abs()
		if miss.LessThanOrEqual(cent) || !r.IsOption() && miss.LessThanOrEqual(r.rounding()) {
			return nil
		}
		return fmt.Errorf("cash check failed: %s at %s less fees of %s is %s, but the cash is %s",
			r.Quantity.Abs(), r.Price, market.Dollars(r.Fees), market.Dollars(gross.Sub(r.Fees)), market.Dollars(r.Amount))
	}
	most := mostPerTrade.Add(gross.Abs().Mul(mostPerDollar))
	if r.IsOption() {
		most = most.Add(r.Quantity.Abs().Mul(mostPerContract))
	}
	if implied.LessThan(r.rounding().Neg()) || implied.GreaterThan(most) {
		return fmt.Errorf("cash check failed: %s at %s is %s before fees, but the cash is %s",
			r.Quantity.Abs(), r.Price, market.Dollars(gross), market.Dollars(r.Amount))
	}
	r.Fees = decimal.Max(implied, decimal.Zero)
	return nil
}

// rounding is how far the cash can be off when a broker prints the price to
// the cent, and a fraction of a share to three places.
func (r *Record) rounding() decimal.Decimal {
	slack := r.Quantity.Abs().Mul(halfCent).Mul(decimal.New(market.Multiplier(r.Symbol), 0)).Add(cent)
	if !r.Quantity.IsInteger() {
		slack = slack.Add(r.Price.Shift(-3))
	}
	return slack
}

package intent

import "outcry/internal/market"

func (d *draft) finishOrder() {
	if d.secondLeg != "" {
		d.joinLegs()
	}
	if d.has(owned) && d.Side == market.Sell && d.Right == market.Call && d.Structure == "" {
		d.Structure = CoveredCall
	}
	d.Opening = d.Opening || d.has(writing) && d.Structure == ""
	if d.Options && !d.isOption() && d.lacks == "" {
		d.lacks = RightSlot
	}
	switch {
	case d.Credit && d.Structure != "":
		set(d, &d.namedSide, market.Sell)
	case d.has(forDebit) && d.Structure != "":
		set(d, &d.namedSide, market.Buy)
	}
	d.Credit = false
	switch {
	case d.Side == market.Sell && d.namedSide == market.Buy:
		d.Side = ""
	case d.namedSide != "":
		// Traders "buy" a credit spread to open it.
		d.Side = d.namedSide
	case d.Side == "" && (d.Structure == CoveredCall || d.Structure == CashSecuredPut || d.Structure == IronCondor):
		d.Side = market.Sell
	case d.Side == market.Buy && (d.Structure == CoveredCall || d.Structure == CashSecuredPut):
		d.Side = ""
	}
	if !d.sized() {
		d.cost += lessLikely / 4
	}
}

// furthestRoll is the most that "up 250" may move a strike. Beyond it the number is the strike, or 2.50.
const furthestRoll = 100 * market.Dollar

// monthOut is how far a roll goes "out" when no more is said.
const monthOut = 30

func (d *draft) finishExit() {
	if d.namedSide != "" {
		d.Side = d.namedSide.Opposite()
	}
	if d.Fraction == 1 {
		d.Fraction = 0
	}
	// "All my Apple" is the whole of one position, and "all my Apple calls" may be several.
	d.All = d.has(wholeOf) && (d.has(several) || d.isOption() || d.Options)
	if d.has(further) && !d.RollTo.hasExpiry() {
		d.RollTo.DaysOut = monthOut
	}
}

// joinLegs makes a vertical of "buy the 140 call and sell the 150". Its side is that of the dearer leg.
func (d *draft) joinLegs() {
	if d.secondLeg != d.Side.Opposite() || len(d.Strikes) != 2 {
		d.invalid = true
		return
	}
	if firstIsLower := d.strikes[heldStage][0] == d.Strikes[0]; firstIsLower != (d.Right == market.Call) {
		d.Side = d.secondLeg
	}
}

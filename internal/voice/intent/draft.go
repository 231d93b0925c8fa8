package intent

import (
	"outcry/internal/market"
	"outcry/internal/voice/spoken"
)

// stage is which series and date the words now describe.
type stage int

const (
	heldStage        stage = iota // the contract traded or held
	destinationStage              // where a roll goes
	dateStage                     // the day of earnings or of a past trade
)

// turn is what is known about a sentence besides its words.
type turn struct {
	today                       market.Date
	addressed, please, question bool
	// repeated is a sentence from which an echo or a stutter was removed.
	repeated bool
}

// draft is one reading of a sentence while its tags and slots are applied.
type draft struct {
	Slots
	turn
	pattern int
	intent  Intent
	invalid bool
	cues    cue
	// cost and doubt are as in wordexp. lacks is a slot that was spoken, but unusably.
	cost, doubt int32
	rewritten   bool
	lacks       Slot

	stage       stage
	whens       [dateStage + 1]when
	strikes     [dateStage][mostStrikes]market.Price
	strikeCount [dateStage]int
	prices      [3]value
	priceCount  int
	count       market.Price
	clarity     clarity
	// namedSide is what a name such as "bull put spread" implies.
	namedSide, secondLeg market.Side
	// place is "the second" in an answer, from one, and field is the slot named by "the strike".
	place int
	field string
}

const (
	mostStrikes = 4
	// mostHeld is the most contracts that "one of my ten" is taken to count. A higher number is a strike.
	mostHeld = 20
)

// set fills a slot. Two different values for one slot are no reading at all,
// which is what keeps "buy Apple, Tesla calls" from becoming either order.
func set[T comparable](d *draft, slot *T, to T) {
	var unset T
	if *slot != unset && *slot != to {
		d.invalid = true
	}
	*slot = to
}

func (d *draft) when() *when { return &d.whens[d.stage] }

func (d *draft) series() *Series {
	if d.stage == destinationStage {
		return &d.RollTo
	}
	return &d.Series
}

func (d *draft) setSymbol(v value) {
	set(d, &d.Symbol, v.symbol)
	d.clarity = v.clarity
	if v.guessed {
		d.cues |= guessedSubject
	}
}

func (d *draft) setCount(v value) {
	set(d, &d.count, v.Value)
	if v.guessed {
		d.cues |= guessedSubject
	}
	if v.Value == 0 {
		d.lacks = QuantitySlot
	}
}

// checkHeld takes the three of "one of my three calls" for how many are held, and not for a strike.
func (d *draft) checkHeld(v value) {
	d.invalid = d.invalid || v.Value <= d.count
	d.cost -= outright
}

func (d *draft) setDay(v value) {
	set(d, &d.when().day, v.Int())
	d.when().ordinal = v.Form == spoken.Nth
}

func (d *draft) setDelta(v value) {
	if v.Value < market.Dollar {
		v.Value *= 100
	}
	set(d, &d.series().Delta, hundredths(v))
}

func (d *draft) setPrice(slot *market.Price, v value) {
	if *slot != 0 || d.priceCount == len(d.prices) {
		d.invalid = true
		return
	}
	*slot, d.prices[d.priceCount] = v.Value, v
	d.priceCount++
}

func (d *draft) addStrike(v value) {
	stage := min(d.stage, destinationStage)
	if d.strikeCount[stage] == mostStrikes {
		d.invalid = true
		return
	}
	// In "buy 140 calls" the number is the size.
	if v.Form != spoken.Money && d.count == 0 && !d.has(openSize) && d.Symbol == "" && !d.has(tradingNoun) && d.whens[stage].ways() == 0 && d.strikeCount[stage] == 0 {
		d.cues |= leadingStrike
	}
	d.strikes[stage][d.strikeCount[stage]] = v.Value
	d.strikeCount[stage]++
	d.rewritten = d.rewritten || v.rewritten
	if v.day != 0 {
		set(d, &d.when().day, v.day)
		d.when().onlyFriday = true
	}
}

// rankPrices prefers $2.50 for an option's "two fifty" and $250 for a share's.
func (d *draft) rankPrices() {
	for _, v := range d.prices[:d.priceCount] {
		d.rewritten = d.rewritten || v.rewritten
		asHundreds := v.Form == spoken.Hundreds || v.digits && v.Form == spoken.Plain && v.Whole() && v.Int() > 100 && !v.rewritten
		switch {
		case v.raised && (d.isOption() || v.Value == d.Limit):
			d.invalid = true
		case v.rewritten && !v.raised && (d.Level != 0 || v.Form == spoken.Money && !d.isOption()):
			d.invalid = true
		case v.rewritten && (v.Form == spoken.Money || !d.isOption()):
			d.cost += unlikely
		case d.isOption() && asHundreds,
			!d.isOption() && v.Form == spoken.Cents && v.Int() < 10,
			!d.isOption() && v.Form == spoken.Hundreds && v.Int() >= 1000:
			d.cost += lessLikely
		}
	}
}

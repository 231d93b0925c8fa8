package intent

import (
	"strconv"
	"time"

	"outcry/internal/market"
)

// tagActions says what each =name or =name:argument in a pattern does.
var tagActions = map[string]func(d *draft, argument string){
	"pattern": func(d *draft, index string) { d.pattern = atoi(index) },

	"buy":       func(d *draft, _ string) { set(d, &d.Side, market.Buy) },
	"sell":      func(d *draft, _ string) { set(d, &d.Side, market.Sell) },
	"named":     func(d *draft, side string) { set(d, &d.namedSide, market.Side(side)) },
	"leg":       func(d *draft, side string) { d.secondLeg = market.Side(side) },
	"opening":   func(d *draft, _ string) { d.Opening = true },
	"closing":   func(d *draft, _ string) { d.closing = true },
	"call":      func(d *draft, _ string) { set(d, &d.Right, market.Call) },
	"put":       func(d *draft, _ string) { set(d, &d.Right, market.Put) },
	"structure": func(d *draft, name string) { set(d, &d.Structure, Structure(name)) },
	"shares":    func(d *draft, _ string) { d.Shares, d.noun = true, true },
	"options":   func(d *draft, _ string) { d.Options = true },
	"owned":     func(d *draft, _ string) { d.owned = true },
	"floor":     func(d *draft, _ string) { d.floor = true },
	"terse":     func(d *draft, _ string) { d.invalid = d.invalid || d.doubt > 0 },
	"ceiling":   func(d *draft, _ string) { d.ceiling = true },
	"casual":    func(d *draft, _ string) { d.casual = true },
	"rare":      func(d *draft, _ string) { d.cost += lastResort },
	"later":     func(d *draft, _ string) { d.when().weekLater = true },
	"several":   func(d *draft, _ string) { d.several = true },
	"out":       func(d *draft, _ string) { d.further = true },
	"has":       func(d *draft, field string) { d.field = field },
	"noun":      func(d *draft, _ string) { d.noun = true },

	"one":     func(d *draft, _ string) { set(d, &d.count, market.Dollar); d.article = true },
	"two":     func(d *draft, _ string) { set(d, &d.count, 2*market.Dollar) },
	"half":    func(d *draft, _ string) { set(d, &d.count, market.Dollar/2) },
	"some":    func(d *draft, _ string) { d.some = true },
	"counted": func(d *draft, _ string) { d.needsSize = !d.some },
	"trim":    func(d *draft, _ string) { d.needsSize = true },
	"all":     func(d *draft, _ string) { d.All = true },
	"whole":   func(d *draft, _ string) { d.whole = true },
	"part": func(d *draft, part string) {
		fraction, _ := strconv.ParseFloat(part, 64)
		set(d, &d.Fraction, market.Fraction(fraction))
	},

	"moneyness": func(d *draft, place string) { set(d, &d.series().Moneyness, Moneyness(place)) },
	"struck":    func(d *draft, _ string) { d.struck = true },
	"marked":    func(d *draft, _ string) { d.needsStruck = true },
	"at":        func(d *draft, _ string) { d.strikeAfterAt = true },
	"to":        func(d *draft, _ string) { d.stage = destinationStage },
	"up":        func(d *draft, _ string) { set(d, &d.Direction, Up) },
	"down":      func(d *draft, _ string) { set(d, &d.Direction, Down) },

	"market":    func(d *draft, _ string) { d.AtMarket = true },
	"credit":    func(d *draft, _ string) { d.Credit = true },
	"debit":     func(d *draft, _ string) { d.debit = true },
	"gtc":       func(d *draft, _ string) { d.GoodTillCancelled = true },
	"nostop":    func(d *draft, _ string) { d.NoStop = true },
	"breakeven": func(d *draft, _ string) { d.Breakeven = true },

	"dated":   func(d *draft, _ string) { d.stage = dateStage },
	"past":    func(d *draft, _ string) { d.past = true },
	"month":   func(d *draft, month string) { set(d, &d.when().month, atoi(month)) },
	"weekday": func(d *draft, day string) { set(d, &d.when().weekday, time.Weekday(atoi(day))) },
	"next":    func(d *draft, _ string) { d.when().next = true },
	"in":      func(d *draft, days string) { set(d, &d.when().exact, d.today.AddDays(atoi(days))) },
	"ago":     func(d *draft, _ string) { set(d, &d.when().exact, d.today.AddDays(-1)) },
	"week":    func(d *draft, _ string) { d.when().week = true },
	"loose":   func(d *draft, _ string) { d.when().wholeMonth = true },
	"monthly": func(d *draft, _ string) { d.when().monthly = true },
	"length":  func(d *draft, length string) { set(d, &d.when().length, atoi(length)) },
	"unit":    func(d *draft, days string) { set(d, &d.when().unitDays, atoi(days)) },
	"bars":    func(d *draft, unit string) { d.Timeframe = strconv.Itoa(d.when().length) + unit },
	"years": func(d *draft, back string) {
		year, _, _ := d.today.Parts()
		set(d, &d.when().year, year-atoi(back))
	},

	"topic":   func(d *draft, topic string) { d.Topic = topic },
	"account": func(d *draft, name string) { set(d, &d.Account, name) },
	"event":   func(d *draft, event string) { d.Event = Event(event) },

	"addressed": func(d *draft, _ string) { d.invalid = d.invalid || !d.addressed },
	"clear":     func(d *draft, _ string) { d.invalid = d.invalid || d.doubt > unlikely },
	"request":   func(d *draft, _ string) { d.request = true },
	"hedged":    func(d *draft, _ string) { d.request, d.hedged = true, true },
	"picked":    func(d *draft, _ string) { d.needsPick = true },
	"place":     func(d *draft, place string) { d.place = atoi(place) },
}

// atoi reads a number that the table itself wrote.
func atoi(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}

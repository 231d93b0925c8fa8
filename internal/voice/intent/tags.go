package intent

import (
	"strconv"
	"time"

	"outcry/internal/market"
)

// tagActions says what each =name or =name:argument in a pattern does, but for those in cueTags.
var tagActions = map[string]func(d *draft, argument string){
	"pattern": func(d *draft, index string) { d.pattern = atoi(index) },

	"buy":       func(d *draft, _ string) { set(d, &d.Side, market.Buy) },
	"sell":      func(d *draft, _ string) { set(d, &d.Side, market.Sell) },
	"named":     func(d *draft, side string) { set(d, &d.namedSide, market.Side(side)) },
	"leg":       func(d *draft, side string) { d.secondLeg = market.Side(side) },
	"opening":   func(d *draft, _ string) { d.Opening = true },
	"call":      func(d *draft, _ string) { set(d, &d.Right, market.Call) },
	"put":       func(d *draft, _ string) { set(d, &d.Right, market.Put) },
	"structure": func(d *draft, name string) { set(d, &d.Structure, Structure(name)) },
	"shares":    func(d *draft, _ string) { d.Shares, d.cues = true, d.cues|tradingNoun },
	"options":   func(d *draft, _ string) { d.Options = true },
	"terse":     func(d *draft, _ string) { d.invalid = d.invalid || d.doubt > 0 },
	"rare":      func(d *draft, _ string) { d.cost += lastResort },
	"unsure":    func(d *draft, _ string) { d.cost += lessLikely },
	"tenor":     func(d *draft, _ string) { d.FromToday, d.cost = true, d.cost-outright },
	"later":     func(d *draft, _ string) { d.when().weekLater = true },
	"has":       func(d *draft, field string) { d.field = field },

	"one":  func(d *draft, _ string) { set(d, &d.count, market.Dollar); d.cues |= article },
	"two":  func(d *draft, _ string) { set(d, &d.count, 2*market.Dollar) },
	"half": func(d *draft, _ string) { set(d, &d.count, market.Dollar/2) },
	"counted": func(d *draft, _ string) {
		if !d.has(openSize) {
			d.cues |= needsSize
		}
	},
	"times": func(d *draft, factor string) { d.Times, _ = strconv.ParseFloat(factor, 64) },
	"more":  func(d *draft, _ string) { d.More, d.count = int(d.count/market.Dollar), d.count%market.Dollar },
	"fewer": func(d *draft, _ string) { d.More, d.count = -int(d.count/market.Dollar), d.count%market.Dollar },
	"all":   func(d *draft, _ string) { d.All = true },
	"part": func(d *draft, part string) {
		fraction, _ := strconv.ParseFloat(part, 64)
		set(d, &d.Fraction, market.Fraction(fraction))
	},

	"moneyness": func(d *draft, place string) { set(d, &d.series().Moneyness, Moneyness(place)) },
	"to":        func(d *draft, _ string) { d.stage = destinationStage },
	"up":        func(d *draft, _ string) { set(d, &d.Direction, Up) },
	"down":      func(d *draft, _ string) { set(d, &d.Direction, Down) },

	"market":    func(d *draft, _ string) { d.AtMarket = true },
	"credit":    func(d *draft, _ string) { d.Credit = true },
	"gtc":       func(d *draft, _ string) { d.GoodTillCancelled = true },
	"day":       func(d *draft, _ string) { d.DayOrder = true },
	"peg":       func(d *draft, place string) { set(d, &d.Peg, Peg(place)) },
	"cents":     func(d *draft, cents string) { set(d, &d.Limit, market.Price(atoi(cents))*market.Cent) },
	"nostop":    func(d *draft, _ string) { d.NoStop = true },
	"breakeven": func(d *draft, _ string) { d.Breakeven = true },

	"dated":   func(d *draft, _ string) { d.stage = dateStage },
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
	"place":     func(d *draft, place string) { d.place = atoi(place) },
}

// atoi reads a number that the table itself wrote.
func atoi(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}

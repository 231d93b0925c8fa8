package corpus

import (
	"math/rand/v2"
	"strconv"
	"strings"

	"outcry/internal/market"
	"outcry/internal/voice/spoken"
)

// stock is a name with a rough price in dollars, so that strikes are plausible.
type stock struct {
	name, symbol string
	price        int64
}

var stocks = []stock{
	{"Nvidia", "NVDA", 140}, {"Apple", "AAPL", 250}, {"Tesla", "TSLA", 320}, {"Microsoft", "MSFT", 450},
	{"Amazon", "AMZN", 220}, {"Google", "GOOGL", 190}, {"Meta", "META", 620}, {"Netflix", "NFLX", 110},
	{"A-M-D", "AMD", 160}, {"Intel", "INTC", 35}, {"Palantir", "PLTR", 150}, {"Spy", "SPY", 600},
	{"Q-Q-Q", "QQQ", 520}, {"Ford", "F", 12}, {"Boeing", "BA", 200}, {"Disney", "DIS", 110},
	{"Costco", "COST", 900}, {"Walmart", "WMT", 100}, {"Broadcom", "AVGO", 300}, {"Coinbase", "COIN", 280},
	{"Bank of America", "BAC", 50}, {"Exxon", "XOM", 115}, {"Pfizer", "PFE", 26}, {"Uber", "UBER", 85},
	{"Starbucks", "SBUX", 90}, {"Oracle", "ORCL", 180}, {"Micron", "MU", 130}, {"Coca-Cola", "KO", 70},
	{"Home Depot", "HD", 380}, {"Salesforce", "CRM", 260}, {"Goldman Sachs", "GS", 700}, {"Nike", "NKE", 70},
}

var fridays = []string{"2027-01-15", "2027-01-22", "2027-01-29", "2027-02-05", "2027-02-19", "2027-03-19", "2027-04-16"}

// filler fills the blanks of one sentence and records the slots that they mean.
type filler struct {
	random *rand.Rand
	stock  stock
	slots  map[string]string
}

func newFiller(random *rand.Rand, slots map[string]string) filler {
	return filler{random: random, stock: pick(random, stocks...), slots: slots}
}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func (f filler) fill(sentence string) string {
	return blank.ReplaceAllStringFunc(sentence, func(name string) string { return f.words(strings.Trim(name, "{}")) })
}

func (f filler) words(name string) string {
	switch name {
	case "name":
		f.slots["symbol"] = f.stock.symbol
		return f.stock.name
	case "company":
		return pick(f.random, stocks...).name
	case "shares":
		return f.count("quantity", pick[int64](f.random, 4, 5, 8, 10, 12, 15, 20, 25, 30, 40, 50, 75, 100, 200))
	case "contracts":
		return f.count("quantity", 2+f.random.Int64N(9))
	case "dollars":
		return f.count("dollars", pick[int64](f.random, 500, 1000, 2000, 5000)) + " dollars"
	case "right", "rights":
		f.slots["right"] = pick(f.random, "call", "put")
		return f.slots["right"] + strings.TrimPrefix(name, "right")
	case "expiry", "date":
		f.slots[name] = pick(f.random, fridays...)
		date, _ := market.ParseDate(f.slots[name])
		return spoken.Words(date.Format("January 2"))
	case "price":
		return f.money(market.Price(f.stock.price)*market.Dollar + pick[market.Price](f.random, 0, 25, 50, 75)*market.Cent)
	case "premium":
		return f.money(market.Price(8+f.random.Int64N(50)) * 10 * market.Cent)
	case "stop percent":
		percent := pick[int64](f.random, 3, 5, 8)
		f.slots["stop_percent"] = "0.0" + strconv.FormatInt(percent, 10)
		return spoken.Cardinal(percent) + " percent"
	default:
		return f.level(name)
	}
}

func (f filler) count(slot string, n int64) string {
	f.slots[slot] = strconv.FormatInt(n, 10)
	return spoken.Cardinal(n)
}

func (f filler) money(price market.Price) string {
	f.slots["limit"] = price.String()
	return spoken.Words(price.Dollars())
}

// level is a round price near the stock's. Traders say 140 as "one forty".
func (f filler) level(slot string) string {
	dollars := f.stock.price/5*5 + 5*f.random.Int64N(3)
	words := f.count(slot, dollars)
	if dollars > 100 && dollars%100 >= 10 && f.random.IntN(3) > 0 {
		return strings.Replace(words, " hundred", "", 1)
	}
	return words
}

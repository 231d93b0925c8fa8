package tape

import (
	"math"
	"slices"
	"time"

	"outcry/internal/market"
	"outcry/internal/market/pricing"
)

const (
	weeklies, monthlies, dailies = 8, 9, 5
	// closeStrikes is how many strikes on each side of the price are listed at the finer step.
	closeStrikes = 12
)

func (s *Stock) isIndexFund() bool {
	return s.Symbol == "SPY" || s.Symbol == "QQQ" || s.Symbol == "IWM"
}

type expiriesKey struct {
	today market.Date
	daily bool
}

// Expiries is the dates listed on a day, in order: weeklies, monthlies, two
// Januaries, and for the index funds each of the next five sessions.
func (t *Tape) Expiries(stock *Stock, today market.Date) []market.Date {
	key := expiriesKey{today, stock.isIndexFund()}
	if dates, known := t.expiries[key]; known {
		return dates
	}
	var exchange market.Calendar
	var dates []market.Date
	// An expiry that falls on a holiday moves to the session before.
	add := func(friday market.Date) { dates = append(dates, exchange.Previous(friday+1).Date) }
	for week := range weeklies {
		add(fridayFrom(today).AddDays(7 * week))
	}
	year, month, _ := today.Parts()
	for ahead := range time.Month(monthlies) {
		add(fridayFrom(market.NewDate(year, month+ahead, 15)))
	}
	add(fridayFrom(market.NewDate(year+1, time.January, 15)))
	add(fridayFrom(market.NewDate(year+2, time.January, 15)))
	for day, count := today-1, 0; key.daily && count < dailies; count++ {
		day = exchange.Next(day).Date
		dates = append(dates, day)
	}
	slices.Sort(dates)
	dates = slices.DeleteFunc(slices.Compact(dates), func(day market.Date) bool { return day < today })
	if len(t.expiries) > 8 || t.expiries == nil {
		t.expiries = map[expiriesKey][]market.Date{}
	}
	t.expiries[key] = dates
	return dates
}

func fridayFrom(day market.Date) market.Date {
	return day.AddDays(int(time.Friday-day.Weekday()+7) % 7)
}

// steps is the gap between strikes at this level, near the money and away from it.
func (s *Stock) steps(strike market.Price) (near, far market.Price) {
	const dollar = market.Dollar
	switch {
	case strike < 20*dollar:
		return dollar / 2, dollar
	case strike < 100*dollar, s.isIndexFund():
		return dollar, 5 * dollar
	case strike < 300*dollar:
		return 5 * dollar / 2, 5 * dollar
	case strike < 1000*dollar:
		return 5 * dollar, 10 * dollar
	case strike < 5000*dollar:
		return 10 * dollar, 50 * dollar
	default:
		return 50 * dollar, 250 * dollar
	}
}

// Strikes is the strikes listed around the spot price, in order, and no more than limit on each side.
func (s *Stock) Strikes(spot market.Price, years float64, limit int) []market.Price {
	reach := math.Exp(min(max(3*s.volatility*math.Sqrt(years), 0.3), 0.9))
	low, high := spot.Scale(1/reach), spot.Scale(reach)
	step := func(strike market.Price, count int) market.Price {
		near, far := s.steps(strike)
		if count < closeStrikes {
			return near
		}
		return far
	}
	var strikes []market.Price
	for strike, count := spot+1, 0; count < limit && (count < 4 || strike > low); count++ {
		if strike = (strike - 1).Floor(step(strike-1, count)); strike <= 0 {
			break
		}
		strikes = append(strikes, strike)
	}
	slices.Reverse(strikes)
	for strike, count := spot, 0; count < limit && (count < 4 || strike < high); count++ {
		strike = (strike + 1).Ceil(step(strike, count))
		strikes = append(strikes, strike)
	}
	return strikes
}

// Lists reports a contract that can be traded on the day. It takes any strike
// on the finer step, so that a move in the stock never withdraws one.
func (t *Tape) Lists(stock *Stock, contract market.Contract, today market.Date) bool {
	near, _ := stock.steps(contract.Strike)
	return contract.Root == market.OptionRoot(stock.Symbol) && contract.Strike > 0 && contract.Strike%near == 0 &&
		slices.Contains(t.Expiries(stock, today), contract.Expiry)
}

// deviations is how far the strike lies above the spot price, in standard deviations, within three.
func (s *Stock) deviations(strike, spot market.Price, years float64) float64 {
	distance := math.Log(float64(strike)/float64(spot)) / (s.volatility * math.Sqrt(max(years, 1e-6)))
	return min(max(distance, -3), 3)
}

// Model is the contract's pricing inputs, with a volatility skewed towards low strikes.
func (s *Stock) Model(contract market.Contract, spot market.Price, years float64) pricing.Inputs {
	away := s.deviations(contract.Strike, spot, years)
	return pricing.Inputs{
		Right: contract.Right, Spot: spot.Float(), Strike: contract.Strike.Float(), Years: years,
		Rate: pricing.UsualRate, Volatility: s.volatility * (1 - 0.06*away + 0.012*away*away),
	}
}

// Tick is the price step of the stock's options.
func (s *Stock) Tick(price market.Price) market.Price {
	return market.OptionTick(s.Symbol, s.Liquid, price)
}

// OptionQuote is a bid and ask around the model's price. A worthless contract has no bid.
func (s *Stock) OptionQuote(contract market.Contract, spot market.Price, years float64) market.Quote {
	value := max(s.Model(contract, spot, years).Price(), contract.Intrinsic(spot).Float())
	half := 0.01 * math.Pow(value, 0.75)
	if s.isIndexFund() {
		half /= 2
	} else if !s.Liquid {
		half *= 2
	}
	bid, ask := market.PriceFromFloat(max(value-half, 0)), market.PriceFromFloat(value+half)+1
	return market.Quote{Bid: bid.Floor(s.Tick(bid)), Ask: ask.Ceil(s.Tick(ask))}
}

// OpenInterest is greatest near the money, on liquid names and on monthly expiries.
func (t *Tape) OpenInterest(stock *Stock, contract market.Contract, spot market.Price, years float64) int64 {
	contracts := 2500.0
	if stock.Liquid {
		contracts *= 5
	}
	if _, _, day := contract.Expiry.Parts(); day >= 15 && day <= 21 {
		contracts *= 2
	}
	away := stock.deviations(contract.Strike, spot, years)
	luck := 0.6 + 0.8*t.Chance(stock.key+uint64(contract.Strike)+uint64(contract.Expiry)+uint64(len(contract.Right))<<40)
	return int64(contracts * luck * math.Exp(-away*away/2))
}

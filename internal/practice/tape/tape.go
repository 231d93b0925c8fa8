// Package tape is the practice market: prices, option chains and bars as a
// pure function of a seed, a symbol and the time since the account opened.
// Nothing in it reads a clock.
package tape

import (
	"math"
	"slices"
	"time"

	"outcry/internal/market"
)

// Tape is one practice market. Its exported fields are all that must be saved.
type Tape struct {
	Seed uint64 `json:"seed"`
	// Opened is when every stock stands at its built-in level.
	Opened time.Time `json:"opened"`
	// ExchangeHours gathers most of the movement into the exchange's hours, as it always is before Opened.
	ExchangeHours bool               `json:"exchange_hours"`
	Shifts        map[string][]Shift `json:"shifts"`

	expiries map[expiriesKey][]market.Date
}

// Shift is a jump in a stock's price, from which its walk carries on.
type Shift struct {
	At time.Time `json:"at"`
	// Factor multiplies the walk from then on, and includes all earlier shifts.
	Factor float64 `json:"factor"`
	// Split is the number of new shares for each old one, or 1.
	Split int64 `json:"split"`
}

const (
	secondsPerYear = 365 * 24 * 60 * 60
	yearlyDrift    = 0.07
	// octaves makes the walk's longest swing 2^28 seconds, about eight years.
	octaves = 28
)

// mix is the SplitMix64 finaliser.
func mix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// Chance is a number from 0 up to 1 that the seed and the key decide.
func (t *Tape) Chance(key uint64) float64 {
	return float64(mix(mix(t.Seed+1)^key)>>11) / (1 << 53)
}

// walk is Brownian motion with a variance of one a year, zero at second zero.
// Lévy's construction sums one random tent for each octave, so any second
// costs the same and needs no other.
func walk(key uint64, second int64) float64 {
	// The tents' heights are the difference of two uniform numbers, whose variance is a sixth.
	const unitNoise = 2.449489742783178 / (1 << 32)
	sum, height := 0.0, math.Sqrt2/2
	for octave := 1; octave <= octaves; octave++ {
		half := int64(1) << (octave - 1)
		along := second & (2*half - 1)
		bits := mix(key + uint64(second>>octave)<<5 + uint64(octave))
		noise := float64(int64(bits>>32)-int64(uint32(bits))) * unitNoise
		sum += noise * height * float64(min(along, 2*half-along)) / float64(half)
		height *= math.Sqrt2
	}
	return sum / math.Sqrt(secondsPerYear)
}

// busySeconds is a clock that runs fast in the exchange's hours and slowly outside
// them, and keeps time over a week. The hours are in UTC and span both seasons.
func busySeconds(at time.Time) int64 {
	const (
		day, week     = 24 * 3600, 7 * 24 * 3600
		opens, length = 13*3600 + 1800, 7*3600 + 1800
		firstMonday   = 4 * day
		quietPace     = 0.2
	)
	since := at.Unix() - firstMonday
	days := since % week / day
	busy := since/week*5*length + min(days, 5)*length
	if days < 5 {
		busy += min(max(since%day-opens, 0), length)
	}
	return int64(quietPace*float64(since) + (1-quietPace)*week/(5*length)*float64(busy))
}

func (t *Tape) unshifted(stock *Stock, at time.Time) float64 {
	second := at.Unix() - t.Opened.Unix()
	if second < 0 || t.ExchangeHours {
		second = busySeconds(at) - busySeconds(t.Opened)
	}
	drift := min(yearlyDrift, stock.volatility/2) * float64(second) / secondsPerYear
	return stock.level * math.Exp(drift+stock.volatility*walk(mix(t.Seed+1)^stock.key, second))
}

// Price is the stock's midpoint, to the cent.
func (t *Tape) Price(stock *Stock, at time.Time) market.Price {
	dollars := t.unshifted(stock, at)
	for _, shift := range slices.Backward(t.Shifts[stock.Symbol]) {
		if !shift.At.After(at) {
			dollars *= shift.Factor
			break
		}
	}
	return max(market.PriceFromFloat(dollars).Round(market.Cent), 2*market.Cent)
}

// Quote is a bid and ask around the stock's price.
func (s *Stock) Quote(mid market.Price) market.Quote {
	half := mid / 20_000
	if !s.Liquid {
		half *= 4
	}
	half = max(half.Round(market.Cent), market.Cent)
	return market.Quote{Bid: mid - half, Ask: mid + half}
}

// SetPrice moves the stock from this moment on.
func (t *Tape) SetPrice(stock *Stock, at time.Time, price market.Price) { t.shift(stock, at, price, 1) }

// Split divides the stock's price from this moment on.
func (t *Tape) Split(stock *Stock, at time.Time, ratio int64) {
	t.shift(stock, at, t.Price(stock, at)/market.Price(ratio), ratio)
}

func (t *Tape) shift(stock *Stock, at time.Time, price market.Price, split int64) {
	if t.Shifts == nil {
		t.Shifts = map[string][]Shift{}
	}
	t.Shifts[stock.Symbol] = append(t.Shifts[stock.Symbol], Shift{At: at, Factor: price.Float() / t.unshifted(stock, at), Split: split})
}

// AdjustedPrice is Price, divided by every later split.
func (t *Tape) AdjustedPrice(stock *Stock, at time.Time) market.Price {
	price := t.Price(stock, at)
	for _, shift := range t.Shifts[stock.Symbol] {
		if shift.At.After(at) {
			price /= market.Price(shift.Split)
		}
	}
	return price
}

package strategy

import (
	"math"
	"slices"
	"time"

	"outcry/internal/market"
	"outcry/internal/market/pricing"
)

// series is the standard options of one expiry, each right in order of strike.
type series struct {
	calls, puts []market.Option
	expiry      market.Date
	spot        market.Price
	now         time.Time
}

func chooseSeries(request Request, choice Choice, situation Situation) (series, error) {
	chain, today := situation.Chain, market.DateOf(situation.Now)
	if !chain.Spot.TwoSided() {
		return series{}, unfillable("no_quote", "There is no usable quote for %s.", request.Symbol)
	}
	var listed []market.Date
	for i := range chain.Options {
		expiry := chain.Options[i].Expiry
		if expiry >= today && (len(listed) == 0 || listed[len(listed)-1] != expiry) {
			listed = append(listed, expiry)
		}
	}
	if len(listed) == 0 {
		return series{}, unfillable("no_expiry", "%s lists no options around then.", request.Symbol)
	}
	expiry, err := chooseExpiry(request, listed, request.wantedExpiry(choice, today))
	if err != nil {
		return series{}, err
	}
	found := series{expiry: expiry, spot: chain.Spot.Mid(), now: situation.Now}
	for i := range chain.Options {
		switch option := &chain.Options[i]; {
		case option.Expiry != expiry || option.Adjusted():
		case option.Right == market.Call:
			found.calls = append(found.calls, *option)
		default:
			found.puts = append(found.puts, *option)
		}
	}
	return found, nil
}

// monthlyReach is how many days from the rules' own choice the monthly expiry,
// which trades best, is still preferred.
const monthlyReach = 7

func chooseExpiry(request Request, listed []market.Date, wanted market.Date) (market.Date, error) {
	distance := func(expiry market.Date) float64 { return math.Abs(float64(expiry - wanted)) }
	allowed := listed
	if request.ExpiryTo != 0 {
		allowed = slices.DeleteFunc(slices.Clone(listed), func(expiry market.Date) bool {
			return expiry < request.ExpiryFrom || expiry > request.ExpiryTo
		})
	}
	if len(allowed) == 0 {
		closest := nearest(listed, distance)
		cause := unfillable("no_expiry", "%s lists no options expiring %s; the nearest is %s.",
			request.Symbol, wanted.Format("January 2"), closest.Format("January 2"))
		request.ExpiryFrom, request.ExpiryTo = closest, closest
		cause.Nearest = &request
		return 0, cause
	}
	// "January calls" means the monthly expiry.
	namesMonth := request.ExpiryTo != 0 && request.ExpiryTo-request.ExpiryFrom < 31
	for _, expiry := range allowed {
		if request.ExpiryNear == 0 && isMonthly(expiry) && (namesMonth || distance(expiry) <= monthlyReach) {
			return expiry, nil
		}
	}
	return nearest(allowed, distance), nil
}

func isMonthly(expiry market.Date) bool {
	_, _, day := expiry.Parts()
	return expiry.Weekday() == time.Friday && day >= 15 && day <= 21
}

// nearest is the first of a non-empty list with the least distance.
func nearest[T any](list []T, distance func(T) float64) T {
	best, least := list[0], distance(list[0])
	for _, item := range list[1:] {
		if d := distance(item); d < least {
			best, least = item, d
		}
	}
	return best
}

func (s series) of(right market.Right) []market.Option {
	if right == market.Call {
		return s.calls
	}
	return s.puts
}

func byStrike(options []market.Option, strike market.Price) market.Option {
	return nearest(options, func(o market.Option) float64 { return (o.Strike - strike).Abs().Float() })
}

func (s series) byDelta(right market.Right, delta float64) market.Option {
	return nearest(s.of(right), func(o market.Option) float64 {
		if !o.TwoSided() {
			return math.MaxFloat64
		}
		return math.Abs(s.delta(o) - math.Abs(delta))
	})
}

// delta is the feed's, without its sign, or the model's where the feed gives none.
func (s series) delta(option market.Option) float64 {
	if option.Greeks != nil {
		return math.Abs(option.Greeks.Delta)
	}
	inputs := pricing.For(option.Contract, s.spot, s.now, 0)
	inputs.Volatility, _ = inputs.ImpliedVolatility(option.Mid().Float())
	return math.Abs(inputs.Greeks().Delta)
}

// beyond is the strikes further out of the money than the option, nearest first.
func (s series) beyond(option market.Option) []market.Option {
	further := slices.DeleteFunc(slices.Clone(s.of(option.Right)), func(o market.Option) bool {
		return o.Strike == option.Strike || (o.Strike > option.Strike) != (option.Right == market.Call)
	})
	if option.Right == market.Put {
		slices.Reverse(further)
	}
	return further
}

func (s series) furtherOut(option market.Option, minDelta float64) []market.Option {
	return slices.DeleteFunc(s.beyond(option), func(o market.Option) bool { return !o.TwoSided() || s.delta(o) < minDelta })
}

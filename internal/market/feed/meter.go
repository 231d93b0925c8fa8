package feed

import (
	"context"
	"errors"
	"time"

	"golang.org/x/time/rate"
)

// ErrBusy means that a call was not made, because it would have passed the data rate limit.
var ErrBusy = errors.New("the market data rate limit is used up")

// The free plan allows 200 calls a minute; these rates and bursts add up to
// less. The paid plan allows fifty times as many.
const (
	quotesPerMinute, quotesBurst = 125, 10
	othersPerMinute, othersBurst = 35, 25
	paidFactor                   = 50

	quotesPatience, othersPatience = 2 * time.Second, time.Minute
)

// meter keeps a share of the rate limit for quotes, on which stops depend.
type meter struct{ quotes, others *rate.Limiter }

func newMeter() meter {
	return meter{rate.NewLimiter(quotesPerMinute/60.0, quotesBurst), rate.NewLimiter(othersPerMinute/60.0, othersBurst)}
}

func (m meter) setPlan(paid bool) {
	factor := rate.Limit(1)
	if paid {
		factor = paidFactor
	}
	m.quotes.SetLimit(factor * quotesPerMinute / 60)
	m.others.SetLimit(factor * othersPerMinute / 60)
}

// admit waits for a turn. Quotes may borrow from the others, never the reverse.
func (m meter) admit(ctx context.Context, isQuotes bool) error {
	share, patience := m.others, othersPatience
	if isQuotes {
		if m.quotes.Allow() || m.others.Allow() {
			return nil
		}
		share, patience = m.quotes, quotesPatience
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if share.Wait(ctx) != nil {
		return ErrBusy
	}
	return nil
}

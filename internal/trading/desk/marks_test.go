package desk

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"outcry/internal/market"
	"outcry/internal/practice"
)

// hearQuote gives the desk one poll in which only this symbol differs from the true market.
func (r *rig) hearQuote(symbol string, quote market.Quote) {
	r.elapse(time.Second)
	quotes, err := r.w.feed.Quotes([]string{symbol, market.Underlying(symbol)})
	require.NoError(r, err)
	quote.At = r.true
	quotes[symbol] = quote
	r.m.polling.running = true
	r.step(quotesRead{readQuotes{askedAt: r.now.Elapsed, epoch: r.m.polling.epoch}, quotes})
	r.drain()
}

func around(price, halfWidth market.Price) market.Quote {
	return market.Quote{Bid: (price - halfWidth).Round(market.Cent), Ask: (price + halfWidth).Round(market.Cent)}
}

func TestOneBadTickFiresNothing(t *testing.T) {
	for name, trade := range map[string]Trade{"option": buyCalls("NVDA", 1), "shares": shares(market.Buy, "NVDA", 1)} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			p := r.fill(trade).Proposal
			for _, factor := range []float64{0.3, 3, 0.3} {
				r.hearQuote(p.Legs[0].Symbol, around(p.Limit.Scale(factor), market.Cent))
				r.pass(3 * time.Second)
			}
			require.Empty(t, r.orders(closing))
		})
	}
}

func TestATightQuoteThatRepeatsIsBelievedWithoutTheStock(t *testing.T) {
	r := newRig(t)
	p := r.fill(buyCalls("NVDA", 1)).Proposal
	for range 2 {
		r.hearQuote(p.Legs[0].Symbol, around(p.Limit.Scale(0.3), market.Cent))
	}
	r.requireTold("Stop hit")
}

func TestAWideOpenFiresNothing(t *testing.T) {
	r := newRig(t)
	p := r.fill(buyCalls("NVDA", 1)).Proposal
	for range 120 {
		r.hearQuote(p.Legs[0].Symbol, market.Quote{Bid: 5 * market.Cent, Ask: p.Limit.Scale(0.92)})
	}
	require.Zero(t, r.told("Stop hit"))
	require.Zero(t, r.told("no trustworthy price"))
}

func TestAnIndicativeQuoteNeedsTheStockToAgree(t *testing.T) {
	r := newRig(t)
	p := r.fill(buyCalls("NVDA", 1)).Proposal
	low := around(p.Limit.Scale(0.3), market.Cent)
	low.Indicative = true
	for range 65 {
		r.hearQuote(p.Legs[0].Symbol, low)
	}
	require.Zero(t, r.told("Stop hit"))
	r.requireTold("no trustworthy price")
	for range 30 {
		r.hearQuote(p.Legs[0].Symbol, low)
	}
	r.requireTold("Stop hit")
}

func TestARealGapFiresOnItsFirstQuoteHoweverPoor(t *testing.T) {
	for name, spoil := range map[string]func(*rig){
		"tight": func(*rig) {},
		"wide":  func(r *rig) { r.broker.SetQuoteFault(r.m.Positions[0].Legs[0].Symbol, practice.Wide) },
		"indicative": func(r *rig) {
			r.broker.SetIndicative(true)
			_, err := r.w.feed.Detect()
			require.NoError(r, err)
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.holdCalls(1)
			spoil(r)
			r.movePrice("NVDA", 0.85)
			r.pass(time.Second)
			r.requireTold("Stop hit")
		})
	}
}

func TestAnUnpricedPositionAlarmsAndStopsEntries(t *testing.T) {
	for _, fault := range []practice.QuoteFault{practice.Missing, practice.Crossed, practice.Stale} {
		r := newRig(t)
		r.holdCalls(1)
		r.broker.SetQuoteFault("NVDA", fault)
		r.pass(55 * time.Second)
		require.Zero(t, r.told("no trustworthy price"))
		r.pass(4 * time.Minute)
		require.Greater(t, r.told("no trustworthy price"), 1, "the alarm repeats")
		require.Equal(t, []string{"unpriced_position"}, codes(r.refusal(shares(market.Buy, "F", 1))))

		r.broker.SetQuoteFault("NVDA", practice.NoFault)
		r.pass(5 * time.Second)
		r.order(shares(market.Buy, "F", 1))
	}
}

func TestAPreMarketQuoteFiresNothingAtTheOpen(t *testing.T) {
	r := newRig(t)
	r.fill(shares(market.Buy, "NVDA", 10))
	usual := r.spot("NVDA")
	r.sleepUntil(market.NewDate(2027, time.January, 5).At(9, 20).Add(11 * time.Second))
	// The free feed's last quote of the night is 12% down; the true price never is.
	r.movePrice("NVDA", 0.88)
	r.broker.SetQuoteFault("NVDA", practice.Stale)
	require.NoError(t, r.broker.SetPrice("NVDA", usual.Round(market.Cent)))
	r.pass(market.NewDate(2027, time.January, 5).At(9, 30).Sub(r.true) - time.Second)
	r.broker.SetQuoteFault("NVDA", practice.NoFault)
	r.pass(15 * time.Second)
	require.EqualValues(t, 10, r.held("NVDA"), "the stock is at %s", r.spot("NVDA"))
}

func TestAnOvernightGapFiresOnTheFreeFeed(t *testing.T) {
	r := newRig(t)
	symbol := r.holdCalls(1)
	r.broker.SetIndicative(true)
	r.sleepUntil(market.NewDate(2027, time.January, 5).At(9, 25))
	// Options are not quoted before the open; the stock is.
	r.broker.SetQuoteFault(symbol, practice.Stale)
	r.movePrice("NVDA", 0.88)
	r.pass(market.NewDate(2027, time.January, 5).At(9, 30).Sub(r.true))
	r.broker.SetQuoteFault(symbol, practice.NoFault)
	r.pass(30 * time.Second)
	r.requireTold("Stop hit")
}

func TestAQuoteOutOfHoursIsNoMark(t *testing.T) {
	r := newRig(t)
	symbol := r.fill(shares(market.Buy, "NVDA", 10)).Proposal.Legs[0].Symbol
	r.sleepUntil(monday.Add(8 * time.Hour))
	trusted := r.m.Positions[0].Anchor.Value
	for range 3 {
		r.hearQuote(symbol, around(trusted.Scale(0.985), market.Cent))
	}
	require.Equal(t, trusted, r.m.Positions[0].Anchor.Value, "the open must be judged against the last close")
}

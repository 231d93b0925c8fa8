package risk

import (
	"testing"
	"time"

	"github.com/shopspring/decimal"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"outcry/internal/config"
	"outcry/internal/market"
	"outcry/internal/trading/strategy"
)

const (
	call      = "XYZ270205C00100000"
	outerCall = "XYZ270205C00105000"
)

var now = market.NewDate(2027, time.January, 4).At(10, 0)

func n(value int64) decimal.Decimal { return decimal.NewFromInt(value) }

func usd(dollars float64) market.Price { return market.PriceFromFloat(dollars) }

// trial is an order of two calls that passes, until a case changes one thing.
type trial struct {
	strategy.Proposal
	Facts
	portfolio Portfolio
	rules     *strategy.Rules
}

func newTrial() *trial {
	return &trial{
		Proposal: strategy.Proposal{Structure: market.LongOption, Legs: strategy.Legs{{Symbol: call, Side: market.Buy, Ratio: 1}}, Quantity: n(2), Limit: usd(4.1)},
		Facts: Facts{
			Now: now, Open: true,
			Quotes:   map[string]market.Quote{call: {Bid: usd(4), Ask: usd(4.1), At: now}, outerCall: {Bid: usd(2), Ask: usd(2.1), At: now}},
			Listings: map[string]market.Option{call: {OpenInterest: 500}, outerCall: {OpenInterest: 500}},
		},
		portfolio: Portfolio{Account: market.Account{Equity: n(100_000), Cash: n(100_000), OptionsLevel: 3}, DayStart: n(100_000)},
		rules:     strategy.DefaultRules(),
	}
}

func (t *trial) quote(bid, ask float64) {
	t.Quotes[call] = market.Quote{Bid: usd(bid), Ask: usd(ask), At: t.Now}
}

func (t *trial) spread(limit float64) {
	t.Structure, t.Limit = market.Spread, usd(limit)
	t.Legs = append(t.Legs, market.Leg{Symbol: outerCall, Side: market.Sell, Ratio: 1})
}

func requireOnly(t *testing.T, code string, checks Checks) {
	t.Helper()
	failed := checks.Failed()
	require.Len(t, failed, 1, "%+v", failed)
	require.Equal(t, code, failed[0].Code)
	require.NotEmpty(t, failed[0].Observed)
	require.NotEmpty(t, failed[0].Limit)
	require.NotContains(t, failed[0].Reason, "%!")
	require.False(t, checks.Passed())
}

func TestEachRuleOfTheGateDeniesByItself(t *testing.T) {
	passing := newTrial()
	require.Empty(t, Gate(passing.Proposal, passing.rules, passing.Facts, &passing.portfolio).Failed())
	for _, c := range []struct {
		code   string
		change func(*trial)
	}{
		{"market_hours", func(t *trial) { t.Open = false }},
		{"account_blocked", func(t *trial) { t.portfolio.Account.Blocked = true }},
		{"options_level", func(t *trial) { t.portfolio.Account.OptionsLevel = 1 }},
		{"uncovered_short", func(t *trial) {
			t.Structure, t.Legs[0].Side, t.Limit = market.CoveredCall, market.Sell, usd(-4)
			t.portfolio.FreeShares = map[string]decimal.Decimal{"XYZ": n(199)}
		}},
		{"uncovered_short", func(t *trial) { t.Legs[0].Side, t.Limit = market.Sell, usd(-4) }},
		{"no_quote", func(t *trial) { delete(t.Quotes, call) }},
		{"no_quote", func(t *trial) { t.quote(4.2, 4.1) }},
		{"no_quote", func(t *trial) { t.quote(0, 4.1) }},
		{"quote_age", func(t *trial) { t.Now = now.Add(61 * time.Second) }},
		{"indicative_quote", func(t *trial) {
			t.Live, t.Quotes[call] = true, market.Quote{Bid: usd(4), Ask: usd(4.1), At: now, Indicative: true}
		}},
		{"bid_ask_width", func(t *trial) { t.quote(3, 4.1) }},
		{"open_interest", func(t *trial) { t.Listings[call] = market.Option{OpenInterest: 49} }},
		{"open_interest", func(t *trial) { t.Listings[call] = market.Option{OpenInterest: -1} }},
		{"min_price", func(t *trial) { t.quote(0.04, 0.05); t.Limit = usd(0.05) }},
		{"collar", func(t *trial) { t.Limit = usd(4.8) }},
		{"tick", func(t *trial) { t.Limit = usd(4.05) }},
		{"spread_price", func(t *trial) { t.spread(-2); t.rules.Spreads.MinRewardToRisk = 0 }},
		{"min_days", func(t *trial) { t.rules.LongOptions.MinDays = 33 }},
		{"max_days", func(t *trial) { t.rules.LongOptions.MaxDays = 31 }},
		{"expiry_cutoff", func(t *trial) {
			t.Now, t.rules.LongOptions.MinDays = market.NewDate(2027, time.February, 5).At(14, 45), 0
			t.quote(4, 4.1)
		}},
		{"earnings_blackout", func(t *trial) { t.Earnings = market.DateOf(now) + 2 }},
		{"stop_side", func(t *trial) { t.Exits.Stop = new(usd(4.1)) }},
		{"target_side", func(t *trial) { t.Exits.Target, t.rules.LongOptions.MinRewardToRisk = new(usd(4.1)), 0 }},
		{"risk_per_trade", func(t *trial) { t.Quantity = n(5) }},
		{"total_risk", func(t *trial) { t.portfolio.Holdings = []Holding{{AtRisk: n(9200)}} }},
		{"reward_to_risk", func(t *trial) { t.Exits.Target = new(usd(5)) }},
		{"reward_to_risk", func(t *trial) { t.spread(2.1); t.rules.Spreads.MinRewardToRisk = 1.5 }},
	} {
		t.Run(c.code, func(t *testing.T) {
			trial := newTrial()
			c.change(trial)
			requireOnly(t, c.code, Gate(trial.Proposal, trial.rules, trial.Facts, &trial.portfolio))
		})
	}
}

func defaultLimits(t *testing.T) *Limits {
	var limits Limits
	require.NoError(t, config.Defaults().Section("breakers", &limits))
	return &limits
}

func TestEachBreakerDeniesByItself(t *testing.T) {
	entry := Holding{Underlying: "NVDA", Name: "new", Exposure: n(10_000), Reserved: n(10_000)}
	held := func(stock string, dollars int64) Holding {
		return Holding{Underlying: stock, Name: stock, Exposure: n(dollars)}
	}
	require.True(t, Breakers(entry, defaultLimits(t), &newTrial().portfolio).Passed())
	for code, change := range map[string]func(*Portfolio, *Limits){
		"daily_loss":          func(p *Portfolio, _ *Limits) { p.DayLoss = n(3000) },
		"order_rate":          func(p *Portfolio, l *Limits) { p.OrdersThisMinute = l.OrdersPerMinute },
		"orders_per_day":      func(p *Portfolio, l *Limits) { p.OrdersToday = l.OrdersPerDay },
		"open_positions":      func(p *Portfolio, l *Limits) { p.Holdings, l.OpenPositions = []Holding{held("F", 1)}, 1 },
		"no_borrowing":        func(p *Portfolio, _ *Limits) { p.Holdings = []Holding{{Reserved: n(90_001), Core: true}} },
		"gross_exposure":      func(p *Portfolio, _ *Limits) { p.Holdings = []Holding{held("F", 90_001)} },
		"underlying_exposure": func(p *Portfolio, _ *Limits) { p.Holdings = []Holding{held("NVDA", 25_001)} },
		"group_exposure":      func(p *Portfolio, _ *Limits) { p.Holdings = []Holding{held("AMD", 30_000), held("INTC", 20_001)} },
	} {
		t.Run(code, func(t *testing.T) {
			portfolio, limits := newTrial().portfolio, defaultLimits(t)
			change(&portfolio, limits)
			requireOnly(t, code, Breakers(entry, limits, &portfolio))
		})
	}
}

func TestACoveredCallMayBeWrittenOnSharesOverTheLimit(t *testing.T) {
	portfolio := newTrial().portfolio
	portfolio.Holdings = []Holding{{Underlying: "NVDA", Name: "shares", Exposure: n(90_000)}}
	require.True(t, Breakers(Holding{Underlying: "NVDA", Name: "call"}, defaultLimits(t), &portfolio).Passed())
	usages := Usages(defaultLimits(t), 0.1, &portfolio)
	require.Contains(t, usages, Usage{"group_exposure", "Exposure to the chips group", "$90,000", "$60,000", 1.5})
}

func TestReducingNeverTakesAHoldingThroughZero(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var legs []market.Leg
		held, working := map[string]decimal.Decimal{}, map[string]decimal.Decimal{}
		for _, symbol := range []string{"A", "B", "C"}[:rapid.IntRange(1, 3).Draw(t, "legs")] {
			side := rapid.SampledFrom([]market.Side{market.Buy, market.Sell}).Draw(t, "side")
			legs = append(legs, market.Leg{Symbol: symbol, Side: side, Ratio: rapid.Int64Range(1, 3).Draw(t, "ratio"), Closing: rapid.Bool().Draw(t, "label")})
			held[symbol], working[symbol] = n(rapid.Int64Range(-20, 20).Draw(t, "held")), n(rapid.Int64Range(0, 5).Draw(t, "working"))
		}
		fits := func(units int64) bool {
			for _, leg := range legs {
				if held[leg.Symbol].IntPart()*-leg.Side.Sign() < working[leg.Symbol].IntPart()+units*leg.Ratio {
					return false
				}
			}
			return true
		}
		units := Reducing(legs, func(s string) decimal.Decimal { return held[s] }, func(s string) decimal.Decimal { return working[s] }).IntPart()
		require.True(t, units == 0 || fits(units))
		require.False(t, fits(units+1))
	})
}

func TestALongHedgesOnlyShortsThatExpireNoLater(t *testing.T) {
	lot := func(expiry market.Date, quantity int64) Lot {
		return Lot{market.Contract{Expiry: expiry, Right: market.Call}, n(quantity)}
	}
	require.EqualValues(t, 1, Unhedged([]Lot{lot(10, -3), lot(10, 1), lot(20, 1), lot(5, 9)}, market.Call).IntPart())
	require.True(t, Unhedged([]Lot{lot(10, -3)}, market.Put).IsZero())
}

package strategy

import (
	"testing"

	"github.com/shopspring/decimal"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"outcry/internal/market"
	"outcry/internal/market/pricing"
)

// situation has a stock at $100, with four Fridays of options and no greeks from the feed.
func situation(equity int64) Situation {
	chain := market.Chain{Underlying: "XYZ", Spot: market.Quote{Bid: usd(99.99), Ask: usd(100.01)}}
	for _, days := range []int{4, 11, 32, 46} {
		for _, right := range []market.Right{market.Call, market.Put} {
			for strike := 70.0; strike <= 130; strike += 2.5 {
				contract := market.Contract{Root: "XYZ", Expiry: market.DateOf(anyMonday).AddDays(days), Right: right, Strike: usd(strike)}
				bid := usd(pricing.For(contract, usd(100), anyMonday, 0.4).Price()).Floor(5 * market.Cent)
				chain.Options = append(chain.Options, market.Option{Contract: contract, Quote: market.Quote{Bid: bid, Ask: bid + 5*market.Cent}, PennyProgram: true})
			}
		}
	}
	return Situation{Now: anyMonday, Chain: chain, Equity: decimal.NewFromInt(equity), FreeShares: decimal.NewFromInt(250)}
}

func propose(request Request, equity int64) (Proposal, error) {
	request.Symbol = "XYZ"
	return Propose(request, DefaultRules().For("XYZ", request.Structure()), situation(equity))
}

func TestProposeFillsInWhatIsLeftOpen(t *testing.T) {
	january := market.NewDate(2027, 1, 1)
	for want, request := range map[string]Request{
		"99 shares of XYZ":                              {Shape: Stock, Side: market.Buy},
		"9 shares of XYZ":                               {Shape: Stock, Side: market.Buy, Dollars: decimal.NewFromInt(1000)},
		"6 XYZ February 5 105 calls":                    {Shape: Single, Side: market.Buy, Right: market.Call},
		"7 XYZ January 15 100 puts":                     {Shape: Single, Side: market.Buy, Right: market.Put, AtTheMoney: true, ExpiryFrom: january, ExpiryTo: january + 30},
		"2 XYZ February 19 110 calls":                   {Shape: Single, Side: market.Sell, Right: market.Call},
		"2 XYZ February 5 92.5 puts":                    {Shape: Single, Side: market.Sell, Right: market.Put},
		"4 XYZ February 5 90, 95 put spreads":           {Shape: Vertical, Side: market.Sell, Right: market.Put, Strikes: []market.Price{usd(95)}, Width: usd(5), Quantity: decimal.NewFromInt(4)},
		"2 XYZ February 5 100 straddles":                {Shape: Straddle, Side: market.Buy},
		"1 XYZ February 5 92.5, 110 strangle":           {Shape: Strangle, Side: market.Buy, Quantity: decimal.NewFromInt(1)},
		"1 XYZ February 5 85, 90, 110, 115 iron condor": {Shape: IronCondor, Side: market.Sell, Quantity: decimal.NewFromInt(1), Strikes: []market.Price{usd(115), usd(85), usd(110), usd(90)}},
	} {
		proposal, err := propose(request, 100_000)
		require.NoError(t, err, want)
		require.Equal(t, want, proposal.Legs.Describe(proposal.Quantity))
		require.Equal(t, request.Side == market.Sell, proposal.Limit < 0, want)
	}
}

func TestASmallAccountMovesOutOrIsToldWhy(t *testing.T) {
	calls := Request{Shape: Single, Side: market.Buy, Right: market.Call}
	proposal, err := propose(calls, 10_000)
	require.NoError(t, err)
	require.Equal(t, "1 XYZ February 5 110 call", proposal.Legs.Describe(proposal.Quantity))

	_, err = propose(calls, 1000)
	require.ErrorContains(t, err, "and the budget is $20.")
}

func TestSpokenStrikesAndDatesAreNeverMoved(t *testing.T) {
	day := market.NewDate(2027, 1, 14)
	_, err := propose(Request{Shape: Single, Side: market.Buy, Right: market.Call, ExpiryFrom: day, ExpiryTo: day}, 100_000)
	require.EqualError(t, err, "XYZ lists no options expiring January 14; the nearest is January 15.")
	_, err = propose(Request{Shape: Single, Side: market.Buy, Right: market.Call, Strikes: []market.Price{usd(101)}}, 100_000)
	require.EqualError(t, err, "XYZ lists no 101 strike for February 5; the nearest is 100.")
}

func TestNoPriceAtExpiryLosesMoreThanTheStake(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		request := Request{
			Shape: rapid.SampledFrom([]Shape{Single, Vertical, Straddle, Strangle, IronCondor}).Draw(t, "shape"),
			Side:  rapid.SampledFrom([]market.Side{market.Buy, market.Sell}).Draw(t, "side"),
			Right: rapid.SampledFrom([]market.Right{market.Call, market.Put}).Draw(t, "right"),
			Delta: rapid.Float64Range(0.1, 0.45).Draw(t, "delta"),
		}
		equity := rapid.Int64Range(100_000, 1_000_000).Draw(t, "equity")
		proposal, err := propose(request, equity)
		require.NoError(t, err)
		stake := proposal.Stake(ExitRules{})
		if stake.AtRisk == 0 {
			require.Equal(t, market.Sell, request.Side)
			return
		}
		loss := proposal.Limit - proposal.Legs.Payoff(usd(rapid.Float64Range(0, 400).Draw(t, "spot")))
		require.LessOrEqual(t, loss, stake.AtRisk)

		budget := decimal.NewFromInt(equity).Div(decimal.NewFromInt(50))
		require.True(t, proposal.Legs.Worth(stake.AtRisk, proposal.Quantity).LessThanOrEqual(budget), "size rounds down")
		require.True(t, proposal.Legs.Worth(stake.AtRisk, proposal.Quantity.Add(decimal.NewFromInt(1))).GreaterThan(budget))
	})
}

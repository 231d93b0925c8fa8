package desk

import (
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"outcry/internal/market"
	"outcry/internal/trading/strategy"
)

func TestNothingLeavesAFinalStateButLost(t *testing.T) {
	for _, final := range []orderState{filled, cancelled, rejected, denied} {
		require.Empty(t, transitions[final], final)
	}
}

func FuzzParseExitID(f *testing.F) {
	f.Add(clientID(closing, "p", "i", "1"))
	f.Add(clientID(opening, "p", "i", "1"))
	f.Add("3fa85f64-5717-4562-b3fc-2c963f66afa6")
	f.Fuzz(func(t *testing.T, id string) {
		if why, positionID, intentID, ok := parseExitID(id); ok {
			require.NotEqual(t, opening, why)
			require.Contains(t, id, clientID(why, positionID, intentID, ""))
		}
	})
}

func TestWalkRisesInValidStepsToTheFarSide(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		leg := market.Leg{Symbol: "XYZ270115C00050000", Side: rapid.SampledFrom([]market.Side{market.Buy, market.Sell}).Draw(t, "side"), Ratio: 1}
		legs, penny := strategy.Legs{leg}, rapid.Bool().Draw(t, "penny")
		onTick := func(cents int) market.Price {
			price := market.Price(cents) * market.Cent
			return price.Ceil(legs.Tick(price, penny))
		}
		bid := rapid.IntRange(1, 900).Draw(t, "bid")
		net, _ := legs.Net(map[string]market.Quote{leg.Symbol: {Bid: onTick(bid), Ask: onTick(bid + rapid.IntRange(0, 200).Draw(t, "width"))}})
		last := net.Bid
		for step := range walkSteps {
			price := walkPrice(&intent{step: step}, legs, net)
			require.True(t, price >= last && price <= net.Ask, "step %d is %s", step, price)
			require.Zero(t, price%legs.Tick(price, penny))
			last = price
		}
		require.Equal(t, net.Ask, last)
	})
}

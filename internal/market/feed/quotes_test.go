package feed_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"outcry/internal/market"
	"outcry/internal/practice"
)

func TestASymbolThatAlpacaRefusesSpoilsNoOtherQuote(t *testing.T) {
	r := newRig(t, false)
	asked := []string{"NVDA", "GME1", "G0085CVR9", call140, "BRK.B270115C00140000", "NVDA  270115C00140000"}
	require.Len(t, must(r.Quotes(asked)), 2)
	r.calls = nil
	require.Len(t, must(r.Quotes(asked)), 2)
	require.Len(t, r.calls, 2, "the refusals are remembered")
	_, err := r.Chain("GME1", monday, monday+30)
	require.ErrorContains(t, err, "no quote for GME1")
}

func TestALooseIEXQuoteGivesWayToTheLastTradeUnlessAnOrderMayBePricedFromIt(t *testing.T) {
	for _, fault := range []practice.QuoteFault{practice.OneSided, practice.Wide} {
		r := newRig(t, false)
		r.market.SetIndicative(true)
		r.market.SetQuoteFault("NVDA", fault)
		require.NotZero(t, must(r.Quotes([]string{"NVDA"}))["NVDA"].Width())
		require.Equal(t, 135*market.Dollar, must(r.Chain("NVDA", monday, monday+30)).Spot.Mid())

		require.NoError(t, r.market.Advance(7*time.Hour))
		require.NoError(t, r.market.SetPrice("NVDA", 140*market.Dollar))
		evening := must(r.Quotes([]string{"NVDA"}))["NVDA"]
		require.Equal(t, []market.Price{140 * market.Dollar, 140 * market.Dollar}, []market.Price{evening.Bid, evening.Ask})

		r.canned = map[string]string{"/trades/latest": "null"}
		require.NotZero(t, must(r.Quotes([]string{"NVDA"}))["NVDA"].Width())
	}
}

func TestATradeOutsideTheQuoteIsNotTheSpot(t *testing.T) {
	r := newRig(t, false)
	r.market.SetIndicative(true)
	must(r.Detect())
	r.canned = map[string]string{"/stocks/quotes": `{"quotes":{"NVDA":{"bp":140,"ap":144}}}`}
	require.Equal(t, 142*market.Dollar, must(r.Chain("NVDA", monday, monday+30)).Spot.Mid())
}

func TestAContractWhoseRootNamesNoStockIsStillRead(t *testing.T) {
	r := newRig(t, false)
	r.canned = map[string]string{"/snapshots": `{"snapshots":{"ATVI1270115C00095000":{"latestQuote":{"bp":1,"ap":2},"greeks":{"delta":0}}}}`}
	held := must(r.Options([]string{"ATVI1270115C00095000"}))[0]
	require.Equal(t, market.Dollar, held.Bid)
	require.EqualValues(t, -1, held.OpenInterest)
	require.Nil(t, held.Greeks, "greeks that are all zero are none")
}

func TestAssetsAreReadWhateverTheirMarginRequirement(t *testing.T) {
	r := newRig(t, false)
	r.canned = map[string]string{"/assets": `[{"symbol":"F","name":"Ford","tradable":true,"maintenance_margin_requirement":37.5},{"symbol":"X"}]`}
	require.Equal(t, []market.Asset{{Symbol: "F", Name: "Ford"}}, must(r.Assets()))
}

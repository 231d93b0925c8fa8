package dive

import (
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"outcry/internal/advisor/recall"
	"outcry/internal/config"
	"outcry/internal/market"
	"outcry/internal/market/pricing"
	"outcry/internal/store"
)

var today = market.NewDate(2027, 1, 4)

func TestTheTrendIsMeasuredOverTwentyDays(t *testing.T) {
	// It falls for 39 days, then rises by two and falls by one, ten times over.
	bars, price := make([]market.Bar, 60), 139*market.Dollar
	for i := range bars {
		bars[i].Close = price
		if price -= market.Dollar; i >= 39 && i%2 == 1 {
			price += 3 * market.Dollar
		}
	}
	trend, err := trendOf("ACME", bars)
	require.NoError(t, err)
	require.Equal(t, 110*market.Dollar, trend.LastClose)
	require.InDelta(t, 0.10, trend.Change, 1e-9)
	require.InDelta(t, 10.0/30, trend.Efficiency, 1e-9)

	_, err = trendOf("ACME", bars[:30])
	require.EqualError(t, err, "ACME has 30 days of prices, and a dive needs 50")
	_, err = trendOf("ACME", make([]market.Bar, 60))
	require.ErrorContains(t, err, "flat or faulty")
}

func TestTheChainIsReadAtItsBusiestExpiryEvenWithoutVolatilities(t *testing.T) {
	now, spot := today.At(11, 0), 100*market.Dollar
	chain := market.Chain{Underlying: "ACME"}
	for expiry, interest := range map[market.Date]int64{today + 25: 10, today + 46: 500} {
		for strike := 70 * market.Dollar; strike <= 130*market.Dollar; strike += 5 * market.Dollar {
			for right, volatility := range map[market.Right]float64{market.Call: 0.30, market.Put: 0.36} {
				contract := market.Contract{Root: "ACME", Expiry: expiry, Right: right, Strike: strike}
				value := market.PriceFromFloat(pricing.For(contract, spot, now, volatility).Price())
				chain.Options = append(chain.Options, market.Option{
					Contract: contract, Quote: market.Quote{Bid: value.Scale(0.98), Ask: value.Scale(1.02)}, OpenInterest: interest,
				})
			}
		}
	}
	summary, err := summarise(chain, spot, now)
	require.NoError(t, err)
	require.Equal(t, []any{today + 46, int64(13 * 500)}, []any{summary.Expiry, summary.PutInterest})
	require.InDeltaSlice(t, []float64{0.33, 0.06, 0.04}, []float64{summary.Implied, summary.Skew, summary.Width}, 1e-3)

	for i := range chain.Options {
		chain.Options[i].Bid = 0
	}
	_, err = summarise(chain, spot, now)
	require.ErrorContains(t, err, "no usable quotes")
	_, err = summarise(market.Chain{Underlying: "ACME"}, spot, now)
	require.ErrorContains(t, err, "lists no options")
}

func TestEventsAreReadAheadOfCommentary(t *testing.T) {
	item := func(headline string, daysAgo int, symbols ...string) market.News {
		return market.News{Headline: headline, Source: "wire", At: today.AddDays(-daysAgo).At(9, 0), Symbols: symbols}
	}
	sources := sourcesOf([]recall.Passage{{Source: "a.md", Text: "Mine."}}, []market.News{
		item("Why Acme is moving", 0), item("Earnings this week", 0, "A", "B", "C", "ACME"), item("Acme whale trades", 1), item("Acme in focus", 1),
		item("Acme cuts guidance", 3), item("Acme recalls anvils", 9),
	}, today)
	var read []any
	for _, source := range sources {
		read = append(read, source.Text, source.Routine)
	}
	require.Equal(t, []any{
		"Mine.", false, "Acme cuts guidance. ", false, "Why Acme is moving. ", true, "Earnings this week. ", true, "Acme whale trades. ", true,
	}, read)
	require.Equal(t, "wire news of January 1", sources[1].Name)
}

func TestSymbol(t *testing.T) {
	for text, want := range map[string]string{"nvda": "NVDA", "Microsoft": "MSFT", "$f": "F", "brk.b": "BRK.B", "ZZZZ": "ZZZZ", "../x": "", "": ""} {
		symbol, err := Symbol(text)
		require.Equal(t, want, symbol, text)
		require.Equal(t, want == "", err != nil, text)
	}
}

func TestTheCommitteeSeesOnlyTheUsersOwnSoundThesis(t *testing.T) {
	theses := Theses{Notes: t.TempDir()}
	for name, text := range map[string]string{
		"nvda.md": "\ufeff---\r\nintact: yes\r\nedge: Software.\r\n---\r\n", "MSFT.md": "---\nexample: true\nintact: true\n---\n",
		"AMD.md": "---\nintact: tru\n---\n", "KO.draft.md": "---\nintact: true\n---\n", "F.md": "", "Ford.md": "",
	} {
		require.NoError(t, config.WriteFile(theses.path(name), []byte(text)))
	}
	thesis, err := theses.standing("NVDA")
	require.NoError(t, err)
	require.Equal(t, "Software.", thesis.Edge)
	for _, symbol := range []string{"MSFT", "KO", "TSLA"} {
		thesis, err = theses.standing(symbol)
		require.NoError(t, err)
		require.Nil(t, thesis, symbol)
	}
	_, err = theses.standing("AMD")
	require.ErrorContains(t, err, "AMD.md:2")
	_, err = theses.standing("F")
	require.ErrorContains(t, err, "keep one")

	require.NoError(t, os.Rename(theses.path("KO.draft.md"), theses.path("MSFT.draft.md")))
	_, err = theses.Approve("MSFT")
	require.NoError(t, err, "a draft may replace the example")
}

func TestVectorsOutliveARestart(t *testing.T) {
	db, err := store.Open(t.Context(), filepath.Join(t.TempDir(), "journal.db"), store.JournalSchema)
	require.NoError(t, err)
	defer func() { require.NoError(t, db.Close()) }()
	kept := map[string][]float32{"a": {0.25, -1, math.SmallestNonzeroFloat32}, "b": {1}}
	require.NoError(t, Journal{DB: db}.KeepVectors(t.Context(), kept))
	found, err := Journal{DB: db}.Vectors(t.Context(), []string{"a", "c"})
	require.NoError(t, err)
	require.Equal(t, map[string][]float32{"a": kept["a"]}, found)
}

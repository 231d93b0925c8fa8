package datafile

import (
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"outcry/internal/market"
	"outcry/internal/testenv"
)

func saved(t testing.TB, name, text string) string {
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func describe(series Series) string {
	first, last := series.Bars[0], series.Bars[len(series.Bars)-1]
	return fmt.Sprintf("%s, %s, %d bars, %s to %s: %s %s %s %s %d", series.Symbol, series.Format, len(series.Bars),
		first.Time.Format("2006-01-02"), market.DateOf(last.Time), last.Open, last.High, last.Low, last.Close, last.Volume)
}

var exports = map[string]string{
	"ibkr_AAPL":                 "AAPL, an IBKR export, 10196 bars, 1980-12-12 to 2021-05-21: 127.85 128 125.21 125.43 623318",
	"investing_NVDA":            "NVDA, an Investing.com export, 2518 bars, 2014-12-31 to 2024-12-31: 138.03 138.07 133.83 134.29 155660000",
	"investing_resaved_NVDA":    "NVDA, an Investing.com export, 5004 bars, 1999-01-25 to 2025-07-07: 158.2 159.31 157.34 158.24 140140000",
	"nasdaqcom_AAPL":            "AAPL, a Nasdaq.com export, 2515 bars, 2012-09-28 to 2022-09-27: 152.74 154.72 149.945 151.76 84442740",
	"stooq_SPY":                 "SPY, a plain bar file, 5094 bars, 2005-02-25 to 2025-05-27: 586.07 591.31 578.43 591.15 72588475",
	"tradingview_SPX_1D":        "SPX, a TradingView export, 18134 bars, 1950-01-03 to 2021-12-07: 4631.97 4694.04 4631.97 4686.76 2400000000",
	"yahoo_NVDA":                "NVDA, a Yahoo export, 251 bars, 2018-01-02 to 2018-12-31: 135.399994 136.710007 132.259995 133.5 11628500",
	"yfinance_3row_header_AAPL": "AAPL, a yfinance download, 2650 bars, 2015-01-02 to 2025-07-17: 210.570007 211.800003 209.589996 210.020004 48010700",
}

func TestVendorExports(t *testing.T) {
	for name, want := range exports {
		series, err := ReadBars(testenv.Data(t, "market/exports/"+name+".csv"))
		require.NoError(t, err)
		require.Equal(t, want, describe(series[0]))
	}
}

func TestExportsSavedAgainInGermanExcelLoadTheSame(t *testing.T) {
	for name := range exports {
		path := testenv.Data(t, "market/exports/"+name+".csv")
		text, err := os.ReadFile(path)
		require.NoError(t, err)
		rows, err := csv.NewReader(strings.NewReader(strings.TrimPrefix(string(text), "\ufeff"))).ReadAll()
		require.NoError(t, err)
		var again strings.Builder
		for _, row := range rows {
			again.WriteString(strings.NewReplacer(".", ",", ",", ".").Replace(strings.Join(row, ";")) + "\r\n")
		}
		want, err := ReadBars(path)
		require.NoError(t, err)
		got, err := ReadBars(saved(t, name+".csv", again.String()))
		require.NoError(t, err)
		require.True(t, slices.Equal(want[0].Bars, got[0].Bars), name)
	}
}

func TestBarsAreSortedAndMendsAreTold(t *testing.T) {
	series, err := ReadBars(saved(t, "NASDAQ_AMD, 1D.csv", `Date,Open,High,Low,Close
,USD,USD,USD,USD
2024-01-04,10,11,9,11.5
2024-01-03,null,null,null,null
2024-01-02,10,11,9,10
2024-01-02,10,11,9,10
Total,30,33,27,31.5
`))
	require.NoError(t, err)
	require.Equal(t, "AMD, a plain bar file, 2 bars, 2024-01-02 to 2024-01-04: 10 11.5 9 11.5 0", describe(series[0]))
	require.Contains(t, series[0].Notes[0], "left out: 1, first at row 4")
	require.Contains(t, series[0].Notes[1], "open and close: 1, first at row 3")
}

func TestOneFileMayHoldManySymbols(t *testing.T) {
	series, err := ReadBars(saved(t, "all.txt", `<TICKER>,<PER>,<DATE>,<TIME>,<OPEN>,<HIGH>,<LOW>,<CLOSE>,<VOL>
KO.US,5,20240102,093500,10,11,9,10,7
F.US,5,20240102,093500,5,6,4,5,8
`))
	require.NoError(t, err)
	require.Equal(t, []string{"F", "KO"}, []string{series[0].Symbol, series[1].Symbol})
	require.Equal(t, market.NewDate(2024, 1, 2).At(9, 35), series[1].Bars[0].Time)
}

func TestBadBarsAreRefusedByName(t *testing.T) {
	const top = "Date,Open,High,Low,Close\n2024-01-02,10,11,9,10\n"
	for text, want := range map[string]string{
		top + "2024-01-02,10,11,9,11\n":                     "rows 2 and 3 give different bars for 2024-01-02",
		top + "2024-01-03,10,9,11,10\n":                     "row 3: the high, 9, is below the low, 11",
		top + "2024-01-03,0,11,9,10\n":                      "row 3: a price of 0 is not above zero",
		top + "2024-01-03,10,11,9,1000\n":                   "row 3: the open or the close is far outside",
		top + "2024-01-03,10,11,9,\n":                       "row 3: close is empty",
		top + ",10,11,9,10\n":                               "row 3: date is empty",
		top + "#VALUE!,10,11,9,10\n2024-01-04,10,11,9,10\n": `row 3: "#VALUE!" is not a date`,
		"Date,Close\n2024-01-02,10\n":                       `no column named "open" or "high" or "low"`,
		"Date,Open,High,Low,Close\n":                        "a header but no bars",
		"Price,Close,Close,High,High,Low,Low,Open,Open\n":   "several close columns",
	} {
		_, err := ReadBars(saved(t, "X.csv", text))
		require.ErrorContains(t, err, want, text)
	}
}

func TestChainFiles(t *testing.T) {
	for name, want := range map[string]string{
		"AAPL_2014-08-07_ivolatility.csv":  "1 days, 1822 quotes; 2014-08-07 AAPL at 94.48; AAPL140808C00055000 38.4-40.45",
		"SPXW_2018_eod.csv":                "40 days, 14438 quotes; 2018-01-02 SPXW at 2695.79; SPXW180131C01200000 1483.6-1503.2",
		"SPXW_2019_daily_snapshots.csv.gz": "56 days, 109486 quotes; 2019-04-25 SPXW at 2919.04; SPXW190426C02600000 316.5-320.1",
		"SPY_2021_eod_sparse.csv":          "252 days, 5040 quotes; 2021-01-04 SPY at 368.79; SPY210129P00345000 2.76-2.78",
		"SPY_2025-05-16_cboe.csv":          "1 days, 3160 quotes; 2025-05-16 SPY at 589.25; SPY250516C00285000 307.99-310.06",
		"SPY_2026-07-02_yfinance.csv":      "1 days, 3056 quotes; 2026-07-02 SPY at 744.780029; SPY260709C00685000 58.11-61.63",
	} {
		snapshots, err := ReadChains(testenv.Data(t, "market/options/"+name))
		require.NoError(t, err)
		quotes, first := 0, snapshots[0]
		for _, snapshot := range snapshots {
			quotes += len(snapshot.Options)
		}
		got := fmt.Sprintf("%d days, %d quotes; %s %s at %s; %s %s-%s", len(snapshots), quotes, first.Date, first.Underlying, first.Spot.Bid,
			first.Options[0].Symbol(), first.Options[0].Bid, first.Options[0].Ask)
		require.Equal(t, want, got)
	}
}

func TestAChainWithoutGreeksGetsThem(t *testing.T) {
	snapshots, err := ReadChains(saved(t, "c.csv", "date,ticker,spot,expiry,strike,type,bid,ask\n2024-01-02,ko,60,2024-02-16,60,P,1.4,1.5\n"))
	require.NoError(t, err)
	option := snapshots[0].Options[0]
	require.Equal(t, "KO240216P00060000", option.Symbol())
	require.InDelta(t, 0.19, option.IV, 0.01)
	require.InDelta(t, -0.46, option.Greeks.Delta, 0.01)
	require.EqualValues(t, -1, option.OpenInterest)
}

func FuzzFiles(f *testing.F) {
	f.Add("Date,Open,High,Low,Close\n2024-01-02 09:30,10,11,9,10\n1/13/24,\"1,000\",2K,$9,10\n")
	f.Add("date;ticker;spot;expiry;strike;type;bid;ask\n45293;ko;60;16 Feb 2024;60;P;1,4;1,5\n")
	f.Fuzz(func(t *testing.T, text string) {
		path := saved(t, "X.csv", text)
		all, _ := ReadBars(path)
		for _, series := range all {
			for at, bar := range series.Bars {
				require.True(t, bar.Low > 0 && bar.Low <= min(bar.Open, bar.Close) && bar.High >= max(bar.Open, bar.Close))
				require.True(t, at == 0 || bar.Time.After(series.Bars[at-1].Time))
			}
		}
		snapshots, _ := ReadChains(path)
		for _, snapshot := range snapshots {
			require.Positive(t, snapshot.Spot.Bid)
		}
	})
}

package formats

import (
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"outcry/internal/books/record"
	"outcry/internal/testenv"
)

func readSample(t *testing.T, name string) (*record.Batch, error) {
	t.Helper()
	content, err := os.ReadFile(testenv.Data(t, "brokers/"+name))
	require.NoError(t, err)
	return Read(name, content)
}

func label(row record.Record) string {
	if row.Kind != record.Trade {
		return string(row.Kind)
	}
	side := map[bool]string{true: "buy", false: "sell"}[row.Quantity.IsPositive()]
	return side + string(row.Effect)
}

func TestRealExportsGiveTheirKnownCountsAndSums(t *testing.T) {
	type counts = map[string]int
	for _, sample := range []struct {
		file             string
		rows, optionRows int
		optionCash, cash string
		actions          counts
		setAside         int
	}{
		{"schwab/history_2026_large.csv", 768, 448, "4780.65", "13605.38",
			counts{"assign": 8, "buyclose": 39, "buyopen": 171, "expire": 24, "sellclose": 145, "sellopen": 61}, 0},
		{"schwab/covered_call_assigned.csv", 27, 12, "9181.02", "-24054.17",
			counts{"assign": 2, "buyclose": 2, "buyopen": 1, "expire": 2, "sellopen": 5}, 0},
		{"schwab/history_2023_footer.csv", 11, 0, "0", "-1574.04", counts{}, 0},
		{"fidelity/history_2026_options.csv", 7, 2, "993.59", "4439.81", counts{"sellopen": 2}, 0},
		{"merrill/activity.csv", 17, 11, "4378.3", "-37674.45", counts{"expire": 1, "buy": 2, "sell": 8}, 0},
		{"robinhood/activity_2025.csv", 381, 343, "-4521.36", "-6604.17",
			counts{"buyclose": 96, "buyopen": 73, "expire": 5, "sellclose": 93, "sellopen": 76}, 0},
		{"tastytrade/history_2018_2024.csv", 1082, 719, "45078.85", "-1619.88",
			counts{"assign": 28, "buyclose": 212, "buyopen": 100, "expire": 14, "reorg": 12, "sellclose": 101, "sellopen": 252}, 0},
		{"ibkr/activity_covered_calls_assigned.csv", 12, 8, "1182.9757", "46182.8927", counts{"sellopen": 4, "assign": 4}, 0},
		{"ibkr/flex_trade_confirms.xml", 11, 2, "-512.039115", "", counts{"buyopen": 1, "sellclose": 1}, 7},
	} {
		t.Run(sample.file, func(t *testing.T) {
			batch, err := readSample(t, sample.file)
			require.NoError(t, err)
			require.Empty(t, batch.Rejections)
			require.Empty(t, batch.Notes)
			require.Len(t, batch.SetAside, sample.setAside)
			require.Equal(t, []any{sample.rows, sample.optionRows, sample.optionCash}, []any{batch.Rows, batch.OptionRows, batch.OptionCash.String()})
			if sample.cash != "" {
				require.Equal(t, sample.cash, batch.Cash.String())
			}
			actions := counts{}
			for _, row := range batch.Records {
				if row.IsOption() && !row.Supports() {
					actions[label(row)]++
				}
			}
			require.Equal(t, sample.actions, actions)
		})
	}
}

func TestScrambledFidelityFailsTheCashCheck(t *testing.T) {
	batch, err := readSample(t, "fidelity/history_2019_scrambled.csv")
	require.NoError(t, err)
	require.Equal(t, []any{19, 2, "-3121.97", "3686.18"}, []any{batch.Rows, batch.OptionRows, batch.OptionCash.String(), batch.Cash.String()})
	reasons := map[int]string{}
	for _, rejection := range batch.Rejections {
		reasons[rejection.Line] = rejection.Reason
	}
	require.Contains(t, reasons[8], "cash check failed")
	require.Contains(t, reasons[20], "cash check failed: 32 at 1.33")
	for _, row := range batch.Records {
		require.False(t, row.IsOption())
		require.Equal(t, record.Account("Fidelity My Account 5678"), row.Account)
	}
}

func TestSchwabLotExports(t *testing.T) {
	open, err := readSample(t, "schwab/open_lots.csv")
	require.NoError(t, err)
	require.Empty(t, open.Rejections)
	require.Len(t, open.Records, 2)
	lot := open.Records[0]
	require.Equal(t, []string{"Schwab 4321", "HYLB", "2020-10-25", "2020-08-31", "24", "120"}, []string{
		string(lot.Account), lot.Symbol, lot.Date.String(), lot.Details.Acquired.String(), lot.Quantity.String(), lot.Details.Basis.Decimal.String(),
	})

	closed, err := readSample(t, "schwab/realized_lots.csv")
	require.NoError(t, err)
	require.Equal(t, 2, closed.Rows)
	require.Equal(t, "130.33", closed.Records[1].Details.Disallowed.String())
}

func TestVanguardIsRefusedByName(t *testing.T) {
	_, err := readSample(t, "vanguard/positions_and_history.csv")
	require.ErrorContains(t, err, "Vanguard")
}

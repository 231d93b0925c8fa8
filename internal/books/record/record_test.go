package record

import (
	"testing"

	"github.com/shopspring/decimal"
	"github.com/stretchr/testify/require"

	"outcry/internal/market"
)

var spellings = map[string]string{
	"DELL 07/03/2025 125.00 C": "DELL250703C00125000",
	"-GME1260116C30":           "GME1260116C00030000",
	"HYG   191115P00087000":    "HYG191115P00087000",
	"ARKK 19SEP25 80.5 C":      "ARKK250919C00080500",
	"OPTION EXPIRATION FOR BRK.B 4/17/2025 PUT $1,010.50":  "BRKB250417P01010500",
	"CALL (SPY) SPDR S&P 500 ETF JAN 25 18 $260 (100 SHS)": "SPY180125C00260000",
	"CALL XYZ 00432.5 SAMPLE INC EXP 01-30-26":             "XYZ260130C00432500",
	"PUT MDB 07/17/26 312.500":                             "MDB260717P00312500",
	"DELL 02/30/2025 125.00 C":                             "",
	"DELL 07/03/2025 0 C":                                  "",
	"CALLON PETROLEUM":                                     "",
}

func TestPrintedContract(t *testing.T) {
	for text, want := range spellings {
		contract, isOption := PrintedContract(text)
		require.Equal(t, want != "", isOption, text)
		if isOption {
			require.Equal(t, want, contract.Symbol())
		}
	}
}

func FuzzPrintedContract(f *testing.F) {
	for text := range spellings {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if contract, isOption := PrintedContract(text); isOption {
			again, _ := market.ParseContract(contract.Symbol())
			require.Equal(t, contract, again)
		}
	})
}

func TestTheCashCheckAllowsACentOnOptionsAndRoundingOnShares(t *testing.T) {
	number := decimal.RequireFromString
	for _, c := range []struct {
		symbol, quantity, price, fees, amount string
		passes                                bool
	}{
		{"KO260320C00070000", "-10", "0.55", "6.65", "543.36", true},
		{"KO260320C00070000", "-10", "0.55", "6.65", "543.37", false},
		{"KO260320C00070000", "10", "0.55", "6.65", "543.35", false},
		{"KO1260320C00070000", "-1", "1", "0", "150", true},
		{"KO", "500", "10.19", "0", "-5092.50", true},
		{"KO", "500", "10.19", "0", "-5092.40", false},
	} {
		row := Record{Kind: Trade, Symbol: c.symbol, Quantity: number(c.quantity), Price: number(c.price), Fees: number(c.fees), Amount: number(c.amount)}
		require.Equal(t, c.passes, row.Check(true) == nil, "%+v", c)
	}
}

func TestShelteredAccountsAreKnownByName(t *testing.T) {
	for name, sheltered := range map[Account]bool{"Merrill Roth IRA-Edge 2222": true, "Fidelity 401(k)": true, "Mira's account": false, "Schwab 457": false, "Schwab 529": false} {
		require.Equal(t, sheltered, name.Sheltered(), name)
	}
}
